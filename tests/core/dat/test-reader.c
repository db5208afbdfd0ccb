/* Sound trace.dat files of every shape. */

#include "core/base/error.h"
#include "tests/core/dat/checks.h"

static void
assert_times (const ThrTrace *trace, const ThrTime *times, guint n_times)
{
  g_assert_cmpuint (trace->entries.length, ==, n_times);
  for (guint i = 0; i < n_times; i++)
    g_assert_cmpint (trace->entries.time[i], ==, times[i]);
}

static void
test_entries (gconstpointer shape)
{
  const ThrTime times[] = { 1000, 1000, 1500, 9000000000, 9000000700, 20000000005 };
  g_autoptr (ThrTestDat) dat = thr_test_dat_new (shape);
  g_autoptr (ThrTrace) trace = NULL;
  g_autoptr (ThrRecordReader) reader = NULL;

  thr_test_dat_begin_cpu (dat, "", 0);
  thr_test_dat_add_event (dat, times[0], 0, 0);
  thr_test_dat_add_event (dat, times[1], 1, 96);
  thr_test_dat_add_event (dat, times[2], 2, 3000);
  thr_test_dat_add_event (dat, times[3], 3, 0);
  thr_test_dat_add_discarded (dat, times[3] + 300);
  thr_test_dat_add_event (dat, times[4], 4, 0);
  thr_test_dat_add_stamp (dat, times[5] - 5);
  thr_test_dat_add_event (dat, times[5], 5, 0);
  trace = thr_test_dat_finish_and_load (dat);
  reader = thr_record_reader_new (trace);

  assert_times (trace, times, G_N_ELEMENTS (times));
  g_assert_cmpuint (trace->warnings->len + trace->notices->len, ==, 0);
  for (guint i = 0; i < trace->entries.length; i++)
    {
      g_assert_cmpint (thr_test_dat_get_value (reader, i), ==, i);
      g_assert_cmpstr (thr_trace_get_entry_type (trace, i)->system, ==, "test");
      g_assert_cmpint (thr_trace_get_entry_task (trace, i)->pid, ==, THR_TEST_DAT_PID);
      g_assert_cmpstr (thr_trace_get_entry_task_name (trace, i), ==, "worker");
    }
}

/* In order, backwards and at random, the same values come back. */
static void
assert_values_in_any_order (ThrTrace *trace)
{
  g_autoptr (ThrRecordReader) reader = thr_record_reader_new (trace);
  g_autofree gint64 *next_value = g_new0 (gint64, trace->n_streams);
  g_autofree gint64 *values = g_new0 (gint64, trace->entries.length);

  for (guint i = 0; i < trace->entries.length; i++)
    {
      values[i] = next_value[trace->entries.stream[i]]++;
      g_assert_cmpint (thr_test_dat_get_value (reader, i), ==, values[i]);
    }
  for (guint i = trace->entries.length; i-- > 0;)
    g_assert_cmpint (thr_test_dat_get_value (reader, i), ==, values[i]);
  for (guint i = 0; i < 500; i++)
    {
      ThrEntryId entry = g_test_rand_int_range (0, trace->entries.length);

      g_assert_cmpint (thr_test_dat_get_value (reader, entry), ==, values[entry]);
    }
}

static void
test_many_pages (gconstpointer shape)
{
  g_autoptr (GBytes) file = thr_test_dat_make (shape, 3, 12000);
  g_autoptr (ThrTrace) trace = thr_test_dat_load (file);

  g_assert_cmpuint (trace->entries.length, ==, 3 * 12000);
  g_assert_cmpuint (trace->warnings->len, ==, 0);
  assert_values_in_any_order (trace);
}

/* So the high halves of locators take no memory. */
static void
test_plain_locators_are_small (void)
{
  g_autoptr (GBytes) file = thr_test_dat_make (&thr_test_dat_v6, 3, 12000);
  g_autoptr (ThrTrace) trace = thr_test_dat_load (file);
  guint64 largest = 0;

  for (ThrEntryId entry = 0; entry < trace->entries.length; entry++)
    largest = MAX (largest, thr_entries_get_locator (&trace->entries, entry));
  g_assert_cmpuint (largest, >=, 12000);
  g_assert_cmpuint (largest, <, g_bytes_get_size (file) / 4);
}

