/* The side of a stream writer that importers do not see. */

#pragma once

#include "core/base/storage.h"
#include "core/import/assemble/builder-private.h"

/* Knows the ids of the names that one thread has lately seen, so that it need not take the assembly's lock.
 */
ThrNameCache *thr_name_cache_new (ThrAssembly *assembly);
void thr_name_cache_free (ThrNameCache *self);

/* Events up to this long after the range that is loaded still tell who its tasks are. */
#define THR_LOOK_AHEAD THR_NS_PER_SECOND

#define THR_N_RECENT_MARKER_TYPES 32

struct _ThrStreamWriter
{
  ThrBuilder *builder;
  guint index_in_source;
  const char *buffer_name;
  guint32 cpu_number;
  ThrTime from, to; /* the assembly's */
  ThrStreamId id;   /* by the order in which streams were added */
  ThrNameCache *names;

  ThrProducerFunc produce; /* NULL once it is done */
  gpointer producer_data;
  GDestroyNotify free_producer_data;

  /* The rows from `first_row` up to `n_rows` are waiting to be merged. Those before may still be in use. */
  ThrRegion rows, earlier_rows;
  gsize first_row, n_rows;
  gboolean rows_are_unsorted;
  ThrTime last_time; /* of the last event added; -1 before the first */

  /* An event needs no more checks if it is this early or later, and before `to`; and if there are fewer rows
   * than this. */
  ThrTime earliest_usual;
  gsize usual_limit;
  ThrTime time_offset;

  /* For the merge. */
  gsize quota; /* of rows to have waiting */
  ThrRegion late_rows;
  gsize n_late_rows;
  ThrTime latest_entry_time;

  gint32 marked_pid;  /* who last gave its tgid in a marker, since the last switch */
  GArray *gaps;       /* ThrGap, with -1 for the start or end of the trace */
  guint8 next_detail; /* THR_DETAIL_AFTER_GAP while the last gap is open */

  const ThrEventType *recent_marker_types[THR_N_RECENT_MARKER_TYPES];
  guint8 leave_states[0x101]; /* ThrLeaveState by prev_state, as far as it has been seen */
  gboolean has_switches;
  guint64 n_times_out_of_range;
};

ThrStreamWriter *thr_stream_writer_new (ThrBuilder *builder, const char *buffer_name, guint32 cpu_number);
void thr_stream_writer_free (ThrStreamWriter *self);

/* Runs the producer until at least @n_wanted rows are waiting or it is done, and
 * leaves the waiting rows sorted by time. @names is the calling thread's. */
void thr_stream_writer_fill (ThrStreamWriter *self, gsize n_wanted, ThrNameCache *names);

/* Call it once in a round, before rows are added. It leaves those that the last round took where they are. */
void thr_stream_writer_turn_over (ThrStreamWriter *self);
void thr_stream_writer_sort (ThrStreamWriter *self);

void thr_stream_writer_stop_producer (ThrStreamWriter *self);

/* For a GPtrArray of them. It is the order of their entries at equal times. */
int thr_stream_writers_compare (gconstpointer a, gconstpointer b);
