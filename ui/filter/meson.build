ui_sources += files(
  'choice-list.c',
  'expression-entry.c',
  'filter-bar.c',
  'rule-dialogs.c',
)
