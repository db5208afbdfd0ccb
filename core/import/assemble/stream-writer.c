/* Keeps one stream's rows until the merge takes them. */

#include "core/base/order.h"
#include "core/import/assemble/stream-writer-private.h"
#include "core/model/marker.h"

/* What is taken from an event's payload while it is at hand, so that nothing needs to
 * read the file again to know who is who, who ran, and who woke whom. */

/* Completes @row, and notes what @record says about tasks. */
typedef void (*ThrRoleReader) (ThrStreamWriter *self, const ThrRecord *record, ThrStreamRow *row);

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
see_subject (ThrStreamWriter *self, const ThrRecord *record, gboolean is_plain, ThrStreamRow *row)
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
read_subject (ThrStreamWriter *self, const ThrRecord *record, ThrStreamRow *row)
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
read_switch_as (ThrStreamWriter *self, const ThrRecord *record, gboolean is_plain, ThrStreamRow *row)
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
read_switch (ThrStreamWriter *self, const ThrRecord *record, ThrStreamRow *row)
{
  if (is_plain_record (record))
    read_switch_as (self, record, TRUE, row);
  else
    read_switch_as (self, record, FALSE, row);
  row->detail |= get_leave_state (self, record);
  self->has_switches = TRUE;
}

SPECIALISED void
read_queuing_as (ThrStreamWriter *self, const ThrRecord *record, gboolean is_plain, ThrStreamRow *row)
{
  guint64 cpu = get_int (record, is_plain, THR_KEY_TARGET_CPU, -1);
  guint *targets = self->builder->source->scheduler.target_cpus;

  row->detail |= flag_if_normal (see_subject (self, record, is_plain, row));
  if (cpu < THR_MAX_CPUS && G_UNLIKELY (!(g_atomic_int_get (&targets[cpu / 32]) & 1u << cpu % 32)))
    g_atomic_int_or (&targets[cpu / 32], 1u << cpu % 32);
}

/* A wake-up or a migration. */
static void
read_queuing (ThrStreamWriter *self, const ThrRecord *record, ThrStreamRow *row)
{
  if (is_plain_record (record))
    read_queuing_as (self, record, TRUE, row);
  else
    read_queuing_as (self, record, FALSE, row);
}

static void
read_wake (ThrStreamWriter *self, const ThrRecord *record, ThrStreamRow *row)
{
  read_queuing (self, record, row);
  row->detail |= thr_record_get_context (record);
}

static void
note_birth (ThrStreamWriter *self, const ThrRecord *record, ThrStreamRow *row, ThrTaskFactKind kind)
{
  row->subject_pid = get_pid (record, THR_KEY_SUBJECT_PID, THR_PID_UNKNOWN);
  thr_sightings_add_fact (&self->sightings, kind, row->subject_pid, row->time, row->pid,
                          get_text (record, THR_KEY_SUBJECT_NAME));
}

static void
read_new_task (ThrStreamWriter *self, const ThrRecord *record, ThrStreamRow *row)
{
  gint64 flags = thr_record_get_int (record, record->type->keys[THR_KEY_DETAIL], 0);

  note_birth (self, record, row, flags & CLONE_THREAD_FLAG ? THR_FACT_NEW_THREAD : THR_FACT_NEW_PROCESS);
}

static void
read_fork (ThrStreamWriter *self, const ThrRecord *record, ThrStreamRow *row)
{
  see_named (self, record, FALSE, row->pid, row->time, THR_KEY_OWN_NAME, THR_KEY_OWN_PRIORITY);
  note_birth (self, record, row, THR_FACT_FORKED);
}

static void
read_rename (ThrStreamWriter *self, const ThrRecord *record, ThrStreamRow *row)
{
  /* Some kernels leave the pid out, as a task mostly renames itself. */
  row->subject_pid = get_pid (record, THR_KEY_SUBJECT_PID, row->pid);
  thr_sightings_add_fact (&self->sightings, THR_FACT_SEEN, row->subject_pid, row->time, THR_PID_UNKNOWN,
                          get_text (record, THR_KEY_DETAIL));
  thr_sightings_add_fact (&self->sightings, THR_FACT_RENAMED, row->subject_pid, row->time, THR_PID_UNKNOWN,
                          get_text (record, THR_KEY_SUBJECT_NAME));
}

