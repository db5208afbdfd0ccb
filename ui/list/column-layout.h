/* The columns of the event list: which there are, what they show, and where they are. The header
 * and the rows share one layout, which follows the list's options and marker A.
 *
 * Signals:
 *   changed ()          when a column has moved or been resized
 *   content-changed ()  before that, when columns have come or gone, or show something else */

#pragma once

#include "ui/view-state.h"

#define THR_FIELD_COLUMN_PREFIX "field:"

#define THR_COLUMN_PADDING 6 /* on either side of a cell's text */
#define THR_COLUMN_GUTTER 20 /* before the first column, for a row's marks */

typedef enum
{
  THR_LIST_COLUMN_RIGHT_ALIGNED = 1 << 0,
  THR_LIST_COLUMN_DIM = 1 << 1,
  THR_LIST_COLUMN_TASK_COLOUR = 1 << 2, /* a swatch goes before the text */
  THR_LIST_COLUMN_EXPANDS = 1 << 3,     /* it takes the room that the others leave */
} ThrListColumnFlags;

typedef struct
{
  char *name; /* for saved files and actions: "time", "task" and so on, or "field:NAME" */
  char *title;
  ThrListColumnFlags flags;
  ThrColumn *values;
  double n_chars;       /* the width that it asks for */
  double natural_chars; /* likewise, until the user resizes it */
  int x, width;         /* what it was given, in pixels */
} ThrListColumn;

#define THR_TYPE_COLUMN_LAYOUT (thr_column_layout_get_type ())
G_DECLARE_FINAL_TYPE (ThrColumnLayout, thr_column_layout, THR, COLUMN_LAYOUT, GObject)

ThrColumnLayout *thr_column_layout_new (ThrTrace *trace, ThrViewState *view_state);
void thr_column_layout_set_trace (ThrColumnLayout *self, ThrTrace *trace);

guint thr_column_layout_get_n_columns (ThrColumnLayout *self);
const ThrListColumn *thr_column_layout_get_column (ThrColumnLayout *self, guint index);

/* A new array of the ThrColumn that is called @name, if there is one, or of all if @name is NULL. */
GPtrArray *thr_column_layout_list_values (ThrColumnLayout *self, const char *name);

/* Lays the columns out for a font, in a view that is @view_width wide. */
void thr_column_layout_allocate (ThrColumnLayout *self, double char_width, int view_width);

/* Of all columns and the gutter; never less than the view's. */
int thr_column_layout_get_width (ThrColumnLayout *self);

/* These return -1 if there is no column at @x, or none that ends near it. */
int thr_column_layout_find_column (ThrColumnLayout *self, double x);
int thr_column_layout_find_edge (ThrColumnLayout *self, double x);

/* A column keeps a small width whatever is asked. */
void thr_column_layout_resize (ThrColumnLayout *self, guint index, double width);
void thr_column_layout_widen (ThrColumnLayout *self, guint index, int n_chars);
