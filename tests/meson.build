test_environment = environment(
  {
    'G_DEBUG': 'fatal-criticals',
    'G_TEST_SRCDIR': meson.current_source_dir(),
    'G_TEST_BUILDDIR': meson.current_build_dir(),
    'LC_ALL': 'C.UTF-8',
  },
)

test_support_library = static_library('test-support', 'support/scratch.c', 'support/test-trace.c', dependencies: core)
test_support = declare_dependency(link_with: test_support_library, dependencies: core)

gen_dat = executable('gen-dat', 'bench/gen-dat.c', dependencies: core)

# Each folder adds its programs: 'name': {'sources': files(...), 'dependencies': [...]}.
core_tests = {}
subdir('core/base')
subdir('core/dat')
subdir('core/dat-format')
subdir('core/explain')
subdir('core/flame')
subdir('core/import')
subdir('core/latency')
subdir('core/perfetto')
subdir('core/query')
subdir('core/recorder')
subdir('core/statistics')
subdir('core/text')
subdir('core/track')
subdir('core/workspace')
subdir('fuzz')

foreach name, program : core_tests
  test(
    name,
    executable(
      'test-' + name,
      program['sources'],
      dependencies: [test_support] + program.get('dependencies', []),
    ),
    env: test_environment,
    protocol: 'tap',
    suite: 'core',
    timeout: 300,
  )
endforeach

subdir('cli')
if get_option('window')
  subdir('ui')
  subdir('window')
  subdir('random')
  subdir('wayland')
endif
subdir('install')
subdir('bench')

# What this suite finds depends on timing, so it runs only when --suite names it.
add_test_setup('repeatable', exclude_suites: ['random'], is_default: true)
