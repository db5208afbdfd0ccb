ui_sources += files(
  'column-layout.c',
  'event-grid.c',
  'event-list.c',
  'event-row.c',
  'list-header.c',
  'list-options.c',
  'search-bar.c',
)
