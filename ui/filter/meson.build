ui_sources += files(
  'chip.c',
  'choice-list.c',
  'choice-model.c',
  'choices.c',
  'empty-notice.c',
  'expression-entry.c',
  'field-names.c',
  'filter-bar.c',
  'hint-popover.c',
  'mask-switches.c',
  'rule-dialog.c',
  'spill-layout.c',
  'time-dialog.c',
)
ui_sources += gnome.compile_resources('filter-resources', 'filter.gresource.xml', c_name: 'thr_filter')
