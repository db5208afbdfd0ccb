/* Event pairs: the intervals from each start event to the end event that has the same
 * value in a matching field. */

#pragma once

#include "core/access/table.h"
#include "core/analysis/histogram.h"
#include "core/model/trace.h"
#include "core/track/slice-track.h"

#include <gio/gio.h>

/* Which events to pair, told by names alone, so that it can be saved and used on a new recording. */

typedef struct
{
  guint source;    /* its place in the trace's `sources` */
  char *event;     /* as from thr_event_type_format_name() */
  char *field;     /* also a marker's, or CPU, PID or COMM; NULL to match any */
  char *condition; /* what an expression has after its colon; NULL for all such events */
} ThrPairSide;

typedef struct
{
  ThrPairSide start, end;
} ThrPairSpec;

ThrPairSpec *thr_pair_spec_copy (const ThrPairSpec *self);
void thr_pair_spec_free (ThrPairSpec *self);

/* For people, and printable: "block_rq_issue → block_rq_complete". */
char *thr_pair_spec_format_events (const ThrPairSpec *self);

/* Likewise "sector" or "pid = next_pid"; NULL if no field is matched. */
char *thr_pair_spec_format_fields (const ThrPairSpec *self);

/* Text that is the same for equal specs only, and in every locale. */
char *thr_pair_spec_format_key (const ThrPairSpec *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrPairSpec, thr_pair_spec_free)

#define THR_MAX_LONGEST_PAIRS 1000
#define THR_MAX_PAIR_ROWS 200

typedef struct
{
  ThrEntryId start, end;
  guint32 value; /* of the matching field; see thr_pairs_get_value() */
} ThrPair;

/* It never changes once made. */
typedef struct
{
  ThrTrace *trace;
  ThrPairSpec *spec;

  ThrDurationSummary summary;
  ThrHistogram histogram;
  GArray *longest;                          /* ThrPair, longest first, and of equals the earliest */
  ThrPair longest_in_bucket[THR_N_BUCKETS]; /* where the histogram's count is not 0 */
  guint32 n_unmatched_starts, n_unmatched_ends;

  ThrSliceTrack *track; /* NULL if there are no pairs; its slices are named by their values */
  guint32 n_left_out;   /* of the track, because all its rows were taken */

  ThrStringPool *values;
} ThrPairs;

/* An end closes the last start with its value. A start that another with its value follows
 * first is unmatched, so that one lost event spoils no later pair. So is one whose end comes after
 * a gap. An entry that is both
 * ends one pair and starts the next. Rules play no part.
 *
 * Blocks. Fails with THR_ERROR_USAGE if @trace lacks an event or field of @spec, or a condition is bad. */
ThrPairs *thr_pairs_new (ThrTrace *trace, const ThrPairSpec *spec, GCancellable *cancellable, GError **error);

/* Those of @all that start from @from up to @to, in one of @tasks, which is as in ThrStatisticsQuery. They
 * have no track, and the counts of unmatched events stay those of the whole trace. */
ThrPairs *thr_pairs_narrow (const ThrPairs *all,
                            ThrTime from,
                            ThrTime to,
                            const guint8 *tasks,
                            GCancellable *cancellable,
                            GError **error);

ThrPairs *thr_pairs_ref (ThrPairs *self);
void thr_pairs_unref (ThrPairs *self);

static inline ThrTime
thr_pairs_get_duration (const ThrPairs *self, const ThrPair *pair)
{
  return thr_trace_get_entry_time (self->trace, pair->end)
         - thr_trace_get_entry_time (self->trace, pair->start);
}

/* Printable; empty if no field is matched. */
static inline const char *
thr_pairs_get_value (const ThrPairs *self, const ThrPair *pair)
{
  return thr_string_pool_get (self->values, pair->value).data;
}

extern const ThrTableLayout thr_longest_pairs_layout;

/* A table whose rows are numbered as in `longest`. It holds a reference to @self. */
ThrTable *thr_pairs_tabulate (ThrPairs *self);

/* For people: "12 pairs · median 3 ms · …", and "2 unmatched starts · 0 unmatched ends". */
char *thr_pairs_describe_durations (const ThrPairs *self);
char *thr_pairs_describe_unmatched (const ThrPairs *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrPairs, thr_pairs_unref)

/* Which event usually ends another, and what matches them, to start the user off. */

typedef struct
{
  const ThrEventType *end;
  const char *start_field, *end_field; /* static */
} ThrPairGuess;

/* FALSE if nothing is known of @start, or the trace lacks its end. */
gboolean thr_pairs_guess (const ThrTrace *trace, const ThrEventType *start, ThrPairGuess *guess);

/* The start of the first well-known pair that the trace has, or NULL. */
const ThrEventType *thr_pairs_guess_start (const ThrTrace *trace);
