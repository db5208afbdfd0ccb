ui_sources += files('details.c', 'entry-facts.c', 'fact-table.c')
