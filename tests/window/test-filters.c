/* What rules do to the rows and pixels of the real window. */

#include "tests/window/harness.h"
#include "ui/filter/filter-bar.h"
#include "ui/graph/canvas.h"
#include "ui/graph/graph.h"
#include "ui/graph/lane-view.h"

/* A stretch of small.dat in which this task has long bars. */
#define FROM G_GINT64_CONSTANT (11270000000)
#define TO G_GINT64_CONSTANT (11320000000)
#define BUSY_PID 133

typedef struct
{
  ThrWindow *window;
  const ThrTrace *trace;
  ThrTaskId busy_task;
  GtkWidget *graph, *list;
} Fixture;

static Fixture
open_small (void)
{
  Fixture self = { thr_test_window_new (thr_test_get_data_path ("small.dat")) };

  self.trace = thr_document_get_trace (thr_test_window_get_document (self.window));
  self.busy_task =
      thr_trace_find_task (self.trace, g_ptr_array_index (self.trace->sources, 0), BUSY_PID, FROM);
  self.graph = thr_trace_page_get_graph (thr_window_get_page (self.window));
  self.list = thr_tab_pane_find (thr_test_window_get_tabs (self.window), "events");
  thr_view_state_set_range (thr_test_window_get_view_state (self.window), FROM, TO);
  return self;
}

static void
add_rule (Fixture *self, ThrRuleKind kind, ThrRuleAction action, guint8 mask, guint32 id)
{
  g_autoptr (ThrRule) rule = thr_rule_new (kind, action, mask, &id, 1);

  thr_document_replace_rule (thr_test_window_get_document (self->window), NULL, rule);
  thr_test_window_settle (self->window);
}

static guint32
count_listed (Fixture *self)
{
  return thr_document_get_visibility (thr_test_window_get_document (self->window))->listed->n_set;
}

static gboolean
still_looks_like (GtkWidget *widget, GBytes *before)
{
  g_autoptr (GBytes) now = thr_test_capture (widget);

  return g_bytes_equal (now, before);
}

static guint
count_bar_pixels (Fixture *self)
{
  g_autoptr (GBytes) image = thr_test_capture (self->graph);
  const guint32 *pixels = g_bytes_get_data (image, NULL);
  guint count = 0;
  ThrColour colour = thr_palette_get_tint (thr_palette_get (), self->trace->tasks[self->busy_task].tint);

  for (gsize i = 0; i < g_bytes_get_size (image) / 4; i++)
    count += pixels[i] == colour;
  return count;
}

static void
test_list_only (void)
{
  Fixture self = open_small ();
  g_autoptr (GBytes) graph = thr_test_capture (self.graph);
  g_autoptr (GBytes) list = thr_test_capture (self.list);

  add_rule (&self, THR_RULE_TASK, THR_RULE_SHOW, THR_VISIBLE_TEXT, self.busy_task);
  g_assert_cmpuint (count_listed (&self), ==, self.trace->tasks[self.busy_task].n_entries);
  g_assert_false (still_looks_like (self.list, list));
  g_assert_true (still_looks_like (self.graph, graph));
}

static void
test_graph_only (void)
{
  Fixture self = open_small ();
  g_autoptr (GBytes) list = thr_test_capture (self.list);

  g_assert_cmpuint (count_bar_pixels (&self), >, 1000);
  add_rule (&self, THR_RULE_TASK, THR_RULE_HIDE, THR_VISIBLE_TICK, self.busy_task);
  add_rule (&self, THR_RULE_TASK, THR_RULE_HIDE, THR_VISIBLE_TICK,
            thr_trace_get_entry_task_id (self.trace, 0));
  g_assert_cmpuint (count_bar_pixels (&self), ==, 0);
  g_assert_cmpuint (count_listed (&self), ==, self.trace->entries.length);
  g_assert_true (still_looks_like (self.list, list));
}

static void
test_hidden_switches_keep_bars (void)
{
  Fixture self = open_small ();
  g_autoptr (GBytes) graph = thr_test_capture (self.graph);
  guint n_bar_pixels = count_bar_pixels (&self);
  guint type = 0;

  while (thr_trace_get_type (self.trace, type)->role != THR_ROLE_SWITCH)
    type++;
  thr_test_window_activate (self.window, "hide", "(uu)", THR_RULE_EVENT, type);

  g_assert_false (still_looks_like (self.graph, graph));
  g_assert_cmpuint (n_bar_pixels, >, 1000);
  g_assert_cmpuint (count_bar_pixels (&self), >=, n_bar_pixels * 9 / 10);
}

