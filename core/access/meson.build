core_sources += files(
  'arguments.c',
  'column.c',
  'field-catalog.c',
  'scan.c',
  'table.c',
)
