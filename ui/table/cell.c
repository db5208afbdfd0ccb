/* Formats and compares cells. */

#include "ui/table/cell.h"

#include "core/base/compare.h"
#include "core/export/csv.h"

static gboolean
is_real (ThrCellKind kind)
{
  return kind == THR_CELL_PERCENT || kind == THR_CELL_REAL;
}

static ThrText
get_text (const ThrCell *self)
{
  return thr_text_from_string (self->text != NULL ? self->text : "");
}

void
thr_cell_append (const ThrCell *self, ThrCellKind kind, GString *string)
{
  g_autofree char *duration = NULL;

  if (self->text != NULL || self->is_empty)
    {
      thr_string_append (string, get_text (self));
      return;
    }

  switch (kind)
    {
    case THR_CELL_TEXT:
      break;
    case THR_CELL_ID:
      thr_string_append_signed (string, self->number);
      break;
    case THR_CELL_COUNT:
      g_string_append_printf (string, "%'lld", (long long) self->number);
      break;
    case THR_CELL_DURATION:
      duration = thr_time_format_duration (self->time_unit, self->number);
      g_string_append_printf (string, "%s%s", self->is_lower_bound ? "≥ " : "", duration);
      break;
    case THR_CELL_TIME:
      thr_time_append (string, self->time_unit, self->number);
      break;
    case THR_CELL_PERCENT:
      g_string_append_printf (string, "%.1f%%", self->real);
      break;
    case THR_CELL_REAL:
      g_string_append_printf (string, "%'.10g", self->real);
      break;
    }
}

void
thr_cell_append_csv (const ThrCell *self, ThrCellKind kind, GString *string)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (self->is_empty)
    return;

  if (kind == THR_CELL_TEXT)
    thr_csv_append_text (string, get_text (self));
  else if (kind == THR_CELL_TIME)
    thr_time_append (string, self->time_unit, self->number);
  else if (is_real (kind))
    g_string_append (string, g_ascii_formatd (digits, sizeof digits, "%.15g", self->real));
  else
    thr_string_append_signed (string, self->number);
}

int
thr_cell_compare (const ThrCell *a, const ThrCell *b, ThrCellKind kind)
{
  if (a->is_empty || b->is_empty)
    return THR_COMPARE (!a->is_empty, !b->is_empty);
  if (kind == THR_CELL_TEXT)
    return g_ascii_strcasecmp (get_text (a).data, get_text (b).data);
  return is_real (kind) ? THR_COMPARE (a->real, b->real) : THR_COMPARE (a->number, b->number);
}

const char *
thr_cell_kind_get_csv_unit (ThrCellKind kind, ThrTimeUnit time_unit)
{
  static const char *const units[THR_CELL_REAL + 1] = {
    [THR_CELL_DURATION] = "ns",
    [THR_CELL_TIME] = "s",
    [THR_CELL_PERCENT] = "%",
  };

  if (time_unit == THR_UNIT_TICKS && (kind == THR_CELL_DURATION || kind == THR_CELL_TIME))
    return "ticks";
  return units[kind];
}
