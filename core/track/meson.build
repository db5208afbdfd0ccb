core_sources += files(
  'cpu-runs-tracker.c',
)
