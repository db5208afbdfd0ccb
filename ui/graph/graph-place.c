/* Takes the user to a lane or a bar, now or once its lane exists. */

#include "ui/graph/graph-private.h"

void
thr_graph_show_lane (ThrGraph *self, ThrLane *lane)
{
  gboolean was_in_sight;

  if (lane == self->borrowed_lane)
    self->borrowed_lane = NULL;
  thr_lane_model_expose (thr_lane_catalog_get_model (self->catalog), lane);
  was_in_sight = thr_lane_view_shows_lane (self->lanes, lane);
  thr_lane_view_set_current (self->lanes, lane);
  if (!was_in_sight)
    thr_lane_view_frame_current (self->lanes);
}

gboolean
thr_graph_show_bar (ThrGraph *self, ThrLane *lane, ThrTime start, ThrTime end)
{
  ThrLaneModel *model = thr_lane_catalog_get_model (self->catalog);
  int old_height = lane->height;

  thr_graph_show_lane (self, lane);
  if (thr_lane_view_pick_bar (self->lanes, start, end))
    return TRUE;

  thr_lane_model_set_height (model, lane, lane->natural_height + lane->extra_height);
  if (thr_lane_view_pick_bar (self->lanes, start, end))
    return TRUE;
  thr_lane_model_set_height (model, lane, old_height);
  return FALSE;
}

/* The track in which @entry begins the @slice of a marker or a call, or NULL. */
static const ThrSliceTrack *
find_slice (const ThrTracks *tracks, ThrEntryId entry, ThrSlice *slice)
{
  for (guint i = 0; i < tracks->slices->len; i++)
    {
      const ThrSliceTrack *track = tracks->slices->pdata[i];

      for (guint32 depth = 0; track->kind >= THR_SLICE_MARKER && depth < track->n_rows; depth++)
        {
          guint32 index = thr_slice_track_count_before_entry (track, depth, entry, 0);

          if (index == track->rows[depth].length)
            continue;
          *slice = thr_slice_track_get (track, depth, index);
          if (slice->start_entry == entry)
            return track;
        }
    }
  return NULL;
}

void
thr_graph_show_slice (ThrGraph *self)
{
  const ThrTracks *tracks = thr_document_get_tracks (self->document);
  ThrEntryId entry = thr_view_state_get_selected (self->state);
  ThrLane *lane, *old = self->borrowed_lane;
  const ThrSliceTrack *track;
  gboolean is_borrowed;
  ThrSlice slice;

  if (tracks == NULL || entry == THR_ENTRY_NONE || (track = find_slice (tracks, entry, &slice)) == NULL)
    return;
  thr_lane_catalog_complete (self->catalog);
  lane = thr_lane_catalog_get_slices_lane (self->catalog, track);
  if (lane == NULL)
    return;

  is_borrowed = lane == old || !lane->shown;
  if (old != NULL && old != lane && !old->pinned)
    thr_lane_model_set_shown (thr_lane_catalog_get_model (self->catalog), old, FALSE);
  thr_graph_show_bar (self, lane, slice.start, slice.end);
  self->borrowed_lane = is_borrowed ? lane : NULL;
}

void
thr_graph_show_task (ThrGraph *self, ThrTaskId task, ThrTime time)
{
  ThrLane *lane;

  thr_lane_catalog_complete (self->catalog);
  lane = thr_lane_catalog_get_thread_lane (self->catalog, task);
  self->awaited_task = thr_document_get_tracks (self->document) == NULL ? task : THR_TASK_NONE;
  self->awaited_time = time;
  thr_document_build_tracks (self->document);
  if (lane == NULL)
    return;

  thr_graph_show_lane (self, lane);
  if (time == THR_TIME_NONE)
    return;

  thr_lane_view_select_at (self->lanes, lane, time);
  thr_lane_view_frame_current (self->lanes);
}

ThrGraphPlace
thr_graph_get_place (ThrGraph *self)
{
  const ThrHit *bar = thr_view_state_get_span (self->state);
  const ThrLane *top = thr_lane_view_get_top_lane (self->lanes);
  ThrGraphPlace place = { top != NULL ? top->key : NULL };

  if (!thr_lane_catalog_is_settled (self->catalog))
    return self->awaited_place;

  if (bar != NULL && thr_lane_model_get_row (thr_lane_catalog_get_model (self->catalog), bar->lane) != NULL)
    {
      place.bar_lane = bar->lane->key;
      place.bar_time = bar->start;
      place.bar_y = (int) (bar->top + bar->height / 2);
    }
  return place;
}

static void
forget_bar (ThrGraph *self)
{
  g_free ((char *) g_steal_pointer (&self->awaited_place.bar_lane));
}

void
thr_graph_forget_place (ThrGraph *self)
{
  g_free ((char *) g_steal_pointer (&self->awaited_place.top_lane));
  forget_bar (self);
}

static void
take_awaited_place (ThrGraph *self)
{
  ThrLaneModel *model = thr_lane_catalog_get_model (self->catalog);
  const ThrGraphPlace *place = &self->awaited_place;

  if (place->bar_lane != NULL)
    thr_lane_view_pick_point (self->lanes, thr_lane_model_find (model, place->bar_lane), place->bar_time,
                              place->bar_y);
  if (place->top_lane != NULL)
    thr_lane_view_set_top_lane (self->lanes, thr_lane_model_find (model, place->top_lane));
  thr_graph_forget_place (self);
}

void
thr_graph_set_place (ThrGraph *self, const ThrGraphPlace *place)
{
  ThrGraphPlace copy = { g_strdup (place->top_lane), g_strdup (place->bar_lane), place->bar_time,
                         place->bar_y };

  thr_graph_forget_place (self);
  self->awaited_place = copy;
  if (thr_lane_catalog_is_settled (self->catalog))
    take_awaited_place (self);
}

static void
on_tracks_ready (ThrGraph *self)
{
  if (self->awaited_task != THR_TASK_NONE)
    thr_graph_show_task (self, self->awaited_task, self->awaited_time);
}

void
thr_graph_follow_lanes (ThrGraph *self)
{
  /* After the catalog's handler, which adds the lanes. */
  g_signal_connect_object (self->document, "tracks-ready", G_CALLBACK (on_tracks_ready), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  g_signal_connect_object (self->catalog, "settled", G_CALLBACK (take_awaited_place), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->state, "selection-changed", G_CALLBACK (forget_bar), self,
                           G_CONNECT_SWAPPED);
}
