test_dat = declare_dependency(
  link_with: static_library('test-dat-support', 'checks.c', 'test-dat.c', dependencies: test_support),
)

core_tests += {
  'dat-reader': {'sources': files('test-reader.c'), 'dependencies': [test_dat]},
  'dat-damage': {'sources': files('test-damage.c'), 'dependencies': [test_dat]},
}

libtracecmd = dependency('libtracecmd', include_type: 'system', required: false)
if libtracecmd.found()
  core_tests += {
    'dat-libtracecmd': {'sources': files('test-libtracecmd.c'), 'dependencies': [test_dat, libtracecmd]},
  }
endif
