window_harness = declare_dependency(
  link_with: static_library('window-harness', 'harness.c', dependencies: ui_dependencies),
  dependencies: [window, test_widgets, test_support],
)

# Each is test-NAME.c, and runs the real window in its own process.
window_tests = [
  'actions',
  'bearings',
  'explain',
  'export',
  'expressions',
  'files',
  'filters',
  'flame',
  'kept-work',
  'latency',
  'navigation',
  'picture',
  'preview',
  'record',
  'statistics',
  'text',
  'workspaces',
]
foreach name : window_tests
  test(
    'window-' + name,
    run_on_display,
    args: executable('test-' + name, 'test-' + name + '.c', dependencies: window_harness, link_depends: compiled_schema),
    depends: gen_dat,
    env: test_environment,
    protocol: 'tap',
    suite: 'window',
    timeout: 600,
  )
endforeach

# These run the program itself. The system's Python is the one that has its GLib bindings.
system_python = find_program('/usr/bin/python3', 'python3')
foreach name : ['accessibility', 'program']
  test(
    name,
    run_on_display,
    args: [system_python.full_path(), files('test-' + name + '.py'), thresher, files('../data/small.dat')],
    env: test_environment,
    suite: 'window',
    timeout: 900,
  )
endforeach
