/* Reads the arrangement of lanes out of a model, and puts it back, by their keys. */

#include "ui/graph/lane-layout.h"

#include "core/base/hash.h"

static void
clear_lane (gpointer data)
{
  g_free (((ThrLaneSetting *) data)->key);
}

static void
clear_plot (gpointer data)
{
  ThrPlotSetting *plot = data;

  g_free (plot->event);
  g_free (plot->field);
  g_free (plot->split_field);
}

static void
clear_layout (gpointer data)
{
  ThrLaneLayout *self = data;

  g_array_unref (self->lanes);
  g_array_unref (self->plots);
  g_ptr_array_unref (self->pairs);
}

ThrLaneLayout *
thr_lane_layout_new (void)
{
  ThrLaneLayout *self = g_rc_box_new (ThrLaneLayout);

  self->lanes = g_array_new (FALSE, FALSE, sizeof (ThrLaneSetting));
  self->plots = g_array_new (FALSE, FALSE, sizeof (ThrPlotSetting));
  self->pairs = g_ptr_array_new_with_free_func ((GDestroyNotify) thr_pair_spec_free);
  g_array_set_clear_func (self->lanes, clear_lane);
  g_array_set_clear_func (self->plots, clear_plot);
  return self;
}

ThrLaneLayout *
thr_lane_layout_ref (ThrLaneLayout *self)
{
  return g_rc_box_acquire (self);
}

void
thr_lane_layout_unref (ThrLaneLayout *self)
{
  g_rc_box_release_full (self, clear_layout);
}

void
thr_lane_layout_add_lane (ThrLaneLayout *self, const ThrLaneSetting *lane)
{
  ThrLaneSetting copy = *lane;

  copy.key = g_strdup (lane->key);
  g_array_append_val (self->lanes, copy);
}

void
thr_lane_layout_add_plot (ThrLaneLayout *self, const ThrPlotSetting *plot)
{
  ThrPlotSetting copy = { plot->source, g_strdup (plot->event), g_strdup (plot->field),
                          g_strdup (plot->split_field) };

  g_array_append_val (self->plots, copy);
}

static void
capture_lanes (ThrLaneLayout *self, ThrLaneModel *model, GPtrArray *lanes, gboolean pinned)
{
  for (guint i = 0; i < lanes->len; i++)
    {
      const ThrLane *lane = lanes->pdata[i];

      if (lane->pinned != pinned || !thr_lane_model_is_shown (model, lane))
        continue;
      thr_lane_layout_add_lane (self, &(ThrLaneSetting){ lane->key, lane->height, pinned, lane->collapsed });
      if (thr_lane_is_group (lane))
        capture_lanes (self, model, lane->children, FALSE);
    }
}

void
thr_lane_layout_capture (ThrLaneLayout *self, ThrLaneModel *model)
{
  capture_lanes (self, model, thr_lane_model_get_pinned (model), TRUE);
  capture_lanes (self, model, thr_lane_model_get_lanes (model), FALSE);
}

/* What stays the same of @key from one recording to the next; NULL if that is all of it. */
static char *
get_stem (const char *key)
{
  const char *mark = strrchr (key, '#');

  return mark != NULL ? g_strndup (key, mark - key) : NULL;
}

/* Queues, by their stems, those of @lanes that no key of the layout names. */
static void
gather_spares (GPtrArray *lanes, GHashTable *named, GHashTable *spares)
{
  for (guint i = 0; i < lanes->len; i++)
    {
      ThrLane *lane = lanes->pdata[i];
      g_autofree char *stem = get_stem (lane->key);
      GQueue *queue;

      if (thr_lane_is_group (lane))
        gather_spares (lane->children, named, spares);
      if (stem == NULL || g_hash_table_contains (named, lane->key))
        continue;

      queue = g_hash_table_lookup (spares, stem);
      if (queue == NULL)
        g_hash_table_insert (spares, g_steal_pointer (&stem), queue = g_queue_new ());
      g_queue_push_tail (queue, lane);
    }
}

static ThrLane *
resolve (ThrLaneModel *model, GHashTable *spares, const char *key)
{
  ThrLane *lane = thr_lane_model_find (model, key);
  g_autofree char *stem = lane == NULL ? get_stem (key) : NULL;
  GQueue *queue = stem != NULL ? g_hash_table_lookup (spares, stem) : NULL;

  return queue != NULL ? g_queue_pop_head (queue) : lane;
}

static void
apply_setting (ThrLaneModel *model, ThrLane *lane, const ThrLaneSetting *setting)
{
  if (!thr_lane_is_group (lane))
    thr_lane_model_set_shown (model, lane, TRUE);
  thr_lane_model_set_collapsed (model, lane, setting->collapsed);
  thr_lane_model_set_pinned (model, lane, setting->pinned);
  thr_lane_model_set_height (model, lane, setting->height);
}

void
thr_lane_layout_apply (const ThrLaneLayout *self, ThrLaneModel *model)
{
  GPtrArray *top_level = thr_lane_model_get_lanes (model);
  g_autoptr (GHashTable) named = g_hash_table_new (thr_str_hash, g_str_equal);
  g_autoptr (GHashTable) spares =
      g_hash_table_new_full (thr_str_hash, g_str_equal, g_free, (GDestroyNotify) g_queue_free);
  g_autoptr (GPtrArray) order = g_ptr_array_new ();

  for (guint i = 0; i < self->lanes->len; i++)
    g_hash_table_add (named, g_array_index (self->lanes, ThrLaneSetting, i).key);
  gather_spares (top_level, named, spares);

  thr_lane_model_freeze (model);
  for (guint i = 0; i < top_level->len; i++)
    thr_lane_model_set_shown (model, top_level->pdata[i], FALSE);

  for (guint i = 0; i < self->lanes->len; i++)
    {
      const ThrLaneSetting *setting = &g_array_index (self->lanes, ThrLaneSetting, i);
      ThrLane *lane = resolve (model, spares, setting->key);

      if (lane == NULL)
        continue;
      apply_setting (model, lane, setting);
      if (!setting->pinned)
        g_ptr_array_add (order, lane);
    }

  thr_lane_model_reorder (model, order);
  thr_lane_model_thaw (model);
}
