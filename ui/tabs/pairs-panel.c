/* Follows the lanes of pairs, and leads from their figures to the timeline. */

#include "ui/tabs/pairs-panel.h"

#include "ui/graph/lanes/pair.h"
#include "ui/graph/time-axis.h"
#include "ui/widgets/accessible-names.h"
#include "ui/widgets/histogram.h"
#include "ui/widgets/list-models.h"
#include "ui/widgets/table-view.h"

#include <glib/gi18n.h>

struct _ThrPairsPanel
{
  GtkBox parent_instance;

  GtkDropDown *choice;
  GtkLabel *summary, *unmatched;
  GtkBox *results;
  ThrHistogramView *histogram;
  ThrTableView *table;

  ThrDocument *document;
  ThrViewState *view_state;
  ThrGraph *graph;
  GPtrArray *lanes; /* for each choice */
};

enum
{
  COLUMN_DURATION,
  COLUMN_START,
  COLUMN_VALUE,
};

static const ThrTableViewColumn columns[] = {
  [COLUMN_DURATION] = { N_ ("Duration"), THR_CELL_DURATION },
  [COLUMN_START] = { N_ ("Start"), THR_CELL_TIME },
  /* Translators: the value that the start and the end have in their matching field. */
  [COLUMN_VALUE] = { N_ ("Matched Value"), THR_CELL_TEXT },
};

G_DEFINE_FINAL_TYPE (ThrPairsPanel, thr_pairs_panel, GTK_TYPE_BOX)

static ThrLaneModel *
get_model (ThrPairsPanel *self)
{
  return thr_lane_catalog_get_model (thr_graph_get_catalog (self->graph));
}

/* NULL if there is none. */
static ThrLane *
get_lane (ThrPairsPanel *self)
{
  guint position = gtk_drop_down_get_selected (self->choice);

  return position < self->lanes->len ? g_ptr_array_index (self->lanes, position) : NULL;
}

static void
fill_cell (gpointer data, guint row, guint column, ThrCell *cell)
{
  const ThrPairs *pairs = data;
  const ThrPair *pair = &g_array_index (pairs->longest, ThrPair, row);

  if (column == COLUMN_VALUE)
    cell->text = thr_pairs_get_value (pairs, pair);
  else
    cell->number = column == COLUMN_START ? thr_trace_get_entry_time (pairs->trace, pair->start)
                                          : thr_pairs_get_duration (pairs, pair);
}

static char *
format_summary (const ThrDurationSummary *summary, ThrTimeUnit unit)
{
  g_autofree char *median = thr_time_format_duration (unit, summary->p50);
  g_autofree char *p99 = thr_time_format_duration (unit, summary->p99);
  g_autofree char *max = thr_time_format_duration (unit, summary->max);

  /* Translators: each %s is a duration, and p99 is the 99th percentile. */
  return g_strdup_printf (ngettext ("%'u pair · median %s · p99 %s · longest %s",
                                    "%'u pairs · median %s · p99 %s · longest %s", summary->count),
                          (guint) summary->count, median, p99, max);
}

static char *
format_unmatched (const ThrPairs *pairs)
{
  GString *text = g_string_new (NULL);

  g_string_append_printf (text,
                          ngettext ("%'u unmatched start", "%'u unmatched starts", pairs->n_unmatched_starts),
                          pairs->n_unmatched_starts);
  g_string_append (text, " · ");
  g_string_append_printf (text, ngettext ("%'u unmatched end", "%'u unmatched ends", pairs->n_unmatched_ends),
                          pairs->n_unmatched_ends);
  if (pairs->n_left_out > 0)
    g_string_append_printf (g_string_append (text, " · "),
                            ngettext ("%'u pair has no room in the lane",
                                      "%'u pairs have no room in the lane", pairs->n_left_out),
                            pairs->n_left_out);
  return g_string_free (text, FALSE);
}

static void
on_choice_changed (ThrPairsPanel *self)
{
  g_autofree char *summary = NULL;
  g_autofree char *unmatched = NULL;
  ThrPairs *pairs;

  if (get_lane (self) == NULL)
    return;

  pairs = thr_pair_lane_get_pairs (get_lane (self));
  summary = format_summary (&pairs->summary, pairs->trace->time_unit);
  unmatched = format_unmatched (pairs);
  gtk_label_set_text (self->summary, summary);
  gtk_label_set_text (self->unmatched, unmatched);
  thr_histogram_view_set (self->histogram, &pairs->histogram, pairs->trace->time_unit);
  thr_table_view_set_time_unit (self->table, pairs->trace->time_unit);
  thr_table_view_set_rows (self->table, pairs->longest->len, fill_cell, thr_pairs_ref (pairs),
                           (GDestroyNotify) thr_pairs_unref);
}

static void
choose (ThrPairsPanel *self, const ThrLane *lane)
{
  guint position;

  if (g_ptr_array_find (self->lanes, lane, &position))
    gtk_drop_down_set_selected (self->choice, position);
}

static char *
name_choice (const ThrLane *lane)
{
  g_autofree char *fields = thr_pair_spec_format_fields (thr_pair_lane_get_pairs (lane)->spec);

  /* Translators: two events and their matching field, as in "issue → complete, by sector". */
  return fields != NULL ? g_strdup_printf (_ ("%s, by %s"), lane->title, fields) : g_strdup (lane->title);
}

static gboolean
are_same_lanes (const GPtrArray *a, const GPtrArray *b)
{
  return a->len == b->len && (a->len == 0 || memcmp (a->pdata, b->pdata, a->len * sizeof *a->pdata) == 0);
}

