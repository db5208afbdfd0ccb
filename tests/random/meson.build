# GTK's file chooser leaks, and a quick stack trace cannot tell that from a leak of ours. The test
# counts objects and the heap itself.
random_environment = test_environment
random_environment.append('ASAN_OPTIONS', 'detect_leaks=0')

# What it finds depends on timing, so like the fuzzers it runs only on request: --suite random
add_test_setup('repeatable', exclude_suites: ['random'], is_default: true)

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
