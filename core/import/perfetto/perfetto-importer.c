/* Sorts a file's packets by machine, and reports on the file as a whole. */

#include "core/import/perfetto/perfetto-importer.h"

#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/import/perfetto/machine.h"

#include <glib/gi18n.h>

/* Reads a file's packets a window at a time. A window's containers are decompressed in
 * parallel, and then all its packets are visited in order, while another core takes the next window apart. */

#define MIB ((gsize) 1024 * 1024)
#define WINDOW_SIZE (MIB / 2)
#define CONTAINER_WINDOW_SIZE (2 * MIB)
#define MAX_BATCH 16384
#define MAX_HEADER_SIZE 11

/* Of free memory, for one batch. A container's buffer doubles as it fills. */
#define MEMORY_SHARE_DIVISOR 3

/* Recorders now and then end a packet with these bytes, for readers to find their way back. */
#define SYNC_MARKER THR_TEXT ("\x82\x47\x7a\x76\xb2\x8d\x42\xba\x81\xdc\x33\x32\x6d\x57\xa0\x79")

typedef struct
{
  ThrPerfettoPacket packet;
  GBytes *contents; /* of a container */
  ThrPerfettoContainerStatus status;
  gboolean is_damaged;
} Slot;

typedef struct
{
  GString *window;
  guint64 window_offset;
  Slot *slots; /* they point into the window */
  guint length;
  gboolean has_container;
} Batch;

typedef struct
{
  ThrInput *input;
  ThrPerfettoPacketFunc func;
  gpointer data;
  ThrPerfettoDamage *damage;
  GCancellable *cancellable;

  guint64 offset; /* of the next packet */
  Batch batch, next;
  GError *error;               /* of visiting */
  gssize growth_left;          /* that containers may still unpack to */
  gssize allowance;            /* the part of that which this batch has memory for */
  gboolean is_short_of_memory; /* so the allowance is less */
  ThrPerfettoDamage breaks;    /* in the framing */
  guint64 n_skipped_bytes;
} Walk;

static void
empty_batch (Batch *batch)
{
  for (guint i = 0; i < batch->length && batch->has_container; i++)
    g_clear_pointer (&batch->slots[i].contents, g_bytes_unref);
  batch->length = 0;
  batch->has_container = FALSE;
}

static void
walk_clear (Walk *self)
{
  for (Batch *batch = &self->batch; batch != NULL; batch = batch != &self->next ? &self->next : NULL)
    {
      empty_batch (batch);
      g_string_free (batch->window, TRUE);
      g_free (batch->slots);
    }
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Walk, walk_clear)

static gboolean
read_header (ThrWire *wire, guint64 *length)
{
  if (thr_wire_is_at_end (wire) || *wire->at != THR_PERFETTO_PACKET_TAG)
    return FALSE;

  wire->at++;
  return thr_wire_varint (wire, length);
}

/* Moves past the next packet, if all of it is there. */
static gboolean
next_packet (ThrWire *wire, ThrText *bytes)
{
  ThrWire rest = *wire;
  guint64 length;

  if (!read_header (&rest, &length) || length > thr_wire_remaining (&rest))
    return FALSE;

  *bytes = (ThrText){ (const char *) rest.at, length };
  wire->at = rest.at + length;
  return TRUE;
}

/* The file from the walk's offset on, in the next batch's window: at least @size bytes, if it has so many. */
static ThrText
peek (Walk *self, gsize size)
{
  guint64 left = thr_input_get_size (self->input) - self->offset;
  gsize usual_size = self->batch.has_container ? CONTAINER_WINDOW_SIZE : WINDOW_SIZE;
  Batch *next = &self->next;

  if (self->offset + MIN (size, left) > next->window_offset + next->window->len)
    {
      GString *window = g_string_set_size (next->window, MIN (MAX (size, usual_size), left));

      g_string_truncate (window, thr_input_read (self->input, self->offset, window->str, window->len));
      next->window_offset = self->offset;
    }
  return thr_text_skip (thr_text_from_buffer (next->window), self->offset - next->window_offset);
}

/* Fills the next batch with the whole packets at the start of @text. */
static void
collect_batch (Walk *self, ThrText text)
{
  ThrWire wire = thr_wire_make (text);
  Batch next = self->next;
  guint64 offset = self->offset;
  ThrText bytes;

  for (; next.length < MAX_BATCH && next_packet (&wire, &bytes); next.length++)
    {
      Slot *slot = &next.slots[next.length];

      slot->is_damaged =
          !thr_perfetto_packet_parse (&slot->packet, bytes, offset + (bytes.data - text.data), NULL);
      next.has_container |= thr_perfetto_packet_is_container (&slot->packet);
    }
  self->next = next;
  self->offset += text.length - thr_wire_remaining (&wire);
}

