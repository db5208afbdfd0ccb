/* Reads and searches the rows of a slice track. */

#include "core/track/slice-track.h"

#include "core/base/order.h"

#include <glib/gi18n.h>

const ThrTrackClass thr_irq_track = { "irq", "irq",         N_ ("Interrupt"),         THR_IN_CPU_LANE,
                                      10,    .nests = TRUE, .obeys_event_rules = TRUE };
const ThrTrackClass thr_softirq_track = {
  "softirq",
  "softirq",
  N_ ("Soft interrupt"),
  THR_IN_CPU_LANE,
  20,
  .nests = TRUE,
  .is_preemptible = TRUE,
  .obeys_event_rules = TRUE,
  .interrupted_by = &thr_irq_track,
};
const ThrTrackClass thr_flag_track = {
  "flag",
  "marker",
  /* Translators: text that a program wrote to trace_marker, and not marker A or B. */
  N_ ("Marker"),
  THR_IN_THREAD_LANE,
  30,
  .is_flags = TRUE,
  .is_annotation = TRUE,
};
const ThrTrackClass thr_marker_track = {
  "marker", "marker", N_ ("Slice"), THR_IN_THREAD_LANE, 40, .nests = TRUE, .is_annotation = TRUE,
};
const ThrTrackClass thr_syscall_track = {
  "syscall", "syscall", N_ ("System call"), THR_IN_THREAD_LANE, 50, .nests = TRUE, .has_arguments = TRUE,
};
const ThrTrackClass thr_function_track = {
  "function", "function", N_ ("Function call"), THR_IN_THREAD_LANE, 60, .nests = TRUE, .has_own_times = TRUE,
};
const ThrTrackClass thr_async_track = {
  "async", "marker", N_ ("Async slice"), THR_IN_OWN_LANE, 70, .is_annotation = TRUE,
};
const ThrTrackClass thr_work_track = {
  "work", "work",        N_ ("Work item"),      THR_IN_THREAD_LANE,
  52,     .nests = TRUE, .is_incidental = TRUE, .has_arguments = TRUE,
};
const ThrTrackClass thr_reclaim_track = {
  "reclaim", "reclaim",     N_ ("Reclaim"),        THR_IN_THREAD_LANE,
  54,        .nests = TRUE, .is_incidental = TRUE, .has_arguments = TRUE,
};
const ThrTrackClass thr_lock_track = {
  "lock", "lock",        N_ ("Lock contention"), THR_IN_THREAD_LANE,
  56,     .nests = TRUE, .is_incidental = TRUE,  .has_arguments = TRUE,
};
const ThrTrackClass thr_block_track = {
  "block", "block", N_ ("Block request"), THR_IN_OWN_LANE, 80, .has_arguments = TRUE,
};
const ThrTrackClass thr_noise_track = {
  "noise", "noise", N_ ("Noise"), THR_IN_OWN_LANE, 90, .has_own_times = TRUE,
};

const ThrTrackClass thr_app_track = {
  "app",
  "app",
  N_ ("Slice"),
  THR_IN_THREAD_LANE,
  42,
  .nests = TRUE,
  .is_annotation = TRUE,
  .has_own_times = TRUE,
  .has_arguments = TRUE,
  .obeys_event_rules = TRUE,
};
const ThrTrackClass thr_app_async_track = {
  "app-async",
  "app",
  N_ ("Async slice"),
  THR_IN_OWN_LANE,
  72,
  .is_annotation = TRUE,
  .has_own_depths = TRUE,
  .has_own_times = TRUE,
  .has_arguments = TRUE,
  .obeys_event_rules = TRUE,
};
const ThrTrackClass thr_binder_track = {
  "binder", "binder",      N_ ("Binder call"),    THR_IN_THREAD_LANE,
  45,       .nests = TRUE, .is_incidental = TRUE, .has_arguments = TRUE,
};
const ThrTrackClass thr_log_track = {
  "log", "log", N_ ("Log line"), THR_IN_THREAD_LANE, 32, .is_flags = TRUE, .is_annotation = TRUE,
};
const ThrTrackClass thr_expected_frame_track = {
  "expected-frames",     "frame", N_ ("Expected frame"), THR_IN_OWN_LANE, 64, .is_incidental = TRUE,
  .has_arguments = TRUE,
};
const ThrTrackClass thr_actual_frame_track = {
  "actual-frames", "frame", N_ ("Frame"), THR_IN_OWN_LANE, 66, .is_annotation = TRUE, .has_arguments = TRUE,
};

