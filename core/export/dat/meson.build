core_sources += files(
  'container.c',
  'page-builder.c',
  'repack.c',
  'spool.c',
  'symbol-sieve.c',
  'writer.c',
)
