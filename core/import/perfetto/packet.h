/* One TracePacket: its envelope, and where its payload is. */

#pragma once

#include "core/base/input.h"
#include "core/import/perfetto/wire.h"
#include "core/model/ids.h"

#include <glib.h>

/* Counts the parts of a file that could not be read, for one warning about them all. */

typedef struct
{
  guint64 count;
  guint64 first_offset;
} ThrPerfettoDamage;

static inline void
thr_perfetto_damage_merge (ThrPerfettoDamage *self, ThrPerfettoDamage other)
{
  if (other.count > 0 && (self->count == 0 || other.first_offset < self->first_offset))
    self->first_offset = other.first_offset;
  self->count += other.count;
}

static inline void
thr_perfetto_damage_add (ThrPerfettoDamage *self, guint64 offset)
{
  thr_perfetto_damage_merge (self, (ThrPerfettoDamage){ 1, offset });
}

/* The field numbers of the payloads that we read. */
typedef enum
{
  THR_PERFETTO_FTRACE_EVENTS = 1,
  THR_PERFETTO_PROCESS_TREE = 2,
  THR_PERFETTO_CLOCK_SNAPSHOT = 6,
  THR_PERFETTO_SYSTEM_STATS = 7,
  THR_PERFETTO_PROCESS_STATS = 9,
  THR_PERFETTO_TRACK_EVENT = 11,
  THR_PERFETTO_FTRACE_STATS = 34,
  THR_PERFETTO_TRACE_STATS = 35,
  THR_PERFETTO_BATTERY = 38,
  THR_PERFETTO_LOG = 39,
  THR_PERFETTO_POWER_RAILS = 40,
  THR_PERFETTO_PROCESS_DESCRIPTOR = 43,
  THR_PERFETTO_THREAD_DESCRIPTOR = 44,
  THR_PERFETTO_SYSTEM_INFO = 45,
  THR_PERFETTO_PACKAGES = 47,
  THR_PERFETTO_ZLIB_PACKETS = 50,
  THR_PERFETTO_GPU_COUNTERS = 52,
  THR_PERFETTO_TRACK_DESCRIPTOR = 60,
  THR_PERFETTO_MODULE_SYMBOLS = 61,
  THR_PERFETTO_PERF_SAMPLE = 66,
  THR_PERFETTO_SERVICE_EVENT = 69,
  THR_PERFETTO_FRAME_TIMELINE = 76,
  THR_PERFETTO_ZSTD_PACKETS = 133,
} ThrPerfettoPayloadKind;

/* The byte that precedes each packet's length. */
#define THR_PERFETTO_PACKET_TAG 0x0a

typedef struct
{
  ThrText bytes;
  guint64 offset;    /* of `bytes` in the file, or of their container */
  GBytes *container; /* the decompressed packets that `bytes` are among, or NULL */

  guint32 kind; /* the payload's field number, or 0 if it has none */
  ThrText payload;
  ThrText defaults;
  guint64 timestamp;
  guint32 clock_id; /* 0 if it names none */
  guint32 sequence_id;
  guint32 machine_id;
  gint32 writer_pid; /* as the recorder saw it, or 0 */
  guint8 has_timestamp;
  guint8 has_defaults;
  guint8 has_interned_data;
  guint8 clears_state;
  guint8 needs_state;
  guint8 follows_drop;
  guint8 starts_sequence;
} ThrPerfettoPacket;

/* Fills in @self. FALSE if @bytes are not a whole message. */
gboolean
thr_perfetto_packet_parse (ThrPerfettoPacket *self, ThrText bytes, guint64 offset, GBytes *container);

/* Moves @wire, a cursor over a packet's bytes, to its next InternedData. */
gboolean thr_perfetto_packet_next_interned_data (ThrWire *wire, ThrText *data);

/* THR_PID_UNKNOWN if @field is absent or negative. */
static inline gint32
thr_perfetto_get_pid (const ThrWireField *field)
{
  return field->number != 0 && (gint32) field->value >= 0 ? (gint32) field->value : THR_PID_UNKNOWN;
}

/* A payload that is to be read later. Only a compressed one is held in memory. */
typedef struct
{
  GBytes *bytes;
  guint64 offset; /* in the file, of the payload or its container */
  gsize size;
} ThrPerfettoExtent;

ThrPerfettoExtent thr_perfetto_packet_keep_payload (const ThrPerfettoPacket *self);

/* The result lasts until @self is cleared or @buffer changes. It is empty if the
 * file no longer holds the payload. */
ThrText thr_perfetto_extent_load (const ThrPerfettoExtent *self, const ThrInput *input, GString *buffer);
void thr_perfetto_extent_clear (ThrPerfettoExtent *self);

/* Packets that hold other packets, compressed with zlib or zstd. */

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
