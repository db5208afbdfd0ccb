core_tests += {
  'agreement': {'sources': files('test-agreement.c')},
  'edit': {'sources': files('random-filter.c', 'test-edit.c')},
  'expressions': {'sources': files('carry-over.c', 'test-expressions.c')},
  'pairs': {'sources': files('test-pairs.c')},
  'random-expressions': {'sources': files('test-random-expressions.c')},
  'rules': {'sources': files('carry-over.c', 'test-rules.c')},
  'search': {'sources': files('random-filter.c', 'test-search.c')},
  'steps': {'sources': files('test-steps.c')},
  'visibility': {'sources': files('random-filter.c', 'test-visibility.c')},
}