static void
open_container (gsize index, guint worker, gpointer data)
{
  Walk *self = data;
  Slot *slot = &self->batch.slots[index];

  if (!slot->is_damaged && thr_perfetto_packet_is_container (&slot->packet))
    slot->status = thr_perfetto_container_open (&slot->packet, &self->allowance, &slot->contents);
}

static gboolean
open_containers (Walk *self, GError **error)
{
  guint64 room;
  gboolean is_done;

  if (!self->batch.has_container)
    return TRUE;

  room = thr_memory_get_available () / MEMORY_SHARE_DIVISOR;
  self->is_short_of_memory = room < (guint64) self->growth_left;
  self->allowance = (gssize) MIN (room, (guint64) self->growth_left);

  self->growth_left -= self->allowance;
  is_done = thr_parallel_for (self->batch.length, open_container, self, self->cancellable, error);
  self->growth_left += MAX (self->allowance, 0);
  return is_done;
}

static gboolean
refuse_large_container (const Walk *self, guint64 offset, GError **error)
{
  if (self->is_short_of_memory || self->allowance >= 0)
    return thr_fail (error, THR_ERROR_NO_MEMORY,
                     _ ("The compressed packets at byte %llu do not fit in free memory"),
                     (unsigned long long) offset);
  return thr_fail (error, THR_ERROR_LIMIT,
                   _ ("The compressed packets at byte %llu grow past the limit of %u times the file’s size"),
                   (unsigned long long) offset, THR_PERFETTO_MAX_GROWTH);
}

static gboolean
refuse_large_packet (guint64 offset, GError **error)
{
  return thr_fail (error, THR_ERROR_LIMIT, _ ("The packet at byte %llu is larger than the limit of %u MiB"),
                   (unsigned long long) offset, THR_PERFETTO_MAX_PACKET_MIB);
}

static void
skip_damaged (Walk *self, guint64 offset)
{
  thr_perfetto_damage_add (self->damage, offset);
  self->func (NULL, self->data, NULL);
}

static gboolean
visit_container (Walk *self, const Slot *slot, GError **error)
{
  ThrPerfettoPacket packet = { .offset = slot->packet.offset, .container = slot->contents };
  ThrWire wire =
      thr_wire_make ((ThrText){ g_bytes_get_data (slot->contents, NULL), g_bytes_get_size (slot->contents) });

  if (slot->status == THR_PERFETTO_CONTAINER_TOO_LARGE)
    return refuse_large_container (self, packet.offset, error);

  while (next_packet (&wire, &packet.bytes))
    {
      if (packet.bytes.length > THR_PERFETTO_MAX_PACKET_MIB * MIB)
        return refuse_large_packet (packet.offset, error);

      /* No recorder nests containers. */
      if (!thr_perfetto_packet_parse (&packet, packet.bytes, packet.offset, packet.container)
          || thr_perfetto_packet_is_container (&packet))
        skip_damaged (self, packet.offset);
      else if (!self->func (&packet, self->data, error))
        return FALSE;
    }

  if (slot->status == THR_PERFETTO_CONTAINER_DAMAGED || !thr_wire_is_at_end (&wire))
    skip_damaged (self, packet.offset);
  return !g_cancellable_set_error_if_cancelled (self->cancellable, error);
}

static gboolean
visit_batch (Walk *self, GError **error)
{
  for (const Slot *slot = self->batch.slots, *end = slot + self->batch.length; slot < end; slot++)
    if (slot->is_damaged)
      skip_damaged (self, slot->packet.offset);
    else if (slot->contents != NULL ? !visit_container (self, slot, error)
                                    : !self->func (&slot->packet, self->data, error))
      return FALSE;
  return TRUE;
}

static void
visit_or_read_ahead (gsize piece, guint worker, gpointer data)
{
  Walk *self = data;

  if (piece == 0)
    visit_batch (self, &self->error);
  else
    collect_batch (self, peek (self, WINDOW_SIZE));
}

static gboolean
take_next_batch (Walk *self, GError **error)
{
  Batch done = self->batch;

  empty_batch (&done);
  self->batch = self->next;
  self->next = done;
  if (!open_containers (self, error))
    return FALSE;

  thr_parallel_for (1 + (self->offset < thr_input_get_size (self->input)), visit_or_read_ahead, self, NULL,
                    NULL);
  if (self->error == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&self->error));
  return FALSE;
}

