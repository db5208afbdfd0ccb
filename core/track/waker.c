/* Puts a wake-up down to a task or an interrupt. */

#include "core/track/waker.h"

#include <glib/gi18n.h>

/* The name of the innermost interrupt of @track that holds @entry, or NULL. */
static const char *
find_handler (const ThrSliceTrack *track, ThrEntryId entry)
{
  for (guint32 depth = track != NULL ? track->n_rows : 0; depth-- > 0;)
    {
      guint32 n_started = thr_slice_track_count_before_entry (track, depth, entry, 0);
      ThrSlice slice;

      if (n_started == 0)
        continue;

      /* On a real-time kernel, another task can preempt a softirq. */
      slice = thr_slice_track_get (track, depth, n_started - 1);
      if (slice.ending == THR_SLICE_CLOSED && slice.end_entry > entry
          && (!track->class->is_preemptible
              || thr_trace_get_entry_task_id (track->trace, slice.start_entry)
                     == thr_trace_get_entry_task_id (track->trace, entry)))
        return slice.name;
    }
  return NULL;
}

static ThrWaker
read_waker (const ThrTracks *tracks, ThrEntryId wake)
{
  const ThrTrace *trace = tracks->trace;
  ThrCpuId cpu = thr_trace_get_entry_cpu (trace, wake);
  const ThrSliceTrack *irqs = thr_tracks_find_cpu_slices (tracks, cpu, &thr_irq_track);
  const ThrSliceTrack *softirqs = thr_tracks_find_cpu_slices (tracks, cpu, &thr_softirq_track);
  const char *irq = find_handler (irqs, wake);
  const char *softirq = find_handler (softirqs, wake);
  ThrWaker waker = { wake, cpu, thr_trace_get_entry_detail (trace, wake) & THR_DETAIL_VALUE_MASK,
                     THR_TASK_NONE };

  if (waker.context == THR_CONTEXT_UNKNOWN && (irq != NULL || softirq != NULL))
    waker.context = irq != NULL ? THR_CONTEXT_IRQ : THR_CONTEXT_SOFTIRQ;
  else if (waker.context == THR_CONTEXT_UNKNOWN)
    {
      /* The idle task wakes nobody of its own accord. */
      gboolean is_idle = thr_task_is_idle (thr_trace_get_entry_task (trace, wake));

      waker.context = is_idle ? THR_CONTEXT_IRQ : THR_CONTEXT_TASK;
      waker.assumed = is_idle || irqs == NULL;
    }

  if (waker.context == THR_CONTEXT_TASK)
    waker.task = thr_trace_get_entry_task_id (trace, wake);
  else
    waker.handler = waker.context == THR_CONTEXT_IRQ ? irq : softirq;
  return waker;
}

ThrWaker
thr_waker_find (const ThrTracks *tracks, ThrEntryId wake)
{
  return wake != THR_ENTRY_NONE ? read_waker (tracks, wake)
                                : (ThrWaker){ .entry = THR_ENTRY_NONE, .task = THR_TASK_NONE };
}

char *
thr_waker_format (const ThrWaker *self, const ThrTrace *trace)
{
  const ThrTask *task;

  if (self->context == THR_CONTEXT_IRQ)
    /* Translators: the name of an interrupt. */
    return self->handler != NULL ? g_strdup_printf (_ ("interrupt %s"), self->handler)
                                 : g_strdup (C_ ("woken by", "an interrupt"));
  if (self->context == THR_CONTEXT_SOFTIRQ)
    return self->handler != NULL ? g_strdup_printf (_ ("softirq %s"), self->handler)
                                 : g_strdup (C_ ("woken by", "a softirq"));

  task = &trace->tasks[self->task];
  if (task->pid == THR_PID_UNKNOWN)
    return g_strdup (C_ ("woken by", "an unknown task"));
  return g_strdup_printf ("%s %d", thr_trace_get_entry_task_name (trace, self->entry), task->pid);
}
