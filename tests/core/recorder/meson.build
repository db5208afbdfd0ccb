core_tests += {
  'crop': {'sources': files('test-crop.c'), 'dependencies': [test_dat]},
  'recipe': {'sources': files('test-recipe.c'), 'dependencies': [recorder]},
  'recorder': {'sources': files('test-recorder.c'), 'dependencies': [recorder, test_dat]},
}
