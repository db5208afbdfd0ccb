/* thresher-cli crop: saves the entries that the filter options leave as a smaller trace. */

#include "app/cli/commands.h"
#include "app/cli/explaining.h"
#include "core/export/crop.h"
#include "core/filter/visibility.h"

#include <glib/gi18n.h>

typedef struct
{
  char *path, *slice;
  ThrDurationOption margin;
} Options;

/* The longest of that name, with all that explains it. */
static ThrExitStatus
find_slice_range (ThrInvocation *invocation, const char *name, ThrCrop *part)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (ThrTracks) tracks = thr_tracks_new (invocation->trace, NULL, NULL, &error);
  g_autoptr (ThrSliceCases) cases = NULL;
  g_autoptr (ThrExplanation) explanation = NULL;
  ThrExitStatus status =
      tracks != NULL ? thr_cli_find_slices (invocation, tracks, name, 1, &cases) : thr_cli_fail (error);
  ThrSubject subject;

  if (status != THR_EXIT_DONE)
    return status;

  subject = thr_subject_for_case (cases, 0);
  explanation = thr_cli_explain (invocation, tracks, &subject);
  if (explanation == NULL)
    return THR_EXIT_FAILED;
  thr_explanation_get_extent (explanation, &part->from, &part->to);
  return THR_EXIT_DONE;
}

/* With a slice or a margin, the time options only help to choose the range. */
static ThrExitStatus
find_range (ThrInvocation *invocation, const Options *options, ThrCrop *part)
{
  ThrTime margin = MIN (options->margin.value, THR_TIME_MAX);
  ThrExitStatus status = thr_duration_option_check (&options->margin, invocation->trace);

  if (status == THR_EXIT_DONE)
    status = options->slice != NULL ? find_slice_range (invocation, options->slice, part)
                                    : thr_invocation_get_range (invocation, &part->from, &part->to);
  part->from = CLAMP (part->from, 0, THR_TIME_MAX) - margin;
  part->to = CLAMP (part->to, 0, THR_TIME_MAX) + margin;
  return status;
}

static ThrFilter *
drop_time_rules (const ThrFilter *filter)
{
  g_autoptr (GPtrArray) rules = g_ptr_array_new ();

  for (guint i = 0; i < filter->n_rules; i++)
    if (filter->rules[i]->kind != THR_RULE_TIME)
      g_ptr_array_add (rules, filter->rules[i]);
  return thr_filter_new ((ThrRule *const *) rules->pdata, rules->len);
}

static ThrExitStatus
crop (ThrInvocation *invocation, const Options *options)
{
  g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (ThrVisibility) visibility = NULL;
  g_autoptr (GError) error = NULL;
  ThrCrop part = { G_MININT64, G_MAXINT64, .inputs = invocation->inputs };
  gboolean has_range = options->slice != NULL || options->margin.text != NULL;
  ThrExitStatus status = has_range ? find_range (invocation, options, &part) : THR_EXIT_DONE;
  g_autoptr (ThrFilter) filter =
      has_range ? drop_time_rules (invocation->filter) : thr_filter_ref (invocation->filter);

  if (status != THR_EXIT_DONE)
    return status;

  visibility = thr_visibility_new (invocation->trace, filter, NULL, &error);
  part.entries = visibility != NULL ? visibility->listed : NULL;
  if (visibility == NULL || !thr_crop_save (&part, invocation->trace, options->path, NULL, NULL, &error))
    return thr_cli_fail (error);

  thr_crop_find_warnings (&part, invocation->trace, warnings);
  for (guint i = 0; i < warnings->len; i++)
    thr_cli_warn (g_ptr_array_index (warnings, i));
  return THR_EXIT_DONE;
}

ThrExitStatus
thr_crop_command (ThrInvocation *invocation)
{
  Options options = { .margin.option = "--margin" };
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &options.path, N_ ("The new file, or - for standard output"),
      N_ ("FILE") },
    { "slice", 0, 0, G_OPTION_ARG_FILENAME, &options.slice,
      N_ ("Keep the longest slice of this name, and all that explains it"), N_ ("NAME") },
    { "margin", 0, 0, G_OPTION_ARG_FILENAME, &options.margin.text,
      N_ ("Keep this much more before and after, such as 50ms"), N_ ("DURATION") },
    G_OPTION_ENTRY_NULL,
  };
  ThrExitStatus status = thr_invocation_parse (invocation, entries, THR_TAKES_FILES | THR_TAKES_FILTERS);

  if (status == THR_EXIT_DONE && options.path == NULL)
    status = thr_cli_fail_usage (_ ("“crop” needs -o and a name for the new file"));
  if (status == THR_EXIT_DONE)
    status = thr_duration_option_parse (&options.margin);
  if (status == THR_EXIT_DONE)
    status = thr_invocation_load (invocation);
  if (status == THR_EXIT_DONE && !thr_crop_is_text (invocation->trace))
    status = thr_cli_check_dat_output (options.path);
  if (status == THR_EXIT_DONE)
    status = crop (invocation, &options);

  g_free (options.path);
  g_free (options.slice);
  thr_duration_option_clear (&options.margin);
  return status;
}
