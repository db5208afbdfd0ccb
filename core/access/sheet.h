/* A computed table. Its rows are structs, and its columns say what their members mean,
 * so one definition serves the window, the terminal and JSON. Once made, it never changes. */

#pragma once

#include "core/base/memory.h"
#include "core/base/timestamp.h"
#include "core/model/value.h"

#include <math.h>

/* In an integer member: there is no value. A double has NAN for that, and text has NULL. */
#define THR_SHEET_NONE G_MININT64

typedef enum
{
  THR_SHEET_TEXT,     /* const char *, printable */
  THR_SHEET_ID,       /* gint64 */
  THR_SHEET_COUNT,    /* gint64 */
  THR_SHEET_DURATION, /* ThrTime */
  THR_SHEET_SHARE,    /* double, where 1 is all */
  THR_SHEET_TERM,     /* ThrLabelled, whose value is a string */
  THR_SHEET_QUANTITY, /* ThrLabelled, whose value is a number */
} ThrSheetKind;

/* A value for scripts and for sorting, and how it reads for people. */
typedef struct
{
  ThrValue value;
  const char *label;
} ThrLabelled;

typedef struct
{
  const char *key;   /* for JSON; NULL if it is only for people */
  const char *title; /* untranslated; NULL if it is only for JSON */
  ThrSheetKind kind;
  gsize offset; /* in a row */
} ThrSheetColumn;

typedef struct
{
  const char *key;
  const char *title;      /* untranslated */
  const char *when_empty; /* likewise: why it may have no rows */
  const ThrSheetColumn *columns;
  guint n_columns;
  gsize row_size;
} ThrSheetLayout;

typedef struct
{
  const ThrSheetLayout *layout;
  GArray *rows;
  GStringChunk *strings;

  ThrMemoryMeter meter;
  GError *error; /* set once memory has run short; the sheet then grows no more, and is to be dropped */
  ThrTimeUnit time_unit; /* of its durations */
} ThrSheet;

ThrSheet *thr_sheet_new (const ThrSheetLayout *layout, ThrTimeUnit time_unit);
ThrSheet *thr_sheet_ref (ThrSheet *self);
void thr_sheet_unref (ThrSheet *self);

/* Call it before taking @size bytes for filling the sheet. FALSE if they are not there. */
gboolean thr_sheet_reserve (ThrSheet *self, guint64 size);

/* Appends a copy of @row. FALSE if there is no room. */
gboolean thr_sheet_add_row (ThrSheet *self, gconstpointer row);

/* Fails if any of those did. */
gboolean thr_sheet_check (const ThrSheet *self, GError **error);

/* For a row to point to: a copy of @text, which may be NULL, that lasts as long as the sheet. */
const char *thr_sheet_copy_text (ThrSheet *self, const char *text);

/* Likewise, and frees @text. */
const char *thr_sheet_take_text (ThrSheet *self, char *text);

static inline gconstpointer
thr_sheet_get_row (const ThrSheet *self, guint row)
{
  return self->rows->data + row * self->layout->row_size;
}

/* Exact, and the same in every locale. A string belongs to the sheet. */
ThrValue thr_sheet_get_value (const ThrSheet *self, guint row, const ThrSheetColumn *column);

/* What the row holds for people, if the column is of text, terms or quantities; else NULL. */
const char *thr_sheet_get_text (const ThrSheet *self, guint row, const ThrSheetColumn *column);

/* For people. It appends nothing if there is no value. */
void thr_sheet_append_label (const ThrSheet *self, guint row, const ThrSheetColumn *column, GString *string);

static inline gboolean
thr_sheet_column_is_numeric (const ThrSheetColumn *self)
{
  return self->kind != THR_SHEET_TEXT && self->kind != THR_SHEET_TERM;
}

/* Both strings must outlive the sheet. */
static inline ThrLabelled
thr_labelled_term (const char *key, const char *label)
{
  return (ThrLabelled){ { .kind = THR_VALUE_STRING, .as_string = thr_text_from_string (key) }, label };
}

/* NAN if @whole is 0. */
static inline double
thr_share (gint64 part, gint64 whole)
{
  return whole > 0 ? (double) part / (double) whole : NAN;
}

/* For totals of durations, which are not negative. It stops at G_MAXINT64. */
static inline void
thr_total_add (gint64 *total, gint64 amount)
{
  *total = amount > G_MAXINT64 - *total ? G_MAXINT64 : *total + amount;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrSheet, thr_sheet_unref)
