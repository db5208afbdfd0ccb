/* Packs events into varints. Most take about ten bytes, as their names are kept once. Only this file writes
 * records, so it trusts them. */

#include "core/model/app-event.h"

#include "core/model/record.h"

#define MAX_VARINT_SIZE 10
#define MAX_HEAD_SIZE (1 + 5 * MAX_VARINT_SIZE)

/* Many clocks count microseconds. */
#define THOUSAND 1000

/* A record is its size, a byte with its phase below these, its delay, its thread, and what these say. */
enum
{
  PHASE_MASK = 0x0f,
  DELAY_IS_IN_THOUSANDS = 0x10,
  HAS_TRACK = 0x20,
  HAS_NAME = 0x40,
  HAS_CATEGORY = 0x80,
};

G_STATIC_ASSERT (THR_N_APP_PHASES <= PHASE_MASK + 1);

/* An item's first byte has its kind above one of these. */
typedef enum
{
  FORM_NATURAL,
  FORM_THOUSANDS,
  FORM_NEGATIVE,
  FORM_REAL,
  FORM_STRING,
  FORM_JSON,
  FORM_INTERNED,
} Form;

#define FORM_BITS 3

ThrAppStore *
thr_app_store_new (void)
{
  ThrAppStore *self = g_new0 (ThrAppStore, 1);

  self->strings = thr_string_pool_new ();
  self->tracks = g_array_new (FALSE, FALSE, sizeof (ThrAppTrack));
  return self;
}

void
thr_app_store_free (ThrAppStore *self)
{
  thr_region_clear (&self->records);
  thr_string_pool_unref (self->strings);
  g_array_unref (self->tracks);
  g_free (self);
}

static inline guint8 *
put_number (guint8 *at, guint64 number)
{
  for (; number >= 0x80; number >>= 7)
    *at++ = (guint8) (number | 0x80);
  *at++ = (guint8) number;
  return at;
}

static inline guint64
take_number (const guint8 **at)
{
  guint64 number = 0;

  if (G_LIKELY (**at < 0x80))
    return *(*at)++;
  for (guint shift = 0;; shift += 7)
    {
      guint8 byte = *(*at)++;

      number |= (guint64) (byte & 0x7f) << shift;
      if (byte < 0x80)
        return number;
    }
}

static inline gboolean
has_key (ThrAppItemKind kind)
{
  return kind == THR_APP_ARGUMENT || kind == THR_APP_SAMPLE;
}

static inline void
append_item (GString *items, ThrAppItemKind kind, guint32 key, Form form, guint64 number)
{
  guint8 *at = (guint8 *) thr_string_extend (items, 1 + 2 * MAX_VARINT_SIZE);

  *at++ = (guint8) (kind << FORM_BITS | form);
  at = put_number (has_key (kind) ? put_number (at, key) : at, number);
  items->len = (char *) at - items->str;
}

void
thr_app_items_append_natural (GString *items, ThrAppItemKind kind, guint32 key, guint64 number)
{
  if (number % THOUSAND == 0)
    append_item (items, kind, key, FORM_THOUSANDS, number / THOUSAND);
  else
    append_item (items, kind, key, FORM_NATURAL, number);
}

void
thr_app_items_append (GString *items, ThrAppItemKind kind, guint32 key, const ThrValue *value)
{
  if (value->kind == THR_VALUE_STRING)
    {
      append_item (items, kind, key, value->is_json ? FORM_JSON : FORM_STRING, value->as_string.length);
      thr_string_append (items, value->as_string);
    }
  else if (value->kind == THR_VALUE_REAL) /* Round ones end in zeros, which then take no room. */
    append_item (items, kind, key, FORM_REAL, GUINT64_SWAP_LE_BE (value->as_unsigned));
  else if (value->kind == THR_VALUE_SIGNED && value->as_signed < 0)
    append_item (items, kind, key, FORM_NEGATIVE, ~value->as_unsigned);
  else if (thr_value_is_integer (value))
    thr_app_items_append_natural (items, kind, key, value->as_unsigned);
}

