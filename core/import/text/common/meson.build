core_sources += files(
  'chunks.c',
  'encoding.c',
  'range.c',
  'rewrite.c',
  'window-cache.c',
)
