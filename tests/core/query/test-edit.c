/* Ticking and unticking: the trees of choices, and what they make of the rules. */

#include "core/filter/choices.h"
#include "core/filter/edit.h"
#include "core/filter/rule-text.h"
#include "core/filter/visibility.h"
#include "tests/core/query/random-filter.h"
#include "tests/support/test-trace.h"

/* Two processes named app, of which one has three threads, and two tasks of no known process. */
static const char lines[] = "100 0 1 task/task_newtask pid=20 comm=app clone_flags=0\n"
                            "110 0 1 sched/sched_switch prev_comm=init next_comm=app next_pid=20\n"
                            "120 0 20 task/task_newtask pid=21 comm=Größe clone_flags=65536\n"
                            "130 0 20 task/task_newtask pid=22 comm=io clone_flags=65536\n"
                            "140 0 20 task/task_newtask pid=30 comm=app clone_flags=0\n"
                            "150 0 20 sched/sched_switch prev_comm=app next_comm=io next_pid=22\n"
                            "250 0 22 sched/sched_switch prev_comm=io next_comm=solo next_pid=5\n"
                            "260 0 5 ftrace/print buf=loop: step=1\n"
                            "270 0 5 ftrace/print buf=hello\n";

typedef struct
{
  ThrTrace *trace;
  ThrFilter *filter;
  ThrRuleKind kind;
  ThrChoices *choices;
} Dialog;

static void
dialog_clear (Dialog *self)
{
  thr_choices_free (self->choices);
  thr_filter_unref (self->filter);
  thr_trace_unref (self->trace);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Dialog, dialog_clear)

static Dialog
open_dialog (ThrRuleKind kind)
{
  Dialog self = { thr_test_trace_new (lines), thr_filter_new (NULL, 0), kind };

  self.choices = thr_choices_new_for_rules (self.trace, kind, NULL);
  thr_choices_search (self.choices, "");
  return self;
}

static char *
name_choice (const ThrChoice *choice)
{
  return g_strjoin (" ", choice->label, choice->detail, NULL);
}

/* Each row has a dot for each level of its depth. */
static void
assert_rows (const Dialog *self, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < self->choices->rows->len; i++)
    {
      const ThrChoice *choice =
          thr_choices_get (self->choices, g_array_index (self->choices->rows, guint, i));
      g_autofree char *name = name_choice (choice);

      g_string_append_printf (text, "%.*s%s|", (int) choice->depth, "...", name);
    }
  g_assert_cmpstr (text->str, ==, expected);
}

/* Of the first choice that is called @wanted. */
static GArray *
list_ids (const Dialog *self, const char *wanted, ThrRuleKind *kind)
{
  g_autoptr (GArray) indices = g_array_new (FALSE, FALSE, sizeof (guint));
  gboolean are_processes;
  GArray *ids;

  for (guint i = 0; indices->len == 0; i++)
    {
      g_autofree char *name = NULL;

      g_assert_cmpuint (i, <, self->choices->choices->len);
      name = name_choice (thr_choices_get (self->choices, i));
      if (g_str_equal (name, wanted))
        g_array_append_val (indices, i);
    }
  ids = thr_choices_list_ids (self->choices, indices, &are_processes);
  *kind = are_processes ? THR_RULE_PROCESS : self->kind;
  return ids;
}

/* Takes @filter. */
static void
expect (Dialog *self, ThrFilter *filter, const char *rules)
{
  g_autoptr (GString) text = g_string_new (NULL);

  thr_filter_unref (self->filter);
  self->filter = filter;
  for (guint i = 0; i < filter->n_rules; i++)
    {
      g_autofree char *description = thr_rule_describe (filter->rules[i], self->trace);

      g_string_append_printf (text, "%s%s (%s)", i > 0 ? "; " : "", description,
                              thr_rule_describe_mask (filter->rules[i]));
    }
  g_assert_cmpstr (text->str, ==, rules);
}

static void
tick (Dialog *self, const char *name, guint8 bits, gboolean shown, const char *rules)
{
  ThrRuleKind kind;
  g_autoptr (GArray) ids = list_ids (self, name, &kind);

  expect (self, thr_filter_set_shown (self->filter, self->trace, kind, ids, bits, shown), rules);
}

static void
keep_only (Dialog *self, const char *name, const char *rules)
{
  ThrRuleKind kind;
  g_autoptr (GArray) ids = list_ids (self, name, &kind);

  expect (self, thr_filter_show_only (self->filter, self->trace, kind, ids, THR_RULE_SHOW), rules);
}

static void
test_tree_of_tasks (void)
{
  g_auto (Dialog) self = open_dialog (THR_RULE_TASK);

  thr_choices_sort (self.choices, THR_BY_CPU_TIME);
  assert_rows (&self, "app ×4|.app 20|..io 22|..app 20|..Größe 21|.app 30|solo 5|init 1|<idle> 0|");
  g_assert_cmpint (thr_choices_get (self.choices, g_array_index (self.choices->rows, guint, 0))->cpu_time, ==,
                   140);

  thr_choices_sort (self.choices, THR_BY_NAME);
  thr_choices_set_open (self.choices, g_array_index (self.choices->rows, guint, 1), FALSE);
  assert_rows (&self, "<idle> 0|app ×4|init 1|solo 5|");

  thr_choices_search (self.choices, " GRÖ*  app");
  assert_rows (&self, "app ×4|.app 20|..Größe 21|");
  thr_choices_search (self.choices, "nobody");
  assert_rows (&self, "");
}

