/* Lanes chosen as KernelShark chooses its plots: by CPU number, pid or task name. */

#pragma once

#include "core/query/rule.h"

typedef struct _ThrLaneChoice ThrLaneChoice;

ThrLaneChoice *thr_lane_choice_new (void);
void thr_lane_choice_free (ThrLaneChoice *self);

/* @kind is THR_RULE_CPU for CPU numbers, or THR_RULE_TASK for pids. Both ends are included. */
void
thr_lane_choice_add_range (ThrLaneChoice *self, ThrRuleKind kind, guint source, gint64 first, gint64 last);
void thr_lane_choice_add_all_cpus (ThrLaneChoice *self, guint source);

/* Likewise for a list such as "1,4-7". */
gboolean thr_lane_choice_add_list (ThrLaneChoice *self,
                                   ThrRuleKind kind,
                                   guint source,
                                   const char *list,
                                   GError **error);

/* Tasks of any source, by names or globs separated by commas. */
void thr_lane_choice_add_names (ThrLaneChoice *self, const char *list);

gboolean thr_lane_choice_has_cpu (const ThrLaneChoice *self, const ThrCpu *cpu);
gboolean thr_lane_choice_has_task (const ThrLaneChoice *self, const ThrTask *task);

/* For each part that names nothing in @trace, adds a message to @warnings, which owns its strings. */
void thr_lane_choice_check (const ThrLaneChoice *self, const ThrTrace *trace, GPtrArray *warnings);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrLaneChoice, thr_lane_choice_free)
