ui_tests += {
  'graph': {'sources': files('scene.c', 'test-graph.c')},
  'graph-bars': {'sources': files('scene.c', 'test-graph-bars.c')},
  'graph-dialogs': {'sources': files('scene.c', 'test-graph-dialogs.c')},
  'graph-lanes': {'sources': files('scene.c', 'test-graph-lanes.c')},
  'lane-model': {'sources': files('test-lane-model.c')},
  'open-tracks': {'sources': files('test-open-tracks.c')},
  'ruler': {'sources': files('test-ruler.c')},
}