static void
test_processes (void)
{
  g_auto (Dialog) self = open_dialog (THR_RULE_TASK);

  tick (&self, "app 20", THR_VISIBLE_TICK, FALSE, "Hide process app 20 (graph only)");
  tick (&self, "app 20", THR_VISIBLE_TEXT, FALSE, "Hide process app 20 (graph and list)");
  tick (&self, "io 22", THR_VISIBLE_TEXT, TRUE,
        "Hide io 22 (graph only); Hide app 20, Größe 21 (graph and list)");
  tick (&self, "app ×4", THR_VISIBLE_ALL, TRUE, "");

  /* What a search leaves of a process is not that process. */
  thr_choices_search (self.choices, "io");
  tick (&self, "app 20", THR_VISIBLE_ALL, FALSE, "Hide io 22 (graph and list)");
}

static void
test_show_rules_grow_and_shrink (void)
{
  g_auto (Dialog) self = open_dialog (THR_RULE_TASK);

  tick (&self, "solo 5", THR_VISIBLE_ALL, FALSE, "Hide solo 5 (graph and list)");
  keep_only (&self, "solo 5", "Only solo 5 (graph and list)");
  tick (&self, "io 22", THR_VISIBLE_TEXT, TRUE, "Only solo 5 (graph and list); Only io 22 (list only)");
  tick (&self, "io 22", THR_VISIBLE_TICK, TRUE, "Only solo 5, io 22 (graph and list)");
  tick (&self, "io 22", THR_VISIBLE_TICK, FALSE,
        "Only solo 5, io 22 (graph and list); Hide io 22 (graph only)");
  tick (&self, "io 22", THR_VISIBLE_TEXT, FALSE, "Only solo 5 (graph and list)");
  tick (&self, "solo 5", THR_VISIBLE_ALL, FALSE, "Only 0 tasks (graph and list)");
}

static void
test_events (void)
{
  g_auto (Dialog) self = open_dialog (THR_RULE_EVENT);

  assert_rows (&self, "ftrace|.print|..Other text|..loop|sched|.sched_switch|task|.task_newtask|");
  tick (&self, "print", THR_VISIBLE_TEXT, FALSE, "Hide print, loop (list only)");
  tick (&self, "loop", THR_VISIBLE_EVENT, FALSE, "Hide print (list only); Hide loop (ticks and list)");
  tick (&self, "ftrace", THR_VISIBLE_TEXT, TRUE, "Hide loop (ticks only)");

  keep_only (&self, "ftrace", "Only print, loop (ticks and list)");
  tick (&self, "sched", THR_VISIBLE_ALL, TRUE, "Only 3 event types (ticks and list)");
  tick (&self, "task", THR_VISIBLE_ALL, TRUE, "");
}

/* Whatever the rules were, just the chosen bits of just the chosen ids change. */
static void
test_random_edits (void)
{
  g_autoptr (ThrTrace) trace = thr_test_trace_new (lines);
  g_autoptr (GRand) rand = g_rand_new_with_seed (17);

  for (guint round = 0; round < 20000; round++)
    {
      g_autoptr (ThrFilter) before = random_filter_new (rand, trace);
      ThrRuleKind kind = g_rand_int_range (rand, THR_RULE_TASK, THR_RULE_PROCESS + 1),
                  base = thr_rule_kind_get_base (kind);
      guint n_ids = thr_rule_kind_count_ids (kind, trace);
      g_autoptr (GArray) ids = thr_rule_kind_list_kin (kind, g_rand_int_range (rand, 0, (int) n_ids), trace);
      guint8 bits = g_rand_int_range (rand, 1, THR_VISIBLE_ALL + 1);
      gboolean shown = g_rand_boolean (rand);
      g_autoptr (ThrFilter) after = thr_filter_set_shown (before, trace, kind, ids, bits, shown);
      g_autofree guint8 *expected = thr_filter_create_table (before, base, trace);
      g_autofree guint8 *found = thr_filter_create_table (after, base, trace);

      bits &= kind == THR_RULE_EVENT ? ~THR_VISIBLE_GRAPH : THR_VISIBLE_ALL;
      for (guint i = 0; i < ids->len; i++)
        {
          guint8 *own = &expected[g_array_index (ids, guint32, i)];

          *own = shown ? *own | bits : *own & ~bits;
        }
      g_assert_cmpmem (found, n_ids, expected, n_ids);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/edit/tree-of-tasks", test_tree_of_tasks);
  g_test_add_func ("/edit/processes", test_processes);
  g_test_add_func ("/edit/show-rules-grow-and-shrink", test_show_rules_grow_and_shrink);
  g_test_add_func ("/edit/events", test_events);
  g_test_add_func ("/edit/random", test_random_edits);
  return g_test_run ();
}
