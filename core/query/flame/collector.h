/* What the readers of each kind of source share, while they fill a profile. */

#pragma once

#include "core/query/flame/profile.h"

typedef struct
{
  ThrFlameQuery query;  /* with its range narrowed by the time rules */
  const GArray *ranges; /* ThrTimeRange: what those rules leave */
  ThrTrace *trace;
  ThrFlameProfile *profile;
  GCancellable *cancellable;
  guint n_steps;
} ThrFlameCollector;

/* Whether the task and CPU rules keep @entry. */
gboolean thr_flame_collector_keeps (const ThrFlameCollector *self, ThrEntryId entry);

/* How much of the time from @start to @end is in the range, and left by the time rules. */
ThrTime thr_flame_collector_clip (const ThrFlameCollector *self, ThrTime start, ThrTime end);

/* The node at the bottom of the stacks of @entry's task. */
ThrNodeId thr_flame_collector_enter_task (ThrFlameCollector *self, ThrEntryId entry, ThrText recorded_name);

void thr_flame_collector_add (ThrFlameCollector *self, ThrEntryId entry, ThrNodeId leaf, guint64 weight);

/* Call it at each step. It is cheap, since it looks only now and then. */
static inline gboolean
thr_flame_collector_must_stop (ThrFlameCollector *self)
{
  return ++self->n_steps % 1024 == 0
         && (g_cancellable_is_cancelled (self->cancellable)
             || thr_call_tree_has_failed (self->profile->tree));
}

/* In stack-events.c. */
void thr_flame_collect_counted (ThrFlameCollector *self);
void thr_flame_collect_blocked (ThrFlameCollector *self);

/* In slice-stacks.c. */
void thr_flame_collect_slices (ThrFlameCollector *self);