static void
test_many_cpus (void)
{
  g_autoptr (GBytes) file = thr_test_dat_make (&thr_test_dat_v6, 300, 200);
  g_autoptr (ThrTrace) trace = thr_test_dat_load (file);

  g_assert_cmpuint (trace->n_cpus, ==, 300);
  g_assert_cmpuint (trace->entries.length, ==, 300 * 200);
  assert_values_in_any_order (trace);
}

static void
test_instances_and_sparse_cpus (gconstpointer shape)
{
  static const struct
  {
    const char *buffer;
    guint cpu;
    guint entry;
  } streams[] = { { "", 2, 1 }, { "", 70, 3 }, { "irqs", 0, 0 }, { "irqs", 2, 2 }, { "sched", 71, 4 } };
  g_autoptr (ThrTestDat) dat = thr_test_dat_new (shape);
  g_autoptr (ThrTrace) trace = NULL;
  g_autoptr (ThrRecordReader) reader = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (streams); i++)
    {
      thr_test_dat_begin_cpu (dat, streams[i].buffer, streams[i].cpu);
      thr_test_dat_add_event (dat, 500, i, 0);
    }
  trace = thr_test_dat_finish_and_load (dat);
  reader = thr_record_reader_new (trace);

  g_assert_cmpuint (trace->entries.length, ==, G_N_ELEMENTS (streams));
  g_assert_cmpuint (trace->n_cpus, ==, 4);
  g_assert_cmpuint (trace->warnings->len, ==, 0);
  for (guint i = 0; i < G_N_ELEMENTS (streams); i++)
    {
      const ThrStream *stream = &trace->streams[trace->entries.stream[streams[i].entry]];

      g_assert_cmpint (thr_test_dat_get_value (reader, streams[i].entry), ==, i);
      g_assert_cmpuint (trace->cpus[stream->cpu].number, ==, streams[i].cpu);
      g_assert_cmpstr (trace->buffers[stream->buffer].name, ==, streams[i].buffer);
    }
}

static void
test_lost_events (gconstpointer shape)
{
  g_autoptr (ThrTestDat) dat = thr_test_dat_new (shape);
  g_autoptr (ThrTrace) trace = NULL;

  thr_test_dat_begin_cpu (dat, "", 0);
  thr_test_dat_add_event (dat, 100, 0, 0);
  thr_test_dat_lose_events (dat, 77);
  thr_test_dat_add_event (dat, 200, 1, 0);
  thr_test_dat_lose_events (dat, 0);
  thr_test_dat_add_event (dat, 300, 2, 0);
  trace = thr_test_dat_finish_and_load (dat);

  g_assert_cmpuint (trace->entries.length, ==, 3);
  g_assert_cmpuint (trace->gaps->len, ==, 2);
  g_assert_cmpint (g_array_index (trace->gaps, ThrGap, 0).start, ==, 100);
  g_assert_cmpint (g_array_index (trace->gaps, ThrGap, 0).end, ==, 200);
  g_assert_cmpuint (thr_trace_count_lost_events (trace), ==, 77);
}

/* The tai clock is past the 59 bits that an absolute stamp holds. */
static void
test_wide_stamps (void)
{
  const ThrTime wrap = (ThrTime) 3 << 59;
  const ThrTime times[] = { wrap - 900, wrap - 500, wrap + 100 };
  g_autoptr (ThrTestDat) dat = thr_test_dat_new (&thr_test_dat_v6);
  g_autoptr (ThrTrace) trace = NULL;

  thr_test_dat_begin_cpu (dat, "", 0);
  for (guint i = 0; i < G_N_ELEMENTS (times); i++)
    {
      thr_test_dat_add_stamp (dat, times[i]);
      thr_test_dat_add_event (dat, times[i], i, 0);
    }
  trace = thr_test_dat_finish_and_load (dat);
  assert_times (trace, times, G_N_ELEMENTS (times));
}

static ThrTrace *
load_at_times (ThrTestDat *dat, guint64 first, guint64 second)
{
  thr_test_dat_begin_cpu (dat, "", 0);
  thr_test_dat_add_event (dat, first, 0, 0);
  thr_test_dat_add_event (dat, second, 1, 0);
  return thr_test_dat_finish_and_load (dat);
}

static void
add_numbers (ThrTestDat *dat, gsize size, const gint64 *numbers, guint count)
{
  for (guint i = 0; i < count; i++)
    thr_test_dat_append_number (dat, size, numbers[i]);
}

