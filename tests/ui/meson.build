subdir('graph')
subdir('list')
