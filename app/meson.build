# Not in config.h, so that another prefix does not mean building everything again.
installation_config = configuration_data()
installation_config.set_quoted('BINDIR', get_option('prefix') / get_option('bindir'))
installation_config.set_quoted('DOCDIR', docdir)
installation_config.set_quoted('LIBEXECDIR', helper_directory)
installation_config.set_quoted('LOCALEDIR', get_option('prefix') / get_option('localedir'))
installation_config.set_quoted('PKGDATADIR', pkgdatadir)
installation_config.set_quoted('SCHEMADIR', schema_directory)
configure_file(output: 'directories.h', configuration: installation_config)

installation = declare_dependency(
  link_with: static_library('thresher-installation', 'installation.c', dependencies: core),
)

subdir('cli')
subdir('helper')

babeltrace = dependency('babeltrace2', required: get_option('ctf'), include_type: 'system')
if babeltrace.found()
  subdir('ctf')
endif
if get_option('window')
  subdir('window')
endif
