/* Rules as the user names them: options, descriptions, and carrying them to a new recording. */

#include "core/filter/filter-options.h"
#include "core/filter/rule-text.h"
#include "tests/core/query/carry-over.h"
#include "tests/support/test-trace.h"

static const char lines[] = "1000000000 0 7 sched/sched_switch prev_comm=a,b next_comm=worker next_pid=8\n"
                            "2000000000 1 8 sched/sched_waking comm=worker pid=9\n"
                            "3000000000 2 0 sched/sched_wakeup comm=x[1] pid=10\n"
                            "4000000000 4 8 irq/softirq_entry\n"
                            "5000000000 4 8 ftrace/print buf=loop: step=1\n";

static ThrFilter *
parse (const ThrTrace *trace, const char *arguments, GPtrArray *warnings, GError **error)
{
  g_autoptr (ThrFilterOptions) options = thr_filter_options_new ();
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_autofree char *line = g_strconcat ("program ", arguments, NULL);
  g_auto (GStrv) words = g_strsplit (line, " ", 0);

  g_option_context_add_group (context, thr_filter_options_create_group (options));
  if (!g_option_context_parse_strv (context, &words, error))
    return NULL;
  return thr_filter_options_resolve (options, trace, warnings, error);
}

static void
assert_rules (const ThrFilter *filter, const ThrTrace *trace, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < filter->n_rules; i++)
    {
      g_autofree char *description = thr_rule_describe (filter->rules[i], trace);

      g_string_append_printf (text, "%s%s (%s)", i > 0 ? "; " : "", description,
                              thr_rule_describe_mask (filter->rules[i]));
    }
  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_options (void)
{
  const struct
  {
    const char *arguments, *rules;
    guint n_warnings;
  } cases[] = {
    { "--hide-task 7,8", "Hide a,b 7, worker 8 (graph and list)" },
    { "--show-task a,b", "Only a,b 7 (graph and list)" },
    { "--show-task x[1]", "Only x[1] 10 (graph and list)" },
    { "--hide-task 0", "Hide <idle> (graph and list)" },
    { "--mask text --involving work* --mask graph,event --hide-task *",
      "Involving worker 8, worker 9 (list only); Hide 5 tasks (graph only)" },
    { "--hide-event sched/* --mask graph --show-event loop,softirq_*",
      "Hide sched/* (ticks and list); Only softirq_entry, loop (ticks only)" },
    { "--hide-event print", "Hide print, loop (ticks and list)" },
    { "--unlist-event sched_waking", "Hide sched_waking (list only)" },
    { "--hide-process 8 --show-process nobody",
      "Hide process worker 8 (graph and list); Only 0 processes (graph and list)", 1 },
    { "--show-cpu 0-2,4", "Only CPU 0–2, 4 (graph and list)" },
    { "--filter sched_waking:pid>8 --mask graph --filter nothing:x",
      "sched_waking:pid>8 (ticks and list); nothing:x (no such events)", 1 },
    { "--hide-buffer top", "Hide top buffer (graph and list)" },
    { "--to 2.5 --from 1 --from 4",
      "Only 1.000000000 to 2.500000000 (graph and list); Only from 4.000000000 (graph and list)" },
    { "--from 1 --mask text --to 2",
      "Only 1.000000000 to 2.000000000 (list only); Only from 1.000000000 (graph only)" },
    { "--show-task nobody --hide-cpu 3,4", "Only 0 tasks (graph and list); Hide CPU 4 (graph and list)", 2 },
  };
  g_autoptr (ThrTrace) trace = thr_test_trace_new (lines);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func (g_free);
      g_autoptr (ThrFilter) filter = parse (trace, cases[i].arguments, warnings, NULL);

      assert_rules (filter, trace, cases[i].rules);
      g_assert_cmpuint (warnings->len, ==, cases[i].n_warnings);
    }
}

