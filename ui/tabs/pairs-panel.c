/* Follows the pairs of the view state, and leads from their figures to the timeline. */

#include "ui/tabs/pairs-panel.h"

#include "core/base/job.h"
#include "ui/dialogs/pairs-dialog.h"
#include "ui/signals.h"
#include "ui/widgets/accessible-names.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/dialogs.h"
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
  ThrScope *scope;
  ThrViewState *view_state;
  GPtrArray *choices; /* ThrPairs, for each item of `choice` */
  ThrPairs *shown;    /* those of the chosen ones that are in the scope, or NULL */
  ThrJob *narrowing;
};

G_DEFINE_FINAL_TYPE (ThrPairsPanel, thr_pairs_panel, GTK_TYPE_BOX)

/* NULL if there are none. */
static ThrPairs *
get_pairs (ThrPairsPanel *self)
{
  guint position = gtk_drop_down_get_selected (self->choice);

  return position < self->choices->len ? g_ptr_array_index (self->choices, position) : NULL;
}

/* @pairs may be NULL. */
static void
show_pairs (ThrPairsPanel *self, ThrPairs *pairs, const char *notice)
{
  g_autoptr (ThrTable) table = pairs != NULL ? thr_pairs_tabulate (pairs) : NULL;
  g_autofree char *summary = pairs != NULL ? thr_pairs_describe_durations (pairs) : NULL;
  g_autofree char *unmatched = pairs != NULL ? thr_pairs_describe_unmatched (pairs) : NULL;
  g_autoptr (ThrPairs) old = self->shown;

  self->shown = pairs != NULL ? thr_pairs_ref (pairs) : NULL;
  thr_table_view_set_table (self->table, table);
  gtk_label_set_text (self->summary, pairs != NULL ? summary : notice);
  gtk_label_set_text (self->unmatched, pairs != NULL ? unmatched : "");
  thr_histogram_view_set (self->histogram, pairs != NULL ? &pairs->histogram : &(ThrHistogram){ 0 },
                          thr_document_get_trace (self->document)->time_unit);
}

typedef struct
{
  ThrPairs *all, *narrowed;
  ThrTime from, to;
  guint8 *tasks;
} Narrowing;

static void
narrowing_free (gpointer data)
{
  g_autofree Narrowing *work = data;

  thr_pairs_unref (work->all);
  g_clear_pointer (&work->narrowed, thr_pairs_unref);
  g_free (work->tasks);
}

static gboolean
narrow (gpointer data, ThrJob *job, GError **error)
{
  Narrowing *work = data;

  work->narrowed =
      thr_pairs_narrow (work->all, work->from, work->to, work->tasks, thr_job_get_cancellable (job), error);
  return work->narrowed != NULL;
}

static void
on_narrowed (gpointer self, gpointer data, const GError *error)
{
  show_pairs (self, ((Narrowing *) data)->narrowed, error != NULL ? error->message : NULL);
}

static void
on_choice_changed (ThrPairsPanel *self)
{
  static const ThrJobClass class = { narrow, on_narrowed, narrowing_free };
  Narrowing work = { get_pairs (self) };
  g_autofree guint8 *tasks = NULL;
  const char *advice = thr_scope_get_listed_range (self->scope, &work.from, &work.to);

  thr_job_cancel (&self->narrowing);
  if (work.all == NULL || advice != NULL || work.all->trace != thr_document_get_trace (self->document))
    {
      show_pairs (self, NULL, advice != NULL ? advice : "");
      return;
    }

  tasks = thr_filter_choose_tasks (thr_scope_get_filter (self->scope), work.all->trace);
  if (work.from == G_MININT64 && work.to == G_MAXINT64 && memchr (tasks, 0, work.all->trace->n_tasks) == NULL)
    show_pairs (self, work.all, NULL);
  else
    {
      show_pairs (self, NULL, _ ("Adding up…"));
      thr_pairs_ref (work.all);
      work.tasks = g_steal_pointer (&tasks);
      thr_job_start (&self->narrowing, self, &class, g_memdup2 (&work, sizeof work));
    }
}

