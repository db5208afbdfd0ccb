/* The lane of a CPU: ticks at the top, then who ran, then interrupts. */

#include "core/pixels/cpu-lanes.h"
#include "core/pixels/track-lanes.h"
#include "ui/graph/lanes/lanes.h"
#include "ui/graph/lanes/slice-stack.h"

#include <glib/gi18n.h>

#define NATURAL_HEIGHT 42
#define MIN_ROOMY_HEIGHT 36 /* below this, interrupts get no labels */
#define THIN_INTERRUPT_HEIGHT 3
#define MAX_INTERRUPT_DEPTH 3

typedef struct
{
  ThrLane lane;
  const ThrTracks *tracks;            /* NULL until they are built */
  const ThrSliceTrack *interrupts[2]; /* soft, then hard, which is drawn over it; either may be NULL */
} CpuLane;

typedef struct
{
  ThrBox ticks, runs, interrupts;
} Bands;

static Bands
divide (ThrBox box)
{
  gboolean roomy = box.height >= MIN_ROOMY_HEIGHT;
  double ticks = roomy ? 6 : 3, interrupts = roomy ? 13 : THIN_INTERRUPT_HEIGHT;
  double runs = box.height - ticks - interrupts - 6;

  return (Bands){
    .ticks = { box.x, box.y + 2, box.width, ticks },
    .runs = { box.x, box.y + 3 + ticks, box.width, runs },
    .interrupts = { box.x, box.y + 4 + ticks + runs, box.width, interrupts },
  };
}

static gboolean
has_inferred_runs (const ThrLane *lane, const ThrTrace *trace)
{
  return trace->cpus[lane->cpu].runs.inferred;
}

static void
draw_run (const ThrFrame *frame, ThrBox band, const ThrLanePixel *pixel, guint first, guint end)
{
  const ThrTrace *trace = frame->visibility->trace;
  ThrBar bar = { .first = first, .end = end };
  g_autofree char *name = NULL;

  switch ((ThrBarKind) pixel->bar)
    {
    case THR_BAR_NONE:
      return;
    case THR_BAR_IDLE:
      bar.fill = THR_FILL_QUIET;
      bar.colour = frame->palette->idle;
      break;
    case THR_BAR_FILTERED:
      bar.fill = THR_FILL_FILTERED;
      break;
    case THR_BAR_LOST:
      bar.fill = THR_FILL_LOST;
      bar.label = _ ("Events lost");
      break;
    case THR_BAR_UNKNOWN:
      bar.fill = THR_FILL_LOST;
      bar.label = _ ("Unknown");
      break;
    case THR_BAR_TASK:
      bar.colour = thr_palette_get_task_colour (frame->palette, &trace->tasks[pixel->task]);
      if (thr_frame_has_room_for_label (frame, &bar))
        bar.label = name = thr_hit_name_task (&trace->tasks[pixel->task], frame->grid->times[end - 1]);
      break;
    }
  thr_frame_draw_bar (frame, band, &bar);
}

static gboolean
is_same_bar (const ThrLanePixel *a, const ThrLanePixel *b)
{
  return a->bar == b->bar && (a->bar != THR_BAR_TASK || a->run == b->run);
}

static void
draw_runs (const ThrFrame *frame, ThrBox band, const ThrLanePixel *pixels, gboolean only_lost)
{
  for (guint first = 0, end = 1; first < frame->grid->width; first = end++)
    {
      while (end < frame->grid->width && is_same_bar (&pixels[first], &pixels[end]))
        end++;
      if (!only_lost || pixels[first].bar == THR_BAR_LOST)
        draw_run (frame, band, &pixels[first], first, end);
    }
}

