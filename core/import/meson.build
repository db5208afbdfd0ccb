subdir('dat')
subdir('perfetto')
subdir('text')
