/* thresher-cli explain: why the longest slices of a name, or a range of a thread, took as long as they did.
 */

#include "app/cli/commands.h"
#include "app/cli/explaining.h"
#include "core/filter/visibility.h"
#include "core/model/json.h"

#include <glib/gi18n.h>

#define DEFAULT_TOP 3

typedef struct
{
  char *slice;
  int tid, top;
  gboolean is_json;
  ThrDurationOption limit;
} Options;

static void
write_cause (ThrJson *json, const ThrExplanation *explanation, const ThrCause *cause)
{
  const ThrTask *tasks = explanation->tracks->trace->tasks;
  g_autoptr (GArray) via = thr_explanation_list_via (explanation, cause);

  thr_json_begin_object (json, NULL);
  thr_json_string (json, "kind", thr_cause_kind_get_name (cause->kind));
  thr_json_pid (json, "tid", tasks[cause->task].pid);
  thr_json_string (json, "name", thr_task_get_name_at (&tasks[cause->task], cause->longest.from));
  thr_json_string (json, "state", thr_cause_get_state_name (cause));
  thr_json_int (json, "dur", cause->duration);
  thr_json_begin_array (json, "via");
  for (guint i = 0; i < via->len; i++)
    thr_json_pid (json, NULL, tasks[g_array_index (via, ThrTaskId, i)].pid);
  thr_json_end_array (json);
  thr_json_pid (json, "held_by", cause->held_by != NULL ? tasks[cause->held_by->task].pid : THR_PID_UNKNOWN);
  thr_json_end_object (json);
}

static void
write_step (ThrJson *json, const ThrExplanation *explanation, const ThrCauseStep *step)
{
  const ThrCause *cause = thr_explanation_get_cause (explanation, step->cause);

  thr_json_begin_object (json, NULL);
  thr_json_int (json, "from", step->from);
  thr_json_int (json, "to", step->to);
  thr_json_pid (json, "tid", explanation->tracks->trace->tasks[cause->task].pid);
  thr_json_string (json, "state", thr_cause_get_state_name (cause));
  thr_json_end_object (json);
}

static void
write_case (ThrInvocation *invocation, ThrJson *json, ThrExplanation *explanation)
{
  const ThrSubject *subject = &explanation->subject;
  const ThrTask *task = &invocation->trace->tasks[subject->task];
  g_autofree char *summary = thr_cli_summarize (explanation);

  thr_json_begin_object (json, NULL);
  thr_json_pid (json, "tid", task->pid);
  thr_json_string (json, "name", thr_task_get_name_at (task, subject->from));
  thr_json_string (json, "slice",
                   subject->kind == THR_SUBJECT_SLICE ? thr_slice_ref_get (subject->slice).name : NULL);
  thr_json_int (json, "from", subject->from);
  thr_json_int (json, "to", subject->to);
  thr_json_string (json, "summary", summary);

  thr_json_begin_array (json, "causes");
  for (guint i = 0; i < explanation->causes->len; i++)
    {
      write_cause (json, explanation, thr_explanation_get_cause (explanation, i));
      thr_invocation_flush (invocation);
    }
  thr_json_end_array (json);

  thr_json_begin_array (json, "path");
  for (guint i = 0; i < explanation->steps->len; i++)
    {
      write_step (json, explanation, &g_array_index (explanation->steps, ThrCauseStep, i));
      thr_invocation_flush (invocation);
    }
  thr_json_end_array (json);
  thr_json_int (json, "source", task->source->index);
  thr_json_end_object (json);
}

static ThrExitStatus
print_cases (ThrInvocation *invocation, ThrTracks *tracks, const GArray *subjects, const Options *options)
{
  g_autoptr (GString) last_missing = g_string_new (NULL);
  ThrJson json = { invocation->output };

  if (options->is_json)
    {
      thr_json_begin_object (&json, NULL);
      thr_json_begin_array (&json, "cases");
    }

  for (guint i = 0; i < subjects->len; i++)
    {
      g_autoptr (ThrExplanation) explanation =
          thr_cli_explain (invocation, tracks, &g_array_index (subjects, ThrSubject, i));

      if (explanation == NULL)
        return THR_EXIT_FAILED;
      if (options->is_json)
        {
          write_case (invocation, &json, explanation);
          continue;
        }
      if (subjects->len > 1)
        g_string_append_printf (invocation->output, "%s%u. ", i > 0 ? "\n" : "", i + 1);
      thr_cli_print_explanation (invocation, explanation, last_missing);
    }

  if (options->is_json)
    {
      thr_json_end_array (&json);
      thr_json_end_object (&json);
      g_string_append_c (invocation->output, '\n');
    }
  return THR_EXIT_DONE;
}

