/* A reader for each role: switches, wake-ups, births, renames and markers. */

#include "core/import/assemble/role-readers.h"

#include "core/model/marker.h"

#define CLONE_THREAD_FLAG 0x10000

static gint32
get_pid (const ThrRecord *record, ThrKey key, gint32 fallback)
{
  return thr_pid_from_integer (thr_record_get_int (record, record->type->keys[key], fallback));
}

static ThrText
get_text (const ThrRecord *record, ThrKey key)
{
  return thr_record_get_string (record, record->type->keys[key]);
}

/* Scheduler events are most of most traces. Their readers are compiled twice: for records
 * whose fields are plain, as the kernel writes them, and for any. */
#define SPECIALISED static inline __attribute__ ((always_inline))

SPECIALISED gint64
get_int (const ThrRecord *record, gboolean is_plain, ThrKey key, gint64 fallback)
{
  const ThrField *field = record->type->keys[key];
  gint32 value;

  if (field == NULL)
    return fallback;
  if (!is_plain)
    return thr_record_get_int (record, field, fallback);

  memcpy (&value, record->data + field->offset, sizeof value);
  return value;
}

/* Returns its priority. */
SPECIALISED gint64
see_named (ThrStreamWriter *self,
           const ThrRecord *record,
           gboolean is_plain,
           gint32 pid,
           ThrTime time,
           ThrKey name_key,
           ThrKey priority_key)
{
  ThrSighting *sighting = thr_sightings_see (&self->sightings, pid, time);
  const ThrField *name = record->type->keys[name_key];
  gint64 priority = get_int (record, is_plain, priority_key, THR_PRIORITY_UNKNOWN);

  if (is_plain && name != NULL)
    thr_sightings_set_plain_name (&self->sightings, sighting, time, record, name);
  else
    thr_sightings_set_name (&self->sightings, sighting, time, record, name);
  thr_sighting_set_priority (sighting, priority);
  return priority;
}

SPECIALISED gint64
see_subject (ThrStreamWriter *self, const ThrRecord *record, gboolean is_plain, ThrRow *row)
{
  row->subject_pid = thr_pid_from_integer (get_int (record, is_plain, THR_KEY_SUBJECT_PID, THR_PID_UNKNOWN));
  if (G_UNLIKELY (row->subject_pid == THR_PID_UNKNOWN))
    return THR_PRIORITY_UNKNOWN;
  return see_named (self, record, is_plain, row->subject_pid, row->time, THR_KEY_SUBJECT_NAME,
                    THR_KEY_SUBJECT_PRIORITY);
}

static inline gboolean
is_plain_record (const ThrRecord *record)
{
  return G_LIKELY (record->size >= record->type->plain_size);
}

static inline guint8
flag_if_normal (gint64 priority)
{
  return priority >= THR_FIRST_NORMAL_PRIORITY && priority < THR_PRIORITY_UNKNOWN ? THR_DETAIL_NORMAL_PRIORITY
                                                                                  : 0;
}

static void
read_subject (ThrStreamWriter *self, const ThrRecord *record, ThrRow *row)
{
  see_subject (self, record, FALSE, row);
}

static ThrLeaveState
get_leave_state (ThrStreamWriter *self, const ThrRecord *record)
{
  const ThrField *field = record->type->keys[THR_KEY_DETAIL];
  guint64 bits =
      field != NULL && field->storage == THR_STORAGE_FIXED ? thr_record_get_int (record, field, -1) : -1;

  if (G_UNLIKELY (bits >= G_N_ELEMENTS (self->leave_states)))
    return thr_record_get_leave_state (record);

  if (G_UNLIKELY (self->leave_states[bits] == THR_LEAVE_UNKNOWN))
    self->leave_states[bits] = thr_record_get_leave_state (record);
  return self->leave_states[bits];
}

SPECIALISED void
read_switch_as (ThrStreamWriter *self, const ThrRecord *record, gboolean is_plain, ThrRow *row)
{
  gint32 pid = thr_pid_from_integer (get_int (record, is_plain, THR_KEY_OWN_PID, row->pid));
  gint64 priority =
      see_named (self, record, is_plain, pid, row->time, THR_KEY_OWN_NAME, THR_KEY_OWN_PRIORITY);
  gint64 next_priority = see_subject (self, record, is_plain, row);

  /* perf does not say who logged the last switch of a task that has exited. */
  if (G_UNLIKELY (row->pid == THR_PID_UNKNOWN))
    row->pid = pid;

  /* A deadline task has the priority -1, and the stopper threads, which outrank it, have 0. */
  row->detail |= flag_if_normal (priority) | (priority < 0 ? THR_DETAIL_FROM_DEADLINE : 0)
                 | (next_priority < THR_FIRST_NORMAL_PRIORITY ? THR_DETAIL_TO_REAL_TIME : 0)
                 | (next_priority <= 0 ? THR_DETAIL_TO_TOP_PRIORITY : 0);
}

static void
read_switch (ThrStreamWriter *self, const ThrRecord *record, ThrRow *row)
{
  if (is_plain_record (record))
    read_switch_as (self, record, TRUE, row);
  else
    read_switch_as (self, record, FALSE, row);
  row->detail |= get_leave_state (self, record);
  self->has_switches = TRUE;
}

SPECIALISED void
read_queuing_as (ThrStreamWriter *self, const ThrRecord *record, gboolean is_plain, ThrRow *row)
{
  guint64 cpu = get_int (record, is_plain, THR_KEY_TARGET_CPU, -1);
  guint *targets = self->builder->source->scheduler.target_cpus;

  row->detail |= flag_if_normal (see_subject (self, record, is_plain, row));
  if (cpu < THR_MAX_CPUS && G_UNLIKELY (!(g_atomic_int_get (&targets[cpu / 32]) & 1u << cpu % 32)))
    g_atomic_int_or (&targets[cpu / 32], 1u << cpu % 32);
}

