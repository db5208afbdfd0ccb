/* Times what the window does with a loaded trace, as kshark-bench.c does for the peer.
 * Prints one JSON object, in seconds.
 *
 *   thresher-bench FILE */

#include "core/analysis/explain/findings.h"
#include "core/analysis/field-plot.h"
#include "core/analysis/latency/ranking.h"
#include "core/pixels/ticks.h"
#include "core/pixels/track-lanes.h"
#include "core/session/loader.h"
#include "core/track/scheduler.h"
#include "core/track/tracks.h"

#include <stdio.h>

/* The peer's benchmark: each step keeps the middle three quarters. */
#define ZOOM_WIDTH 1600
#define ZOOM_STEPS 20

/* A maximised window. */
#define FRAME_WIDTH 1900
#define LANES_ON_SCREEN 32
#define FRAMES_PER_ZOOM 9

/* The densest track of each kind; any may be missing. */
typedef struct
{
  const ThrCounter *counter;
  const ThrSliceTrack *slices;
  const ThrThreadStates *states;
  ThrTaskId task;
} TrackLanes;

static double
now (void)
{
  return (double) g_get_monotonic_time () / G_USEC_PER_SEC;
}

static void
fill_usage (ThrIntervals intervals, const ThrPixelGrid *grid)
{
  g_autofree ThrUsage *columns = g_new (ThrUsage, grid->width);

  thr_usage_fill (&intervals, grid->from, grid->to, grid->width, columns);
}

static void
fill_track_lanes (const TrackLanes *lanes, const ThrPixelGrid *grid)
{
  ThrCounterPixel counter_pixels[FRAME_WIDTH];

  if (lanes->counter != NULL)
    thr_counter_lane_fill (lanes->counter, grid, counter_pixels);
  if (lanes->slices != NULL)
    fill_usage (thr_slice_track_get_intervals (lanes->slices, 0), grid);
  if (lanes->states != NULL)
    fill_usage (thr_thread_states_get_intervals (lanes->states, lanes->task), grid);
}

/* As the window makes one. @earlier may be NULL. */
static ThrVisibility *
make_visibility (ThrTrace *trace, ThrFilter *filter, const ThrVisibility *earlier)
{
  ThrVisibility *visibility = thr_visibility_new (trace, filter, NULL, NULL);

  thr_cpu_usage_index (visibility->cpu_usage, NULL, earlier != NULL ? earlier->cpu_usage : NULL, NULL, NULL);
  if (thr_cpu_usage_is_draft (visibility->cpu_usage))
    thr_cpu_usage_complete (visibility->cpu_usage, NULL, NULL);
  return visibility;
}

static double
time_lanes (const ThrVisibility *visibility,
            const TrackLanes *tracks,
            ThrTime from,
            ThrTime to,
            guint width,
            guint n_lanes)
{
  g_autofree guint32 *cpus = g_new (guint32, n_lanes);
  g_autofree ThrTicks *ticks = g_new0 (ThrTicks, (gsize) n_lanes * width);
  g_autofree ThrIntervals *runs = g_new (ThrIntervals, n_lanes);
  g_autofree ThrUsage *columns = g_new0 (ThrUsage, (gsize) n_lanes * width);
  g_autoptr (ThrPixelGrid) grid = NULL;
  double start;

  for (guint i = 0; i < n_lanes; i++)
    {
      cpus[i] = i;
      runs[i] = thr_cpu_usage_get_runs (visibility->cpu_usage, i);
    }

  start = now ();
  grid = thr_pixel_grid_new (visibility->trace, from, to, width);
  thr_ticks_count_on_cpus (visibility, grid, cpus, n_lanes, ticks);
  thr_usage_fill_all (runs, n_lanes, from, to, width, columns);
  fill_track_lanes (tracks, grid);
  return now () - start;
}