static void
test_undo_and_redo (void)
{
  Fixture self = open_small ();
  g_autoptr (GBytes) graph = thr_test_capture (self.graph);

  thr_test_window_activate (self.window, "show-only", "(uu)", THR_RULE_CPU, 1);
  thr_test_window_activate (self.window, "show-only", "(uu)", THR_RULE_CPU, 2);
  g_assert_cmpuint (count_listed (&self), ==, self.trace->cpus[2].n_entries);
  g_assert_true (thr_test_window_shows (self.window, "*CPU 2"));

  thr_test_window_activate (self.window, "clear-filters", NULL);
  g_assert_true (thr_test_window_shows (self.window, "26720 of 26720 events listed"));
  g_assert_true (still_looks_like (self.graph, graph));

  thr_test_window_activate (self.window, "undo", NULL);
  thr_test_window_activate (self.window, "undo", NULL);
  g_assert_cmpuint (count_listed (&self), ==, self.trace->cpus[1].n_entries);
  thr_test_window_activate (self.window, "redo", NULL);
  g_assert_cmpuint (count_listed (&self), ==, self.trace->cpus[2].n_entries);

  thr_test_window_activate (self.window, "remove-rule", "u", 0);
  g_assert_cmpuint (count_listed (&self), ==, self.trace->entries.length);
  g_assert_false (g_action_group_get_action_enabled (G_ACTION_GROUP (self.window), "redo"));
}

static void
test_empty_list_names_its_cause (void)
{
  Fixture self = open_small ();
  GtkWidget *notice;

  add_rule (&self, THR_RULE_TASK, THR_RULE_HIDE, THR_VISIBLE_ALL, self.busy_task);
  add_rule (&self, THR_RULE_CPU, THR_RULE_SHOW, THR_VISIBLE_TEXT, 1);
  g_assert_null (thr_test_find_widget (GTK_WIDGET (self.window), THR_TYPE_EMPTY_NOTICE));

  add_rule (&self, THR_RULE_CPU, THR_RULE_HIDE, THR_VISIBLE_TEXT, 1);
  notice = thr_test_find_widget (GTK_WIDGET (self.window), THR_TYPE_EMPTY_NOTICE);
  g_assert_nonnull (thr_test_find_label (notice, "No Events Listed"));
  g_assert_nonnull (thr_test_find_label (notice, "Hide CPU 1"));
  g_assert_null (thr_test_find_label (notice, "*rt-app*"));
}

enum
{
  LIST,
  GRAPH,
  SHOWN = LIST,
  PINNED = GRAPH,
};

static GtkWidget *
get_dialog (Fixture *self)
{
  GtkWindow *floating = thr_trace_page_find_dialog (thr_window_get_page (self->window), "filters");

  return floating != NULL ? GTK_WIDGET (floating)
                          : thr_trace_page_get_filters (thr_window_get_page (self->window));
}

static gboolean
is_ticked (Fixture *self, const char *name, guint column)
{
  return gtk_check_button_get_active (thr_test_find_tick (get_dialog (self), name, column));
}

static void
toggle (Fixture *self, const char *name, guint column)
{
  gtk_check_button_set_active (thr_test_find_tick (get_dialog (self), name, column),
                               !is_ticked (self, name, column));
  thr_test_window_settle (self->window);
}

static void
search (Fixture *self, const char *text)
{
  GtkWidget *entry = thr_test_find_widget (get_dialog (self), GTK_TYPE_SEARCH_ENTRY);

  gtk_editable_set_text (GTK_EDITABLE (entry), text);
  g_signal_emit_by_name (entry, "search-changed");
}

static ThrLaneCatalog *
get_catalog (Fixture *self)
{
  return thr_graph_get_catalog (THR_GRAPH (self->graph));
}

static void
test_chip_leads_to_ticks (void)
{
  Fixture self = open_small ();

  thr_test_window_activate (self.window, "hide", "(uu)", THR_RULE_CPU, 0);
  thr_test_window_activate (self.window, "hide", "(uu)", THR_RULE_CPU, 1);
  thr_test_click (GTK_WIDGET (self.window), "Hide CPU 0");
  g_assert_false (is_ticked (&self, "CPU 0", LIST) || is_ticked (&self, "CPU 1", GRAPH));

  toggle (&self, "CPU 3", LIST);
  g_assert_cmpuint (count_listed (&self), ==, self.trace->cpus[2].n_entries);
  g_assert_true (is_ticked (&self, "CPU 3", GRAPH));

  thr_test_window_activate (self.window, "undo", NULL);
  thr_test_window_activate (self.window, "show-again", "(uu)", THR_RULE_CPU, 1);
  g_assert_true (is_ticked (&self, "CPU 3", LIST) && is_ticked (&self, "CPU 1", GRAPH));
}

static void
test_event_leaves_list_and_keeps_ticks (void)
{
  Fixture self = open_small ();

  thr_test_window_activate (self.window, "filter-events", NULL);
  toggle (&self, "sched", LIST);
  g_assert_cmpuint (count_listed (&self), <, self.trace->entries.length);
  g_assert_cmpuint (thr_trace_page_get_visibility (thr_window_get_page (self.window))->ticked->n_set, ==,
                    self.trace->entries.length);
}

