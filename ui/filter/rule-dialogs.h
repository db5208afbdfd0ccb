/* Edits a time rule, or makes one. */

#pragma once

#include "ui/document.h"

#include <adwaita.h>

/* The Tasks, Events, CPUs and Buffers dialogs. Each edits one rule, and the views
 * follow as the user ticks. With nothing ticked there is no rule. */

#define THR_TYPE_RULE_DIALOG (thr_rule_dialog_get_type ())
G_DECLARE_FINAL_TYPE (ThrRuleDialog, thr_rule_dialog, THR, RULE_DIALOG, AdwWindow)

/* @kind is one that has ids. The dialog starts on a new rule. */
ThrRuleDialog *thr_rule_dialog_new (ThrDocument *document, ThrRuleKind kind);

/* Moves on to the rule at @position in the filter, or to a new one if none of this
 * dialog's kind is there. */
void thr_rule_dialog_edit (ThrRuleDialog *self, guint position);

#define THR_TYPE_TIME_DIALOG (thr_time_dialog_get_type ())
G_DECLARE_FINAL_TYPE (ThrTimeDialog, thr_time_dialog, THR, TIME_DIALOG, AdwWindow)

/* Starts with the values of @rule. Apply puts the result in its place, or adds it if
 * @rule is not in the filter. */
ThrTimeDialog *thr_time_dialog_new (ThrDocument *document, ThrRule *rule);
