/* thresher-cli crop: saves the entries that the filter options leave as a smaller trace. */

#include "app/cli/commands.h"
#include "core/export/crop.h"
#include "core/filter/visibility.h"

#include <glib/gi18n.h>

static gboolean
crop (ThrInvocation *invocation, const char *path, GError **error)
{
  g_autoptr (ThrVisibility) visibility =
      thr_visibility_new (invocation->trace, invocation->filter, NULL, error);
  g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func (g_free);
  ThrCrop part = { G_MININT64, G_MAXINT64, visibility != NULL ? visibility->listed : NULL,
                   invocation->inputs };

  if (visibility == NULL || !thr_crop_save (&part, invocation->trace, path, NULL, NULL, error))
    return FALSE;

  thr_crop_find_warnings (&part, invocation->trace, warnings);
  for (guint i = 0; i < warnings->len; i++)
    thr_cli_warn (g_ptr_array_index (warnings, i));
  return TRUE;
}

ThrExitStatus
thr_crop_command (ThrInvocation *invocation)
{
  g_autofree char *path = NULL;
  g_autoptr (GError) error = NULL;
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &path, N_ ("The new file, or - for standard output"),
      N_ ("FILE") },
    G_OPTION_ENTRY_NULL,
  };
  ThrExitStatus status = thr_invocation_parse (invocation, entries, THR_TAKES_FILES | THR_TAKES_FILTERS);

  if (status != THR_EXIT_DONE)
    return status;
  if (path == NULL)
    return thr_cli_fail_usage (_ ("“crop” needs -o and a name for the new file"));

  status = thr_invocation_load (invocation);
  if (status == THR_EXIT_DONE && !thr_crop_is_text (invocation->trace))
    status = thr_cli_check_dat_output (path);
  if (status != THR_EXIT_DONE)
    return status;
  return crop (invocation, path, &error) ? THR_EXIT_DONE : thr_cli_fail (error);
}
