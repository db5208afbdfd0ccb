fuzz_targets = declare_dependency(
  link_with: static_library(
    'fuzz-targets',
    'exercise.c',
    'expression.c',
    'print-format.c',
    'targets.c',
    'workspace.c',
    dependencies: test_support,
  ),
  dependencies: test_support,
)

core_tests += {
  'fuzz-corpus': {'sources': files('test-corpus.c'), 'dependencies': [fuzz_targets]},
}

# tests/fuzz/run sets up such a build.
if '-fsanitize=fuzzer-no-link' in get_option('c_args')
  executable('fuzzer', 'fuzzer.c', dependencies: fuzz_targets, link_args: '-fsanitize=fuzzer')
endif

foreach name : ['limits', 'exhaustion']
  test(
    name,
    find_program('python3'),
    args: [files('test-' + name + '.py'), thresher_cli, get_option('b_sanitize') != 'none' ? ['--sanitized'] : []],
    env: test_environment,
    suite: 'cli',
    timeout: 900,
  )
endforeach
