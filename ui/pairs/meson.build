ui_sources += files('choice-factory.c', 'pair-lanes.c', 'pairs-dialog.c', 'pairs-panel.c', 'side-chooser.c')
ui_sources += gnome.compile_resources('pairs-resources', 'pairs.gresource.xml', c_name: 'thr_pairs')
