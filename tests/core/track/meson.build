core_tests += {
  'counters': {'sources': files('counters-test.c')},
  'slices': {'sources': files('slices-test.c')},
  'thread-states': {'sources': files('thread-states-test.c')},
  'track-lanes': {'sources': files('lanes-test.c')},
}
