/* Keeps a lane model filled for one document. */

#include "ui/graph/lane-catalog.h"

#include "core/analysis/field-plot.h"
#include "core/base/hash.h"
#include "ui/graph/lanes/lanes.h"
#include "ui/graph/lanes/pair.h"
#include "ui/graph/track-lanes.h"

#include <glib/gi18n.h>

/* Reads the arrangement of lanes out of a model, and puts it back, by their keys. */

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

static ThrLaneLayout *
lane_layout_ref (ThrLaneLayout *self)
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

#define PLOTS_KEY "group/plots"

typedef struct
{
  ThrTrace *trace;
  ThrTypeId type;
  char *field, *split_field;
  GPtrArray *counters; /* ThrCounter, once they are made */
  GPtrArray *lanes;    /* ThrLane, once they are in the model */
} Plot;

struct _ThrLaneCatalog
{
  GObject parent_instance;

  ThrDocument *document;
  ThrLaneModel *model;
  ThrLane **cpu_lanes;
  ThrLane **thread_lanes; /* NULL until the tracks are built and have their lanes */
  ThrTrackLanes *adding;  /* while they are getting them */
  guint adding_source;
  GPtrArray *plots; /* Plot */

  ThrLaneLayout *wanted; /* a layout that still waits for some of its lanes */
  guint n_awaited_jobs;
  GCancellable *restoring; /* of those jobs */
};

static guint settled_signal;

G_DEFINE_FINAL_TYPE (ThrLaneCatalog, thr_lane_catalog, G_TYPE_OBJECT)

static void
plot_clear (gpointer data)
{
  Plot *plot = data;

  g_clear_pointer (&plot->counters, g_ptr_array_unref);
  g_ptr_array_unref (plot->lanes);
  g_free (plot->field);
  g_free (plot->split_field);
  thr_trace_unref (plot->trace);
}

static void
plot_unref (gpointer data)
{
  g_atomic_rc_box_release_full (data, plot_clear);
}

static void
thr_lane_catalog_finalize (GObject *object)
{
  ThrLaneCatalog *self = THR_LANE_CATALOG (object);

  g_clear_handle_id (&self->adding_source, g_source_remove);
  g_clear_pointer (&self->adding, thr_track_lanes_abandon);
  g_clear_pointer (&self->wanted, thr_lane_layout_unref);
  g_object_unref (self->restoring);
  g_object_unref (self->model);
  g_ptr_array_unref (self->plots);
  g_free (self->thread_lanes);
  g_free (self->cpu_lanes);
  g_object_unref (self->document);

  G_OBJECT_CLASS (thr_lane_catalog_parent_class)->finalize (object);
}

