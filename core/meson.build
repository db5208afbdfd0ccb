core_dependencies = [
  dependency('gio-unix-2.0', version: '>= 2.74'),
  dependency('json-glib-1.0'),
  dependency('libdw'),
  dependency('libelf'),
  dependency('liblzma'),
  dependency('libtraceevent', include_type: 'system'),
  dependency('libzstd'),
  dependency('zlib'),
  compiler.find_library('iberty', has_headers: 'libiberty/demangle.h'),
  compiler.find_library('m'),
]

core_sources = []
subdir('base')
subdir('model')
subdir('import')
subdir('track')
subdir('access')
subdir('filter')
subdir('analysis')
subdir('pixels')
subdir('export')
subdir('session')

core_library = static_library(
  'thresher-core',
  core_sources,
  # At -O2, GCC otherwise leaves alone every loop whose length it does not know.
  c_args: compiler.get_supported_arguments('-ftree-vectorize'),
  include_directories: root_include,
  dependencies: core_dependencies,
)

core = declare_dependency(
  link_with: core_library,
  include_directories: root_include,
  dependencies: core_dependencies,
)

subdir('recorder')
