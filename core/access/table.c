/* Stores a table's rows or asks for them, formats its cells, and sorts and searches it. */

#include "core/access/table.h"

#include "core/base/order.h"
#include "core/base/shared.h"

#include <glib/gi18n.h>

#define STRING_BLOCK_SIZE 4096

/* What a row is sorted by: a number, or else text. */
typedef struct
{
  long double number; /* holds both a double and a 64-bit integer */
  const char *text;
  guint row;
} SortKey;

static int
compare_positions (gconstpointer a, gconstpointer b)
{
  return THR_COMPARE ((*(const ThrTableColumn *const *) a)->position,
                      (*(const ThrTableColumn *const *) b)->position);
}

GPtrArray *
thr_table_layout_list_shown (const ThrTableLayout *self)
{
  GPtrArray *columns = g_ptr_array_new ();

  for (guint i = 0; i < self->n_columns; i++)
    if (self->columns[i].title != NULL)
      g_ptr_array_add (columns, (gpointer) &self->columns[i]);
  g_ptr_array_sort (columns, compare_positions);
  return columns;
}

ThrTable *
thr_table_new (const ThrTableLayout *layout, ThrTimeUnit time_unit)
{
  ThrTable *self = g_atomic_rc_box_new (ThrTable);

  *self = (ThrTable){ layout, time_unit, g_array_new (FALSE, TRUE, layout->row_size),
                      g_string_chunk_new (STRING_BLOCK_SIZE) };
  return self;
}

ThrTable *
thr_table_new_on_demand (const ThrTableLayout *layout,
                         ThrTimeUnit time_unit,
                         guint n_rows,
                         ThrRowFunc fill_row,
                         gpointer data,
                         GDestroyNotify free_data)
{
  ThrTable *self = thr_table_new (layout, time_unit);

  self->fill_row = fill_row;
  self->n_rows = n_rows;
  self->data = data;
  self->free_data = free_data;
  return self;
}

static void
table_clear (gpointer data)
{
  ThrTable *self = data;

  g_array_unref (self->rows);
  g_string_chunk_free (self->strings);
  g_clear_error (&self->error);
  if (self->free_data != NULL)
    self->free_data (self->data);
}

THR_DEFINE_SHARED (ThrTable, thr_table, table_clear)

/* Storing rows */

gboolean
thr_table_reserve (ThrTable *self, guint64 size)
{
  return self->error == NULL && thr_memory_meter_add (&self->meter, size, &self->error);
}

gboolean
thr_table_add_row (ThrTable *self, gconstpointer row)
{
  /* The array is up to twice as large as its rows. */
  if (!thr_table_reserve (self, 2 * self->layout->row_size))
    return FALSE;

  g_array_append_vals (self->rows, row, 1);
  return TRUE;
}

const char *
thr_table_copy_text (ThrTable *self, const char *text)
{
  if (text == NULL)
    return NULL;
  return thr_table_reserve (self, strlen (text) + 1) ? g_string_chunk_insert (self->strings, text) : "";
}

const char *
thr_table_take_text (ThrTable *self, char *text)
{
  g_autofree char *taken = text;

  return thr_table_copy_text (self, taken);
}

gboolean
thr_table_check (const ThrTable *self, GError **error)
{
  if (self->error != NULL)
    g_propagate_error (error, g_error_copy (self->error));
  return self->error == NULL;
}

/* Reading rows */

ThrCell
thr_cell_from_owner (const ThrOwner *owner, const ThrTrace *trace, GString *scratch)
{
  g_autofree char *text = thr_owner_format_untranslated (owner, trace);
  g_autofree char *label = thr_owner_format (owner, trace);

  g_string_printf (scratch, "%s%c%s", text, '\0', label);
  return (ThrCell){ thr_cell_from_text (scratch->str).value, scratch->str + strlen (text) + 1 };
}

