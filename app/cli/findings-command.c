/* thresher-cli findings: the few things most worth a look. */

#include "app/cli/commands.h"
#include "core/analysis/explain/findings.h"
#include "core/filter/visibility.h"
#include "core/model/json.h"

#include <glib/gi18n.h>

static void
print_json (ThrInvocation *invocation, const GArray *findings)
{
  ThrJson json = { invocation->output };

  thr_json_begin_object (&json, NULL);
  thr_json_begin_array (&json, "findings");
  for (guint i = 0; i < findings->len; i++)
    {
      const ThrFinding *finding = &g_array_index (findings, ThrFinding, i);
      const ThrSubject *subject = &finding->subject;
      g_autofree char *summary = g_strconcat (finding->title, ". ", finding->summary, NULL);

      thr_json_begin_object (&json, NULL);
      thr_json_string (&json, "kind", thr_finding_kind_get_name (finding->kind));
      thr_json_string (&json, "summary", summary);
      thr_json_pid (&json, "tid",
                    subject->task != THR_TASK_NONE ? invocation->trace->tasks[subject->task].pid
                                                   : THR_PID_UNKNOWN);
      thr_json_int (&json, "from", subject->from);
      thr_json_int (&json, "to", subject->to);
      thr_json_end_object (&json);
    }
  thr_json_end_array (&json);
  thr_json_end_object (&json);
  g_string_append_c (invocation->output, '\n');
}

static void
print_for_people (ThrInvocation *invocation, const GArray *findings)
{
  if (findings->len == 0)
    g_string_append_printf (invocation->output, "%s\n", thr_findings_describe_none (invocation->trace));

  for (guint i = 0; i < findings->len; i++)
    {
      const ThrFinding *finding = &g_array_index (findings, ThrFinding, i);
      g_autofree char *time = thr_time_format (invocation->trace->time_unit, finding->subject.from);

      g_string_append_printf (invocation->output, "%u. %s (%s)\n   %s\n", i + 1, finding->title, time,
                              finding->summary);
    }
}

static ThrExitStatus
report (ThrInvocation *invocation, gboolean is_json)
{
  g_autofree guint8 *tasks = thr_filter_choose_tasks (invocation->filter, invocation->trace);
  ThrFindingsQuery query = { .tasks = tasks };
  g_autoptr (ThrTracks) tracks = NULL;
  g_autoptr (GArray) findings = NULL;
  g_autoptr (GError) error = NULL;
  locale_t previous;

  if (thr_invocation_get_range (invocation, &query.from, &query.to) != THR_EXIT_DONE)
    return THR_EXIT_USAGE;
  query.tracks = tracks =
      thr_tracks_new_for_set (invocation->trace, THR_TRACKS_TO_EXPLAIN, NULL, NULL, &error);
  if (tracks == NULL)
    return thr_cli_fail (error);

  previous = uselocale (is_json ? thr_get_plain_locale () : LC_GLOBAL_LOCALE);
  findings = thr_findings_find (&query, NULL, &error);
  uselocale (previous);
  if (findings == NULL)
    return thr_cli_fail (error);

  (is_json ? print_json : print_for_people) (invocation, findings);
  return THR_EXIT_DONE;
}

ThrExitStatus
thr_findings_command (ThrInvocation *invocation)
{
  gboolean is_json = FALSE;
  const GOptionEntry entries[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &is_json, N_ ("Print JSON") },
    G_OPTION_ENTRY_NULL,
  };
  ThrExitStatus status = thr_invocation_parse (invocation, entries, THR_TAKES_FILES | THR_TAKES_FILTERS);

  if (status == THR_EXIT_DONE)
    status = thr_invocation_load (invocation);
  return status == THR_EXIT_DONE ? report (invocation, is_json) : status;
}
