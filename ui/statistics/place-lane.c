/* Looks a place's counter, thread or CPU up among the lanes. */

#include "ui/statistics/place-lane.h"

#include "ui/graph/lanes/lanes.h"

static ThrLane *
find_counter_lane (GPtrArray *lanes, const ThrCounter *counter)
{
  for (guint i = 0; i < lanes->len; i++)
    {
      ThrLane *lane = g_ptr_array_index (lanes, i);
      ThrLane *child = thr_lane_is_group (lane) ? find_counter_lane (lane->children, counter) : NULL;

      if (child != NULL)
        return child;
      if (thr_lane_get_counter (lane) == counter)
        return lane;
    }
  return NULL;
}

void
thr_place_show_lane (ThrGraph *graph, const ThrPlace *place)
{
  ThrLaneCatalog *catalog = thr_graph_get_catalog (graph);
  ThrLane *lane = thr_lane_catalog_get_thread_lane (catalog, place->task);

  if (lane == NULL && place->counter != NULL)
    lane =
        find_counter_lane (thr_lane_model_get_lanes (thr_lane_catalog_get_model (catalog)), place->counter);
  if (lane == NULL && place->track != NULL)
    lane = thr_lane_catalog_get_slices_lane (catalog, place->track);
  if (lane == NULL && place->cpu != THR_PLACE_NO_CPU)
    lane = thr_lane_catalog_get_cpu_lane (catalog, place->cpu);
  if (lane != NULL
      && !(place->end > place->start && thr_graph_show_bar (graph, lane, place->start, place->end)))
    thr_graph_show_lane (graph, lane);
}