static void
test_docks_and_floats (void)
{
  Fixture self = open_small ();
  int whole_width = gtk_widget_get_width (self.graph);

  thr_test_window_activate (self.window, "filter-cpus", NULL);
  g_assert_cmpint (gtk_widget_get_width (self.graph) + gtk_widget_get_width (get_dialog (&self)), <=,
                   whole_width);

  thr_test_window_activate (self.window, "float-filters", NULL);
  g_assert_true (GTK_IS_WINDOW (get_dialog (&self)));
  g_assert_cmpint (gtk_widget_get_width (self.graph), ==, whole_width);
  thr_test_find_tick (get_dialog (&self), "CPU 2", LIST);
  thr_test_click (get_dialog (&self), "Hide All");
  toggle (&self, "CPU 2", LIST);
  g_assert_cmpuint (count_listed (&self), ==, self.trace->cpus[2].n_entries);

  gtk_window_close (GTK_WINDOW (get_dialog (&self)));
  thr_test_window_activate (self.window, "float-filters", NULL);
  g_assert_false (gtk_widget_get_visible (get_dialog (&self)));
  thr_test_window_activate (self.window, "show-filters", NULL);
  g_assert_false (is_ticked (&self, "CPU 1", LIST));
}

static void
test_only_these_stay_in_sight (void)
{
  Fixture self = open_small ();
  ThrLane *lane;

  thr_test_window_activate (self.window, "filter-tasks", NULL);
  search (&self, "kcompactd");
  thr_test_find_tick (get_dialog (&self), "kcompactd0 *", LIST);
  thr_test_click (get_dialog (&self), "Only These");
  thr_test_window_settle (self.window);

  lane = thr_lane_catalog_get_thread_lane (
      get_catalog (&self),
      thr_document_get_filter (thr_test_window_get_document (self.window))->rules[0]->ids[0]);
  g_assert_true (thr_lane_view_shows_lane (thr_test_find_widget (self.graph, THR_TYPE_LANE_VIEW), lane));
}

static void
test_lanes (void)
{
  Fixture self = open_small ();
  ThrLane *lane = thr_lane_catalog_get_cpu_lane (get_catalog (&self), 1);

  thr_test_window_activate (self.window, "lanes", NULL);
  search (&self, "cpu 1");
  toggle (&self, "CPU 1", SHOWN);
  g_assert_false (lane->shown);
  toggle (&self, "CPU 1", PINNED);
  g_assert_true (lane->pinned && is_ticked (&self, "CPU 1", SHOWN));

  /* A tick means shown here too, so it takes back what a rule did to the graph. */
  thr_test_window_activate (self.window, "hide", "(uu)", THR_RULE_CPU, 1);
  g_assert_false (is_ticked (&self, "CPU 1", SHOWN));
  toggle (&self, "CPU 1", SHOWN);
  g_assert_true (is_ticked (&self, "CPU 1", SHOWN) && thr_test_window_shows (self.window, "list only"));
}

static void
test_unknown_ids_are_ignored (void)
{
  Fixture self = open_small ();

  thr_test_window_activate (self.window, "hide", "(uu)", THR_RULE_TASK, self.trace->n_tasks);
  thr_test_window_activate (self.window, "show-only", "(uu)", THR_RULE_TIME, 0);
  thr_test_window_activate (self.window, "involving", "(uu)", THR_RULE_CPU, 0);
  thr_test_window_activate (self.window, "remove-rule", "u", 0);
  g_assert_false (thr_document_can_undo (thr_test_window_get_document (self.window)));
}

int
main (int argc, char **argv)
{
  thr_test_window_init (&argc, &argv);
  g_test_add_func ("/window/filters/list-only", test_list_only);
  g_test_add_func ("/window/filters/graph-only", test_graph_only);
  g_test_add_func ("/window/filters/hidden-switches-keep-bars", test_hidden_switches_keep_bars);
  g_test_add_func ("/window/filters/undo-and-redo", test_undo_and_redo);
  g_test_add_func ("/window/filters/empty-list-names-its-cause", test_empty_list_names_its_cause);
  g_test_add_func ("/window/filters/chip-leads-to-ticks", test_chip_leads_to_ticks);
  g_test_add_func ("/window/filters/event-leaves-list-and-keeps-ticks",
                   test_event_leaves_list_and_keeps_ticks);
  g_test_add_func ("/window/filters/docks-and-floats", test_docks_and_floats);
  g_test_add_func ("/window/filters/only-these-stay-in-sight", test_only_these_stay_in_sight);
  g_test_add_func ("/window/filters/lanes", test_lanes);
  g_test_add_func ("/window/filters/unknown-ids-are-ignored", test_unknown_ids_are_ignored);
  return thr_test_window_run ();
}
