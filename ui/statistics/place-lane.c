/* Looks a place's counter, thread or CPU up among the lanes. */

#include "ui/statistics/place-lane.h"

#include "ui/graph/lanes/lanes.h"

static ThrLane *
find_lane (GPtrArray *lanes, const ThrPlace *place)
{
  for (guint i = 0; i < lanes->len; i++)
    {
      ThrLane *lane = g_ptr_array_index (lanes, i);
      ThrLane *child = thr_lane_is_group (lane) ? find_lane (lane->children, place) : NULL;

      if (child != NULL)
        return child;
      if (place->counter != NULL ? thr_lane_get_counter (lane) == place->counter
                                 : thr_lane_get_slice_track (lane) == place->track)
        return lane;
    }
  return NULL;
}

void
thr_place_show_lane (ThrGraph *graph, const ThrPlace *place)
{
  ThrLaneCatalog *catalog = thr_graph_get_catalog (graph);
  ThrLane *lane = thr_lane_catalog_get_thread_lane (catalog, place->task);

  if (lane == NULL && (place->counter != NULL || place->track != NULL))
    lane = find_lane (thr_lane_model_get_lanes (thr_lane_catalog_get_model (catalog)), place);
  if (lane == NULL && place->cpu != THR_PLACE_NO_CPU)
    lane = thr_lane_catalog_get_cpu_lane (catalog, place->cpu);
  if (lane != NULL)
    thr_graph_show_lane (graph, lane);
}
