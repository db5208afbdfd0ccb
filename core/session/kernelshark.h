/* The JSON that KernelShark saves: whole sessions, and filters alone. Its filters hold for
 * one file each and its markers are row numbers, so they are translated once the trace is loaded. */

#pragma once

#include "core/session/json-reader.h"
#include "core/session/workspace.h"

#define THR_KERNELSHARK_PREFIX "kshark.config."
#define THR_KERNELSHARK_NO_ROW (-1)

struct _ThrKernelSharkSetup
{
  /* ThrSavedRule, never empty. All names of one rule have one source, which is also the only
   * one that it acts on. An expression's `names` has just the event that it tests. */
  ThrWorkspace *filters;

  gint64 marker_rows[THR_N_SAVED_TIME_MARKERS];
};

void thr_kernelshark_setup_free (ThrKernelSharkSetup *self);

/* Fills @self, whose `path` is set, or sets the error of @root. */
void thr_kernelshark_read_json (ThrWorkspace *self, const ThrJsonItem *root);

/* Sets the markers of @self, and adds to @rules and @warnings, which own what they are given. */
void thr_kernelshark_apply (ThrWorkspace *self, const ThrTrace *trace, GPtrArray *rules, GPtrArray *warnings);
