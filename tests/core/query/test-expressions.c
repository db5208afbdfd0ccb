/* Expressions: what they keep, what is said of bad ones, and what is offered while typing. */

#include "core/filter/expression/completion.h"
#include "core/filter/expression/expression.h"
#include "core/filter/expression/syntax.h"
#include "core/filter/rule-text.h"
#include "core/filter/visibility.h"
#include "tests/core/query/carry-over.h"
#include "tests/support/test-trace.h"

static const char lines[] =
    /* 0 */
    "1 0 7 sched/sched_switch prev_comm=sh prev_state=S next_comm=kworker/0:1 next_pid=8 next_prio=120\n"
    /* 1 */
    "2 1 8 sched/sched_switch prev_comm=kworker/0:1 prev_state=R+ next_comm=größe next_pid=9 next_prio=49\n"
    /* 2 */ "3 1 9 sched/sched_switch prev_comm=größe prev_state=D|K next_comm=123 next_pid=0 next_prio=-1\n"
    /* 3 */ "4 0 8 sched/sched_waking comm=a\"b\\c\x01\xff pid=10\n"
    /* 4 */ "5 0 8 irq/irq_handler_entry irq=38 PID=1\n"
    /* 5 */ "6 0 8 irq/softirq_entry vec=7\n"
    /* 6 */ "7 0 8 ftrace/print buf=main: event=start\n"
    /* 7 */ "8 0 8 ftrace/print buf=main: event=end load=0.25 max-rate=0x10\n"
    /* 8 */ "9 0 8 ftrace/print buf=loop: step=1\n"
    /* 9 */ "10 0 8 ftrace/print buf=plain words\n";

/* The numbers of the entries that @text hides, as digits. */
static char *
list_hidden (ThrTrace *trace, const char *text)
{
  g_autoptr (ThrExpression) expression = thr_expression_new (text, trace, NULL);
  const ThrBitmap *hidden = thr_expression_get_hidden (expression, NULL, NULL);
  GString *list = g_string_new (NULL);

  g_test_message ("%s", text);
  g_assert_cmpuint (thr_expression_get_faults (expression)->len, ==, 0);
  for (ThrEntryId entry = 0; entry < trace->entries.length; entry++)
    if (thr_bitmap_get (hidden, entry))
      g_string_append_printf (list, "%u", entry);
  return g_string_free (list, FALSE);
}

static void
test_meaning (void)
{
  static const char *const cases[][2] = {
    { "sched_switch: next_prio < 100", "0" },
    { "sched/*: next_prio < 0", "01" },
    { "sched_switch , sched_waking:CPU==1", "03" },
    { "*: PID != 8 && COMM != 'sh'", "013456789" },
    { "PID != 8 && COMM != 's:h' && COMM != 'sh'", "013456789" },
    { "next_prio < 100", "0" },
    { "irq/*: irq != 38", "4" },
    { "irq/*: irq == 1 || vec == 1", "" },
    { "irq_handler_entry: PID == 8 && `PID` == 1 && common_pid == 8", "" },
    { "softirq_e.* : vec != 7", "5" },
    { "ir.*: 0", "45" },
    { "sch.*/.*_waking: 0", "3" },
    { "sched_switch: next_comm ~ \"kworker*\"", "12" },
    { "sched_switch: next_comm =~ \"^gr..e$\"", "02" },
    { "sched_switch: next_comm !~ \"\\d\"", "02" },
    { "sched_switch: next_comm == \"123\" && next_comm ~ \"1?3\"", "01" },
    { "sched_switch: next_comm > \"h\"", "12" },
    { "sched_waking: comm =~ \"^a.b\"", "" },
    { "sched_switch: prev_state == 1 || prev_state == 256", "2" },
    { "sched_switch: prev_state & 2", "01" },
    { "sched_switch: prev_state == \"R+\"", "02" },
    { "sched_switch: !(1 / next_pid)", "2" },
    { "sched_switch: next_pid == 0 || 9 % next_pid", "1" },
    { "sched_switch: next_prio < 100u", "02" },
    { "softirq_entry: vec == 07 && 0x10 == 020 && 1e3 == 1000", "" },
    { "userspace/main: event == \"end\"", "6" },
    { "userspace/*: event == \"end\"", "6" },
    { "main: load > 0.2 && `max-rate` == 16", "6" },
    { "main: load < 1 || event == \"start\"", "" },
    { "main: load != 0.25", "7" },
    { "print: buf ~ \"*a*\"", "8" },
  };
  g_autoptr (ThrTrace) trace = thr_test_trace_new (lines);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *hidden = list_hidden (trace, cases[i][0]);

      g_assert_cmpstr (hidden, ==, cases[i][1]);
    }
}

