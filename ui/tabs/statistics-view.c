/* Keeps the chosen statistic in step with the range that it covers. */

#include "ui/tabs/statistics-view.h"

#include "ui/graph/lanes/lanes.h"
#include "ui/graph/time-axis.h"
#include "ui/tabs/sheet-view.h"
#include "ui/widgets/accessible-names.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/entry-menu.h"

#include <glib/gi18n.h>

/* Looks a place's counter, thread or CPU up among the lanes. */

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
} Request;

struct _ThrStatisticsView
{
  AdwBin parent_instance;

  ThrSheetView *sheets;
  GtkDropDown *range;

  ThrDocument *document;
  ThrViewState *view_state;
  Request request;           /* what is shown, or on its way; all zeros for nothing */
  GCancellable *cancellable; /* while it is on its way */
  guint settle_source;
};

static guint place_shown_signal;

G_DEFINE_FINAL_TYPE (ThrStatisticsView, thr_statistics_view, ADW_TYPE_BIN)

static void
request_free (gpointer data)
{
  Request *request = data;

  thr_tracks_unref ((ThrTracks *) request->query.tracks);
  g_free (request);
}

static void
compute (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Request *request = data;
  GError *error = NULL;
  ThrSheet *sheet = thr_statistic_compute (request->statistic, &request->query, cancellable, &error);

  if (sheet != NULL)
    g_task_return_pointer (task, sheet, (GDestroyNotify) thr_sheet_unref);
  else
    g_task_return_error (task, error);
}

static void
on_computed (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (ThrSheet) sheet = g_task_propagate_pointer (G_TASK (result), &error);
  g_autofree char *caption = NULL;
  ThrStatisticsView *self = data;

  /* Then the view may be gone. */
  if (g_cancellable_is_cancelled (g_task_get_cancellable (G_TASK (result))))
    return;

  g_clear_object (&self->cancellable);
  if (sheet == NULL)
    {
      thr_sheet_view_show_message (self->sheets, error->message);
      return;
    }

  caption = thr_statistics_query_describe (&self->request.query);
  thr_sheet_view_show_sheet (self->sheets, sheet, caption);
}

static void
forget_request (ThrStatisticsView *self)
{
  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  self->request = (Request){ NULL };
}

static void
start (ThrStatisticsView *self, const Request *request)
{
  g_autoptr (GTask) task = NULL;

  self->request = *request;
  self->cancellable = g_cancellable_new ();
  task = g_task_new (NULL, self->cancellable, on_computed, self);
  thr_tracks_ref ((ThrTracks *) request->query.tracks);
  g_task_set_task_data (task, g_memdup2 (request, sizeof *request), request_free);
  g_task_run_in_thread (task, compute);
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
  return range != RANGE_MARKERS || thr_time_markers_get_interval (self->view_state, from, to);
}

static void
update (ThrStatisticsView *self)
{
  Request request = { thr_statistics[thr_sheet_view_get_chosen (self->sheets)] };
  gboolean has_range = get_range (self, &request.query.from, &request.query.to);

  g_clear_handle_id (&self->settle_source, g_source_remove);
  if (!gtk_widget_get_mapped (GTK_WIDGET (self))
      || (has_range && request.statistic == self->request.statistic
          && request.query.from == self->request.query.from && request.query.to == self->request.query.to))
    return;

  forget_request (self);
  if (!has_range)
    {
      thr_sheet_view_show_message (
          self->sheets, _ ("Set markers A and B, with Ctrl+drag in the graph or the keys 1 and 2"));
      return;
    }

  thr_sheet_view_show_busy (self->sheets);
  thr_document_build_tracks (self->document);
  request.query.tracks = thr_document_get_tracks (self->document);
  if (request.query.tracks != NULL)
    start (self, &request);
  else if (thr_document_get_tracks_error (self->document) != NULL)
    thr_sheet_view_show_message (self->sheets, thr_document_get_tracks_error (self->document)->message);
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
  ThrPlace place = *(const ThrPlace *) thr_sheet_get_row (thr_sheet_view_get_sheet (self->sheets), row);
  ThrTime from, to;

  thr_view_state_get_range (self->view_state, &from, &to);
  if (place.entry != THR_ENTRY_NONE)
    thr_view_state_select (self->view_state, place.entry);
  g_signal_emit (self, place_shown_signal, 0, &place);

  /* To leave the visible range would change the table under the pointer. */
  if (gtk_drop_down_get_selected (self->range) == RANGE_VISIBLE)
    thr_view_state_set_range (self->view_state, from, to);
  else if (place.end > place.start)
    thr_view_state_frame (self->view_state, place.start, place.end);
  else
    thr_view_state_reveal (self->view_state, place.start);
}

