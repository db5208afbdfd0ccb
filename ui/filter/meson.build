ui_sources += files(
  'checklist.c',
  'expression-entry.c',
  'filter-bar.c',
  'filters.c',
  'time-dialog.c',
)