const char *
thr_softirq_get_name (gint64 vector)
{
  static const char *const names[] = {
    "HI", "TIMER", "NET_TX", "NET_RX", "BLOCK", "IRQ_POLL", "TASKLET", "SCHED", "HRTIMER", "RCU",
  };

  return vector >= 0 && vector < (gint64) G_N_ELEMENTS (names) ? names[vector] : NULL;
}

void
thr_slice_track_free (ThrSliceTrack *self)
{
  for (guint32 depth = 0; depth < self->n_rows; depth++)
    {
      thr_stored_free (self->rows[depth].slices);
      thr_stored_free (self->rows[depth].times);
      thr_stored_free (self->rows[depth].depths);
      thr_usage_tree_free (self->rows[depth].usage);
    }
  g_free (self->rows);
  g_free (self->name);
  thr_string_pool_unref (self->names);
  g_clear_pointer (&self->tones, g_array_unref);
  g_free (self);
}

ThrSlice
thr_slice_track_get (const ThrSliceTrack *self, guint32 depth, guint32 index)
{
  const ThrSliceRow *row = &self->rows[depth];
  const ThrPackedSlice *packed = &row->slices[index];
  const ThrTrace *trace = self->trace;
  ThrSlice slice = {
    .name = thr_string_pool_get (self->names, packed->name_id).data,
    .name_id = packed->name_id,
    .start =
        row->times != NULL ? row->times[(gsize) index * 2] : thr_trace_get_entry_time (trace, packed->start),
    .end = row->times != NULL ? row->times[(gsize) index * 2 + 1]
                              : thr_trace_get_entry_time (trace, packed->end),
    .ending = packed->ending,
    .start_entry = packed->start,
    .end_entry = packed->ending == THR_SLICE_CLOSED ? packed->end : THR_ENTRY_NONE,
    .depth = row->depths != NULL  ? row->depths[index]
             : self->class->nests ? depth
                                  : 0,
  };

  if (slice.ending == THR_SLICE_OPEN)
    slice.end = MAX (slice.start, self->owner.source->end);
  return slice;
}

/* With `bits`, which are by event type, a slice whose first event has none of them is left out. */
static void
read_slices (const ThrIntervals *intervals, guint32 first, guint count, ThrInterval *read)
{
  const ThrSliceTrack *self = intervals->data;

  for (guint i = 0; i < count; i++)
    {
      ThrSlice slice = thr_slice_track_get (self, intervals->id, first + i);
      gboolean is_shown = intervals->bits == NULL
                          || intervals->bits[thr_trace_get_entry_type_id (self->trace, slice.start_entry)];

      read[i] =
          (ThrInterval){ slice.start, slice.end, slice.name_id, is_shown ? THR_USE_BUSY : THR_USE_NONE };
    }
}

static void
prefetch_slices (const ThrIntervals *intervals, guint32 first, guint count)
{
  const ThrSliceTrack *self = intervals->data;
  const ThrSliceRow *row = &self->rows[intervals->id];

  for (guint32 i = first; i < first + count && row->times == NULL; i++)
    {
      thr_trace_prefetch_entry_time (self->trace, row->slices[i].start);
      thr_trace_prefetch_entry_time (self->trace, row->slices[i].end);
    }
}

ThrIntervals
thr_slice_track_get_intervals (const ThrSliceTrack *self, guint32 depth)
{
  return (ThrIntervals){
    read_slices, prefetch_slices, self->rows[depth].length, self->rows[depth].usage, self, depth
  };
}

void
thr_slice_track_index (ThrSliceTrack *self, ThrStore *store)
{
  for (guint32 depth = 0; depth < self->n_rows; depth++)
    {
      ThrIntervals intervals = thr_slice_track_get_intervals (self, depth);

      self->rows[depth].usage = thr_usage_tree_new (&intervals, store);
    }
}

static gboolean
starts_before_time (gconstpointer times, guint32 index, gint64 time)
{
  return ((const ThrTime *) times)[(gsize) index * 2] < time;
}

static gboolean
starts_before_entry (gconstpointer slices, guint32 index, gint64 entry)
{
  return ((const ThrPackedSlice *) slices)[index].start < entry;
}

guint32
thr_slice_track_count_before_entry (const ThrSliceTrack *self, guint32 depth, ThrEntryId entry, guint32 known)
{
  const ThrSliceRow *row = &self->rows[depth];

  return thr_bisect_from (row->slices, row->length, known, entry, starts_before_entry);
}

