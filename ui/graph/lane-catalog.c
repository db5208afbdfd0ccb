/* Adds lanes to the model as their tracks, plots and pairs become ready. */

#include "ui/graph/lane-catalog.h"

#include "core/analysis/field-plot.h"
#include "core/base/error.h"
#include "core/filter/edit.h"
#include "core/pixels/ticks.h"
#include "ui/graph/lanes/lanes.h"
#include "ui/graph/track-lanes.h"
#include "ui/signals.h"

#include <glib/gi18n.h>

#define PLOTS_KEY "group/plots"
#define PAIRS_KEY "group/pairs"
#define EVENTS_KEY "group/events"

/* The lanes of so few are made within a frame or two. */
#define MAX_TASKS_AT_ONCE 8192

struct _ThrPlot
{
  ThrTrace *trace;
  ThrSavedPlot choice; /* owns its strings */
  GPtrArray *counters; /* ThrCounter, once they are made */
  GPtrArray *lanes;    /* ThrLane, once they are in the model */
};

ThrPlot *
thr_plot_new (ThrTrace *trace, const ThrSavedPlot *choice)
{
  ThrPlot plot = { thr_trace_ref (trace),
                   { choice->source, g_strdup (choice->event), g_strdup (choice->field),
                     g_strdup (choice->split_field) },
                   .lanes = g_ptr_array_new () };

  return g_atomic_rc_box_dup (sizeof plot, &plot);
}

static void
plot_clear (gpointer data)
{
  ThrPlot *self = data;

  g_clear_pointer (&self->counters, g_ptr_array_unref);
  g_ptr_array_unref (self->lanes);
  g_free ((char *) self->choice.event);
  g_free ((char *) self->choice.field);
  g_free ((char *) self->choice.split_field);
  thr_trace_unref (self->trace);
}

void
thr_plot_unref (gpointer self)
{
  g_atomic_rc_box_release_full (self, plot_clear);
}

gboolean
thr_plot_compute (gpointer data, ThrJob *job, GError **error)
{
  ThrPlot *self = data;
  const ThrEventType *type = thr_trace_find_type (self->trace, self->choice.source, self->choice.event);

  if (type == NULL)
    return thr_fail (error, THR_ERROR_USAGE, _ ("The trace has no %s events"), self->choice.event);

  self->counters = thr_field_plot_new (self->trace, type->id, self->choice.field, self->choice.split_field,
                                       thr_job_get_cancellable (job), error);
  return self->counters != NULL;
}

struct _ThrLaneCatalog
{
  GObject parent_instance;

  ThrDocument *document;
  ThrLaneModel *model;
  ThrLane **cpu_lanes;
  ThrLane *events;        /* the group with a lane for each event type */
  guint serial;           /* counts the visibilities */
  ThrJob *ticking;        /* finds the ticks of one of those lanes */
  ThrLane **thread_lanes; /* NULL until the tracks are built and have their lanes */
  ThrJob *adding;         /* gives them their lanes */
  GPtrArray *plots;       /* ThrPlot */

  ThrWorkspace *wanted; /* its lanes, while some of them do not exist yet */
  ThrJob *restoring;    /* makes its plots and pairs */
};

static guint settled_signal;

G_DEFINE_FINAL_TYPE (ThrLaneCatalog, thr_lane_catalog, G_TYPE_OBJECT)

static void
forget_trace (ThrLaneCatalog *self)
{
  thr_job_cancel (&self->restoring);
  thr_job_cancel (&self->ticking);
  thr_job_cancel (&self->adding);
  self->events = NULL;
  g_clear_pointer (&self->wanted, thr_workspace_free);
  g_clear_pointer (&self->thread_lanes, g_free);
  g_clear_pointer (&self->cpu_lanes, g_free);
  thr_lane_model_clear (self->model);
  g_ptr_array_set_size (self->plots, 0);
}

static void
thr_lane_catalog_finalize (GObject *object)
{
  ThrLaneCatalog *self = THR_LANE_CATALOG (object);

  g_clear_pointer (&self->wanted, thr_workspace_free);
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
  settled_signal = thr_signal_new (class, "settled", 0);
}

