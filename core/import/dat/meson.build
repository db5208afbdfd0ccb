core_sources += files(
  'block.c',
  'clock.c',
  'codec.c',
  'cpu-table.c',
  'cursor.c',
  'dat-importer.c',
  'dat-source.c',
  'last-boot.c',
  'layout-v6.c',
  'layout-v7.c',
  'layout.c',
  'loss-finder.c',
  'metadata.c',
  'origin.c',
  'page-feed.c',
  'page-format.c',
  'salvage.c',
  'scanner.c',
  'statistics.c',
  'streams.c',
)

subdir('format')
