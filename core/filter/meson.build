core_sources += files(
  'expression/completion.c',
  'expression/expression.c',
  'expression/syntax.c',
  'filter-options.c',
  'filter.c',
  'rule-text.c',
  'rule.c',
  'search.c',
  'selector.c',
  'steps.c',
  'tick-index.c',
  'visibility.c',
)