ThrRowReader
thr_row_reader_start (const ThrTable *table)
{
  return (ThrRowReader){ table, .buffer = g_malloc (table->layout->row_size),
                         .scratch = g_string_new (NULL) };
}

void
thr_row_reader_clear (ThrRowReader *self)
{
  g_free (self->buffer);
  g_string_free (self->scratch, TRUE);
}

void
thr_row_reader_seek (ThrRowReader *self, guint index)
{
  const ThrTable *table = self->table;

  if (table->fill_row != NULL)
    table->fill_row (table->data, index, self->buffer);
  self->row = table->fill_row != NULL ? self->buffer : thr_table_get_stored_row (table, index);
}

ThrCell
thr_row_reader_get_cell (ThrRowReader *self, const ThrTableColumn *column)
{
  gconstpointer member = (const char *) self->row + column->offset;

  if (column->compute != NULL)
    return column->compute (self->row, g_string_truncate (self->scratch, 0));

  switch (column->kind)
    {
    case THR_CELL_TEXT:
      return thr_cell_from_text (*(const char *const *) member);
    case THR_CELL_TERM:
    case THR_CELL_QUANTITY:
      return *(const ThrCell *) member;
    case THR_CELL_SHARE:
      return thr_cell_from_real (*(const double *) member);
    case THR_CELL_BOOLEAN:
      return thr_cell_from_integer (*(const gboolean *) member);
    default:
      return thr_cell_from_integer (*(const gint64 *) member);
    }
}

/* Minus infinity for anything but a number. */
static long double
to_number (const ThrValue *value)
{
  if (value->kind == THR_VALUE_SIGNED)
    return value->as_signed;
  if (value->kind == THR_VALUE_UNSIGNED)
    return value->as_unsigned;
  return value->kind == THR_VALUE_REAL && !isnan (value->as_real) ? value->as_real : -INFINITY;
}

/* A bare 0 lets the eye find the durations that there are. */
static void
append_duration (GString *string, ThrTimeUnit unit, ThrTime duration)
{
  g_autofree char *text = duration != 0 ? thr_time_format_duration (unit, duration) : NULL;

  g_string_append (string, text != NULL ? text : "0");
}

void
thr_row_reader_append_label (ThrRowReader *self, const ThrTableColumn *column, GString *string)
{
  ThrCell cell = thr_row_reader_get_cell (self, column);

  if (cell.label != NULL)
    g_string_append (string, column->kind == THR_CELL_TERM ? _ (cell.label) : cell.label);
  else if (cell.value.kind == THR_VALUE_NONE)
    return;
  else if (column->kind == THR_CELL_COUNT
           || (column->kind == THR_CELL_QUANTITY && cell.value.kind == THR_VALUE_SIGNED))
    g_string_append_printf (string, "%'lld", (long long) cell.value.as_signed);
  else if (column->kind == THR_CELL_DURATION)
    append_duration (string, self->table->time_unit, cell.value.as_signed);
  else if (column->kind == THR_CELL_TIME)
    thr_time_append (string, self->table->time_unit, cell.value.as_signed);
  else if (column->kind == THR_CELL_SHARE)
    g_string_append_printf (string, "%'.1f%%", cell.value.as_real * 100);
  else if (column->kind == THR_CELL_QUANTITY)
    g_string_append_printf (string, "%'.10g", (double) to_number (&cell.value));
  else
    thr_value_append (&cell.value, string);
}

/* Sorting and searching */

static gboolean
row_contains (ThrRowReader *reader, const char *folded_search, GString *words)
{
  const ThrTableLayout *layout = reader->table->layout;
  g_autofree char *folded = NULL;

  g_string_truncate (words, 0);
  for (const ThrTableColumn *column = layout->columns; column < layout->columns + layout->n_columns; column++)
    if (column->title != NULL && (thr_cell_kind_is_text (column->kind) || column->kind == THR_CELL_ID))
      {
        thr_row_reader_append_label (reader, column, words);
        g_string_append_c (words, ' ');
      }

  folded = thr_text_fold (words->str);
  return strstr (folded, folded_search) != NULL;
}

