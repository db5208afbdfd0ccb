/* Collects one machine's bundles in file order, and then gives each CPU a stream. */

#pragma once

#include "core/import/perfetto/bundle.h"
#include "core/import/perfetto/packet.h"
#include "core/import/perfetto/recording.h"
#include "core/import/perfetto/source.h"

typedef struct _ThrPerfettoFtrace ThrPerfettoFtrace;

/* The arguments must outlive it, and it must outlive its streams. */
ThrPerfettoFtrace *thr_perfetto_ftrace_new (ThrBuilder *builder,
                                            ThrPerfettoSource *source,
                                            ThrPerfettoClocks *clocks,
                                            const ThrPerfettoLosses *losses);
void thr_perfetto_ftrace_free (ThrPerfettoFtrace *self);

/* @sequence must last until the streams are added. Sets @late to a time near the bundle's end, if it has
 * events. */
gboolean thr_perfetto_ftrace_add_bundle (ThrPerfettoFtrace *self,
                                         const ThrPerfettoPacket *packet,
                                         ThrPerfettoSequence *sequence,
                                         ThrPerfettoStamp *late,
                                         GError **error);

/* The bits that prev_state has in the first few megabytes of bundles. */
guint64 thr_perfetto_ftrace_sample_states (const ThrPerfettoFtrace *self);

/* Adds the streams, once clocks are resolved. Decoding them counts as reading
 * @n_progress_bytes. */
gboolean thr_perfetto_ftrace_start (ThrPerfettoFtrace *self,
                                    const ThrPerfettoRecording *recording,
                                    guint64 n_progress_bytes,
                                    GError **error);

/* All that was found damaged, once the streams have ended. */
ThrPerfettoDamage thr_perfetto_ftrace_get_damage (const ThrPerfettoFtrace *self);
