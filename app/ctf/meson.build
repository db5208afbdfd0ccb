ctf_reader = executable(
  'thresher-read-ctf',
  'lttng.c',
  'main.c',
  'transcriber.c',
  dependencies: [babeltrace, core],
  install: true,
  install_dir: helper_directory,
)
