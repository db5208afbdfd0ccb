if get_option('window')
  icon_theme = get_option('datadir') / 'icons' / 'hicolor'
  install_data(application_id + '.svg', install_dir: icon_theme / 'scalable' / 'apps')
  install_data(application_id + '-symbolic.svg', install_dir: icon_theme / 'symbolic' / 'apps')
endif
