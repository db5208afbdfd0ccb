core_sources += files('folded-importer.c', 'line-reader.c', 'line.c')