static void
choose (ThrPairsPanel *self, const ThrPairs *like)
{
  g_autofree char *wanted = thr_pair_spec_format_key (like->spec);

  for (guint i = 0; i < self->choices->len; i++)
    {
      g_autofree char *key = thr_pair_spec_format_key (((const ThrPairs *) self->choices->pdata[i])->spec);

      if (g_str_equal (key, wanted))
        gtk_drop_down_set_selected (self->choice, i);
    }
}

static char *
name_choice (const ThrPairs *pairs)
{
  g_autofree char *events = thr_pair_spec_format_events (pairs->spec);
  g_autofree char *fields = thr_pair_spec_format_fields (pairs->spec);

  /* Translators: two events and their matching field, as in "issue → complete, by sector". */
  return fields != NULL ? g_strdup_printf (_ ("%s, by %s"), events, fields) : g_steal_pointer (&events);
}

static void
update_choices (ThrPairsPanel *self)
{
  const GPtrArray *all = thr_view_state_get_pairs (self->view_state);
  g_autoptr (ThrPairs) chosen = get_pairs (self) != NULL ? thr_pairs_ref (get_pairs (self)) : NULL;
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);

  g_ptr_array_set_size (self->choices, 0);
  for (guint i = 0; i < all->len; i++)
    {
      g_ptr_array_add (self->choices, thr_pairs_ref (all->pdata[i]));
      gtk_string_list_take (names, name_choice (all->pdata[i]));
    }

  gtk_widget_set_visible (GTK_WIDGET (self), all->len > 0);
  gtk_drop_down_set_model (self->choice, G_LIST_MODEL (names));
  if (chosen != NULL)
    choose (self, chosen);
  on_choice_changed (self);
}

static void
show_lane (ThrPairsPanel *self, ThrTime start, ThrTime end)
{
  thr_view_state_show_place (self->view_state, &(ThrPlace){ start, end, THR_ENTRY_NONE, THR_TASK_NONE,
                                                            THR_PLACE_NO_CPU, get_pairs (self)->track });
}

static void
go_to (ThrPairsPanel *self, const ThrPair *pair)
{
  const ThrVisibility *visibility = thr_document_get_visibility (self->document);
  ThrTime start = thr_trace_get_entry_time (visibility->trace, pair->start);
  ThrTime end = thr_trace_get_entry_time (visibility->trace, pair->end);

  thr_view_state_begin_guiding (self->view_state);
  thr_view_state_select (self->view_state, thr_visibility_find_nearest_listed (visibility, pair->start));
  thr_view_state_frame (self->view_state, start, end);
  thr_view_state_mark_interval (self->view_state, start, end);
  show_lane (self, start, end);
  thr_view_state_end_guiding (self->view_state);
}

static void
on_row_activated (ThrPairsPanel *self, guint row)
{
  if (self->shown != NULL && row < self->shown->longest->len)
    go_to (self, &g_array_index (self->shown->longest, ThrPair, row));
}

static void
on_bucket_activated (ThrPairsPanel *self, guint bucket)
{
  const ThrPairs *pairs = self->shown;

  if (pairs == NULL || pairs->histogram.counts[bucket] == 0)
    return;
  thr_table_view_select_row (self->table, THR_ROW_NONE);
  go_to (self, &pairs->longest_in_bucket[bucket]);
}

static GPtrArray *
copy_choices (ThrPairsPanel *self)
{
  GPtrArray *copy = g_ptr_array_new ();

  g_ptr_array_extend (copy, self->choices, NULL, NULL);
  return copy;
}

static void
on_remove_clicked (ThrPairsPanel *self)
{
  g_autoptr (GPtrArray) rest = copy_choices (self);

  g_ptr_array_remove (rest, get_pairs (self));
  thr_view_state_set_pairs (self->view_state, rest);
}

