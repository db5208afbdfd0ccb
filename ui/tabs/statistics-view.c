/* Keeps the chosen statistic in step with the range that it covers. */

#include "ui/tabs/statistics-view.h"

#include "core/analysis/statistics.h"
#include "core/base/job.h"
#include "ui/signals.h"
#include "ui/tabs/table-pane.h"
#include "ui/widgets/accessible-names.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/entry-menu.h"

#include <glib/gi18n.h>

/* A range that is being dragged is added up once it has rested for this long. */
#define SETTLE_MS 120

typedef enum
{
  RANGE_WHOLE,
  RANGE_VISIBLE,
  RANGE_MARKERS,
  N_RANGES
} Range;

static const struct
{
  const char *key, *label;
} ranges[N_RANGES] = {
  [RANGE_WHOLE] = { "whole", N_ ("Whole Trace") },
  [RANGE_VISIBLE] = { "visible", N_ ("Visible Range") },
  [RANGE_MARKERS] = { "markers", N_ ("Between Markers") },
};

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
  GtkDropDown *range;

  ThrDocument *document;
  ThrViewState *view_state;
  Request request; /* what is shown, or on its way; all zeros for nothing */
  ThrJob *computing;
  guint settle_source;
};

G_DEFINE_FINAL_TYPE (ThrStatisticsView, thr_statistics_view, ADW_TYPE_BIN)

static void
request_free (gpointer data)
{
  Request *request = data;

  g_clear_pointer (&request->table, thr_table_unref);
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
  self->request = (Request){ NULL };
}

static void
forget_trace (ThrStatisticsView *self)
{
  forget_request (self);
  thr_table_pane_clear (self->tables);
}

static void
start (ThrStatisticsView *self, const Request *request)
{
  static const ThrJobClass class = { compute, on_computed, request_free };

  self->request = *request;
  thr_tracks_ref ((ThrTracks *) request->query.tracks);
  thr_job_start (&self->computing, self, &class, g_memdup2 (request, sizeof *request));
}

/* Returns FALSE if a marker is missing. */
static gboolean
get_range (ThrStatisticsView *self, ThrTime *from, ThrTime *to)
{
  Range range = gtk_drop_down_get_selected (self->range);

  *from = G_MININT64;
  *to = G_MAXINT64;
  if (range == RANGE_VISIBLE)
    thr_view_state_get_range (self->view_state, from, to);
  return range != RANGE_MARKERS || thr_view_state_get_marked_interval (self->view_state, from, to);
}

