/* The lane of a thread: its ticks, its states, and under them its flags and slices. */

#include "core/analysis/explain/reason.h"
#include "core/base/order.h"
#include "core/pixels/track-lanes.h"
#include "core/track/waker.h"
#include "ui/graph/lanes/lanes.h"
#include "ui/graph/lanes/slice-stack.h"
#include "ui/graph/lanes/tick-rows.h"

#include <glib/gi18n.h>

#define TICKS_TOP 1
#define STATES_TOP (TICKS_TOP + THR_TICKS_HEIGHT)
#define STATES_HEIGHT 16
#define TITLE_HEIGHT (STATES_TOP + STATES_HEIGHT + 2)
#define BOTTOM_PADDING 1
#define MIGRATION_SIZE 5
#define MIN_MIGRATION_SPACING 12 /* pixels for each, for them to be marked one by one */
#define MIN_RUN_LABEL_WIDTH 130  /* below this, a run names only its CPU */

/* No index leads from a thread to its entries, so the one under the pointer is looked for among so few. */
#define MAX_PROBED_ENTRIES 5000

typedef struct
{
  ThrLane lane;
  const ThrTracks *tracks;
  ThrSliceStack slices;
  gboolean has_states; /* else its slices take their place */
  int slices_top;
} ThreadLane;

/* The thread's first entry with a tick from @first up to @end, or THR_ENTRY_NONE. */
static ThrEntryId
find_tick (const ThreadLane *self, const ThrVisibility *visibility, ThrEntryId first, ThrEntryId end)
{
  const ThrTrace *trace = visibility->trace;

  for (ThrEntryId entry = first; entry < end; entry++)
    if (thr_trace_get_entry_task_id (trace, entry) == self->lane.task
        && thr_bitmap_get (visibility->ticked, entry))
      return entry;
  return THR_ENTRY_NONE;
}

static char *
name_state (const ThrTrace *trace, const ThrThreadSpan *span)
{
  if (span->state == THR_THREAD_RUNNING)
    return g_strdup_printf (_ ("Running on CPU %u"), trace->cpus[span->cpu].number);
  return g_strdup (thr_thread_state_get_label (span->state));
}

/* A line above a preemption, below a block, and on both sides of a stop: colour is not all
 * that tells them from a wait after a wake-up. */
static void
describe_state (const ThrBand *band, const ThrFrame *frame, guint32 index, ThrBar *bar, GString *label)
{
  const ThreadLane *self = band->data;
  const ThrTrace *trace = self->tracks->trace;
  ThrThreadSpan span = thr_thread_states_get (self->tracks->states, self->lane.task, index);
  g_autofree char *name = NULL;

  bar->colour = thr_palette_get_state_colour (frame->palette, span.state);
  bar->is_overlined = span.state == THR_THREAD_PREEMPTED || span.state == THR_THREAD_STOPPED;
  bar->is_underlined = span.state == THR_THREAD_BLOCKED || span.state == THR_THREAD_STOPPED;
  if (span.state == THR_THREAD_SLEEPING || span.state == THR_THREAD_ABSENT)
    *bar = (ThrBar){ bar->first, bar->end, THR_FILL_QUIET,
                     span.state == THR_THREAD_SLEEPING ? frame->palette->idle : 0 };
  else if (span.state == THR_THREAD_UNKNOWN)
    bar->fill = THR_FILL_LOST;
  else if (span.state == THR_THREAD_RUNNING && !(frame->visibility->cpu_bits[span.cpu] & THR_VISIBLE_GRAPH))
    bar->fill = THR_FILL_HIDDEN;

  if (label == NULL)
    return;
  if (span.state == THR_THREAD_RUNNING
      && thr_frame_get_columns (frame, band->box, bar->first, bar->end).width < MIN_RUN_LABEL_WIDTH)
    g_string_printf (label, _ ("CPU %u"), trace->cpus[span.cpu].number);
  else
    g_string_assign (label, name = name_state (trace, &span));
}

static ThrColour
get_running_colour (const ThrBand *band, const ThrFrame *frame, guint32 cpu)
{
  return frame->visibility->cpu_bits[cpu] & THR_VISIBLE_GRAPH ? frame->palette->running
                                                              : frame->palette->hidden;
}

