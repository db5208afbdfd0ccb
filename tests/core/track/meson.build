core_tests += {
  'narrowing': {'sources': files('test-narrowing.c')},
  'counters': {'sources': files('test-counters.c')},
  'slices': {'sources': files('test-slices.c')},
  'syscalls': {'sources': files('test-syscalls.c')},
  'thread-states': {'sources': files('test-thread-states.c')},
  'track-lanes': {'sources': files('test-lanes.c')},
}
