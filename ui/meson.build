gnome = import('gnome')

ui_dependencies = [
  recorder,
  dependency('gtk4', version: '>= 4.8', include_type: 'system'),
  dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
]

ui_sources = files(
  'bookmarks.c',
  'document.c',
  'history.c',
  'hit.c',
  'inputs.c',
  'view-state.c',
  'writes.c',
)
ui_sources += gnome.compile_resources('ui-resources', 'ui.gresource.xml', c_name: 'thr_ui')
subdir('widgets')
subdir('details')
subdir('dialogs')
subdir('filter')
subdir('graph')
subdir('list')
subdir('tabs')

ui_library = static_library('thresher-ui', ui_sources, dependencies: ui_dependencies)

# Whole, because nothing refers by name to the objects that register resources.
ui = declare_dependency(link_whole: ui_library, dependencies: ui_dependencies)