static void
update (ThrStatisticsView *self)
{
  Request request = { thr_statistics[thr_table_pane_get_chosen (self->tables)] };
  gboolean has_range = get_range (self, &request.query.from, &request.query.to);

  g_clear_handle_id (&self->settle_source, g_source_remove);
  if (!gtk_widget_get_mapped (GTK_WIDGET (self))
      || (has_range && request.statistic == self->request.statistic
          && request.query.from == self->request.query.from && request.query.to == self->request.query.to))
    return;

  forget_request (self);
  if (!has_range)
    {
      thr_table_pane_show_message (
          self->tables, _ ("Set markers A and B, with Ctrl+drag in the graph or the keys 1 and 2"));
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

static gboolean
on_settled (gpointer data)
{
  ThrStatisticsView *self = data;

  self->settle_source = 0;
  update (self);
  return G_SOURCE_REMOVE;
}

static void
on_moved (ThrStatisticsView *self)
{
  g_clear_handle_id (&self->settle_source, g_source_remove);
  if (gtk_widget_get_mapped (GTK_WIDGET (self)) && gtk_drop_down_get_selected (self->range) != RANGE_WHOLE)
    self->settle_source = g_timeout_add (SETTLE_MS, on_settled, self);
}

static void
on_row_activated (ThrStatisticsView *self, guint row)
{
  ThrPlace place =
      *(const ThrPlace *) thr_table_get_stored_row (thr_table_pane_get_table (self->tables), row);
  ThrTime from, to;

  thr_view_state_get_range (self->view_state, &from, &to);
  if (place.entry != THR_ENTRY_NONE)
    thr_view_state_select (self->view_state, place.entry);
  thr_view_state_show_place (self->view_state, &place);

  /* To leave the visible range would change the table under the pointer. */
  if (gtk_drop_down_get_selected (self->range) == RANGE_VISIBLE)
    thr_view_state_set_range (self->view_state, from, to);
  else if (place.end > place.start)
    thr_view_state_frame (self->view_state, place.start, place.end);
  else
    thr_view_state_reveal (self->view_state, place.start);
}

/* Rules for what the row is about. */
static GMenu *
create_row_menu (guint row, gpointer data)
{
  ThrStatisticsView *self = data;
  const ThrTrace *trace = thr_document_get_trace (self->document);
  const ThrTable *table = thr_table_pane_get_table (self->tables);
  const ThrPlace *place = thr_table_get_stored_row (table, row);

  if (table->layout == &thr_event_statistic.layout && place->entry != THR_ENTRY_NONE)
    return thr_entry_menu_new (trace, THR_TASK_NONE, thr_trace_get_entry_type_id (trace, place->entry), -1);
  if (table->layout == &thr_cpu_statistic.layout)
    return thr_entry_menu_new (trace, THR_TASK_NONE, -1, place->cpu);
  if (table->layout == &thr_task_statistic.layout || table->layout == &thr_slice_statistic.layout)
    return thr_entry_menu_new (trace, place->task, -1, -1);
  return NULL;
}

static GtkWidget *
create (ThrDocument *document, ThrViewState *view_state)
{
  ThrStatisticsView *self = g_object_new (THR_TYPE_STATISTICS_VIEW, NULL);

  self->document = g_object_ref (document);
  self->view_state = g_object_ref (view_state);
  thr_table_pane_set_row_menu_func (self->tables, create_row_menu, self);

  thr_follow (self, document, "trace-changing", forget_trace);
  thr_follow (self, document, "trace-changed", update);
  thr_follow (self, document, "tracks-ready", update);
  thr_follow (self, document, "tracks-failed", update);
  thr_follow (self, view_state, "range-changed", on_moved);
  thr_follow (self, view_state, "markers-changed", on_moved);
  thr_follow (self, self->range, "notify::selected", update);
  thr_follow (self, self->tables, "chosen", update);
  thr_follow (self, self->tables, "row-activated", on_row_activated);
  return GTK_WIDGET (self);
}

static void
choose_range (ThrStatisticsView *self, GVariant *key)
{
  for (Range range = 0; range < N_RANGES; range++)
    if (g_str_equal (ranges[range].key, g_variant_get_string (key, NULL)))
      gtk_drop_down_set_selected (self->range, range);
}

static void
add_actions (GtkWidget *tab, GActionMap *map)
{
  ThrStatisticsView *self = THR_STATISTICS_VIEW (tab);

  thr_action_map_add (map, "statistics-range", "s", G_CALLBACK (choose_range), self);
  thr_table_pane_add_action (self->tables, map, "statistics-table");
}

gboolean
thr_statistics_view_is_busy (ThrStatisticsView *self)
{
  return self->computing != NULL || self->settle_source != 0;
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

  g_clear_handle_id (&self->settle_source, g_source_remove);
  if (self->computing != NULL)
    forget_request (self);
  GTK_WIDGET_CLASS (thr_statistics_view_parent_class)->unmap (widget);
}

static void
thr_statistics_view_finalize (GObject *object)
{
  ThrStatisticsView *self = THR_STATISTICS_VIEW (object);

  g_object_unref (self->view_state);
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
  const char *labels[N_RANGES + 1] = { NULL };

  for (Range range = 0; range < N_RANGES; range++)
    labels[range] = _ (ranges[range].label);
  self->range = GTK_DROP_DOWN (gtk_drop_down_new_from_strings (labels));
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->range), _ ("Range"));
  thr_drop_down_set_name (self->range, _ ("Range"));

  self->tables = g_object_new (THR_TYPE_TABLE_PANE, NULL);
  for (guint i = 0; i < THR_N_STATISTICS; i++)
    thr_table_pane_add_layout (self->tables, &thr_statistics[i]->layout);
  thr_table_pane_add_control (self->tables, GTK_WIDGET (self->range));
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->tables));
}

const ThrTabClass thr_statistics_tab = { "statistics", N_ ("Statistics"), create, add_actions };
