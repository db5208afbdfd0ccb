/* Turns the entries and exits of hard and soft interrupts into slices of their CPU. */

#include "core/track/tracker.h"

/* A handler may run those of the devices behind it, but deeper than this, exits are missing. */
#define MAX_NESTING 4

enum
{
  FIELD_NAME,
  FIELD_NUMBER,
};

/* The open slice of that name: no interrupt interrupts itself. */
static const ThrPackedSlice *
find_open (const ThrSliceBuilder *slices, guint32 name_id)
{
  for (guint32 depth = 0; depth < thr_slice_builder_get_depth (slices); depth++)
    {
      const ThrPackedSlice *slice = thr_slice_builder_get_last (slices, depth);

      if (slice->name_id == name_id)
        return slice;
    }
  return NULL;
}

static void
enter (ThrTracker *self, const ThrEvent *event, const ThrTrackClass *class, ThrText name)
{
  const ThrTrace *trace = self->trace;
  ThrSliceBuilder *slices = thr_tracker_get_slices (self, class, event->entry);
  guint32 name_id = thr_tracker_get_name_id (self, name);
  const ThrPackedSlice *same = find_open (slices, name_id);

  /* A second buffer recorded the same interrupt. */
  if (same != NULL
      && thr_trace_get_entry_stream (trace, same->start) != thr_trace_get_entry_stream (trace, event->entry))
    return;

  if (same != NULL || thr_slice_builder_get_depth (slices) >= (class == &thr_irq_track ? MAX_NESTING : 1))
    thr_slice_builder_cut (slices, 0, slices->last_entry);
  thr_slice_builder_push (slices, name_id, event->entry);
}

static void
on_handler_entry (ThrTracker *self, const ThrEvent *event)
{
  ThrText name = thr_event_get_text (event, FIELD_NAME, self->scratch);

  if (name.length == 0)
    name = thr_tracker_format_numbered (self, "irq",
                                        thr_event_get_int (event, FIELD_NUMBER, THR_NUMBER_UNKNOWN));
  enter (self, event, &thr_irq_track, name);
}

/* x86 has a pair of events for each vector that has no handler, such as local_timer. */
static void
on_vector_entry (ThrTracker *self, const ThrEvent *event)
{
  ThrText name = thr_text_from_string (event->type->name);

  name.length -= strlen ("_entry");
  enter (self, event, &thr_irq_track, name);
}

static void
on_softirq_entry (ThrTracker *self, const ThrEvent *event)
{
  gint64 vector = thr_event_get_int (event, FIELD_NAME, THR_NUMBER_UNKNOWN);
  ThrText name;

  if (thr_softirq_get_name (vector) != NULL)
    name = thr_text_from_string (thr_softirq_get_name (vector));
  else
    name = thr_record_get_string (event->record, event->fields[FIELD_NAME]);

  enter (self, event, &thr_softirq_track,
         name.length > 0 ? name : thr_tracker_format_numbered (self, "softirq", vector));
}

static void
on_irq_exit (ThrTracker *self, const ThrEvent *event)
{
  thr_slice_builder_pop (thr_tracker_get_slices (self, &thr_irq_track, event->entry), event->entry);
}

/* On a real-time kernel a softirq can be preempted. The open one, which ends at @exit, gets a
 * slice for each run of its task. */
static void
split_at_switches (ThrSliceBuilder *slices, ThrEntryId exit)
{
  const ThrTrace *trace = slices->trace;
  const ThrCpuRuns *runs = &trace->cpus[thr_trace_get_entry_cpu (trace, exit)].runs;
  ThrPackedSlice softirq = *thr_slice_builder_get_last (slices, 0);
  ThrTaskId task = thr_trace_get_entry_task_id (trace, softirq.start);

  for (guint32 run = thr_cpu_runs_count_before (runs, softirq.start + 1);
       run < runs->length && runs->start[run] < exit; run++)
    {
      ThrEntryId entry = runs->start[run];

      if (thr_trace_get_entry_type (trace, entry)->role != THR_ROLE_SWITCH)
        continue;
      if (thr_trace_get_entry_subject (trace, entry) != task)
        thr_slice_builder_pop (slices, entry);
      else if (thr_slice_builder_get_depth (slices) == 0)
        thr_slice_builder_push (slices, softirq.name_id, entry);
    }
}

static void
on_softirq_exit (ThrTracker *self, const ThrEvent *event)
{
  ThrSliceBuilder *slices = thr_tracker_get_slices (self, &thr_softirq_track, event->entry);

  if (thr_slice_builder_get_depth (slices) > 0)
    split_at_switches (slices, event->entry);
  thr_slice_builder_pop (slices, event->entry);
}

static const ThrSubscription subscriptions[] = {
  { "irq_handler_entry", on_handler_entry, { "name", "irq" } },
  { "irq_handler_exit", on_irq_exit },
  { "ipi_entry", on_vector_entry },
  { "ipi_exit", on_irq_exit },
  { "softirq_entry", on_softirq_entry, { "vec" } },
  { "softirq_exit", on_softirq_exit },
  { "*_entry", on_vector_entry, .required_field = "vector" },
  { "*_exit", on_irq_exit, .required_field = "vector" },
  { NULL },
};

const ThrTrackerClass thr_interrupt_tracker = { THR_TRACKS_INTERRUPTS, subscriptions };
