core_sources += files(
  'importer.c',
  'refusal.c',
)

subdir('assemble')
subdir('common')
subdir('dat')
subdir('folded')
subdir('perf')
subdir('perfetto')
subdir('text')
