core_sources += files(
  'json-item.c',
  'json-parse.c',
  'kernelshark-apply.c',
  'kernelshark-read.c',
  'lane-choice.c',
  'saved-rules.c',
  'trace-files.c',
  'workspace-file.c',
  'workspace-options.c',
  'workspace-read.c',
  'workspace-write.c',
  'workspace.c',
)
