/* The times for which a thread could run, but had no CPU. docs/latency.md defines them. */

#pragma once

#include "core/track/tracks.h"

typedef enum
{
  THR_WAIT_WAKE_UP,    /* from being woken to running: a latency */
  THR_WAIT_PREEMPTION, /* from being taken off a CPU to running again */
} ThrWaitKind;

typedef struct
{
  ThrTime duration;
  ThrTaskId task;
  guint32 span; /* of the task; the next one is its run, unless the wait is left out */

  /* 0, unless a timer woke the task before it had left its CPU. Then `span` is that run, and this is
   * when it could go on. */
  ThrTime resumed;
} ThrWait;

/* Which waits count: those of `kind` that start from `from` up to, but not including, `to`. */
typedef struct
{
  ThrWaitKind kind;
  ThrTime from, to;
  gboolean only_real_time; /* those that a task began or ended with a real-time or deadline priority */
} ThrWaitScope;

#define THR_WAIT_SCOPE_WHOLE(kind) ((ThrWaitScope){ (kind), G_MININT64, G_MAXINT64 })

/* Waits whose length the trace does not give. Of each kind it keeps the longest, whose duration
 * is 0 if there is none. */
typedef struct
{
  guint64 n_lost;       /* events are lost or missing during them */
  guint64 n_unfinished; /* the trace ends first */
  ThrWait longest_unfinished;

  /* With the most that it could have lasted. It may be a stretch that could hide whole waits. */
  ThrWait longest_possible;
} ThrLeftOut;

void thr_left_out_merge (ThrLeftOut *self, const ThrLeftOut *other);

/* Visits one task's waits in time order. */
typedef struct
{
  /* Of the spans passed so far. */
  ThrLeftOut left_out;
  gboolean has_run;

  const ThrThreadStates *states;
  ThrTaskId task;
  ThrWaitScope scope;
  guint8 state;
  guint32 span, end_span;
} ThrWaitCursor;

void thr_wait_cursor_init (ThrWaitCursor *self,
                           const ThrThreadStates *states,
                           ThrTaskId task,
                           const ThrWaitScope *scope);

/* Returns FALSE after the last. */
gboolean thr_wait_cursor_next (ThrWaitCursor *self, ThrWait *wait);

/* Appends the task's waits to @durations, an array of ThrTime. */
void thr_waits_append_durations (const ThrThreadStates *states,
                                 ThrTaskId task,
                                 const ThrWaitScope *scope,
                                 GArray *durations);

/* Fills @wait if that span is a wait of either kind whose length is known. */
gboolean thr_wait_from_span (const ThrThreadStates *states, ThrTaskId task, guint32 span, ThrWait *wait);
/* Likewise for the wait that the switch @entry ends, which may be THR_ENTRY_NONE. */
gboolean thr_wait_from_switch (const ThrThreadStates *states, ThrEntryId entry, ThrWait *wait);

ThrWaitKind thr_wait_get_kind (const ThrWait *self, const ThrThreadStates *states);

/* How many of its task's waits of that kind are longer, and how many there are in all. */
guint32 thr_wait_count_longer (const ThrWait *self, const ThrThreadStates *states, guint32 *n_waits);

/* If a timer began @self, the time from its expiry to then; else -1. @delays is the task's counter of
 * THR_COUNTER_TIMER_DELAY, or NULL. */
ThrTime
thr_wait_find_timer_delay (const ThrWait *self, const ThrThreadStates *states, const ThrCounter *delays);

/* Fills @wait if the timer of that @sample woke its task in @scope, while it was still running. That begins
 * no wait for a CPU, but the task is no less late. */
gboolean thr_wait_from_timer_alone (const ThrTracks *tracks,
                                    const ThrCounter *delays,
                                    guint32 sample,
                                    const ThrWaitScope *scope,
                                    ThrWait *wait);

/* Fails as the next does, unless @trace has the events that such delays are told by. */
gboolean thr_waits_check_timers (const ThrTrace *trace, GError **error);

/* Fails with THR_ERROR_UNSUPPORTED, naming the events to record, if @trace lacks those
 * that waits of @kind are told by. Then no waits does not mean no delays. */
gboolean thr_waits_check_recorded (const ThrTrace *trace, ThrWaitKind kind, GError **error);

/* Sentences on the waits that are not counted; empty if there are none. */
char *thr_left_out_describe (const ThrLeftOut *self, ThrTimeUnit unit);
