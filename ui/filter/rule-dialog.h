/* The Tasks, Events, CPUs and Buffers dialogs. Each edits one rule, and the views
 * follow as the user ticks. With nothing ticked there is no rule. */

#pragma once

#include "ui/document.h"

#include <adwaita.h>

#define THR_TYPE_RULE_DIALOG (thr_rule_dialog_get_type ())
G_DECLARE_FINAL_TYPE (ThrRuleDialog, thr_rule_dialog, THR, RULE_DIALOG, AdwWindow)

/* @kind is one that has ids. The dialog starts on a new rule. */
ThrRuleDialog *thr_rule_dialog_new (ThrDocument *document, ThrRuleKind kind);

/* Moves on to the rule at @position in the filter, or to a new one if none of this
 * dialog's kind is there. */
void thr_rule_dialog_edit (ThrRuleDialog *self, guint position);
