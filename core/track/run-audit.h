/* Checks the runs of each CPU against its other events, and makes unknown those that cannot be
 * trusted. A recording that was narrowed to some tasks, or by a filter, lacks switches, and a
 * run between two that it kept may hide any number of others. docs/tracks.md has the rules. */

#pragma once

#include "core/model/trace.h"

#include <gio/gio.h>

/* The last step of making the runs. It fills in their `unknown` and the tasks' `is_partly_seen`,
 * and warns of a file that lacks switches. */
gboolean thr_audit_runs (ThrTrace *trace, GCancellable *cancellable, GError **error);