/* A wake-up or a migration. */
static void
read_queuing (ThrStreamWriter *self, const ThrRecord *record, ThrRow *row)
{
  if (is_plain_record (record))
    read_queuing_as (self, record, TRUE, row);
  else
    read_queuing_as (self, record, FALSE, row);
}

static void
read_wake (ThrStreamWriter *self, const ThrRecord *record, ThrRow *row)
{
  read_queuing (self, record, row);
  row->detail |= thr_record_get_context (record);
}

static void
note_birth (ThrStreamWriter *self, const ThrRecord *record, ThrRow *row, ThrTaskFactKind kind)
{
  row->subject_pid = get_pid (record, THR_KEY_SUBJECT_PID, THR_PID_UNKNOWN);
  thr_sightings_add_fact (&self->sightings, kind, row->subject_pid, row->time, row->pid,
                          get_text (record, THR_KEY_SUBJECT_NAME));
}

static void
read_new_task (ThrStreamWriter *self, const ThrRecord *record, ThrRow *row)
{
  gint64 flags = thr_record_get_int (record, record->type->keys[THR_KEY_DETAIL], 0);

  note_birth (self, record, row, flags & CLONE_THREAD_FLAG ? THR_FACT_NEW_THREAD : THR_FACT_NEW_PROCESS);
}

static void
read_fork (ThrStreamWriter *self, const ThrRecord *record, ThrRow *row)
{
  see_named (self, record, FALSE, row->pid, row->time, THR_KEY_OWN_NAME, THR_KEY_OWN_PRIORITY);
  note_birth (self, record, row, THR_FACT_FORKED);
}

static void
read_rename (ThrStreamWriter *self, const ThrRecord *record, ThrRow *row)
{
  /* Some kernels leave the pid out, as a task mostly renames itself. */
  row->subject_pid = get_pid (record, THR_KEY_SUBJECT_PID, row->pid);
  thr_sightings_add_fact (&self->sightings, THR_FACT_SEEN, row->subject_pid, row->time, THR_PID_UNKNOWN,
                          get_text (record, THR_KEY_DETAIL));
  thr_sightings_add_fact (&self->sightings, THR_FACT_RENAMED, row->subject_pid, row->time, THR_PID_UNKNOWN,
                          get_text (record, THR_KEY_SUBJECT_NAME));
}

static void
read_exec (ThrStreamWriter *self, const ThrRecord *record, ThrRow *row)
{
  row->subject_pid = get_pid (record, THR_KEY_SUBJECT_PID, row->pid);
  thr_sightings_add_fact (&self->sightings, THR_FACT_EXECUTED, row->subject_pid, row->time,
                          get_pid (record, THR_KEY_DETAIL, THR_PID_UNKNOWN), THR_TEXT (""));
}

static void
read_free (ThrStreamWriter *self, const ThrRecord *record, ThrRow *row)
{
  read_subject (self, record, row);
  thr_sightings_add_fact (&self->sightings, THR_FACT_FREED, row->subject_pid, row->time, THR_PID_UNKNOWN,
                          THR_TEXT (""));
}

static ThrTypeId
find_marker_type (ThrStreamWriter *self, const ThrEventType *print, ThrText name)
{
  const ThrEventType **recent = &self->recent_marker_types[thr_text_hash (name) % THR_N_RECENT_MARKER_TYPES];

  if (*recent == NULL || (*recent)->recorded_as != print
      || !thr_text_equal (name, thr_text_from_string ((*recent)->name)))
    *recent = thr_builder_get_marker_type (self->builder, print, name);
  return (*recent)->id;
}

/* Of the atrace markers, only these give the writer's own tgid; drivers put any number in the others. */
static gboolean
parse_atrace_tgid (ThrText text, gint64 *tgid)
{
  ThrText letter = thr_text_split (&text, '|');

  return letter.length == 1 && (letter.data[0] == 'B' || letter.data[0] == 'E' || letter.data[0] == 'I')
         && thr_text_to_signed (thr_text_split (&text, '|'), tgid) && thr_pid_from_integer (*tgid) > 0;
}

static void
read_print (ThrStreamWriter *self, const ThrRecord *record, ThrRow *row)
{
  const ThrSourceClass *class = record->type->source->class;
  ThrText text, name, fields;
  gint64 tgid;

  if (class->is_marker != NULL && !class->is_marker (record))
    return;

  row->detail |= THR_DETAIL_MARKER;
  text = get_text (record, THR_KEY_DETAIL);
  if (parse_atrace_tgid (text, &tgid))
    thr_sightings_add_marked_tgid (&self->sightings, row->pid, row->time, (gint32) tgid);
  else if (thr_marker_split (text, &name, &fields))
    row->type = find_marker_type (self, record->type, name);
}

const ThrRoleReader thr_role_readers[THR_N_ROLES] = {
  [THR_ROLE_SWITCH] = read_switch,   [THR_ROLE_WAKING] = read_wake,     [THR_ROLE_WAKEUP] = read_wake,
  [THR_ROLE_WAKEUP_NEW] = read_wake, [THR_ROLE_MIGRATE] = read_queuing, [THR_ROLE_NEW_TASK] = read_new_task,
  [THR_ROLE_FORK] = read_fork,       [THR_ROLE_RENAME] = read_rename,   [THR_ROLE_EXEC] = read_exec,
  [THR_ROLE_EXIT] = read_subject,    [THR_ROLE_FREE] = read_free,       [THR_ROLE_PRINT] = read_print,
};