static void
assert_fault (ThrTrace *trace, const char *text, ThrFaultKind kind, const char *marked, const char *words)
{
  g_autoptr (ThrExpression) expression = thr_expression_new (text, trace, NULL);
  const GArray *faults = thr_expression_get_faults (expression);
  const ThrFault *fault = &g_array_index (faults, ThrFault, 0);
  g_autofree char *found = NULL;

  g_test_message ("%.100s", text);
  g_assert_cmpuint (faults->len, ==, 1);
  found = g_strndup (text + fault->start, fault->end - fault->start);
  g_assert_cmpint (fault->kind, ==, kind);
  g_assert_true (g_pattern_match_simple (marked, found));
  g_assert_nonnull (strstr (fault->message, words));
  g_assert_false (thr_expression_tests_any (expression));
  g_assert_cmpint (thr_expression_check_syntax (text, NULL), ==, kind != THR_FAULT_SYNTAX);
}

static void
test_faults (void)
{
  static const struct
  {
    const char *text;
    ThrFaultKind kind;
    const char *marked, *words;
  } cases[] = {
    { "sched_switch", THR_FAULT_SYNTAX, "sched*", "colon" },
    { "a,,b: 1", THR_FAULT_SYNTAX, "", "event is missing" },
    { "a.*(: 1", THR_FAULT_SYNTAX, "a.*(", "regular expression" },
    { "*: CPU <", THR_FAULT_SYNTAX, "", "is needed" },
    { "*: CPU = 1", THR_FAULT_SYNTAX, "=", "==" },
    { "*: CPU and 1", THR_FAULT_SYNTAX, "and", "operator" },
    { "*: CPU ≤ 1", THR_FAULT_SYNTAX, "≤", "operator" },
    { "*: (CPU", THR_FAULT_SYNTAX, "(", "never closed" },
    { "*: CPU)", THR_FAULT_SYNTAX, ")", "closes nothing" },
    { "*: COMM == \"sh\\", THR_FAULT_SYNTAX, "\"sh\\", "closing" },
    { "*: COMM ~ 5", THR_FAULT_SYNTAX, "5", "pattern" },
    { "*: COMM =~ \"(\"", THR_FAULT_SYNTAX, "\"(\"", "regular expression" },
    { "*: 1 + \"a\"", THR_FAULT_SYNTAX, "\"a\"", "calculated" },
    { "*: 12ms", THR_FAULT_SYNTAX, "12ms", "not a number" },
    { "*: 008", THR_FAULT_SYNTAX, "008", "octal" },
    { "*: 18446744073709551616", THR_FAULT_SYNTAX, "1844*", "64 bits" },
    { "sched_switch: CPU && next_proi", THR_FAULT_UNKNOWN_FIELD, "next_proi", "“next_prio”" },
    { "sched_switch: prio", THR_FAULT_UNKNOWN_FIELD, "prio", "“next_prio”" },
    { "sched_switch: cpu", THR_FAULT_UNKNOWN_FIELD, "cpu", "“CPU”" },
    { "main: evnt", THR_FAULT_UNKNOWN_FIELD, "evnt", "“event”" },
    { "loop: event", THR_FAULT_UNKNOWN_FIELD, "event", "no field" },
    { " shed_switch : x", THR_FAULT_UNKNOWN_EVENT, "shed_switch", "“sched_switch”" },
    { "oftirq_e.*: x", THR_FAULT_UNKNOWN_EVENT, "oftirq_e.*", "No event" },
  };
  g_autoptr (ThrTrace) trace = thr_test_trace_new (lines);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_fault (trace, cases[i].text, cases[i].kind, cases[i].marked, cases[i].words);
}

