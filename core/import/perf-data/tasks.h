/* The records of forks, names and mappings. They come CPU by CPU, and only make sense in time order. */

#pragma once

#include "core/import/perf-data/source.h"

typedef struct _ThrPerfTasks ThrPerfTasks;

ThrPerfTasks *thr_perf_tasks_new (ThrBuilder *builder, ThrPerfSymbols *symbols);
void thr_perf_tasks_free (ThrPerfTasks *self);

/* It ignores other kinds of record. */
void thr_perf_tasks_add (ThrPerfTasks *self, const ThrPerfDataRecord *record, const ThrPerfStamp *stamp);

/* Tells the builder of threads and processes, and the symbols of mappings. A fork's record comes just before
 * its tracepoint, at which the builder begins a new task. So @has_fork_events holds such tasks back. */
void thr_perf_tasks_replay (ThrPerfTasks *self, gboolean has_fork_events);

/* Any thread calls this for the tracepoint, afterwards. */
void thr_perf_tasks_release (const ThrPerfTasks *self, gint32 tid, ThrTime time);
