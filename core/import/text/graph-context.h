/* By default function_graph prints neither times nor tasks. This works them out from
 * its durations and from the banners between tasks. */

#pragma once

#include "core/import/common/range.h"
#include "core/import/text/line.h"

typedef struct _ThrGraphContext ThrGraphContext;

/* Looks through @range for the task that each CPU starts with. */
ThrGraphContext *
thr_graph_context_new (const ThrTextRange *range, const ThrTextDialect *dialect, GCancellable *cancellable);
void thr_graph_context_free (ThrGraphContext *self);

/* These take lines in file order. */
void thr_graph_context_switch (ThrGraphContext *self, const ThrTextLine *banner);

/* Gives @event a task and a time, if it lacks them and they can be told. */
void thr_graph_context_complete (ThrGraphContext *self, ThrTextLine *event);
