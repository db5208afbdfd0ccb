core_sources += files(
  'cpu-runs.c',
  'entries.c',
  'event-type.c',
  'marker.c',
  'record-reader.c',
  'record.c',
  'source.c',
  'task-state.c',
  'task.c',
  'trace.c',
  'value.c',
)
