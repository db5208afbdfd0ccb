window_sources = files(
  'application.c',
  'command-line.c',
  'export-actions.c',
  'filter-actions.c',
  'keeper.c',
  'last-workspace.c',
  'navigation-actions.c',
  'open-request.c',
  'page-job.c',
  'page-workspace.c',
  'recent.c',
  'resumption.c',
  'shortcuts.c',
  'tabs.c',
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
