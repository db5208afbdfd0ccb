/* Decodes full events, typed or generic, and hands compact ones to compact.c. */

#include "core/import/perfetto/decoder.h"

#include "core/base/error.h"
#include "core/import/perfetto/compact.h"
#include "core/import/perfetto/generic.h"
#include "core/import/perfetto/message.h"

#include <glib/gi18n.h>

/* The fewest bytes that a sound event takes in a bundle, compact or not. */
#define MIN_EVENT_SIZE 5

typedef enum
{
  OUTCOME_DECODED,
  OUTCOME_DAMAGED,
  OUTCOME_FAILED, /* with the error set */
} Outcome;

void
thr_perfetto_decoder_init (ThrPerfettoDecoder *self, ThrPerfettoSchemas *schemas, ThrPerfettoStore *store)
{
  *self = (ThrPerfettoDecoder){
    .schemas = schemas,
    .store = store,
    .signature = g_string_new (NULL),
    .translated = g_string_new (NULL),
    .resolved = g_string_new (NULL),
    .signatures = thr_string_pool_new (),
    .by_signature = g_ptr_array_new (),
  };
}

void
thr_perfetto_decoder_clear (ThrPerfettoDecoder *self)
{
  g_string_free (self->signature, TRUE);
  g_string_free (self->translated, TRUE);
  g_string_free (self->resolved, TRUE);
  thr_string_pool_free (self->signatures);
  g_ptr_array_unref (self->by_signature);
}

static const ThrPerfettoSchema *
get_translated_schema (ThrPerfettoDecoder *self, GError **error)
{
  ThrText signature = thr_text_from_buffer (self->signature);
  guint32 id = thr_string_pool_intern (self->signatures, signature);

  if (id == self->by_signature->len)
    g_ptr_array_add (self->by_signature,
                     (gpointer) thr_perfetto_schemas_get_generic (self->schemas, signature, error));
  return g_ptr_array_index (self->by_signature, id);
}

static const ThrPerfettoSchema *
get_schema (ThrPerfettoDecoder *self, const ThrPerfettoBundle *bundle, guint32 number, GError **error)
{
  const ThrPerfettoSchema *schema = NULL;

  if (number == THR_PERFETTO_OLD_GENERIC)
    return get_translated_schema (self, error);
  if (number >= THR_PERFETTO_FIRST_DESCRIBED)
    schema = g_hash_table_lookup (bundle->described, GUINT_TO_POINTER (number));
  return schema != NULL ? schema : thr_perfetto_schemas_get_typed (self->schemas, number, error);
}

static Outcome
store_message (ThrPerfettoDecoder *self,
               const ThrPerfettoBundle *bundle,
               const ThrPerfettoSchema *schema,
               ThrText message,
               guint64 *locator,
               GError **error)
{
  if (!thr_wire_is_whole (message))
    return OUTCOME_DAMAGED;

  if (schema->has_indirect_fields)
    {
      thr_perfetto_message_resolve (schema, message, bundle->symbols, self->resolved);
      message = thr_text_from_buffer (self->resolved);
    }

  if (message.length > THR_PERFETTO_MAX_MESSAGE_SIZE)
    return OUTCOME_DAMAGED;
  return thr_perfetto_store_add_message (self->store, message, locator, error) ? OUTCOME_DECODED
                                                                               : OUTCOME_FAILED;
}

static Outcome
decode_payload (ThrPerfettoDecoder *self,
                const ThrPerfettoBundle *bundle,
                guint32 number,
                ThrText message,
                ThrPerfettoEvent *event,
                GError **error)
{
  const ThrPerfettoSchema *schema;

  if (number == THR_PERFETTO_OLD_GENERIC)
    {
      if (!thr_perfetto_generic_translate (message, self->signature, self->translated))
        return OUTCOME_DAMAGED;
      message = thr_text_from_buffer (self->translated);
    }

  schema = get_schema (self, bundle, number, error);
  if (schema == NULL)
    return OUTCOME_FAILED;

  event->type = schema->type;
  if (schema->layout == THR_PERFETTO_LAYOUT_MESSAGE)
    return store_message (self, bundle, schema, message, &event->locator, error);
  return thr_perfetto_scheduling_store (self->store->mentions, schema->layout, message, &event->locator)
             ? OUTCOME_DECODED
             : OUTCOME_DAMAGED;
}