guint32
thr_slice_track_count_before (const ThrSliceTrack *self, guint32 depth, ThrTime time, guint32 known)
{
  const ThrSliceRow *row = &self->rows[depth];

  if (row->times != NULL)
    return thr_bisect_from (row->times, row->length, known, time, starts_before_time);
  return thr_slice_track_count_before_entry (self, depth, thr_entries_find_time (&self->trace->entries, time),
                                             known);
}

guint32
thr_slice_track_find (const ThrSliceTrack *self, guint32 depth, ThrTime time, ThrTime tolerance)
{
  guint32 n_started;
  ThrTime since_previous = G_MAXINT64;
  ThrTime until_next = G_MAXINT64;

  time = CLAMP (time, -THR_TIME_MAX, THR_TIME_MAX);
  n_started = thr_slice_track_count_before (self, depth, time + 1, 0);
  if (n_started > 0)
    since_previous = time - thr_slice_track_get (self, depth, n_started - 1).end;
  if (n_started < self->rows[depth].length)
    until_next = thr_slice_track_get (self, depth, n_started).start - time;

  if (MIN (since_previous, until_next) > tolerance)
    return THR_SLICE_NONE;
  return since_previous <= until_next ? n_started - 1 : n_started;
}

ThrSliceRef
thr_slice_track_find_around (const ThrSliceTrack *self, ThrTime from, ThrTime to)
{
  ThrSliceRef found = { NULL };

  for (guint32 depth = 0; self != NULL && depth < self->n_rows; depth++)
    {
      guint32 index = thr_slice_track_find (self, depth, from, 0);

      if (index == THR_SLICE_NONE || thr_slice_track_get (self, depth, index).end < to)
        break;
      found = (ThrSliceRef){ self, depth, index };
    }
  return found;
}

/* Merges rows of slices, which are each in order already. */

struct _ThrSliceCursor
{
  GSequence *heads; /* the ThrSlicePlace of each row's next slice, in order */
};

ThrSliceCursor *
thr_slice_cursor_new (void)
{
  ThrSliceCursor *self = g_new (ThrSliceCursor, 1);

  self->heads = g_sequence_new (g_free);
  return self;
}

void
thr_slice_cursor_free (ThrSliceCursor *self)
{
  g_sequence_free (self->heads);
  g_free (self);
}

/* At equal times, the outer slice is the one whose event came first, unless a program gave whole slices. */
static int
compare_places (gconstpointer a, gconstpointer b, gpointer data)
{
  const ThrSlicePlace *left = a, *right = b;
  const ThrSlice *first = &left->slice, *second = &right->slice;

  if (first->start != second->start)
    return THR_COMPARE (first->start, second->start);
  if (left->track == right->track && left->track->class == &thr_app_track && first->end > first->start
      && second->end > second->start)
    return THR_COMPARE (left->depth, right->depth);
  return THR_COMPARE (first->start_entry, second->start_entry);
}

void
thr_slice_cursor_add_track (ThrSliceCursor *self, const ThrSliceTrack *track)
{
  thr_slice_cursor_add_track_from (self, track, G_MININT64);
}

void
thr_slice_cursor_add_track_from (ThrSliceCursor *self, const ThrSliceTrack *track, ThrTime time)
{
  for (guint32 depth = 0; depth < track->n_rows; depth++)
    {
      guint32 index = MAX (thr_slice_track_count_before (track, depth, time, 0), 1) - 1;
      ThrSlicePlace head = { track, depth, index, thr_slice_track_get (track, depth, index) };

      g_sequence_insert_sorted (self->heads, g_memdup2 (&head, sizeof head), compare_places, NULL);
    }
}

gboolean
thr_slice_cursor_next (ThrSliceCursor *self, ThrSlicePlace *place)
{
  GSequenceIter *first = g_sequence_get_begin_iter (self->heads);
  ThrSlicePlace *head;

  if (g_sequence_iter_is_end (first))
    return FALSE;

  head = g_sequence_get (first);
  *place = *head;
  if (++head->index == head->track->rows[head->depth].length)
    {
      g_sequence_remove (first);
      return TRUE;
    }

  head->slice = thr_slice_track_get (head->track, head->depth, head->index);
  g_sequence_sort_changed (first, compare_places, NULL);
  return TRUE;
}
