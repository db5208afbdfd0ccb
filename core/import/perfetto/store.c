/* Keeps event messages, and finds any ftrace payload from its locator. */

#include "core/import/perfetto/store.h"

#include "core/base/memory.h"

ThrPerfettoStore *
thr_perfetto_store_new (void)
{
  ThrPerfettoStore *self = g_new0 (ThrPerfettoStore, 1);

  self->mentions = thr_perfetto_mentions_new ();
  return self;
}

void
thr_perfetto_store_free (ThrPerfettoStore *self)
{
  thr_perfetto_mentions_free (self->mentions);
  thr_region_clear (&self->messages);
  g_free (self);
}

gboolean
thr_perfetto_store_add_message (ThrPerfettoStore *self, ThrText message, guint64 *locator, GError **error)
{
  gsize end = self->messages_size + message.length;

  if (G_UNLIKELY (end >= self->messages.capacity)
      && !(thr_memory_check (self->messages.capacity / 2, error)
           && thr_region_reserve (&self->messages, end + 1, error)))
    return FALSE;

  memcpy ((char *) self->messages.data + self->messages_size, message.data, message.length);
  *locator = (guint64) self->messages_size << THR_PERFETTO_MESSAGE_SIZE_BITS | message.length;
  self->messages_size = end;
  return TRUE;
}

void
thr_perfetto_store_read (const ThrPerfettoStore *self,
                         guint64 locator,
                         ThrPerfettoSchedulingRecord *space,
                         ThrRecord *record)
{
  if (thr_perfetto_record_get_schema (record)->layout != THR_PERFETTO_LAYOUT_MESSAGE)
    {
      thr_perfetto_scheduling_read (self->mentions, locator, space, record);
      return;
    }

  record->data = (const guint8 *) self->messages.data + (locator >> THR_PERFETTO_MESSAGE_SIZE_BITS);
  record->size = locator & THR_PERFETTO_MAX_MESSAGE_SIZE;
}
