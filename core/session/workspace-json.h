/* What the reader and the writer of Thresher's own files agree on. None of these words may
 * ever change its meaning. */

#pragma once

#include "core/session/json-reader.h"
#include "core/session/workspace.h"

#define THR_WORKSPACE_FORMAT "thresher-workspace"
#define THR_RULES_FORMAT "thresher-rules"

/* It goes up only for a change that an older reader would misread: new keys need none. */
#define THR_WORKSPACE_VERSION 1

/* Of files, rules, plots and pairs, each of which costs a pass over a trace. */
#define THR_MAX_SAVED_PARTS 1024

/* These end with NULL. */
extern const char *const thr_saved_kind_names[];   /* by ThrRuleKind */
extern const char *const thr_saved_action_names[]; /* by ThrRuleAction */
extern const char *const thr_saved_time_marker_names[];

/* The absolute path of a trace that was saved as @saved. If nothing is there, but a file
 * of that name is beside the workspace, it is that one, with a message in `left_out`. */
char *thr_workspace_find_trace (ThrWorkspace *self, const char *saved);

/* Fills @self, whose `path` is set, or sets the error of @root. */
void thr_workspace_read_json (ThrWorkspace *self, const ThrJsonItem *root);

/* As a workspace that will be at @path, or with NULL as a set of rules. */
char *thr_workspace_write_json (const ThrWorkspace *self, const char *path);

/* As a workspace that has @others_parts from @other, and its files and the rest from @self. */
char *thr_workspace_write_mixed (const ThrWorkspace *self,
                                 const ThrWorkspace *other,
                                 ThrWorkspaceParts others_parts,
                                 const char *path);

/* Saves the @text of a workspace with mode 0600. It fails if that could not be read back. */
gboolean thr_workspace_save_text_privately (const char *text, const char *path, GError **error);