static GArray *
find_rows (const ThrTable *self, const char *search, GCancellable *cancellable)
{
  g_auto (ThrRowReader) reader = thr_row_reader_start (self);
  g_autofree char *folded = g_strstrip (g_utf8_casefold (search, -1));
  g_autoptr (GString) words = g_string_new (NULL);
  GArray *rows = g_array_sized_new (FALSE, FALSE, sizeof (guint), thr_table_count_rows (self));

  for (guint row = 0; row < thr_table_count_rows (self) && !g_cancellable_is_cancelled (cancellable); row++)
    {
      if (*folded != '\0')
        thr_row_reader_seek (&reader, row);
      if (*folded == '\0' || row_contains (&reader, folded, words))
        g_array_append_val (rows, row);
    }
  return rows;
}

static int
compare_keys (gconstpointer a, gconstpointer b, gpointer is_descending)
{
  const SortKey *first = is_descending != NULL ? b : a, *second = is_descending != NULL ? a : b;

  return first->text != NULL ? g_ascii_strcasecmp (first->text, second->text)
                             : THR_COMPARE (first->number, second->number);
}

/* Each row is read once, as it may have to be made. */
static gboolean
sort_rows (const ThrTable *self,
           const ThrArrangement *arrangement,
           GArray *rows,
           GCancellable *cancellable,
           GError **error)
{
  const ThrTableColumn *column = arrangement->sort_by;
  gboolean is_descending = thr_cell_kind_is_amount (column->kind) != (arrangement->is_reversed != FALSE);
  g_auto (ThrRowReader) reader = thr_row_reader_start (self);
  g_autoptr (GStringChunk) texts = g_string_chunk_new (STRING_BLOCK_SIZE);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree SortKey *keys = g_new0 (SortKey, rows->len);
  ThrMemoryMeter meter = { 0 };

  for (guint i = 0; i < rows->len; i++)
    {
      keys[i].row = g_array_index (rows, guint, i);
      thr_row_reader_seek (&reader, keys[i].row);
      if (thr_cell_kind_is_text (column->kind))
        {
          thr_row_reader_append_label (&reader, column, g_string_truncate (text, 0));
          if (!thr_memory_meter_add (&meter, text->len + 1, error))
            return FALSE;
          keys[i].text = g_string_chunk_insert (texts, text->str);
        }
      else
        {
          ThrCell cell = thr_row_reader_get_cell (&reader, column);

          keys[i].number = to_number (&cell.value);
        }
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
    }

  thr_sort_stable (keys, rows->len, sizeof *keys, compare_keys, GINT_TO_POINTER (is_descending));
  for (guint i = 0; i < rows->len; i++)
    g_array_index (rows, guint, i) = keys[i].row;
  return TRUE;
}

GArray *
thr_table_arrange (const ThrTable *self,
                   const ThrArrangement *arrangement,
                   GCancellable *cancellable,
                   GError **error)
{
  /* An array is up to twice as large as asked, and a merge sort needs room for a copy. */
  guint64 bytes_per_row = 2 * sizeof (guint) + (arrangement->sort_by != NULL ? 2 * sizeof (SortKey) : 0);
  g_autoptr (GArray) rows = NULL;

  g_return_val_if_fail (!self->layout->is_stream, NULL);

  if (!thr_memory_check (thr_table_count_rows (self) * bytes_per_row, error))
    return NULL;

  rows = find_rows (self, arrangement->search != NULL ? arrangement->search : "", cancellable);
  if (g_cancellable_set_error_if_cancelled (cancellable, error)
      || (arrangement->sort_by != NULL && !sort_rows (self, arrangement, rows, cancellable, error)))
    return NULL;
  return g_steal_pointer (&rows);
}
