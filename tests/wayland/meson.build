wayland_test = executable('test-wayland', 'test-wayland.c', dependencies: window_harness, link_depends: compiled_schema)

foreach scale : ['1', '2']
  test(
    'wayland-scale-' + scale,
    find_program('run-on-weston'),
    args: [scale, wayland_test],
    env: test_environment,
    protocol: 'tap',
    suite: 'window',
    timeout: 300,
  )
endforeach
