/* What hangs under the text being typed: names to choose from, or what is wrong. It never
 * takes the focus, so its owner passes the keys on.
 *
 * Signals:
 *   chosen ()  a name was clicked, and is now the selected one */

#pragma once

#include "core/query/expression/completion.h"

#include <gtk/gtk.h>

#define THR_TYPE_HINT_POPOVER (thr_hint_popover_get_type ())
G_DECLARE_FINAL_TYPE (ThrHintPopover, thr_hint_popover, THR, HINT_POPOVER, GtkPopover)

ThrHintPopover *thr_hint_popover_new (void);

/* These show it under @place of its parent. @suggestions are ThrSuggestion, and none is selected. */
void thr_hint_popover_suggest (ThrHintPopover *self, const GArray *suggestions, const GdkRectangle *place);
void thr_hint_popover_complain (ThrHintPopover *self, const char *message, const GdkRectangle *place);

/* The position of the selected suggestion, or -1. */
int thr_hint_popover_get_selected (ThrHintPopover *self);

/* Selects the next one if @step is 1, and the previous if it is -1, going round. */
void thr_hint_popover_move (ThrHintPopover *self, int step);