static void
draw_ticks (const ThrFrame *frame, ThrBox band, const ThrLanePixel *pixels)
{
  for (guint first = 0, end = 1; first < frame->grid->width; first = end++)
    {
      while (end < frame->grid->width && pixels[end].has_tick == pixels[first].has_tick)
        end++;
      if (pixels[first].has_tick)
        thr_canvas_fill (frame->canvas, thr_frame_get_columns (frame, band, first, end),
                         frame->palette->tick);
    }
}

/* With no sched_switch there are no bars, so ticks take their place and their colours. */
static void
draw_task_ticks (const ThrFrame *frame, ThrBox band, const ThrLanePixel *pixels)
{
  const ThrTrace *trace = frame->visibility->trace;

  for (guint x = 0; x < frame->grid->width; x++)
    if (pixels[x].has_tick)
      {
        ThrColour colour = frame->palette->idle;

        if (pixels[x].bar == THR_BAR_TASK)
          colour = thr_palette_get_task_colour (frame->palette, &trace->tasks[pixels[x].task]);
        thr_canvas_fill (frame->canvas,
                         thr_frame_get_columns (frame, band, x, MIN (x + 2, frame->grid->width)), colour);
      }
}

static void
draw_interrupts (const ThrSliceTrack *track, const ThrFrame *frame, ThrBox band)
{
  g_autofree ThrSliceBar *bars = g_new (ThrSliceBar, frame->grid->width);
  gboolean hard = !track->class->is_preemptible;

  /* The two kinds differ in their place as well as their colour. */
  ThrBox thin = { band.x,
                  band.y + (hard || band.height <= THIN_INTERRUPT_HEIGHT ? 0 : THIN_INTERRUPT_HEIGHT + 1),
                  band.width, THIN_INTERRUPT_HEIGHT };

  for (guint32 depth = 0; depth < MIN (track->n_rows, MAX_INTERRUPT_DEPTH); depth++)
    {
      guint n_bars = thr_slice_lane_fill (track, depth, frame->grid, bars);

      for (guint i = 0; i < n_bars; i++)
        {
          ThrBar bar = { bars[i].x, bars[i].x + bars[i].width, THR_FILL_SOLID,
                         hard ? frame->palette->irq : frame->palette->softirq };

          if (thr_frame_has_room_for_label (frame, &bar))
            {
              ThrSlice slice = thr_slice_track_get (track, depth, bars[i].index);

              bar.label = slice.name;
              bar.is_open = slice.ending != THR_SLICE_CLOSED && slice.end <= frame->grid->to;
            }
          /* One that fills a single column may be far shorter than that. */
          if (bars[i].width == 1)
            bar.colour = thr_colour_with_alpha (bar.colour, 0x80);
          thr_frame_draw_bar (frame, bar.label != NULL ? band : thin, &bar);
        }
    }
}

static gboolean
shows_interrupts (const CpuLane *self, const ThrVisibility *visibility)
{
  return (visibility->cpu_bits[self->lane.cpu] & THR_VISIBLE_GRAPH) != 0;
}

static void
draw_one (const CpuLane *self, const ThrFrame *frame, ThrBox box, const ThrLanePixel *pixels)
{
  gboolean inferred = has_inferred_runs (&self->lane, frame->visibility->trace);
  Bands bands = divide (box);

  draw_runs (frame, bands.runs, pixels, inferred);
  draw_ticks (frame, bands.ticks, pixels);
  if (inferred)
    draw_task_ticks (frame, bands.runs, pixels);

  for (guint i = 0; i < G_N_ELEMENTS (self->interrupts); i++)
    if (self->interrupts[i] != NULL && shows_interrupts (self, frame->visibility))
      draw_interrupts (self->interrupts[i], frame, bands.interrupts);
}

