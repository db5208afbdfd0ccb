core_sources += files(
  'json-reader.c',
  'kept-work.c',
  'kernelshark.c',
  'loader.c',
  'resumption.c',
  'saved-rules.c',
  'session.c',
  'trace-files.c',
  'workspace-file.c',
  'workspace-json.c',
  'workspace-options.c',
  'workspace.c',
)
