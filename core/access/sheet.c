/* Holds a computed table, and reads its cells. */

#include "core/access/sheet.h"

ThrSheet *
thr_sheet_new (const ThrSheetLayout *layout, ThrTimeUnit time_unit)
{
  ThrSheet *self = g_atomic_rc_box_new (ThrSheet);

  *self = (ThrSheet){ layout, g_array_new (FALSE, TRUE, layout->row_size), g_string_chunk_new (4096) };
  self->time_unit = time_unit;
  return self;
}

ThrSheet *
thr_sheet_ref (ThrSheet *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
sheet_clear (gpointer data)
{
  ThrSheet *self = data;

  g_array_unref (self->rows);
  g_string_chunk_free (self->strings);
  g_clear_error (&self->error);
}

void
thr_sheet_unref (ThrSheet *self)
{
  g_atomic_rc_box_release_full (self, sheet_clear);
}

gboolean
thr_sheet_reserve (ThrSheet *self, guint64 size)
{
  return self->error == NULL && thr_memory_meter_add (&self->meter, size, &self->error);
}

gboolean
thr_sheet_add_row (ThrSheet *self, gconstpointer row)
{
  /* The array is up to twice as large as its rows. */
  if (!thr_sheet_reserve (self, 2 * self->layout->row_size))
    return FALSE;

  g_array_append_vals (self->rows, row, 1);
  return TRUE;
}

gboolean
thr_sheet_check (const ThrSheet *self, GError **error)
{
  if (self->error != NULL)
    g_propagate_error (error, g_error_copy (self->error));
  return self->error == NULL;
}

const char *
thr_sheet_copy_text (ThrSheet *self, const char *text)
{
  if (text == NULL)
    return NULL;
  return thr_sheet_reserve (self, strlen (text) + 1) ? g_string_chunk_insert (self->strings, text) : "";
}

const char *
thr_sheet_take_text (ThrSheet *self, char *text)
{
  g_autofree char *taken = text;

  return thr_sheet_copy_text (self, taken);
}

static gconstpointer
get_member (const ThrSheet *self, guint row, const ThrSheetColumn *column)
{
  return (const char *) thr_sheet_get_row (self, row) + column->offset;
}

ThrValue
thr_sheet_get_value (const ThrSheet *self, guint row, const ThrSheetColumn *column)
{
  gconstpointer member = get_member (self, row, column);
  const char *const *text = member;
  const gint64 *integer = member;
  const double *real = member;

  switch (column->kind)
    {
    case THR_SHEET_TEXT:
      return *text != NULL ? thr_labelled_term (*text, NULL).value : (ThrValue){ THR_VALUE_NONE };
    case THR_SHEET_SHARE:
      return (ThrValue){ isnan (*real) ? THR_VALUE_NONE : THR_VALUE_REAL, .as_real = *real };
    case THR_SHEET_TERM:
    case THR_SHEET_QUANTITY:
      return ((const ThrLabelled *) member)->value;
    default:
      return (ThrValue){ *integer == THR_SHEET_NONE ? THR_VALUE_NONE : THR_VALUE_SIGNED,
                         .as_signed = *integer };
    }
}

static void
append_duration (GString *string, ThrTimeUnit unit, ThrTime duration)
{
  g_autofree char *text = duration != 0 ? thr_time_format_duration (unit, duration) : NULL;

  g_string_append (string, text != NULL ? text : "0");
}

const char *
thr_sheet_get_text (const ThrSheet *self, guint row, const ThrSheetColumn *column)
{
  gconstpointer member = get_member (self, row, column);

  if (column->kind == THR_SHEET_TERM || column->kind == THR_SHEET_QUANTITY)
    return ((const ThrLabelled *) member)->label;
  return column->kind == THR_SHEET_TEXT ? *(const char *const *) member : NULL;
}

void
thr_sheet_append_label (const ThrSheet *self, guint row, const ThrSheetColumn *column, GString *string)
{
  const char *text = thr_sheet_get_text (self, row, column);
  ThrValue value = thr_sheet_get_value (self, row, column);

  if (text != NULL || value.kind == THR_VALUE_NONE)
    g_string_append (string, text != NULL ? text : "");
  else if (column->kind == THR_SHEET_COUNT)
    g_string_append_printf (string, "%'lld", (long long) value.as_signed);
  else if (column->kind == THR_SHEET_DURATION)
    append_duration (string, self->time_unit, value.as_signed);
  else if (column->kind == THR_SHEET_SHARE)
    g_string_append_printf (string, "%'.1f%%", value.as_real * 100);
  else
    thr_value_append (&value, string);
}