static void
thr_lane_catalog_init (ThrLaneCatalog *self)
{
  self->model = thr_lane_model_new ();
  self->plots = g_ptr_array_new_with_free_func (thr_plot_unref);
}

static void
add_hiders (const ThrLane *lane, ThrRuleKind kind, GArray *ids)
{
  guint32 id = kind == THR_RULE_TASK ? lane->task : (guint32) lane->type;

  for (guint i = 0; kind == THR_RULE_CPU && lane->of_cpus != NULL && i < lane->of_cpus->len; i++)
    g_array_append_val (ids, (guint32){ g_array_index (lane->of_cpus, ThrCpuId, i) });
  if (kind != THR_RULE_CPU && id != G_MAXUINT32)
    g_array_append_val (ids, id);
}

void
thr_lane_catalog_lift_rules (ThrLaneCatalog *self, const GPtrArray *lanes)
{
  const ThrVisibility *visibility = thr_document_get_visibility (self->document);
  g_autoptr (ThrFilter) filter = thr_filter_ref (thr_document_get_filter (self->document));

  for (ThrRuleKind kind = THR_RULE_TASK; kind <= THR_RULE_CPU; kind++)
    {
      g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (guint32));
      g_autoptr (ThrFilter) old = NULL;

      for (guint i = 0; i < lanes->len; i++)
        if (thr_lane_is_hidden (lanes->pdata[i], visibility))
          add_hiders (lanes->pdata[i], kind, ids);
      if (ids->len == 0)
        continue;
      old = filter;
      filter = thr_filter_set_shown (old, visibility->trace, kind, ids, THR_VISIBLE_TICK, TRUE);
    }
  if (filter != thr_document_get_filter (self->document))
    thr_document_set_filter (self->document, filter);
}

gboolean
thr_lane_catalog_is_settled (ThrLaneCatalog *self)
{
  return self->thread_lanes != NULL && self->restoring == NULL;
}

static void
show_wanted_lanes (ThrLaneCatalog *self)
{
  if (self->wanted != NULL)
    thr_lane_model_restore (self->model, self->wanted);
  if (!thr_lane_catalog_is_settled (self))
    return;

  g_clear_pointer (&self->wanted, thr_workspace_free);
  g_signal_emit (self, settled_signal, 0);
}

static gboolean
make_lanes (gpointer lanes, ThrJob *job, GError **error)
{
  return thr_track_lanes_make (lanes, thr_job_get_cancellable (job), error);
}

static void
on_lanes_made (gpointer owner, gpointer lanes, const GError *error)
{
  ThrLaneCatalog *self = owner;

  thr_lane_model_freeze (self->model);
  self->thread_lanes = thr_track_lanes_finish (lanes);
  show_wanted_lanes (self);
  thr_lane_model_thaw (self->model);
}

static void
free_lanes_later (gpointer lanes)
{
  thr_job_free_later (lanes, (GDestroyNotify) thr_track_lanes_free);
}

static void
on_tracks_ready (ThrLaneCatalog *self)
{
  static const ThrJobClass class = { make_lanes, on_lanes_made, free_lanes_later };
  ThrTracks *tracks = thr_document_get_tracks (self->document);

  thr_lane_model_freeze (self->model);
  thr_job_start (&self->adding, self, &class, thr_track_lanes_new (self->model, tracks, self->cpu_lanes));
  if (tracks->trace->n_tasks <= MAX_TASKS_AT_ONCE)
    thr_lane_catalog_complete (self);
  thr_lane_model_thaw (self->model);
}

void
thr_lane_catalog_complete (ThrLaneCatalog *self)
{
  if (self->adding != NULL)
    thr_job_wait (self->adding);
}

/* Lanes of event types */

typedef struct
{
  ThrVisibility *visibility;
  ThrLane *lane; /* for the main thread alone */
  ThrTypeId type;
  guint serial;
  ThrBitmap *ticked;
} Ticking;

static void
ticking_free (gpointer data)
{
  g_autofree Ticking *self = data;

  g_clear_pointer (&self->ticked, thr_bitmap_free);
  thr_visibility_unref (self->visibility);
}

