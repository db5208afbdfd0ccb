/* Typing, editing and composing expressions, and pairing events, in the real window. */

#include "tests/window/harness.h"
#include "ui/filter/filter-bar.h"
#include "ui/graph/graph.h"
#include "ui/widgets/dialogs.h"

static GtkEditable *
get_entry (ThrWindow *window)
{
  return thr_test_find_widget (thr_trace_page_get_filter_bar (thr_window_get_page (window)), GTK_TYPE_ENTRY);
}

static const ThrFilter *
get_filter (ThrWindow *window)
{
  return thr_document_get_filter (thr_test_window_get_document (window));
}

static void
type (ThrWindow *window, const char *text)
{
  thr_test_window_activate (window, "filter-expression", NULL);
  gtk_editable_set_text (get_entry (window), text);
  gtk_editable_set_position (get_entry (window), -1);
}

static void
enter (ThrWindow *window, const char *text)
{
  type (window, text);
  g_signal_emit_by_name (get_entry (window), "activate");
}

static void
assert_only_rule (ThrWindow *window, const char *text)
{
  thr_test_wait_until (gtk_editable_get_text (get_entry (window))[0] == '\0');
  thr_test_window_settle (window);
  g_assert_cmpuint (get_filter (window)->n_rules, ==, 1);
  g_assert_cmpstr (thr_expression_get_text (get_filter (window)->rules[0]->expression), ==, text);
}

static void
test_type_and_edit (void)
{
  ThrWindow *window = thr_test_window_new (thr_test_get_data_path ("small.dat"));

  enter (window, "sched_switch: next_proi < 100");
  thr_test_wait_until (thr_test_window_shows (window, "*the nearest is “next_prio”"));
  g_assert_cmpuint (get_filter (window)->n_rules, ==, 0);

  enter (window, "sched_switch: next_prio < 100");
  assert_only_rule (window, "sched_switch: next_prio < 100");
  g_assert_true (thr_test_window_shows (window, "24*545 of 26*720 events listed"));
  g_assert_false (thr_test_window_shows (window, "*the nearest is*"));

  thr_test_window_activate (window, "edit-rule", "u", 0);
  g_assert_cmpstr (gtk_editable_get_text (get_entry (window)), ==, "sched_switch: next_prio < 100");
  enter (window, "sched_switch: 1");
  assert_only_rule (window, "sched_switch: 1");

  thr_test_window_activate (window, "reload", NULL);
  assert_only_rule (window, "sched_switch: 1");

  thr_test_window_activate (window, "clear-filters", NULL);
  enter (window, "sched_waking: 1");
  thr_test_wait_until (thr_test_window_shows (window, "Events of other types stay listed"));
  thr_test_click (GTK_WIDGET (window), "Hide Them");
  thr_test_window_settle (window);
  g_assert_true (thr_test_window_shows (window, "1*286 of 26*720 events listed"));
}

static void
test_completion (void)
{
  ThrWindow *window = thr_test_window_new (thr_test_get_data_path ("small.dat"));
  GtkWidget *bar = thr_trace_page_get_filter_bar (thr_window_get_page (window));

  type (window, "waki");
  thr_test_wait_until (thr_test_find_label (bar, "sched_waking") != NULL);
  g_signal_emit_by_name (
      gtk_widget_get_ancestor (thr_test_find_label (bar, "sched_waking"), GTK_TYPE_LIST_BOX_ROW), "activate");
  g_assert_cmpstr (gtk_editable_get_text (get_entry (window)), ==, "sched_waking: ");
  thr_test_wait_until (thr_test_find_label (bar, "target_cpu") != NULL);
}

static void
test_rule_from_field (void)
{
  ThrWindow *window = thr_test_window_new (thr_test_get_data_path ("small.dat"));

  thr_test_window_activate (window, "filter-by-field", "(usb)", G_MAXUINT32, "comm", TRUE);
  thr_test_window_activate (window, "filter-by-field", "(usb)", 22, "comm", FALSE);
  assert_only_rule (window, "sched_waking: comm != \"rcu_preempt\"");
}

static ThrPairs *
wait_for_pairs (ThrWindow *window)
{
  ThrViewState *state = thr_test_window_get_view_state (window);

  thr_test_wait_until (thr_view_state_get_pairs (state)->len > 0);
  return thr_view_state_get_pairs (state)->pdata[0];
}

static void
test_pairs (void)
{
  ThrWindow *window = thr_test_window_new (thr_test_get_data_path ("small.dat"));
  g_autoptr (ThrPairs) pairs = NULL;
  GtkWidget *dialog;
  ThrTime a, b;

  /* Entry 22 is a sched_waking, whose end the dialog guesses. */
  thr_view_state_select (thr_test_window_get_view_state (window), 22);
  thr_test_window_activate (window, "pair-events", NULL);
  dialog = GTK_WIDGET (thr_widget_find_dialog (
      gtk_widget_get_parent (thr_tab_pane_find (thr_test_window_get_tabs (window), "pairs")), "pair-events"));
  thr_test_wait_until (thr_test_find_label (dialog, "next_pid") != NULL);
  thr_test_click (dialog, "Pair");

  pairs = thr_pairs_ref (wait_for_pairs (window));
  g_assert_cmpuint (pairs->summary.count + pairs->n_unmatched_starts, ==, 1286);
  thr_test_wait_until (thr_test_window_shows (window, "sched_waking → sched_switch, by pid = next_pid"));

  thr_test_window_activate (window, "longest-pair", NULL);
  g_assert_true (
      thr_view_state_get_time_marker (thr_test_window_get_view_state (window), THR_TIME_MARKER_A, &a));
  g_assert_true (
      thr_view_state_get_time_marker (thr_test_window_get_view_state (window), THR_TIME_MARKER_B, &b));
  g_assert_cmpint (b - a, ==, pairs->summary.max);

  thr_test_window_activate (window, "reload", NULL);
  g_assert_true (wait_for_pairs (window) != pairs);
  g_assert_cmpuint (wait_for_pairs (window)->summary.count, ==, pairs->summary.count);
}

int
main (int argc, char **argv)
{
  thr_test_window_init (&argc, &argv);
  g_test_add_func ("/window/expressions/type-and-edit", test_type_and_edit);
  g_test_add_func ("/window/expressions/completion", test_completion);
  g_test_add_func ("/window/expressions/rule-from-field", test_rule_from_field);
  g_test_add_func ("/window/expressions/pairs", test_pairs);
  return thr_test_window_run ();
}
