/* The narrowing is told from the entries that are left out and not from the rules, since an
 * expression can choose tasks or CPUs too, and a rule may leave out nothing. */

#include "core/export/part.h"

#include "core/track/losses.h"
#include "core/track/thread-states.h"

/* What became of the entries of one type, CPU or stream. */
enum
{
  SOME_KEPT = 1 << 0,
  SOME_LEFT_OUT = 1 << 1,
};

/* How a task appears in entries that are left out. */
enum
{
  AS_LOGGER = 1 << 0,
  AS_SUBJECT = 1 << 1,
};

typedef struct
{
  const ThrPart *part;
  guint8 *types; /* 0 for those that are not about scheduling */
  guint8 *cpus;
  guint8 *streams;
} Survey;

static guint8
get_fate (const ThrPart *self, ThrEntryId entry)
{
  return thr_bitmap_get (self->entries, entry) ? SOME_KEPT : SOME_LEFT_OUT;
}

static gboolean
is_scheduling (ThrRole role)
{
  return role == THR_ROLE_SWITCH || role == THR_ROLE_MIGRATE || thr_role_is_wake (role);
}

/* A type that is left out whole narrows nothing: it might as well not have been recorded. */
static gboolean
is_kept_scheduling_type (const Survey *self, ThrEntryId entry)
{
  return (self->types[thr_trace_get_entry_type_id (self->part->trace, entry)] & SOME_KEPT) != 0;
}

static void
take_survey (Survey *self)
{
  const ThrPart *part = self->part;
  const ThrTrace *trace = part->trace;

  for (ThrEntryId entry = part->first; entry <= part->last; entry++)
    {
      self->streams[thr_trace_get_entry_stream (trace, entry)] |= get_fate (part, entry);
      if (is_scheduling (thr_trace_get_entry_type (trace, entry)->role))
        self->types[thr_trace_get_entry_type_id (trace, entry)] |= get_fate (part, entry);
    }

  for (ThrEntryId entry = part->first; entry <= part->last; entry++)
    if (is_kept_scheduling_type (self, entry))
      self->cpus[thr_trace_get_entry_cpu (trace, entry)] |= get_fate (part, entry);
}

/* Whether each entry that is kept belongs to a task that loses none: one that keeps all that it
 * logged, or all that involves it. CPUs that are left out whole do not count. */
static gboolean
follows_tasks (const Survey *self)
{
  const ThrPart *part = self->part;
  const ThrTrace *trace = part->trace;
  g_autofree guint8 *left_out = g_new0 (guint8, part->trace->n_tasks);

  for (ThrEntryId entry = part->first; entry <= part->last; entry++)
    if (is_kept_scheduling_type (self, entry) && get_fate (part, entry) == SOME_LEFT_OUT
        && (self->cpus[thr_trace_get_entry_cpu (part->trace, entry)] & SOME_KEPT))
      {
        left_out[thr_trace_get_entry_task_id (trace, entry)] |= AS_LOGGER;
        if (thr_trace_get_entry_subject (trace, entry) != THR_TASK_NONE)
          left_out[thr_trace_get_entry_subject (trace, entry)] |= AS_SUBJECT;
      }

  for (ThrEntryId entry = part->first; entry <= part->last; entry++)
    if (is_kept_scheduling_type (self, entry) && get_fate (part, entry) == SOME_KEPT
        && (left_out[thr_trace_get_entry_task_id (trace, entry)] & AS_LOGGER)
        && (thr_trace_get_entry_subject (trace, entry) == THR_TASK_NONE
            || left_out[thr_trace_get_entry_subject (trace, entry)] != 0))
      return FALSE;
  return TRUE;
}

static ThrNarrowing
find_narrowing (const Survey *self)
{
  ThrNarrowing narrowing = 0;
  gboolean thins_a_cpu = FALSE;

  for (guint cpu = 0; cpu < self->part->trace->n_cpus; cpu++)
    {
      narrowing |= self->cpus[cpu] == SOME_LEFT_OUT ? THR_NARROWED_BY_CPU : 0;
      thins_a_cpu |= self->cpus[cpu] == (SOME_KEPT | SOME_LEFT_OUT);
    }

  if (thins_a_cpu)
    narrowing |= follows_tasks (self) ? THR_NARROWED_BY_TASK : THR_NARROWED_BY_FILTER;
  return narrowing;
}

