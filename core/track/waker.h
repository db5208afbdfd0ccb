/* Who woke a thread. A wake-up from an interrupt is put down to the interrupt, and
 * not to the task that it interrupted. */

#pragma once

#include "core/track/tracks.h"

typedef struct
{
  ThrEntryId entry;
  ThrCpuId cpu;
  ThrContext context;  /* THR_CONTEXT_UNKNOWN only if there is no entry */
  ThrTaskId task;      /* THR_TASK_NONE unless the context is THR_CONTEXT_TASK */
  const char *handler; /* the interrupt's name, or NULL; it lasts as long as the tracks */

  /* Neither the event nor any interrupt events tell the context, so it is a guess. */
  gboolean assumed;
} ThrWaker;

/* @wake is as from thr_thread_states_find_wake(), and so may be THR_ENTRY_NONE. Handlers are known
 * only if @tracks has THR_TRACKS_INTERRUPTS. */
ThrWaker thr_waker_find (const ThrTracks *tracks, ThrEntryId wake);

/* For people: "workload 124", "interrupt virtio0", "softirq TIMER", "an interrupt". */
char *thr_waker_format (const ThrWaker *self, const ThrTrace *trace);
