/* Collects slices straight into the rows of their track. */

#include "core/track/slice-builder.h"

#include "core/base/order.h"

/* Text gives each call's depth and exact duration, but only roughly when it began: a line's time is
 * rounded, and is taken a moment after the call or the return. At those times, calls stick out of
 * their callers and into each other. This moves them until they nest as their depths say. */

/* An interrupt shows as a few calls in a row. More that do not fit are damage, and stay where they are. */
#define MAX_INTERRUPT_CALLS 32

/* The kernel cuts a duration to seven digits. */
#define DURATION_PRECISION 1000000

typedef struct Call Call;

struct Call
{
  const ThrPackedSlice *slice;
  ThrTime *times; /* its start and end in the track */
  guint32 row;
  const Call *caller;
  ThrTime start; /* from its caller's start, once it has one */
  ThrTime length;
};

/* A stretch of the calls that have no caller yet, which are in time order. */
typedef struct
{
  Call **first, **end;
  ThrTime length; /* of them all */
} Callees;

static ThrTime
add_times (ThrTime a, ThrTime b)
{
  return a + MIN (b, THR_TIME_MAX - a);
}

static ThrEntryId
get_last_entry (const Call *call)
{
  return call->slice->ending == THR_SLICE_OPEN ? THR_ENTRY_NONE : call->slice->end;
}

static int
compare_by_return (gconstpointer a, gconstpointer b)
{
  const Call *first = a, *second = b;

  if (get_last_entry (first) != get_last_entry (second))
    return THR_COMPARE (get_last_entry (first), get_last_entry (second));
  return THR_COMPARE (second->row, first->row);
}

static Call *
list_calls (ThrSliceTrack *track)
{
  Call *calls = g_new (Call, track->n_slices);
  Call *next = calls;

  for (guint32 row = 0; row < track->n_rows; row++)
    for (gsize i = 0; i < track->rows[row].length; i++)
      {
        ThrSlice slice = thr_slice_track_get (track, row, i);

        *next++ = (Call){ .slice = &track->rows[row].slices[i],
                          .times = &track->rows[row].times[2 * i],
                          .row = row,
                          .start = slice.start,
                          .length = slice.end - slice.start };
      }
  qsort (calls, track->n_slices, sizeof *calls, compare_by_return);
  return calls;
}

static gboolean
has_room (const Call *call, ThrTime length)
{
  return length - call->length <= call->length / DURATION_PRECISION;
}

/* Those logged between the entry and the exit of @call. */
static Callees
find_callees (const Call *call, Call **bottom, Call **top)
{
  Callees callees = { top, top, 0 };

  while (callees.first > bottom && callees.first[-1]->slice->start > call->slice->start)
    callees.length = add_times (callees.length, (*--callees.first)->length);
  return callees;
}

/* An interrupt that comes after a call has been timed, but before its exit is logged, is no part of it. */
static void
leave_out_late_interrupt (const Call *call, Callees *callees)
{
  ThrTime end = add_times (call->start, call->length);
  Callees kept = *callees;

  if (has_room (call, kept.length))
    return;

  while (kept.end > kept.first && callees->end - kept.end < MAX_INTERRUPT_CALLS
         && (!has_room (call, kept.length) || kept.end[-1]->start + kept.end[-1]->length / 2 >= end))
    {
      kept.end--;
      kept.length -= MIN ((*kept.end)->length, kept.length);
    }
  if (has_room (call, kept.length))
    *callees = kept;
}

/* Deeper calls just before the first line of @call are its own too, as far as it has room for them. Either
 * that line is its exit, or an interrupt came after it was timed but before its entry was logged. */
static void
take_in_earlier_calls (const ThrTrace *trace, Call *call, Call **bottom, Callees *callees)
{
  const ThrPackedSlice *slice = call->slice;
  ThrTime earliest =
      slice->end != slice->start ? thr_trace_get_entry_time (trace, slice->end) - call->length : 0;

  for (; callees->first > bottom; callees->first--)
    {
      const Call *earlier = callees->first[-1];
      ThrTime length = add_times (callees->length, earlier->length);

      if (earlier->row <= call->row || !has_room (call, length)
          || earlier->start + earlier->length / 2 < earliest)
        break;

      callees->length = length;
      if (slice->end != slice->start)
        call->start = MIN (call->start, earlier->start);
    }
}

