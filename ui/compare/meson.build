ui_sources += files('compare-job.c', 'compare-view.c')
ui_sources += gnome.compile_resources('compare-resources', 'compare.gresource.xml', c_name: 'thr_compare')
