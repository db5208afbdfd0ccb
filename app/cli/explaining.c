/* Finds, explains and prints subjects for the terminal. */

#include "app/cli/explaining.h"

#include "core/filter/visibility.h"

#include <glib/gi18n.h>

ThrExplanation *
thr_cli_explain (ThrInvocation *invocation, ThrTracks *tracks, const ThrSubject *subject)
{
  g_autoptr (GError) error = NULL;
  ThrExplanation *explanation = thr_explanation_new (tracks, subject, NULL, &error);

  if (explanation == NULL)
    thr_invocation_abandon (invocation, error);
  return explanation;
}

char *
thr_cli_summarize (ThrExplanation *explanation)
{
  locale_t previous = uselocale (thr_get_plain_locale ());
  g_autoptr (ThrAccount) account = thr_account_new (explanation);

  uselocale (previous);
  return thr_phrase_to_text (account->summary);
}

void
thr_cli_print_explanation (ThrInvocation *invocation, ThrExplanation *explanation, GString *last_missing)
{
  g_autoptr (ThrAccount) account = thr_account_new (explanation);
  g_autoptr (GString) missing = g_string_new (NULL);

  thr_account_append_section (account, THR_SECTION_MISSING, missing);
  thr_account_append (account, g_string_equal (missing, last_missing) ? THR_SECTION_MISSING : THR_N_SECTIONS,
                      invocation->output);
  g_string_assign (last_missing, missing->str);
  thr_invocation_flush (invocation);
}

ThrExitStatus
thr_cli_find_slices (ThrInvocation *invocation,
                     ThrTracks *tracks,
                     const char *name,
                     guint count,
                     ThrSliceCases **cases)
{
  g_autofree guint8 *tasks = thr_filter_choose_tasks (invocation->filter, invocation->trace);
  g_autofree char *printable = thr_text_to_printable (thr_text_from_string (name));
  ThrSliceQuery query = { tracks, .tasks = tasks, .takes_track = thr_track_is_explainable,
                          .name = printable };
  g_autoptr (ThrSliceRanking) ranking = NULL;
  g_autoptr (GError) error = NULL;

  if (thr_invocation_get_range (invocation, &query.from, &query.to) != THR_EXIT_DONE)
    return THR_EXIT_USAGE;

  ranking = thr_slice_ranking_new (&query, NULL, &error);
  *cases = ranking != NULL ? thr_slice_cases_new (
               ranking, &(ThrSliceCaseQuery){ THR_GROUP_ALL, count, .name = printable }, NULL, &error)
                           : NULL;
  if (*cases == NULL)
    return thr_cli_fail (error);
  if ((*cases)->histogram.total == 0)
    return thr_cli_fail_with (
        THR_EXIT_FAILED, _ ("No listed task has a slice “%s”. “%s stats --table slices” lists their names"),
        printable, THR_CLI_NAME);
  return THR_EXIT_DONE;
}
