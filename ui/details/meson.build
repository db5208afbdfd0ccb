ui_sources += files(
  'bar-details.c',
  'details.c',
  'summary-pane.c',
)
