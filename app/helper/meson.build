record_helper = executable(
  'thresher-record-helper',
  'main.c',
  dependencies: [recorder, installation],
  install: true,
  install_dir: helper_directory,
)