static char *
name_cpu (const ThrBand *band, guint32 cpu)
{
  return thr_cpu_format (&((const ThreadLane *) band->data)->tracks->trace->cpus[cpu]);
}

static ThrBand
get_state_band (const ThreadLane *self, ThrBox box)
{
  static const ThrBandClass class = { describe_state, get_running_colour, name_cpu, N_ ("Running") };

  return (ThrBand){ &class, thr_thread_states_get_intervals (self->tracks->states, self->lane.task), self,
                    box };
}

/* A wedge where it starts on another CPU; or if there are too many for that, a shaded line. */
static void
draw_migrations (const ThrFrame *frame, ThrBox band, const ThrUsage *columns)
{
  double count = 0, most = 0;

  for (guint x = 0; x < frame->grid->width; x++)
    {
      count += columns[x].n_moves;
      most = MAX (most, columns[x].n_moves);
    }

  for (guint x = 0; x < frame->grid->width; x++)
    {
      ThrBox box = thr_frame_get_columns (frame, band, x, x + 1);

      if (columns[x].n_moves == 0)
        continue;
      if (count * MIN_MIGRATION_SPACING > frame->axis.width)
        thr_canvas_fill (frame->canvas, (ThrBox){ box.x, box.y + box.height, box.width, 1 },
                         thr_colour_with_alpha (frame->palette->migration,
                                                (guint8) (0x30 + 0xcf * columns[x].n_moves / most)));
      else
        for (int row = 0; row < MIGRATION_SIZE; row++)
          thr_canvas_fill (frame->canvas, (ThrBox){ box.x, box.y + row, MIGRATION_SIZE - row, 1 },
                           frame->palette->migration);
    }
}

/* With no slices to make room for, the states fill a lane of any height. */
static int
get_states_height (const ThreadLane *self, int lane_height)
{
  int room = lane_height - STATES_TOP - BOTTOM_PADDING - 1;

  return !self->has_states ? 0 : self->slices.n_tracks > 0 ? MIN (room, STATES_HEIGHT) : room;
}

static void
draw_one (const ThrBand *band,
          const ThrUsage *columns,
          const ThrFrame *frame,
          ThrBox box,
          const ThrTickRows *ticks,
          guint index)
{
  const ThreadLane *self = band->data;
  g_autofree guint8 *ground = g_new0 (guint8, frame->grid->width);

  if (self->has_states)
    {
      thr_band_draw (band, frame, columns, ground);
      draw_migrations (frame, band->box, columns);
    }
  thr_tick_rows_draw (ticks, index, (ThrBox){ box.x, box.y + TICKS_TOP, box.width, THR_TICKS_HEIGHT - 1 },
                      band->box, ground);
  thr_slice_stack_draw (
      &self->slices, frame,
      (ThrBox){ box.x, box.y + self->slices_top, box.width, box.height - self->slices_top });
}

static void
draw_together (const ThrLaneRow *rows, guint n_rows, const ThrFrame *frame)
{
  g_autoptr (ThrTickRows) ticks = thr_tick_rows_new (frame, THR_RULE_TASK, rows, n_rows);
  g_autofree ThrBand *bands = g_new0 (ThrBand, n_rows);
  g_autofree ThrUsage *columns = NULL;

  for (guint i = 0; i < n_rows; i++)
    {
      const ThreadLane *self = (const ThreadLane *) rows[i].lane;
      ThrBox box = thr_row_get_box (&rows[i], &frame->axis);

      bands[i] = get_state_band (
          self, (ThrBox){ box.x, box.y + STATES_TOP, box.width, get_states_height (self, rows[i].height) });
    }
  columns = thr_bands_measure (bands, n_rows, frame);
  for (guint i = 0; i < n_rows; i++)
    draw_one (&bands[i], columns + (gsize) i * frame->grid->width, frame,
              thr_row_get_box (&rows[i], &frame->axis), ticks, i);
}

