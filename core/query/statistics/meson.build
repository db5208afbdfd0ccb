core_sources += files('counters.c', 'cpus.c', 'events.c', 'sheet.c', 'slices.c', 'statistics.c', 'tasks.c')