static char *
repeat (const char *before, guint count, const char *middle, const char *after)
{
  GString *text = g_string_new ("softirq_entry:");

  for (guint i = 0; i < count; i++)
    g_string_append (text, before);
  g_string_append (text, middle);
  for (guint i = 0; i < count; i++)
    g_string_append (text, after);
  return g_string_free (text, FALSE);
}

static void
test_limits (void)
{
  static const struct
  {
    const char *before, *after;
    guint most;
    const char *words;
  } cases[] = {
    { "(", ")", THR_MAX_EXPRESSION_NESTING, "nested" },
    { "-", "", THR_MAX_EXPRESSION_NESTING, "nested" },
    { "0+", "", (THR_MAX_EXPRESSION_NODES - 1) / 2, "values and operators" },
    { " ", "", THR_MAX_EXPRESSION_BYTES - sizeof "softirq_entry:", "bytes" },
  };
  g_autoptr (ThrTrace) trace = thr_test_trace_new (lines);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *allowed = repeat (cases[i].before, cases[i].most, "0", cases[i].after);
      g_autofree char *refused = repeat (cases[i].before, cases[i].most + 1, "0", cases[i].after);
      g_autofree char *hidden = list_hidden (trace, allowed);

      g_assert_cmpstr (hidden, ==, "5");
      assert_fault (trace, refused, THR_FAULT_SYNTAX, "*", cases[i].words);
    }
}

/* Whatever is typed, faults and completions stay inside the text. */
static void
test_noise (void)
{
  static const char *const pieces[] = { "(",   ")", "[",    "]",  "\"", "`",  "\\",     "~",   "=~", "!",
                                        "-",   "/", "<<",   "0x", "1.", "e",  "9",      ":",   ",",  " ",
                                        "vec", "ö", "\xff", ".*", "*",  "&&", "irq/*:", "COMM" };
  g_autoptr (ThrTrace) trace = thr_test_trace_new (lines);
  g_autoptr (ThrFieldCatalog) catalog = thr_field_catalog_new (trace, NULL, NULL, NULL);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (guint round = 0; round < 3000; round++)
    {
      g_autoptr (GString) text = g_string_new (round % 2 ? "*:" : "");
      g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func (g_free);
      g_autoptr (ThrExpression) expression = NULL;
      g_autoptr (ThrCompletion) completion = NULL;
      g_autoptr (GError) error = NULL;
      const GArray *faults;

      for (int i = g_rand_int_range (rand, 0, 8); i > 0; i--)
        g_string_append (text, pieces[g_rand_int_range (rand, 0, G_N_ELEMENTS (pieces))]);

      expression = thr_expression_new (text->str, trace, catalog);
      faults = thr_expression_get_faults (expression);
      for (guint i = 0; i < faults->len; i++)
        {
          g_assert_cmpuint (g_array_index (faults, ThrFault, i).start, <=,
                            g_array_index (faults, ThrFault, i).end);
          g_assert_cmpuint (g_array_index (faults, ThrFault, i).end, <=, text->len);
        }
      g_assert_true (thr_expression_check (expression, warnings, &error)
                     || g_utf8_validate (error->message, -1, NULL));
      g_assert_nonnull (thr_expression_get_hidden (expression, NULL, NULL));

      completion =
          thr_completion_new (text->str, g_rand_int_range (rand, 0, (int) text->len + 1), trace, catalog);
      g_assert_cmpuint (completion->end, <=, text->len);
    }
}

