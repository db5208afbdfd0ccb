/* Times what the window does with a loaded trace, as kshark-bench.c does for the peer.
 * Prints one JSON object, in seconds.
 *
 *   thresher-bench FILE */

#include "core/loader.h"
#include "core/query/cpu-lanes.h"

#include <stdio.h>

/* The peer's benchmark: each step keeps the middle three quarters. */
#define ZOOM_WIDTH 1600
#define ZOOM_STEPS 20

/* A maximised window. */
#define FRAME_WIDTH 1900
#define LANES_ON_SCREEN 32
#define FRAMES_PER_ZOOM 9

static double
now (void)
{
  return (double) g_get_monotonic_time () / G_USEC_PER_SEC;
}

static double
time_lanes (const ThrVisibility *visibility, ThrTime from, ThrTime to, guint width, guint n_lanes)
{
  g_autofree ThrCpuId *cpus = g_new (ThrCpuId, n_lanes);
  g_autofree ThrLanePixel *pixels = g_new0 (ThrLanePixel, (gsize) n_lanes * width);
  g_autoptr (ThrPixelGrid) grid = NULL;
  double start;

  for (guint i = 0; i < n_lanes; i++)
    cpus[i] = i;

  start = now ();
  grid = thr_pixel_grid_new (visibility->trace, from, to, width);
  thr_cpu_lanes_fill (visibility, grid, cpus, n_lanes, pixels);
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
      total += time_lanes (visibility, from, to, ZOOM_WIDTH, trace->n_cpus);
    }
  return total / ZOOM_STEPS;
}

/* The mean at the slowest zoom. Each frame is somewhere new, so the cache does not flatter it. */
static double
time_slowest_frame (const ThrVisibility *visibility)
{
  const ThrTrace *trace = visibility->trace;
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  double slowest = 0;

  for (ThrTime span = trace->end - trace->start + 1; span >= FRAME_WIDTH; span /= 2)
    {
      double total = 0;

      for (guint frame = 0; frame < FRAMES_PER_ZOOM; frame++)
        {
          ThrTime middle = trace->entries.time[(gsize) (g_rand_double (rand) * trace->entries.length)];
          ThrTime from =
              CLAMP (middle - span / 2, trace->start, trace->end + 1 - span) + frame * (span / 1000);

          total +=
              time_lanes (visibility, from, from + span, FRAME_WIDTH, MIN (trace->n_cpus, LANES_ON_SCREEN));
        }
      slowest = MAX (slowest, total / FRAMES_PER_ZOOM);
    }
  return slowest;
}

static ThrVisibility *
apply_rule (ThrTrace *trace, ThrRuleKind kind, ThrRuleAction action, guint32 id, const char *key)
{
  g_autoptr (ThrRule) rule = thr_rule_new (kind, action, THR_VISIBLE_ALL, &id, 1);
  g_autoptr (ThrFilter) filter = thr_filter_new (&rule, 1);
  double start = now ();
  ThrVisibility *visibility = thr_visibility_new (trace, filter, NULL, NULL);

  printf (", \"%s\": %.6f", key, now () - start);
  return visibility;
}

static void
measure (ThrTrace *trace)
{
  g_autoptr (ThrVisibility) all = thr_visibility_new (trace, NULL, NULL, NULL);
  g_autoptr (ThrVisibility) one_task = NULL;
  g_autoptr (ThrVisibility) other_events = NULL;
  ThrEntryId entry = trace->entries.length / 2;
  double slowest_frame, slowest_filtered_frame;

  while (entry + 1 < trace->entries.length && thr_task_is_idle (thr_trace_get_entry_task (trace, entry)))
    entry++;

  printf ("{\"events\": %u, \"zoom_s\": %.6f", trace->entries.length, time_zoom_step (all));
  one_task = apply_rule (trace, THR_RULE_TASK, THR_RULE_SHOW, trace->entries.task[entry], "filter_s");
  printf (", \"filtered_zoom_s\": %.6f", time_zoom_step (one_task));
  other_events =
      apply_rule (trace, THR_RULE_EVENT, THR_RULE_HIDE, trace->entries.type[entry], "event_filter_s");

  slowest_frame = time_slowest_frame (all);
  slowest_filtered_frame = time_slowest_frame (one_task);
  printf (", \"frame_s\": %.6f}\n", MAX (slowest_frame, slowest_filtered_frame));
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
  return 0;
}
