/* Chooses and pins the lanes of a wait. */

#include "ui/latency/wait-lanes.h"

/* A CPU is worth a lane if the task queued there for one part in this many. */
#define MAX_PARTS 10

/* Of the graph's height, beyond the first lane. */
#define PINNED_SHARE 0.45

static void
add_cpu_lanes (GPtrArray *lanes, ThrLaneCatalog *catalog, const ThrExplanation *explanation)
{
  guint n_cpus = explanation->tracks->trace->n_cpus;
  g_autofree ThrTime *times = g_new0 (ThrTime, n_cpus);

  for (guint i = 0; i < explanation->legs->len; i++)
    {
      const ThrLeg *leg = &g_array_index (explanation->legs, ThrLeg, i);

      times[leg->cpu] += leg->to - leg->from;
    }

  while (TRUE)
    {
      ThrCpuId longest = explanation->cpu;

      for (guint cpu = 0; cpu < n_cpus; cpu++)
        if (times[cpu] > times[longest])
          longest = cpu;
      if (lanes->len > 0 && times[longest] <= explanation->wait.duration / MAX_PARTS)
        return;

      g_ptr_array_add (lanes, thr_lane_catalog_get_cpu_lane (catalog, longest));
      times[longest] = 0;
    }
}

void
thr_wait_lanes_pin (ThrGraph *graph, const ThrExplanation *explanation, GPtrArray *pinned)
{
  ThrLaneCatalog *catalog = thr_graph_get_catalog (graph);
  ThrLaneModel *model = thr_lane_catalog_get_model (catalog);
  g_autoptr (GPtrArray) wanted = g_ptr_array_new ();
  double room = PINNED_SHARE * gtk_widget_get_height (GTK_WIDGET (graph));

  add_cpu_lanes (wanted, catalog, explanation);
  if (explanation->waker.entry != THR_ENTRY_NONE && explanation->waker.context == THR_CONTEXT_TASK)
    g_ptr_array_add (wanted, thr_lane_catalog_get_thread_lane (catalog, explanation->waker.task));

  thr_lane_model_freeze (model);
  while (pinned->len > 0)
    thr_lane_model_set_pinned (model, g_ptr_array_steal_index (pinned, pinned->len - 1), FALSE);

  for (guint i = 0; i < wanted->len; i++)
    {
      ThrLane *lane = g_ptr_array_index (wanted, i);

      if (lane == NULL)
        continue;
      room -= lane->height != 0 ? lane->height : lane->natural_height;
      if (lane->pinned || (i > 0 && room < 0))
        continue;

      thr_lane_model_expose (model, lane);
      thr_lane_model_set_pinned (model, lane, TRUE);
      g_ptr_array_add (pinned, lane);
    }
  thr_lane_model_thaw (model);
}
