/* The lane of a CPU: ticks at the top, then who ran, then interrupts. */

#include "core/pixels/track-lanes.h"
#include "core/track/families.h"
#include "ui/graph/lanes/band.h"
#include "ui/graph/lanes/lanes.h"
#include "ui/graph/lanes/slice-stack.h"
#include "ui/graph/lanes/tick-rows.h"

#include <glib/gi18n.h>
#include <math.h>

#define NATURAL_HEIGHT 27
#define INTERRUPT_HEIGHT 2 /* for each of the two kinds */
#define LOAD_WIDTH 38
#define MIN_LIT_HEIGHT 6
#define LIT_LINE 2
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
} Parts;

static Parts
divide (ThrBox box)
{
  double runs = box.height - THR_TICKS_HEIGHT - 2 * INTERRUPT_HEIGHT - 3;

  return (Parts){
    .ticks = { box.x, box.y + 1, box.width, THR_TICKS_HEIGHT },
    .runs = { box.x, box.y + 2 + THR_TICKS_HEIGHT, box.width, runs },
    .interrupts = { box.x, box.y + 2 + THR_TICKS_HEIGHT + runs, box.width, 2 * INTERRUPT_HEIGHT },
  };
}

static gboolean
has_inferred_runs (const ThrLane *lane, const ThrTrace *trace)
{
  return trace->cpus[lane->cpu].runs.inferred;
}

/* Runs */

static void
describe_run (const ThrBand *band, const ThrFrame *frame, guint32 run, ThrBar *bar, GString *label)
{
  const ThrTrace *trace = band->data;
  ThrTaskId task = thr_cpu_runs_get_task (&trace->cpus[band->intervals.id].runs, run);

  if (task == THR_TASK_LOST || task == THR_TASK_NONE)
    {
      bar->fill = THR_FILL_LOST;
      bar->label = task == THR_TASK_LOST ? _ ("Events lost") : _ ("Unknown");
    }
  else if (thr_task_is_idle (&trace->tasks[task]))
    *bar = (ThrBar){ bar->first, bar->end, THR_FILL_QUIET, frame->palette->idle };
  else
    {
      g_autofree char *name =
          label != NULL ? thr_hit_name_task (&trace->tasks[task], frame->grid->times[bar->end - 1]) : NULL;

      bar->colour = thr_palette_get_tint (frame->palette, trace->tasks[task].tint);
      if (name != NULL)
        g_string_assign (label, name);
    }
}

static ThrColour
get_family_colour (const ThrBand *band, const ThrFrame *frame, guint32 family)
{
  return thr_palette_get_tint (frame->palette,
                               (ThrTint){ ((const ThrTrace *) band->data)->family_hues[family] });
}

static char *
name_family (const ThrBand *band, guint32 family)
{
  return g_strdup (thr_family_get_name (band->data, family));
}

static ThrBand
get_run_band (const CpuLane *self, const ThrVisibility *visibility, ThrBox box)
{
  /* Translators: before the share of some time in which a CPU was not idle. */
  static const ThrBandClass class = { describe_run, get_family_colour, name_family, N_ ("Busy"),
                                      .obeys_time_rules = TRUE };

  return (ThrBand){ &class, thr_cpu_usage_get_runs (visibility->cpu_usage, self->lane.cpu), visibility->trace,
                    box };
}

/* With no sched_switch, who ran is not known. The ticks take the place of the bars, in the colours of those
 * who logged them. */
static void
draw_inferred_runs (const ThrBand *band,
                    const ThrFrame *frame,
                    ThrUsage *columns,
                    const ThrTickRows *ticks,
                    guint index)
{
  const ThrCpuRuns *runs = &frame->visibility->trace->cpus[band->intervals.id].runs;

  for (guint x = 0; x < frame->grid->width; x++)
    {
      ThrUsage *column = &columns[x];
      ThrColour colour = column->share[THR_USE_BUSY] > 0 ? get_family_colour (band, frame, column->holder)
                                                         : frame->palette->idle;
      guint8 strength = thr_tick_rows_get_strength (ticks, index, x);

      if (strength > 0)
        thr_canvas_fill (frame->canvas,
                         thr_frame_get_columns (frame, band->box, x, MIN (x + 2, frame->grid->width)),
                         thr_colour_with_alpha (colour, 0x80 + strength / 2));
      if (!column->is_whole || thr_cpu_runs_get_task (runs, column->last) != THR_TASK_LOST)
        *column = (ThrUsage){ .first = THR_INTERVAL_NONE, .last = THR_INTERVAL_NONE };
    }
  thr_band_draw (band, frame, columns, NULL);
}

