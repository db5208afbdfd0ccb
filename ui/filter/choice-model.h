/* The rows of a ThrChoices that a search and the open groups leave, as a GListModel
 * whose items are made on demand.
 *
 * Signals:
 *   rows-changed ()  when a row's tick or a group's arrow may look different
 *   edited ()        after the user has changed the ticks */

#pragma once

#include "ui/filter/choices.h"

#include <gio/gio.h>

#define THR_TYPE_CHOICE_MODEL (thr_choice_model_get_type ())
G_DECLARE_FINAL_TYPE (ThrChoiceModel, thr_choice_model, THR, CHOICE_MODEL, GObject)

ThrChoiceModel *thr_choice_model_new (ThrTrace *trace, ThrRuleKind kind);
const ThrChoices *thr_choice_model_get_choices (ThrChoiceModel *self);

/* "Row" is always a place in the choices, and "position" one in the model. */
guint thr_choice_model_get_row (ThrChoiceModel *self, guint position);

/* Keeps the rows that contain @text, in any letter case and with * and ? as in a
 * glob, and opens their groups. With @ticked_only, just those that are ticked now. */
void thr_choice_model_search (ThrChoiceModel *self, const char *text, gboolean ticked_only);

gboolean thr_choice_model_is_open (ThrChoiceModel *self, guint row);
void thr_choice_model_set_open (ThrChoiceModel *self, guint row, gboolean open);

/* These two leave alone what the search did not find. */
void thr_choice_model_toggle (ThrChoiceModel *self, guint row);
void thr_choice_model_tick_found (ThrChoiceModel *self, gboolean ticked);

/* As thr_choices_tick_rule(). This is not an edit. */
void thr_choice_model_tick_rule (ThrChoiceModel *self, const ThrRule *rule);
