/* What the tabs sum up: a range of time, and whether the rules apply. It follows the graph and the markers,
 * but not while a tab leads the user to one of its results.
 *
 * Properties:
 *   range        a ThrScopeRange
 *   obeys-rules
 * Signals:
 *   changed ()   at once for a new choice, and after a move once that has come to rest */

#pragma once

#include "ui/view-state.h"

typedef enum
{
  THR_SCOPE_WHOLE,
  THR_SCOPE_VISIBLE,
  THR_SCOPE_MARKERS,
  THR_N_SCOPE_RANGES
} ThrScopeRange;

#define THR_TYPE_SCOPE (thr_scope_get_type ())
G_DECLARE_FINAL_TYPE (ThrScope, thr_scope, THR, SCOPE, GObject)

ThrScope *thr_scope_new (ThrDocument *document, ThrViewState *view_state);

ThrScopeRange thr_scope_get_choice (ThrScope *self);

/* Translated: "Whole Trace". */
const char *thr_scope_range_get_label (ThrScopeRange range);

/* The whole trace is from G_MININT64 to G_MAXINT64. Returns NULL, or else what the user must do first. */
const char *thr_scope_get_range (ThrScope *self, ThrTime *from, ThrTime *to);

/* Likewise, narrowed to the first and the last time that the rules list, if they apply. */
const char *thr_scope_get_listed_range (ThrScope *self, ThrTime *from, ThrTime *to);

/* The rules, or none if they do not apply. It belongs to the scope. */
ThrFilter *thr_scope_get_filter (ThrScope *self);

/* Whether it has moved, and has yet to say so. */
gboolean thr_scope_is_settling (ThrScope *self);
