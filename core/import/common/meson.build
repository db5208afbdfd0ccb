core_sources += files(
  'chunks.c',
  'encoding.c',
  'fields.c',
  'layouts.c',
  'range.c',
  'rewrite.c',
  'tally.c',
  'type-table.c',
  'window-cache.c',
)
