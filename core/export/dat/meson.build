core_sources += files(
  'container.c',
  'crop.c',
  'page-builder.c',
  'spool.c',
  'symbol-sieve.c',
  'writer.c',
)
