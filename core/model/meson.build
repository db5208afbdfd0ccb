core_sources += files(
  'call-tree.c',
  'cpu-runs.c',
  'entries.c',
  'event-type.c',
  'marker.c',
  'record.c',
  'source.c',
  'task-state.c',
  'task.c',
  'trace.c',
  'value.c',
)
