/* thresher-cli latency: who waited longest for a CPU, and why. */

#include "app/cli/commands.h"
#include "app/cli/explaining.h"
#include "app/cli/table-printer.h"
#include "core/analysis/latency/ranking.h"
#include "core/base/error.h"
#include "core/filter/visibility.h"

#include <glib/gi18n.h>

#define DEFAULT_TOP 10

typedef struct
{
  gboolean real_time, preempted, from_timer;
  int top;
  ThrDurationOption limit;
} Options;

static const char *const context_names[] = {
  [THR_CONTEXT_TASK] = "task",
  [THR_CONTEXT_IRQ] = "irq",
  [THR_CONTEXT_SOFTIRQ] = "softirq",
};

static gint32
get_pid (const ThrTrace *trace, ThrTaskId task)
{
  return task != THR_TASK_NONE ? trace->tasks[task].pid : THR_PID_UNKNOWN;
}

static void
write_priority (ThrJson *json, int priority)
{
  if (priority == THR_PRIORITY_UNKNOWN)
    thr_json_null (json, "prio");
  else
    thr_json_int (json, "prio", priority);
}

static void
write_waker (ThrJson *json, const ThrTrace *trace, const ThrWaker *waker)
{
  if (waker->entry == THR_ENTRY_NONE)
    {
      thr_json_null (json, "waker");
      return;
    }

  thr_json_begin_object (json, "waker");
  thr_json_pid (json, "tid", get_pid (trace, waker->task));
  thr_json_string (json, "name",
                   waker->task != THR_TASK_NONE ? thr_trace_get_entry_task_name (trace, waker->entry)
                                                : waker->handler);
  thr_json_string (json, "context", context_names[waker->context]);
  thr_json_int (json, "cpu", trace->cpus[waker->cpu].number);
  thr_json_boolean (json, "assumed", waker->assumed);
  thr_json_end_object (json);
}

static void
write_holder (ThrJson *json, const ThrQueueing *wait, guint index)
{
  const ThrTrace *trace = wait->tracks->trace;
  const ThrHolder *holder = thr_holders_get (wait->holders, index);
  gboolean is_idle = holder->kind == THR_HOLDER_IDLE;

  thr_json_begin_object (json, NULL);
  thr_json_string (json, "kind", thr_holder_kind_get_name (holder->kind));
  thr_json_pid (json, "tid", is_idle ? 0 : get_pid (trace, holder->task));
  thr_json_string (json, "name", is_idle ? "<idle>" : holder->name);
  thr_json_int (json, "dur", holder->duration);
  thr_json_int (json, "cpu", trace->cpus[holder->cpu].number);
  write_priority (json, wait->priorities[index].value);
  thr_json_string (json, "slice", wait->slices[index]);
  thr_json_end_object (json);
}

static void
write_case (ThrJson *json, ThrExplanation *explanation)
{
  const ThrTrace *trace = explanation->tracks->trace;
  const ThrQueueing *wait = explanation->queueing;
  const ThrTask *task = &trace->tasks[wait->task];
  g_autofree char *summary = thr_cli_summarize (explanation);

  thr_json_begin_object (json, NULL);
  thr_json_pid (json, "tid", task->pid);
  thr_json_string (json, "name", thr_task_get_name_at (task, wait->span.start));
  thr_json_int (json, "wake_ts", wait->from);
  thr_json_int (json, "run_ts", wait->to);
  thr_json_int (json, "latency", explanation->subject.to - explanation->subject.from);
  thr_json_int (json, "cpu", trace->cpus[wait->cpu].number);
  write_priority (json, wait->priority.value);
  write_waker (json, trace, &wait->waker);

  thr_json_begin_array (json, "held_by");
  for (guint i = 0; i < wait->holders->all->len; i++)
    write_holder (json, wait, i);
  thr_json_end_array (json);
  thr_json_string (json, "summary", summary);
  thr_json_int (json, "source", task->source->index);
  thr_json_end_object (json);
}

static void
print_table (ThrTablePrinter *printer, ThrTable *(*tabulate) (ThrRanking *), ThrRanking *ranking)
{
  g_autoptr (ThrTable) table = tabulate (ranking);

  if (thr_table_printer_wants (printer, table->layout))
    thr_table_printer_print (printer, table);
}