/* Of the time on screen in which it is known what ran. */
static void
draw_load (const ThrFrame *frame, const ThrLaneRow *row, const ThrBand *band, const ThrUsage *columns)
{
  const ThrIntervals *runs = &band->intervals;
  ThrBox box = thr_row_get_title_box (row, &frame->axis);
  g_autofree char *text = NULL;
  double busy = 0, known;

  if (runs->length == 0)
    return;
  known = MIN (thr_pixel_grid_get_x (frame->grid, thr_intervals_get (runs, runs->length - 1).end),
               frame->grid->width)
          - MAX (thr_pixel_grid_get_x (frame->grid, thr_intervals_get (runs, 0).start), 0);
  for (guint x = 0; x < frame->grid->width; x++)
    {
      busy += columns[x].share[THR_USE_BUSY] + columns[x].share[THR_USE_HIDDEN];
      known -= columns[x].share[THR_USE_UNKNOWN];
    }
  if (known < 1)
    return;

  text = thr_share_format (MIN (busy / known, 1));
  thr_canvas_text (frame->canvas, (ThrBox){ box.x + box.width - 8, box.y, LOAD_WIDTH + 8, box.height }, text,
                   THR_TEXT_SMALL | THR_TEXT_RIGHT, frame->palette->dim_text);
}

/* Interrupts */

static ThrColour
get_interrupt_colour (const ThrBand *band, const ThrFrame *frame, guint32 name)
{
  return ((const ThrSliceTrack *) band->data)->class->is_preemptible ? frame->palette->softirq
                                                                     : frame->palette->irq;
}

static void
describe_interrupt (const ThrBand *band, const ThrFrame *frame, guint32 index, ThrBar *bar, GString *label)
{
  thr_slice_band_describe (band, frame, index, bar, label);
  bar->fill = THR_FILL_SOLID;
  bar->colour = thr_colour_over (label != NULL ? 0x50ffffff : 0, get_interrupt_colour (band, frame, 0));
}

/* The two kinds differ in their place as well as their colour. One that is wide enough for its name
 * covers most of the run that it interrupts. */
static ThrBand
get_interrupt_band (const ThrSliceTrack *track,
                    guint32 depth,
                    const ThrVisibility *visibility,
                    const Parts *parts)
{
  static const ThrBandClass class = { describe_interrupt, get_interrupt_colour, thr_slice_band_name,
                                      N_ ("In interrupts"), .is_shaded = TRUE };
  ThrBox thin = parts->interrupts, wide = parts->runs;

  thin.height = INTERRUPT_HEIGHT;
  thin.y += track->class->is_preemptible ? INTERRUPT_HEIGHT : 0;
  wide.y += 3;
  wide.height += parts->interrupts.height - 3;
  return (ThrBand){ &class, thr_cpu_usage_get_slices (visibility->cpu_usage, track, depth), track, thin,
                    wide };
}

static guint32
count_interrupt_rows (const ThrSliceTrack *track)
{
  return track != NULL ? MIN (track->n_rows, MAX_INTERRUPT_DEPTH) : 0;
}

static void
draw_interrupts (const CpuLane *self, const ThrFrame *frame, const Parts *parts, guint8 *ground)
{
  for (guint i = 0; i < G_N_ELEMENTS (self->interrupts); i++)
    for (guint32 depth = 0; depth < count_interrupt_rows (self->interrupts[i]); depth++)
      {
        ThrBand band = get_interrupt_band (self->interrupts[i], depth, frame->visibility, parts);
        g_autofree ThrUsage *columns = thr_bands_measure (&band, 1, frame);

        thr_band_draw (&band, frame, columns, ground);
      }
}

/* Drawing */

static double
get_lit_height (const ThrFrame *frame, ThrBox band, const float *shares, guint x)
{
  return x < frame->grid->width && shares[x] > 0
             ? CLAMP (round (shares[x] * band.height), MIN_LIT_HEIGHT, band.height)
             : 0;
}

