/* What the commands that use tracefs have in common. */

#pragma once

#include "app/cli/invocation.h"
#include "core/record/helper-path.h"
#include "core/record/tracing-files.h"

#include <glib/gi18n.h>

/* As thr_cli_fail(), with a way out if @error is the kernel's refusal of this user. */
static inline ThrExitStatus
thr_cli_fail_to_trace (const GError *error)
{

  if (!g_error_matches (error, THR_TRACEFS_REFUSAL, 0))
    return thr_cli_fail (error);

  return thr_cli_fail_with (THR_EXIT_FAILED, _ ("%s. Use sudo, or add --helper 'pkexec %s'"), error->message,
                            THR_HELPER_PATH);
}
