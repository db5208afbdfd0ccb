core_sources += files(
  'address-table.c',
  'c-type.c',
  'catalog.c',
  'conversion.c',
  'description.c',
  'flags.c',
  'kernel.c',
  'printk.c',
  'tracer-event.c',
)
