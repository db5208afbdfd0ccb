#include "core/import/assemble/stream-writer-private.h"

#include "core/base/compare.h"
#include "core/base/memory.h"
#include "core/model/marker.h"

#define CLONE_THREAD_FLAG 0x10000

ThrStreamWriter *
thr_stream_writer_new (ThrBuilder *builder, const char *buffer_name, guint32 cpu_number)
{
  /* On cache lines of its own, as neighbours are written by other threads. */
  ThrStreamWriter *self = g_aligned_alloc0 (1, (sizeof *self + 63) / 64 * 64, 64);

  self->builder = builder;
  self->buffer_name = buffer_name;
  self->cpu_number = cpu_number;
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
  g_clear_error (&self->error);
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

static inline void
read_subject (ThrStreamWriter *self, const ThrRecord *record, ThrRow *row)
{
  const ThrField *const *keys = record->type->keys;

  row->subject_pid = get_pid (record, THR_KEY_SUBJECT_PID, THR_PID_UNKNOWN);
  if (G_LIKELY (row->subject_pid != THR_PID_UNKNOWN))
    thr_sightings_see_named (&self->sightings, row->subject_pid, row->time, record,
                             keys[THR_KEY_SUBJECT_NAME], keys[THR_KEY_SUBJECT_PRIORITY]);
}

static void
read_switch (ThrStreamWriter *self, const ThrRecord *record, ThrRow *row)
{
  const ThrField *const *keys = record->type->keys;

  thr_sightings_see_named (&self->sightings, get_pid (record, THR_KEY_OWN_PID, row->pid), row->time, record,
                           keys[THR_KEY_OWN_NAME], keys[THR_KEY_OWN_PRIORITY]);
  read_subject (self, record, row);
  row->detail |= thr_record_get_leave_state (record);
  self->has_switches = TRUE;
}

static void
read_wake (ThrStreamWriter *self, const ThrRecord *record, ThrRow *row)
{
  read_subject (self, record, row);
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
  thr_sightings_see_named (&self->sightings, row->pid, row->time, record,
                           record->type->keys[THR_KEY_OWN_NAME], NULL);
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

static void (*const role_readers[THR_N_ROLES]) (ThrStreamWriter *self,
                                                const ThrRecord *record,
                                                ThrRow *row) = {
  [THR_ROLE_SWITCH] = read_switch,   [THR_ROLE_WAKING] = read_wake,     [THR_ROLE_WAKEUP] = read_wake,
  [THR_ROLE_WAKEUP_NEW] = read_wake, [THR_ROLE_MIGRATE] = read_subject, [THR_ROLE_NEW_TASK] = read_new_task,
  [THR_ROLE_FORK] = read_fork,       [THR_ROLE_RENAME] = read_rename,   [THR_ROLE_EXEC] = read_exec,
  [THR_ROLE_EXIT] = read_subject,    [THR_ROLE_FREE] = read_free,       [THR_ROLE_PRINT] = read_print,
};

static gboolean
grow_rows (ThrStreamWriter *self)
{
  /* A row is later copied into an entry, and the region grows by half. */
  return self->error == NULL && thr_memory_check (self->rows.capacity * 2, &self->error)
         && thr_region_reserve (&self->rows, (self->n_rows + 1) * sizeof (ThrRow), &self->error);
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
  const ThrAssembly *assembly = self->builder->assembly;
  ThrRow *row;
  ThrTime time;

  if (G_UNLIKELY ((self->n_rows + 1) * sizeof *row > self->rows.capacity) && !grow_rows (self))
    return;

  self->n_times_out_of_range += !thr_builder_shift_time (self->builder, record->time, &time);
  row = (ThrRow *) self->rows.data + self->n_rows;
  row->time = time;
  row->locator = locator;
  row->pid = MAX (pid, THR_PID_UNKNOWN);
  row->subject_pid = THR_PID_UNKNOWN;
  row->type = record->type->id;
  row->detail = self->next_detail;

  if (G_UNLIKELY (self->next_detail != 0))
    close_gap (self, time);
  self->last_time = time;

  /* Even what is outside the range tells who the tasks are. */
  thr_sightings_see (&self->sightings, row->pid, time);
  if (record->type->role != THR_ROLE_NONE)
    role_readers[record->type->role](self, record, row);

  if (G_UNLIKELY (time < assembly->from || time >= assembly->to))
    return;

  if (G_UNLIKELY (self->n_rows > self->first_row && time < row[-1].time))
    self->rows_are_unsorted = TRUE;
  self->n_rows++;
}

void
thr_stream_writer_add_gap (ThrStreamWriter *self, guint64 n_lost)
{
  ThrGap gap = { .start = self->last_time, .end = -1 };
  ThrGap *open_gap;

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
  return THR_COMPARE (((const ThrRow *) a)->time, ((const ThrRow *) b)->time);
}

void
thr_rows_sort (ThrRow *rows, gsize n_rows)
{
  thr_sort_stable (rows, n_rows, sizeof *rows, compare_rows, NULL);
}

void
thr_stream_writer_fill (ThrStreamWriter *self, gsize n_wanted, GCancellable *cancellable)
{
  if (self->produce != NULL && self->first_row > 0 && self->n_rows - self->first_row < n_wanted)
    {
      ThrRow *rows = self->rows.data;

      self->n_rows -= self->first_row;
      memmove (rows, rows + self->first_row, self->n_rows * sizeof *rows);
      self->first_row = 0;
    }

  while (self->produce != NULL && self->error == NULL && self->n_rows - self->first_row < n_wanted
         && !g_cancellable_is_cancelled (cancellable))
    {
      GError *error = NULL;
      ThrProducerStatus status = self->produce (self, self->producer_data, &error);

      if (error != NULL)
        g_propagate_error (self->error == NULL ? &self->error : NULL, error);
      if (status != THR_PRODUCER_MORE)
        thr_stream_writer_stop_producer (self);
    }

  if (self->rows_are_unsorted)
    thr_rows_sort ((ThrRow *) self->rows.data + self->first_row, self->n_rows - self->first_row);
  self->rows_are_unsorted = FALSE;
}
