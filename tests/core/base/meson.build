core_tests += {
  'base': {'sources': files('test-base.c')},
  'input': {'sources': files('test-input.c')},
  'job': {'sources': files('test-job.c')},
  'output-file': {'sources': files('test-output-file.c')},
}
