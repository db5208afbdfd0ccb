core_sources += files(
  'grid.c',
  'ticks.c',
  'track-lanes.c',
)