static void
test_completion (void)
{
  /* The cursor is at the caret. */
  static const char *const cases[][2] = {
    { "sched_^", "sched_switch sched_waking" },
    { "irq^", "irq_handler_entry irq/* softirq_entry" },
    { "loop, userspace/m^: x", "userspace/main" },
    { "sched_switch: NEXT_P^", "next_pid next_prio" },
    { "sched_*: CPU == 1 && pi^d == 2", "pid PID next_pid" },
    { "main:^", "event load `max-rate` buf CPU PID COMM" },
    { "main: event ^", "" },
    { "main: event == \"(e^\"", "" },
    { "main: event == \"e\" || lo^", "load" },
    { "main: load < 1^", "" },
  };
  g_autoptr (ThrTrace) trace = thr_test_trace_new (lines);
  g_autoptr (ThrFieldCatalog) catalog = thr_field_catalog_new (trace, NULL, NULL, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      gsize cursor = strcspn (cases[i][0], "^");
      g_autoptr (GString) text = g_string_erase (g_string_new (cases[i][0]), (gssize) cursor, 1);
      g_autoptr (ThrCompletion) completion = thr_completion_new (text->str, cursor, trace, catalog);
      g_autoptr (GString) names = g_string_new (NULL);

      for (guint j = 0; j < completion->suggestions->len; j++)
        g_string_append_printf (names, "%s%s", j > 0 ? " " : "",
                                g_array_index (completion->suggestions, ThrSuggestion, j).name);
      g_assert_cmpstr (names->str, ==, cases[i][1]);
    }
}

static gboolean
hides (ThrTrace *trace,
       const ThrFieldCatalog *catalog,
       ThrEntryId entry,
       const char *field,
       gboolean is_equal)
{
  g_autofree char *text = thr_expression_compose (trace, entry, field, is_equal);
  g_autoptr (ThrExpression) expression = NULL;

  if (text == NULL)
    return !is_equal;

  g_assert_true (g_utf8_validate (text, -1, NULL));
  expression = thr_expression_new (text, trace, catalog);
  g_assert_cmpuint (thr_expression_get_faults (expression)->len, ==, 0);
  return thr_bitmap_get (thr_expression_get_hidden (expression, NULL, NULL), entry);
}

/* A rule made from any field of an entry keeps that entry, and its opposite hides it. */
static void
assert_round_trips (ThrTrace *trace)
{
  g_autoptr (ThrFieldCatalog) catalog = thr_field_catalog_new (trace, NULL, NULL, NULL);
  g_autofree guint *n_seen = g_new0 (guint, trace->types->len);

  for (ThrEntryId entry = 0; entry < trace->entries.length; entry++)
    {
      g_autoptr (GPtrArray) fields = g_ptr_array_new ();

      if (n_seen[thr_trace_get_entry_type_id (trace, entry)]++ < 3)
        thr_field_catalog_list (catalog, thr_trace_get_entry_type_id (trace, entry), fields);
      for (guint i = 0; i < fields->len; i++)
        {
          g_assert_false (hides (trace, catalog, entry, fields->pdata[i], TRUE));
          g_assert_true (hides (trace, catalog, entry, fields->pdata[i], FALSE));
        }
    }
}

static void
test_compose (void)
{
  g_autoptr (ThrTrace) trace = thr_test_trace_new (lines);
  g_autoptr (ThrTrace) extremes = thr_test_trace_new (
      "1 0 1 cycles:u low=-9223372036854775808 high=18446744073709551615 real=0.1234567890123456789\n");
  g_autoptr (ThrTrace) recorded = thr_test_load ("small.dat");
  g_autofree char *text = thr_expression_compose (trace, 3, "comm", FALSE);

  g_assert_cmpstr (text, ==, "sched_waking: comm != \"a\\\"b\\\\c\\x01\\xff\"");
  assert_round_trips (trace);
  assert_round_trips (extremes);
  assert_round_trips (recorded);
}

