/* Decodes events: typed, generic and compact. */

#include "core/import/perfetto/decoder.h"

#include "core/base/error.h"

#include <glib/gi18n.h>

/* CompactSched: a bundle's switches and wakings as parallel arrays. */

#define NAMES 5
#define WAKING_FLAGS 12

/* In one bundle. An event that needs a later one is damaged. */
#define MAX_NAMES 65536

typedef enum
{
  COLUMN_TIME,
  COLUMN_PID,
  COLUMN_PRIORITY,
  COLUMN_NAME,
  COLUMN_DETAIL, /* a switch's prev_state, or a waking's target_cpu */
  N_COLUMNS
} Column;

static const guint32 switch_columns[N_COLUMNS] = { THR_PERFETTO_COMPACT_SWITCH_TIMES, 3, 4, 6,
                                                   THR_PERFETTO_COMPACT_SWITCH_STATES };
static const guint32 waking_columns[N_COLUMNS] = { THR_PERFETTO_COMPACT_WAKING_TIMES, 8, 10, 11, 9 };

static GArray *
read_names (ThrText compact)
{
  GArray *names = g_array_new (FALSE, FALSE, sizeof (ThrText));
  ThrWire wire = thr_wire_make (compact);
  ThrText name;

  while (names->len < MAX_NAMES && thr_wire_next_bytes (&wire, NAMES, &name))
    g_array_append_val (names, name);
  return names;
}

/* Returns how many columns had another value. */
static inline guint
read_row (ThrWireNumbers *columns, guint64 *row)
{
  guint count = 0;

  for (Column column = 0; column < N_COLUMNS; column++)
    count += thr_wire_numbers_next (&columns[column], &row[column]);
  return count;
}

static guint64
store_switch (ThrPerfettoMentions *mentions, const guint64 *row, ThrText name)
{
  guint32 next = thr_perfetto_mentions_add (mentions, (gint32) row[COLUMN_PID], (gint32) row[COLUMN_PRIORITY],
                                            (gint64) row[COLUMN_DETAIL], name);

  return thr_perfetto_switch_make_locator (THR_PERFETTO_MENTION_NONE, next);
}

static guint64
store_waking (ThrPerfettoMentions *mentions, const guint64 *row, ThrText name, ThrWireNumbers *all_flags)
{
  guint32 task =
      thr_perfetto_mentions_add (mentions, (gint32) row[COLUMN_PID], (gint32) row[COLUMN_PRIORITY], 0, name);
  guint64 flags = 0;
  gboolean has_flags = thr_wire_numbers_next (all_flags, &flags);

  return thr_perfetto_wakeup_make_locator (
      task, (ThrPerfettoWakeupDetails){
                .target_cpu = (gint16) row[COLUMN_DETAIL], .flags = flags, .has_flags = has_flags });
}

/* Fills in the time, on the bundle's clock, and the locator of each event of one @kind.
 * @list must have room for one event for every five bytes of @compact. If the arrays do
 * not agree, it keeps the events before that shows, and returns FALSE. */
static gboolean
compact_decode (ThrText compact,
                ThrPerfettoListKind kind,
                ThrPerfettoMentions *mentions,
                ThrPerfettoList *list)
{
  g_autoptr (GArray) names = read_names (compact);
  gboolean is_switches = kind == THR_PERFETTO_COMPACT_SWITCHES;
  ThrWireNumbers flags = thr_wire_numbers_make (compact, WAKING_FLAGS);
  ThrWireNumbers columns[N_COLUMNS];
  guint64 row[N_COLUMNS];
  guint64 time = 0;
  guint n_values;

  for (Column column = 0; column < N_COLUMNS; column++)
    columns[column] =
        thr_wire_numbers_make (compact, is_switches ? switch_columns[column] : waking_columns[column]);

  while ((n_values = read_row (columns, row)) == N_COLUMNS)
    {
      ThrText name;

      time += row[COLUMN_TIME];
      if (time > THR_TIME_MAX || row[COLUMN_NAME] >= names->len)
        return FALSE;

      name = g_array_index (names, ThrText, row[COLUMN_NAME]);
      list->events[list->length++] = (ThrPerfettoEvent){
        .time = (ThrTime) time,
        .locator =
            is_switches ? store_switch (mentions, row, name) : store_waking (mentions, row, name, &flags),
      };
    }
  return n_values == 0 && thr_wire_is_at_end (&columns[COLUMN_TIME].message);
}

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
  thr_string_pool_unref (self->signatures);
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
  if (!compact_decode (compact, kind, self->store->mentions, list))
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
