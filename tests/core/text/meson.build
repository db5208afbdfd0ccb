foreach name : ['cases', 'damage', 'large', 'lines', 'recording', 'saved', 'sources']
  core_tests += {'text-' + name: {'sources': files('test-' + name + '.c', 'support.c', '../flame/support.c')}}
endforeach
