/* The runs of each CPU, and slices, as the rules leave them. A hidden task's runs are THR_USE_HIDDEN. An
 * interrupt or a program's own slice whose event has no ticks is left out. */

#pragma once

#include "core/track/tracks.h"

typedef struct _ThrCpuUsage ThrCpuUsage;

/* @task_bits and @type_bits are the ThrVisibleBits that the rules leave to each id. */
ThrCpuUsage *thr_cpu_usage_new (const ThrTrace *trace, const guint8 *task_bits, const guint8 *type_bits);
void thr_cpu_usage_free (ThrCpuUsage *self);

/* Builds its trees, or takes those of @earlier where the rules make no difference. Call it before @self
 * is shared. @tracks, which are indexed, and @earlier may be NULL. It blocks. In a large trace it takes the
 * trees of @earlier's runs in any case, so that new rules show at once, and is then a draft. */
gboolean thr_cpu_usage_index (ThrCpuUsage *self,
                              ThrTracks *tracks,
                              const ThrCpuUsage *earlier,
                              GCancellable *cancellable,
                              GError **error);

/* A draft is right wherever few runs are in view. One thread may complete it while others read it. */
gboolean thr_cpu_usage_is_draft (const ThrCpuUsage *self);
gboolean thr_cpu_usage_complete (ThrCpuUsage *self, GCancellable *cancellable, GError **error);

/* Whether it would have more trees if it had been indexed with @tracks. */
gboolean thr_cpu_usage_lacks_tracks (const ThrCpuUsage *self, const ThrTracks *tracks);

/* Their holders are families. */
ThrIntervals thr_cpu_usage_get_runs (const ThrCpuUsage *self, ThrCpuId cpu);

/* Their holders are the ids of their names. */
ThrIntervals thr_cpu_usage_get_slices (const ThrCpuUsage *self, const ThrSliceTrack *track, guint32 depth);

/* Whether any run of @cpu is shown. */
gboolean thr_cpu_usage_shows_runs (const ThrCpuUsage *self, ThrCpuId cpu);
