/* Shows sheets of one layout in a ThrTable. */

#pragma once

#include "ui/statistics/sheet-view.h"
#include "ui/table/table.h"

/* It has the columns of @layout that are for people. @get_task may be NULL. */
ThrTable *thr_sheet_table_new (const ThrSheetLayout *layout, ThrRowTaskFunc get_task, gpointer data);

/* For a table made by that function. Takes a reference to @sheet. */
void thr_sheet_table_set (ThrTable *table, ThrSheet *sheet);
