/* Takes calls in the order in which they returned. Each places its callees relative to its own
 * start, so that moving a call later on moves all that is in it. */

#include "core/track/call-nesting.h"

#include "core/base/compare.h"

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
  ThrTime earliest = slice->end != slice->start ? trace->entries.time[slice->end] - call->length : 0;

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

void
thr_slice_track_nest_calls (ThrSliceTrack *track)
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
