run_on_display = find_program('run-on-display')
test_widgets = declare_dependency(
  link_with: static_library('test-widgets', 'widgets.c', dependencies: ui_dependencies),
)

# Widgets alone. Each folder adds its programs: 'name': {'sources': files(...)}.
ui_tests = {
  'menus': {'sources': files('test-menus.c')},
  'table-view': {'sources': files('test-table-view.c')},
}
subdir('graph')
subdir('list')

foreach name, program : ui_tests
  test(
    name,
    run_on_display,
    args: executable('test-' + name, program['sources'], dependencies: [test_support, test_widgets, ui]),
    env: test_environment,
    protocol: 'tap',
    suite: 'ui',
    timeout: 300,
  )
endforeach
