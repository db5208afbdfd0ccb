subdir('cli')
subdir('helper')
if get_option('window')
  subdir('window')
endif
