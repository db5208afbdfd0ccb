ui_tests += {
  'graph': {'sources': files('test-graph.c')},
  'lane-model': {'sources': files('test-lane-model.c')},
  'ruler': {'sources': files('test-ruler.c')},
}
