/* A cropped file holds the chosen entries, exactly as they were. */

#include "core/base/error.h"
#include "core/export/crop.h"
#include "core/export/report.h"
#include "core/import/dat/dat-source.h"
#include "core/session/loader.h"
#include "tests/core/dat/checks.h"

static void
describe (ThrTrace *trace, ThrRecordReader *reader, ThrEntryId entry, GString *text)
{
  const ThrRecord *record = thr_record_reader_read (reader, entry);
  const ThrStream *stream = &trace->streams[thr_trace_get_entry_stream (trace, entry)];

  g_string_printf (text, "%" G_GINT64_FORMAT " %s/%u %d %s %zu ", record->time,
                   trace->buffers[stream->buffer].name, trace->cpus[stream->cpu].number,
                   thr_trace_get_entry_task (trace, entry)->pid,
                   thr_trace_get_entry_type (trace, entry)->name, record->size);
  thr_record_append_info (record, text);
}

static void
assert_crop (ThrTrace *trace, const ThrCrop *crop)
{
  g_autoptr (ThrTrace) part = thr_test_crop_and_load (trace, crop);
  g_autoptr (ThrRecordReader) reader = thr_record_reader_new (trace);
  g_autoptr (ThrRecordReader) part_reader = thr_record_reader_new (part);
  g_autoptr (GString) expected = g_string_new (NULL);
  g_autoptr (GString) found = g_string_new (NULL);
  ThrEntryId next = 0;

  g_assert_cmpuint (part->entries.length, ==, thr_crop_count_entries (crop, trace));
  for (ThrEntryId entry = 0; entry < trace->entries.length; entry++)
    if (thr_trace_get_entry_time (trace, entry) >= crop->from
        && thr_trace_get_entry_time (trace, entry) < crop->to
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

  for (ThrEntryId entry = 0; entry < trace->entries.length; entry++)
    if (g_rand_int_range (random, 0, 7) == 0)
      thr_bitmap_set (entries, entry);
  thr_bitmap_index (entries);

  assert_crop (trace, &(ThrCrop){ G_MININT64, G_MAXINT64 });
  assert_crop (trace, &(ThrCrop){ thr_trace_get_entry_time (trace, trace->entries.length / 3),
                                  thr_trace_get_entry_time (trace, trace->entries.length / 2), entries });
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

  part = thr_test_crop_and_load (trace, &(ThrCrop){ 0, G_MAXINT64, entries });
  g_assert_cmpuint (thr_trace_find_gap_before (part, 0)->n_lost, ==, 2);
  g_assert_cmpuint (thr_trace_find_gap_before (part, 1)->n_lost, ==, 4 + 8);
  g_assert_cmpstr (thr_trace_get_entry_task_name (part, 0), ==, "worker");
}

static const ThrCrop whole = { G_MININT64, G_MAXINT64 };

/* CPU 1 has no event in the range, and CPU 2 has one before its loss. CPU 3 loses later. */
static void
test_open_losses (gconstpointer shape)
{
  const guint64 times_before[] = { 100, 250, 350 };
  g_autoptr (ThrTestDat) dat = thr_test_dat_new (shape);
  g_autoptr (ThrTrace) trace = NULL;
  g_autoptr (ThrTrace) part = NULL;

  thr_test_dat_begin_cpu (dat, "", 0);
  thr_test_dat_add_event (dat, 200, 0, 0);
  thr_test_dat_add_event (dat, 300, 0, 0);
  for (guint cpu = 1; cpu <= G_N_ELEMENTS (times_before); cpu++)
    {
      thr_test_dat_begin_cpu (dat, "", cpu);
      thr_test_dat_add_event (dat, times_before[cpu - 1], 0, 0);
      thr_test_dat_lose_events (dat, 10 * cpu);
      thr_test_dat_add_event (dat, 900, 0, 0);
    }
  trace = thr_test_dat_finish_and_load (dat);

  part = thr_test_crop_and_load (trace, &(ThrCrop){ 150, 320 });
  thr_test_assert_gaps (part, "1:200-300/10 2:250-300/20");
  g_assert_cmpuint (part->warnings->len, ==, 1);
}

/* They become flags in the part's pages, and are not counted again. */
static void
test_losses_of_statistics (void)
{
  g_autoptr (ThrTestDat) dat = thr_test_dat_new (&thr_test_dat_v7_plain);
  g_autoptr (ThrTrace) trace = NULL;
  g_autoptr (ThrTrace) part = NULL;

  thr_test_dat_add_statistics (dat, "CPU: 0\ndropped events: 7\nread events: 2\n# narrowed: cpus\n");
  thr_test_dat_begin_cpu (dat, "", 0);
  thr_test_dat_add_event (dat, 100, 0, 3000);
  thr_test_dat_add_event (dat, 200, 0, 3000);
  trace = thr_test_dat_finish_and_load (dat);

  part = thr_test_crop_and_load (trace, &whole);
  thr_test_assert_gaps (part, "0:100-200/0 0:200-200/7");
  g_assert_cmpuint (((ThrSource *) part->sources->pdata[0])->narrowing, ==, THR_NARROWED_BY_CPU);
}

static void
test_report_of_ticks_and_last_loss (void)
{
  g_autoptr (ThrTestDat) dat = thr_test_dat_new (&thr_test_dat_v7_plain);
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  g_autoptr (ThrTrace) trace = NULL;
  g_autoptr (ThrVisibility) visibility = NULL;

  thr_test_dat_set_clock (dat, "counter");
  thr_test_dat_add_statistics (dat, "CPU: 0\ndropped events: 7\n");
  thr_test_dat_begin_cpu (dat, "", 0);
  thr_test_dat_add_event (dat, 1234, 5, 0);
  trace = thr_test_dat_finish_and_load (dat);
  visibility = thr_visibility_new (trace, NULL, NULL, NULL);

  g_assert_true (
      thr_report_write (thr_report_format_find ("text"), visibility, NULL, stream, NULL, NULL, NULL));
  g_assert_true (g_output_stream_write_all (stream, "", 1, NULL, NULL, NULL));
  g_assert_true (g_pattern_match_simple ("* 1234: sample: *value=5\nCPU:0 [LOST 7 EVENTS]\n",
                                         g_memory_output_stream_get_data (G_MEMORY_OUTPUT_STREAM (stream))));
}

static void
test_clocks (void)
{
  static const struct
  {
    const char *clock, *offset, *clock_of_part;
  } cases[] = {
    { "uptime", NULL, "uptime" },  { "uptime", "5", "tsc2nsec" }, { "s390-tod", NULL, "tsc2nsec" },
    { "counter", "5", "counter" }, { "boot", "5", "boot" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (ThrTestDat) dat = thr_test_dat_new (&thr_test_dat_v7_plain);
      g_autoptr (ThrTrace) trace = NULL;
      g_autoptr (ThrTrace) part = NULL;
      const ThrSource *source;

      if (cases[i].offset != NULL)
        {
          thr_test_dat_add_option (dat, THR_DAT_ID_OFFSET);
          thr_test_dat_append_string (dat, cases[i].offset);
        }
      thr_test_dat_set_clock (dat, cases[i].clock);
      thr_test_dat_fill (dat, "", 1, 20);
      thr_test_dat_set_clock (dat, "mono");
      thr_test_dat_fill (dat, "other", 1, 20);
      trace = thr_test_dat_finish_and_load (dat);

      assert_crop (trace, &whole);
      part = thr_test_crop_and_load (trace, &whole);
      source = part->sources->pdata[0];
      g_assert_cmpstr (source->clock, ==, cases[i].clock_of_part);
      g_assert_cmpint (source->counts_ticks, ==, g_str_equal (cases[i].clock, "counter"));
    }
}

static void
assert_section (const ThrDatLayout *layout, ThrDatId id, const char *expected)
{
  g_autoptr (GBytes) contents = thr_dat_layout_read_section (layout, &layout->sections[id], NULL);

  g_assert_cmpmem (g_bytes_get_data (contents, NULL), g_bytes_get_size (contents), expected,
                   strlen (expected));
}

static void
test_later_metadata (void)
{
  const ThrDatId later_section = THR_DAT_FIRST_UNKNOWN_ID, later_option = THR_DAT_FIRST_UNKNOWN_ID + 1;
  g_autoptr (ThrTestDat) dat = thr_test_dat_new (&thr_test_dat_v7_zstd);
  g_autoptr (ThrTrace) trace = NULL;
  g_autoptr (ThrTrace) part = NULL;
  const ThrDatLayout *layout;

  thr_test_dat_set_text (dat, THR_DAT_ID_BTF, "types");
  thr_test_dat_set_text (dat, later_section, "news");
  thr_test_dat_add_option (dat, later_option);
  thr_test_dat_append_string (dat, "8 bytes");
  thr_test_dat_add_option (dat, 999);
  thr_test_dat_append_string (dat, "private");
  thr_test_dat_fill (dat, "", 1, 20);
  trace = thr_test_dat_finish_and_load (dat);

  part = thr_test_crop_and_load (trace, &whole);
  layout = thr_dat_source_from_source (part->sources->pdata[0])->layout;
  assert_section (layout, THR_DAT_ID_BTF, "types");
  assert_section (layout, later_section, "news");
  g_assert_cmpstr (thr_dat_option_get_text (thr_dat_layout_find_option (layout, later_option)).data, ==,
                   "8 bytes");
  g_assert_cmpstr (thr_dat_option_get_text (thr_dat_layout_find_option (layout, 999)).data, ==, "private");
  g_assert_cmpuint (part->warnings->len, ==, 0);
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
  thr_test_dat_add_for_shapes ("/crop/open-losses", test_open_losses);
  g_test_add_func ("/crop/losses-of-statistics", test_losses_of_statistics);
  g_test_add_func ("/crop/report-of-ticks-and-last-loss", test_report_of_ticks_and_last_loss);
  g_test_add_func ("/crop/clocks", test_clocks);
  g_test_add_func ("/crop/later-metadata", test_later_metadata);
  g_test_add_func ("/crop/nothing-left", test_nothing_left);
  return g_test_run ();
}