/* The options are written in the reverse of the order in which they apply. */
static void
test_time_options (gconstpointer shape)
{
  g_autoptr (ThrTestDat) dat = thr_test_dat_new (shape);
  g_autoptr (ThrTrace) trace = NULL;

  thr_test_dat_set_clock (dat, "x86-tsc");
  thr_test_dat_add_option (dat, THR_DAT_ID_OFFSET);
  thr_test_dat_append_string (dat, "-7");
  thr_test_dat_add_option (dat, THR_DAT_ID_DATE);
  thr_test_dat_append_string (dat, "0x10");

  /* Three quarters, with a product past 64 bits; then the offset that is not applied. */
  thr_test_dat_add_option (dat, THR_DAT_ID_TSC_TO_NS);
  add_numbers (dat, 4, (gint64[]){ 3u << 29, 31 }, 2);
  thr_test_dat_append_number (dat, 8, 999);

  /* The peer; interpolation, one CPU, two samples; times, offsets, scales of 2, and their fraction bits. */
  thr_test_dat_add_option (dat, THR_DAT_ID_TIME_SHIFT);
  thr_test_dat_append_number (dat, 8, 1);
  add_numbers (dat, 4, (gint64[]){ 1, 1, 2 }, 3);
  add_numbers (dat, 8, (gint64[]){ 1000, 1000 + 400000000000, 40, 440, 2LL << 48, 2LL << 48, 48, 48 }, 8);
  trace = load_at_times (dat, 1000, 1000 + 100000000000);

  assert_times (trace, (ThrTime[]){ 2040 * 3 / 4 + 15993, 200000002140 * 3 / 4 + 15993 }, 2);
  g_assert_cmpuint (trace->warnings->len + trace->notices->len, ==, 0);
}

static void
test_time_out_of_range (void)
{
  g_autoptr (ThrTestDat) dat = thr_test_dat_new (&thr_test_dat_v6);
  g_autoptr (ThrTrace) trace = NULL;

  thr_test_dat_add_option (dat, THR_DAT_ID_OFFSET);
  thr_test_dat_append_string (dat, "-150");
  trace = load_at_times (dat, 100, 200);

  assert_times (trace, (ThrTime[]){ 0, 50 }, 2);
  thr_test_assert_message (trace->warnings, "*CPU 0*out of range*");
}

static void
test_odd_options (void)
{
  g_autoptr (ThrTestDat) dat = thr_test_dat_new (&thr_test_dat_v6);
  g_autoptr (ThrTrace) trace = NULL;

  thr_test_dat_add_option (dat, THR_DAT_ID_CPU_COUNT);
  thr_test_dat_append_string (dat, "25412 20337\n19610 19610\n");
  thr_test_dat_add_option (dat, 999);
  thr_test_dat_add_option (dat, THR_DAT_ID_DATE);
  thr_test_dat_append_string (dat, "soon");
  thr_test_dat_add_option (dat, THR_DAT_ID_TIME_SHIFT);
  add_numbers (dat, 4, (gint64[]){ 0, 0, 0, 1, G_MAXUINT32 }, 5);
  trace = load_at_times (dat, 100, 200);

  assert_times (trace, (ThrTime[]){ 100, 200 }, 2);
  g_assert_cmpuint (trace->warnings->len, ==, 2);
  thr_test_assert_message (trace->warnings, "*DATE option is damaged*");
  thr_test_assert_message (trace->warnings, "*TIME_SHIFT option is damaged*");
}

static void
test_machine (gconstpointer shape)
{
  g_autoptr (ThrTestDat) dat = thr_test_dat_new (shape);
  g_autoptr (ThrTrace) trace = NULL;
  const ThrSource *source;

  thr_test_dat_set_clock (dat, "counter");
  thr_test_dat_add_option (dat, THR_DAT_ID_UNAME);
  thr_test_dat_append_string (dat, "Linux my board 6.1.0-rt5 armv7l");
  trace = load_at_times (dat, 1, 2);
  source = g_ptr_array_index (trace->sources, 0);

  g_assert_cmpstr (source->format, ==, "trace.dat");
  g_assert_cmpstr (source->kernel_release, ==, "6.1.0-rt5");
  g_assert_cmpstr (source->architecture, ==, "armv7l");
  g_assert_cmpstr (source->clock, ==, "counter");
  g_assert_cmpstr (thr_source_find_symbol (source, THR_TEST_DAT_SYMBOL + 8), ==, "do_work");
  thr_test_assert_message (trace->notices, "*“counter” clock does not count nanoseconds*");
}