void
thr_app_items_append_interned (GString *items, guint32 key, guint32 string)
{
  append_item (items, THR_APP_ARGUMENT, key, FORM_INTERNED, string);
}

gboolean
thr_app_store_add (ThrAppStore *self,
                   const ThrAppEvent *event,
                   guint64 delay,
                   const GString *items,
                   GError **error)
{
  gsize room = self->size + MAX_VARINT_SIZE + MAX_HEAD_SIZE + items->len, size;
  guint8 flags = event->phase | (delay % THOUSAND == 0 ? DELAY_IS_IN_THOUSANDS : 0)
                 | (event->track != THR_APP_NONE ? HAS_TRACK : 0)
                 | (event->name != THR_APP_NONE ? HAS_NAME : 0)
                 | (event->category != THR_APP_NONE ? HAS_CATEGORY : 0);
  guint8 *start, *at, length[MAX_VARINT_SIZE];

  if (G_UNLIKELY (room > self->records.capacity) && !thr_region_reserve (&self->records, room, error))
    return FALSE;

  start = (guint8 *) self->records.data + self->size;
  start[1] = flags;
  at = put_number (start + 2, flags & DELAY_IS_IN_THOUSANDS ? delay / THOUSAND : delay);
  at = put_number (at, event->thread + 1);
  at = flags & HAS_TRACK ? put_number (at, event->track) : at;
  at = flags & HAS_NAME ? put_number (at, event->name) : at;
  at = flags & HAS_CATEGORY ? put_number (at, event->category) : at;

  /* Its size mostly takes the one byte that was left for it. */
  start[0] = (guint8) (size = at - start - 1 + items->len);
  if (G_UNLIKELY (size >= 0x80))
    {
      gsize n_bytes = put_number (length, size) - length;

      memmove (start + n_bytes, start + 1, at - start - 1);
      memcpy (start, length, n_bytes);
      at += n_bytes - 1;
    }
  self->size = (guint8 *) mempcpy (at, items->str, items->len) - (guint8 *) self->records.data;
  return TRUE;
}

guint64
thr_app_store_read (const ThrAppStore *self, guint64 offset, ThrRecord *record)
{
  record->data = (const guint8 *) self->records.data + offset;
  record->size = take_number (&record->data);
  return record->data + record->size - (const guint8 *) self->records.data;
}

static inline guint64
take_delay (const guint8 **at)
{
  guint8 flags = *(*at)++;

  return take_number (at) * (flags & DELAY_IS_IN_THOUSANDS ? THOUSAND : 1);
}

guint64
thr_app_store_get_delay (const ThrAppStore *self, guint64 offset)
{
  const guint8 *at = (const guint8 *) self->records.data + offset;

  take_number (&at);
  return take_delay (&at);
}

ThrAppEvent
thr_app_record_unpack (const ThrRecord *record)
{
  const guint8 *at = record->data;
  guint8 flags = *at;
  ThrAppEvent event;

  take_delay (&at);
  event.phase = flags & PHASE_MASK;
  event.thread = take_number (&at) - 1;
  event.track = flags & HAS_TRACK ? take_number (&at) : THR_APP_NONE;
  event.name = flags & HAS_NAME ? take_number (&at) : THR_APP_NONE;
  event.category = flags & HAS_CATEGORY ? take_number (&at) : THR_APP_NONE;
  event.items = (ThrText){ (const char *) at, record->data + record->size - at };
  return event;
}

