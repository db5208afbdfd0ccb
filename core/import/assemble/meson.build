core_sources += files(
  'assembly.c',
  'builder.c',
  'interleave.c',
  'merge.c',
  'process-table.c',
  'role-readers.c',
  'sightings.c',
  'stream-table.c',
  'stream-writer.c',
  'task-ids.c',
  'task-table.c',
)
