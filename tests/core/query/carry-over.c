/* Passes a filter through a workspace. */

#include "tests/core/query/carry-over.h"

#include "core/session/saved-rules.h"
#include "core/session/workspace-file.h"

ThrFilter *
carry_filter_over (const ThrFilter *filter, const ThrTrace *old_trace, const ThrTrace *new_trace)
{
  g_autoptr (ThrWorkspace) workspace = thr_workspace_new ();
  g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func (g_free);

  thr_workspace_add_filter (workspace, filter, old_trace);
  return thr_workspace_apply (workspace, new_trace, NULL, warnings);
}