/* A limit is kept only if no slice whose end was lost could have been above it. */
static ThrExitStatus
check_limit (const ThrSliceCases *cases, const ThrDurationOption *limit)
{
  const ThrSliceCase *longest = &g_array_index (cases->worst, ThrSliceCase, 0);
  ThrSlice slice = thr_slice_ref_get (longest->slice);
  ThrTimeUnit unit = longest->slice.track->trace->time_unit;
  g_autofree char *duration = thr_time_format_duration (unit, longest->amount);

  if (longest->amount > limit->value)
    /* Translators: here and in the next two messages, a slice and two durations. */
    return thr_cli_fail_with (THR_EXIT_ABOVE_LIMIT,
                              slice.ending == THR_SLICE_CLOSED
                                  ? _ ("%s took %s, which is above the limit of %s")
                                  : _ ("%s had not ended after %s, which is above the limit of %s"),
                              slice.name, duration, limit->text);

  for (guint i = 0; i < cases->ranking->groups->len; i++)
    {
      const ThrSliceGroup *group = thr_slice_ranking_get (cases->ranking, i);
      g_autofree char *possible = thr_time_format_duration (unit, group->longest_possible);

      if (group->longest_possible > limit->value)
        return thr_cli_fail_with (
            THR_EXIT_FAILED,
            _ ("The end of a slice %s was lost, so it may have taken up to %s, which is above the limit of %s"),
            group->name, possible, limit->text);
    }
  return THR_EXIT_DONE;
}

static ThrExitStatus
explain_slices (ThrInvocation *invocation, ThrTracks *tracks, const Options *options)
{
  g_autoptr (GArray) subjects = g_array_new (FALSE, FALSE, sizeof (ThrSubject));
  g_autoptr (ThrSliceCases) cases = NULL;
  ThrExitStatus status =
      thr_cli_find_slices (invocation, tracks, options->slice, MAX (options->top, 1), &cases);

  if (status != THR_EXIT_DONE)
    return status;

  for (guint i = 0; i < MIN (cases->worst->len, (guint) options->top); i++)
    {
      ThrSubject subject = thr_subject_for_case (cases, i);

      g_array_append_val (subjects, subject);
    }
  status = print_cases (invocation, tracks, subjects, options);
  return status == THR_EXIT_DONE && options->limit.text != NULL ? check_limit (cases, &options->limit)
                                                                : status;
}

/* Every thread that had the id then, as each file may have one. */
static ThrExitStatus
explain_range (ThrInvocation *invocation, ThrTracks *tracks, const Options *options)
{
  const ThrTrace *trace = invocation->trace;
  g_autoptr (GArray) subjects = g_array_new (FALSE, FALSE, sizeof (ThrSubject));
  ThrTime from, to;

  if (thr_invocation_get_range (invocation, &from, &to) != THR_EXIT_DONE)
    return THR_EXIT_USAGE;

  for (ThrTaskId id = 0; id < trace->n_tasks; id++)
    {
      const ThrTask *task = &trace->tasks[id];
      ThrSubject subject = thr_subject_for_range (trace, id, MAX (from, task->born), MIN (to, task->freed));

      if (task->pid == options->tid && subject.from < subject.to)
        g_array_append_val (subjects, subject);
    }

  if (subjects->len == 0)
    return thr_cli_fail_with (THR_EXIT_FAILED, _ ("The trace has no thread %d in that range"), options->tid);
  return print_cases (invocation, tracks, subjects, options);
}

static ThrExitStatus
check_options (Options *options)
{
  if ((options->slice != NULL) == (options->tid > 0))
    return thr_cli_fail_usage (_ ("“explain” needs either --slice and a name, or --task and a thread’s id"));
  if (options->top < 0)
    return thr_cli_fail_usage (_ ("--top takes a number that is 0 or more"));
  if (options->limit.text != NULL && options->slice == NULL)
    return thr_cli_fail_usage (_ ("--fail-above goes only with --slice"));
  return thr_duration_option_parse (&options->limit);
}

static ThrExitStatus
explain (ThrInvocation *invocation, const Options *options)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (ThrTracks) tracks = thr_tracks_new (invocation->trace, NULL, NULL, &error);

  if (tracks == NULL)
    return thr_cli_fail (error);
  return options->slice != NULL ? explain_slices (invocation, tracks, options)
                                : explain_range (invocation, tracks, options);
}

ThrExitStatus
thr_explain_command (ThrInvocation *invocation)
{
  Options options = { .top = DEFAULT_TOP, .limit.option = "--fail-above" };
  const GOptionEntry entries[] = {
    { "slice", 0, 0, G_OPTION_ARG_FILENAME, &options.slice, N_ ("Explain the longest slices of this name"),
      N_ ("NAME") },
    { "task", 0, 0, G_OPTION_ARG_INT, &options.tid, N_ ("Explain this thread, from --from to --to"), "TID" },
    { "top", 0, 0, G_OPTION_ARG_INT, &options.top, N_ ("Explain the N longest slices (3)"), "N" },
    { "fail-above", 0, 0, G_OPTION_ARG_FILENAME, &options.limit.text,
      N_ ("Exit with 3 if such a slice took longer, such as 5ms"), N_ ("DURATION") },
    { "json", 0, 0, G_OPTION_ARG_NONE, &options.is_json, N_ ("Print JSON") },
    G_OPTION_ENTRY_NULL,
  };
  ThrExitStatus status = thr_invocation_parse (invocation, entries, THR_TAKES_FILES | THR_TAKES_FILTERS);

  if (status == THR_EXIT_DONE)
    status = check_options (&options);
  if (status == THR_EXIT_DONE)
    status = thr_invocation_load (invocation);
  if (status == THR_EXIT_DONE)
    status = thr_duration_option_check (&options.limit, invocation->trace);
  if (status == THR_EXIT_DONE)
    status = explain (invocation, &options);

  g_free (options.slice);
  thr_duration_option_clear (&options.limit);
  return status;
}