static void
test_bad_options (void)
{
  const char *const cases[] = { "--show-cpu 3-1",        "--show-cpu one",
                                "--hide-event a,,b",     "--hide-task=",
                                "--mask list",           "--from soon",
                                "--from 2 --to 1",       "--load-to 1e9",
                                "--filter sched_waking", "--filter sched_waking:pod>8" };
  g_autoptr (ThrTrace) trace = thr_test_trace_new (lines);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (parse (trace, cases[i], NULL, &error));
      g_assert_nonnull (strstr (error->message, "--"));
    }
}

static void
test_carry_over (void)
{
  g_autoptr (ThrTrace) old_trace = thr_test_trace_new (lines);
  g_autoptr (ThrTrace) new_trace =
      thr_test_trace_new ("1 4 7 irq/softirq_entry\n"
                          "2 4 7 sched/sched_switch prev_comm=stranger next_comm=a,b next_pid=70\n"
                          "3 4 7 sched/sched_waking comm=worker pid=8\n"
                          "4 4 7 sched/sched_waking comm=worker pid=80\n");
  g_autoptr (ThrFilter) old_filter =
      parse (old_trace, "--hide-task 7,8 --show-event sched_wak* --hide-cpu 2,4", NULL, NULL);
  g_autoptr (ThrFilter) new_filter = carry_filter_over (old_filter, old_trace, new_trace);

  assert_rules (
      new_filter, new_trace,
      "Hide worker 8, a,b 70 (graph and list); Only sched_waking (ticks and list); Hide CPU 4 (graph and list)");
}

/* A recording that lacks a task, an event or a CPU must not cost the rules their names. */
static void
test_absent_names (void)
{
  g_autoptr (ThrTrace) trace = thr_test_trace_new (lines);
  g_autoptr (ThrTrace) other = thr_test_trace_new ("1 4 70 irq/softirq_entry\n");
  g_autoptr (ThrFilter) filter =
      parse (trace, "--hide-task 7,8,9 --show-event sched_waking --hide-cpu 2,4", NULL, NULL);
  g_autoptr (ThrFilter) there = carry_filter_over (filter, trace, other);
  g_autoptr (ThrFilter) back = carry_filter_over (there, other, trace);

  assert_rules (there, other,
                "Hide a,b 7, worker 8, … (not in this trace); Only sched/sched_waking (not in this trace); "
                "Hide CPU 4 (graph and list)");
  assert_rules (
      back, trace,
      "Hide 3 tasks (graph and list); Only sched_waking (ticks and list); Hide CPU 2, 4 (graph and list)");
}

/* In the new recording the process has another pid, and one more thread. */
static void
test_process_gains_threads (void)
{
  g_autoptr (ThrTrace) trace = thr_test_trace_new ("1 0 7 sched_switch prev_comm=sh next_comm=sh next_pid=1\n"
                                                   "2 0 1 task_newtask pid=20 comm=app clone_flags=0\n"
                                                   "3 0 20 task_newtask pid=21 comm=io clone_flags=65536\n");
  g_autoptr (ThrTrace) other = thr_test_trace_new ("2 0 1 task_newtask pid=30 comm=app clone_flags=0\n"
                                                   "3 0 30 task_newtask pid=31 comm=io clone_flags=65536\n"
                                                   "4 0 30 task_newtask pid=32 comm=new clone_flags=65536\n");
  g_autoptr (ThrFilter) filter = parse (trace, "--hide-process app --unlist-event task_newtask", NULL, NULL);
  g_autoptr (ThrFilter) there = carry_filter_over (filter, trace, other);

  g_assert_cmpuint (filter->rules[0]->n_ids, ==, 2);
  g_assert_cmpuint (there->rules[0]->n_ids, ==, 3);
  assert_rules (there, other, "Hide process app 30 (graph and list); Hide task_newtask (list only)");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/rules/options", test_options);
  g_test_add_func ("/rules/bad-options", test_bad_options);
  g_test_add_func ("/rules/carry-over", test_carry_over);
  g_test_add_func ("/rules/absent-names", test_absent_names);
  g_test_add_func ("/rules/process-gains-threads", test_process_gains_threads);
  return g_test_run ();
}
