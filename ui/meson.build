gnome = import('gnome')

ui_dependencies = [
  core,
  dependency('gtk4', version: '>= 4.8', include_type: 'system'),
  dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
]

ui_sources = files(
  'accessible-names.c',
  'actions.c',
  'banner.c',
  'dialogs.c',
  'document.c',
  'entry-menu.c',
  'file-chooser.c',
  'histogram.c',
  'hit.c',
  'inputs.c',
  'list-keys.c',
  'menu-items.c',
  'menus.c',
  'position-model.c',
  'progress-view.c',
  'short-text.c',
  'tab-pane.c',
  'task-colour.c',
  'toast.c',
  'trace-messages.c',
  'view-state.c',
  'widget-task.c',
  'widgets.c',
  'writes.c',
)
ui_sources += gnome.compile_resources('ui-resources', 'ui.gresource.xml', c_name: 'thr_ui')
subdir('compare')
subdir('export')
subdir('files')
subdir('filter')
subdir('flame')
subdir('graph')
subdir('latency')
subdir('list')
subdir('navigation')
subdir('pairs')
subdir('panels')
subdir('record')
subdir('search')
subdir('statistics')
subdir('table')

ui_library = static_library('thresher-ui', ui_sources, dependencies: ui_dependencies)

# Whole, because nothing refers by name to the objects that register resources.
ui = declare_dependency(link_whole: ui_library, dependencies: ui_dependencies)