static void
draw_together (const ThrLaneRow *rows, guint n_rows, const ThrFrame *frame)
{
  gsize width = frame->grid->width;
  g_autofree ThrCpuId *cpus = g_new (ThrCpuId, n_rows);
  g_autofree ThrLanePixel *pixels = g_new (ThrLanePixel, n_rows * width);

  for (guint i = 0; i < n_rows; i++)
    cpus[i] = rows[i].lane->cpu;
  thr_cpu_lanes_fill (frame->visibility, frame->grid, cpus, n_rows, pixels);

  for (guint i = 0; i < n_rows; i++)
    draw_one ((const CpuLane *) rows[i].lane, frame, thr_row_get_box (&rows[i], &frame->axis),
              pixels + i * width);
}

static ThrEntryId
find_tick (const CpuLane *self, const ThrProbe *probe)
{
  ThrEntryId tick = thr_cpu_lanes_find_tick (probe->visibility, self->lane.cpu, probe->time);

  if (tick == THR_ENTRY_NONE
      || ABS (thr_trace_get_entry_time (probe->visibility->trace, tick) - probe->time) > probe->reach)
    return THR_ENTRY_NONE;
  return tick;
}

static gboolean
probe_interrupts (const CpuLane *self, const ThrProbe *probe, ThrBox band, ThrHit *hit)
{
  if (!shows_interrupts (self, probe->visibility))
    return FALSE;

  for (guint i = G_N_ELEMENTS (self->interrupts); i-- > 0;)
    {
      const ThrSliceTrack *track = self->interrupts[i];

      for (guint32 depth = track != NULL ? MIN (track->n_rows, MAX_INTERRUPT_DEPTH) : 0; depth-- > 0;)
        if (thr_slice_row_probe (track, depth, probe, (int) band.y, (int) band.height, hit))
          return TRUE;
    }
  return FALSE;
}

static char *
name_gap (const ThrTrace *trace, ThrCpuId cpu, const ThrHit *hit)
{
  guint64 n_lost = 0;

  for (guint i = 0; i < trace->gaps->len; i++)
    {
      const ThrGap *gap = &g_array_index (trace->gaps, ThrGap, i);

      if (trace->streams[gap->stream].cpu == cpu && gap->end > hit->start && gap->start < hit->end)
        n_lost += gap->n_lost;
    }

  if (n_lost == 0)
    return g_strdup (_ ("Events lost"));
  return g_strdup_printf (ngettext ("%'llu event lost", "%'llu events lost", n_lost),
                          (unsigned long long) n_lost);
}

static void
describe_task_run (const CpuLane *self, const ThrTrace *trace, const ThrLanePixel *pixel, ThrHit *hit)
{
  hit->task = pixel->task;
  hit->title = thr_hit_name_task (&trace->tasks[pixel->task], hit->end);
  /* Translators: %s is a CPU, such as "CPU 3". */
  hit->subtitle = g_strdup_printf (pixel->bar == THR_BAR_FILTERED ? _ ("Running on %s, hidden by a rule")
                                                                  : _ ("Running on %s"),
                                   self->lane.title);

  if (self->tracks != NULL)
    thr_thread_lane_describe_wake (self->tracks, pixel->task,
                                   thr_thread_states_find (self->tracks->states, pixel->task, hit->start),
                                   hit);
}

static void
probe_runs (const CpuLane *self, const ThrProbe *probe, ThrBox band, ThrHit *hit)
{
  const ThrTrace *trace = probe->visibility->trace;
  ThrCpuId cpu = self->lane.cpu;
  ThrLanePixel pixel;
  ThrTime start, end;

  thr_cpu_lanes_fill (probe->visibility, probe->column, &cpu, 1, &pixel);
  if (pixel.run == THR_RUN_NONE || pixel.bar == THR_BAR_NONE
      || (has_inferred_runs (&self->lane, trace) && pixel.bar != THR_BAR_LOST))
    return;

  thr_trace_get_run_times (trace, cpu, pixel.run, &start, &end);
  thr_hit_set_bar (hit, start, end, pixel.run + 1 == trace->cpus[cpu].runs.length, band.y, band.height);

  if (pixel.bar == THR_BAR_LOST || pixel.bar == THR_BAR_UNKNOWN)
    {
      hit->title = pixel.bar == THR_BAR_LOST ? name_gap (trace, cpu, hit) : g_strdup (_ ("Switches missing"));
      /* Translators: %s is a CPU, such as "CPU 3". */
      hit->subtitle = g_strdup_printf (_ ("What ran on %s is not known"), self->lane.title);
    }
  else if (pixel.bar == THR_BAR_IDLE)
    {
      hit->title = g_strdup (_ ("Idle"));
      hit->subtitle = g_strdup (self->lane.title);
    }
  else
    describe_task_run (self, trace, &pixel, hit);
}

