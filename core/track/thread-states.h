/* What each thread was doing, as back-to-back spans. For a whole recording they are worked
 * out from the entries' columns alone, so building them reads no payload.
 *
 * A RUNNABLE span is a wake-up latency if the next span is RUNNING, and its start is
 * then the wake event; or the switch, for a thread that was woken while on its CPU,
 * left asleep, and had no later wake event. If the next span is UNKNOWN, lost or missing
 * events cut it short, perhaps to no length. The same goes for PREEMPTED. */

#pragma once

#include "core/base/order.h"
#include "core/model/trace.h"
#include "core/track/usage.h"

#include <gio/gio.h>

#define THR_SPAN_NONE G_MAXUINT32

typedef enum
{
  THR_THREAD_ABSENT, /* after its death; lanes also use it before the first span */
  THR_THREAD_UNKNOWN,
  THR_THREAD_RUNNING,
  THR_THREAD_RUNNABLE,  /* woken, and waiting for a CPU */
  THR_THREAD_PREEMPTED, /* taken off its CPU while it could still run */
  THR_THREAD_SLEEPING,
  THR_THREAD_BLOCKED,
  THR_THREAD_STOPPED,
  THR_THREAD_THROTTLED, /* a deadline task that has yielded or used up its time */
  THR_N_THREAD_STATES
} ThrThreadState;

/* Span i lasts from entry start[i] to entry start[i + 1], and the last to the end
 * of the trace. The start of a RUNNING span is an entry of the CPU that it ran on. */
typedef struct
{
  guint32 length;
  guint8 may_start_earlier; /* it may have run or waited unseen before its first span */
  guint8 misses_events;     /* beside any that the file says were lost */
  ThrEntryId *start;        /* never decreasing */
  guint8 *state;            /* ThrThreadState */
  ThrUsageTree *usage;      /* may be NULL */
} ThrThreadSpans;

typedef struct
{
  ThrTrace *trace;
  ThrThreadSpans *threads; /* by ThrTaskId; idle tasks have no spans */
} ThrThreadStates;

/* One span, unpacked. */
typedef struct
{
  ThrThreadState state;
  ThrTime start, end;
  ThrEntryId start_entry;
  ThrEntryId end_entry; /* THR_ENTRY_NONE if it lasts to the end of the trace */
  ThrCpuId cpu;         /* that logged `start_entry`: for a run, where it ran */
} ThrThreadSpan;

static inline gboolean
thr_role_is_wake (ThrRole role)
{
  return role == THR_ROLE_WAKING || role == THR_ROLE_WAKEUP || role == THR_ROLE_WAKEUP_NEW;
}

/* Whether a thread in @state could run, but has no CPU. */
static inline gboolean
thr_thread_state_is_waiting (ThrThreadState state)
{
  return state == THR_THREAD_RUNNABLE || state == THR_THREAD_PREEMPTED;
}

/* Whether it has to be woken. */
static inline gboolean
thr_thread_state_is_asleep (ThrThreadState state)
{
  return state == THR_THREAD_SLEEPING || state == THR_THREAD_BLOCKED || state == THR_THREAD_STOPPED;
}

/* The number of spans that start before @entry. */
static inline guint32
thr_thread_spans_count_before (const ThrThreadSpans *self, ThrEntryId entry)
{
  return thr_bisect_from (self->start, self->length, 0, entry, thr_entry_is_before);
}

/* With no spans, for the scheduler to fill. From then on it never changes. */
ThrThreadStates *thr_thread_states_new (ThrTrace *trace);
ThrThreadStates *thr_thread_states_ref (ThrThreadStates *self);
void thr_thread_states_unref (ThrThreadStates *self);

ThrThreadSpan thr_thread_states_get (const ThrThreadStates *self, ThrTaskId task, guint32 span);

/* The spans of @task, whose holders are CPUs. */
ThrIntervals thr_thread_states_get_intervals (const ThrThreadStates *self, ThrTaskId task);

/* The span of @task that covers @time, or THR_SPAN_NONE. */
guint32 thr_thread_states_find (const ThrThreadStates *self, ThrTaskId task, ThrTime time);

/* The wake event that belongs to a span: the one that ended a sleep, began a wait
 * for a CPU, or led to a run. THR_ENTRY_NONE if there is none, as after preemption. */
ThrEntryId thr_thread_states_find_wake (const ThrThreadStates *self, ThrTaskId task, guint32 span);

/* Translated: "Running". */
const char *thr_thread_state_get_label (ThrThreadState state);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrThreadStates, thr_thread_states_unref)