static void
read_exec (ThrStreamWriter *self, const ThrRecord *record, ThrStreamRow *row)
{
  row->subject_pid = get_pid (record, THR_KEY_SUBJECT_PID, row->pid);
  thr_sightings_add_fact (&self->sightings, THR_FACT_EXECUTED, row->subject_pid, row->time,
                          get_pid (record, THR_KEY_DETAIL, THR_PID_UNKNOWN), THR_TEXT (""));
}

static void
read_free (ThrStreamWriter *self, const ThrRecord *record, ThrStreamRow *row)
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
read_print (ThrStreamWriter *self, const ThrRecord *record, ThrStreamRow *row)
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

/* One for each role but THR_ROLE_NONE. */
static const ThrRoleReader role_readers[THR_N_ROLES] = {
  [THR_ROLE_SWITCH] = read_switch,   [THR_ROLE_WAKING] = read_wake,     [THR_ROLE_WAKEUP] = read_wake,
  [THR_ROLE_WAKEUP_NEW] = read_wake, [THR_ROLE_MIGRATE] = read_queuing, [THR_ROLE_NEW_TASK] = read_new_task,
  [THR_ROLE_FORK] = read_fork,       [THR_ROLE_RENAME] = read_rename,   [THR_ROLE_EXEC] = read_exec,
  [THR_ROLE_EXIT] = read_subject,    [THR_ROLE_FREE] = read_free,       [THR_ROLE_PRINT] = read_print,
};

ThrStreamWriter *
thr_stream_writer_new (ThrBuilder *builder, const char *buffer_name, guint32 cpu_number)
{
  /* On cache lines of its own, as neighbours are written by other threads. */
  ThrStreamWriter *self = g_aligned_alloc0 (1, (sizeof *self + 63) / 64 * 64, 64);

  self->builder = builder;
  self->buffer_name = buffer_name;
  self->cpu_number = cpu_number;
  self->from = builder->assembly->from;
  self->to = builder->assembly->to;
  self->last_time = -1;
  self->gaps = g_array_new (FALSE, FALSE, sizeof (ThrGap));
  thr_sightings_init (&self->sightings, builder);
  return self;
}

void
thr_stream_writer_free (ThrStreamWriter *self)
{
  thr_stream_writer_stop_producer (self);
  thr_sightings_clear (&self->sightings);
  thr_region_clear (&self->rows);
  g_array_unref (self->gaps);
  g_aligned_free (self);
}

void
thr_stream_writer_set_producer (ThrStreamWriter *self,
                                ThrProducerFunc func,
                                gpointer data,
                                GDestroyNotify destroy)
{
  self->produce = func;
  self->producer_data = data;
  self->free_producer_data = destroy;
}

void
thr_stream_writer_stop_producer (ThrStreamWriter *self)
{
  if (self->free_producer_data != NULL)
    self->free_producer_data (self->producer_data);
  thr_stream_writer_set_producer (self, NULL, NULL, NULL);
}

static gboolean
grow_rows (ThrStreamWriter *self)
{
  GError *error = NULL;

  /* The region grows by half. */
  if (!thr_builder_claim_memory (self->builder, self->rows.capacity / 2))
    return FALSE;
  if (thr_region_reserve (&self->rows, (self->n_rows + 1) * sizeof (ThrStreamRow), &error))
    return TRUE;

  thr_assembly_stop (self->builder->assembly, self->builder, error);
  return FALSE;
}

static void
close_gap (ThrStreamWriter *self, ThrTime time)
{
  ThrGap *gap = &g_array_index (self->gaps, ThrGap, self->gaps->len - 1);

  gap->start = MIN (gap->start, time);
  gap->end = time;
  self->next_detail = 0;
}

