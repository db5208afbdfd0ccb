foreach name : ['call-tree', 'import', 'perf-text', 'pictures', 'sources']
  core_tests += {'flame-' + name: {'sources': files('test-' + name + '.c', 'support.c', '../text/support.c')}}
endforeach
