helper_directory = get_option('prefix') / get_option('libexecdir')
helper_config = configuration_data()
helper_config.set_quoted('THR_HELPER_PATH', helper_directory / 'thresher-record-helper')
configure_file(output: 'helper-path.h', configuration: helper_config)

# A library of its own, so that only what records needs libtracefs.
record = declare_dependency(
  link_with: static_library(
    'thresher-record',
    'capture.c',
    'channel.c',
    'connection.c',
    'drain.c',
    'event-choice.c',
    'metadata.c',
    'offer.c',
    'presets.c',
    'recipe.c',
    'recorder.c',
    'recording-file.c',
    'service.c',
    'top-level.c',
    'tracing-files.c',
    'user.c',
    'workload.c',
    dependencies: [core, dependency('libtracefs', version: '>= 1.6', include_type: 'system')],
  ),
  dependencies: core,
)
