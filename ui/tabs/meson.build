ui_sources += files(
  'compare-view.c',
  'explainer.c',
  'explanation-pane.c',
  'flame-panel.c',
  'flame-view.c',
  'latency-view.c',
  'pairs-panel.c',
  'scope.c',
  'statistics-view.c',
  'tab-pane.c',
  'table-pane.c',
)
