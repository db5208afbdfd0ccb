/* Looks for a field in a record and in its marker. */

#include "core/access/named-field.h"

#include "core/model/marker.h"

/* Empty unless @record is a marker of the form `name: key=value`. */
static ThrText
get_marker_text (const ThrTrace *trace, const ThrRecord *record)
{
  if (thr_trace_get_entry_type (trace, record->entry) == record->type)
    return THR_TEXT ("");
  return thr_record_get_marker_text (record);
}

ThrValue
thr_named_field_read (const ThrTrace *trace,
                      const ThrRecord *record,
                      const char *name,
                      const ThrField **address)
{
  ThrValue value = thr_marker_get_field (get_marker_text (trace, record), thr_text_from_string (name));
  const ThrField *field =
      value.kind == THR_VALUE_NONE ? thr_event_type_find_field (record->type, name) : NULL;

  if (field != NULL)
    value = thr_record_get_value (record, field);
  *address =
      field != NULL && field->kind == THR_FIELD_ADDRESS && thr_value_is_integer (&value) ? field : NULL;
  return value;
}

gboolean
thr_named_field_append (const ThrTrace *trace, const ThrRecord *record, const char *name, GString *text)
{
  const ThrField *address;
  ThrValue value = thr_named_field_read (trace, record, name, &address);
  const char *symbol =
      address != NULL ? thr_source_find_symbol (record->type->source, value.as_unsigned) : NULL;

  if (symbol != NULL)
    g_string_append (text, symbol);
  else if (address != NULL)
    g_string_append_printf (text, "0x%" G_GINT64_MODIFIER "x", value.as_unsigned);
  else
    thr_value_append (&value, text);
  return value.kind != THR_VALUE_NONE;
}

GPtrArray *
thr_named_fields_list (const ThrTrace *trace, const ThrRecord *record)
{
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);
  ThrText marker, fields, key;
  ThrValue value;

  if (thr_marker_split (get_marker_text (trace, record), &marker, &fields))
    while (thr_marker_next_field (&fields, &key, &value))
      g_ptr_array_add (names, g_strndup (key.data, key.length));

  for (guint i = 0; i < record->type->fields->len; i++)
    {
      const ThrField *field = g_ptr_array_index (record->type->fields, i);

      if (thr_record_get_value (record, field).kind != THR_VALUE_NONE)
        g_ptr_array_add (names, g_strdup (field->name));
    }
  return names;
}
