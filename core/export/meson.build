core_sources += files(
  'crop.c',
  'dat/repack.c',
  'dat/writer.c',
  'flame.c',
  'part.c',
  'report.c',
  'table-writer.c',
)
