# tests/bench/run uses these. They are built with the tests, so that they keep compiling.
executable('thresher-bench', 'thresher-bench.c', dependencies: core)

libkshark = dependency('libkshark', required: false, include_type: 'system')
if libkshark.found()
  executable('kshark-bench', 'kshark-bench.c', dependencies: libkshark)
endif

if get_option('window')
  executable('window-bench', 'window-bench.c', dependencies: window_harness, link_depends: compiled_schema)
endif
