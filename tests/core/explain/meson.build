core_tests += {
  'explain-paths': {'sources': files('test-paths.c')},
  'explain-planted': {'sources': files('test-planted.c')},
  'explain-slices': {'sources': files('test-slices.c')},
}
