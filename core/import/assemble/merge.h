/* Drains all streams into the trace's entries, in time order.
 *
 * It works in rounds, so that no event is held twice. All streams produce a few
 * thousand rows in parallel; the rows up to the time that every stream has reached
 * are then interleaved, also in parallel. */

#pragma once

#include "core/import/assemble/builder-private.h"

gboolean thr_merge_streams (ThrAssembly *assembly, GError **error);
