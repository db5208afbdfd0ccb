/* What a perf.data says of its recording. A file has that in a header and in sections after its records. What
 * was written to a pipe has it in records. */

#pragma once

#include "core/import/perf-data/source.h"

typedef struct
{
  ThrPerfSource *source; /* which it fills in */
  ThrBuilder *builder;
  guint64 start, end; /* of the records */
  gboolean is_cut, has_warned;
  char *host;
} ThrPerfDataHeader;

gboolean thr_perf_data_header_probe (ThrText head);

/* Give it its `source` and its `builder` first. */
gboolean thr_perf_data_header_read (ThrPerfDataHeader *self, GError **error);

/* For any record that perf added, and that is at @offset in the file. */
gboolean thr_perf_data_header_read_record (ThrPerfDataHeader *self,
                                           const ThrPerfDataRecord *record,
                                           guint64 offset,
                                           GError **error);
