ui_sources += files('file-group.c', 'files-dialog.c')
ui_sources += gnome.compile_resources('files-resources', 'files.gresource.xml', c_name: 'thr_files')
