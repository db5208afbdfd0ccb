ui_sources += files(
  'export-dialog.c',
  'export-job.c',
)
ui_sources += gnome.compile_resources('export-resources', 'export.gresource.xml', c_name: 'thr_export')
