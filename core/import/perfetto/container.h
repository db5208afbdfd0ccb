/* Packets that hold other packets, compressed with zlib or zstd. */

#pragma once

#include "core/import/perfetto/packet.h"

typedef enum
{
  THR_PERFETTO_CONTAINER_WHOLE,
  THR_PERFETTO_CONTAINER_DAMAGED,
  THR_PERFETTO_CONTAINER_TOO_LARGE,
} ThrPerfettoContainerStatus;

static inline gboolean
thr_perfetto_packet_is_container (const ThrPerfettoPacket *self)
{
  return self->kind == THR_PERFETTO_ZLIB_PACKETS || self->kind == THR_PERFETTO_ZSTD_PACKETS;
}

/* Sets @contents to as much as could be decompressed. Its size is taken off
 * @allowance, which threads may share. */
ThrPerfettoContainerStatus
thr_perfetto_container_open (const ThrPerfettoPacket *packet, gssize *allowance, GBytes **contents);
