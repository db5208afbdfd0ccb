/* Each driver has its own names for the same few fields, and some have had several. */

#include "core/import/perfetto/driver-text.h"

static gint64
get_int (const ThrRecord *record, const char *field, gint64 fallback)
{
  return thr_record_get_int (record, thr_event_type_find_field (record->type, field), fallback);
}

static ThrText
get_name (const ThrRecord *record)
{
  static const char *const fields[] = { "name", "func_name", "trace_name" };
  ThrText name = { 0 };

  for (gsize i = 0; i < G_N_ELEMENTS (fields) && name.length == 0; i++)
    name = thr_record_get_string (record, thr_event_type_find_field (record->type, fields[i]));
  return name;
}

/* 0 if there is none. */
static gint64
get_letter (const ThrRecord *record)
{
  gint64 letter, is_begin;

  if (g_str_equal (record->type->name, "0"))
    {
      gint bit = g_bit_nth_lsf (get_int (record, "flag", 0) & 7, -1);

      return bit >= 0 ? "BEC"[bit] : 0;
    }
  if (!g_str_equal (record->type->name, "tracing_mark_write"))
    return 0;

  letter = get_int (record, "type", get_int (record, "trace_type", 0));
  is_begin = get_int (record, "trace_begin", -1);
  if (letter == 0 && is_begin >= 0)
    return is_begin ? 'B' : 'E';
  return letter;
}

gboolean
thr_perfetto_append_driver_text (const ThrRecord *record, GString *string)
{
  gint64 letter = get_letter (record);

  if (letter <= 0 || letter > G_MAXINT8 || strchr ("BEICSF", (int) letter) == NULL)
    return FALSE;

  g_string_append_c (g_string_append_c (string, (char) letter), '|');
  thr_string_append_signed (string, get_int (record, "pid", 0));
  thr_string_append (g_string_append_c (string, '|'), get_name (record));
  if (strchr ("CSF", (int) letter) != NULL)
    thr_string_append_signed (g_string_append_c (string, '|'), get_int (record, "value", 0));
  return TRUE;
}
