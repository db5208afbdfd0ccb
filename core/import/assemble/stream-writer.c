/* Keeps one stream's rows until the merge takes them. */

#include "core/import/assemble/stream-writer-private.h"

#include "core/base/compare.h"
#include "core/import/assemble/role-readers.h"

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
  if (thr_region_reserve (&self->rows, (self->n_rows + 1) * sizeof (ThrRow), &error))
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
  ThrRow *row;
  ThrTime time;

  if (G_UNLIKELY ((self->n_rows + 1) * sizeof *row > self->rows.capacity) && !grow_rows (self))
    return;
  if (G_UNLIKELY (!thr_builder_shift_time (self->builder, record->time, &time)))
    self->n_times_out_of_range++;

  row = (ThrRow *) self->rows.data + self->n_rows;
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
    thr_role_readers[type->role](self, record, row);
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
  return THR_COMPARE (((const ThrRow *) a)->time, ((const ThrRow *) b)->time);
}

void
thr_stream_writer_fill (ThrStreamWriter *self, gsize n_wanted)
{
  GCancellable *cancellable = self->builder->assembly->cancellable;

  if (self->produce != NULL && self->first_row > 0 && self->n_rows - self->first_row < n_wanted)
    {
      ThrRow *rows = self->rows.data;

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
    thr_sort_stable ((ThrRow *) self->rows.data + self->first_row, self->n_rows - self->first_row,
                     sizeof (ThrRow), compare_rows, NULL);
  self->rows_are_unsorted = FALSE;

  if (self->n_rows > 0)
    self->latest_row_time = MAX (self->latest_row_time, ((ThrRow *) self->rows.data)[self->n_rows - 1].time);
}
