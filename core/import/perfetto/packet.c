/* Takes a TracePacket apart. The envelope usually follows the payload, so the whole
 * packet is walked before any of it is used. */

#include "core/import/perfetto/packet.h"

#include "core/base/unpack.h"

enum
{
  TIMESTAMP = 8,
  SEQUENCE_ID = 10,
  INTERNED_DATA = 12,
  SEQUENCE_FLAGS = 13,
  STATE_CLEARED = 41,
  PREVIOUS_DROPPED = 42,
  CLOCK_ID = 58,
  DEFAULTS = 59,
  WRITER_PID = 79,
  FIRST_ON_SEQUENCE = 87,
  MACHINE_ID = 98,
};

enum
{
  FLAG_CLEARS_STATE = 1,
  FLAG_NEEDS_STATE = 2,
};

static void
take_field (ThrPerfettoPacket *self, const ThrWireField *field)
{
  switch (field->number)
    {
    case TIMESTAMP:
      self->timestamp = field->value;
      self->has_timestamp = TRUE;
      break;
    case SEQUENCE_ID:
      self->sequence_id = field->value;
      break;
    case INTERNED_DATA:
      self->has_interned_data = TRUE;
      break;
    case SEQUENCE_FLAGS:
      self->clears_state |= (field->value & FLAG_CLEARS_STATE) != 0;
      self->needs_state = (field->value & FLAG_NEEDS_STATE) != 0;
      break;
    case STATE_CLEARED:
      self->clears_state |= field->value != 0;
      break;
    case PREVIOUS_DROPPED:
      self->follows_drop = field->value != 0;
      break;
    case CLOCK_ID:
      self->clock_id = field->value;
      break;
    case DEFAULTS:
      self->defaults = field->bytes;
      self->has_defaults = TRUE;
      break;
    case FIRST_ON_SEQUENCE:
      self->starts_sequence = field->value != 0;
      break;
    case WRITER_PID:
      self->writer_pid = MAX ((gint32) field->value, 0);
      break;
    case MACHINE_ID:
      self->machine_id = field->value;
      break;
    default:
      /* A second message may be a part of the envelope that is newer than we are.
       * Those have higher numbers than the payloads that we know. */
      if (field->type == THR_WIRE_BYTES && (self->kind == 0 || field->number <= self->kind))
        {
          self->kind = field->number;
          self->payload = field->bytes;
        }
    }
}

gboolean
thr_perfetto_packet_parse (ThrPerfettoPacket *self, ThrText bytes, guint64 offset, GBytes *container)
{ /* Copying this is quicker than the string instruction with which compilers clear a struct. */
  static const ThrPerfettoPacket blank = { .payload = { "", 0 } };
  ThrWire wire = thr_wire_make (bytes);
  ThrWireField field;

  *self = blank;
  self->bytes = bytes;
  self->offset = offset;
  self->container = container;
  while (thr_wire_next (&wire, &field))
    take_field (self, &field);
  return thr_wire_is_at_end (&wire);
}

gboolean
thr_perfetto_packet_next_interned_data (ThrWire *wire, ThrText *data)
{
  return thr_wire_next_bytes (wire, INTERNED_DATA, data);
}

ThrPerfettoExtent
thr_perfetto_packet_keep_payload (const ThrPerfettoPacket *self)
{
  ThrPerfettoExtent extent = { .offset = self->offset, .size = self->payload.length };

  if (self->container != NULL)
    {
      const char *start = g_bytes_get_data (self->container, NULL);

      extent.bytes = g_bytes_new_from_bytes (self->container, self->payload.data - start, extent.size);
    }
  else
    extent.offset += self->payload.data - self->bytes.data;
  return extent;
}

ThrText
thr_perfetto_extent_load (const ThrPerfettoExtent *self, const ThrInput *input, GString *buffer)
{
  if (self->bytes != NULL)
    return (ThrText){ g_bytes_get_data (self->bytes, NULL), self->size };

  g_string_set_size (buffer, self->size);
  if (thr_input_read (input, self->offset, buffer->str, self->size) < self->size)
    return THR_TEXT ("");
  return (ThrText){ buffer->str, self->size };
}

void
thr_perfetto_extent_clear (ThrPerfettoExtent *self)
{
  g_clear_pointer (&self->bytes, g_bytes_unref);
}

/* Decompresses containers in steps, so that a limit stops one early. */

#define STEP_SIZE ((gsize) 128 * 1024)

typedef struct
{
  guint8 *data;
  gsize size;
  gsize capacity;
  gssize *allowance;
} Output;

/* Makes room for one more step. */
static gboolean
output_reserve (Output *self)
{
  gsize capacity = MAX (self->capacity * 2, STEP_SIZE * 8);
  guint8 *data;

  if (self->capacity - self->size >= STEP_SIZE)
    return TRUE;

  data = g_try_realloc (self->data, capacity);
  if (data == NULL)
    return FALSE;

  self->data = data;
  self->capacity = capacity;
  return TRUE;
}

static gboolean
output_commit (Output *self, gsize count)
{
  self->size += count;
  return g_atomic_pointer_add (self->allowance, -(gssize) count) >= (gssize) count;
}

static ThrPerfettoContainerStatus
unpack (ThrPacking packing, ThrText packed, Output *output)
{
  g_auto (ThrUnpacker) unpacker = { NULL };
  ThrUnpackStatus status = THR_UNPACK_GOES_ON;

  while (status == THR_UNPACK_GOES_ON)
    {
      gsize size = STEP_SIZE;

      if (!output_reserve (output))
        return THR_PERFETTO_CONTAINER_TOO_LARGE;
      status = thr_unpack (&unpacker, packing, &packed, output->data + output->size, &size);
      if (!output_commit (output, size) || status == THR_UNPACK_NO_MEMORY)
        return THR_PERFETTO_CONTAINER_TOO_LARGE;
    }
  return status == THR_UNPACK_ENDED ? THR_PERFETTO_CONTAINER_WHOLE : THR_PERFETTO_CONTAINER_DAMAGED;
}

ThrPerfettoContainerStatus
thr_perfetto_container_open (const ThrPerfettoPacket *packet, gssize *allowance, GBytes **contents)
{
  Output output = { .allowance = allowance };
  ThrPerfettoContainerStatus status =
      unpack (packet->kind == THR_PERFETTO_ZLIB_PACKETS ? THR_PACKING_ZLIB : THR_PACKING_ZSTD,
              packet->payload, &output);

  *contents = g_bytes_new_take (g_realloc (output.data, output.size), output.size);
  return status;
}
