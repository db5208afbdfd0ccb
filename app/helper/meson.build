record_helper = executable(
  'thresher-record-helper',
  'main.c',
  dependencies: record,
  install: true,
  install_dir: helper_directory,
)

polkit_policy = configure_file(
  input: application_id + '.policy.in',
  output: application_id + '.policy',
  configuration: {'HELPER_DIRECTORY': helper_directory},
  install: true,
  install_dir: get_option('datadir') / 'polkit-1' / 'actions',
)
