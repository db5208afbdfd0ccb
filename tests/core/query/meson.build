core_tests += {
  'rules': {'sources': files('test-rules.c')},
  'search': {'sources': files('test-search.c')},
  'visibility': {'sources': files('random-filter.c', 'test-visibility.c')},
}
