/* Answers a trace's questions about events, from what was kept in memory. */

#include "core/import/perfetto/source.h"

#include "core/import/perfetto/schema.h"

/* Keeps event messages, and finds any ftrace payload from its locator. */

ThrPerfettoStore *
thr_perfetto_store_new (void)
{
  ThrPerfettoStore *self = g_new0 (ThrPerfettoStore, 1);

  self->mentions = thr_perfetto_mentions_new ();
  return self;
}

static void
store_free (ThrPerfettoStore *self)
{
  thr_perfetto_mentions_free (self->mentions);
  thr_region_clear (&self->messages);
  g_free (self);
}

gboolean
thr_perfetto_store_add_message (ThrPerfettoStore *self, ThrText message, guint64 *locator, GError **error)
{
  gsize end = self->messages_size + message.length;

  if (G_UNLIKELY (end >= self->messages.capacity) && !thr_region_reserve (&self->messages, end + 1, error))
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

static const ThrPerfettoSource *
get_source (const ThrRecord *record)
{
  return (const ThrPerfettoSource *) record->type->source;
}

static gboolean
is_sample (const ThrRecord *record)
{
  return thr_perfetto_record_get_schema (record)->layout == THR_PERFETTO_LAYOUT_SAMPLE;
}

static gboolean
read_record (const ThrSource *source, gpointer *cursor, guint stream, guint64 locator, ThrRecord *record)
{
  const ThrPerfettoSource *self = (const ThrPerfettoSource *) source;

  if (is_sample (record))
    {
      record->data = (const guint8 *) &g_array_index (self->samples, ThrPerfettoSample, locator);
      record->size = sizeof (ThrPerfettoSample);
      return TRUE;
    }

  if (*cursor == NULL)
    *cursor = g_new (ThrPerfettoSchedulingRecord, 1);
  thr_perfetto_store_read (g_ptr_array_index (self->stores, stream), locator, *cursor, record);
  return TRUE;
}

static ThrValue
get_value (const ThrRecord *record, const ThrField *field)
{
  return thr_perfetto_message_get_value (record, field, get_source (record)->symbol_names);
}

static void
foreach_frame (const ThrRecord *record, ThrFrameFunc func, gpointer data)
{
  ThrPerfettoSample sample;

  if (!is_sample (record))
    return;

  memcpy (&sample, record->data, sizeof sample);
  thr_perfetto_stacks_foreach_frame (get_source (record)->stacks, sample.stack, func, data);
}

static void
finalize (ThrSource *source)
{
  ThrPerfettoSource *self = (ThrPerfettoSource *) source;

  thr_string_pool_unref (self->symbol_names);
  g_ptr_array_unref (self->stores);
  g_array_unref (self->samples);
  thr_perfetto_stacks_free (self->stacks);
}

static ThrContext
get_context (const ThrRecord *record)
{
  ThrPerfettoWakeupDetails details;

  if (thr_perfetto_record_get_schema (record)->layout != THR_PERFETTO_LAYOUT_WAKEUP)
    return THR_CONTEXT_UNKNOWN;

  memcpy (&details, record->data + offsetof (ThrPerfettoWakeup, details), sizeof details);
  return details.has_flags ? thr_context_from_flags (details.flags) : THR_CONTEXT_UNKNOWN;
}

static const ThrSourceClass source_class = {
  .read = read_record,
  .append_info = thr_perfetto_info_append,
  .finalize = finalize,
  .free_cursor = g_free,
  .get_value = get_value,
  .get_context = get_context,
  .foreach_frame = foreach_frame,
};

ThrPerfettoSource *
thr_perfetto_source_new (void)
{
  ThrPerfettoSource *self = thr_source_new (&source_class, sizeof *self, "perfetto");

  self->symbol_names = thr_string_pool_new ();
  self->stores = g_ptr_array_new_with_free_func ((GDestroyNotify) store_free);
  self->samples = g_array_new (FALSE, FALSE, sizeof (ThrPerfettoSample));
  self->stacks = thr_perfetto_stacks_new ();
  return self;
}
