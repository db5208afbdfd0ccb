thresher_cli = executable(
  'thresher-cli',
  'info-command.c',
  'invocation.c',
  'main.c',
  'report-command.c',
  dependencies: core,
  install: true,
)
