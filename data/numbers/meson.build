find_program('localedef')
numbers_locale = custom_target(
  input: 'numbers.locale',
  output: 'LC_NUMERIC',
  command: [find_program('../../build-aux/compile-numbers'), '@INPUT@', '@OUTPUT@'],
  install: true,
  install_dir: pkgdatadir / 'numbers',
)