/* Moves past the next sync marker, or to the end of the file. */
static void
skip_to_marker (Walk *self)
{
  const ThrText marker = SYNC_MARKER;

  while (!g_cancellable_is_cancelled (self->cancellable))
    {
      ThrText text = peek (self, marker.length);
      const char *found = memmem (text.data, text.length, marker.data, marker.length);

      if (found != NULL)
        {
          self->offset += found + marker.length - text.data;
          return;
        }
      if (text.length < marker.length)
        break;
      self->offset += text.length - (marker.length - 1);
    }
  self->offset = thr_input_get_size (self->input);
}

/* Gets past a place where no whole packet starts. */
static void
recover (Walk *self, gboolean looks_cut, ThrBuilder *builder)
{
  guint64 start = self->offset;

  skip_to_marker (self);
  self->func (NULL, self->data, NULL);
  if (looks_cut && self->offset == thr_input_get_size (self->input))
    {
      thr_builder_warn (builder, _ ("The file is cut short: it ends within the packet at byte %llu"),
                        (unsigned long long) start);
      return;
    }
  thr_perfetto_damage_add (&self->breaks, start);
  self->n_skipped_bytes += self->offset - start;
}

/* For where nothing was read ahead: at the start, a large packet, or damage. */
static gboolean
step (Walk *self, ThrBuilder *builder, GError **error)
{
  guint64 start = self->offset;
  ThrText head = peek (self, MAX_HEADER_SIZE);
  ThrWire wire = thr_wire_make (head);
  gboolean has_tag = head.length > 0 && head.data[0] == THR_PERFETTO_PACKET_TAG;
  guint64 length = 0;
  gboolean has_header = read_header (&wire, &length);
  gsize header_size = head.length - thr_wire_remaining (&wire);

  if (has_header && length <= thr_input_get_size (self->input) - start - header_size)
    {
      if (length > THR_PERFETTO_MAX_PACKET_MIB * MIB)
        return refuse_large_packet (start, error);

      /* The window's size is rounded up to a power of two. */
      if (!thr_memory_check (2 * length, error))
        return FALSE;

      collect_batch (self, peek (self, header_size + length));
      if (self->offset > start)
        return TRUE;
    }

  recover (self, has_tag, builder);
  return TRUE;
}

/* Calls @func for each sound packet in file order, those in containers included. It
 * adds other packets to @damage, and warns about a cut or broken framing. */
