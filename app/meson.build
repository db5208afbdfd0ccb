subdir('cli')
if get_option('window')
  subdir('window')
endif
