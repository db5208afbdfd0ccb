/* Writes each event's arguments as an object, and merges those. */

#include "core/access/arguments.h"

static void
write_own_arguments (const ThrRecord *record, ThrJson *json)
{
  const ThrAppStore *store = record->type->source->app;
  ThrText items = thr_app_record_unpack (record).items;
  ThrAppItem item;

  while (thr_app_items_next (&items, store, &item))
    if (item.kind == THR_APP_ARGUMENT)
      {
        thr_json_key (json, thr_app_store_get_string (store, item.key));
        thr_json_value (json, NULL, &item.value);
      }
}

static void
write_fields (ThrEntryCursor *cursor, ThrJson *json)
{
  ThrFieldIter iter = thr_entry_cursor_is_marker (cursor) ? thr_field_iter_over_keys (cursor)
                                                          : thr_field_iter_over_declared (cursor);

  /* The kernel names its own bookkeeping so, as in __syscall_nr. */
  while (thr_field_iter_next (&iter))
    if (iter.value.kind != THR_VALUE_NONE && !thr_text_has_prefix (iter.name, THR_TEXT ("__")))
      {
        thr_json_key (json, iter.name);
        if (thr_field_iter_is_address (&iter))
          {
            thr_string_append_address (g_string_truncate (cursor->scratch, 0), iter.value.as_unsigned);
            iter.value = (ThrValue){ THR_VALUE_STRING, .as_string = thr_text_from_buffer (cursor->scratch) };
          }
        thr_json_value (json, NULL, &iter.value);
      }
}

static void
write_event (ThrEntryCursor *cursor, ThrEntryId entry, ThrJson *json)
{
  thr_entry_cursor_move (cursor, entry);
  if (thr_trace_get_entry_type (cursor->trace, entry)->is_of_app)
    write_own_arguments (thr_entry_cursor_read (cursor), json);
  else
    write_fields (cursor, json);
}

/* Writes one object of the members of @objects. The values of a key that is repeated are merged likewise,
 * from the last that is no object on. */
static void
write_merged (const GArray *objects, ThrJson *json, const char *key)
{
  g_autoptr (ThrStringPool) names = thr_string_pool_new ();
  g_autoptr (GPtrArray) values = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  g_autoptr (GString) scratch = g_string_new (NULL);

  for (guint i = 0; i < objects->len; i++)
    {
      ThrJsonScanner members = thr_json_token_enter (&g_array_index (objects, ThrJsonToken, i));
      ThrJsonToken name, value;

      while (thr_json_next_key (&members, &name) && thr_json_scan (&members, &value))
        {
          guint32 id = thr_string_pool_intern (names, thr_json_token_get_text (&name, scratch));
          GArray *own;

          if (id == values->len)
            g_ptr_array_add (values, g_array_new (FALSE, FALSE, sizeof value));
          own = values->pdata[id];
          if (own->len > 0
              && (value.kind != THR_JSON_OBJECT
                  || g_array_index (own, ThrJsonToken, 0).kind != THR_JSON_OBJECT))
            g_array_set_size (own, 0);
          g_array_append_val (own, value);
        }
    }

  thr_json_begin_object (json, key);
  for (guint32 id = 0; id < values->len; id++)
    {
      const GArray *own = values->pdata[id];

      thr_json_key (json, thr_string_pool_get (names, id));
      if (own->len > 1)
        write_merged (own, json, NULL);
      else
        thr_json_token (json, NULL, &g_array_index (own, ThrJsonToken, 0));
    }
  thr_json_end_object (json);
}

void
thr_slice_write_arguments (ThrSliceRef slice, ThrEntryCursor *cursor, ThrJson *json, const char *key)
{
  ThrSlice facts = thr_slice_ref_get (slice);
  const ThrJson before = *json;
  gsize start = json->string->len, object_start, n_of_start, n_of_both;

  thr_json_begin_object (json, key);
  object_start = json->string->len - 1;
  if (slice.track->class->has_arguments)
    write_event (cursor, facts.start_entry, json);
  n_of_start = json->string->len - object_start - 1;
  if (slice.track->class->has_arguments && facts.end_entry != THR_ENTRY_NONE
      && facts.end_entry != facts.start_entry)
    write_event (cursor, facts.end_entry, json);
  n_of_both = json->string->len - object_start - 1;
  thr_json_end_object (json);

  /* Mostly only one of them has any, and that was all. */
  if (n_of_start > 0 && n_of_both > n_of_start)
    {
      g_autofree char *text = g_strdup (json->string->str + object_start);
      g_autoptr (GArray) objects = g_array_new (FALSE, FALSE, sizeof (ThrJsonToken));

      g_array_append_vals (objects, &(ThrJsonToken){ THR_JSON_OBJECT, .text = thr_text_from_string (text) },
                           1);
      g_string_truncate (json->string, start);
      *json = before;
      write_merged (objects, json, key);
    }
}

