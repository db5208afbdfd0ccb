ui_sources += files('cell-view.c', 'cell.c', 'table-actions.c', 'table.c')
