/* The lane of a thread: its ticks, its states, and under them its flags and slices. */

#include "core/base/order.h"
#include "core/pixels/track-lanes.h"
#include "core/track/waker.h"
#include "ui/graph/lanes/lanes.h"
#include "ui/graph/lanes/slice-stack.h"

#include <glib/gi18n.h>

#define TICKS_TOP 2
#define TICKS_HEIGHT 4
#define STATES_TOP 7
#define STATES_HEIGHT 17
#define SLICES_TOP (STATES_TOP + STATES_HEIGHT + 1)
#define BOTTOM_PADDING 4
#define WAIT_INSET 2
#define MIN_RUN_LABEL_WIDTH 130 /* below this, a run names only its CPU */

/* No index leads from a thread to its entries, so its ticks are found by a scan, and
 * only once the range on screen is this small. */
#define MAX_SCANNED_ENTRIES 500000

typedef struct
{
  ThrLane lane;
  const ThrTracks *tracks;
  ThrSliceStack slices;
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

static void
draw_ticks (const ThreadLane *self, const ThrFrame *frame, ThrBox band)
{
  const ThrPixelGrid *grid = frame->grid;

  if (grid->entries[grid->width] - grid->entries[0] > MAX_SCANNED_ENTRIES)
    return;

  for (guint x = 0; x < grid->width; x++)
    if (find_tick (self, frame->visibility, grid->entries[x], grid->entries[x + 1]) != THR_ENTRY_NONE)
      thr_canvas_fill (frame->canvas, thr_frame_get_columns (frame, band, x, x + 1), frame->palette->tick);
}

static ThrColour
get_state_colour (const ThrPalette *palette, ThrThreadState state)
{
  const ThrColour colours[THR_N_THREAD_STATES] = {
    [THR_THREAD_RUNNING] = palette->running,     [THR_THREAD_RUNNABLE] = palette->runnable,
    [THR_THREAD_PREEMPTED] = palette->preempted, [THR_THREAD_SLEEPING] = palette->sleeping,
    [THR_THREAD_BLOCKED] = palette->blocked,     [THR_THREAD_STOPPED] = palette->sleeping,
    [THR_THREAD_THROTTLED] = palette->sleeping,
  };

  return colours[state];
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
draw_state_lines (const ThrFrame *frame, ThrBox box, ThrThreadState state)
{
  if (state == THR_THREAD_PREEMPTED || state == THR_THREAD_STOPPED)
    thr_canvas_fill (frame->canvas, (ThrBox){ box.x, box.y, box.width, 1 }, frame->palette->text);
  if (state == THR_THREAD_BLOCKED || state == THR_THREAD_STOPPED)
    thr_canvas_fill (frame->canvas, (ThrBox){ box.x, box.y + box.height - 1, box.width, 1 },
                     frame->palette->text);
}

static void
draw_state (const ThreadLane *self, const ThrFrame *frame, ThrBox band, guint32 index, guint first, guint end)
{
  ThrThreadSpan span = thr_thread_states_get (self->tracks->states, self->lane.task, index);
  ThrBar bar = { .first = first, .end = end, .colour = get_state_colour (frame->palette, span.state) };
  g_autofree char *name = NULL;

  if (span.state == THR_THREAD_SLEEPING)
    bar.fill = THR_FILL_QUIET;
  else if (span.state == THR_THREAD_UNKNOWN)
    bar.fill = THR_FILL_LOST;
  else if (span.state == THR_THREAD_RUNNING && !(frame->visibility->cpu_bits[span.cpu] & THR_VISIBLE_GRAPH))
    bar.fill = THR_FILL_FILTERED;

  draw_state_lines (frame, thr_frame_get_columns (frame, band, first, end), span.state);

  /* Waits are slimmer than runs, so that they differ by more than colour. */
  if (span.state != THR_THREAD_RUNNING && band.height > 4 * WAIT_INSET)
    band = (ThrBox){ band.x, band.y + WAIT_INSET, band.width, band.height - 2 * WAIT_INSET };

  if (thr_frame_has_room_for_label (frame, &bar))
    {
      const ThrTrace *trace = self->tracks->trace;
      gboolean is_narrow = thr_frame_get_columns (frame, band, first, end).width < MIN_RUN_LABEL_WIDTH;

      name = span.state == THR_THREAD_RUNNING && is_narrow
                 ? g_strdup_printf (_ ("CPU %u"), trace->cpus[span.cpu].number)
                 : name_state (trace, &span);
      bar.label = name;
    }
  thr_frame_draw_bar (frame, band, &bar);
}

static void
draw_states (const ThreadLane *self, const ThrFrame *frame, ThrBox band)
{
  guint width = frame->grid->width;
  g_autofree ThrStatePixel *pixels = g_new (ThrStatePixel, width);

  thr_state_lane_fill (self->tracks->states, self->lane.task, frame->grid, pixels);
  for (guint first = 0, end = 1; first < width; first = end++)
    {
      while (end < width && pixels[end].span == pixels[first].span)
        end++;
      if (pixels[first].span != THR_SPAN_NONE && pixels[first].state != THR_THREAD_ABSENT)
        draw_state (self, frame, band, pixels[first].span, first, end);
    }
}

/* With no slices to make room for, the states fill a lane of any height. */
static int
get_states_height (const ThreadLane *self, int lane_height)
{
  int room = lane_height - STATES_TOP - BOTTOM_PADDING - 1;

  return self->slices.n_tracks > 0 ? MIN (room, STATES_HEIGHT) : room;
}

static void
draw (const ThrLane *lane, const ThrFrame *frame, ThrBox box)
{
  const ThreadLane *self = (const ThreadLane *) lane;
  int states_height = get_states_height (self, (int) box.height);

  draw_ticks (self, frame, (ThrBox){ box.x, box.y + TICKS_TOP, box.width, TICKS_HEIGHT });
  draw_states (self, frame, (ThrBox){ box.x, box.y + STATES_TOP, box.width, states_height });
  thr_slice_stack_draw (&self->slices, frame,
                        (ThrBox){ box.x, box.y + SLICES_TOP, box.width, box.height - SLICES_TOP });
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
probe_states (const ThreadLane *self, const ThrProbe *probe, ThrHit *hit)
{
  const ThrTrace *trace = self->tracks->trace;
  ThrTaskId task = self->lane.task;
  ThrStatePixel pixel;
  ThrThreadSpan span;

  thr_state_lane_fill (self->tracks->states, task, probe->column, &pixel);
  if (pixel.span == THR_SPAN_NONE || pixel.state == THR_THREAD_ABSENT)
    return;

  span = thr_thread_states_get (self->tracks->states, task, pixel.span);
  hit->title = name_state (trace, &span);
  hit->subtitle = thr_hit_name_task (&trace->tasks[task], span.start);
  hit->entry = span.start_entry;
  thr_hit_set_bar (hit, span.start, span.end, span.end_entry == THR_ENTRY_NONE, STATES_TOP,
                   get_states_height (self, probe->height));
  thr_thread_lane_describe_wake (self->tracks, task, pixel.span, hit);
}

/* The closest of the thread's ticks that is within reach. */
static ThrEntryId
probe_ticks (const ThreadLane *self, const ThrProbe *probe)
{
  const ThrTrace *trace = self->tracks->trace;
  ThrEntryId next = thr_entries_find_time (&trace->entries, probe->time - probe->reach);
  ThrEntryId end = thr_entries_find_time (&trace->entries, probe->time + probe->reach + 1);
  ThrEntryId best = THR_ENTRY_NONE;

  if (end - next > MAX_SCANNED_ENTRIES / 100)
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
  else if (probe->y >= SLICES_TOP && self->slices.n_tracks > 0)
    thr_slice_stack_probe (&self->slices, probe, SLICES_TOP, probe->height - SLICES_TOP, hit);
  else
    probe_states (self, probe, hit);
  hit->task = lane->task;
}

static gboolean
get_strip (const ThrLane *lane, int height, guint index, ThrStrip *strip)
{
  const ThreadLane *self = (const ThreadLane *) lane;

  if (index > 0)
    return thr_slice_stack_get_strip (&self->slices, SLICES_TOP, height - SLICES_TOP, index - 1, strip);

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
  static const ThrLaneClass class = {
    .draw = draw, .probe = probe_lane, .get_strip = get_strip, .step = step
  };
  const ThrTask *facts = &tracks->trace->tasks[task];
  ThreadLane *self = thr_lane_new (
      &class, sizeof (ThreadLane),
      thr_lane_make_key (facts->source, "thread", facts->name, MAX (facts->pid, 0)), g_strdup (facts->name));

  self->slices.tracks = thr_tracks_list_in_thread_lane (tracks, task, &self->slices.n_tracks);
  self->tracks = tracks;
  self->lane.subtitle = facts->pid > 0 ? g_strdup_printf ("%d", facts->pid) : NULL;
  self->lane.task = task;
  self->lane.natural_height =
      SLICES_TOP + thr_slice_stack_get_natural_height (&self->slices) + BOTTOM_PADDING;
  self->lane.extra_height = thr_slice_stack_get_extra_height (&self->slices);
  self->lane.title_height = 2 * STATES_TOP + STATES_HEIGHT;
  return &self->lane;
}

gboolean
thr_thread_lane_has_slices (const ThrLane *lane)
{
  return ((const ThreadLane *) lane)->slices.n_tracks > 0;
}

gboolean
thr_thread_lane_has_markers (const ThrLane *lane)
{
  return thr_thread_lane_has_slices (lane)
         && ((const ThreadLane *) lane)->slices.tracks[0]->class->is_annotation;
}
