/* One of several sheets as a table, under a bar to choose, search, copy and export it. Its
 * owner computes the chosen sheet, and hands it over.
 *
 * Signals:
 *   chosen ()                  another sheet is wanted
 *   row-activated (guint row)  of the sheet that is shown */

#pragma once

#include "core/access/sheet.h"
#include "core/model/task.h"
#include "ui/widgets/table-view.h"

/* The task whose colour goes before @row, or NULL. */
typedef const ThrTask *(*ThrRowTaskFunc) (const ThrSheet *sheet, guint row, gpointer data);

#define THR_TYPE_SHEET_VIEW (thr_sheet_view_get_type ())
G_DECLARE_FINAL_TYPE (ThrSheetView, thr_sheet_view, THR, SHEET_VIEW, GtkBox)

/* Offers one more sheet; the first is chosen. @layout must outlive the view. */
void thr_sheet_view_add_layout (ThrSheetView *self, const ThrSheetLayout *layout);

/* Puts @control in the bar, before the caption. */
void thr_sheet_view_add_control (ThrSheetView *self, GtkWidget *control);
void thr_sheet_view_set_task_func (ThrSheetView *self, ThrRowTaskFunc func, gpointer data);

/* For the rows of the sheet that is shown. Set it before the first. */
void thr_sheet_view_set_row_menu_func (ThrSheetView *self, ThrRowMenuFunc func, gpointer data);

/* Adds an action to @map that chooses a sheet by its key. */
void thr_sheet_view_add_action (ThrSheetView *self, GActionMap *map, const char *name);

/* In the order of adding. */
guint thr_sheet_view_get_chosen (ThrSheetView *self);
void thr_sheet_view_choose (ThrSheetView *self, guint position);

/* Takes a reference to @sheet, which has the chosen layout. */
void thr_sheet_view_show_sheet (ThrSheetView *self, ThrSheet *sheet, const char *caption);

/* In place of a sheet. */
void thr_sheet_view_show_message (ThrSheetView *self, const char *message);

/* Until one of those two is called. A sheet stays meanwhile, if it is the chosen one. */
void thr_sheet_view_show_busy (ThrSheetView *self);

/* The one that is shown, or NULL. */
const ThrSheet *thr_sheet_view_get_sheet (ThrSheetView *self);
