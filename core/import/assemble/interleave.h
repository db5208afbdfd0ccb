/* Writes sorted runs of rows into the entry columns, in time order.
 *
 * A heap costs a mispredicted branch for each level, and grows with the CPUs. This
 * takes all rows of a short stretch of time, few enough to stay in the cache, and
 * orders them by radix. That is stable, so the order of runs settles equal times. */

#pragma once

#include "core/import/assemble/stream-writer-private.h"

typedef struct
{
  const ThrRow *rows;
  gsize n_rows;
  ThrStreamId stream;
} ThrRowRun;

/* Scratch space for one thread. */
typedef struct _ThrInterleaver ThrInterleaver;

ThrInterleaver *thr_interleaver_new (guint max_runs);
void thr_interleaver_free (ThrInterleaver *self);

/* Writes the rows of @runs from time @from up to @to. They land where they would if
 * all rows were written from entry @first on, so threads can take a stretch each. */
void thr_interleaver_write (ThrInterleaver *self,
                            const ThrRowRun *runs,
                            guint n_runs,
                            ThrTime from,
                            ThrTime to,
                            const ThrEntries *entries,
                            ThrEntryId first);

/* How many of the sorted @rows are earlier than @time. */
gsize thr_rows_count_before (const ThrRow *rows, gsize n_rows, ThrTime time);

/* The task columns hold pids until the tasks are known. */
static inline void
thr_row_store (const ThrRow *row, ThrStreamId stream, const ThrEntries *entries, gsize entry)
{
  entries->time[entry] = row->time;
  thr_entries_set_locator (entries, entry, row->locator);
  entries->task[entry] = (ThrTaskId) row->pid;
  entries->subject[entry] = (ThrTaskId) row->subject_pid;
  entries->type[entry] = row->type;
  entries->stream[entry] = stream;
  entries->detail[entry] = row->detail;
}
