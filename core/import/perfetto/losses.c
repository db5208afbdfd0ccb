/* Reads the loss counters of TraceStats. They only grow, so any above zero is a loss. */

#include "core/import/perfetto/losses.h"

#include "core/base/hash.h"
#include "core/import/perfetto/wire.h"

#include <glib/gi18n.h>

/* A recording has two or three. Any past these count as one. */
#define MAX_BUFFERS 64

enum
{
  STATS_BUFFERS = 1,
  STATS_INVALID_PACKETS = 10,
  STATS_FINAL_FLUSH = 15,
  STATS_WRITERS = 18,
};

enum
{
  FINAL_FLUSH_FAILED = 2
};

struct _ThrPerfettoLosses
{
  guint32 n_breaks;
  guint8 buffers[MAX_BUFFERS]; /* ThrPerfettoLostEnds */
  GHashTable *writers;         /* from a sequence's id to its place in `buffers` */
  ThrPerfettoLostEnds of_any_buffer, of_every_buffer;
};

/* The counters of BufferStats. One that says nothing of time counts as a loss at the end. */
static const guint8 buffer_counters[] = {
  [3] = THR_PERFETTO_LOST_FIRST,  /* chunks_overwritten: a ring wrapped */
  [13] = THR_PERFETTO_LOST_FIRST, /* bytes_overwritten */
  [27] = THR_PERFETTO_LOST_FIRST, /* data_loss_overwrite */
  [18] = THR_PERFETTO_LOST_LAST,  /* chunks_discarded: it filled, and took no more */
  [6] = THR_PERFETTO_LOST_LAST,   /* patches_failed */
  [9] = THR_PERFETTO_LOST_LAST,   /* abi_violations */
  [19] = THR_PERFETTO_LOST_LAST,  /* trace_writer_packet_loss */
  [22] = THR_PERFETTO_LOST_LAST,  /* data_loss_read_gap */
  [23] = THR_PERFETTO_LOST_LAST,  /* data_loss_chunk_corrupted */
  [24] = THR_PERFETTO_LOST_LAST,  /* data_loss_orphan_continuation */
  [25] = THR_PERFETTO_LOST_LAST,  /* data_loss_reassembly_gap */
  [26] = THR_PERFETTO_LOST_LAST,  /* data_loss_reassembly_broken_chain */
  [28] = THR_PERFETTO_LOST_LAST,  /* data_loss_missing_chunks */
};

ThrPerfettoLosses *
thr_perfetto_losses_new (void)
{
  ThrPerfettoLosses *self = g_new0 (ThrPerfettoLosses, 1);

  self->writers = g_hash_table_new (thr_direct_hash, NULL);
  return self;
}

void
thr_perfetto_losses_free (ThrPerfettoLosses *self)
{
  g_hash_table_unref (self->writers);
  g_free (self);
}

void
thr_perfetto_losses_add_break (ThrPerfettoLosses *self)
{
  self->n_breaks++;
}

guint32
thr_perfetto_losses_count_breaks (const ThrPerfettoLosses *self)
{
  return self->n_breaks;
}

static void
read_buffer (ThrPerfettoLosses *self, guint index, ThrText stats)
{
  ThrWire wire = thr_wire_make (stats);
  ThrWireField field;

  while (thr_wire_next (&wire, &field))
    if (field.number < G_N_ELEMENTS (buffer_counters) && field.value > 0)
      self->buffers[index] |= buffer_counters[field.number];
  self->of_any_buffer |= self->buffers[index];
}

static void
read_writer (ThrPerfettoLosses *self, ThrText stats)
{
  enum
  {
    SEQUENCE_ID = 1,
    BUFFER = 4
  };
  ThrWireField buffer = thr_wire_find (stats, BUFFER);

  if (buffer.number != 0)
    g_hash_table_insert (self->writers, GUINT_TO_POINTER (thr_wire_find (stats, SEQUENCE_ID).value),
                         &self->buffers[MIN (buffer.value, MAX_BUFFERS - 1)]);
}

/* Its own chunks_discarded and patches_discarded count writes to buffers that are gone, and are
 * above zero in whole recordings. */
void
thr_perfetto_losses_read_trace_stats (ThrPerfettoLosses *self, ThrText stats)
{
  ThrWire wire = thr_wire_make (stats);
  ThrWireField field;
  guint n_buffers = 0;

  while (thr_wire_next (&wire, &field))
    if (field.number == STATS_BUFFERS)
      {
        read_buffer (self, MIN (n_buffers, MAX_BUFFERS - 1), field.bytes);
        n_buffers++;
      }
    else if (field.number == STATS_WRITERS)
      read_writer (self, field.bytes);
    else if ((field.number == STATS_INVALID_PACKETS && field.value > 0)
             || (field.number == STATS_FINAL_FLUSH && field.value == FINAL_FLUSH_FAILED))
      self->of_every_buffer |= THR_PERFETTO_LOST_LAST;
}

ThrPerfettoLostEnds
thr_perfetto_losses_get_ends (const ThrPerfettoLosses *self, guint32 sequence_id)
{
  const guint8 *buffer = g_hash_table_lookup (self->writers, GUINT_TO_POINTER (sequence_id));

  /* Older recorders do not say which buffer a writer has. */
  return self->of_every_buffer | (buffer != NULL ? *buffer : self->of_any_buffer);
}

void
thr_perfetto_losses_report (const ThrPerfettoLosses *self, ThrBuilder *builder)
{
  if (self->of_any_buffer & THR_PERFETTO_LOST_FIRST)
    thr_builder_warn (builder, _ ("A buffer of the recorder overwrote its oldest packets"));
  if ((self->of_any_buffer | self->of_every_buffer) & THR_PERFETTO_LOST_LAST)
    thr_builder_warn (builder, _ ("The recorder lost packets, as a buffer was full or a data source failed"));
}
