/* The JSON that KernelShark saves: whole sessions, and filters alone. Its filters hold for
 * one file each and its markers are row numbers, so they are translated once the trace is loaded. */

#pragma once

#include "core/session/json-reader.h"
#include "core/session/workspace.h"

#define THR_KERNELSHARK_PREFIX "kshark.config."
#define THR_KERNELSHARK_NO_ROW (-1)

/* Fills @self, whose `path` is set, or sets the error of @root. */
void thr_kernelshark_read_json (ThrWorkspace *self, const ThrJsonItem *root);

/* Sets the markers of @self, and adds to @rules and @warnings, which own what they are given. */
void thr_kernelshark_apply (ThrWorkspace *self, const ThrTrace *trace, GPtrArray *rules, GPtrArray *warnings);