static Outcome
decode_event (ThrPerfettoDecoder *self,
              const ThrPerfettoBundle *bundle,
              ThrText bytes,
              ThrPerfettoEvent *event,
              GError **error)
{
  ThrWire wire = thr_wire_make (bytes);
  ThrWireField field, payload = { 0 };
  guint64 timestamp = G_MAXUINT64;

  event->pid = THR_PID_UNKNOWN;
  while (thr_wire_next (&wire, &field))
    if (field.number == THR_PERFETTO_EVENT_TIMESTAMP)
      timestamp = field.value;
    else if (field.number == THR_PERFETTO_EVENT_PID)
      event->pid = (gint32) field.value;
    else if (field.type == THR_WIRE_BYTES && field.number != THR_PERFETTO_EVENT_FLAGS)
      payload = field;

  if (!thr_wire_is_at_end (&wire) || timestamp > THR_TIME_MAX || payload.number == 0)
    return OUTCOME_DAMAGED;

  event->time = (ThrTime) timestamp;
  return decode_payload (self, bundle, payload.number, payload.bytes, event, error);
}

static gboolean
list_allocate (ThrPerfettoList *list, gsize capacity, GError **error)
{
  list->events = g_try_new (ThrPerfettoEvent, capacity + 1);
  return list->events != NULL
         || thr_fail (error, THR_ERROR_NO_MEMORY, _ ("There is not enough memory to decode a packet"));
}

/* Also finds the bundle's @compact message, to spare another walk over its events. */
static gboolean
decode_full_events (ThrPerfettoDecoder *self,
                    const ThrPerfettoBundle *bundle,
                    ThrText bytes,
                    ThrPerfettoList *list,
                    ThrText *compact,
                    GError **error)
{
  gsize capacity = MIN (bundle->n_events, bytes.length / MIN_EVENT_SIZE);
  ThrWire wire = thr_wire_make (bytes);
  ThrWireField field;

  if (!list_allocate (list, capacity, error))
    return FALSE;

  while (thr_wire_next (&wire, &field))
    if (field.number == THR_PERFETTO_BUNDLE_EVENT)
      {
        Outcome outcome = list->length < capacity
                              ? decode_event (self, bundle, field.bytes, &list->events[list->length], error)
                              : OUTCOME_DAMAGED;

        if (G_LIKELY (outcome == OUTCOME_DECODED))
          list->length++;
        else if (outcome == OUTCOME_DAMAGED)
          thr_perfetto_damage_add (&self->damage, bundle->extent.offset);
        else
          return FALSE;
      }
    else if (field.number == THR_PERFETTO_BUNDLE_COMPACT)
      *compact = field.bytes;
  return TRUE;
}

static gboolean
decode_compact_list (ThrPerfettoDecoder *self,
                     const ThrPerfettoBundle *bundle,
                     ThrText compact,
                     ThrPerfettoListKind kind,
                     ThrPerfettoList *list,
                     GError **error)
{
  gboolean is_switches = kind == THR_PERFETTO_COMPACT_SWITCHES;
  const ThrPerfettoSchema *schema;

  if (!list_allocate (list, compact.length / MIN_EVENT_SIZE, error))
    return FALSE;
  if (!thr_perfetto_compact_decode (compact, kind, self->store->mentions, list))
    thr_perfetto_damage_add (&self->damage, bundle->extent.offset);
  if (list->length == 0)
    return TRUE;

  schema = thr_perfetto_schemas_get_typed (
      self->schemas, is_switches ? THR_PERFETTO_EVENT_SWITCH : THR_PERFETTO_EVENT_WAKING, error);
  for (gsize i = 0; schema != NULL && i < list->length; i++)
    list->events[i].type = schema->type;
  return schema != NULL;
}

static void
convert_times (ThrPerfettoList *list, const ThrPerfettoClock *clock)
{
  for (gsize i = 0; i < list->length; i++)
    list->events[i].time = thr_perfetto_stamp_convert ((ThrPerfettoStamp){ clock, list->events[i].time });
}

gboolean
thr_perfetto_decoder_run (ThrPerfettoDecoder *self,
                          const ThrPerfettoBundle *bundle,
                          ThrText bytes,
                          ThrPerfettoList lists[THR_PERFETTO_N_LISTS],
                          GError **error)
{
  ThrText compact = THR_TEXT ("");

  if (bytes.length < bundle->extent.size)
    thr_perfetto_damage_add (&self->damage, bundle->extent.offset);
  if (!decode_full_events (self, bundle, bytes, &lists[THR_PERFETTO_FULL_EVENTS], &compact, error))
    return FALSE;

  for (ThrPerfettoListKind kind = THR_PERFETTO_COMPACT_WAKINGS;
       compact.length > 0 && kind < THR_PERFETTO_N_LISTS; kind++)
    if (!decode_compact_list (self, bundle, compact, kind, &lists[kind], error))
      return FALSE;

  for (ThrPerfettoListKind kind = 0; kind < THR_PERFETTO_N_LISTS; kind++)
    if (thr_perfetto_clock_needs_conversion (bundle->first.clock))
      convert_times (&lists[kind], bundle->first.clock);
  return TRUE;
}
