/* Reads named values in the same way from every format. */

#include "core/access/field-ref.h"

#include "core/access/named-field.h"
#include "core/base/error.h"
#include "core/model/marker.h"

#include <glib/gi18n.h>

const char *const thr_own_field_names[] = { "CPU", "PID", "COMM", NULL };

gboolean
thr_field_ref_init_own (ThrFieldRef *self, const char *name)
{
  static const char *const kernel_names[] = { "common_cpu", "common_pid", "common_comm" };

  for (guint i = 0; i < G_N_ELEMENTS (kernel_names); i++)
    if (g_str_equal (name, thr_own_field_names[i]) || g_str_equal (name, kernel_names[i]))
      {
        *self = (ThrFieldRef){ THR_REF_CPU + i };
        return TRUE;
      }
  return FALSE;
}

static ThrFieldRefKind
classify (const ThrEventType *type, const ThrField *field)
{
  if (type->role == THR_ROLE_SWITCH && field == type->keys[THR_KEY_DETAIL])
    return THR_REF_TASK_STATE;
  if (field->storage == THR_STORAGE_FIXED && field->kind == THR_FIELD_INTEGER
      && field->size < sizeof (gint64))
    return THR_REF_NARROW_FIELD;
  return THR_REF_FIELD;
}

gboolean
thr_field_ref_init (ThrFieldRef *self,
                    const ThrEventType *type,
                    const char *name,
                    const ThrFieldCatalog *catalog)
{
  const ThrField *field = thr_event_type_find_field (type->recorded_as, name);

  if (thr_field_catalog_has_key (catalog, type->id, name))
    *self = (ThrFieldRef){ THR_REF_MARKER_KEY, .key = thr_text_from_string (name) };
  else if (field != NULL)
    *self = (ThrFieldRef){ classify (type, field), field };
  else
    return thr_field_ref_init_own (self, name);
  return TRUE;
}

gboolean
thr_field_ref_require (ThrFieldRef *self,
                       const ThrEventType *type,
                       const char *name,
                       const ThrFieldCatalog *catalog,
                       GError **error)
{
  g_autofree char *printable = thr_text_to_printable (thr_text_from_string (name));

  return thr_field_ref_init (self, type, name, catalog)
         || thr_fail (error, THR_ERROR_USAGE, _ ("The event %s has no field “%s”"), type->name, printable);
}

static ThrValue
make_integer (gint64 number)
{
  return (ThrValue){ THR_VALUE_SIGNED, .as_signed = number };
}

static ThrValue
make_string (ThrText text)
{
  return (ThrValue){ THR_VALUE_STRING, .as_string = text };
}

/* The number that Linux 4.14 and later give the state that @letters spell. */
static ThrValue
number_state (ThrText letters)
{
  static const char current[] = THR_STATE_LETTERS_SINCE_4_14;
  char letter = letters.length > 0 ? letters.data[0] : '?';
  const char *found;

  /* Older kernels spell I as D with "no load". trace-cmd names the bits of I and P by
   * what they meant long ago. */
  if (letters.length > 0 && letters.data[letters.length - 1] == '+')
    letter = '+';
  else if (letter == 'W' || (letter == 'D' && memchr (letters.data, 'N', letters.length) != NULL))
    letter = 'I';
  else if (letter == 'x')
    letter = 'P';

  found = memchr (current, letter, sizeof current - 1);
  if (found != NULL)
    return make_integer (1 << (found - current));
  return letter == 'R' ? make_integer (0) : make_string (letters);
}

ThrValue
thr_field_ref_read (const ThrFieldRef *self, ThrEntryCursor *cursor)
{
  const ThrTrace *trace = cursor->trace;
  const ThrRecord *record;
  ThrValue value;

  switch (self->kind)
    {
    case THR_REF_CPU:
      return make_integer (trace->cpus[thr_trace_get_entry_cpu (trace, cursor->entry)].number);
    case THR_REF_PID:
      return make_integer (thr_trace_get_entry_task (trace, cursor->entry)->pid);
    case THR_REF_COMM:
      return make_string (thr_text_from_string (thr_trace_get_entry_task_name (trace, cursor->entry)));
    case THR_REF_MARKER_KEY:
      record = thr_entry_cursor_read (cursor);
      return thr_marker_get_field (thr_record_get_marker_text (record), self->key);
    case THR_REF_TASK_STATE:
      value = thr_record_get_value (thr_entry_cursor_read (cursor), self->field);
      return value.kind == THR_VALUE_STRING ? number_state (value.as_string) : value;
    case THR_REF_NARROW_FIELD:
      value = thr_record_get_value (thr_entry_cursor_read (cursor), self->field);
      return value.kind == THR_VALUE_UNSIGNED ? make_integer (value.as_signed) : value;
    default:
      return thr_record_get_value (thr_entry_cursor_read (cursor), self->field);
    }
}

ThrValue
thr_field_ref_read_word (const ThrFieldRef *self, ThrEntryCursor *cursor, GString *scratch)
{
  const ThrRecord *record;
  const char *symbol;
  ThrValue value;

  if (self->kind != THR_REF_TASK_STATE && (self->field == NULL || self->field->kind != THR_FIELD_ADDRESS))
    return thr_field_ref_read (self, cursor);

  record = thr_entry_cursor_read (cursor);
  value = thr_record_get_value (record, self->field);
  if (!thr_value_is_integer (&value))
    return value;

  if (self->kind == THR_REF_TASK_STATE)
    {
      thr_state_append_letters (g_string_truncate (scratch, 0), value.as_unsigned,
                                record->type->source->state_letters);
      return make_string (thr_text_from_buffer (scratch));
    }

  symbol = thr_source_find_symbol (record->type->source, value.as_unsigned);
  return symbol != NULL ? make_string (thr_text_from_string (symbol)) : value;
}