static const ThrTask *
get_row_task (const ThrSheet *sheet, guint row, gpointer trace)
{
  const ThrPlace *place = thr_sheet_get_row (sheet, row);

  return sheet->layout == &thr_task_statistic.layout ? &((const ThrTrace *) trace)->tasks[place->task] : NULL;
}

/* Rules for what the row is about. */
static GMenu *
create_row_menu (guint row, gpointer data)
{
  ThrStatisticsView *self = data;
  const ThrTrace *trace = thr_document_get_trace (self->document);
  const ThrSheet *sheet = thr_sheet_view_get_sheet (self->sheets);
  const ThrPlace *place = thr_sheet_get_row (sheet, row);

  if (sheet->layout == &thr_event_statistic.layout && place->entry != THR_ENTRY_NONE)
    return thr_entry_menu_new (trace, THR_TASK_NONE, thr_trace_get_entry_type_id (trace, place->entry), -1);
  if (sheet->layout == &thr_cpu_statistic.layout)
    return thr_entry_menu_new (trace, THR_TASK_NONE, -1, place->cpu);
  if (sheet->layout == &thr_task_statistic.layout || sheet->layout == &thr_slice_statistic.layout)
    return thr_entry_menu_new (trace, place->task, -1, -1);
  return NULL;
}

GtkWidget *
thr_statistics_view_new (ThrDocument *document, ThrViewState *view_state)
{
  ThrStatisticsView *self = g_object_new (THR_TYPE_STATISTICS_VIEW, NULL);

  self->document = g_object_ref (document);
  self->view_state = g_object_ref (view_state);
  thr_sheet_view_set_task_func (self->sheets, get_row_task, thr_document_get_trace (document));
  thr_sheet_view_set_row_menu_func (self->sheets, create_row_menu, self);

  g_signal_connect_object (document, "tracks-ready", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "tracks-failed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (view_state, "range-changed", G_CALLBACK (on_moved), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (view_state, "markers-changed", G_CALLBACK (on_moved), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->range, "notify::selected", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->sheets, "chosen", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->sheets, "row-activated", G_CALLBACK (on_row_activated), self,
                           G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}

static void
choose_range (ThrStatisticsView *self, GVariant *key)
{
  for (Range range = 0; range < N_RANGES; range++)
    if (g_str_equal (ranges[range].key, g_variant_get_string (key, NULL)))
      gtk_drop_down_set_selected (self->range, range);
}

void
thr_statistics_view_add_actions (ThrStatisticsView *self, GActionMap *map)
{
  thr_action_map_add (map, "statistics-range", "s", G_CALLBACK (choose_range), self);
  thr_sheet_view_add_action (self->sheets, map, "statistics-table");
}

gboolean
thr_statistics_view_is_busy (ThrStatisticsView *self)
{
  return self->cancellable != NULL || self->settle_source != 0;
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
  if (self->cancellable != NULL)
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
  place_shown_signal = g_signal_new ("place-shown", THR_TYPE_STATISTICS_VIEW, G_SIGNAL_RUN_LAST, 0, NULL,
                                     NULL, NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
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

  self->sheets = g_object_new (THR_TYPE_SHEET_VIEW, NULL);
  for (guint i = 0; i < THR_N_STATISTICS; i++)
    thr_sheet_view_add_layout (self->sheets, &thr_statistics[i]->layout);
  thr_sheet_view_add_control (self->sheets, GTK_WIDGET (self->range));
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->sheets));
}
