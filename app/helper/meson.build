record_helper = executable(
  'thresher-record-helper',
  'main.c',
  dependencies: [record, installation],
  install: true,
  install_dir: helper_directory,
)
