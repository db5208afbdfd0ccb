ui_sources += files(
  'compare-view.c',
  'findings-view.c',
  'flame-panel.c',
  'flame-view.c',
  'latency-view.c',
  'pairs-panel.c',
  'scope.c',
  'slices-view.c',
  'statistics-view.c',
  'tab-pane.c',
  'table-pane.c',
)