static gboolean
find_ticks (gpointer data, ThrJob *job, GError **error)
{
  Ticking *self = data;

  self->ticked = thr_ticks_select_type (self->visibility, self->type, thr_job_get_cancellable (job), error);
  return self->ticked != NULL;
}

static void
on_ticks_found (gpointer owner, gpointer data, const GError *error)
{
  Ticking *ticking = data;

  thr_event_lane_set_ticks (ticking->lane, g_steal_pointer (&ticking->ticked), ticking->serial);
  thr_lane_model_announce_change (THR_LANE_CATALOG (owner)->model);
}

/* One at a time: each changes the model, which leads here again. */
static void
update_event_lanes (ThrLaneCatalog *self)
{
  static const ThrJobClass class = { find_ticks, on_ticks_found, ticking_free };

  for (guint i = 0; self->events != NULL && i < self->events->children->len && self->ticking == NULL; i++)
    {
      ThrLane *lane = self->events->children->pdata[i];

      if (!lane->shown)
        thr_event_lane_set_ticks (lane, NULL, 0);
      else if (thr_event_lane_get_serial (lane) != self->serial)
        thr_job_start (
            &self->ticking, self, &class,
            g_memdup2 (&(Ticking){ thr_visibility_ref (thr_document_get_visibility (self->document)), lane,
                                   lane->type, self->serial },
                       sizeof (Ticking)));
    }
}

ThrLane *
thr_lane_catalog_get_event_lane (ThrLaneCatalog *self, guint32 type)
{
  for (guint i = 0; self->events != NULL && i < self->events->children->len; i++)
    if ((guint32) ((const ThrLane *) self->events->children->pdata[i])->type == type)
      return self->events->children->pdata[i];
  return NULL;
}

static void
add_event_lanes (ThrLaneCatalog *self, const ThrTrace *trace)
{
  for (guint type = 0; type < trace->types->len; type++)
    if (thr_trace_get_type (trace, type)->n_entries > 0)
      {
        self->events = thr_track_lanes_get_user_group (self->model, EVENTS_KEY, _ ("Events"));
        thr_lane_model_add (self->model, self->events, NULL,
                            thr_event_lane_new (trace, thr_trace_get_type (trace, type)));
      }
}

static void
take_usage (ThrLaneCatalog *self)
{
  thr_lane_model_set_visibility (self->model, thr_document_get_visibility (self->document));
}

static void
take_visibility (ThrLaneCatalog *self)
{
  self->serial++;
  take_usage (self);
}

static void
take_trace (ThrLaneCatalog *self)
{
  thr_lane_model_freeze (self->model);
  self->cpu_lanes = thr_track_lanes_add_cpus (self->model, thr_document_get_trace (self->document));
  add_event_lanes (self, thr_document_get_trace (self->document));
  take_visibility (self);
  thr_lane_model_thaw (self->model);
  if (thr_document_get_tracks (self->document) != NULL)
    on_tracks_ready (self);
}

