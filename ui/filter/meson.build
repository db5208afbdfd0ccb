ui_sources += files(
  'choice-list.c',
  'expression-entry.c',
  'field-names.c',
  'filter-bar.c',
  'rule-dialogs.c',
)
