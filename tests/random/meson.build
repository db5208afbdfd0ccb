test(
  'window-random',
  run_on_display,
  args: executable(
    'test-random',
    'actions.c',
    'census.c',
    'files.c',
    'input.c',
    'test-random.c',
    dependencies: window_harness,
    link_depends: compiled_schema,
  ),
  env: test_environment,
  protocol: 'tap',
  suite: 'window',
  timeout: 900,
)
