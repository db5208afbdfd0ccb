run_on_display = find_program('run-on-display')

# Widgets alone. Each folder adds its programs: 'name': {'sources': files(...)}.
ui_tests = {}
subdir('graph')
subdir('list')

foreach name, program : ui_tests
  test(
    name,
    run_on_display,
    args: executable('test-' + name, program['sources'], dependencies: [test_support, ui]),
    env: test_environment,
    protocol: 'tap',
    suite: 'ui',
    timeout: 300,
  )
endforeach