/* NULL if that fails, which has then been said. */
static ThrExplanation *
explain (ThrTablePrinter *printer, ThrTracks *tracks, const ThrRanking *ranking, guint index)
{
  ThrSubject subject = thr_subject_for_wait (tracks->states, &g_array_index (ranking->worst, ThrWait, index));

  return thr_cli_explain (printer->invocation, tracks, &subject);
}

/* Here the worst cases have their explanations, which no table can hold. */
static gboolean
print_json (ThrTablePrinter *printer, ThrTracks *tracks, ThrRanking *ranking)
{
  ThrJson *json = &printer->json;

  thr_json_begin_object (json, NULL);
  print_table (printer, thr_ranking_tabulate_tasks, ranking);
  if (thr_table_printer_wants (printer, &thr_worst_waits_layout))
    {
      thr_json_begin_array (json, "worst");
      for (guint i = 0; i < ranking->worst->len; i++)
        {
          g_autoptr (ThrExplanation) explanation = explain (printer, tracks, ranking, i);

          if (explanation == NULL)
            return FALSE;
          write_case (json, explanation);
          thr_invocation_flush (printer->invocation);
        }
      thr_json_end_array (json);
    }

  thr_json_int (json, "left_out", (gint64) ranking->left_out.n_lost);
  thr_json_int (json, "unfinished", (gint64) ranking->left_out.n_unfinished);
  thr_table_printer_finish (printer);
  return TRUE;
}

static gboolean
print_for_people (ThrTablePrinter *printer, ThrTracks *tracks, ThrRanking *ranking)
{
  g_autofree char *left_out = thr_left_out_describe (&ranking->left_out, tracks->trace->time_unit);
  g_autoptr (GString) last_missing = g_string_new (NULL);
  GString *output = printer->invocation->output;

  print_table (printer, thr_ranking_tabulate_tasks, ranking);
  if (*left_out != '\0')
    g_string_append_printf (output, "\n%s\n", left_out);

  for (guint i = 0; i < ranking->worst->len; i++)
    {
      g_autoptr (ThrExplanation) explanation = explain (printer, tracks, ranking, i);

      if (explanation == NULL)
        return FALSE;
      g_string_append_printf (output, "\n%u. ", i + 1);
      thr_cli_print_explanation (printer->invocation, explanation, last_missing);
    }
  return TRUE;
}

/* A limit is kept only if something was measured against it, and nothing left out could be above it. */
static ThrExitStatus
check_limit (const ThrRanking *ranking, const Options *options)
{
  const ThrWait *unfinished = &ranking->left_out.longest_unfinished;
  const ThrWait *possible = &ranking->left_out.longest_possible;
  const ThrWait *wait = unfinished;
  g_autofree char *duration = NULL;
  const ThrTask *task;

  if (ranking->tasks->len > 0
      && g_array_index (ranking->tasks, ThrTaskWaits, 0).worst.duration >= wait->duration)
    wait = &g_array_index (ranking->tasks, ThrTaskWaits, 0).worst;
  if (wait->duration <= options->limit.value)
    wait = possible;

  if (wait->duration <= options->limit.value)
    {
      if (ranking->tasks->len > 0 || (options->preempted && ranking->has_runs))
        return THR_EXIT_DONE;
      return thr_cli_fail_with (THR_EXIT_FAILED, _ ("No listed task has a wait to check against the limit"));
    }

  task = &ranking->states->trace->tasks[wait->task];
  duration = thr_time_format_duration (ranking->states->trace->time_unit, wait->duration);
  if (wait == possible)
    return thr_cli_fail_with (
        THR_EXIT_FAILED,
        /* Translators: here and in the next two messages, a task, its id, and two durations. */
        _ ("Events of %s %d are lost or missing, so it may have waited up to %s, which is above the limit of %s"),
        task->name, task->pid, duration, options->limit.text);
  return thr_cli_fail_with (
      THR_EXIT_ABOVE_LIMIT,
      wait == unfinished ? _ ("%s %d had waited %s when the trace ended, which is above the limit of %s")
                         : _ ("%s %d waited %s, which is above the limit of %s"),
      task->name, task->pid, duration, options->limit.text);
}

