/* A cropped file holds the chosen entries, exactly as they were. */

#include "core/base/error.h"
#include "core/export/crop.h"
#include "core/loader.h"
#include "tests/core/dat/checks.h"

static ThrTrace *
crop_and_load (ThrTrace *trace, const ThrCrop *crop)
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

static void
describe (ThrTrace *trace, ThrRecordReader *reader, ThrEntryId entry, GString *text)
{
  const ThrRecord *record = thr_record_reader_read (reader, entry);
  const ThrStream *stream = &trace->streams[trace->entries.stream[entry]];

  g_string_printf (text, "%" G_GINT64_FORMAT " %s/%u %d %s %zu ", record->time,
                   trace->buffers[stream->buffer].name, trace->cpus[stream->cpu].number,
                   thr_trace_get_entry_task (trace, entry)->pid,
                   thr_trace_get_entry_type (trace, entry)->name, record->size);
  thr_record_append_info (record, text);
}

static void
assert_crop (ThrTrace *trace, const ThrCrop *crop)
{
  g_autoptr (ThrTrace) part = crop_and_load (trace, crop);
  g_autoptr (ThrRecordReader) reader = thr_record_reader_new (trace);
  g_autoptr (ThrRecordReader) part_reader = thr_record_reader_new (part);
  g_autoptr (GString) expected = g_string_new (NULL);
  g_autoptr (GString) found = g_string_new (NULL);
  ThrEntryId next = 0;

  g_assert_cmpuint (part->entries.length, ==, thr_crop_count_entries (crop, trace));
  for (ThrEntryId entry = 0; entry < trace->entries.length; entry++)
    if (trace->entries.time[entry] >= crop->from && trace->entries.time[entry] < crop->to
        && (crop->entries == NULL || thr_bitmap_get (crop->entries, entry)))
      {
        describe (trace, reader, entry, expected);
        describe (part, part_reader, next++, found);
        g_assert_cmpstr (found->str, ==, expected->str);
      }
  g_assert_cmpuint (next, ==, part->entries.length);
}

static void
assert_crops (ThrTrace *trace)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (9);
  g_autoptr (ThrBitmap) entries = thr_bitmap_new (trace->entries.length);
  const ThrTime *times = trace->entries.time;

  for (ThrEntryId entry = 0; entry < trace->entries.length; entry++)
    if (g_rand_int_range (random, 0, 7) == 0)
      thr_bitmap_set (entries, entry);
  thr_bitmap_index (entries);

  assert_crop (trace, &(ThrCrop){ G_MININT64, G_MAXINT64 });
  assert_crop (trace,
               &(ThrCrop){ times[trace->entries.length / 3], times[trace->entries.length / 2], entries });
}

static void
test_shape (gconstpointer shape)
{
  g_autoptr (ThrTestDat) dat = thr_test_dat_new (shape);
  g_autoptr (ThrTrace) trace = NULL;

  thr_test_dat_fill (dat, "", 3, 2000);
  thr_test_dat_fill (dat, "other", 2, 500);
  thr_test_dat_add_option (dat, THR_DAT_ID_DATE);
  thr_test_dat_append_string (dat, "1700000000000000");
  trace = thr_test_dat_finish_and_load (dat);
  assert_crops (trace);
}

static void
test_real_file (gconstpointer name)
{
  g_autoptr (ThrTrace) trace =
      thr_load_file (g_test_get_filename (G_TEST_DIST, "data", name, NULL), NULL, NULL);

  assert_crops (trace);
}

/* Even when the event that followed them is left out. */
static void
test_losses (void)
{
  g_autoptr (ThrTestDat) dat = thr_test_dat_new (&thr_test_dat_v7_plain);
  g_autoptr (ThrBitmap) entries = thr_bitmap_new (5);
  g_autoptr (ThrTrace) trace = NULL;
  g_autoptr (ThrTrace) part = NULL;

  thr_test_dat_begin_cpu (dat, "", 2);
  for (guint i = 0; i < 5; i++)
    {
      thr_test_dat_lose_events (dat, 1u << i);
      thr_test_dat_add_event (dat, 1000 + i, i, 0);
    }
  trace = thr_test_dat_finish_and_load (dat);
  thr_bitmap_set (entries, 1);
  thr_bitmap_set (entries, 3);
  thr_bitmap_index (entries);

  part = crop_and_load (trace, &(ThrCrop){ 0, G_MAXINT64, entries });
  g_assert_cmpuint (thr_trace_find_gap_before (part, 0)->n_lost, ==, 2);
  g_assert_cmpuint (thr_trace_find_gap_before (part, 1)->n_lost, ==, 4 + 8);
  g_assert_cmpstr (thr_trace_get_entry_task_name (part, 0), ==, "worker");
}

static void
test_nothing_left (void)
{
  g_autoptr (GBytes) file = thr_test_dat_make (&thr_test_dat_v6, 1, 10);
  g_autoptr (ThrTrace) trace = thr_test_dat_load (file);
  g_autoptr (GError) error = NULL;

  g_assert_false (
      thr_crop_save (&(ThrCrop){ trace->end + 1, trace->start }, trace, "/dev/null", NULL, NULL, &error));
  g_assert_error (error, THR_ERROR, THR_ERROR_USAGE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  thr_test_dat_add_for_shapes ("/crop/shape", test_shape);
  g_test_add_data_func ("/crop/real/small", "small.dat", test_real_file);
  g_test_add_data_func ("/crop/real/instances", "instances-no-symbols.dat", test_real_file);
  g_test_add_data_func ("/crop/real/large-pages", "large-pages-no-symbols.dat", test_real_file);
  g_test_add_data_func ("/crop/real/lost", "lost-no-symbols.dat", test_real_file);
  g_test_add_func ("/crop/losses", test_losses);
  g_test_add_func ("/crop/nothing-left", test_nothing_left);
  return g_test_run ();
}
