/* The directory that finds an entry's run without a long search. */

#include "core/model/cpu-runs.h"

/* A few cache lines of `start` for each place in the directory. */
#define RUNS_PER_BUCKET 64

void
thr_cpu_runs_index (ThrCpuRuns *self, guint32 n_entries)
{
  gsize n_buckets;
  guint32 run = 0;

  self->shift = 0;
  while ((guint64) n_entries >> self->shift > self->length / RUNS_PER_BUCKET)
    self->shift++;

  n_buckets = ((guint64) n_entries >> self->shift) + 2;
  self->directory = g_new (guint32, n_buckets);
  for (gsize bucket = 0; bucket < n_buckets; bucket++)
    {
      run = thr_bisect_from (self->start, self->length, run, (gint64) bucket << self->shift,
                             thr_entry_is_before);
      self->directory[bucket] = run;
    }
}

void
thr_cpu_runs_clear (ThrCpuRuns *self)
{
  g_clear_pointer (&self->directory, g_free);
  g_clear_pointer (&self->unknown, thr_bitmap_free);
  g_clear_pointer (&self->contradicted, thr_bitmap_free);
}

gboolean
thr_cpu_runs_has_unknown (const ThrCpuRuns *self, ThrEntryId first, ThrEntryId last)
{
  guint32 first_run = MAX (thr_cpu_runs_count_before (self, first + 1), 1) - 1;

  return thr_bitmap_rank (self->unknown, first_run)
         < thr_bitmap_rank (self->unknown, thr_cpu_runs_count_before (self, last + 1));
}