static gboolean
file_foreach_packet (ThrInput *input,
                     ThrBuilder *builder,
                     ThrPerfettoPacketFunc func,
                     gpointer data,
                     ThrPerfettoDamage *damage,
                     GCancellable *cancellable,
                     GError **error)
{

  guint64 size = thr_input_get_size (input);
  guint64 stored_size = thr_input_get_stored_size (input);
  g_auto (Walk) self = { input,
                         func,
                         data,
                         damage,
                         cancellable,
                         .batch = { g_string_new (NULL), 0, g_new0 (Slot, MAX_BATCH) },
                         .next = { g_string_new (NULL), 0, g_new0 (Slot, MAX_BATCH) } };

  self.growth_left = THR_PERFETTO_FREE_GROWTH_MIB * MIB
                     + MIN (stored_size, G_MAXSSIZE / 2 / THR_PERFETTO_MAX_GROWTH) * THR_PERFETTO_MAX_GROWTH;

  while (self.next.length > 0 ? !thr_builder_has_read_enough (builder, self.next.window_offset)
                              : self.offset < size)
    {
      guint64 start = self.offset;

      if (!(self.next.length > 0 ? take_next_batch (&self, error) : step (&self, builder, error))
          || g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      thr_builder_advance (builder, (self.offset - start) / THR_PERFETTO_PROGRESS_PARTS);
    }

  if (self.breaks.count > 0)
    thr_builder_warn (
        builder,
        ngettext ("The file is damaged at byte %llu; %llu byte had to be skipped",
                  "The file is damaged at byte %llu; %llu bytes had to be skipped", self.n_skipped_bytes),
        (unsigned long long) self.breaks.first_offset, (unsigned long long) self.n_skipped_bytes);
  return TRUE;
}

/* Whether @part could be the start of a message of @length bytes. */
static gboolean
begins_message (ThrText part, guint64 length)
{
  ThrWire wire = thr_wire_make (part);
  ThrWireField field;

  while (thr_wire_next (&wire, &field))
    continue;

  return thr_wire_header (&wire, &field)
         && field.value <= length - (part.length - thr_wire_remaining (&wire));
}

static gboolean
has_binary_byte (ThrText text)
{
  for (gsize i = 0; i < text.length; i++)
    if ((guint8) text.data[i] < ' ' && !g_ascii_isspace (text.data[i]) && text.data[i] != '\033')
      return TRUE;
  return FALSE;
}

/* The packet tag is also a newline, and a line of text can parse as a message. So
 * besides being framed well, a packet must have a byte that no text has. */
gboolean
thr_perfetto_file_probe (ThrText head)
{
  ThrWire wire = thr_wire_make (head);
  ThrText packet;
  guint64 length;

  while (next_packet (&wire, &packet))
    {
      if (!thr_wire_is_whole (packet) || (!thr_wire_is_at_end (&wire) && *wire.at != THR_PERFETTO_PACKET_TAG))
        return FALSE;
      if (has_binary_byte (packet))
        return TRUE;
    }

  if (!read_header (&wire, &length))
    return FALSE;

  packet = (ThrText){ (const char *) wire.at, thr_wire_remaining (&wire) };
  return begins_message (packet, length) && has_binary_byte (packet);
}

#define MAX_MACHINES 64

typedef struct
{
  ThrBuilder *builder;
  guint n_machines;
  guint32 machine_ids[MAX_MACHINES];
  ThrPerfettoMachine *machines[MAX_MACHINES];
  ThrPerfettoUnshown unshown;
  ThrPerfettoLosses *losses;
  ThrPerfettoDamage damage;
} Import;

static void
import_end (gpointer data)
{
  Import *self = data;

  for (guint i = 0; i < self->n_machines; i++)
    {
      thr_perfetto_damage_merge (&self->damage, thr_perfetto_machine_get_damage (self->machines[i]));
      thr_perfetto_machine_free (self->machines[i]);
    }

  if (self->damage.count > 0)
    thr_builder_warn (self->builder,
                      ngettext ("%llu damaged packet or event was left out, near byte %llu",
                                "%llu damaged packets or events were left out, the first near byte %llu",
                                self->damage.count),
                      (unsigned long long) self->damage.count,
                      (unsigned long long) self->damage.first_offset);
  thr_perfetto_losses_free (self->losses);
  g_free (self);
}

static gboolean
add_machine (Import *self, const ThrPerfettoPacket *packet, GError **error)
{
  ThrBuilder *builder;

  if (self->n_machines == MAX_MACHINES)
    return thr_fail (error, THR_ERROR_LIMIT, _ ("The packet at byte %llu passes the limit of %u machines"),
                     (unsigned long long) packet->offset, MAX_MACHINES);

  builder = self->n_machines == 0 ? self->builder : thr_builder_add_sibling (self->builder);
  self->machine_ids[self->n_machines] = packet->machine_id;
  self->machines[self->n_machines++] = thr_perfetto_machine_new (builder, &self->unshown, self->losses);
  return TRUE;
}

static gboolean
on_packet (const ThrPerfettoPacket *packet, gpointer data, GError **error)
{
  Import *self = data;
  guint index = 0;

  if (packet == NULL)
    {
      thr_perfetto_losses_add_break (self->losses);
      return TRUE;
    }

  while (index < self->n_machines && self->machine_ids[index] != packet->machine_id)
    index++;
  return (index < self->n_machines || add_machine (self, packet, error))
         && thr_perfetto_machine_add_packet (self->machines[index], packet, error);
}

static gboolean
import (ThrInput *input, ThrBuilder *builder, GCancellable *cancellable, GError **error)
{
  Import *self = g_new0 (Import, 1);
  guint64 n_progress_bytes = thr_builder_count_wanted_bytes (builder) / THR_PERFETTO_PROGRESS_PARTS
                             * (THR_PERFETTO_PROGRESS_PARTS - 1);

  self->builder = builder;
  self->losses = thr_perfetto_losses_new ();
  thr_builder_call_at_end (builder, import_end, self);

  if (!file_foreach_packet (input, builder, on_packet, self, &self->damage, cancellable, error))
    return FALSE;
  if (self->n_machines == 0)
    return thr_fail (
        error, THR_ERROR_TRUNCATED,
        _ ("It begins like a Perfetto trace, but its first packet, at byte 0, is cut short or damaged"));

  thr_perfetto_unshown_report (&self->unshown, builder);
  thr_perfetto_losses_report (self->losses, builder);
  if (self->n_machines > 1)
    thr_builder_notice (builder, _ ("The file holds several machines; each is shown on its own clock"));

  for (guint i = 0; i < self->n_machines; i++)
    if (!thr_perfetto_machine_finish (self->machines[i], n_progress_bytes / self->n_machines, cancellable,
                                      error))
      return FALSE;
  return TRUE;
}

const ThrImporter thr_perfetto_importer = { thr_perfetto_file_probe, import };