static void
add_activity (const ThrLane *lane, const ThrFrame *frame, double *columns)
{
  thr_slice_stack_add_activity (&((const ThreadLane *) lane)->slices, frame, columns);
}

void
thr_thread_lane_describe_wake (const ThrTracks *tracks, ThrTaskId task, guint32 span, ThrHit *hit)
{
  const ThrTrace *trace = tracks->trace;
  g_autofree char *waker_name = NULL;
  ThrEntryId wake;
  ThrWaker waker;
  ThrTime woken;

  if (span == THR_SPAN_NONE)
    return;
  wake = thr_thread_states_find_wake (tracks->states, task, span);
  if (wake == THR_ENTRY_NONE)
    return;

  waker = thr_waker_find (tracks, wake);
  waker_name = thr_waker_format (&waker, trace);
  woken = thr_trace_get_entry_time (trace, wake);

  hit->wake_entry = wake;
  hit->waker = waker.task;
  hit->wake_target = CLAMP (woken, hit->start, hit->end);

  /* Translators: a task or an interrupt, and the CPU that it was on. */
  thr_hit_add_fact (hit, _ ("Woken by"),
                    g_strdup_printf (_ ("%s, on CPU %u"), waker_name, trace->cpus[waker.cpu].number))
      ->entry = wake;
  thr_hit_add_time (hit, _ ("Woken at"), woken);
  if (woken < hit->start)
    /* Translators: before the time from a wake-up to the run. */
    thr_hit_add_fact (hit, _ ("Waited"), thr_time_format_duration (hit->time_unit, hit->start - woken));
}

static void
describe_reason (const ThrTracks *tracks, ThrTaskId task, guint32 span, ThrHit *hit)
{
  g_autoptr (ThrRecordReader) reader = thr_record_reader_new (tracks->trace);
  ThrReason reason = thr_reason_find (tracks, reader, task, span);
  char *phrase = thr_reason_format (&reason, tracks->trace);

  if (phrase != NULL)
    /* Translators: before a phrase such as “on a futex”. */
    thr_hit_add_fact (hit, C_ ("before a reason", "Waited"), phrase)->entry = reason.request;
  if (reason.is_timer && reason.timer_delay >= 0)
    /* Translators: before the time from a timer's expiry to the wake-up. */
    thr_hit_add_fact (hit, _ ("Timer delay"), thr_time_format_duration (hit->time_unit, reason.timer_delay));
}

static void
probe_states (const ThreadLane *self, const ThrProbe *probe, ThrHit *hit)
{
  const ThrTrace *trace = self->tracks->trace;
  ThrTaskId task = self->lane.task;
  ThrBand band = get_state_band (self, (ThrBox){ 0 });
  guint32 index = thr_band_probe (&band, probe, self->lane.title, hit);
  ThrThreadSpan span;

  if (hit->is_summary)
    thr_ticks_sum_up (probe, THR_RULE_TASK, task, hit);
  if (index == THR_INTERVAL_NONE || self->tracks->states->threads[task].state[index] == THR_THREAD_ABSENT)
    return;

  span = thr_thread_states_get (self->tracks->states, task, index);
  hit->title = name_state (trace, &span);
  hit->subtitle = thr_hit_name_task (&trace->tasks[task], span.start);
  hit->entry = span.start_entry;
  thr_hit_set_bar (hit, span.start, span.end, span.end_entry == THR_ENTRY_NONE, STATES_TOP,
                   get_states_height (self, probe->height));
  if (thr_thread_state_is_asleep (span.state))
    describe_reason (self->tracks, task, index, hit);
  thr_thread_lane_describe_wake (self->tracks, task, index, hit);
}

/* The closest of the thread's ticks that is within reach. */
static ThrEntryId
probe_ticks (const ThreadLane *self, const ThrProbe *probe)
{
  const ThrTrace *trace = self->tracks->trace;
  ThrEntryId next = thr_entries_find_time (&trace->entries, probe->time - probe->reach);
  ThrEntryId end = thr_entries_find_time (&trace->entries, probe->time + probe->reach + 1);
  ThrEntryId best = THR_ENTRY_NONE;

  if (end - next > MAX_PROBED_ENTRIES)
    return THR_ENTRY_NONE;

  for (; (next = find_tick (self, probe->visibility, next, end)) != THR_ENTRY_NONE; next++)
    if (best == THR_ENTRY_NONE
        || ABS (thr_trace_get_entry_time (trace, next) - probe->time)
               < ABS (thr_trace_get_entry_time (trace, best) - probe->time))
      best = next;
  return best;
}