static guint32
count_hidden (ThrTrace *trace, const char *text)
{
  g_autoptr (ThrExpression) expression = thr_expression_new (text, trace, NULL);
  g_autoptr (ThrRule) rule = thr_rule_new_expression (THR_VISIBLE_ALL, expression);
  g_autoptr (ThrFilter) filter = thr_filter_new (&rule, 1);
  g_autoptr (ThrVisibility) visibility = thr_visibility_new (trace, filter, NULL, NULL);

  g_assert_true (thr_expression_tests_any (expression));
  return trace->entries.length - visibility->listed->n_set;
}

/* The counts are from trace-cmd report. */
static void
test_binary_fields (void)
{
  g_autoptr (ThrTrace) trace = thr_test_load ("small.dat");

  g_assert_cmpuint (count_hidden (trace, "sched_waking: !(comm ~ \"rcu_*\")"), ==, 122);
  g_assert_cmpuint (count_hidden (trace, "softirq_entry: vec - 100 < 0"), ==, 0);
  g_assert_cmpuint (count_hidden (trace, "sched_switch: prev_state != \"S\""), ==, 1117);
  g_assert_cmpuint (count_hidden (trace, "sched_switch: prev_state != 1"), ==, 1117);
  g_assert_cmpuint (count_hidden (trace, "hrtimer_start: function != \"hrtimer_wakeup\""), ==, 269);
}

static void
test_rule (void)
{
  g_autoptr (ThrTrace) trace = thr_test_trace_new (lines);
  g_autoptr (ThrTrace) later = thr_test_trace_new ("1 0 1 other\n2 0 1 irq/softirq_entry vec=7\n");
  g_autoptr (ThrTrace) lacking = thr_test_trace_new ("1 0 1 irq/softirq_entry\n");
  g_autoptr (ThrExpression) expression = thr_expression_new ("softirq_entry: vec != 7", trace, NULL);
  g_autoptr (ThrRule) rule = thr_rule_new_expression (THR_VISIBLE_ALL, expression);
  g_autoptr (ThrRule) ticks_only = thr_rule_new_expression (THR_VISIBLE_GRAPH, expression);
  g_autoptr (ThrFilter) filter = thr_filter_new (&ticks_only, 1);
  g_autoptr (ThrFilter) carried = carry_filter_over (filter, trace, later);
  g_autoptr (ThrFilter) idle = carry_filter_over (filter, trace, lacking);
  g_autoptr (ThrVisibility) visibility = thr_visibility_new (later, carried, NULL, NULL);
  g_autoptr (GCancellable) cancelled = g_cancellable_new ();
  g_autofree char *description = thr_rule_describe (rule, trace);
  const ThrBitmap *hidden;

  g_assert_cmpstr (description, ==, "softirq_entry: vec != 7");
  g_assert_cmpuint (thr_visibility_get_flags (visibility, 0), ==, THR_VISIBLE_ALL);
  g_assert_cmpuint (thr_visibility_get_flags (visibility, 1), ==, THR_VISIBLE_TEXT | THR_VISIBLE_GRAPH);
  g_assert_cmpstr (thr_rule_describe_mask (idle->rules[0]), ==, "no such events");

  /* A cancelled run keeps nothing, and after a whole one there is no work left to cancel. */
  g_cancellable_cancel (cancelled);
  g_assert_null (thr_visibility_new (trace, filter, cancelled, NULL));
  hidden = thr_expression_get_hidden (rule->expression, NULL, NULL);
  g_assert_true (thr_bitmap_get (hidden, 5));
  g_assert_true (thr_expression_get_hidden (ticks_only->expression, cancelled, NULL) == hidden);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/expressions/meaning", test_meaning);
  g_test_add_func ("/expressions/faults", test_faults);
  g_test_add_func ("/expressions/limits", test_limits);
  g_test_add_func ("/expressions/noise", test_noise);
  g_test_add_func ("/expressions/completion", test_completion);
  g_test_add_func ("/expressions/compose", test_compose);
  g_test_add_func ("/expressions/binary-fields", test_binary_fields);
  g_test_add_func ("/expressions/rule", test_rule);
  return g_test_run ();
}
