/* The packets of one machine. A file may also hold those of VM guests, each with its own
 * CPUs, pids and clocks, and each of them becomes a source. */

#pragma once

#include "core/import/builder.h"
#include "core/import/perfetto/packet.h"
#include "core/import/perfetto/recording.h"

/* Counts the packets whose data Thresher does not show, so that nobody takes an empty
 * view for an empty trace. */

#define THR_PERFETTO_N_UNSHOWN_KINDS 7

/* Start from all zeros. */
typedef struct
{
  guint64 n_packets[THR_PERFETTO_N_UNSHOWN_KINDS];
} ThrPerfettoUnshown;

/* Gives one notice, if anything was counted. */
void thr_perfetto_unshown_report (const ThrPerfettoUnshown *self, ThrBuilder *builder);

typedef struct _ThrPerfettoMachine ThrPerfettoMachine;

/* Gives @builder its source. The machine must outlive the builder's streams. */
ThrPerfettoMachine *
thr_perfetto_machine_new (ThrBuilder *builder, ThrPerfettoUnshown *unshown, ThrPerfettoLosses *losses);
void thr_perfetto_machine_free (ThrPerfettoMachine *self);

/* Call it for every packet, in file order. */
gboolean
thr_perfetto_machine_add_packet (ThrPerfettoMachine *self, const ThrPerfettoPacket *packet, GError **error);

/* Interprets what was collected, and adds the streams. Decoding those counts as reading
 * @n_progress_bytes. */
gboolean thr_perfetto_machine_finish (ThrPerfettoMachine *self,
                                      guint64 n_progress_bytes,
                                      GCancellable *cancellable,
                                      GError **error);

/* All that was found damaged, once the streams have ended. */
ThrPerfettoDamage thr_perfetto_machine_get_damage (const ThrPerfettoMachine *self);
