/* The framing of a Perfetto file: `0x0a, length, packet`, over and over. */

#pragma once

#include "core/import/builder.h"
#include "core/import/perfetto/damage.h"
#include "core/import/perfetto/packet.h"

#define THR_PERFETTO_MAX_PACKET_MIB 128

/* All containers together may hold this much, plus this many times the file's size. */
#define THR_PERFETTO_FREE_GROWTH_MIB 128
#define THR_PERFETTO_MAX_GROWTH 100

/* This walk counts for one part in so many of a load's progress. */
#define THR_PERFETTO_PROGRESS_PARTS 4

/* @packet lasts only for the call. It is NULL where packets are missing, as the file is damaged or cut. */
typedef gboolean (*ThrPerfettoPacketFunc) (const ThrPerfettoPacket *packet, gpointer data, GError **error);

/* Calls @func for each sound packet in file order, those in containers included. It
 * adds other packets to @damage, and warns about a cut or broken framing. */
gboolean thr_perfetto_file_foreach_packet (ThrInput *input,
                                           ThrBuilder *builder,
                                           ThrPerfettoPacketFunc func,
                                           gpointer data,
                                           ThrPerfettoDamage *damage,
                                           GCancellable *cancellable,
                                           GError **error);

/* Whether @head, which may end anywhere, begins with packets. */
gboolean thr_perfetto_file_probe (ThrText head);
