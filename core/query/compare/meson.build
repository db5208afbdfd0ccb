core_sources += files('comparison.c', 'digest.c')
