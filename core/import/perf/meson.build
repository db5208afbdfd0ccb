core_sources += files('block.c', 'frame.c', 'header.c', 'perf-importer.c', 'perf-source.c')
