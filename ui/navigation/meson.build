ui_sources += files(
  'bookmark-dialog.c',
  'bookmark-list.c',
  'bookmarks.c',
  'destination.c',
  'go-to-dialog.c',
  'history.c',
)
ui_sources += gnome.compile_resources('navigation-resources', 'navigation.gresource.xml', c_name: 'thr_navigation')