/* Outlines the area that a task has. */
static void
draw_lit_runs (const ThrFrame *frame, ThrBox band, const float *shares)
{
  for (guint x = 0; x < frame->grid->width; x++)
    {
      ThrBox box = thr_frame_get_columns (frame, band, x, x + 1);
      double height = get_lit_height (frame, band, shares, x), bottom = box.y + box.height;
      double beside =
          MIN (get_lit_height (frame, band, shares, x - 1), get_lit_height (frame, band, shares, x + 1));

      if (height == 0)
        continue;
      thr_canvas_fill (
          frame->canvas,
          (ThrBox){ box.x, bottom - height, box.width, MIN (MAX (height - beside, 0) + LIT_LINE, height) },
          frame->palette->text);
      thr_canvas_fill (frame->canvas, (ThrBox){ box.x, bottom - LIT_LINE, box.width, LIT_LINE },
                       frame->palette->text);
    }
}

static void
light_task (const ThrLaneRow *rows, guint n_rows, const ThrFrame *frame, ThrTaskId task)
{
  const ThrTracks *tracks = ((const CpuLane *) rows[0].lane)->tracks;
  gsize width = frame->grid->width;
  g_autofree guint32 *cpus = NULL;
  g_autofree float *shares = NULL;

  if (task == THR_TASK_NONE || tracks == NULL)
    return;
  cpus = g_new (guint32, n_rows);
  shares = g_new (float, n_rows *width);
  for (guint i = 0; i < n_rows; i++)
    cpus[i] = rows[i].lane->cpu;
  thr_thread_lane_locate_runs (tracks->states, task, frame->grid, cpus, n_rows, shares);
  for (guint i = 0; i < n_rows; i++)
    draw_lit_runs (frame, divide (thr_row_get_box (&rows[i], &frame->axis)).runs, shares + i * width);
}

static void
draw_one (const ThrLaneRow *row,
          const ThrFrame *frame,
          const ThrBand *band,
          ThrUsage *columns,
          const ThrTickRows *ticks,
          guint index)
{
  const CpuLane *self = (const CpuLane *) row->lane;
  Parts parts = divide (thr_row_get_box (row, &frame->axis));
  g_autofree guint8 *ground = g_new0 (guint8, frame->grid->width);

  if (has_inferred_runs (row->lane, frame->visibility->trace))
    {
      memset (ground, THR_GROUND_BLANK, frame->grid->width);
      draw_inferred_runs (band, frame, columns, ticks, index);
    }
  else
    {
      thr_band_draw (band, frame, columns, ground);
      draw_load (frame, row, band, columns);
    }
  draw_interrupts (self, frame, &parts, ground);
  thr_tick_rows_draw (ticks, index, parts.ticks, parts.runs, ground);
}

static void
draw_together (const ThrLaneRow *rows, guint n_rows, const ThrFrame *frame)
{
  g_autoptr (ThrTickRows) ticks = thr_tick_rows_new (frame, THR_RULE_CPU, rows, n_rows);
  g_autofree ThrBand *bands = g_new (ThrBand, n_rows);
  g_autofree ThrUsage *columns = NULL;

  for (guint i = 0; i < n_rows; i++)
    bands[i] = get_run_band ((const CpuLane *) rows[i].lane, frame->visibility,
                             divide (thr_row_get_box (&rows[i], &frame->axis)).runs);
  columns = thr_bands_measure (bands, n_rows, frame);
  for (guint i = 0; i < n_rows; i++)
    draw_one (&rows[i], frame, &bands[i], columns + (gsize) i * frame->grid->width, ticks, i);
  for (guint i = 0; i < G_N_ELEMENTS (frame->lit_tasks); i++)
    light_task (rows, n_rows, frame, frame->lit_tasks[i]);
}

/* Probing */

static ThrEntryId
find_tick (const CpuLane *self, const ThrProbe *probe)
{
  ThrEntryId tick = thr_ticks_find_nearest (probe->visibility, self->lane.cpu, probe->time);

  if (tick == THR_ENTRY_NONE
      || ABS (thr_trace_get_entry_time (probe->visibility->trace, tick) - probe->time) > probe->reach)
    return THR_ENTRY_NONE;
  return tick;
}

