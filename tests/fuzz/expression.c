/* Fuzzes filter expressions, and their completion, on a small trace. */

#include "core/filter/expression/expression.h"
#include "core/filter/expression/completion.h"
#include "tests/fuzz/exercise.h"
#include "tests/fuzz/targets.h"
#include "tests/support/test-trace.h"

static const char events[] =
    "100 0 7 sched/sched_switch prev_comm=a prev_pid=7 prev_state=S next_comm=b next_pid=8 next_prio=-1\n"
    "110 1 0 sched/sched_waking comm=a pid=7 prio=120 target_cpu=0\n"
    "120 0 8 print buf=B|8|frame\n"
    "130 0 8 print buf=job: id=3 load=1.5 name=\xff\n"
    "lost 1 5\n"
    "140 1 9 test/numbers low=-9223372036854775808 high=18446744073709551615 zero=0 minus=-1\n"
    "150 0 8 sched/sched_switch prev_comm=b prev_pid=8 prev_state=R next_comm=a next_pid=7 next_prio=9\n";

ThrTrace *
thr_fuzz_get_trace (void)
{
  static ThrTrace *trace;

  if (trace == NULL)
    trace = thr_test_trace_new (events);
  return trace;
}

static void
complete (const char *text, gsize cursor, const ThrFieldCatalog *catalog)
{
  g_autoptr (ThrCompletion) completion = thr_completion_new (text, cursor, thr_fuzz_get_trace (), catalog);

  g_assert_true (completion->start <= completion->end && completion->end <= strlen (text));
}

gboolean
thr_fuzz_expression (GBytes *input)
{
  ThrTrace *trace = thr_fuzz_get_trace ();
  gsize size = g_bytes_get_size (input);
  g_autofree char *text = g_strndup (size > 0 ? g_bytes_get_data (input, NULL) : "", size);
  g_autoptr (ThrFieldCatalog) catalog = thr_field_catalog_new (trace, NULL, NULL, NULL);
  g_autoptr (ThrExpression) expression = thr_expression_new (text, trace, catalog);
  g_autoptr (ThrRule) rule = thr_rule_new_expression (THR_VISIBLE_ALL, expression);
  g_autoptr (ThrFilter) filter = thr_filter_new (&rule, 1);
  g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GError) error = NULL;

  complete (text, strlen (text), catalog);
  complete (text, strlen (text) / 2, catalog);
  thr_exercise_filter (trace, filter);

  if (thr_expression_check (expression, warnings, &error))
    return TRUE;
  thr_assert_printable (error->message);
  return FALSE;
}