static void
thr_lane_catalog_class_init (ThrLaneCatalogClass *class)
{
  G_OBJECT_CLASS (class)->finalize = thr_lane_catalog_finalize;
  settled_signal = g_signal_new ("settled", G_TYPE_FROM_CLASS (class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
}

static void
thr_lane_catalog_init (ThrLaneCatalog *self)
{
  self->model = thr_lane_model_new ();
  self->restoring = g_cancellable_new ();
  self->plots = g_ptr_array_new_with_free_func (plot_unref);
}

gboolean
thr_lane_catalog_is_settled (ThrLaneCatalog *self)
{
  return self->thread_lanes != NULL && self->n_awaited_jobs == 0;
}

static void
apply_wanted_layout (ThrLaneCatalog *self)
{
  if (self->wanted != NULL)
    thr_lane_layout_apply (self->wanted, self->model);
  if (!thr_lane_catalog_is_settled (self))
    return;

  g_clear_pointer (&self->wanted, thr_lane_layout_unref);
  g_signal_emit (self, settled_signal, 0);
}

static void
finish_adding (ThrLaneCatalog *self)
{
  g_clear_handle_id (&self->adding_source, g_source_remove);
  thr_lane_model_freeze (self->model);
  self->thread_lanes = thr_track_lanes_finish (g_steal_pointer (&self->adding));
  apply_wanted_layout (self);
  thr_lane_model_thaw (self->model);
}

static gboolean
add_more_lanes (gpointer data)
{
  ThrLaneCatalog *self = data;

  thr_lane_model_freeze (self->model);
  if (thr_track_lanes_step (self->adding))
    finish_adding (self);
  thr_lane_model_thaw (self->model);
  return self->adding != NULL;
}

static void
on_tracks_ready (ThrLaneCatalog *self)
{
  thr_lane_model_freeze (self->model);
  self->adding = thr_track_lanes_new (self->model, thr_document_get_tracks (self->document), self->cpu_lanes);
  if (add_more_lanes (self))
    self->adding_source = g_idle_add (add_more_lanes, self);
  thr_lane_model_thaw (self->model);
}

void
thr_lane_catalog_complete (ThrLaneCatalog *self)
{
  if (self->adding != NULL)
    finish_adding (self);
}

ThrLaneCatalog *
thr_lane_catalog_new (ThrDocument *document)
{
  ThrLaneCatalog *self = g_object_new (THR_TYPE_LANE_CATALOG, NULL);

  self->document = g_object_ref (document);
  self->cpu_lanes = thr_track_lanes_add_cpus (self->model, thr_document_get_trace (document));

  if (thr_document_get_tracks (document) != NULL)
    on_tracks_ready (self);
  else
    g_signal_connect_object (document, "tracks-ready", G_CALLBACK (on_tracks_ready), self, G_CONNECT_SWAPPED);
  return self;
}

ThrLaneModel *
thr_lane_catalog_get_model (ThrLaneCatalog *self)
{
  return self->model;
}

ThrLane *
thr_lane_catalog_get_cpu_lane (ThrLaneCatalog *self, ThrCpuId cpu)
{
  return self->cpu_lanes[cpu];
}

ThrLane *
thr_lane_catalog_get_thread_lane (ThrLaneCatalog *self, ThrTaskId task)
{
  if (self->thread_lanes == NULL || task >= thr_document_get_trace (self->document)->n_tasks)
    return NULL;
  return self->thread_lanes[task];
}

ThrLane *
thr_lane_catalog_get_frequency_lane (ThrLaneCatalog *self, ThrCpuId cpu)
{
  const ThrLane *group = self->cpu_lanes[cpu]->parent;
  const GPtrArray *lanes = group != NULL ? group->children : thr_lane_model_get_lanes (self->model);

  for (guint i = 0; i < lanes->len; i++)
    {
      const ThrCounter *counter = thr_lane_get_counter (lanes->pdata[i]);

      if (counter != NULL && counter->kind == THR_COUNTER_CPU_FREQUENCY
          && counter->owner.cpu == &counter->trace->cpus[cpu])
        return lanes->pdata[i];
    }
  return NULL;
}

static ThrLane *
find_slices_lane (const GPtrArray *lanes, const ThrSliceTrack *track)
{
  ThrLane *found = NULL;

  for (guint i = 0; i < lanes->len && found == NULL; i++)
    {
      ThrLane *lane = lanes->pdata[i];

      if (thr_lane_is_group (lane))
        found = find_slices_lane (lane->children, track);
      else if (thr_lane_get_slice_track (lane) == track)
        found = lane;
    }
  return found;
}

ThrLane *
thr_lane_catalog_get_slices_lane (ThrLaneCatalog *self, const ThrSliceTrack *track)
{
  if (track->owner.kind == THR_OWNER_THREAD && track->kind != THR_SLICE_ASYNC)
    return thr_lane_catalog_get_thread_lane (self, track->owner.task);
  return find_slices_lane (thr_lane_model_get_lanes (self->model), track);
}

static Plot *
find_plot (ThrLaneCatalog *self, const Plot *like)
{
  for (guint i = 0; i < self->plots->len; i++)
    {
      Plot *plot = self->plots->pdata[i];

      if (plot->type == like->type && g_str_equal (plot->field, like->field)
          && g_strcmp0 (plot->split_field, like->split_field) == 0)
        return plot;
    }
  return NULL;
}

/* Shows the lanes of @made, or of an earlier plot like it, and returns the first. */
static ThrLane *
show_plot (ThrLaneCatalog *self, Plot *made)
{
  Plot *plot = find_plot (self, made);

  thr_lane_model_freeze (self->model);
  if (plot == NULL)
    {
      ThrLane *group = thr_track_lanes_get_user_group (self->model, PLOTS_KEY, _ ("Plotted fields"));

      plot = g_atomic_rc_box_acquire (made);
      g_ptr_array_add (self->plots, plot);
      for (guint i = 0; i < plot->counters->len; i++)
        g_ptr_array_add (plot->lanes, thr_lane_model_add (self->model, group, NULL,
                                                          thr_counter_lane_new (plot->counters->pdata[i])));
    }
  for (guint i = 0; i < plot->lanes->len; i++)
    thr_lane_model_expose (self->model, plot->lanes->pdata[i]);
  thr_lane_model_thaw (self->model);
  return plot->lanes->pdata[0];
}

static void
make_counters (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Plot *plot = data;
  GError *error = NULL;

  plot->counters =
      thr_field_plot_new (plot->trace, plot->type, plot->field, plot->split_field, cancellable, &error);
  if (plot->counters != NULL)
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
on_counters_made (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;
  GError *error = NULL;

  if (g_task_propagate_boolean (G_TASK (result), &error))
    g_task_return_pointer (
        task, show_plot (g_task_get_source_object (task), g_task_get_task_data (G_TASK (result))), NULL);
  else
    g_task_return_error (task, error);
}

void
thr_lane_catalog_plot_async (ThrLaneCatalog *self,
                             ThrTypeId type,
                             const char *field,
                             const char *split_field,
                             GCancellable *cancellable,
                             GAsyncReadyCallback callback,
                             gpointer data)
{
  g_autoptr (GTask) work =
      g_task_new (NULL, cancellable, on_counters_made, g_task_new (self, cancellable, callback, data));
  Plot *plot = g_atomic_rc_box_new0 (Plot);

  plot->trace = thr_trace_ref (thr_document_get_trace (self->document));
  plot->type = type;
  plot->field = g_strdup (field);
  plot->split_field = g_strdup (split_field);
  plot->lanes = g_ptr_array_new ();

  g_task_set_task_data (work, plot, plot_unref);
  g_task_run_in_thread (work, make_counters);
}

ThrLane *
thr_lane_catalog_plot_finish (ThrLaneCatalog *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

static gboolean
is_plot_shown (const Plot *plot)
{
  for (guint i = 0; i < plot->lanes->len; i++)
    if (((const ThrLane *) plot->lanes->pdata[i])->shown)
      return TRUE;
  return FALSE;
}

static void
capture_pairs (ThrLaneCatalog *self, ThrLaneLayout *layout)
{
  g_autoptr (GPtrArray) lanes = thr_pair_lanes_list (self->model);

  for (guint i = 0; i < lanes->len; i++)
    g_ptr_array_add (layout->pairs, thr_pair_spec_copy (thr_pair_lane_get_pairs (lanes->pdata[i])->spec));
}

ThrLaneLayout *
thr_lane_catalog_get_layout (ThrLaneCatalog *self)
{
  ThrLaneLayout *layout;

  if (self->wanted != NULL)
    return lane_layout_ref (self->wanted);
  if (self->thread_lanes == NULL)
    return NULL;

  layout = thr_lane_layout_new ();
  thr_lane_layout_capture (layout, self->model);
  capture_pairs (self, layout);
  for (guint i = 0; i < self->plots->len; i++)
    {
      const Plot *plot = self->plots->pdata[i];
      const ThrEventType *type = thr_trace_get_type (plot->trace, plot->type);
      g_autofree char *event = thr_event_type_format_name (type);

      if (is_plot_shown (plot))
        thr_lane_layout_add_plot (
            layout, &(ThrPlotSetting){ type->source->index, event, plot->field, plot->split_field });
    }
  return layout;
}

static const ThrEventType *
find_plotted_type (const ThrTrace *trace, const ThrPlotSetting *plot)
{
  for (guint i = 0; i < trace->types->len; i++)
    {
      const ThrEventType *type = thr_trace_get_type (trace, i);
      g_autofree char *name = type->n_entries > 0 ? thr_event_type_format_name (type) : NULL;

      if (type->source->index == plot->source && g_strcmp0 (name, plot->event) == 0)
        return type;
    }
  return NULL;
}

/* A field that this recording lacks is skipped, as a lane that it lacks is. */
static void
on_plot_restored (GObject *source, GAsyncResult *result, gpointer data)
{
  ThrLaneCatalog *self = THR_LANE_CATALOG (source);

  thr_lane_catalog_plot_finish (self, result, NULL);
  self->n_awaited_jobs--;
  apply_wanted_layout (self);
}

/* Likewise for events that it lacks. */
static void
on_pairs_restored (GObject *model, GAsyncResult *result, gpointer data)
{
  g_autoptr (ThrLaneCatalog) self = data;

  thr_pair_lanes_add_finish (result, NULL);
  self->n_awaited_jobs--;
  apply_wanted_layout (self);
}

void
thr_lane_catalog_set_layout (ThrLaneCatalog *self, ThrLaneLayout *layout)
{
  lane_layout_ref (layout);
  g_clear_pointer (&self->wanted, thr_lane_layout_unref);
  self->wanted = layout;

  self->n_awaited_jobs += layout->pairs->len;
  for (guint i = 0; i < layout->pairs->len; i++)
    thr_pair_lanes_add_async (self->model, thr_document_get_trace (self->document), layout->pairs->pdata[i],
                              self->restoring, on_pairs_restored, g_object_ref (self));

  for (guint i = 0; i < layout->plots->len; i++)
    {
      const ThrPlotSetting *plot = &g_array_index (layout->plots, ThrPlotSetting, i);
      const ThrEventType *type = find_plotted_type (thr_document_get_trace (self->document), plot);

      if (type == NULL)
        continue;
      self->n_awaited_jobs++;
      thr_lane_catalog_plot_async (self, type->id, plot->field, plot->split_field, self->restoring,
                                   on_plot_restored, NULL);
    }
  apply_wanted_layout (self);
}

void
thr_lane_catalog_cancel (ThrLaneCatalog *self)
{
  g_cancellable_cancel (self->restoring);
}
