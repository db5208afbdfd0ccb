/* The dialogs that edit rules, on their own. */

#include "tests/support/test-trace.h"
#include "tests/ui/widgets.h"
#include "ui/filter/rule-dialogs.h"

#define N_MANY_TASKS 50000

static const char few_events[] =
    "100 0 7 sched/sched_switch prev_comm=alpha prev_state=S next_comm=beta next_pid=8\n"
    "110 0 8 irq/irq_handler_entry irq=1\n"
    "120 0 8 irq/irq_handler_exit irq=1\n"
    "130 0 8 sched/sched_switch prev_comm=beta prev_state=S next_pid=0\n"
    "140 0 0 timer/hrtimer_start\n"
    "150 1 0 timer/hrtimer_start\n"
    "160 1 9 print buf=frame: n=1\n";

typedef struct
{
  ThrDocument *document;
  GtkWidget *dialog;
} Fixture;

static void
fixture_clear (Fixture *self)
{
  thr_test_wait_until (!thr_document_is_applying (self->document));
  if (self->dialog != NULL)
    gtk_window_destroy (GTK_WINDOW (self->dialog));
  g_object_unref (self->document);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Fixture, fixture_clear)

static ThrDocument *
create_document (const char *lines)
{
  g_autoptr (ThrTrace) trace = thr_test_trace_new (lines);
  g_autoptr (ThrVisibility) visibility = thr_visibility_new (trace, NULL, NULL, NULL);

  return thr_document_new (visibility);
}

static Fixture
open_dialog (const char *lines, ThrRuleKind kind)
{
  Fixture self = { create_document (lines) };

  self.dialog = GTK_WIDGET (thr_rule_dialog_new (self.document, kind));
  gtk_window_present (GTK_WINDOW (self.dialog));
  thr_test_wait_for_frame (self.dialog);
  return self;
}

static void
search (Fixture *self, const char *text)
{
  gtk_editable_set_text (thr_test_find_widget (self->dialog, GTK_TYPE_SEARCH_ENTRY), text);
}

static guint
count_listed (Fixture *self)
{
  thr_test_wait_until (!thr_document_is_applying (self->document));
  return thr_document_get_visibility (self->document)->listed->n_set;
}

static guint
count_rules (Fixture *self)
{
  return thr_document_get_filter (self->document)->n_rules;
}

static void
test_tasks (void)
{
  g_auto (Fixture) self = open_dialog (few_events, THR_RULE_TASK);

  thr_test_click (self.dialog, "beta");
  g_assert_cmpuint (count_listed (&self), ==, 4);
  thr_test_click (self.dialog, "Show Only");
  g_assert_cmpuint (count_listed (&self), ==, 3);
  thr_test_click (self.dialog, "Involving");
  g_assert_cmpuint (count_listed (&self), ==, 4);
  thr_test_click (self.dialog, "List");
  g_assert_cmpuint (count_listed (&self), ==, 7);
  g_assert_cmpuint (thr_document_get_filter (self.document)->rules[0]->mask, ==, THR_VISIBLE_TICK);

  thr_test_click (self.dialog, "beta");
  g_assert_cmpuint (count_rules (&self), ==, 0);
}

static void
test_idle_is_one_row (void)
{
  g_auto (Fixture) self = open_dialog (few_events, THR_RULE_TASK);

  thr_test_click (self.dialog, "<idle>");
  g_assert_cmpuint (count_listed (&self), ==, 5);
  g_assert_nonnull (thr_test_find_label (self.dialog, "1 of 4 selected"));
}

static void
test_follows_undo (void)
{
  g_auto (Fixture) self = open_dialog (few_events, THR_RULE_TASK);

  thr_test_click (self.dialog, "alpha");
  thr_test_click (self.dialog, "beta");
  thr_document_undo (self.document);
  g_assert_nonnull (thr_test_find_label (self.dialog, "1 of 4 selected"));
  thr_document_undo (self.document);
  g_assert_nonnull (thr_test_find_label (self.dialog, "0 of 4 selected"));
  thr_document_redo (self.document);

  thr_test_click (self.dialog, "<idle>");
  g_assert_cmpuint (count_rules (&self), ==, 1);
  g_assert_cmpuint (count_listed (&self), ==, 4);

  thr_test_click (self.dialog, "New Rule");
  thr_test_click (self.dialog, "beta");
  g_assert_cmpuint (count_rules (&self), ==, 2);
  g_assert_cmpuint (count_listed (&self), ==, 1);
}

