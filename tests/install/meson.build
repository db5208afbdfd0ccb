python = find_program('python3')
programs = get_option('window') ? [thresher_cli, thresher] : [thresher_cli]
completion_script = files('../../data/completion/thresher.bash')
sample = files('../../data/sample/sample.dat')

# 'name': its arguments
install_tests = {
  'completion': [files('test-completion.py'), completion_script, sample, programs],
  'manual-pages': [files('test-manual-pages.py'), meson.project_build_root() / 'data' / 'man', programs],
}
foreach name, arguments : install_tests
  test(name, python, args: arguments, env: test_environment, suite: 'install', timeout: 300)
endforeach

installed_targets = [programs, record_helper, catalogues]
if get_option('window')
  installed_targets += [desktop_file, metainfo_file, mime_file]
endif

test(
  'installation',
  get_option('window') ? run_on_display : find_program('env'),
  args: [python.full_path(), files('test-installation.py'), meson.project_build_root()],
  depends: installed_targets,
  env: test_environment,
  suite: 'install',
  timeout: 300,
)
