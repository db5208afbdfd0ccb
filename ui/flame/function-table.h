/* The sortable table of functions beside a flame graph.
 *
 * Signals:
 *   function-activated (ThrFrameId frame) */

#pragma once

#include "ui/flame/result.h"

#include <gtk/gtk.h>

#define THR_TYPE_FUNCTION_TABLE (thr_function_table_get_type ())
G_DECLARE_FINAL_TYPE (ThrFunctionTable, thr_function_table, THR, FUNCTION_TABLE, GtkBox)

/* Lists the functions of @result, or those that its search matches. */
void thr_function_table_set_result (ThrFunctionTable *self, ThrFlameResult *result);

/* Selects its row, or none if it has none. */
void thr_function_table_select (ThrFunctionTable *self, ThrFrameId frame);
