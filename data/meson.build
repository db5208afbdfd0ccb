program_names = get_option('window') ? ['thresher', 'thresher-cli'] : ['thresher-cli']

subdir('completion')
subdir('man')
subdir('sample')

# polkit translates it as it runs, from the domain that it names.
configure_file(
  input: application_id + '.policy.in',
  output: application_id + '.policy',
  configuration: {'LIBEXECDIR': helper_directory},
  install_dir: datadir / 'polkit-1' / 'actions',
)

if not get_option('window')
  subdir_done()
endif

gnome = import('gnome')
subdir('numbers')

desktop_file = i18n.merge_file(
  input: application_id + '.desktop.in',
  output: application_id + '.desktop',
  type: 'desktop',
  po_dir: '../po',
  install: true,
  install_dir: datadir / 'applications',
)

metainfo_file = i18n.merge_file(
  input: application_id + '.metainfo.xml.in',
  output: application_id + '.metainfo.xml',
  po_dir: '../po',
  install: true,
  install_dir: datadir / 'metainfo',
)

mime_file = i18n.merge_file(
  input: application_id + '.xml.in',
  output: application_id + '.xml',
  po_dir: '../po',
  install: true,
  install_dir: datadir / 'mime' / 'packages',
)

schema_file = files(application_id + '.gschema.xml')
install_data(schema_file, install_dir: schema_directory)

# For running from the build directory.
configure_file(input: 'sample/sample.dat', output: 'sample.dat', copy: true)
compiled_schema = gnome.compile_schemas(build_by_default: true, depend_files: schema_file)

# The program needs only the schemas; the other caches are for a desktop, if there is one.
gnome.post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: find_program('gtk4-update-icon-cache', 'gtk-update-icon-cache', required: false).found(),
  update_desktop_database: find_program('update-desktop-database', required: false).found(),
)
update_mime_database = find_program('update-mime-database', required: false)
if update_mime_database.found() and meson.version().version_compare('>= 0.64')
  gnome.post_install(update_mime_database: true)
endif
