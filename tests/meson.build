test_environment = environment(
  {
    'G_DEBUG': 'fatal-criticals',
    'G_TEST_SRCDIR': meson.current_source_dir(),
    'G_TEST_BUILDDIR': meson.current_build_dir(),
    'LC_ALL': 'C.UTF-8',
  },
)
