ui_sources += files(
  'column-layout.c',
  'column.c',
  'copy-rows.c',
  'event-grid.c',
  'event-list.c',
  'event-row.c',
  'grid-input.c',
  'list-header.c',
  'list-options.c',
  'row-marks.c',
  'row-scroll.c',
)
