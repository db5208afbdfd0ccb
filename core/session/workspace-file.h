/* Saved work on disk, Thresher's or KernelShark's. All of this blocks. Errors are
 * printable, and name the file. */

#pragma once

#include "core/base/input-set.h"
#include "core/filter/filter.h"
#include "core/session/workspace.h"

/* Whether @path holds saved work, sound or not, and so is no trace. It goes by content. */
gboolean thr_workspace_detect (const char *path);

/* Reads any kind of saved work, whether or not its traces are there. */
ThrWorkspace *thr_workspace_read (const char *path, GError **error);

/* Fails unless @self, which was read from a file, names traces, and they all exist. */
gboolean thr_workspace_check_traces (const ThrWorkspace *self, GError **error);

/* Sets @position to that of the first, if there is one. */
gboolean thr_workspace_find_missing_trace (const ThrWorkspace *self, guint *position);

/* Says that a trace is now at @path. Other missing ones are looked for beside it. */
void thr_workspace_relocate_trace (ThrWorkspace *self, guint position, const char *path);

/* Reads the rules alone, to be used on any trace. */
ThrWorkspace *thr_workspace_read_rules (const char *path, GError **error);

/* Both are atomic, and refuse to replace one of the workspace's traces or of @open_traces, which
 * may be NULL. The first makes @path the workspace's origin. If it was that already, and has changed
 * since, it fails with THR_ERROR_CHANGED. */
gboolean
thr_workspace_save (ThrWorkspace *self, const char *path, const ThrInputSet *open_traces, GError **error);
gboolean thr_workspace_save_rules (const ThrWorkspace *self,
                                   const char *path,
                                   const ThrInputSet *open_traces,
                                   GError **error);

/* For a file of Thresher's own, which gets mode 0600. */
gboolean thr_workspace_save_privately (const ThrWorkspace *self, const char *path, GError **error);

/* Renames a file that cannot be read, to a name that is free. Returns that, or NULL with errno set. */
char *thr_workspace_set_aside (const char *path);

/* Fits @self to @trace, and returns its rules, followed by those of @more unless that is NULL.
 * Adds to @warnings, which owns its strings, what has changed, was left out, or matches nothing. */
ThrFilter *
thr_workspace_apply (ThrWorkspace *self, const ThrTrace *trace, const ThrFilter *more, GPtrArray *warnings);

/* The workspace that goes with a part of a trace, so that the two can be sent to someone.
 * Makes @self, a workspace of one file, into one of the part of it that was saved at @part_path,
 * and saves it beside that: "stutter.workspace.json" for stutter.dat, or "stutter-2.workspace.json"
 * if that is taken. It blocks, and returns the new file's path. */
char *thr_workspace_save_for_part (ThrWorkspace *self, const char *part_path, GError **error);