static void
probe_lane (const ThrLane *lane, const ThrProbe *probe, ThrHit *hit)
{
  const ThreadLane *self = (const ThreadLane *) lane;
  ThrEntryId tick = probe->y < STATES_TOP ? probe_ticks (self, probe) : THR_ENTRY_NONE;

  if (tick != THR_ENTRY_NONE)
    thr_hit_set_entry (hit, probe->visibility->trace, tick);
  else if (probe->y >= self->slices_top && self->slices.n_tracks > 0)
    thr_slice_stack_probe (&self->slices, probe, self->slices_top, probe->height - self->slices_top, hit);
  else
    probe_states (self, probe, hit);
  hit->task = lane->task;
}

static gboolean
get_strip (const ThrLane *lane, int height, guint index, ThrStrip *strip)
{
  const ThreadLane *self = (const ThreadLane *) lane;

  if (index > 0 || !self->has_states)
    return thr_slice_stack_get_strip (&self->slices, self->slices_top, height - self->slices_top,
                                      index - self->has_states, strip);

  *strip = (ThrStrip){ STATES_TOP, get_states_height (self, height) };
  return TRUE;
}

static ThrTime
step (const ThrLane *lane, const ThrTrace *trace, ThrTime time, int direction)
{
  const ThrThreadSpans *spans = &((const ThreadLane *) lane)->tracks->states->threads[lane->task];
  ThrEntryId entry = thr_entries_find_time (&trace->entries, time + (direction > 0));
  guint32 span =
      thr_bisect_from (spans->start, spans->length, 0, entry, thr_entry_is_before) - (direction < 0);

  return span < spans->length ? thr_trace_get_entry_time (trace, spans->start[span]) : THR_TIME_NONE;
}

ThrLane *
thr_thread_lane_new (const ThrTracks *tracks, ThrTaskId task)
{
  static const ThrLaneClass class = { .draw_together = draw_together,
                                      .add_activity = add_activity,
                                      .probe = probe_lane,
                                      .get_strip = get_strip,
                                      .step = step };
  const ThrTask *facts = &tracks->trace->tasks[task];
  ThreadLane *self = thr_lane_new (
      &class, sizeof (ThreadLane),
      thr_lane_make_key (facts->source, "thread", facts->name, MAX (facts->pid, 0)), g_strdup (facts->name));

  self->slices.tracks = thr_tracks_list_in_thread_lane (tracks, task, &self->slices.n_tracks);
  self->tracks = tracks;
  self->has_states = tracks->states->threads[task].length > 0 || self->slices.n_tracks == 0;
  self->slices_top = STATES_TOP + (self->has_states ? STATES_HEIGHT + 1 : 0);
  self->lane.subtitle = facts->pid > 0 ? g_strdup_printf ("%d", facts->pid) : NULL;
  self->lane.task = task;
  self->lane.natural_height =
      self->slices_top + thr_slice_stack_get_natural_height (&self->slices) + BOTTOM_PADDING;
  self->lane.extra_height = thr_slice_stack_get_extra_height (&self->slices);
  self->lane.title_height = TITLE_HEIGHT;
  self->lane.tint = &facts->tint;
  return &self->lane;
}

gboolean
thr_thread_lane_has_slices (const ThrLane *lane)
{
  const ThrSliceStack *slices = &((const ThreadLane *) lane)->slices;

  for (guint i = 0; i < slices->n_tracks; i++)
    if (!slices->tracks[i]->class->is_incidental)
      return TRUE;
  return FALSE;
}

gboolean
thr_thread_lane_has_markers (const ThrLane *lane)
{
  return thr_thread_lane_has_slices (lane)
         && ((const ThreadLane *) lane)->slices.tracks[0]->class->is_annotation;
}