/* Moves each no further than it takes to follow the one before, and to leave room for the rest. */
static void
place_callees (Call *call, const Callees *callees)
{
  gboolean can_grow = call->slice->ending == THR_SLICE_CUT;
  ThrTime remaining = callees->length;
  ThrTime busy_until = 0;

  /* Of two slices that start together, the one with the earlier entry counts as the outer. */
  if (callees->first < callees->end && (*callees->first)->slice->start < call->slice->start)
    busy_until = remaining < call->length;

  for (Call **next = callees->first; next < callees->end; next++)
    {
      Call *callee = *next;
      ThrTime latest = can_grow ? THR_TIME_MAX : call->length - remaining;

      callee->caller = call;
      callee->start = MAX (MIN (callee->start - call->start, latest), busy_until);
      busy_until = add_times (callee->start, callee->length);
      remaining -= MIN (callee->length, remaining);
    }

  if (can_grow)
    call->length = MAX (call->length, busy_until);
}

/* Puts @call in the place of its callees, and returns the new @top. */
static Call **
nest_call (const ThrTrace *trace, Call *call, Call **bottom, Call **top)
{
  Callees callees = find_callees (call, bottom, top);
  gsize n_left_out;

  if (call->slice->ending == THR_SLICE_CLOSED)
    {
      leave_out_late_interrupt (call, &callees);
      take_in_earlier_calls (trace, call, bottom, &callees);
    }
  place_callees (call, &callees);

  n_left_out = top - callees.end;
  memmove (callees.first + 1, callees.end, n_left_out * sizeof (Call *));
  callees.first[0] = call;
  for (gsize i = 1; i <= n_left_out; i++)
    callees.first[i]->row = call->row;
  return callees.first + 1 + n_left_out;
}

/* Changes only the times of @track, which has its own. Calls that returned keep their lengths. */
static void
slice_track_nest_calls (ThrSliceTrack *track)
{
  g_autofree Call *calls = list_calls (track);
  g_autofree Call **outermost = g_new (Call *, track->n_slices);
  Call **top = outermost;
  ThrTime busy_until = 0;

  for (Call *call = calls; call < calls + track->n_slices; call++)
    top = nest_call (track->trace, call, outermost, top);

  for (Call **call = outermost; call < top; call++)
    {
      (*call)->start = MAX ((*call)->start, busy_until);
      busy_until = add_times ((*call)->start, (*call)->length);
    }

  /* A caller returned after its callees, so it is placed before them. */
  for (gsize i = track->n_slices; i-- > 0;)
    {
      const Call *call = &calls[i];

      call->times[0] = add_times (call->caller != NULL ? call->caller->times[0] : 0, call->start);
      call->times[1] = add_times (call->times[0], call->length);
    }
}

typedef struct
{
  ThrTime start, end;
} Times;

typedef struct
{
  ThrArray slices;        /* ThrPackedSlice; never empty */
  ThrArray times;         /* Times, if the class has its own */
  ThrArray depths;        /* guint32, likewise */
  guint32 depth_in_track; /* once it is finished */
} Row;

static void
row_free (gpointer data)
{
  Row *row = data;

  if (row == NULL)
    return;
  thr_stored_free (row->slices.data);
  thr_stored_free (row->times.data);
  thr_stored_free (row->depths.data);
  g_free (row);
}

ThrSliceBuilder *
thr_slice_builder_new (const ThrTrace *trace,
                       const ThrTrackClass *class,
                       const ThrOwner *owner,
                       char *name,
                       ThrStore *store)
{
  ThrSliceBuilder *self = g_new0 (ThrSliceBuilder, 1);

  self->trace = trace;
  self->class = class;
  self->owner = *owner;
  self->name = name;
  self->store = store;
  self->rows = g_ptr_array_new_with_free_func (row_free);
  self->stack = g_array_new (FALSE, FALSE, sizeof (guint32));
  return self;
}

void
thr_slice_builder_free (ThrSliceBuilder *self)
{
  g_ptr_array_unref (self->rows);
  g_array_unref (self->stack);
  g_free (self->name);
  g_free (self);
}

