/* What rules do to the rows and pixels of the real window. */

#include "tests/window/harness.h"
#include "ui/filter/filter-bar.h"
#include "ui/graph/canvas.h"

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
  add_rule (&self, THR_RULE_TASK, THR_RULE_HIDE, THR_VISIBLE_TICK, self.trace->entries.task[0]);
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

static void
test_chip_edits_its_rule (void)
{
  Fixture self = open_small ();
  GtkWidget *dialog;

  thr_test_window_activate (self.window, "hide", "(uu)", THR_RULE_CPU, 0);
  thr_test_window_activate (self.window, "hide", "(uu)", THR_RULE_CPU, 1);
  thr_test_click (GTK_WIDGET (self.window), "Hide CPU 0");
  dialog = GTK_WIDGET (thr_trace_page_find_dialog (thr_window_get_page (self.window), "filter-cpus"));
  thr_test_click (dialog, "CPU 3");
  thr_test_window_settle (self.window);
  g_assert_cmpuint (count_listed (&self), ==, self.trace->cpus[2].n_entries);
  g_assert_true (thr_test_window_shows (self.window, "Hide CPU 1"));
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
  g_test_add_func ("/window/filters/chip-edits-its-rule", test_chip_edits_its_rule);
  g_test_add_func ("/window/filters/unknown-ids-are-ignored", test_unknown_ids_are_ignored);
  return thr_test_window_run ();
}
