/* Sound trace.dat files of every shape. */

#include "core/base/error.h"
#include "core/import/dat/dat-source.h"
#include "core/import/dat/last-boot.h"
#include "tests/core/dat/checks.h"

static void
assert_times (const ThrTrace *trace, const ThrTime *times, guint n_times)
{
  g_assert_cmpuint (trace->entries.length, ==, n_times);
  for (guint i = 0; i < n_times; i++)
    g_assert_cmpint (thr_trace_get_entry_time (trace, i), ==, times[i]);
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
      values[i] = next_value[thr_trace_get_entry_stream (trace, i)]++;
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
      const ThrStream *stream = &trace->streams[thr_trace_get_entry_stream (trace, streams[i].entry)];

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

/* CPU 0 has a page for each of the times 100 to 400, of which @flags say what was lost before:
 * '-' for nothing, '?' for no count, or a digit. CPU 1 has events at 50 and 450. */
static void
test_statistics (gconstpointer shape)
{
  static const struct
  {
    const char *flags, *statistics, *gaps;
  } cases[] = {
    { "----", "CPU: 0\nentries: 0\noverrun: 0\nread events: 4\n", "" },
    { "-3-4", "CPU: 0\noverrun: 7\nread events: 4\n", "0:100-200/3 0:300-400/4" },
    { "-3-4", "CPU: 0\noverrun: 5\nread events: 4\n", "0:100-200/3 0:300-400/4" },
    { "-?-4", "CPU: 0\noverrun: 9\nread events: 4\n", "0:100-200/5 0:300-400/4" },
    { "?1?-", "CPU: 0\noverrun: 9\nread events: 4\n", "0:50-100/0 0:100-200/1 0:200-300/8" },
    { "----", "CPU: 0\nentries: 4\noverrun: 9\nread events: 0\n", "0:50-100/9" },
    { "--2-", "CPU: 0\noverrun: 9\nread events: 4\n", "0:50-100/0 0:200-300/2 0:400-450/7" },
    { "----", "CPU: 0\nentries: 4\ndropped events: 6\nread events: 0\n", "0:400-450/6" },
    { "----", "CPU: 0\nentries: 3\ndropped events: 6\nread events: 0\n", "0:300-400/0 0:400-450/6" },
    { "----", "CPU: 0\ndropped events: 6\nread events: 4\n",
      "0:100-200/0 0:200-300/0 0:300-400/0 0:400-450/6" },
    { "----", "CPU: 0\nentries: 4\ncommit overrun: 2\n", "0:100-200/0 0:200-300/0 0:300-400/0 0:400-450/2" },
    { "----", "CPU: 5\ndropped events: 6\n", "5:50-450/6" },
    { "----", "\nBuffer: irqs\n\nCPU: 0\nentries: 1\ndropped events: 6\n", "irqs0:250-450/6" },
    { "----", "\nBuffer: absent\n\nCPU: 0\ndropped events: 6\n", "" },
    { "----", "dropped events: 6\nCPU: 99999999\noverrun: 1\nCPU: 0\noverrun: -1\n", "" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (ThrTestDat) dat = thr_test_dat_new (shape);
      g_autoptr (ThrTrace) trace = NULL;

      thr_test_dat_add_statistics (dat, cases[i].statistics);
      thr_test_dat_begin_cpu (dat, "", 0);
      for (guint page = 0; page < 4; page++)
        {
          if (cases[i].flags[page] != '-')
            thr_test_dat_lose_events (dat, MAX (g_ascii_digit_value (cases[i].flags[page]), 0));
          thr_test_dat_add_event (dat, 100 + 100 * page, page,
                                  ((const ThrTestDatShape *) shape)->page_size / 2);
        }
      thr_test_dat_begin_cpu (dat, "", 1);
      thr_test_dat_add_event (dat, 50, 0, 0);
      thr_test_dat_add_event (dat, 450, 0, 0);
      thr_test_dat_begin_cpu (dat, "irqs", 0);
      thr_test_dat_add_event (dat, 250, 0, 0);
      trace = thr_test_dat_finish_and_load (dat);

      g_assert_cmpuint (trace->entries.length, ==, 7);
      thr_test_assert_gaps (trace, cases[i].gaps);
    }
}

/* The pages count 7,542 of them. */
static void
test_recorded_overruns (void)
{
  g_autoptr (ThrTrace) trace =
      thr_load_file (g_test_get_filename (G_TEST_DIST, "data", "lost-no-symbols.dat", NULL), NULL, NULL);

  g_assert_cmpuint (thr_trace_count_lost_events (trace), ==, 2519 + 2592 + 1427 + 2260);
}

static void
test_narrowing (void)
{
  g_autoptr (ThrTestDat) dat = thr_test_dat_new (&thr_test_dat_v6);
  g_autoptr (ThrTrace) trace = NULL;

  thr_test_dat_add_statistics (dat, "# narrowed: tasks\n");
  thr_test_dat_add_statistics (dat, "\nBuffer: absent\n# narrowed: filter\n");
  thr_test_dat_fill (dat, "", 1, 3);
  trace = thr_test_dat_finish_and_load (dat);

  g_assert_cmpuint (((ThrSource *) trace->sources->pdata[0])->narrowing, ==,
                    THR_NARROWED_BY_TASK | THR_NARROWED_BY_FILTER);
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
test_clock_units (void)
{
  static const struct
  {
    const char *clock;
    ThrTime time; /* of the stamp 4096 */
    gboolean counts_ticks;
  } cases[] = {
    { "local", 4096 },       { "global", 4096 },        { "perf", 4096 },          { "mono", 4096 },
    { "mono_raw", 4096 },    { "boot", 4096 },          { "tai", 4096 },           { "uptime", 40960000000 },
    { "s390-tod", 1000 },    { "counter", 4096, TRUE }, { "x86-tsc", 4096, TRUE }, { "ppc-tb", 4096, TRUE },
    { "later", 4096, TRUE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (ThrTestDat) dat = thr_test_dat_new (&thr_test_dat_v6);
      g_autoptr (ThrTrace) trace = NULL;

      thr_test_dat_set_clock (dat, cases[i].clock);
      trace = load_at_times (dat, 4096, 8192);
      assert_times (trace, (ThrTime[]){ cases[i].time, 2 * cases[i].time }, 2);
      g_assert_cmpint (((ThrSource *) trace->sources->pdata[0])->counts_ticks, ==, cases[i].counts_ticks);
    }
}

/* TSC2NSEC halves the cycles, and leaves the instance alone. */
static void
test_instance_clock (void)
{
  g_autoptr (ThrTestDat) dat = thr_test_dat_new (&thr_test_dat_v7_plain);
  g_autoptr (ThrTrace) trace = NULL;

  thr_test_dat_add_option (dat, THR_DAT_ID_TSC_TO_NS);
  add_numbers (dat, 4, (gint64[]){ 1, 1, 0, 0 }, 4);
  thr_test_dat_set_clock (dat, "x86-tsc");
  thr_test_dat_begin_cpu (dat, "", 0);
  thr_test_dat_add_event (dat, 1000, 0, 0);
  thr_test_dat_set_clock (dat, "uptime");
  thr_test_dat_begin_cpu (dat, "slow", 0);
  thr_test_dat_add_event (dat, 3, 0, 0);
  trace = thr_test_dat_finish_and_load (dat);

  assert_times (trace, (ThrTime[]){ 500, 30000000 }, 2);
  thr_test_assert_message (trace->warnings, "*“slow” has the “uptime” clock and not “x86-tsc”*");
}

/* The kernel and the module "kept" were loaded elsewhere before the reboot, and "gone" only then. */
static ThrTrace *
load_last_boot (const char *info, gboolean with_this_boot)
{
  g_autoptr (ThrTestDat) dat = thr_test_dat_new (&thr_test_dat_v7_plain);

  thr_test_dat_set_text (dat, THR_DAT_ID_SYMBOLS,
                         "81000000 T _text\n81001000 T do_work\nc0200100 t kept_work\t[kept]\n"
                         "c0300000 d kept_data\t[kept]\nc0100000 t new_work\t[new]\n");
  thr_test_dat_set_text (dat, THR_DAT_ID_PRINTK_FORMATS, "0x81800000 : \"constant\"\n");
  thr_test_dat_set_text (dat, THR_DAT_ID_MODULES,
                         "new 4096 0 - Live 0xc0100000\nkept 8192 1 new, Live 0xc0200000 (O)\n");
  thr_test_dat_add_option (dat, THR_DAT_ID_LAST_BOOT);
  thr_test_dat_append_string (dat, info);

  thr_test_dat_begin_cpu (dat, "", 0);
  if (with_this_boot)
    thr_test_dat_add_event (dat, 100, 0, 0);
  thr_test_dat_begin_cpu (dat, "boot_map", 0);
  thr_test_dat_add_event (dat, 200, 0x92001008, 0);
  return thr_test_dat_finish_and_load (dat);
}

#define LAST_BOOT_INFO "boot_map:92000000\t[kernel]\nc0100000\tkept\nc0102000\tgone\n"

static void
test_last_boot (void)
{
  g_autoptr (ThrTrace) trace = load_last_boot (LAST_BOOT_INFO, FALSE);
  g_autoptr (ThrTrace) by_delta =
      load_last_boot ("boot_map:text delta:\t-285212672\ndata delta:\t0\n", FALSE);
  g_autoptr (ThrTrace) part = thr_test_crop_and_load (trace, &(ThrCrop){ 0, G_MAXINT64 });
  g_autoptr (GBytes) strings = NULL;
  const ThrSource *source = trace->sources->pdata[0];
  const char moved_string[] = "\x18\0\0\0"
                              "0x92800000 : \"constant\"\n";

  g_assert_cmpstr (thr_source_find_symbol (source, 0x92001008), ==, "do_work");
  g_assert_null (thr_source_find_symbol (source, 0x81001008));
  g_assert_cmpstr (thr_source_find_symbol (source, 0xc0100108), ==, "kept_work");
  g_assert_cmpstr (thr_source_find_symbol (source, 0xc0102008), ==, "[gone]");
  g_assert_cmpstr (thr_trace_get_entry_task_name (trace, 0), ==, THR_TASK_NO_NAME);

  strings = thr_dat_read_section_for_boot (thr_dat_source_from_source (source)->layout,
                                           THR_DAT_ID_PRINTK_FORMATS, NULL);
  g_assert_cmpmem (g_bytes_get_data (strings, NULL), g_bytes_get_size (strings), moved_string,
                   sizeof moved_string - 1);

  g_assert_cmpstr (thr_source_find_symbol (by_delta->sources->pdata[0], 0x92001008), ==, "do_work");
  g_assert_cmpstr (thr_source_find_symbol (part->sources->pdata[0], 0x92001008), ==, "do_work");
}

static void
test_two_boots (void)
{
  g_autoptr (ThrTrace) trace = load_last_boot (LAST_BOOT_INFO, TRUE);
  g_autoptr (ThrRecordReader) reader = thr_record_reader_new (trace);

  g_assert_cmpuint (trace->entries.length, ==, 2);
  g_assert_cmpstr (thr_source_find_symbol (thr_trace_get_entry_task (trace, 0)->source, 0x81001008), ==,
                   "do_work");
  g_assert_cmpstr (thr_source_find_symbol (thr_trace_get_entry_task (trace, 1)->source, 0x92001008), ==,
                   "do_work");
  g_assert_cmpstr (thr_trace_get_entry_task_name (trace, 0), ==, "worker");
  g_assert_cmpstr (thr_trace_get_entry_task_name (trace, 1), ==, THR_TASK_NO_NAME);
  g_assert_cmpint (thr_test_dat_get_value (reader, 1), ==, 0x92001008);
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
  g_assert_true (source->counts_ticks);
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
  thr_test_dat_add_for_shapes ("/dat/statistics", test_statistics);
  g_test_add_func ("/dat/recorded-overruns", test_recorded_overruns);
  g_test_add_func ("/dat/narrowing", test_narrowing);
  g_test_add_func ("/dat/clock-units", test_clock_units);
  g_test_add_func ("/dat/instance-clock", test_instance_clock);
  g_test_add_func ("/dat/last-boot", test_last_boot);
  g_test_add_func ("/dat/two-boots", test_two_boots);
  g_test_add_func ("/dat/many-cpus", test_many_cpus);
  g_test_add_func ("/dat/wide-stamps", test_wide_stamps);
  g_test_add_func ("/dat/time-out-of-range", test_time_out_of_range);
  g_test_add_func ("/dat/odd-options", test_odd_options);
  g_test_add_func ("/dat/event-without-format", test_event_without_format);
  g_test_add_func ("/dat/text-beside-events", test_text_beside_events);
  return g_test_run ();
}
