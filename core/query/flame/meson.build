core_sources += files(
  'appearance.c',
  'functions.c',
  'layout.c',
  'matches.c',
  'profile.c',
  'slice-stacks.c',
  'source.c',
  'stack-events.c',
)
