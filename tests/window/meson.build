window_harness = declare_dependency(
  link_with: static_library('window-harness', 'harness.c', dependencies: ui_dependencies),
  dependencies: [window, test_widgets, test_support],
)

# Each is test-NAME.c, and runs the real window in its own process.
foreach name : ['export', 'expressions', 'files', 'filters', 'flame', 'latency', 'record', 'navigation', 'statistics', 'workspaces']
  test(
    'window-' + name,
    run_on_display,
    args: executable('test-' + name, 'test-' + name + '.c', dependencies: window_harness, link_depends: compiled_schema),
    env: test_environment,
    protocol: 'tap',
    suite: 'window',
    timeout: 600,
  )
endforeach

small_trace = files('../data/small.dat')
test(
  'program',
  run_on_display,
  args: ['python3', files('test-program.py'), thresher, small_trace],
  env: test_environment,
  suite: 'window',
  timeout: 600,
)
