project(
  'thresher',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 0.61',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

release_date = '2026-12-29'
application_id = 'org.thresher.Thresher'
i18n = import('i18n')
compiler = meson.get_compiler('c')

datadir = get_option('prefix') / get_option('datadir')
docdir = datadir / 'doc' / meson.project_name()
pkgdatadir = datadir / meson.project_name()
schema_directory = datadir / 'glib-2.0' / 'schemas'

config = configuration_data()
config.set_quoted('APPLICATION_ID', application_id)
config.set_quoted('GETTEXT_PACKAGE', meson.project_name())
config.set_quoted('PACKAGE_VERSION', meson.project_version())
configure_file(output: 'config.h', configuration: config)

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DG_LOG_DOMAIN="thresher"',
  ['-include', meson.project_build_root() / 'config.h'],
  compiler.get_supported_arguments(
    '-Wcast-align',
    '-Wduplicated-cond',
    '-Wformat=2',
    '-Wimplicit-fallthrough',
    '-Wlogical-op',
    '-Wmissing-prototypes',
    '-Wpointer-arith',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
    # Callbacks have fixed signatures, and tables leave trailing members zero.
    '-Wno-missing-field-initializers',
    '-Wno-unused-parameter',
  ),
  language: 'c',
)

root_include = include_directories('.')

subdir('core')
subdir('data')
if get_option('window')
  subdir('icons')
  subdir('ui')
endif
subdir('app')
subdir('po')
subdir('docs')
if get_option('tests')
  subdir('tests')
endif

