/* One of several tables, under a bar to choose, search, copy and export it. Its
 * owner computes the chosen table, and hands it over.
 *
 * Signals:
 *   chosen ()                  another table is wanted
 *   row-activated (guint row)  of the table that is shown */

#pragma once

#include "ui/widgets/table-view.h"

#define THR_TYPE_TABLE_PANE (thr_table_pane_get_type ())
G_DECLARE_FINAL_TYPE (ThrTablePane, thr_table_pane, THR, TABLE_PANE, GtkBox)

/* Offers one more table; the first is chosen. @layout must outlive the view. */
void thr_table_pane_add_layout (ThrTablePane *self, const ThrTableLayout *layout);

/* For the rows of the table that is shown. Set it before the first. */
void thr_table_pane_set_row_menu_func (ThrTablePane *self, ThrRowMenuFunc func, gpointer data);

/* Adds an action to @map that chooses a table by its key. */
void thr_table_pane_add_action (ThrTablePane *self, GActionMap *map, const char *name);

/* In the order of adding. */
guint thr_table_pane_get_chosen (ThrTablePane *self);

/* Takes a reference to @table, which has the chosen layout. */
void thr_table_pane_show_table (ThrTablePane *self, ThrTable *table, const char *caption);

/* Lets go of all its tables. */
void thr_table_pane_clear (ThrTablePane *self);

/* In place of a table. */
void thr_table_pane_show_message (ThrTablePane *self, const char *message);

/* Until a table or a message is shown. A table stays meanwhile, if it is the chosen one. */
void thr_table_pane_show_busy (ThrTablePane *self);

/* The one that is shown, or NULL. */
const ThrTable *thr_table_pane_get_table (ThrTablePane *self);
