ui_sources += files(
  'flame-actions.c',
  'flame-input.c',
  'flame-painter.c',
  'flame-panel.c',
  'flame-view.c',
  'function-table.c',
  'result.c',
)
ui_sources += gnome.compile_resources('flame-resources', 'flame.gresource.xml', c_name: 'thr_flame')
