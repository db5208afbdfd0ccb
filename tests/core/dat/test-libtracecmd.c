/* Compares every event with what libtracecmd reads. Files given as arguments are compared too. */

#include "tests/core/dat/checks.h"

#include <trace-cmd.h>

/* The library leaks the name of a clock as it opens some files. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#else
#define __lsan_disable()
#define __lsan_enable()
#endif

typedef struct tracecmd_input Oracle;

static Oracle *
open_buffer (Oracle *top, const char *name)
{
  for (int i = 0; i < tracecmd_buffer_instances (top); i++)
    if (g_str_equal (tracecmd_buffer_instance_name (top, i), name))
      return tracecmd_buffer_instance_handle (top, i);

  g_assert_cmpstr (name, ==, "");
  return top;
}

/* Returns how many events were lost before it. */
static guint64
compare_entry (ThrTrace *trace, const ThrRecord *record, Oracle *oracle)
{
  struct tep_record *expected = tracecmd_read_data (oracle, trace->cpus[record->cpu].number);
  struct tep_handle *tep = tracecmd_get_tep (oracle);
  guint64 n_lost;

  g_assert_nonnull (expected);
  g_assert_cmpint (record->time, ==, expected->ts);
  g_assert_cmpmem (record->data, record->size, expected->data, expected->size);
  g_assert_cmpint (trace->tasks[record->task].pid, ==, tep_data_pid (tep, expected));
  g_assert_cmpstr (record->type->name, ==, tep_find_event_by_record (tep, expected)->name);
  g_assert_cmpint ((thr_trace_get_entry_detail (trace, record->entry) & THR_DETAIL_AFTER_GAP) != 0, ==,
                   expected->missed_events != 0);

  n_lost = MAX (expected->missed_events, 0);
  if (n_lost > 0)
    g_assert_cmpuint (thr_trace_find_gap_before (trace, record->entry)->n_lost, ==, n_lost);
  tracecmd_free_record (expected);
  return n_lost;
}

static void
compare (gconstpointer path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (ThrTrace) trace = thr_load_file (path, NULL, &error);
  g_autoptr (ThrRecordReader) reader = NULL;
  g_autofree Oracle **oracles = NULL;
  guint64 n_lost = 0;
  Oracle *top;

  g_assert_no_error (error);

  g_assert_cmpuint (trace->entries.length, >, 0);
  g_assert_true (trace->warnings->len == 0 || trace->gaps->len > 0);

  __lsan_disable ();
  top = tracecmd_open (path, TRACECMD_FL_LOAD_NO_PLUGINS);
  g_assert_nonnull (top);
  oracles = g_new0 (Oracle *, trace->n_buffers);
  for (guint i = 0; i < trace->n_buffers; i++)
    oracles[i] = open_buffer (top, trace->buffers[i].name);
  __lsan_enable ();

  reader = thr_record_reader_new (trace);
  for (ThrEntryId entry = 0; entry < trace->entries.length; entry++)
    n_lost += compare_entry (trace, thr_record_reader_read (reader, entry),
                             oracles[trace->streams[thr_trace_get_entry_stream (trace, entry)].buffer]);

  /* The library knows only the counts in the pages, and not those of the statistics. */
  g_assert_cmpuint (thr_trace_count_lost_events (trace), >=, n_lost);

  for (guint i = 0; i < trace->n_buffers; i++)
    {
      for (int cpu = 0; cpu < tep_get_cpus (tracecmd_get_tep (top)); cpu++)
        g_assert_null (tracecmd_read_data (oracles[i], cpu));
      if (oracles[i] != top)
        tracecmd_close (oracles[i]);
    }
  tracecmd_close (top);
}

static void
test_recording (gconstpointer name)
{
  compare (thr_test_get_data_path (name));
}

static void
test_converted (gconstpointer version)
{
  g_autofree char *program = g_find_program_in_path ("trace-cmd");
  const char *path = thr_test_dat_create_file ();
  g_autoptr (GSubprocess) converter = NULL;

  if (program == NULL)
    {
      g_test_skip ("trace-cmd is not installed");
      return;
    }

  converter = g_subprocess_new (G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, NULL,
                                program, "convert", "--file-version", version, "--compression", "none", "-i",
                                thr_test_get_data_path ("instances-no-symbols.dat"), "-o", path, NULL);
  g_assert_true (g_subprocess_wait_check (converter, NULL, NULL));
  compare (path);
}

