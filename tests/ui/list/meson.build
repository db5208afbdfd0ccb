ui_tests += {
  'details': {'sources': files('test-details.c', 'widget-fixture.c')},
  'event-list': {'sources': files('test-event-list.c', 'widget-fixture.c')},
  'row-scroll': {'sources': files('test-row-scroll.c')},
}
