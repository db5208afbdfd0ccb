core_sources += files(
  'comparison.c',
  'field-plot.c',
  'flame/layout.c',
  'flame/origin.c',
  'flame/profile.c',
  'histogram.c',
  'latency/account.c',
  'latency/explanation.c',
  'latency/ranking.c',
  'latency/waits.c',
  'pairs.c',
  'statistics.c',
)