static void
compare_built (ThrTestDat *dat)
{
  g_autoptr (GBytes) file = thr_test_dat_finish (dat);
  const char *path = thr_test_dat_create_file ();

  thr_test_dat_save (file, path);
  compare (path);
}

/* This vouches for the tests' own writer as well. */
static void
test_built (gconstpointer data)
{
  ThrTestDatShape shape = *(const ThrTestDatShape *) data;
  g_autoptr (ThrTestDat) dat = NULL;

  /* The library is often built without zlib. */
  if (shape.compression == THR_PACKING_ZLIB)
    shape.compression = THR_PACKING_ZSTD;

  dat = thr_test_dat_new (&shape);
  thr_test_dat_fill (dat, "", 3, 3000);
  thr_test_dat_lose_events (dat, 12);
  thr_test_dat_add_event (dat, 100 * THR_NS_PER_SECOND, 0, 0);
  compare_built (dat);
}

/* CPU n has n + 1 samples, out of order, with events before, between and after them. */
static void
add_time_shift (ThrTestDat *dat, guint flags, guint n_cpus)
{
  thr_test_dat_add_option (dat, THR_DAT_ID_TIME_SHIFT);
  thr_test_dat_append_number (dat, 8, 1);
  thr_test_dat_append_number (dat, 4, flags);
  thr_test_dat_append_number (dat, 4, n_cpus);
  for (guint count = 1; count <= n_cpus; count++)
    {
      thr_test_dat_append_number (dat, 4, count);
      for (guint i = count; i > 0; i--)
        thr_test_dat_append_number (dat, 8, (1 + i) * THR_NS_PER_SECOND);
      for (guint i = count; i > 0; i--)
        thr_test_dat_append_number (dat, 8, (gint64) (i * i * 7001) - 30000);
      for (guint i = 0; i < count; i++)
        thr_test_dat_append_number (dat, 8, 3);
    }
  for (guint i = 0; i < n_cpus * (n_cpus + 1) / 2; i++)
    thr_test_dat_append_number (dat, 8, 1);
}

static void
test_time_options (void)
{
  for (guint flags = 0; flags <= 1; flags++)
    {
      g_autoptr (ThrTestDat) dat = thr_test_dat_new (&thr_test_dat_v7_plain);

      add_time_shift (dat, flags, 5);
      thr_test_dat_add_option (dat, THR_DAT_ID_TSC_TO_NS);
      thr_test_dat_append_number (dat, 4, 2000000001);
      thr_test_dat_append_number (dat, 4, 30);
      thr_test_dat_append_number (dat, 8, 12345);
      thr_test_dat_add_option (dat, THR_DAT_ID_DATE);
      thr_test_dat_append_string (dat, "0x6637339ce59d8");
      thr_test_dat_add_option (dat, THR_DAT_ID_OFFSET);
      thr_test_dat_append_string (dat, "-4321");
      thr_test_dat_fill (dat, "", 6, 1000);
      compare_built (dat);
    }
}

static void
add_file_test (const char *file, GTestDataFunc func)
{
  g_autofree char *name = g_path_get_basename (file);
  g_autofree char *path = g_strconcat (
      func == compare ? "/dat/libtracecmd/argument/" : "/dat/libtracecmd/recording/", name, NULL);

  g_test_add_data_func (path, file, func);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  add_file_test ("small.dat", test_recording);
  add_file_test ("instances-no-symbols.dat", test_recording);
  add_file_test ("large-pages-no-symbols.dat", test_recording);
  add_file_test ("lost-no-symbols.dat", test_recording);
  for (int i = 1; i < argc; i++)
    add_file_test (argv[i], compare);

  g_test_add_data_func ("/dat/libtracecmd/converted/v6", "6", test_converted);
  g_test_add_data_func ("/dat/libtracecmd/converted/v7", "7", test_converted);
  thr_test_dat_add_for_shapes ("/dat/libtracecmd/built", test_built);
  g_test_add_func ("/dat/libtracecmd/time-options", test_time_options);
  return g_test_run ();
}
