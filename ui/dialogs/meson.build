ui_sources += files(
  'bookmark-dialogs.c',
  'event-tree.c',
  'export-dialog.c',
  'files-dialog.c',
  'go-to-dialog.c',
  'pairs-dialog.c',
  'recorder-dialog.c',
)
