subdir('format')
