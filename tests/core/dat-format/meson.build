dat_format_fixture = declare_dependency(
  link_with: static_library('dat-format-fixture', 'fixture.c', dependencies: core),
)

foreach name : ['catalog', 'damage', 'formatter'] + (libtracecmd.found() ? ['library'] : [])
  core_tests += {
    'dat-format-' + name: {
      'sources': files('test-' + name + '.c'),
      'dependencies': [dat_format_fixture] + (name == 'library' ? [libtracecmd] : []),
    },
  }
endforeach