typedef struct
{
  GString *name, *scratch;
  guint n_left;
  ThrArgumentFunc func;
  gpointer data;
} Flattening;

/* Returns FALSE at the limit. */
static gboolean
flatten (Flattening *self, const ThrJsonToken *container)
{
  gboolean is_object = container->kind == THR_JSON_OBJECT;
  ThrJsonScanner parts = thr_json_token_enter (container);
  gsize length = self->name->len;
  ThrJsonToken name, part;

  for (guint i = 0; (is_object ? thr_json_next_key (&parts, &name) : thr_json_next_item (&parts))
                    && thr_json_scan (&parts, &part);
       i++)
    {
      g_string_truncate (self->name, length);
      if (is_object)
        thr_string_append (g_string_append (self->name, length > 0 ? "." : ""),
                           thr_json_token_get_text (&name, self->scratch));
      else
        g_string_append_printf (self->name, "[%u]", i);

      if (part.kind >= THR_JSON_OBJECT && part.text.length > strlen ("{}"))
        {
          if (!flatten (self, &part))
            return FALSE;
        }
      else if (self->n_left-- == 0)
        return FALSE;
      else
        self->func (thr_text_from_buffer (self->name), thr_json_token_get_text (&part, self->scratch),
                    self->data);
    }
  return TRUE;
}

gboolean
thr_slice_foreach_argument (ThrTrace *trace,
                            ThrSliceRef slice,
                            guint limit,
                            ThrArgumentFunc func,
                            gpointer data)
{
  g_auto (ThrEntryCursor) cursor = thr_entry_cursor_make (trace, THR_ENTRY_NONE);
  g_autoptr (GString) text = g_string_new (NULL), name = g_string_new (NULL), scratch = g_string_new (NULL);

  thr_slice_write_arguments (slice, &cursor, &(ThrJson){ text }, NULL);
  return flatten (&(Flattening){ name, scratch, limit, func, data },
                  &(ThrJsonToken){ THR_JSON_OBJECT, .text = thr_text_from_buffer (text) });
}

ThrValue
thr_slice_get_field (const ThrSlice *slice, ThrEntryCursor *cursor, const char *name)
{
  const ThrRecord *record;

  thr_entry_cursor_move (cursor, slice->start_entry);
  record = thr_entry_cursor_read (cursor);
  return thr_record_get_value (record, thr_event_type_find_field (record->type, name));
}

static ThrTime
read_time (ThrEntryCursor *cursor, ThrEntryId entry, ThrAppItemKind kind)
{
  ThrValue value = { THR_VALUE_NONE };

  thr_entry_cursor_move (cursor, entry);
  if (thr_trace_get_entry_type (cursor->trace, entry)->is_of_app)
    value = thr_app_record_find (thr_entry_cursor_read (cursor), kind);
  return value.kind == THR_VALUE_SIGNED ? MAX (value.as_signed, -1) : -1;
}

ThrTime
thr_slice_get_cpu_time (const ThrSlice *slice, ThrEntryCursor *cursor)
{
  ThrTime start, end;

  if (slice->end_entry == slice->start_entry || slice->ending != THR_SLICE_CLOSED)
    return read_time (cursor, slice->start_entry, THR_APP_CPU_DURATION);
  if (thr_trace_get_entry_task_id (cursor->trace, slice->start_entry)
      != thr_trace_get_entry_task_id (cursor->trace, slice->end_entry))
    return -1;

  start = read_time (cursor, slice->start_entry, THR_APP_CPU_TIME);
  end = read_time (cursor, slice->end_entry, THR_APP_CPU_TIME);
  return start >= 0 && end >= start ? end - start : -1;
}