static void
find_what_is_left_out (ThrPart *self)
{
  const ThrTrace *trace = self->trace;
  g_autofree guint8 *types = g_new0 (guint8, trace->types->len);
  g_autofree guint8 *cpus = g_new0 (guint8, trace->n_cpus);
  g_autofree guint8 *streams = g_new0 (guint8, trace->n_streams);
  Survey survey = { self, types, cpus, streams };

  take_survey (&survey);
  self->narrowing |= find_narrowing (&survey);
  for (guint type = 0; type < trace->types->len; type++)
    self->lacks_scheduling |= (types[type] & SOME_LEFT_OUT) != 0;

  /* With no event to end it, a loss would cover the whole part. It is only needed where it may
   * hide switches, and the narrowing does not already say that the CPU is missing. */
  for (guint i = 0; i < trace->n_streams; i++)
    self->omits_stream[i] =
        streams[i] == SOME_LEFT_OUT
        && (!trace->streams[i].has_switches || cpus[trace->streams[i].cpu] == SOME_LEFT_OUT);
}

GArray *
thr_find_open_gaps (const ThrTrace *trace, ThrEntryId entry)
{
  GArray *open_gaps = g_array_new (FALSE, FALSE, sizeof (ThrGap));
  g_autoptr (GArray) losses = thr_losses_find (trace);
  g_autofree const ThrGap **last_gaps = g_new0 (const ThrGap *, trace->n_streams);

  for (guint i = 0; i < trace->gaps->len; i++)
    last_gaps[g_array_index (trace->gaps, ThrGap, i).stream] = &g_array_index (trace->gaps, ThrGap, i);

  for (guint i = 0; i < losses->len; i++)
    {
      const ThrLoss *loss = &g_array_index (losses, ThrLoss, i);
      const ThrGap *gap = loss->after < trace->entries.length ? thr_trace_find_gap_before (trace, loss->after)
                                                              : last_gaps[loss->stream];

      if (gap != NULL && loss->after > entry && (loss->before == THR_ENTRY_NONE || loss->before <= entry))
        g_array_append_vals (open_gaps, gap, 1);
    }
  return open_gaps;
}

void
thr_part_init (ThrPart *self, const ThrTrace *trace, ThrTime from, ThrTime to, const ThrBitmap *entries)
{
  const ThrSource *source = g_ptr_array_index (trace->sources, 0);
  ThrEntryId end = thr_entries_find_time (&trace->entries, to);

  *self = (ThrPart){
    .trace = trace,
    .entries = thr_bitmap_new (trace->entries.length),
    .narrowing = source->narrowing,
    .omits_stream = g_new0 (gboolean, trace->n_streams),
  };

  for (ThrEntryId entry = thr_entries_find_time (&trace->entries, from); entry < end; entry++)
    if (entries == NULL || thr_bitmap_get (entries, entry))
      thr_bitmap_set (self->entries, entry);
  thr_bitmap_index (self->entries);
  self->first = thr_bitmap_next (self->entries, 0);
  self->last = thr_bitmap_previous (self->entries, end);

  if (self->entries->n_set <= self->last - self->first)
    find_what_is_left_out (self);

  self->open_gaps = thr_find_open_gaps (trace, self->last);
  for (guint i = self->open_gaps->len; i-- > 0;)
    if (self->omits_stream[g_array_index (self->open_gaps, ThrGap, i).stream])
      g_array_remove_index (self->open_gaps, i);
}

void
thr_part_clear (ThrPart *self)
{
  g_clear_pointer (&self->entries, thr_bitmap_free);
  g_clear_pointer (&self->omits_stream, g_free);
  g_clear_pointer (&self->open_gaps, g_array_unref);
}

const ThrGap *
thr_part_find_gap_before (const ThrPart *self, ThrEntryId entry)
{
  if (self->omits_stream[thr_trace_get_entry_stream (self->trace, entry)])
    return NULL;
  return thr_trace_find_gap_before (self->trace, entry);
}
