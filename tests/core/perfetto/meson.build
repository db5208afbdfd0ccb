proto = declare_dependency(link_with: static_library('proto', 'proto.c', dependencies: core))

foreach name : ['events', 'files', 'losses', 'packets']
  core_tests += {
    'perfetto-' + name: {'sources': files('test-' + name + '.c'), 'dependencies': [proto]},
  }
endforeach