gboolean
thr_app_items_next (ThrText *items, const ThrAppStore *store, ThrAppItem *item)
{
  const guint8 *at = (const guint8 *) items->data;
  guint64 number;
  Form form;

  if (items->length == 0)
    return FALSE;

  form = *at & ((1u << FORM_BITS) - 1);
  item->kind = *at++ >> FORM_BITS;
  item->key = has_key (item->kind) ? take_number (&at) : 0;
  number = take_number (&at) * (form == FORM_THOUSANDS ? THOUSAND : 1);

  if (form <= FORM_THOUSANDS)
    item->value =
        (ThrValue){ number > G_MAXINT64 ? THR_VALUE_UNSIGNED : THR_VALUE_SIGNED, .as_unsigned = number };
  else if (form == FORM_NEGATIVE)
    item->value = (ThrValue){ THR_VALUE_SIGNED, .as_unsigned = ~number };
  else if (form == FORM_REAL)
    item->value = (ThrValue){ THR_VALUE_REAL, .as_unsigned = GUINT64_SWAP_LE_BE (number) };
  else if (form == FORM_INTERNED)
    item->value = (ThrValue){ THR_VALUE_STRING, .as_string = thr_app_store_get_string (store, number) };
  else
    {
      item->value =
          (ThrValue){ THR_VALUE_STRING, form == FORM_JSON, .as_string = { (const char *) at, number } };
      at += number;
    }
  *items = (ThrText){ (const char *) at, items->data + items->length - (const char *) at };
  return TRUE;
}

static ThrValue
find_item (const ThrRecord *record, ThrAppItemKind kind, guint32 key)
{
  ThrText items = thr_app_record_unpack (record).items;
  ThrAppItem item;

  while (thr_app_items_next (&items, record->type->source->app, &item))
    if (item.kind == kind && item.key == key)
      return item.value;
  return (ThrValue){ THR_VALUE_NONE };
}

ThrValue
thr_app_record_find (const ThrRecord *record, ThrAppItemKind kind)
{
  return find_item (record, kind, 0);
}

/* Fields. One's `size` is the kind of its item or one of these, and its `offset` is the key. */

enum
{
  FIELD_PHASE = THR_APP_CPU_DURATION + 1,
  FIELD_NAME,
  FIELD_CATEGORY,
  N_OWN_FIELDS
};

static const char *const field_names[N_OWN_FIELDS] = {
  [THR_APP_DURATION] = "dur",         [THR_APP_ID] = "id",     [THR_APP_CPU_TIME] = "cpu_time",
  [THR_APP_CPU_DURATION] = "cpu_dur", [FIELD_PHASE] = "phase", [FIELD_NAME] = "name",
  [FIELD_CATEGORY] = "category",
};

static const char *const phase_names[THR_N_APP_PHASES] = {
  [THR_APP_BEGIN] = "begin",
  [THR_APP_END] = "end",
  [THR_APP_WHOLE] = "slice",
  [THR_APP_INSTANT] = "instant",
  [THR_APP_STATE] = "state",
  [THR_APP_LOSS] = "loss",
  [THR_APP_ASYNC_BEGIN] = "async_begin",
  [THR_APP_ASYNC_END] = "async_end",
  [THR_APP_ASYNC_INSTANT] = "async_instant",
  [THR_APP_FLOW_START] = "flow_start",
  [THR_APP_FLOW_STEP] = "flow_step",
  [THR_APP_FLOW_END] = "flow_end",
  [THR_APP_FLOW_END_AHEAD] = "flow_end",
  [THR_APP_COUNTER] = "counter",
};

static void
add_field (ThrEventType *type, const char *name, guint32 kind, guint32 key)
{
  thr_event_type_add_field (type, &(ThrField){ name, .kind = THR_FIELD_ANY, .offset = key, .size = kind });
}

void
thr_app_type_add_common_fields (ThrEventType *type)
{
  for (guint32 kind = FIELD_PHASE; kind < N_OWN_FIELDS; kind++)
    add_field (type, field_names[kind], kind, 0);
}

/* An argument that is called as one of the event's own fields gets a prefix. */
void
thr_app_type_add_field (ThrEventType *type, const ThrAppStore *store, const ThrAppItem *item)
{
  const char *name = item->kind == THR_APP_ARGUMENT ? thr_app_store_get_string (store, item->key).data : NULL;
  g_autofree char *prefixed = NULL;

  for (guint32 kind = THR_APP_DURATION; kind < N_OWN_FIELDS && name != NULL; kind++)
    if (g_str_equal (name, field_names[kind]))
      name = prefixed = g_strconcat ("arg_", name, NULL);
  if (item->kind <= THR_APP_CPU_DURATION)
    add_field (type, name != NULL ? name : field_names[item->kind], item->kind, item->key);
}

