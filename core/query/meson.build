core_sources += files(
  'cpu-lanes.c',
  'filter-options.c',
  'filter.c',
  'flag-pass.c',
  'histogram.c',
  'matches.c',
  'named-field.c',
  'pixel-grid.c',
  'rule-names.c',
  'rule-tables.c',
  'rule-text.c',
  'rule.c',
  'search.c',
  'selector.c',
  'steps.c',
  'tick-index.c',
  'visibility.c',
)

subdir('expression')
subdir('compare')
subdir('flame')
subdir('lanes')
subdir('latency')
subdir('statistics')
