core_sources += files('ranking.c', 'waits.c')
