/* Formats pieces of the entries side by side, and writes them in order. */

#include "core/export/report.h"

#include "core/base/parallel.h"
#include "core/export/report-format.h"
#include "core/model/record-reader.h"

#define ENTRIES_PER_PIECE ((gsize) 16 << 10)

/* A few times what a piece of ordinary events takes. */
#define MAX_BUFFERED ((gsize) 16 << 20)

typedef struct
{
  ThrRecordReader *reader;
  ThrReportWriter writer;
} Worker;

typedef struct
{
  const ThrReportFormat *format;
  const ThrVisibility *visibility;
  const ThrBitmap *entries;
  GOutputStream *stream;
  ThrProgress *progress;
  GCancellable *cancellable;
  Worker **workers;

  /* Pieces are formatted at once, and take turns to write. */
  GMutex lock;
  GCond turn_changed;
  gsize turn;
  GError *error;
  gint has_failed;
} Report;

const ThrReportFormat *
thr_report_format_find (const char *name)
{
  const ThrReportFormat *formats[] = { &thr_report_text, &thr_report_csv, &thr_report_jsonl };

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (g_str_equal (formats[i]->name, name))
      return formats[i];
  return NULL;
}

static Worker *
worker_new (const ThrVisibility *visibility)
{
  Worker *worker = g_new (Worker, 1);

  worker->reader = thr_record_reader_new (visibility->trace);
  worker->writer =
      (ThrReportWriter){ visibility, visibility->trace, g_string_new (NULL), g_string_new (NULL) };
  return worker;
}

static void
worker_free (Worker *worker)
{
  thr_record_reader_free (worker->reader);
  g_string_free (worker->writer.output, TRUE);
  g_string_free (worker->writer.scratch, TRUE);
  g_free (worker);
}

/* Empties @output. The turn stays with @piece unless this is its end. */
static void
write_in_turn (Report *self, gsize piece, GString *output, gboolean is_end)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  while (self->turn != piece)
    g_cond_wait (&self->turn_changed, &self->lock);

  if (self->error == NULL
      && !g_output_stream_write_all (self->stream, output->str, output->len, NULL, self->cancellable,
                                     &self->error))
    g_atomic_int_set (&self->has_failed, TRUE);

  g_string_truncate (output, 0);
  self->turn += is_end;
  g_cond_broadcast (&self->turn_changed);
}

static void
write_piece (gsize piece, guint worker_index, gpointer data)
{
  Report *self = data;
  gsize length = self->visibility->trace->entries.length;
  gsize end = MIN ((piece + 1) * ENTRIES_PER_PIECE, length);
  Worker *worker;

  if (self->workers[worker_index] == NULL)
    self->workers[worker_index] = worker_new (self->visibility);
  worker = self->workers[worker_index];

  if (piece == 0 && self->format->append_header != NULL)
    self->format->append_header (&worker->writer);

  for (gsize entry = piece * ENTRIES_PER_PIECE; entry < end && !g_atomic_int_get (&self->has_failed); entry++)
    {
      if (self->entries == NULL || thr_bitmap_get (self->entries, entry))
        self->format->append_entry (&worker->writer, thr_record_reader_read (worker->reader, entry));
      if (G_UNLIKELY (worker->writer.output->len >= MAX_BUFFERED))
        write_in_turn (self, piece, worker->writer.output, FALSE);
    }

  write_in_turn (self, piece, worker->writer.output, TRUE);
  thr_progress_set (self->progress, end, length);
}

gboolean
thr_report_write (const ThrReportFormat *format,
                  const ThrVisibility *visibility,
                  const ThrBitmap *entries,
                  GOutputStream *stream,
                  ThrProgress *progress,
                  GCancellable *cancellable,
                  GError **error)
{
  g_autofree Worker **workers = g_new0 (Worker *, thr_parallel_count_workers ());
  Report self = { format, visibility, entries, stream, progress, cancellable, workers };
  gboolean finished;

  g_mutex_init (&self.lock);
  g_cond_init (&self.turn_changed);
  finished = thr_parallel_for (visibility->trace->entries.length / ENTRIES_PER_PIECE + 1, write_piece, &self,
                               cancellable, error);
  g_cond_clear (&self.turn_changed);
  g_mutex_clear (&self.lock);

  for (guint i = 0; i < thr_parallel_count_workers (); i++)
    g_clear_pointer (&workers[i], worker_free);

  if (self.error == NULL)
    return finished;
  g_propagate_error (finished ? error : NULL, self.error);
  return FALSE;
}
