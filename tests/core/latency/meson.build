core_tests += {
  'histogram': {'sources': files('test-histogram.c')},
  'latency-cases': {'sources': files('test-cases.c')},
  'latency-schedules': {'sources': files('test-schedules.c')},
}
