window_sources = files(
  'application.c',
  'command-line.c',
  'command-palette.c',
  'export-actions.c',
  'file-actions.c',
  'filter-actions.c',
  'help-dialog.c',
  'keeper.c',
  'navigation-actions.c',
  'preview.c',
  'settings.c',
  'shortcuts.c',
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
