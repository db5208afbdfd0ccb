/* The workspace that goes with a part of a trace, so that the two can be sent to someone. */

#pragma once

#include "core/workspace/workspace.h"

/* Makes @self, a workspace of one file, into one of the part of it that was saved at @part_path,
 * and saves it beside that: "stutter.workspace.json" for stutter.dat, or "stutter-2.workspace.json"
 * if that is taken. It blocks, and returns the new file's path. */
char *thr_workspace_save_for_part (ThrWorkspace *self, const char *part_path, GError **error);
