core_sources += files('counter-lane.c', 'slice-lane.c', 'state-lane.c')