static double
time_zoom_step (const ThrVisibility *visibility)
{
  const ThrTrace *trace = visibility->trace;
  ThrTime from = trace->start;
  ThrTime to = trace->end + 1;
  double total = 0;

  for (guint step = 0; step < ZOOM_STEPS; step++)
    {
      ThrTime margin = (to - from) / 8;

      from += margin;
      to -= margin;
      total += time_lanes (visibility, &(TrackLanes){ 0 }, from, to, ZOOM_WIDTH, trace->n_cpus);
    }
  return total / ZOOM_STEPS;
}

/* The mean at the slowest zoom. Each frame is somewhere new, so the cache does not flatter it. */
static double
time_slowest_frame (const ThrVisibility *visibility, const TrackLanes *tracks)
{
  const ThrTrace *trace = visibility->trace;
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  double slowest = 0;

  for (ThrTime span = trace->end - trace->start + 1; span >= FRAME_WIDTH; span /= 2)
    {
      double total = 0;

      for (guint frame = 0; frame < FRAMES_PER_ZOOM; frame++)
        {
          ThrTime middle =
              thr_trace_get_entry_time (trace, (gsize) (g_rand_double (rand) * trace->entries.length));
          ThrTime from =
              CLAMP (middle - span / 2, trace->start, trace->end + 1 - span) + frame * (span / 1000);

          total += time_lanes (visibility, tracks, from, from + span, FRAME_WIDTH,
                               MIN (trace->n_cpus, LANES_ON_SCREEN));
        }
      slowest = MAX (slowest, total / FRAMES_PER_ZOOM);
    }
  return slowest;
}

/* Few traces have a counter as dense as "Plot this field" can make. */
static GPtrArray *
plot_switches (ThrTrace *trace)
{
  for (guint type = 0; type < trace->types->len; type++)
    if (thr_trace_get_type (trace, type)->role == THR_ROLE_SWITCH)
      return thr_field_plot_new (trace, type, "next_pid", NULL, NULL, NULL);
  return NULL;
}

static double
time_frames (const ThrVisibility *all, const ThrVisibility *filtered)
{
  g_autoptr (ThrTracks) tracks = thr_tracks_new (all->trace, NULL, NULL, NULL);
  g_autoptr (GPtrArray) plots = plot_switches (all->trace);
  TrackLanes lanes = { .counter = plots != NULL ? g_ptr_array_index (plots, 0) : NULL,
                       .states = tracks->states };
  double unfiltered_time, filtered_time;

  thr_tracks_index (tracks, NULL, NULL);
  for (guint i = 0; i < tracks->slices->len; i++)
    {
      const ThrSliceTrack *track = g_ptr_array_index (tracks->slices, i);

      if (lanes.slices == NULL || track->rows[0].length > lanes.slices->rows[0].length)
        lanes.slices = track;
    }
  for (ThrTaskId task = 0; task < all->trace->n_tasks; task++)
    if (tracks->states->threads[task].length > tracks->states->threads[lanes.task].length)
      lanes.task = task;

  unfiltered_time = time_slowest_frame (all, &lanes);
  filtered_time = time_slowest_frame (filtered, &lanes);
  return MAX (unfiltered_time, filtered_time);
}

static ThrVisibility *
apply_rule (const ThrVisibility *all, ThrRuleKind kind, ThrRuleAction action, guint32 id, const char *key)
{
  g_autoptr (ThrRule) rule = thr_rule_new (kind, action, THR_VISIBLE_ALL, &id, 1);
  g_autoptr (ThrFilter) filter = thr_filter_new (&rule, 1);
  double start = now ();
  ThrVisibility *visibility = make_visibility (all->trace, filter, all);

  printf (", \"%s\": %.6f", key, now () - start);
  return visibility;
}

typedef struct
{
  GCancellable *cancellable;
  ThrProgress progress;
  double time;
} Cancellation;

static gpointer
cancel_half_way (gpointer data)
{
  Cancellation *self = data;

  while (thr_progress_get_fraction (&self->progress) < 0.5)
    g_usleep (1000);
  self->time = now ();
  g_cancellable_cancel (self->cancellable);
  return NULL;
}

