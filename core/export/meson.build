core_sources += files(
  'columns.c',
  'crop.c',
  'csv.c',
  'flame-svg.c',
  'folded.c',
  'json.c',
  'part.c',
  'report-csv.c',
  'report-jsonl.c',
  'report-text.c',
  'report.c',
  'sheet-writer.c',
)

subdir('dat')