/* A depth at which nothing happened has none. */
static guint
count_rows (const ThrSliceBuilder *self)
{
  guint count = 0;

  for (guint depth = 0; depth < self->rows->len; depth++)
    count += g_ptr_array_index (self->rows, depth) != NULL;
  return count;
}

ThrSliceTrack *
thr_slice_builder_finish (ThrSliceBuilder *self, ThrStringPool *names)
{
  ThrSliceTrack *track;

  if (self->rows->len == 0)
    return NULL;

  track = self->track = g_new0 (ThrSliceTrack, 1);
  track->trace = self->trace;
  track->class = self->class;
  track->owner = self->owner;
  track->name = g_steal_pointer (&self->name);
  track->own_name_offset = self->own_name_offset;
  track->rank = self->rank;
  track->names = thr_string_pool_ref (names);
  track->rows = g_new0 (ThrSliceRow, count_rows (self));

  for (guint depth = 0; depth < self->rows->len; depth++)
    {
      Row *row = g_ptr_array_index (self->rows, depth);
      ThrSliceRow *finished = &track->rows[track->n_rows];

      if (row == NULL)
        continue;
      finished->length = row->slices.length;
      finished->slices = thr_array_steal (&row->slices, sizeof (ThrPackedSlice), self->store);
      finished->times = thr_array_steal (&row->times, sizeof (Times), self->store);
      finished->depths = thr_array_steal (&row->depths, sizeof (guint32), self->store);
      track->n_slices += finished->length;
      row->depth_in_track = track->n_rows++;
    }

  if (self->has_rough_times)
    slice_track_nest_calls (track);
  return track;
}

static Row *
find_row (const ThrSliceBuilder *self, guint32 depth)
{
  return depth < self->rows->len ? g_ptr_array_index (self->rows, depth) : NULL;
}

ThrSliceHandle
thr_slice_builder_get_handle (const ThrSliceBuilder *self, guint32 depth)
{
  return (ThrSliceHandle){ self, depth, find_row (self, depth)->slices.length - 1 };
}

ThrSliceRef
thr_slice_handle_resolve (ThrSliceHandle self)
{
  return (ThrSliceRef){ self.builder->track, find_row (self.builder, self.depth)->depth_in_track,
                        self.index };
}

static Row *
add_row (ThrSliceBuilder *self, guint32 depth)
{
  Row *row = g_new0 (Row, 1);

  while (self->rows->len <= depth)
    g_ptr_array_add (self->rows, NULL);
  self->rows->pdata[depth] = row;
  return row;
}

static ThrPackedSlice *
get_last_slice (const Row *row)
{
  return &((ThrPackedSlice *) row->slices.data)[row->slices.length - 1];
}

static Times *
get_last_times (const Row *row)
{
  return &((Times *) row->times.data)[row->times.length - 1];
}

void
thr_slice_builder_open (ThrSliceBuilder *self, guint32 depth, guint32 name_id, ThrEntryId entry)
{
  ThrPackedSlice slice = { entry, entry, name_id, THR_SLICE_OPEN };
  Row *row = find_row (self, depth);

  if (row == NULL)
    row = add_row (self, depth);
  thr_array_push (&row->slices, ThrPackedSlice, self->store) = slice;
  self->last_entry = entry;

  if (self->class->has_own_times)
    {
      thr_array_add (&row->times, sizeof (Times), self->store);
      /* They differ only once the store has failed. */
      row->slices.length = row->times.length = MIN (row->slices.length, row->times.length);
      thr_slice_builder_set_times (self, depth, thr_trace_get_entry_time (self->trace, entry), 0);
    }
}

void
thr_slice_builder_add (ThrSliceBuilder *self, guint32 depth, const ThrSlice *slice)
{
  Row *row = find_row (self, depth);

  if (row == NULL)
    row = add_row (self, depth);
  thr_array_push (&row->slices, ThrPackedSlice, self->store) =
      (ThrPackedSlice){ slice->start_entry, slice->end_entry, slice->name_id, slice->ending };
  thr_array_push (&row->times, Times, self->store) = (Times){ slice->start, slice->end };
  if (self->class->has_own_depths)
    thr_array_push (&row->depths, guint32, self->store) = slice->depth;

  /* They differ only once the store has failed. */
  row->slices.length = MIN (row->slices.length, row->times.length);
  if (self->class->has_own_depths)
    row->slices.length = MIN (row->slices.length, row->depths.length);
}

