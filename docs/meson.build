install_subdir('.', install_dir: docdir, strip_directory: true, exclude_files: 'meson.build')

if not get_option('window')
  subdir_done()
endif

find_program('cmark-gfm')
custom_target(
  input: [
    'guide.md',
    'timeline.md',
    'filters.md',
    'navigation.md',
    'explaining.md',
    'latency.md',
    'statistics.md',
    'flame-graphs.md',
    'tracks.md',
    'applications.md',
    'workspaces.md',
    'recording.md',
    'formats.md',
    'kernelshark.md',
    'command-line.md',
    'actions.md',
    'limits.md',
    'compatibility.md',
    'installing.md',
    'performance.md',
    'architecture.md',
  ],
  output: 'manual.html',
  command: [find_program('../build-aux/make-manual'), '@OUTPUT@', '@INPUT@'],
  install: true,
  install_dir: docdir,
)

# For running from the build directory.
run_command('ln', '-sfn', meson.current_source_dir() / 'images', meson.current_build_dir() / 'images', check: true)
