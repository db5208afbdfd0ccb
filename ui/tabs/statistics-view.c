/* Keeps the chosen statistic in step with the range that it covers. */

#include "ui/tabs/statistics-view.h"

#include "core/analysis/statistics.h"
#include "core/base/job.h"
#include "ui/signals.h"
#include "ui/tabs/table-pane.h"
#include "ui/widgets/entry-menu.h"

#include <glib/gi18n.h>

typedef struct
{
  const ThrStatistic *statistic;
  ThrStatisticsQuery query;
  ThrTable *table;
} Request;

struct _ThrStatisticsView
{
  AdwBin parent_instance;

  ThrTablePane *tables;

  ThrDocument *document;
  ThrScope *scope;
  ThrViewState *view_state;
  gboolean is_stale; /* what is shown, or on its way, is not what is wanted */
  ThrJob *computing;
};

G_DEFINE_FINAL_TYPE (ThrStatisticsView, thr_statistics_view, ADW_TYPE_BIN)

static void
request_free (gpointer data)
{
  Request *request = data;

  g_clear_pointer (&request->table, thr_table_unref);
  g_free ((guint8 *) request->query.tasks);
  thr_tracks_unref ((ThrTracks *) request->query.tracks);
  g_free (request);
}

static gboolean
compute (gpointer data, ThrJob *job, GError **error)
{
  Request *request = data;

  request->table =
      thr_statistic_compute (request->statistic, &request->query, thr_job_get_cancellable (job), error);
  return request->table != NULL;
}

static void
on_computed (gpointer owner, gpointer data, const GError *error)
{
  const Request *request = data;
  g_autofree char *caption = thr_statistics_query_describe (&request->query);
  ThrStatisticsView *self = owner;

  if (error == NULL)
    thr_table_pane_show_table (self->tables, request->table, caption);
  else
    thr_table_pane_show_message (self->tables, error->message);
}

static void
forget_request (ThrStatisticsView *self)
{
  thr_job_cancel (&self->computing);
  self->is_stale = TRUE;
}

static void
forget_trace (ThrStatisticsView *self)
{
  forget_request (self);
  thr_table_pane_clear (self->tables);
}

static void
start (ThrStatisticsView *self, Request *request)
{
  static const ThrJobClass class = { compute, on_computed, request_free };

  self->is_stale = FALSE;
  request->query.tasks =
      thr_filter_choose_tasks (thr_scope_get_filter (self->scope), request->query.tracks->trace);
  thr_tracks_ref ((ThrTracks *) request->query.tracks);
  thr_job_start (&self->computing, self, &class, g_memdup2 (request, sizeof *request));
}