static ThrExitStatus
report (ThrInvocation *invocation, ThrTablePrinter *printer, const Options *options)
{
  g_autofree guint8 *tasks = thr_filter_choose_tasks (invocation->filter, invocation->trace);
  ThrRankingQuery query = { { options->preempted ? THR_WAIT_PREEMPTION : THR_WAIT_WAKE_UP,
                              .only_real_time = options->real_time },
                            tasks,
                            options->top,
                            .from_timer = options->from_timer };
  ThrTrackSet set = options->top > 0 || thr_waits_check_timers (invocation->trace, NULL)
                        ? THR_TRACKS_TO_EXPLAIN
                        : THR_TRACKS_THREAD_STATES;
  gboolean is_printed = TRUE;
  g_autoptr (ThrTracks) tracks = NULL;
  g_autoptr (ThrRanking) ranking = NULL;
  g_autoptr (GError) error = NULL;

  if (thr_invocation_get_range (invocation, &query.scope.from, &query.scope.to) != THR_EXIT_DONE)
    return THR_EXIT_USAGE;
  if (!thr_waits_check_recorded (invocation->trace, query.scope.kind, &error)
      || (options->from_timer && !thr_waits_check_timers (invocation->trace, &error)))
    {
      thr_error_name_file (&error, invocation->arguments[1]);
      return thr_cli_fail (error);
    }
  if (thr_duration_option_check (&options->limit, invocation->trace) != THR_EXIT_DONE)
    return THR_EXIT_FAILED;

  query.tracks = tracks = thr_tracks_new_for_set (invocation->trace, set, NULL, NULL, &error);
  ranking = tracks != NULL ? thr_ranking_new (tracks->states, &query, NULL, &error) : NULL;
  if (ranking == NULL)
    return thr_cli_fail (error);

  if (printer->format == THR_TABLE_JSON)
    is_printed = print_json (printer, tracks, ranking);
  else if (printer->chosen == NULL)
    is_printed = print_for_people (printer, tracks, ranking);
  else
    {
      print_table (printer, thr_ranking_tabulate_tasks, ranking);
      print_table (printer, thr_ranking_tabulate_worst, ranking);
    }
  if (!is_printed)
    return THR_EXIT_FAILED;
  return options->limit.text != NULL ? check_limit (ranking, options) : THR_EXIT_DONE;
}

static ThrExitStatus
check_options (Options *options)
{
  if (options->top < 0)
    return thr_cli_fail_usage (_ ("--top takes a number that is 0 or more"));
  if (options->from_timer && options->preempted)
    return thr_cli_fail_usage (_ ("--from-timer is for wake-ups, and so does not go with --preempted"));
  return thr_duration_option_parse (&options->limit);
}

ThrExitStatus
thr_latency_command (ThrInvocation *invocation)
{
  static const ThrTableLayout *const layouts[] = { &thr_task_waits_layout, &thr_worst_waits_layout };
  g_auto (ThrTablePrinter) printer = { invocation, layouts, G_N_ELEMENTS (layouts) };
  Options options = { .top = DEFAULT_TOP, .limit.option = "--fail-above" };
  const GOptionEntry entries[] = {
    { "top", 0, 0, G_OPTION_ARG_INT, &options.top, N_ ("Explain the N worst cases (10)"), "N" },
    { "fail-above", 0, 0, G_OPTION_ARG_FILENAME, &options.limit.text,
      N_ ("Exit with 3 if a listed task waited longer, such as 200us"), N_ ("DURATION") },
    { "real-time", 0, 0, G_OPTION_ARG_NONE, &options.real_time,
      N_ ("List only the waits at a real-time priority") },
    { "preempted", 0, 0, G_OPTION_ARG_NONE, &options.preempted,
      N_ ("Rank the waits after preemption instead") },
    { "from-timer", 0, 0, G_OPTION_ARG_NONE, &options.from_timer,
      N_ ("Count from the expiry of the timer that woke a task") },
    G_OPTION_ENTRY_NULL,
  };
  ThrExitStatus status = thr_table_printer_parse (&printer, entries, THR_TAKES_FILTERS);

  if (status == THR_EXIT_DONE)
    status = check_options (&options);
  if (status == THR_EXIT_DONE)
    status = thr_invocation_load (invocation);
  if (status == THR_EXIT_DONE)
    status = report (invocation, &printer, &options);

  thr_duration_option_clear (&options.limit);
  return status;
}
