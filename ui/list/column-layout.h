/* Where the columns of an event list are. Its header and its rows share one.
 *
 * Signals:
 *   changed ()          when a column has moved or been resized
 *   content-changed ()  before that, when columns have come or gone, or show something else
 *   resized (guint index)  after the user has resized a column */

#pragma once

#include "ui/list/column.h"

#include <glib-object.h>

#define THR_COLUMN_PADDING 6 /* on either side of a cell's text */
#define THR_COLUMN_GUTTER 20 /* before the first column, for a row's marks */

#define THR_TYPE_COLUMN_LAYOUT (thr_column_layout_get_type ())
G_DECLARE_FINAL_TYPE (ThrColumnLayout, thr_column_layout, THR, COLUMN_LAYOUT, GObject)

ThrColumnLayout *thr_column_layout_new (ThrTrace *trace);

guint thr_column_layout_get_n_columns (ThrColumnLayout *self);
const ThrListColumn *thr_column_layout_get_column (ThrColumnLayout *self, guint index);

void thr_column_layout_set_times (ThrColumnLayout *self, ThrTimeMode mode, ThrTime origin);

/* Makes @fields the field columns, which go before the last column. Those that stay keep their widths. */
void thr_column_layout_set_fields (ThrColumnLayout *self, const char *const *fields);

/* Gives columns the widths in an array of ThrColumnWidth. */
void thr_column_layout_set_widths (ThrColumnLayout *self, const GArray *widths);

/* An array of ThrListColumn that a worker may keep. */
GArray *thr_column_layout_copy_columns (ThrColumnLayout *self);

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
