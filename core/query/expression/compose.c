/* Spells a comparison with the value of one entry's field. */

#include "core/query/expression/compose.h"

#include "core/model/marker.h"
#include "core/model/record-reader.h"
#include "core/query/expression/event-pattern.h"
#include "core/query/expression/literal.h"

/* Whether the name alone would also mean a type of another system. */
static gboolean
needs_system (const ThrTrace *trace, const ThrEventType *type)
{
  for (guint id = 0; id < trace->types->len; id++)
    {
      const ThrEventType *other = thr_trace_get_type (trace, id);

      if (g_str_equal (other->name, type->name) && g_strcmp0 (other->system, type->system) != 0)
        return TRUE;
    }
  return FALSE;
}

char *
thr_expression_compose (ThrTrace *trace, ThrEntryId entry, const char *field, gboolean is_equal)
{
  g_autoptr (ThrRecordReader) reader = thr_record_reader_new (trace);
  const ThrRecord *record = thr_record_reader_read (reader, entry);
  const ThrEventType *type = thr_trace_get_entry_type (trace, entry);
  const ThrField *declared = thr_event_type_find_field (record->type, field);
  ThrValue value = { THR_VALUE_NONE };
  GString *text;

  if (type != record->type)
    value = thr_marker_get_field (thr_record_get_string (record, record->type->keys[THR_KEY_DETAIL]),
                                  thr_text_from_string (field));
  if (value.kind == THR_VALUE_NONE)
    value = thr_record_get_value (record, declared);
  if (value.kind == THR_VALUE_NONE)
    return NULL;

  text = g_string_new (NULL);
  thr_event_pattern_append (text, type, needs_system (trace, type));
  g_string_append (text, ": ");
  thr_literal_append_name (text, field);
  g_string_append (text, is_equal ? " == " : " != ");
  if (declared != NULL && declared->kind == THR_FIELD_ADDRESS && thr_value_is_integer (&value))
    g_string_append_printf (text, "0x%" G_GINT64_MODIFIER "x", value.as_unsigned);
  else
    thr_literal_append_value (text, &value);
  return g_string_free (text, FALSE);
}
