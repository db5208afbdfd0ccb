/* The options --rules and --offset, which both programs take. */

#pragma once

#include "core/base/input-set.h"
#include "core/filter/filter.h"

typedef struct _ThrWorkspaceOptions ThrWorkspaceOptions;

ThrWorkspaceOptions *thr_workspace_options_new (void);
void thr_workspace_options_free (ThrWorkspaceOptions *self);

/* Adds --offset, and --rules if asked, to the main group of @context. @self must outlive the parsing. */
void
thr_workspace_options_add_entries (ThrWorkspaceOptions *self, GOptionContext *context, gboolean with_rules);

/* Call this once after parsing. It checks the offsets for @n_files, and reads the rules. */
gboolean thr_workspace_options_finish (ThrWorkspaceOptions *self, guint n_files, GError **error);

/* Adds the files that --rules named. */
void thr_workspace_options_add_inputs (const ThrWorkspaceOptions *self, ThrInputSet *inputs);

gboolean thr_workspace_options_has_offsets (const ThrWorkspaceOptions *self);

/* Of the file at @index on the command line. */
ThrTime thr_workspace_options_get_offset (const ThrWorkspaceOptions *self, guint index);

/* The saved rules, followed by those of @more. @warnings is as for thr_workspace_apply(). */
ThrFilter *thr_workspace_options_resolve (ThrWorkspaceOptions *self,
                                          const ThrTrace *trace,
                                          ThrFilter *more,
                                          GPtrArray *warnings,
                                          GError **error);
