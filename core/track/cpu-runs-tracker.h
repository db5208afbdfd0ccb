/* Works out who held each CPU. The first picture needs that, so unlike other tracks
 * it is part of loading, and it reads no payload. */

#pragma once

#include "core/model/trace.h"

/* Fills in the `runs` of each CPU of a trace that nobody else holds yet. */
gboolean thr_track_cpu_runs (ThrTrace *trace, GCancellable *cancellable, GError **error);