ThrLaneCatalog *
thr_lane_catalog_new (ThrDocument *document)
{
  ThrLaneCatalog *self = g_object_new (THR_TYPE_LANE_CATALOG, NULL);

  self->document = g_object_ref (document);
  take_trace (self);
  thr_follow (self, document, "trace-changing", forget_trace);
  thr_follow (self, document, "trace-changed", take_trace);
  thr_follow (self, document, "tracks-ready", on_tracks_ready);
  thr_follow (self, document, "visibility-changed", take_visibility);
  thr_follow (self, document, "usage-completed", take_usage);
  thr_follow (self, self->model, "changed", update_event_lanes);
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

static gboolean
draws_track (const ThrLane *lane, const ThrPlace *place)
{
  const ThrPairs *pairs = thr_lane_get_pairs (lane);

  if (place->counter != NULL)
    return thr_lane_get_counter (lane) == place->counter;
  return (pairs != NULL ? pairs->track : thr_lane_get_slice_track (lane)) == place->track;
}

static ThrLane *
find_track_lane (const GPtrArray *lanes, const ThrPlace *place)
{
  ThrLane *found = NULL;

  for (guint i = 0; i < lanes->len && found == NULL; i++)
    {
      ThrLane *lane = lanes->pdata[i];

      if (thr_lane_is_group (lane))
        found = find_track_lane (lane->children, place);
      else if (draws_track (lane, place))
        found = lane;
    }
  return found;
}

ThrLane *
thr_lane_catalog_get_frequency_lane (ThrLaneCatalog *self, ThrCpuId cpu)
{
  const ThrTracks *tracks = thr_document_get_tracks (self->document);
  const ThrCounter *counter =
      tracks != NULL ? thr_tracks_find_cpu_counter (tracks, cpu, THR_COUNTER_CPU_FREQUENCY) : NULL;

  if (counter == NULL || self->cpu_lanes[cpu] == NULL)
    return NULL;
  return find_track_lane (self->cpu_lanes[cpu]->parent->children,
                          &(ThrPlace){ .counter = counter->twin != NULL ? counter->twin : counter });
}

ThrLane *
thr_lane_catalog_find_lane (ThrLaneCatalog *self, const ThrPlace *place)
{
  const ThrSliceTrack *track = place->track;
  ThrLane *lane = thr_lane_catalog_get_thread_lane (self, place->task);

  if (lane == NULL && track != NULL && track->owner.kind == THR_OWNER_THREAD
      && track->class->placement == THR_IN_THREAD_LANE)
    lane = thr_lane_catalog_get_thread_lane (self, track->owner.task);
  if (lane == NULL && (track != NULL || place->counter != NULL))
    lane = find_track_lane (thr_lane_model_get_lanes (self->model), place);
  if (lane == NULL && place->cpu != THR_PLACE_NO_CPU)
    lane = self->cpu_lanes[place->cpu];
  return lane;
}

/* Plots */

static gboolean
plots_are_alike (gconstpointer a, gconstpointer b)
{
  const ThrSavedPlot *first = &((const ThrPlot *) a)->choice, *second = &((const ThrPlot *) b)->choice;

  return first->source == second->source && g_str_equal (first->event, second->event)
         && g_str_equal (first->field, second->field)
         && g_strcmp0 (first->split_field, second->split_field) == 0;
}

/* The parts of a split plot have a heading of their own, and one scale, so that they can be compared. */
static void
add_plot_lanes (ThrLaneCatalog *self, ThrPlot *plot)
{
  const ThrSavedPlot *choice = &plot->choice;
  const char *event = strrchr (choice->event, '/') != NULL ? strrchr (choice->event, '/') + 1 : choice->event;
  g_autofree char *key = NULL, *title = NULL;
  ThrValueRange scale = { 0 };
  ThrLane *group;

  if (choice->split_field != NULL)
    {
      /* Translators: a plot of an event's field, split by another field: "sched_load_se.util by pid". */
      g_autofree char *name = g_strdup_printf (_ ("%s.%s by %s"), event, choice->field, choice->split_field);

      key = g_strdup_printf ("%u/" PLOTS_KEY "/%s/%s/%s", choice->source, choice->event, choice->field,
                             choice->split_field);
      title = thr_text_to_printable (thr_text_from_string (name));
    }
  group = thr_track_lanes_get_user_group (self->model, key != NULL ? key : PLOTS_KEY,
                                          title != NULL ? title : _ ("Plotted fields"));

  for (guint i = 0; i < plot->counters->len; i++)
    scale = thr_value_range_join (scale, ((const ThrCounter *) plot->counters->pdata[i])->range);
  for (guint i = 0; i < plot->counters->len; i++)
    {
      ThrLane *lane = thr_counter_lane_new (plot->counters->pdata[i]);
      const char *part = ((const ThrCounter *) plot->counters->pdata[i])->part;

      if (key != NULL)
        thr_counter_lane_set_scale (lane, scale);
      if (part != NULL)
        {
          g_free (lane->title);
          lane->title = g_strdup (part);
        }
      g_ptr_array_add (plot->lanes, thr_lane_model_add (self->model, group, NULL, lane));
    }
}

ThrLane *
thr_lane_catalog_show_plot (ThrLaneCatalog *self, ThrPlot *plot)
{
  guint position;

  thr_lane_model_freeze (self->model);
  if (g_ptr_array_find_with_equal_func (self->plots, plot, plots_are_alike, &position))
    plot = self->plots->pdata[position];
  else
    {
      g_ptr_array_add (self->plots, g_atomic_rc_box_acquire (plot));
      add_plot_lanes (self, plot);
    }
  for (guint i = 0; i < plot->lanes->len; i++)
    thr_lane_model_expose (self->model, plot->lanes->pdata[i]);
  thr_lane_model_thaw (self->model);
  return plot->lanes->pdata[0];
}

static gboolean
is_plot_shown (const ThrPlot *plot)
{
  for (guint i = 0; i < plot->lanes->len; i++)
    if (((const ThrLane *) plot->lanes->pdata[i])->shown)
      return TRUE;
  return FALSE;
}

/* Pairs */

static ThrLane *
ensure_pair_lane (ThrLaneCatalog *self, ThrPairs *pairs)
{
  g_autofree char *name = thr_pair_spec_format_key (pairs->spec);
  g_autofree char *key = thr_lane_make_key (NULL, "pairs", name, -1);
  ThrLane *lane = thr_lane_model_find (self->model, key);

  if (lane != NULL)
    return lane;
  return thr_lane_model_add (self->model,
                             thr_track_lanes_get_user_group (self->model, PAIRS_KEY, _ ("Event pairs")), NULL,
                             thr_pair_lane_new (pairs, g_steal_pointer (&key)));
}

void
thr_lane_catalog_set_pairs (ThrLaneCatalog *self, const GPtrArray *pairs)
{
  g_autoptr (GPtrArray) wanted = g_ptr_array_new ();
  const ThrLane *group;

  thr_lane_model_freeze (self->model);
  for (guint i = 0; i < pairs->len; i++)
    g_ptr_array_add (wanted, ensure_pair_lane (self, pairs->pdata[i]));

  group = thr_lane_model_find (self->model, PAIRS_KEY);
  for (guint i = 0; group != NULL && i < group->children->len; i++)
    thr_lane_model_set_shown (self->model, group->children->pdata[i],
                              g_ptr_array_find (wanted, group->children->pdata[i], NULL));
  thr_lane_model_thaw (self->model);
}

GPtrArray *
thr_lane_catalog_list_pairs (ThrLaneCatalog *self)
{
  const ThrLane *group = thr_lane_model_find (self->model, PAIRS_KEY);
  GPtrArray *pairs = g_ptr_array_new ();

  for (guint i = 0; group != NULL && i < group->children->len; i++)
    if (((const ThrLane *) group->children->pdata[i])->shown)
      g_ptr_array_add (pairs, thr_lane_get_pairs (group->children->pdata[i]));
  return pairs;
}

/* Saving and restoring */

void
thr_lane_catalog_save (ThrLaneCatalog *self, ThrWorkspace *workspace)
{
  g_autoptr (GPtrArray) pairs = thr_lane_catalog_list_pairs (self);

  if (self->wanted != NULL)
    thr_workspace_add_lanes (workspace, self->wanted);
  if (self->wanted != NULL || self->thread_lanes == NULL)
    return;

  thr_lane_model_save (self->model, workspace);
  for (guint i = 0; i < pairs->len; i++)
    g_ptr_array_add (workspace->pairs, thr_pair_spec_copy (((const ThrPairs *) pairs->pdata[i])->spec));
  for (guint i = 0; i < self->plots->len; i++)
    if (is_plot_shown (self->plots->pdata[i]))
      thr_workspace_add_plot (workspace, ((const ThrPlot *) self->plots->pdata[i])->choice);
}

typedef struct
{
  ThrTrace *trace;
  ThrWorkspace *wanted;
  GPtrArray *plots, *pairs;
} Restoration;

static void
restoration_free (gpointer data)
{
  g_autofree Restoration *self = data;

  g_ptr_array_unref (self->plots);
  g_ptr_array_unref (self->pairs);
  thr_workspace_free (self->wanted);
  thr_trace_unref (self->trace);
}

/* Fields and events that this recording lacks are skipped, as lanes that it lacks are. */
static gboolean
make_plots_and_pairs (gpointer data, ThrJob *job, GError **error)
{
  Restoration *self = data;

  for (guint i = 0; i < self->wanted->plots->len; i++)
    {
      ThrPlot *plot = thr_plot_new (self->trace, &g_array_index (self->wanted->plots, ThrSavedPlot, i));

      if (thr_plot_compute (plot, job, NULL))
        g_ptr_array_add (self->plots, plot);
      else
        thr_plot_unref (plot);
    }

  for (guint i = 0; i < self->wanted->pairs->len; i++)
    {
      g_autoptr (ThrPairs) pairs =
          thr_pairs_new (self->trace, self->wanted->pairs->pdata[i], thr_job_get_cancellable (job), NULL);

      if (pairs != NULL && pairs->track != NULL)
        g_ptr_array_add (self->pairs, g_steal_pointer (&pairs));
    }
  return TRUE;
}

static void
on_restored (gpointer owner, gpointer data, const GError *error)
{
  const Restoration *restoration = data;
  ThrLaneCatalog *self = owner;

  thr_lane_model_freeze (self->model);
  for (guint i = 0; i < restoration->plots->len; i++)
    thr_lane_catalog_show_plot (self, restoration->plots->pdata[i]);
  thr_lane_catalog_set_pairs (self, restoration->pairs);
  thr_lane_model_thaw (self->model);
  show_wanted_lanes (self);
}

static void
add_lane (ThrWorkspace *workspace, const ThrSource *source, const char *kind, const char *name, gint64 id)
{
  g_autofree char *key = thr_lane_make_key (source, kind, name, id);

  thr_workspace_add_lane (workspace, (ThrSavedLane){ key });
}

/* Naming its group too expands that. */
static void
add_task_lane (ThrWorkspace *workspace, const ThrTask *task)
{
  const ThrProcess *process = task->process;

  if (process != NULL)
    add_lane (workspace, task->source, "process", process->name != NULL ? process->name : THR_TASK_NO_NAME,
              process->pid);
  else
    add_lane (workspace, task->source, "group", "threads", -1);
  add_lane (workspace, task->source, "thread", task->name, MAX (task->pid, 0));
}

static void
add_chosen_lanes (ThrWorkspace *workspace, const ThrLaneChoice *choice, const ThrTrace *trace)
{
  for (guint i = 0; i < trace->n_cpus; i++)
    if (thr_lane_choice_has_cpu (choice, &trace->cpus[i]))
      {
        g_autofree char *number = g_strdup_printf ("%u", trace->cpus[i].number);

        add_lane (workspace, trace->cpus[i].source, "cpu", number, -1);
      }

  for (guint i = 0; i < trace->n_tasks; i++)
    if (thr_lane_choice_has_task (choice, &trace->tasks[i]))
      add_task_lane (workspace, &trace->tasks[i]);
}

void
thr_lane_catalog_restore (ThrLaneCatalog *self, const ThrWorkspace *workspace, const ThrLaneChoice *choice)
{
  static const ThrJobClass class = { make_plots_and_pairs, on_restored, restoration_free };
  ThrTrace *trace = thr_document_get_trace (self->document);

  thr_job_cancel (&self->restoring);
  g_clear_pointer (&self->wanted, thr_workspace_free);
  self->wanted = thr_workspace_new ();
  self->wanted->has_lanes = TRUE;
  if (workspace != NULL)
    thr_workspace_add_lanes (self->wanted, workspace);
  add_chosen_lanes (self->wanted, choice, trace);

  if (self->wanted->plots->len > 0 || self->wanted->pairs->len > 0)
    {
      Restoration restoration = { thr_trace_ref (trace), thr_workspace_new (),
                                  g_ptr_array_new_with_free_func (thr_plot_unref),
                                  g_ptr_array_new_with_free_func ((GDestroyNotify) thr_pairs_unref) };

      thr_workspace_add_lanes (restoration.wanted, self->wanted);
      thr_job_start (&self->restoring, self, &class, g_memdup2 (&restoration, sizeof restoration));
    }
  show_wanted_lanes (self);
}
