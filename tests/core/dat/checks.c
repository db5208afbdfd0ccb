/* Helpers for the trace.dat tests. */

#include "tests/core/dat/checks.h"

#include <glib/gstdio.h>

ThrTrace *
thr_test_dat_try_load (GBytes *file, GError **error)
{
  g_autoptr (ThrInput) input = thr_input_new_from_bytes ("test.dat", file);
  g_autoptr (ThrLoader) loader = thr_loader_new ();

  thr_loader_add_input (loader, input, 0);
  return thr_loader_run (loader, NULL, error);
}

ThrTrace *
thr_test_dat_load (GBytes *file)
{
  g_autoptr (GError) error = NULL;
  ThrTrace *trace = thr_test_dat_try_load (file, &error);

  g_assert_no_error (error);
  return trace;
}

ThrTrace *
thr_test_dat_finish_and_load (ThrTestDat *dat)
{
  g_autoptr (GBytes) file = thr_test_dat_finish (dat);

  return thr_test_dat_load (file);
}

GBytes *
thr_test_dat_make (const ThrTestDatShape *shape, guint n_cpus, guint n_events)
{
  g_autoptr (ThrTestDat) dat = thr_test_dat_new (shape);

  thr_test_dat_fill (dat, "", n_cpus, n_events);
  return thr_test_dat_finish (dat);
}

static void
remove_file (gpointer path)
{
  g_unlink (path);
  g_free (path);
}

const char *
thr_test_dat_create_file (void)
{
  char *path = NULL;

  g_assert_true (g_close (g_file_open_tmp ("thresher-XXXXXX.dat", &path, NULL), NULL));
  g_test_queue_destroy (remove_file, path);
  return path;
}

void
thr_test_dat_save (GBytes *file, const char *path)
{
  gsize size = g_bytes_get_size (file);
  FILE *out = fopen (path, "w");

  g_assert_nonnull (out);
  g_assert_cmpuint (fwrite (g_bytes_get_data (file, NULL), 1, size, out), ==, size);
  g_assert_no_errno (fclose (out));
}

gint64
thr_test_dat_get_value (ThrRecordReader *reader, ThrEntryId entry)
{
  const ThrRecord *record = thr_record_reader_read (reader, entry);

  return thr_record_get_int (record, thr_event_type_find_field (record->type, "value"), -1);
}

void
thr_test_assert_message (const GPtrArray *messages, const char *pattern)
{
  for (guint i = 0; i < messages->len; i++)
    if (g_pattern_match_simple (pattern, g_ptr_array_index (messages, i)))
      return;

  for (guint i = 0; i < messages->len; i++)
    g_test_message ("Given: %s", (const char *) g_ptr_array_index (messages, i));
  g_error ("No message matches “%s”", pattern);
}

ThrTrace *
thr_test_crop_and_load (ThrTrace *trace, const ThrCrop *crop)
{
  const char *path = thr_test_dat_create_file ();
  g_autoptr (GError) error = NULL;
  ThrTrace *part;

  thr_crop_save (crop, trace, path, NULL, NULL, &error);
  g_assert_no_error (error);
  part = thr_load_file (path, NULL, &error);
  g_assert_no_error (error);
  return part;
}

void
thr_test_assert_gaps (const ThrTrace *trace, const char *expected)
{
  g_autoptr (GString) found = g_string_new (NULL);

  for (guint i = 0; i < trace->gaps->len; i++)
    {
      const ThrGap *gap = &g_array_index (trace->gaps, ThrGap, i);
      const ThrStream *stream = &trace->streams[gap->stream];

      g_string_append_printf (found, "%s%s%u:%" G_GINT64_FORMAT "-%" G_GINT64_FORMAT "/%" G_GUINT64_FORMAT,
                              i > 0 ? " " : "", trace->buffers[stream->buffer].name,
                              trace->cpus[stream->cpu].number, gap->start, gap->end, gap->n_lost);
    }
  g_assert_cmpstr (found->str, ==, expected);
}
