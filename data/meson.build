subdir('sample')
