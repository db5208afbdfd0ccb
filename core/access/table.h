/* A table of results: the one form in which both programs show, copy and export them.
 *
 * A row is a struct. A layout, which is a constant, lists the columns: each has a type, and either
 * names a member of that struct or computes its value from it. The rows are stored in the table,
 * or made on demand by a function. Once it is filled a table never changes, so threads share it. */

#pragma once

#include "core/base/memory.h"
#include "core/base/timestamp.h"
#include "core/model/ids.h"
#include "core/model/value.h"
#include "core/track/owner.h"

#include <gio/gio.h>
#include <math.h>

/* Marks an integer member as empty. A double has NAN for that, and a string has NULL. */
#define THR_CELL_EMPTY G_MININT64

/* The type of a column, and of the member that holds it. All text is printable. */
typedef enum
{
  THR_CELL_TEXT,     /* const char * */
  THR_CELL_TERM,     /* ThrCell from thr_cell_from_term(): one of a few fixed words */
  THR_CELL_ID,       /* gint64, such as a pid: its digits are not grouped */
  THR_CELL_COUNT,    /* gint64 */
  THR_CELL_DURATION, /* ThrTime */
  THR_CELL_TIME,     /* ThrTime: a point in the trace */
  THR_CELL_SHARE,    /* double, where 1 is 100% */
  THR_CELL_QUANTITY, /* ThrCell: any number, whose label may give it a unit */

  /* Only for columns without a title. */
  THR_CELL_BOOLEAN, /* gboolean */
  THR_CELL_LIST,    /* computed: a string that holds its items, each followed by a newline */
  THR_CELL_JSON,    /* computed: a string that the writer of JSON takes as it is */
} ThrCellKind;

typedef struct
{
  ThrValue value;    /* exact, for scripts and for sorting; THR_VALUE_NONE if the cell is empty */
  const char *label; /* what people see instead; NULL to format the value as its kind has it */
} ThrCell;

typedef struct
{
  const char *key;   /* in JSON; NULL leaves the column out of that */
  const char *title; /* untranslated; NULL leaves it out of the window, text and CSV */
  ThrCellKind kind;
  gsize offset; /* of its member in a row */

  /* The rest is optional. */

  /* Used instead of `offset`. The cell may point into @scratch, which is empty. */
  ThrCell (*compute) (gconstpointer row, GString *scratch);

  gboolean is_omitted_if_empty; /* JSON then has no key, rather than null */
  gboolean is_sorted_at_first;  /* the rows come sorted by it */
  gboolean has_bars;            /* it is the table's main amount, which the window also draws */
  guint position;               /* among the columns that people see, if that is not their order here */
  guint width;                  /* as text, in a stream, whose rows cannot be measured in advance */
  gsize tint_offset;            /* if it names a task: of the ThrTint that decides its colour */
} ThrTableColumn;

typedef struct
{
  const char *key;        /* for --table, for actions, and in JSON */
  const char *title;      /* untranslated */
  const char *when_empty; /* untranslated: why there may be no rows */
  const ThrTableColumn *columns;
  guint n_columns;
  gsize row_size;
  gboolean is_stream; /* its rows can be read only once and in order, so it can only be written out */
} ThrTableLayout;

/* The `columns`, `n_columns` and `row_size` of a layout. */
#define THR_TABLE_COLUMNS(columns, Row) columns, G_N_ELEMENTS (columns), sizeof (Row)

/* A new array of the columns that people see, in their order. */
GPtrArray *thr_table_layout_list_shown (const ThrTableLayout *self);

/* Fills all of @row. Unless the table is a stream, several threads may call it at once. */
typedef void (*ThrRowFunc) (gpointer data, guint index, gpointer row);

typedef struct
{
  const ThrTableLayout *layout;
  ThrTimeUnit time_unit; /* of its times and durations */

  /* Stored rows, which whoever fills the table may also sort and change. */
  GArray *rows;
  GStringChunk *strings;
  ThrMemoryMeter meter;
  GError *error; /* set once memory has run short; the table then stops growing, and is to be dropped */

  /* Rows on demand, if `fill_row` is not NULL. */
  ThrRowFunc fill_row;
  guint n_rows;

  gpointer data; /* for `fill_row`, or whatever stored rows point into */
  GDestroyNotify free_data;
} ThrTable;

/* An empty table, for rows to be stored in. */
ThrTable *thr_table_new (const ThrTableLayout *layout, ThrTimeUnit time_unit);

/* A table that stores nothing. It takes @data, unless @free_data is NULL. */
ThrTable *thr_table_new_on_demand (const ThrTableLayout *layout,
                                   ThrTimeUnit time_unit,
                                   guint n_rows,
                                   ThrRowFunc fill_row,
                                   gpointer data,
                                   GDestroyNotify free_data);

