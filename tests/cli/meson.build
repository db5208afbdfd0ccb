cli_test_support = static_library('cli-test-support', 'run-cli.c', dependencies: test_support)

foreach name : [
  'clocks',
  'crop',
  'explain',
  'flame',
  'info-and-report',
  'latency',
  'saved-work',
  'stats-and-compare',
  'tracks',
]
  test(
    'cli-' + name,
    executable('test-' + name, 'test-' + name + '.c', link_with: cli_test_support, dependencies: core),
    depends: thresher_cli,
    env: test_environment,
    protocol: 'tap',
    suite: 'cli',
    timeout: 300,
  )
endforeach

foreach name, programs : {
  'apps': [thresher_cli],
  'hostile-text': [thresher_cli],
  'inputs': [thresher_cli],
  'perf-data': [thresher_cli],
  'locales': [thresher_cli, executable('resave', 'resave.c', dependencies: core)],
}
  test(
    'cli-' + name,
    find_program('python3'),
    args: [files('test-' + name + '.py'), programs],
    depends: catalogues,
    env: test_environment,
    suite: 'cli',
    timeout: 900,
  )
endforeach

test(
  'cli-large',
  find_program('python3'),
  args: [files('test-large.py'), thresher_cli, gen_dat, get_option('b_sanitize') != 'none' ? ['--sanitized'] : []],
  env: test_environment,
  suite: 'cli',
  timeout: 900,
)

if babeltrace.found()
  test(
    'cli-ctf',
    find_program('python3'),
    args: [files('test-ctf.py'), thresher_cli],
    depends: ctf_reader,
    env: test_environment,
    suite: 'cli',
    timeout: 300,
  )
endif
