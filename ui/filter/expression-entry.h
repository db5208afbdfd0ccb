/* Where expression rules are typed and edited, with completion, and faults marked in place.
 *
 * Signals:
 *   added (const ThrRule *rule)  a new rule is in the filter
 *   done ()  Escape was pressed with nothing left to undo, and the focus should go elsewhere */

#pragma once

#include "ui/document.h"

#include <gtk/gtk.h>

#define THR_TYPE_EXPRESSION_ENTRY (thr_expression_entry_get_type ())
G_DECLARE_FINAL_TYPE (ThrExpressionEntry, thr_expression_entry, THR, EXPRESSION_ENTRY, GtkWidget)

ThrExpressionEntry *thr_expression_entry_new (ThrDocument *document);

/* Takes the focus, with the text of the expression rule @rule, which Enter then replaces. */
void thr_expression_entry_edit (ThrExpressionEntry *self, ThrRule *rule);

/* Adds a rule as if @text had been typed, in place of whatever was being typed. */
void thr_expression_entry_submit (ThrExpressionEntry *self, const char *text);
