core_sources += files('error.c')
