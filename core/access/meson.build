core_sources += files(
  'column.c',
  'field-catalog.c',
  'scan.c',
  'table.c',
)