void
thr_stream_writer_add (ThrStreamWriter *self, const ThrRecord *record, gint32 pid, guint64 locator)
{
  const ThrEventType *type = record->type;
  ThrStreamRow *row;
  ThrTime time;

  if (G_UNLIKELY ((self->n_rows + 1) * sizeof *row > self->rows.capacity) && !grow_rows (self))
    return;
  if (G_UNLIKELY (!thr_builder_shift_time (self->builder, record->time, &time)))
    self->n_times_out_of_range++;

  row = (ThrStreamRow *) self->rows.data + self->n_rows;
  row->time = time;
  row->locator = locator;
  row->pid = MAX (pid, THR_PID_UNKNOWN);
  row->subject_pid = THR_PID_UNKNOWN;
  row->type = type->id;
  row->detail = self->next_detail;

  if (G_UNLIKELY (self->next_detail != 0))
    close_gap (self, time);
  self->last_time = time;

  if (G_LIKELY (time >= self->from && time < self->to))
    {
      self->rows_are_unsorted |= self->n_rows > self->first_row && time < row[-1].time;
      self->n_rows++;
    }

  /* Even what is outside the range tells who the tasks are. */
  thr_sightings_see (&self->sightings, row->pid, time);
  if (type->role != THR_ROLE_NONE)
    role_readers[type->role](self, record, row);
}

void
thr_stream_writer_add_gap (ThrStreamWriter *self, guint64 n_lost)
{
  ThrGap gap = { .start = self->last_time, .end = -1 };
  ThrGap *open_gap;

  if (!thr_builder_claim_memory (self->builder, 2 * sizeof gap))
    return;

  if (self->next_detail == 0)
    g_array_append_val (self->gaps, gap);
  self->next_detail = THR_DETAIL_AFTER_GAP;

  open_gap = &g_array_index (self->gaps, ThrGap, self->gaps->len - 1);
  open_gap->n_lost += MIN (n_lost, G_MAXINT64 - open_gap->n_lost);
}

void
thr_stream_writer_add_task_hint (ThrStreamWriter *self, ThrTime time, gint32 pid, gint32 tgid, ThrText name)
{
  thr_builder_shift_time (self->builder, time, &time);
  thr_sightings_add_hint (&self->sightings, thr_pid_from_integer (pid), time, thr_pid_from_integer (tgid),
                          name);
}

static int
compare_rows (gconstpointer a, gconstpointer b, gpointer data)
{
  return THR_COMPARE (((const ThrStreamRow *) a)->time, ((const ThrStreamRow *) b)->time);
}

void
thr_stream_writer_fill (ThrStreamWriter *self, gsize n_wanted)
{
  GCancellable *cancellable = self->builder->assembly->cancellable;

  if (self->produce != NULL && self->first_row > 0 && self->n_rows - self->first_row < n_wanted)
    {
      ThrStreamRow *rows = self->rows.data;

      self->n_rows -= self->first_row;
      memmove (rows, rows + self->first_row, self->n_rows * sizeof *rows);
      self->first_row = 0;
    }

  while (self->produce != NULL && self->n_rows - self->first_row < n_wanted
         && !g_cancellable_is_cancelled (cancellable))
    {
      GError *error = NULL;
      ThrProducerStatus status = self->produce (self, self->producer_data, &error);

      if (status == THR_PRODUCER_FAILED)
        thr_assembly_stop (self->builder->assembly, self->builder, error);
      if (status != THR_PRODUCER_MORE)
        thr_stream_writer_stop_producer (self);
    }

  if (self->rows_are_unsorted && !g_cancellable_is_cancelled (cancellable))
    thr_sort_stable ((ThrStreamRow *) self->rows.data + self->first_row, self->n_rows - self->first_row,
                     sizeof (ThrStreamRow), compare_rows, NULL);
  self->rows_are_unsorted = FALSE;

  if (self->n_rows > 0)
    self->latest_row_time =
        MAX (self->latest_row_time, ((ThrStreamRow *) self->rows.data)[self->n_rows - 1].time);
}
