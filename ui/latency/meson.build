ui_sources += files(
  'explainer.c',
  'explanation-pane.c',
  'holder-bar.c',
  'latency-view.c',
  'rankings.c',
  'tables.c',
  'wait-lanes.c',
)

ui_sources += gnome.compile_resources('latency-resources', 'latency.gresource.xml', c_name: 'thr_latency')
