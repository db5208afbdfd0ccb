core_sources += files(
  'importer.c',
  'refusal.c',
)

subdir('assemble')
subdir('dat')
subdir('perfetto')
subdir('text')
