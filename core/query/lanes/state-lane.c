/* Finds the spans of a thread that each pixel column shows. */

#include "core/query/lanes/state-lane.h"

#include "core/query/lanes/column-counts.h"

/* The last run from @first to @last, else @last. */
static guint32
choose_span (const ThrThreadSpans *spans, guint32 first, guint32 last)
{
  const guint8 *run = memrchr (spans->state + first, THR_THREAD_RUNNING, last - first + 1);

  return run != NULL ? (guint32) (run - spans->state) : last;
}

void
thr_state_lane_fill (const ThrThreadStates *states,
                     ThrTaskId task,
                     const ThrPixelGrid *grid,
                     ThrStatePixel *pixels)
{
  const ThrThreadSpans *spans = &states->threads[task];
  g_autofree guint32 *counts =
      thr_count_items_before_columns (grid, spans->start, spans->length, sizeof *spans->start);

  for (guint x = 0; x < grid->width; x++)
    {
      guint32 n_before = counts[x];
      guint32 n_started = counts[x + 1];

      if (n_started == 0 || grid->times[x] > states->trace->tasks[task].source->end)
        pixels[x] = (ThrStatePixel){ THR_SPAN_NONE, THR_THREAD_ABSENT, THR_THREAD_ABSENT };
      else
        {
          /* The span from before reaches into the column, unless it ends on its very edge. */
          gboolean reaches_in = n_before > 0
                                && (n_before == n_started
                                    || states->trace->entries.time[spans->start[n_before]] > grid->times[x]);
          guint32 span = choose_span (spans, n_before - reaches_in, n_started - 1);

          pixels[x] = (ThrStatePixel){ span, spans->state[span], spans->state[n_started - 1] };
        }
    }
}
