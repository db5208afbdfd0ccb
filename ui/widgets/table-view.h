/* Shows any ThrTable, and sorts, searches, copies and exports it. Large tables are arranged on a
 * worker. Rows are always numbered as in the table, however they are shown.
 *
 * Signals:
 *   row-activated (guint row)  the user clicked it, or pressed Enter on it
 *
 * Its actions are table.copy, table.copy-all, table.export, table.export-json, table.sort(u) and
 * table.export-to(s path), which writes JSON if the path ends in .json, and otherwise CSV. */

#pragma once

#include "core/access/table.h"

#include <gtk/gtk.h>

#define THR_ROW_NONE G_MAXUINT

/* A new menu of commands for @row, or NULL. */
typedef GMenu *(*ThrRowMenuFunc) (guint row, gpointer data);

#define THR_TYPE_TABLE_VIEW (thr_table_view_get_type ())
G_DECLARE_FINAL_TYPE (ThrTableView, thr_table_view, THR, TABLE_VIEW, GtkBox)

ThrTableView *thr_table_view_new (void);

/* Takes a reference to @table, which may be NULL. The sorting stays if the layout does. */
void thr_table_view_set_table (ThrTableView *self, ThrTable *table);

/* Puts the commands for the selected row at the top of the context menu. */
void thr_table_view_set_row_menu_func (ThrTableView *self, ThrRowMenuFunc func, gpointer data);
void thr_table_view_show_menu (ThrTableView *self, double x, double y);

/* Shows, copies and exports only rows with @text in a name or an id, in any letter case. */
void thr_table_view_search (ThrTableView *self, const char *text);

/* As a first click on its heading does: amounts largest first, all else ascending. */
void thr_table_view_sort_by (ThrTableView *self, guint column);

/* Selects @row alone and scrolls to it, without activating it. THR_ROW_NONE selects none. */
void thr_table_view_select_row (ThrTableView *self, guint row);

/* A new array of guint: the selected rows or all, in the order shown. */
GArray *thr_table_view_list_rows (ThrTableView *self, gboolean only_selected);

/* Whether a worker is arranging, copying or exporting for it. */
gboolean thr_table_view_is_busy (ThrTableView *self);
