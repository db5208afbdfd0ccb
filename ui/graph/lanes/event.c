/* The lane of one event type: its ticks, on whatever CPU. */

#include "ui/graph/lanes/lanes.h"
#include "ui/graph/lanes/tick-rows.h"

#include <glib/gi18n.h>

#define NATURAL_HEIGHT 20
#define PADDING 3

typedef struct
{
  ThrLane lane;
  ThrBitmap *ticked; /* may be NULL */
  guint serial;
} EventLane;

static void
draw (const ThrLane *lane, const ThrFrame *frame, ThrBox box)
{
  const EventLane *self = (const EventLane *) lane;
  g_autoptr (ThrTickRows) ticks =
      self->ticked != NULL ? thr_tick_rows_new_for_entries (frame, self->ticked) : NULL;

  box.y += PADDING;
  box.height -= 2 * PADDING + 1;
  if (ticks != NULL)
    thr_tick_rows_draw (ticks, 0, box, box, NULL);
}

static void
add_activity (const ThrLane *lane, const ThrFrame *frame, double *columns)
{
  const EventLane *self = (const EventLane *) lane;
  g_autoptr (ThrTickRows) ticks =
      self->ticked != NULL ? thr_tick_rows_new_for_entries (frame, self->ticked) : NULL;

  for (guint x = 0; x < frame->grid->width && ticks != NULL; x++)
    columns[x] += thr_tick_rows_get_strength (ticks, 0, x) / 255.0;
}

static void
probe_lane (const ThrLane *lane, const ThrProbe *probe, ThrHit *hit)
{
  const ThrBitmap *ticked = ((const EventLane *) lane)->ticked;
  ThrTrace *trace = probe->visibility->trace;
  ThrEntryId next = thr_entries_find_time (&trace->entries, probe->time), nearest;
  ThrTicks ticks;

  if (ticked == NULL)
    return;
  thr_ticks_count_all (ticked, probe->column, &ticks);
  nearest = thr_entries_pick_closer (&trace->entries, probe->time, thr_bitmap_previous (ticked, next),
                                     thr_bitmap_next (ticked, next));

  if (ticks.count > 1 && probe->sums_up)
    {
      thr_hit_begin_summary (hit, lane->title, probe->column->to - probe->column->from);
      thr_hit_add_fact (hit, _ ("Events"), g_strdup_printf ("%'.0f", ticks.count));
    }
  else if (nearest != THR_ENTRY_NONE
           && ABS (thr_trace_get_entry_time (trace, nearest) - probe->time) <= probe->reach)
    thr_hit_set_entry (hit, trace, nearest);
}

static ThrTime
step (const ThrLane *lane, const ThrTrace *trace, ThrTime time, int direction)
{
  const ThrBitmap *ticked = ((const EventLane *) lane)->ticked;
  ThrEntryId entry = thr_entries_find_time (&trace->entries, time + (direction > 0));

  if (ticked == NULL)
    return THR_TIME_NONE;
  entry = direction > 0 ? thr_bitmap_next (ticked, entry) : thr_bitmap_previous (ticked, entry);
  return entry != THR_ENTRY_NONE ? thr_trace_get_entry_time (trace, entry) : THR_TIME_NONE;
}

static void
finalize (ThrLane *lane)
{
  g_clear_pointer (&((EventLane *) lane)->ticked, thr_bitmap_free);
}

ThrLane *
thr_event_lane_new (const ThrTrace *trace, const ThrEventType *type)
{
  static const ThrLaneClass class = {
    .draw = draw, .add_activity = add_activity, .probe = probe_lane, .step = step, .finalize = finalize
  };
  g_autofree char *name = thr_event_type_format_name (type);
  ThrLane *self = thr_lane_new (&class, sizeof (EventLane),
                                thr_lane_make_key (type->source, "event", name, -1), g_strdup (type->name));

  self->subtitle = thr_lane_name_source (trace, type->source);
  self->type = type->id;
  self->natural_height = NATURAL_HEIGHT;
  return self;
}

void
thr_event_lane_set_ticks (ThrLane *lane, ThrBitmap *ticked, guint serial)
{
  finalize (lane);
  ((EventLane *) lane)->ticked = ticked;
  ((EventLane *) lane)->serial = serial;
}

guint
thr_event_lane_get_serial (const ThrLane *lane)
{
  return ((const EventLane *) lane)->serial;
}
