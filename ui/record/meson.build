ui_sources += files('event-node.c', 'event-tree.c', 'recipe-form.c', 'record-dialog.c')
ui_sources += gnome.compile_resources('record-resources', 'record.gresource.xml', c_name: 'thr_record_dialog')
ui_dependencies += record
