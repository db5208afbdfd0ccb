core_sources += files(
  'field-catalog.c',
  'field-ref.c',
  'named-field.c',
  'scan.c',
  'sheet.c',
)
