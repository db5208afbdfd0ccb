/* Works out an expression for one entry after another. Each thread needs its own. */

#pragma once

#include "core/query/expression/field-ref.h"
#include "core/query/expression/syntax.h"

typedef struct _ThrEvaluator ThrEvaluator;

/* @syntax must outlive it. */
ThrEvaluator *thr_evaluator_new (const ThrSyntax *syntax);
void thr_evaluator_free (ThrEvaluator *self);

/* @refs has, for each name of the syntax, its meaning in the type of the entry at @cursor. */
gboolean thr_evaluator_test (ThrEvaluator *self, const ThrFieldRef *refs, ThrEntryCursor *cursor);
