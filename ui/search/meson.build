ui_sources += files(
  'search-bar.c',
  'search-choices.c',
  'searcher.c',
)
ui_sources += gnome.compile_resources('search-resources', 'search.gresource.xml', c_name: 'thr_search')
