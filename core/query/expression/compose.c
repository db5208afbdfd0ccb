/* Spells a comparison with the value of one entry's field. */

#include "core/query/expression/compose.h"

#include "core/model/record-reader.h"
#include "core/query/expression/event-pattern.h"
#include "core/query/expression/literal.h"
#include "core/query/named-field.h"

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
  const ThrField *address;
  ThrValue value = thr_named_field_read (trace, record, field, &address);
  GString *text;

  if (value.kind == THR_VALUE_NONE)
    return NULL;

  text = g_string_new (NULL);
  thr_event_pattern_append (text, type, needs_system (trace, type));
  g_string_append (text, ": ");
  thr_literal_append_name (text, field);
  g_string_append (text, is_equal ? " == " : " != ");
  if (address != NULL)
    g_string_append_printf (text, "0x%" G_GINT64_MODIFIER "x", value.as_unsigned);
  else
    thr_literal_append_value (text, &value);
  return g_string_free (text, FALSE);
}
