/* A table of results that sorts, copies and exports itself. It holds no values, but
 * asks for each cell when it needs it. Rows are always numbered as their owner gave
 * them, however they are sorted.
 *
 * Signals:
 *   row-activated (guint row)  the user clicked it, or pressed Enter on it
 *
 * Its context menu has the actions table.copy, table.copy-all, table.export and table.sort(u). */

#pragma once

#include "ui/table/cell.h"

#include <gtk/gtk.h>

#define THR_ROW_NONE G_MAXUINT

/* Fills @cell, which is zeroed. It must be quick, as sorting calls it too. */
typedef void (*ThrCellFunc) (gpointer data, guint row, guint column, ThrCell *cell);

/* A new menu of commands for @row, or NULL. */
typedef GMenu *(*ThrRowMenuFunc) (guint row, gpointer data);

#define THR_TYPE_TABLE (thr_table_get_type ())
G_DECLARE_FINAL_TYPE (ThrTable, thr_table, THR, TABLE, GtkBox)

/* @label is its accessible name, and names an exported file. @columns must outlive it. */
ThrTable *thr_table_new (const char *label, const ThrTableColumn *columns, guint n_columns);

/* Of the times and durations in the rows that are set next; nanoseconds at first. */
void thr_table_set_time_unit (ThrTable *self, ThrTimeUnit unit);

/* Replaces all rows, and keeps the sorting. @destroy may be NULL. */
void
thr_table_set_rows (ThrTable *self, guint n_rows, ThrCellFunc func, gpointer data, GDestroyNotify destroy);

/* Puts the commands for the selected row at the top of the context menu. */
void thr_table_set_row_menu_func (ThrTable *self, ThrRowMenuFunc func, gpointer data);

/* Shows, copies and exports only rows with @text in a name or an id, in any letter case. */
void thr_table_search (ThrTable *self, const char *text);

/* As a first click on its heading does: amounts largest first, all else ascending. */
void thr_table_sort_by (ThrTable *self, guint column);

/* Selects @row alone and scrolls to it, without activating it. THR_ROW_NONE selects none. */
void thr_table_select_row (ThrTable *self, guint row);

/* The selected rows or all, in the order shown, with headings and separated by tabs.
 * NULL if memory runs short. */
char *thr_table_format_text (ThrTable *self, gboolean only_selected);

/* All rows, with exact values. */
gboolean thr_table_export_csv (ThrTable *self, const char *path, GError **error);
