/* Who held one CPU, as back-to-back runs. Run i lasts from entry start[i] to entry
 * start[i + 1], and the last to the end of its file. Before the first, nothing is known. */

#pragma once

#include "core/base/bitmap.h"
#include "core/base/order.h"
#include "core/model/ids.h"

/* The task of a run during which events were lost. One that is unknown because switches are
 * missing has THR_TASK_NONE. */
#define THR_TASK_LOST (THR_TASK_NONE - 1)

/* Added to a run's task, it makes those two the smallest numbers. */
#define THR_TASK_BIAS 2

#define THR_RUN_NONE G_MAXUINT32

typedef struct
{
  guint32 length;
  ThrEntryId *start; /* never decreasing */
  /* Their tasks, in one of these: each plus THR_TASK_BIAS. Use the functions below. */
  guint16 *narrow_tasks;
  guint32 *wide_tasks;

  ThrBitmap *unknown; /* the runs of THR_TASK_LOST and THR_TASK_NONE */

  /* Those of them that an event contradicts, and that may therefore hide a run of any task. NULL if
   * there are none, or the file is sure to hide only the tasks that are partly seen. */
  ThrBitmap *contradicted;

  /* The CPU's switches were not recorded, so a run only says whose events those are. */
  gboolean inferred;

  /* directory[i] is the number of runs that start before entry i << shift. */
  guint32 *directory;
  guint shift;
} ThrCpuRuns;

static inline ThrTaskId
thr_cpu_runs_get_task (const ThrCpuRuns *self, guint32 run)
{
  return (self->narrow_tasks != NULL ? self->narrow_tasks[run] : self->wide_tasks[run]) - THR_TASK_BIAS;
}

static inline void
thr_cpu_runs_set_task (const ThrCpuRuns *self, guint32 run, ThrTaskId task)
{
  if (self->narrow_tasks != NULL)
    self->narrow_tasks[run] = (guint16) (task + THR_TASK_BIAS);
  else
    self->wide_tasks[run] = task + THR_TASK_BIAS;
}

/* Builds the directory, once `start` is filled. */
void thr_cpu_runs_index (ThrCpuRuns *self, guint32 n_entries);
void thr_cpu_runs_clear (ThrCpuRuns *self);

/* The number of runs that start before @entry, which may be the trace's length. */
static inline guint32
thr_cpu_runs_count_before (const ThrCpuRuns *self, ThrEntryId entry)
{
  gsize bucket = (guint64) entry >> self->shift;

  return thr_bisect (self->start, self->directory[bucket], self->directory[bucket + 1], entry,
                     thr_entry_is_before);
}

/* Whether any run is unknown of those that last from the entry @first to the entry @last. */
gboolean thr_cpu_runs_has_unknown (const ThrCpuRuns *self, ThrEntryId first, ThrEntryId last);
