/* "Plot this field": counters from any numeric field of any event or marker. */

#pragma once

#include "core/track/counter.h"

#include <gio/gio.h>

/* More values of the splitting field than this are an error. */
#define THR_MAX_PLOT_TRACKS 1024

/* Makes a counter "event.field" with a sample for each entry of @type in which @field
 * is a number. With @split_field, which may be NULL, there is one for each of its
 * values, "event.field (cpu=2)", in their order. That may also be CPU, PID or COMM.
 *
 * Blocks. Returns an array that owns its ThrCounter, is not empty, and must not
 * outlive @trace. Fails with THR_ERROR_USAGE and a message for people if @type lacks
 * a field, or @field is never a number. */
GPtrArray *thr_field_plot_new (ThrTrace *trace,
                               ThrTypeId type,
                               const char *field,
                               const char *split_field,
                               GCancellable *cancellable,
                               GError **error);