static void
test_event_without_format (void)
{
  g_autoptr (ThrTestDat) dat = thr_test_dat_new (&thr_test_dat_v6);
  g_autoptr (GString) info = g_string_new (NULL);
  g_autoptr (ThrTrace) trace = NULL;
  g_autoptr (ThrRecordReader) reader = NULL;

  thr_test_dat_begin_cpu (dat, "", 0);
  thr_test_dat_add_event_with_id (dat, 100, 65535);
  trace = thr_test_dat_finish_and_load (dat);
  reader = thr_record_reader_new (trace);
  thr_record_append_info (thr_record_reader_read (reader, 0), info);

  g_assert_cmpstr (thr_trace_get_entry_type (trace, 0)->name, ==, "unknown_65535");
  g_assert_cmpstr (info->str, ==, "data={0,0,0,0,0,0,0,0}");
  thr_test_assert_message (trace->warnings, "*no format for 1 type*unknown_65535*");
}

static void
test_text_beside_events (void)
{
  g_autoptr (ThrTestDat) dat = thr_test_dat_new (&thr_test_dat_v7_zstd);
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) only_text = NULL;
  g_autoptr (ThrTrace) trace = NULL;

  thr_test_dat_add_option (dat, THR_DAT_ID_TEXT_BUFFER);
  only_text = thr_test_dat_finish (dat);
  g_assert_null (thr_test_dat_try_load (only_text, &error));
  g_assert_error (error, THR_ERROR, THR_ERROR_UNSUPPORTED);

  trace = load_at_times (dat, 1, 2);
  thr_test_assert_message (trace->notices, "*latency tracer*");
}

/* Recording again over a trace that is open. */
static void
test_overwritten (gconstpointer shape)
{
  g_autoptr (GBytes) file = thr_test_dat_make (shape, 2, 2000);
  const char *path = thr_test_dat_create_file ();
  g_autoptr (ThrTrace) trace = NULL;
  g_autoptr (ThrTestDat) dat = thr_test_dat_new (shape);
  g_autoptr (GPtrArray) replacements = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);

  thr_test_dat_begin_cpu (dat, "", 0);
  for (guint i = 0; i < 10000; i++)
    thr_test_dat_add_event_with_id (dat, 100 + i, THR_TEST_DAT_SAMPLE_ID + 1);
  g_ptr_array_add (replacements, thr_test_dat_finish (dat));
  g_ptr_array_add (replacements, g_bytes_new_static ("", 0));

  thr_test_dat_save (file, path);
  trace = thr_load_file (path, NULL, NULL);
  g_assert_cmpuint (trace->entries.length, ==, 4000);
  for (guint i = 0; i < replacements->len; i++)
    {
      g_autoptr (ThrRecordReader) reader = thr_record_reader_new (trace);
      g_autoptr (GString) info = g_string_new (NULL);

      thr_test_dat_save (g_ptr_array_index (replacements, i), path);
      g_assert_true (thr_trace_has_changed_files (trace));
      for (guint entry = 0; entry < trace->entries.length; entry++)
        {
          const ThrRecord *record = thr_record_reader_read (reader, entry);

          g_assert_null (record->data);
          thr_record_append_info (record, info);
        }
    }
  g_assert_cmpstr (thr_source_find_symbol (g_ptr_array_index (trace->sources, 0), THR_TEST_DAT_SYMBOL), ==,
                   "do_work");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  thr_test_dat_add_for_shapes ("/dat/entries", test_entries);
  thr_test_dat_add_for_shapes ("/dat/many-pages", test_many_pages);
  thr_test_dat_add_for_shapes ("/dat/instances-and-sparse-cpus", test_instances_and_sparse_cpus);
  thr_test_dat_add_for_shapes ("/dat/lost-events", test_lost_events);
  thr_test_dat_add_for_shapes ("/dat/time-options", test_time_options);
  thr_test_dat_add_for_shapes ("/dat/machine", test_machine);
  thr_test_dat_add_for_shapes ("/dat/overwritten", test_overwritten);
  g_test_add_func ("/dat/plain-locators-are-small", test_plain_locators_are_small);
  g_test_add_func ("/dat/many-cpus", test_many_cpus);
  g_test_add_func ("/dat/wide-stamps", test_wide_stamps);
  g_test_add_func ("/dat/time-out-of-range", test_time_out_of_range);
  g_test_add_func ("/dat/odd-options", test_odd_options);
  g_test_add_func ("/dat/event-without-format", test_event_without_format);
  g_test_add_func ("/dat/text-beside-events", test_text_beside_events);
  return g_test_run ();
}