static void
test_events (void)
{
  g_auto (Fixture) self = open_dialog (few_events, THR_RULE_EVENT);

  g_assert_null (thr_test_find_label (self.dialog, "Graph"));
  g_assert_nonnull (thr_test_find_label (self.dialog, "userspace"));
  thr_test_click (self.dialog, "irq");
  g_assert_cmpuint (count_listed (&self), ==, 5);
  thr_test_click (self.dialog, "frame");
  g_assert_cmpuint (count_listed (&self), ==, 4);

  /* A group acts only on the members that were found. */
  search (&self, "IRQ/*exit");
  thr_test_click (self.dialog, "irq");
  g_assert_cmpuint (count_listed (&self), ==, 5);
  g_assert_null (thr_test_find_label (self.dialog, "sched"));

  search (&self, "no such event");
  thr_test_wait_for_frame (self.dialog);
  g_assert_nonnull (thr_test_find_label (self.dialog, "Nothing Found"));
}

static void
test_many_tasks (void)
{
  g_autoptr (GString) lines = g_string_new (NULL);
  g_auto (Fixture) self = { NULL };
  guint n_row_widgets = 0;

  for (guint pid = 1; pid <= N_MANY_TASKS; pid++)
    g_string_append_printf (lines, "%u 0 %u sched/sched_switch prev_comm=worker-%u next_pid=%u\n", pid, pid,
                            pid, pid % N_MANY_TASKS + 1);
  self = open_dialog (lines->str, THR_RULE_TASK);

  for (GtkWidget *row = gtk_widget_get_first_child (thr_test_find_widget (self.dialog, GTK_TYPE_LIST_VIEW));
       row != NULL; row = gtk_widget_get_next_sibling (row))
    n_row_widgets++;
  g_assert_cmpuint (n_row_widgets, <, 1000);

  thr_test_click (self.dialog, "Select All");
  g_assert_cmpuint (count_listed (&self), ==, 0);
  search (&self, "worker-4999");
  thr_test_click (self.dialog, "Select None");
  g_assert_cmpuint (count_listed (&self), ==, 11);
  thr_test_click (self.dialog, "worker-49999");
  g_assert_cmpuint (count_listed (&self), ==, 10);
}

static void
test_time (void)
{
  g_auto (Fixture) self = { create_document (few_events) };
  g_autoptr (ThrRule) rule = thr_rule_new_time_range (THR_VISIBLE_ALL, 110, G_MAXINT64);
  GtkWidget *dialog = GTK_WIDGET (thr_time_dialog_new (self.document, rule));
  GtkEditable *from;

  thr_document_replace_rule (self.document, NULL, rule);
  gtk_window_present (GTK_WINDOW (dialog));
  thr_test_wait_for_frame (dialog);
  from = thr_test_find_widget (dialog, ADW_TYPE_ENTRY_ROW);

  gtk_editable_set_text (from, "soon");
  g_assert_false (gtk_widget_is_sensitive (thr_test_find_label (dialog, "Apply")));
  gtk_editable_set_text (from, "0.000000150");
  thr_test_click (dialog, "Apply");
  g_assert_cmpuint (count_rules (&self), ==, 1);
  g_assert_cmpuint (count_listed (&self), ==, 2);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  adw_init ();
  g_test_add_func ("/rule-dialog/tasks", test_tasks);
  g_test_add_func ("/rule-dialog/idle-is-one-row", test_idle_is_one_row);
  g_test_add_func ("/rule-dialog/follows-undo", test_follows_undo);
  g_test_add_func ("/rule-dialog/events", test_events);
  g_test_add_func ("/rule-dialog/many-tasks", test_many_tasks);
  g_test_add_func ("/rule-dialog/time", test_time);
  return g_test_run ();
}