static void
probe_lane (const ThrLane *lane, const ThrProbe *probe, ThrHit *hit)
{
  const CpuLane *self = (const CpuLane *) lane;
  ThrTrace *trace = probe->visibility->trace;
  Bands bands = divide ((ThrBox){ .height = probe->height });
  ThrEntryId tick = find_tick (self, probe);
  gboolean on_ticks = probe->y < bands.runs.y;

  if (probe->y >= bands.interrupts.y && probe_interrupts (self, probe, bands.interrupts, hit))
    return;

  if (tick != THR_ENTRY_NONE && (on_ticks || has_inferred_runs (lane, trace)))
    {
      thr_hit_set_entry (hit, trace, tick);
      return;
    }

  probe_runs (self, probe, bands.runs, hit);
  hit->nearby_entry = tick;
}

/* The runs, then hard and soft interrupts, which share a band. */
static gboolean
get_strip (const ThrLane *lane, int height, guint index, ThrStrip *strip)
{
  const CpuLane *self = (const CpuLane *) lane;
  Bands bands = divide ((ThrBox){ .height = height });

  *strip = (ThrStrip){ (int) bands.runs.y, (int) bands.runs.height };
  for (guint i = G_N_ELEMENTS (self->interrupts); i-- > 0 && index > 0;)
    if (self->interrupts[i] != NULL)
      {
        *strip = (ThrStrip){ (int) bands.interrupts.y, (int) bands.interrupts.height, self->interrupts[i] };
        index--;
      }
  return index == 0;
}

static ThrTime
step (const ThrLane *lane, const ThrTrace *trace, ThrTime time, int direction)
{
  const ThrCpuRuns *runs = &trace->cpus[lane->cpu].runs;
  ThrEntryId entry = thr_entries_find_time (&trace->entries, time + (direction > 0));
  guint32 run = thr_cpu_runs_count_before (runs, entry) - (direction < 0);

  return run < runs->length ? thr_trace_get_entry_time (trace, runs->start[run]) : THR_TIME_NONE;
}

ThrLane *
thr_cpu_lane_new (const ThrTrace *trace, ThrCpuId cpu)
{
  static const ThrLaneClass class = {
    .draw_together = draw_together, .probe = probe_lane, .get_strip = get_strip, .step = step
  };
  const ThrCpu *facts = &trace->cpus[cpu];
  g_autofree char *number = g_strdup_printf ("%u", facts->number);
  ThrLane *self =
      thr_lane_new (&class, sizeof (CpuLane), thr_lane_make_key (facts->source, "cpu", number, -1),
                    g_strdup_printf (_ ("CPU %u"), facts->number));

  self->subtitle = thr_lane_name_source (trace, facts->source);
  self->cpu = cpu;
  self->natural_height = NATURAL_HEIGHT;
  self->title_height = MIN_ROOMY_HEIGHT;
  return self;
}

void
thr_cpu_lane_set_tracks (ThrLane *lane, const ThrTracks *tracks)
{
  CpuLane *self = (CpuLane *) lane;

  self->tracks = tracks;
  self->interrupts[0] = thr_tracks_find_cpu_slices (tracks, lane->cpu, &thr_softirq_track);
  self->interrupts[1] = thr_tracks_find_cpu_slices (tracks, lane->cpu, &thr_irq_track);
}
