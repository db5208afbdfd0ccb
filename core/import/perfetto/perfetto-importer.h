/* Perfetto's protobuf traces.
 *
 * One walk over the file follows whatever depends on file order, and notes where each
 * bundle of ftrace events is. The bundles are then decoded in parallel, a CPU to a stream. */

#pragma once

#include "core/import/builder.h"
#include "core/import/importer.h"
#include "core/import/perfetto/packet.h"

/* The framing of a Perfetto file: `0x0a, length, packet`, over and over. */

#define THR_PERFETTO_MAX_PACKET_MIB 128

/* All containers together may hold this much, plus this many times the file's size. */
#define THR_PERFETTO_FREE_GROWTH_MIB 128
#define THR_PERFETTO_MAX_GROWTH 100

/* This walk counts for one part in so many of a load's progress. */
#define THR_PERFETTO_PROGRESS_PARTS 4

/* @packet lasts only for the call. It is NULL where packets are missing, as the file is damaged or cut. */
typedef gboolean (*ThrPerfettoPacketFunc) (const ThrPerfettoPacket *packet, gpointer data, GError **error);

/* Whether @head, which may end anywhere, begins with packets. */
gboolean thr_perfetto_file_probe (ThrText head);