/* Until the workers have stopped and the memory is given back. */
static double
time_cancel (const char *path)
{
  g_autoptr (ThrLoader) loader = thr_loader_new ();
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (ThrTrace) trace = NULL;
  Cancellation cancellation = { cancellable };
  GThread *thread = g_thread_new ("cancel", cancel_half_way, &cancellation);

  thr_loader_set_progress (loader, &cancellation.progress);
  thr_loader_add_file (loader, path, 0);
  trace = thr_loader_run (loader, cancellable, NULL);
  g_thread_join (thread);
  return now () - cancellation.time;
}

/* From a bare trace to what the Latency tab shows. */
static double
time_latency_table (ThrTrace *trace)
{
  const ThrRankingQuery query = { .scope = THR_WAIT_SCOPE_WHOLE (THR_WAIT_WAKE_UP), .n_worst = 100 };
  double start = now ();
  g_autoptr (ThrThreadStates) states = thr_scheduler_replay (trace, NULL, NULL);
  g_autoptr (ThrRanking) ranking = thr_ranking_new (states, &query, NULL, NULL);

  return now () - start;
}

/* The findings, and then the slowest of their explanations, each as from a click on its bar. */
static void
time_findings (ThrTrace *trace)
{
  g_autoptr (ThrTracks) tracks = thr_tracks_new_for_set (trace, THR_TRACKS_TO_EXPLAIN, NULL, NULL, NULL);
  double start = now (), slowest = 0;
  g_autoptr (GArray) findings =
      thr_findings_find (&(ThrFindingsQuery){ tracks, G_MININT64, G_MAXINT64 }, NULL, NULL);

  printf (", \"findings_s\": %.6f", now () - start);
  for (guint i = 0; i < findings->len; i++)
    {
      ThrSubject subject = g_array_index (findings, ThrFinding, i).subject;
      g_autoptr (ThrExplanation) explanation = NULL;

      if (subject.task == THR_TASK_NONE)
        continue;
      start = now ();
      subject.median = 0;
      thr_subject_find_median (&subject, tracks, NULL, NULL);
      explanation = thr_explanation_new (tracks, &subject, NULL, NULL);
      thr_account_unref (thr_account_new (explanation));
      slowest = MAX (slowest, now () - start);
    }
  printf (", \"explain_s\": %.6f", slowest);
}

static void
measure (ThrTrace *trace)
{
  g_autoptr (ThrVisibility) all = make_visibility (trace, NULL, NULL);
  g_autoptr (ThrVisibility) one_task = NULL;
  g_autoptr (ThrVisibility) other_events = NULL;
  ThrEntryId entry = trace->entries.length / 2;

  while (entry + 1 < trace->entries.length && thr_task_is_idle (thr_trace_get_entry_task (trace, entry)))
    entry++;

  printf ("{\"events\": %u, \"zoom_s\": %.6f", trace->entries.length, time_zoom_step (all));
  one_task =
      apply_rule (all, THR_RULE_TASK, THR_RULE_SHOW, thr_trace_get_entry_task_id (trace, entry), "filter_s");
  printf (", \"filtered_zoom_s\": %.6f", time_zoom_step (one_task));
  other_events = apply_rule (all, THR_RULE_EVENT, THR_RULE_HIDE, thr_trace_get_entry_type_id (trace, entry),
                             "event_filter_s");

  printf (", \"latency_s\": %.6f", time_latency_table (trace));
  time_findings (trace);
  printf (", \"frame_s\": %.6f", time_frames (all, one_task));
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (ThrTrace) trace = argc == 2 ? thr_load_file (argv[1], NULL, &error) : NULL;

  if (trace == NULL || trace->entries.length == 0)
    {
      fprintf (stderr, "%s\n", error != NULL ? error->message : "usage: thresher-bench FILE-WITH-EVENTS");
      return 1;
    }

  measure (trace);
  g_clear_pointer (&trace, thr_trace_unref);
  printf (", \"cancel_s\": %.6f}\n", time_cancel (argv[1]));
  return 0;
}
