thresher_cli = executable(
  'thresher-cli',
  'counters-command.c',
  'info-command.c',
  'invocation.c',
  'main.c',
  'report-command.c',
  'slices-command.c',
  'tasks-command.c',
  dependencies: core,
  install: true,
)
