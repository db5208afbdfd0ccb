# GTK's file chooser leaks, and a quick stack trace cannot tell that from a leak of ours. The test
# counts objects and the heap itself.
random_environment = test_environment
random_environment.append('ASAN_OPTIONS', 'detect_leaks=0')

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
  env: random_environment,
  protocol: 'tap',
  suite: 'random',
  timeout: 900,
)