ThrTable *thr_table_ref (ThrTable *self);
void thr_table_unref (ThrTable *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrTable, thr_table_unref)

static inline guint
thr_table_count_rows (const ThrTable *self)
{
  return self->fill_row != NULL ? self->n_rows : self->rows->len;
}

/* Storing rows */

/* Call it before allocating @size bytes to fill the table. FALSE if memory is short. */
gboolean thr_table_reserve (ThrTable *self, guint64 size);

/* Appends a copy of @row. FALSE if memory is short. */
gboolean thr_table_add_row (ThrTable *self, gconstpointer row);

/* For a row to point to: a copy of @text, which may be NULL, that lasts as long as the table. */
const char *thr_table_copy_text (ThrTable *self, const char *text);

/* The same, and frees @text. */
const char *thr_table_take_text (ThrTable *self, char *text);

/* Fails if memory ran short in any of the calls above. */
gboolean thr_table_check (const ThrTable *self, GError **error);

static inline gconstpointer
thr_table_get_stored_row (const ThrTable *self, guint index)
{
  return self->rows->data + index * self->layout->row_size;
}

/* Cells. They borrow their strings. */

/* For a member of THR_CELL_ID. */
static inline gint64
thr_cell_pid (gint32 pid)
{
  return pid != THR_PID_UNKNOWN ? pid : THR_CELL_EMPTY;
}

/* An empty cell if @text is NULL. */
static inline ThrCell
thr_cell_from_text (const char *text)
{
  return text != NULL ? (ThrCell){ { THR_VALUE_STRING, .as_string = thr_text_from_string (text) } }
                      : (ThrCell){ { THR_VALUE_NONE } };
}

/* JSON has @key. CSV has the untranslated @label, and people see it translated. */
static inline ThrCell
thr_cell_from_term (const char *key, const char *label)
{
  return (ThrCell){ thr_cell_from_text (key).value, label };
}

/* For a column of THR_CELL_TEXT: untranslated, with a translated label. Both are put in @scratch. */
ThrCell thr_cell_from_owner (const ThrOwner *owner, const ThrTrace *trace, GString *scratch);

static inline ThrCell
thr_cell_from_integer (gint64 number)
{
  return (ThrCell){ { number == THR_CELL_EMPTY ? THR_VALUE_NONE : THR_VALUE_SIGNED, .as_signed = number } };
}

static inline ThrCell
thr_cell_from_real (double number)
{
  return (ThrCell){ { isnan (number) ? THR_VALUE_NONE : THR_VALUE_REAL, .as_real = number } };
}

/* For a cell of THR_CELL_SHARE, which is empty if @whole is 0. */
static inline double
thr_share (gint64 part, gint64 whole)
{
  return whole > 0 ? (double) part / (double) whole : NAN;
}

static inline gboolean
thr_cell_kind_is_text (ThrCellKind kind)
{
  return kind == THR_CELL_TEXT || kind == THR_CELL_TERM;
}

/* Amounts are sorted largest first, and all else ascending. */
static inline gboolean
thr_cell_kind_is_amount (ThrCellKind kind)
{
  return !thr_cell_kind_is_text (kind) && kind != THR_CELL_ID && kind != THR_CELL_TIME;
}

/* Reading rows */

/* One row at a time, for one thread. The table must outlive it. */
typedef struct
{
  const ThrTable *table;
  gconstpointer row;
  gpointer buffer; /* for a row that is made on demand */
  GString *scratch;
} ThrRowReader;

ThrRowReader thr_row_reader_start (const ThrTable *table);
void thr_row_reader_clear (ThrRowReader *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ThrRowReader, thr_row_reader_clear)

void thr_row_reader_seek (ThrRowReader *self, guint index);

/* The cell's strings last until the next call on @self. */
ThrCell thr_row_reader_get_cell (ThrRowReader *self, const ThrTableColumn *column);

/* Appends the cell as people see it, which is nothing if it is empty and has no label. */
void thr_row_reader_append_label (ThrRowReader *self, const ThrTableColumn *column, GString *string);

/* Sorting and searching */

/* All zeros is every row, in the table's own order. */
typedef struct
{
  const ThrTableColumn *sort_by;
  gboolean is_reversed; /* amounts smallest first, and all else descending */
  const char *search;   /* only rows that have it in a text or an id, in any letter case */
} ThrArrangement;

/* Returns the indices of the rows, as an array of guint. Empty cells sort as the least, and equal
 * ones keep their order. Blocks. Fails if it is cancelled, or memory is short. */
GArray *thr_table_arrange (const ThrTable *self,
                           const ThrArrangement *arrangement,
                           GCancellable *cancellable,
                           GError **error);
