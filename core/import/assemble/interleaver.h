/* Puts sorted runs of rows in time order. At equal times, the order of the runs decides.
 *
 * A heap costs a mispredicted branch for each level, and grows with the CPUs. This takes all rows of a
 * short stretch of time, few enough to stay in the cache, and orders them by radix. */

#pragma once

#include "core/import/assemble/row.h"

typedef struct
{
  const ThrRow *rows;
  gsize n_rows;
} ThrRowRun;

/* How many of its rows are earlier than @time. */
gsize thr_row_run_count_before (ThrRowRun self, ThrTime time);

/* Scratch space for one thread. */
typedef struct _ThrInterleaver ThrInterleaver;

ThrInterleaver *thr_interleaver_new (void);
void thr_interleaver_free (ThrInterleaver *self);

/* Lists the rows of @runs from time @from up to @to. They land in @sorted where they would if
 * all rows were listed, so threads can take a stretch each. */
void thr_interleaver_write (ThrInterleaver *self,
                            const ThrRowRun *runs,
                            guint n_runs,
                            ThrTime from,
                            ThrTime to,
                            const ThrRow **sorted);
