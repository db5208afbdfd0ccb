/* The steps of a load, from empty builders to a finished trace.
 *
 * Importers fill streams. Finishing merges those into entries, works out the tasks from what they say,
 * and puts task ids in place of pids. */

#pragma once

#include "core/import/assemble/builder-private.h"

/* @progress and @cancellable, which may be NULL, must outlive it. */
ThrAssembly *thr_assembly_new (ThrTime from, ThrTime to, ThrProgress *progress, GCancellable *cancellable);
void thr_assembly_free (ThrAssembly *self);

/* The assembly owns the result. */
ThrBuilder *thr_assembly_add_builder (ThrAssembly *self, ThrInput *input, ThrTime time_offset);

/* If the load was stopped, puts the cause in place of whichever @error that led to. */
void thr_assembly_explain_stop (ThrAssembly *self, GError **error);

/* Runs the producers and completes the trace, but for its CPU runs. */
ThrTrace *thr_assembly_finish (ThrAssembly *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrAssembly, thr_assembly_free)