static void
update (ThrStatisticsView *self)
{
  Request request = { thr_statistics[thr_table_pane_get_chosen (self->tables)] };
  const char *advice = thr_scope_get_listed_range (self->scope, &request.query.from, &request.query.to);

  if (!self->is_stale || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  if (advice != NULL)
    {
      thr_table_pane_show_message (self->tables, advice);
      return;
    }

  thr_table_pane_show_busy (self->tables);
  thr_document_build_tracks (self->document);
  request.query.tracks = thr_document_get_tracks (self->document);
  if (request.query.tracks != NULL)
    start (self, &request);
  else if (thr_document_get_tracks_error (self->document) != NULL)
    thr_table_pane_show_message (self->tables, thr_document_get_tracks_error (self->document)->message);
}

static void
renew (ThrStatisticsView *self)
{
  forget_request (self);
  update (self);
}

static void
on_row_activated (ThrStatisticsView *self, guint row)
{
  ThrPlace place =
      *(const ThrPlace *) thr_table_get_stored_row (thr_table_pane_get_table (self->tables), row);

  thr_view_state_begin_guiding (self->view_state);
  if (place.entry != THR_ENTRY_NONE)
    thr_view_state_select (self->view_state, place.entry);
  thr_view_state_show_place (self->view_state, &place);

  if (place.end > place.start)
    thr_view_state_frame (self->view_state, place.start, place.end);
  else
    thr_view_state_reveal (self->view_state, place.start);
  thr_view_state_end_guiding (self->view_state);
}

/* Rules for what the row is about. */
static GMenu *
create_row_menu (guint row, gpointer data)
{
  ThrStatisticsView *self = data;
  const ThrVisibility *visibility = thr_document_get_visibility (self->document);
  const ThrTrace *trace = visibility->trace;
  const ThrTable *table = thr_table_pane_get_table (self->tables);
  const ThrPlace *place = thr_table_get_stored_row (table, row);

  if (table->layout == &thr_event_statistic.layout && place->entry != THR_ENTRY_NONE)
    return thr_entry_menu_new (visibility, THR_TASK_NONE, thr_trace_get_entry_type_id (trace, place->entry),
                               -1);
  if (table->layout == &thr_cpu_statistic.layout)
    return thr_entry_menu_new (visibility, THR_TASK_NONE, -1, place->cpu);
  if (table->layout == &thr_process_statistic.layout && place->task != THR_TASK_NONE
      && trace->tasks[place->task].process != NULL)
    return thr_entry_menu_new_for_process (visibility, trace->tasks[place->task].process);
  if (table->layout == &thr_task_statistic.layout || table->layout == &thr_slice_statistic.layout)
    return thr_entry_menu_new (visibility, place->task, -1, -1);
  return NULL;
}

static GtkWidget *
create (ThrDocument *document, ThrViewState *view_state, ThrScope *scope)
{
  ThrStatisticsView *self = g_object_new (THR_TYPE_STATISTICS_VIEW, NULL);

  self->document = g_object_ref (document);
  self->scope = g_object_ref (scope);
  self->view_state = g_object_ref (view_state);
  thr_table_pane_set_row_menu_func (self->tables, create_row_menu, self);

  thr_follow (self, document, "trace-changing", forget_trace);
  thr_follow (self, document, "trace-changed", update);
  thr_follow (self, document, "tracks-ready", update);
  thr_follow (self, document, "tracks-failed", update);
  thr_follow (self, scope, "changed", renew);
  thr_follow (self, self->tables, "chosen", renew);
  thr_follow (self, self->tables, "row-activated", on_row_activated);
  return GTK_WIDGET (self);
}

static void
add_actions (GtkWidget *tab, GActionMap *map)
{
  ThrStatisticsView *self = THR_STATISTICS_VIEW (tab);

  thr_table_pane_add_action (self->tables, map, "statistics-table");
}

gboolean
thr_statistics_view_is_busy (ThrStatisticsView *self)
{
  return self->computing != NULL || thr_scope_is_settling (self->scope);
}

static void
thr_statistics_view_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (thr_statistics_view_parent_class)->map (widget);
  update (THR_STATISTICS_VIEW (widget));
}

/* This also comes before the view is disposed of. */
static void
thr_statistics_view_unmap (GtkWidget *widget)
{
  ThrStatisticsView *self = THR_STATISTICS_VIEW (widget);

  if (self->computing != NULL)
    forget_request (self);
  GTK_WIDGET_CLASS (thr_statistics_view_parent_class)->unmap (widget);
}

static void
thr_statistics_view_finalize (GObject *object)
{
  ThrStatisticsView *self = THR_STATISTICS_VIEW (object);

  g_object_unref (self->view_state);
  g_object_unref (self->scope);
  g_object_unref (self->document);
  G_OBJECT_CLASS (thr_statistics_view_parent_class)->finalize (object);
}

static void
thr_statistics_view_class_init (ThrStatisticsViewClass *class)
{
  G_OBJECT_CLASS (class)->finalize = thr_statistics_view_finalize;
  GTK_WIDGET_CLASS (class)->map = thr_statistics_view_map;
  GTK_WIDGET_CLASS (class)->unmap = thr_statistics_view_unmap;
}

static void
thr_statistics_view_init (ThrStatisticsView *self)
{
  self->is_stale = TRUE;
  self->tables = g_object_new (THR_TYPE_TABLE_PANE, NULL);
  for (guint i = 0; i < THR_N_STATISTICS; i++)
    thr_table_pane_add_layout (self->tables, &thr_statistics[i]->layout);

  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->tables));
}

const ThrTabClass thr_statistics_tab = { "statistics", N_ ("Statistics"), create, add_actions };
