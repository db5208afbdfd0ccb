core_sources += files(
  'bitmap.c',
  'error.c',
  'hash.c',
  'input.c',
  'memory.c',
  'output-file.c',
  'parallel.c',
  'region.c',
  'string-pool.c',
  'text.c',
  'timestamp.c',
  'zstd-decompressor.c',
)
