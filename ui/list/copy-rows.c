/* Formats a range of rows off the main thread. */

#include "ui/list/copy-rows.h"

#include "core/model/record-reader.h"

typedef struct
{
  ThrVisibility *visibility;
  GArray *columns;
  ThrEntryId first, last;
} Request;

static void
request_free (gpointer data)
{
  Request *request = data;

  thr_visibility_unref (request->visibility);
  g_array_unref (request->columns);
  g_free (request);
}

static void
append_row (const Request *request, const ThrRecord *record, GString *text)
{
  for (guint i = 0; i < request->columns->len; i++)
    {
      thr_column_append (&g_array_index (request->columns, ThrColumn, i), request->visibility, record, text);
      g_string_append_c (text, i + 1 < request->columns->len ? '\t' : '\n');
    }
}

static void
format_rows (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Request *request = data;
  const ThrBitmap *listed = request->visibility->listed;
  g_autoptr (ThrRecordReader) reader = thr_record_reader_new (request->visibility->trace);
  ThrCopiedRows *rows = g_new0 (ThrCopiedRows, 1);
  guint32 first_row = thr_bitmap_rank (listed, request->first);

  rows->text = g_string_new (NULL);
  rows->n_asked = thr_bitmap_rank (listed, request->last + 1) - first_row;
  while (rows->n_copied < MIN (rows->n_asked, THR_COPY_MAX_ROWS) && rows->text->len < THR_COPY_MAX_BYTES
         && !g_cancellable_is_cancelled (cancellable))
    {
      ThrEntryId entry = thr_bitmap_select (listed, first_row + rows->n_copied++);

      append_row (request, thr_record_reader_read (reader, entry), rows->text);
    }

  g_task_return_pointer (task, rows, (GDestroyNotify) thr_copied_rows_free);
}

void
thr_copy_rows_async (ThrVisibility *visibility,
                     GArray *columns,
                     ThrEntryId first,
                     ThrEntryId last,
                     GCancellable *cancellable,
                     GAsyncReadyCallback callback,
                     gpointer data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, data);
  Request *request = g_new (Request, 1);

  *request = (Request){ thr_visibility_ref (visibility), g_array_ref (columns), first, last };
  g_task_set_task_data (task, request, request_free);
  g_task_run_in_thread (task, format_rows);
}

ThrCopiedRows *
thr_copy_rows_finish (GAsyncResult *result)
{
  return g_task_propagate_pointer (G_TASK (result), NULL);
}

void
thr_copied_rows_free (ThrCopiedRows *self)
{
  g_string_free (self->text, TRUE);
  g_free (self);
}
