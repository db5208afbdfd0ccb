/* Switches and wake-ups give a priority, and sched_pi_setprio changes it in between. */

#include "core/analysis/explain/priority.h"

static int
read_priority (const ThrTrace *trace, ThrRecordReader *reader, ThrEntryId entry, ThrTaskId task)
{
  gboolean is_subject = thr_trace_get_entry_subject (trace, entry) == task;
  const ThrRecord *record;
  gint64 priority;

  if (!is_subject && thr_trace_get_entry_task_id (trace, entry) != task)
    return THR_PRIORITY_UNKNOWN;

  record = thr_record_reader_read (reader, entry);
  priority = thr_record_get_int (
      record, record->type->keys[is_subject ? THR_KEY_SUBJECT_PRIORITY : THR_KEY_OWN_PRIORITY],
      THR_PRIORITY_UNKNOWN);
  return priority >= -1 && priority < THR_PRIORITY_UNKNOWN ? (int) priority : THR_PRIORITY_UNKNOWN;
}

/* A task that blocks on a lock logs the raising of its owner. */
static ThrTaskId
find_lender (const ThrTrace *trace, ThrRecordReader *reader, ThrEntryId change, ThrTaskId task, int priority)
{
  const ThrRecord *record = thr_record_reader_read (reader, change);
  ThrTaskId logger = thr_trace_get_entry_task_id (trace, change);

  return logger != task && trace->tasks[logger].pid > 0
                 && thr_record_get_int (record, thr_event_type_find_field (record->type, "oldprio"), priority)
                        > priority
             ? logger
             : THR_TASK_NONE;
}

ThrPriority
thr_priority_find (const ThrTracks *tracks,
                   ThrRecordReader *reader,
                   ThrTaskId task,
                   guint32 span,
                   ThrTime time)
{
  const ThrCounter *changes = thr_tracks_find_thread_counter (tracks, task, THR_COUNTER_PRIORITY);
  guint32 change = changes != NULL ? thr_counter_find (changes, time) : THR_SAMPLE_NONE;
  ThrPriority priority = THR_PRIORITY_NONE;
  ThrThreadSpan facts;

  if (span == THR_SPAN_NONE)
    return priority;

  facts = thr_thread_states_get (tracks->states, task, span);
  priority.value = read_priority (tracks->trace, reader, facts.start_entry, task);
  if (priority.value == THR_PRIORITY_UNKNOWN && facts.end_entry != THR_ENTRY_NONE)
    priority.value = read_priority (tracks->trace, reader, facts.end_entry, task);
  if (change == THR_SAMPLE_NONE)
    return priority;

  if (thr_counter_get_entry (changes, change) > facts.start_entry)
    priority.value = (int) thr_counter_get_real (changes, change);
  if (priority.value == (int) thr_counter_get_real (changes, change))
    priority.lender =
        find_lender (tracks->trace, reader, thr_counter_get_entry (changes, change), task, priority.value);
  return priority;
}