static ThrValue
get_field_value (const ThrRecord *record, const ThrField *field)
{
  const ThrAppStore *store = record->type->source->app;
  ThrAppEvent event;
  ThrText text;

  if (field->size < FIELD_PHASE)
    return find_item (record, field->size, field->offset);

  event = thr_app_record_unpack (record);
  if (event.phase == THR_APP_PLAIN)
    return (ThrValue){ THR_VALUE_NONE };
  if (field->size == FIELD_PHASE)
    text = thr_text_from_string (phase_names[event.phase]);
  else if (field->size == FIELD_CATEGORY)
    text = event.category != THR_APP_NONE ? thr_app_store_get_string (store, event.category)
                                          : thr_text_from_string (record->type->system);
  else /* An end that has no name was given the type of its begin. */
    text = event.name != THR_APP_NONE ? thr_app_store_get_string (store, event.name)
                                      : thr_text_from_string (record->type->name);
  return (ThrValue){ THR_VALUE_STRING, .as_string = text };
}

/* Text */

static ThrValue
get_named (const ThrRecord *record, const char *name)
{
  return thr_record_get_value (record, thr_event_type_find_field (record->type, name));
}

ThrLogPriority
thr_record_get_log_priority (const ThrRecord *record)
{
  ThrValue priority;

  if (!record->type->is_of_app || !g_str_equal (record->type->name, THR_LOG_EVENT)
      || thr_app_record_unpack (record).phase != THR_APP_PLAIN)
    return THR_LOG_NONE;

  priority = get_named (record, "priority");
  return priority.kind == THR_VALUE_SIGNED ? CLAMP (priority.as_signed, THR_LOG_VERBOSE, THR_LOG_FATAL)
                                           : THR_LOG_INFO;
}

/* As logcat has it. */
static void
append_log_line (const ThrRecord *record, ThrLogPriority priority, GString *string)
{
  ThrValue tag = get_named (record, "tag"), message = get_named (record, "message");

  g_string_append_printf (string, "%c ", "VDIWEF"[priority - THR_LOG_VERBOSE]);
  thr_value_append (&tag, string);
  g_string_append (string, ": ");
  thr_value_append (&message, string);
}

static void
append_word (GString *string, gsize start, ThrText word)
{
  if (string->len > start && word.length > 0)
    g_string_append_c (string, ' ');
  thr_string_append (string, word);
}

static void
append_info (const ThrRecord *record, GString *string)
{
  const ThrAppStore *store = record->type->source->app;
  ThrLogPriority priority = thr_record_get_log_priority (record);
  ThrAppEvent event = thr_app_record_unpack (record);
  ThrText name = thr_app_store_get_string (store, event.name);
  gsize start = string->len;
  ThrAppItem item;

  if (priority != THR_LOG_NONE)
    {
      append_log_line (record, priority, string);
      return;
    }

  if (event.phase != THR_APP_PLAIN)
    g_string_append (string, phase_names[event.phase]);
  if (!thr_text_equal (name, thr_text_from_string (record->type->name)))
    append_word (string, start, name);
  while (string->len - start < THR_MAX_INFO_LENGTH && thr_app_items_next (&event.items, store, &item))
    if (item.kind <= THR_APP_ID)
      {
        append_word (string, start,
                     item.kind == THR_APP_ARGUMENT ? thr_app_store_get_string (store, item.key)
                                                   : thr_text_from_string (field_names[item.kind]));
        if (item.value.kind == THR_VALUE_STRING)
          item.value.as_string = thr_text_cut (item.value.as_string, THR_MAX_INFO_LENGTH);
        thr_value_append (&item.value, g_string_append_c (string, '='));
      }
}

static gboolean
read_record (const ThrSource *source, gpointer *cursor, guint stream, guint64 locator, ThrRecord *record)
{
  thr_app_store_read (source->app, locator, record);
  return TRUE;
}

static void
free_store (ThrSource *source)
{
  thr_app_store_free (source->app);
}

void
thr_source_take_app_store (ThrSource *source, ThrAppStore *store)
{
  static const ThrSourceClass class = { read_record, append_info, free_store, .get_value = get_field_value };

  source->app = store;
  source->app_class = &class;
}
