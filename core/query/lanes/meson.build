core_sources += files(
  'column-counts.c',
  'counter-lane.c',
  'slice-lane.c',
  'state-lane.c',
)