/* Over the runs, only one that is wide enough to be drawn there. */
static gboolean
probe_interrupts (const CpuLane *self, const ThrProbe *probe, const Parts *parts, ThrHit *hit)
{
  gboolean is_over_runs = probe->y < parts->interrupts.y;

  for (guint i = G_N_ELEMENTS (self->interrupts); i-- > 0;)
    for (guint32 depth = count_interrupt_rows (self->interrupts[i]); depth-- > 0;)
      {
        ThrBand band = get_interrupt_band (self->interrupts[i], depth, probe->visibility, parts);
        guint32 index = thr_slice_track_find (self->interrupts[i], depth, probe->time, 0);
        ThrInterval under =
            index != THR_SLICE_NONE ? thr_intervals_get (&band.intervals, index) : (ThrInterval){ 0 };
        gboolean is_wide =
            probe->reach > 0
            && (under.end - under.start) / probe->reach >= THR_MIN_LABEL_WIDTH / THR_PROBE_REACH;

        band.box = is_wide ? band.labelled_box : parts->interrupts;
        if ((is_wide ? probe->y >= band.box.y : !is_over_runs) && thr_slice_band_probe (&band, probe, hit))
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
describe_task_run (const CpuLane *self, const ThrVisibility *visibility, ThrTaskId task, ThrHit *hit)
{
  hit->task = task;
  hit->title = thr_hit_name_task (&visibility->trace->tasks[task], hit->end);
  /* Translators: %s is a CPU, such as "CPU 3". */
  hit->subtitle = g_strdup_printf (visibility->task_bits[task] & THR_VISIBLE_GRAPH
                                       ? _ ("Running on %s")
                                       : _ ("Running on %s, hidden by a rule"),
                                   self->lane.title);
  if (self->tracks != NULL)
    thr_thread_lane_describe_wake (self->tracks, task,
                                   thr_thread_states_find (self->tracks->states, task, hit->start), hit);
}

static void
probe_runs (const CpuLane *self, ThrProbe probe, ThrBox box, ThrHit *hit)
{
  const ThrTrace *trace = probe.visibility->trace;
  ThrCpuId cpu = self->lane.cpu;
  const ThrCpuRuns *runs = &trace->cpus[cpu].runs;
  ThrBand band = get_run_band (self, probe.visibility, box);
  ThrTime start, end;
  ThrTaskId task;
  guint32 run;

  probe.sums_up &= !runs->inferred;
  run = thr_band_probe (&band, &probe, self->lane.title, hit);
  if (run == THR_INTERVAL_NONE || (runs->inferred && thr_cpu_runs_get_task (runs, run) != THR_TASK_LOST))
    return;

  task = thr_cpu_runs_get_task (runs, run);
  thr_trace_get_run_times (trace, cpu, run, &start, &end);
  thr_hit_set_bar (hit, start, end, run + 1 == runs->length, box.y, box.height);
  if (task == THR_TASK_LOST || task == THR_TASK_NONE)
    {
      hit->title = task == THR_TASK_LOST ? name_gap (trace, cpu, hit) : g_strdup (_ ("Switches missing"));
      /* Translators: %s is a CPU, such as "CPU 3". */
      hit->subtitle = g_strdup_printf (_ ("What ran on %s is not known"), self->lane.title);
    }
  else if (thr_task_is_idle (&trace->tasks[task]))
    {
      hit->title = g_strdup (_ ("Idle"));
      hit->subtitle = g_strdup (self->lane.title);
    }
  else
    describe_task_run (self, probe.visibility, task, hit);
}

static void
probe_lane (const ThrLane *lane, const ThrProbe *probe, ThrHit *hit)
{
  const CpuLane *self = (const CpuLane *) lane;
  ThrTrace *trace = probe->visibility->trace;
  Parts parts = divide ((ThrBox){ .height = probe->height });
  ThrEntryId tick = find_tick (self, probe);
  gboolean on_ticks = probe->y < parts.runs.y;

  if (probe_interrupts (self, probe, &parts, hit))
    return;

  if (tick != THR_ENTRY_NONE && (on_ticks || has_inferred_runs (lane, trace)))
    {
      thr_hit_set_entry (hit, trace, tick);
      return;
    }

  probe_runs (self, *probe, parts.runs, hit);
  if (hit->is_summary)
    thr_ticks_sum_up (probe, THR_RULE_CPU, lane->cpu, hit);
  else
    hit->nearby_entry = tick;
}

/* The runs, then hard and soft interrupts, which share a band. */
static gboolean
get_strip (const ThrLane *lane, int height, guint index, ThrStrip *strip)
{
  const CpuLane *self = (const CpuLane *) lane;
  Parts parts = divide ((ThrBox){ .height = height });

  *strip = (ThrStrip){ (int) parts.runs.y, (int) parts.runs.height };
  for (guint i = G_N_ELEMENTS (self->interrupts); i-- > 0 && index > 0;)
    if (self->interrupts[i] != NULL)
      {
        *strip = (ThrStrip){ (int) parts.interrupts.y, (int) parts.interrupts.height, self->interrupts[i] };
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
  self->title_height = NATURAL_HEIGHT;
  self->note_width = LOAD_WIDTH;
  thr_lane_add_cpu (self, cpu);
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