static void
on_paired (ThrPairsPanel *self, ThrPairs *pairs)
{
  g_autoptr (GPtrArray) all = copy_choices (self);

  g_ptr_array_add (all, pairs);
  thr_view_state_set_pairs (self->view_state, all);
  choose (self, pairs);
  show_lane (self, 0, 0);
  thr_tab_show (GTK_WIDGET (self), &thr_pairs_tab);
}

/* The dialog belongs to the pane, as this tab may not be there yet. */
static void
pair_events (ThrPairsPanel *self)
{
  ThrEntryId selected = thr_view_state_get_selected (self->view_state);
  const ThrTrace *trace = thr_document_get_trace (self->document);
  GtkWindow *dialog = thr_pairs_dialog_new (
      self->document, selected != THR_ENTRY_NONE ? thr_trace_get_entry_type (trace, selected) : NULL);

  thr_follow (self, dialog, "paired", on_paired);
  thr_widget_present_dialog (gtk_widget_get_parent (GTK_WIDGET (self)), "pair-events", dialog);
}

static void
go_to_longest (ThrPairsPanel *self)
{
  thr_table_view_select_row (self->table, 0);
  on_row_activated (self, 0);
}

static void
thr_pairs_panel_dispose (GObject *object)
{
  ThrPairsPanel *self = THR_PAIRS_PANEL (object);

  g_ptr_array_set_size (self->choices, 0);
  g_clear_pointer (&self->shown, thr_pairs_unref);
  g_clear_object (&self->view_state);
  g_clear_object (&self->scope);
  g_clear_object (&self->document);

  G_OBJECT_CLASS (thr_pairs_panel_parent_class)->dispose (object);
}

static void
thr_pairs_panel_finalize (GObject *object)
{
  g_ptr_array_unref (THR_PAIRS_PANEL (object)->choices);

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
  self->choices = g_ptr_array_new_with_free_func ((GDestroyNotify) thr_pairs_unref);
  gtk_widget_init_template (GTK_WIDGET (self));
  thr_drop_down_shorten_choices (self->choice);
  thr_drop_down_set_name (self->choice, _ ("Paired events"));

  self->histogram = thr_histogram_view_new (_ ("Durations of the pairs"));
  g_object_set (self->histogram, "vexpand", TRUE, "margin-top", 6, NULL);
  gtk_box_append (GTK_BOX (gtk_widget_get_parent (GTK_WIDGET (self->summary))), GTK_WIDGET (self->histogram));
  g_signal_connect_swapped (self->histogram, "bucket-activated", G_CALLBACK (on_bucket_activated), self);

  self->table = thr_table_view_new ();
  gtk_box_append (self->results, GTK_WIDGET (self->table));
  g_signal_connect_swapped (self->table, "row-activated", G_CALLBACK (on_row_activated), self);
}

static GtkWidget *
create (ThrDocument *document, ThrViewState *view_state, ThrScope *scope)
{
  ThrPairsPanel *self = g_object_new (THR_TYPE_PAIRS_PANEL, NULL);

  self->document = g_object_ref (document);
  self->scope = g_object_ref (scope);
  self->view_state = g_object_ref (view_state);
  thr_follow (self, view_state, "pairs-changed", update_choices);
  thr_follow (self, scope, "changed", on_choice_changed);
  update_choices (self);
  return GTK_WIDGET (self);
}

static void
add_actions (GtkWidget *tab, GActionMap *map)
{
  thr_action_map_add (map, "pair-events", NULL, G_CALLBACK (pair_events), tab);
  g_object_bind_property (tab, "visible",
                          thr_action_map_add (map, "longest-pair", NULL, G_CALLBACK (go_to_longest), tab),
                          "enabled", G_BINDING_SYNC_CREATE);
}

const ThrTabClass thr_pairs_tab = { "pairs", N_ ("Pairs"), create, add_actions };