void
thr_slice_builder_close (ThrSliceBuilder *self, guint32 depth, ThrSliceEnding ending, ThrEntryId entry)
{
  const Row *row = g_ptr_array_index (self->rows, depth);
  ThrPackedSlice *slice = get_last_slice (row);

  slice->end = entry;
  slice->ending = ending;
  self->last_entry = MAX (self->last_entry, entry);

  if (self->class->has_own_times)
    {
      Times *times = get_last_times (row);

      times->end = MAX (times->start, thr_trace_get_entry_time (self->trace, entry));
    }
}

void
thr_slice_builder_restart (ThrSliceBuilder *self, guint32 depth, guint32 name_id, ThrEntryId entry)
{
  *get_last_slice (g_ptr_array_index (self->rows, depth)) =
      (ThrPackedSlice){ entry, entry, name_id, THR_SLICE_OPEN };
  self->last_entry = entry;
}

static gboolean
starts_before (gconstpointer slices, guint32 index, gint64 entry)
{
  return ((const ThrPackedSlice *) slices)[index].start < entry;
}

void
thr_slice_builder_rename (ThrSliceBuilder *self, guint32 depth, ThrEntryId entry, guint32 name_id)
{
  Row *row = find_row (self, depth);
  guint32 index =
      row != NULL ? thr_bisect (row->slices.data, 0, row->slices.length, entry, starts_before) : 0;

  if (row != NULL && index < row->slices.length
      && ((ThrPackedSlice *) row->slices.data)[index].start == entry)
    ((ThrPackedSlice *) row->slices.data)[index].name_id = name_id;
}

const ThrPackedSlice *
thr_slice_builder_get_last (const ThrSliceBuilder *self, guint32 depth)
{
  const Row *row = find_row (self, depth);

  return row != NULL ? get_last_slice (row) : NULL;
}

void
thr_slice_builder_get_times (const ThrSliceBuilder *self, guint32 depth, ThrTime *start, ThrTime *end)
{
  const Row *row = find_row (self, depth);

  *start = row != NULL ? get_last_times (row)->start : 0;
  *end = row != NULL ? get_last_times (row)->end : 0;
}

void
thr_slice_builder_set_times (ThrSliceBuilder *self, guint32 depth, ThrTime start, ThrTime duration)
{
  const Row *row = g_ptr_array_index (self->rows, depth);
  Times *times = get_last_times (row);
  ThrTime earliest = row->times.length > 1 ? times[-1].end : 0;

  times->start = CLAMP (start, earliest, THR_TIME_MAX);
  times->end = MIN (times->start + duration, THR_TIME_MAX);
}

void
thr_slice_builder_push (ThrSliceBuilder *self, guint32 name_id, ThrEntryId entry)
{
  thr_slice_builder_push_at (self, thr_slice_builder_get_depth (self), name_id, entry);
}

void
thr_slice_builder_push_at (ThrSliceBuilder *self, guint32 depth, guint32 name_id, ThrEntryId entry)
{
  thr_slice_builder_open (self, depth, name_id, entry);
  g_array_append_val (self->stack, depth);
}

static void
end_innermost (ThrSliceBuilder *self, ThrSliceEnding ending, ThrEntryId entry)
{
  thr_slice_builder_close (self, thr_slice_builder_get_depth (self) - 1, ending, entry);
  g_array_remove_index_fast (self->stack, self->stack->len - 1);
}

void
thr_slice_builder_pop (ThrSliceBuilder *self, ThrEntryId entry)
{
  if (self->stack->len > 0)
    end_innermost (self, THR_SLICE_CLOSED, entry);
}

void
thr_slice_builder_cut (ThrSliceBuilder *self, guint32 depth, ThrEntryId entry)
{
  while (thr_slice_builder_get_depth (self) > depth)
    end_innermost (self, THR_SLICE_CUT, entry);
}
