helper_directory = get_option('prefix') / get_option('libexecdir')
helper_config = configuration_data()
helper_config.set_quoted('THR_HELPER_PATH', helper_directory / 'thresher-record-helper')
configure_file(output: 'helper-path.h', configuration: helper_config)

# A library of its own, so that only what records needs libtracefs.
recorder = declare_dependency(
  link_with: static_library(
    'thresher-recorder',
    'capture.c',
    'channel.c',
    'connection.c',
    'metadata.c',
    'recipe.c',
    'recorder.c',
    'service.c',
    'tracing-files.c',
    'user.c',
    dependencies: [core, dependency('libtracefs', version: '>= 1.6', include_type: 'system')],
  ),
  dependencies: core,
)
