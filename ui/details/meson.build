ui_sources += files(
  'bar-details.c',
  'details.c',
  'explainer.c',
  'explanation-pane.c',
  'finding-list.c',
  'summary-pane.c',
)
