foreach name : ['cases', 'damage', 'large', 'lines', 'recording', 'saved']
  core_tests += {'text-' + name: {'sources': files('test-' + name + '.c', 'support.c')}}
endforeach
