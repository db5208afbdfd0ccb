/* Adds up the runs of some threads, in buckets or in columns. */

#include "core/track/activity.h"

#define SPANS_PER_BUCKET 16
#define MIN_BUCKETS 2048
#define MAX_BUCKETS (1 << 18)
#define PREFETCH_DISTANCE 24

/* Up to this many spans on screen are added up one by one. */
#define MAX_SPANS_READ 100000

struct _ThrActivity
{
  const ThrThreadStates *states;
  GArray *tasks; /* ThrTaskId, of those that have spans */
  guint64 n_spans;

  ThrTime start, end;
  guint n_buckets; /* 0 if there are few spans */
  double *sums;    /* of the buckets before each, and before the end */
};

ThrActivity *
thr_activity_new (const ThrThreadStates *states)
{
  return g_memdup2 (&(ThrActivity){ states, g_array_new (FALSE, FALSE, sizeof (ThrTaskId)) },
                    sizeof (ThrActivity));
}

void
thr_activity_free (ThrActivity *self)
{
  g_array_unref (self->tasks);
  g_free (self->sums);
  g_free (self);
}

void
thr_activity_add_task (ThrActivity *self, ThrTaskId task)
{
  if (self->states->threads[task].length > 0)
    g_array_append_val (self->tasks, task);
  self->n_spans += self->states->threads[task].length;
}

/* The spans of the thread at @index from the one that covers @from, up to the first at or after @to. */
static ThrTaskId
find_spans (const ThrActivity *self, guint index, const ThrEntryId edges[2], guint32 *first, guint32 *end)
{
  ThrTaskId task = g_array_index (self->tasks, ThrTaskId, index);
  guint32 n_before = thr_thread_spans_count_before (&self->states->threads[task], edges[0]);

  *first = n_before - (n_before > 0);
  *end = thr_thread_spans_count_before (&self->states->threads[task], edges[1]);
  return task;
}

/* Returns FALSE, with @columns in any state, if that takes more than @max_spans. */
static gboolean
add_up_runs (const ThrActivity *self,
             ThrTime from,
             ThrTime to,
             guint width,
             double *columns,
             guint64 max_spans)
{
  const ThrTrace *trace = self->states->trace;
  const ThrEntries *entries = &trace->entries;
  const ThrEntryId edges[] = { thr_entries_find_time (entries, from), thr_entries_find_time (entries, to) };
  g_autofree int *steps = g_new0 (int, width); /* how many more runs reach the right edge of each column */
  double scale = width / (double) (to - from);
  guint64 n_spans = 0;
  int n_running = 0;

  memset (columns, 0, width * sizeof *columns);
  for (guint i = 0; i < self->tasks->len; i++)
    {
      guint32 first, end;
      ThrTaskId task = find_spans (self, i, edges, &first, &end);
      const ThrThreadSpans *spans = &self->states->threads[task];

      if ((n_spans += end - first) > max_spans)
        return FALSE;
      for (guint32 index = first; index < end; index++)
        if (spans->state[index] == THR_THREAD_RUNNING)
          {
            ThrTime start = thr_trace_get_entry_time (trace, spans->start[index]);
            ThrTime stop = index + 1 < spans->length
                               ? thr_trace_get_entry_time (trace, spans->start[index + 1])
                               : trace->tasks[task].source->end;
            double left = (double) (CLAMP (start, from, to) - from) * scale;
            double right = (double) (CLAMP (stop, from, to) - from) * scale;
            guint left_x = MIN ((guint) left, width - 1), right_x = MIN ((guint) right, width - 1);

            thr_trace_prefetch_entry_times (trace, spans->start, spans->length, index + PREFETCH_DISTANCE, 3);
            steps[left_x]++;
            steps[right_x]--;
            columns[left_x] -= left - left_x;
            columns[right_x] += right - right_x;
          }
    }

  for (guint x = 0; x < width; x++)
    columns[x] += n_running += steps[x];
  return TRUE;
}

void
thr_activity_index (ThrActivity *self)
{
  if (self->n_spans < (guint64) MIN_BUCKETS * SPANS_PER_BUCKET)
    return;

  self->start = self->states->trace->start;
  self->end = self->states->trace->end + 1;
  self->n_buckets = MIN (self->n_spans / SPANS_PER_BUCKET, MAX_BUCKETS);
  self->sums = g_new0 (double, self->n_buckets + 1);
  add_up_runs (self, self->start, self->end, self->n_buckets, self->sums + 1, G_MAXUINT64);
  for (guint i = 1; i <= self->n_buckets; i++)
    self->sums[i] += self->sums[i - 1];
}

/* Of the buckets before @position, which need not be whole. */
static double
get_sum (const ThrActivity *self, double position)
{
  double inside = CLAMP (position, 0, self->n_buckets);
  guint bucket = MIN ((guint) inside, self->n_buckets - 1);

  return self->sums[bucket] + (self->sums[bucket + 1] - self->sums[bucket]) * (inside - bucket);
}

gboolean
thr_activity_fill (const ThrActivity *self, ThrTime from, ThrTime to, guint width, double *columns)
{
  double scale = self->n_buckets > 0 ? self->n_buckets / (double) (self->end - self->start) : 0;
  double first = (double) (from - self->start) * scale, step = (double) (to - from) * scale / width;

  if (self->n_spans == 0)
    return FALSE;
  if (step < 1 && add_up_runs (self, from, to, width, columns, MAX_SPANS_READ))
    return TRUE;
  for (guint x = 0; x < width; x++)
    columns[x] = (get_sum (self, first + (x + 1) * step) - get_sum (self, first + x * step)) / step;
  return TRUE;
}
