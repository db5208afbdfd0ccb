core_sources += files(
  'cpu-lanes.c',
  'grid.c',
  'track-lanes.c',
)
