core_tests += {
  'kernelshark': {'sources': files('scratch.c', 'test-kernelshark.c')},
  'workspace': {'sources': files('scratch.c', 'test-workspace.c')},
}