static void
update_choices (ThrPairsPanel *self)
{
  g_autoptr (GPtrArray) lanes = thr_pair_lanes_list (get_model (self));
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);
  const ThrLane *chosen = get_lane (self);

  gtk_widget_set_visible (GTK_WIDGET (self), lanes->len > 0);
  if (are_same_lanes (lanes, self->lanes))
    return;

  g_ptr_array_unref (self->lanes);
  self->lanes = g_ptr_array_ref (lanes);
  for (guint i = 0; i < lanes->len; i++)
    gtk_string_list_take (names, name_choice (lanes->pdata[i]));
  gtk_drop_down_set_model (self->choice, G_LIST_MODEL (names));
  choose (self, chosen);
  on_choice_changed (self);
}

static void
go_to (ThrPairsPanel *self, const ThrPair *pair)
{
  const ThrVisibility *visibility = thr_document_get_visibility (self->document);
  const ThrTrace *trace = visibility->trace;

  thr_view_state_select (self->view_state, thr_visibility_find_nearest_listed (visibility, pair->start));
  thr_view_state_frame (self->view_state, thr_trace_get_entry_time (trace, pair->start),
                        thr_trace_get_entry_time (trace, pair->end));
  thr_time_markers_set_interval (self->view_state, thr_trace_get_entry_time (trace, pair->start),
                                 thr_trace_get_entry_time (trace, pair->end));
  if (!thr_graph_show_bar (self->graph, get_lane (self), thr_trace_get_entry_time (trace, pair->start),
                           thr_trace_get_entry_time (trace, pair->end)))
    thr_graph_show_lane (self->graph, get_lane (self));
}

static void
on_row_activated (ThrPairsPanel *self, guint row)
{
  if (get_lane (self) != NULL)
    go_to (self, &g_array_index (thr_pair_lane_get_pairs (get_lane (self))->longest, ThrPair, row));
}

static void
on_bucket_activated (ThrPairsPanel *self, guint bucket)
{
  const ThrPairs *pairs = get_lane (self) != NULL ? thr_pair_lane_get_pairs (get_lane (self)) : NULL;

  if (pairs == NULL || pairs->histogram.counts[bucket] == 0)
    return;
  thr_table_view_select_row (self->table, THR_ROW_NONE);
  go_to (self, &pairs->longest_in_bucket[bucket]);
}

static void
on_remove_clicked (ThrPairsPanel *self)
{
  if (get_lane (self) != NULL)
    thr_lane_model_set_shown (get_model (self), get_lane (self), FALSE);
}

void
thr_pairs_panel_go_to_longest (ThrPairsPanel *self)
{
  if (get_lane (self) == NULL)
    return;
  thr_table_view_select_row (self->table, 0);
  on_row_activated (self, 0);
}

void
thr_pairs_panel_show_lane (ThrPairsPanel *self, ThrLane *lane)
{
  thr_graph_show_lane (self->graph, lane);
  choose (self, lane);
}

static void
thr_pairs_panel_dispose (GObject *object)
{
  ThrPairsPanel *self = THR_PAIRS_PANEL (object);

  g_ptr_array_set_size (self->lanes, 0);
  g_clear_object (&self->graph);
  g_clear_object (&self->view_state);
  g_clear_object (&self->document);

  G_OBJECT_CLASS (thr_pairs_panel_parent_class)->dispose (object);
}

static void
thr_pairs_panel_finalize (GObject *object)
{
  g_ptr_array_unref (THR_PAIRS_PANEL (object)->lanes);

  G_OBJECT_CLASS (thr_pairs_panel_parent_class)->finalize (object);
}

static void
thr_pairs_panel_class_init (ThrPairsPanelClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = thr_pairs_panel_dispose;
  G_OBJECT_CLASS (class)->finalize = thr_pairs_panel_finalize;

  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/tabs/pairs-panel.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrPairsPanel, choice);
  gtk_widget_class_bind_template_child (widget_class, ThrPairsPanel, summary);
  gtk_widget_class_bind_template_child (widget_class, ThrPairsPanel, unmatched);
  gtk_widget_class_bind_template_child (widget_class, ThrPairsPanel, results);
  gtk_widget_class_bind_template_callback (widget_class, on_choice_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_remove_clicked);
}

static void
thr_pairs_panel_init (ThrPairsPanel *self)
{
  self->lanes = g_ptr_array_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
  thr_drop_down_shorten_choices (self->choice);
  thr_drop_down_set_name (self->choice, _ ("Paired events"));

  self->histogram = thr_histogram_view_new (_ ("Durations of the pairs"));
  g_object_set (self->histogram, "vexpand", TRUE, "margin-top", 6, NULL);
  gtk_box_append (GTK_BOX (gtk_widget_get_parent (GTK_WIDGET (self->summary))), GTK_WIDGET (self->histogram));
  g_signal_connect_swapped (self->histogram, "bucket-activated", G_CALLBACK (on_bucket_activated), self);

  self->table = thr_table_view_new (_ ("Longest pairs"), columns, G_N_ELEMENTS (columns));
  thr_table_view_sort_by (self->table, COLUMN_DURATION);
  gtk_box_append (self->results, GTK_WIDGET (self->table));
  g_signal_connect_swapped (self->table, "row-activated", G_CALLBACK (on_row_activated), self);
}

ThrPairsPanel *
thr_pairs_panel_new (ThrDocument *document, ThrViewState *view_state, ThrGraph *graph)
{
  ThrPairsPanel *self = g_object_new (THR_TYPE_PAIRS_PANEL, NULL);

  self->document = g_object_ref (document);
  self->view_state = g_object_ref (view_state);
  self->graph = g_object_ref (graph);
  g_signal_connect_object (get_model (self), "changed", G_CALLBACK (update_choices), self, G_CONNECT_SWAPPED);
  update_choices (self);
  return self;
}
