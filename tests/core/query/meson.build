core_tests += {
  'rules': {'sources': files('test-rules.c')},
  'search': {'sources': files('random-filter.c', 'test-search.c')},
  'steps': {'sources': files('test-steps.c')},
  'visibility': {'sources': files('random-filter.c', 'test-visibility.c')},
}
