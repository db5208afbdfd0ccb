window_sources = files(
  'application.c',
  'bookmark-actions.c',
  'command-line.c',
  'compare-tab.c',
  'crop-actions.c',
  'export-actions.c',
  'file-actions.c',
  'filter-actions.c',
  'flame-tab.c',
  'go-actions.c',
  'keeper.c',
  'last-workspace.c',
  'latency-tab.c',
  'locate-actions.c',
  'open-request.c',
  'page-job.c',
  'page-workspace.c',
  'pairs-actions.c',
  'recent.c',
  'record-actions.c',
  'reload.c',
  'resumption.c',
  'search-actions.c',
  'shortcuts-dialog.c',
  'shortcuts.c',
  'split.c',
  'statistics-tab.c',
  'step-actions.c',
  'timeline-files.c',
  'trace-page.c',
  'window.c',
  'workspace-actions.c',
)
window_sources += gnome.compile_resources(
  'window-resources',
  'window.gresource.xml',
  c_name: 'thr_window',
  source_dir: ['.', '../../icons'],
)

# A library, so that tests can build the real window. Whatever links it needs the
# compiled schema at run time.
window = declare_dependency(
  link_whole: static_library('thresher-window', window_sources, dependencies: [ui_dependencies, installation]),
  dependencies: [ui, installation],
)

thresher = executable('thresher', 'main.c', dependencies: window, link_depends: compiled_schema, install: true)
