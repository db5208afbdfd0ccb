/* The side of a stream writer that importers do not see. */

#pragma once

#include "core/import/assemble/sightings.h"

/* An entry before it is merged. It has pids where the entry will have tasks. */
typedef struct
{
  ThrTime time;
  guint64 locator;
  gint32 pid;
  gint32 subject_pid; /* or THR_PID_UNKNOWN */
  ThrTypeId type;
  ThrStreamId stream;
  guint8 detail;
} ThrStreamRow;

#define THR_N_RECENT_MARKER_TYPES 32

struct _ThrStreamWriter
{
  ThrBuilder *builder;
  guint index_in_source;
  const char *buffer_name;
  guint32 cpu_number;
  ThrTime from, to; /* the assembly's */
  ThrStreamId id;   /* set before the producer first runs */

  ThrProducerFunc produce; /* NULL once it is done */
  gpointer producer_data;
  GDestroyNotify free_producer_data;

  /* The rows from `first_row` up to `n_rows` are waiting to be merged. */
  ThrRegion rows;
  gsize first_row, n_rows;
  gboolean rows_are_unsorted;
  ThrTime last_time;       /* of the last event added; -1 before the first */
  ThrTime latest_row_time; /* of all that have been sorted */

  GArray *gaps;       /* ThrGap, with -1 for the start or end of the trace */
  guint8 next_detail; /* THR_DETAIL_AFTER_GAP while the last gap is open */

  ThrSightings sightings;
  const ThrEventType *recent_marker_types[THR_N_RECENT_MARKER_TYPES];
  guint8 leave_states[0x101]; /* ThrLeaveState by prev_state, as far as it has been seen */
  gboolean has_switches;
  guint64 n_times_out_of_range;
};

ThrStreamWriter *thr_stream_writer_new (ThrBuilder *builder, const char *buffer_name, guint32 cpu_number);
void thr_stream_writer_free (ThrStreamWriter *self);

/* Runs the producer until at least @n_wanted rows are waiting or it is done, and
 * leaves the waiting rows sorted by time. */
void thr_stream_writer_fill (ThrStreamWriter *self, gsize n_wanted);

void thr_stream_writer_stop_producer (ThrStreamWriter *self);
