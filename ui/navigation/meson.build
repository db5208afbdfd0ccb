ui_sources += files('bookmarks.c')
