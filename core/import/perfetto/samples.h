/* Turns PerfSample packets into entries, of a type perf/NAME for each sampled counter. */

#pragma once

#include "core/import/builder.h"
#include "core/import/perfetto/clocks.h"
#include "core/import/perfetto/source.h"

typedef struct _ThrPerfettoSamples ThrPerfettoSamples;

ThrPerfettoSamples *thr_perfetto_samples_new (ThrBuilder *builder, ThrPerfettoSource *source);
void thr_perfetto_samples_free (ThrPerfettoSamples *self);

/* Call it in file order, with a whole message as the payload. */
gboolean thr_perfetto_samples_add (ThrPerfettoSamples *self,
                                   const ThrPerfettoPacket *packet,
                                   const ThrPerfettoSequence *sequence,
                                   ThrPerfettoStamp stamp,
                                   GError **error);

/* Gives the samples to the builder, once clocks are resolved and ftrace has its streams. */
gboolean thr_perfetto_samples_finish (ThrPerfettoSamples *self, GError **error);
