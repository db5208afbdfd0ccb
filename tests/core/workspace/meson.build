core_tests += {
  'kept-work': {'sources': files('scratch.c', 'test-kept-work.c')},
  'kernelshark': {'sources': files('scratch.c', 'test-kernelshark.c')},
  'workspace': {'sources': files('scratch.c', 'test-workspace.c')},
}
