ui_sources += files('place-lane.c', 'sheet-table.c', 'sheet-view.c', 'statistics-view.c')
ui_sources += gnome.compile_resources('statistics-resources', 'statistics.gresource.xml', c_name: 'thr_statistics')
