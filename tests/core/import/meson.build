core_tests += {
  'assembly': {'sources': files('test-assembly.c')},
  'merge': {'sources': files('test-merge.c')},
  'wrappers': {'sources': files('test-wrappers.c')},
}
