core_tests += {
  'compare': {'sources': files('test-compare.c')},
  'statistics': {'sources': files('test-statistics.c')},
  'statistics-schedules': {'sources': files('test-schedules.c')},
}
