/* Whole files: real recordings, detection, limits, and damage. */

#include "core/base/error.h"
#include "core/import/perfetto/perfetto-importer.h"
#include "core/model/record.h"
#include "tests/core/perfetto/proto.h"
#include "tests/support/test-trace.h"

#include <zstd.h>

#define MIB ((gsize) 1 << 20)

/* The figures are those of Google's protobuf library and Perfetto's trace processor. */
typedef struct
{
  const char *name;
  guint32 n_entries;
  ThrTime first, last; /* 0 if unchecked */
  const char *event;
  guint32 n_of_event;
  gint32 renamed_thread, its_process;
  gboolean has_gaps;
} Recording;

static const Recording recordings[] = {
  { "v49-generic.pftrace.zst", 26265, 53700079996, 57168721626, "hrtimer_expire_entry", 1854, 167, 164 },
  { "v49-lost-events.pftrace", 16766, 73568184842, 80620573922, "sched_switch", 3178, 264, 261, TRUE },
  { "v49-mono-raw-clock.pftrace", 15452, 0, 0, "sched_waking", 1637, 338, 335 },
  { "v58-generic-dense.pftrace.zst", 47260, 49912231791, 54600693831, "rcu_utilization", 12758, 168, 165 },
  { "v58-zstd.pftrace", 46543, 56812237256, 63576889056, "devfreq_frequency", 199, 188, 185 },
};

static guint32
count_events (const ThrTrace *trace, const char *name)
{
  guint32 count = 0;

  for (ThrEntryId entry = 0; entry < trace->entries.length; entry++)
    count += g_str_equal (thr_trace_get_entry_type (trace, entry)->name, name);
  return count;
}

static void
test_recording (gconstpointer data)
{
  const Recording *recording = data;
  g_autofree char *name = g_build_filename ("perfetto", recording->name, NULL);
  g_autoptr (ThrTrace) trace = thr_test_load (name);
  const ThrSource *source = g_ptr_array_index (trace->sources, 0);
  const ThrTask *task =
      &trace->tasks[thr_trace_find_task (trace, source, recording->renamed_thread, trace->end)];

  g_assert_cmpstr (source->format, ==, "perfetto");
  g_assert_cmpuint (trace->entries.length, ==, recording->n_entries);
  g_assert_cmpuint (count_events (trace, recording->event), ==, recording->n_of_event);
  g_assert_cmpint (trace->warnings->len > 0, ==, recording->has_gaps);
  g_assert_cmpstr (task->name, ==, "renamed-later");
  g_assert_cmpint (task->process->pid, ==, recording->its_process);
  if (recording->first != 0)
    {
      g_assert_cmpint (thr_trace_get_entry_time (trace, 0), ==, recording->first);
      g_assert_cmpint (thr_trace_get_entry_time (trace, trace->entries.length - 1), ==, recording->last);
    }
}

static void
test_text_is_not_taken (void)
{
  static const char *const texts[] = {
    "\n",
    "\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n",
    "\n# tracer: nop\n#\n# entries-in-buffer/entries-written: 1/1   #P:1\n",
    "\n                                 \n  bash-1 [000] 1.0: print: x\n",
    "\n\tPPPPPPPPP\n",
    "\n\r\r\n\x1c\x01\x01\x01M<+\x1a\x01\x01\x01\x01\xff\xff\xff\xff",
    "\ncpus=4",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    g_assert_false (thr_perfetto_file_probe (thr_text_from_string (texts[i])));
}

/* Packets of many sizes, up to several times the reader's window. */
static void
test_packets_cross_windows (void)
{
  g_autoptr (GString) file = g_string_new (NULL);
  g_autoptr (GBytes) bytes = NULL;
  g_autoptr (ThrTrace) trace = NULL;
  guint n_packets = 0;

  for (gsize size = 5 * MIB; size > 0; size = size * 2 / 5)
    {
      g_autofree char *padding = g_strnfill (size, 'x');

      g_string_append_printf (file, "1{ 1{ 99:'%s' 2{ 1:%u 2:7 24{ 1:1 } } } }", padding, n_packets++);
    }

  bytes = proto_encode (file->str, FALSE);
  trace = proto_load_bytes (bytes, NULL);
  g_assert_cmpuint (trace->entries.length, ==, n_packets);
  g_assert_cmpuint (trace->warnings->len, ==, 0);
}

static void
assert_refused (const char *file, ThrError code)
{
  g_autoptr (GBytes) bytes = proto_encode (file, FALSE);
  g_autoptr (GError) error = NULL;

  g_assert_null (proto_load_bytes (bytes, &error));
  g_assert_error (error, THR_ERROR, (int) code);
}

static void
test_growth_is_limited (void)
{
  g_autofree guint8 *zeros = g_malloc0 (MIB);
  g_autoptr (GString) file = g_string_new ("1{ 133{ <");
  guint8 frame[256];
  gsize size = ZSTD_compress (frame, sizeof frame, zeros, MIB, 1);

  g_assert_false (ZSTD_isError (size));
  for (guint n_frames = 0; n_frames < 2 * THR_PERFETTO_FREE_GROWTH_MIB; n_frames++)
    for (gsize i = 0; i < size; i++)
      g_string_append_printf (file, "%x ", frame[i]);
  assert_refused (g_string_append (file, "> } }")->str, THR_ERROR_LIMIT);
}

static void
test_machines_are_limited (void)
{
  g_autoptr (GString) file = g_string_new (NULL);

  for (guint machine = 0; machine < 100; machine++)
    g_string_append_printf (file, "1{ 98:%u }", machine);
  assert_refused (file->str, THR_ERROR_LIMIT);
}

static void
test_first_packet_cut (void)
{
  assert_refused ("<0a 7f 0a 70 08 01>", THR_ERROR_TRUNCATED);
}

/* A little of everything, so that a changed byte is likely to be one that matters. */
/* clang-format off */
static const char *const medley[] = {
  "1{ 6{ 2:6 1{ 1:5 2:10 } 1{ 1:6 2:1000 } 1{ 1:64 2:5 3:1 4:1000 } } 45{} 10:1 }",
  "1{ 45{ 1{ 3:'4.14.2' 4:'x86_64' } } } ",
  "1{ 1{ 1:1 5:4 6:5 7:9 4{ 5:'t' 5:'u' 1[10 10] 2[1 256] 3[5 6] 4[120 9] 6[0 1] 7[5 10] 8[9 9] 9[1 1] 10[9 9] 11[0 1] 12[1 9] }"
  "      2{ 1:11 2:5 236{ 1:5 2:'t' 3:'v' } } 2{ 1:12 2:5 58{ 1:1 2:1 } } 2{ 1:13 2:5 329{ 1:1 2[1 2 3] } } }"
  "   13:1 12{ 26{ 1:1 2:'worker' } } 10:2 }",
  "1{ 1{ 3:1 2{ 1:30 2:6 4{ 1:'u' 2:6 3:9 4:2 5:'t' 6:5 7:120 } } 2{ 1:31 2:5 3{ 2:'B|5|x' } }"
  "      2{ 1:32 2:5 327{ 1:'print' 2{ 1:'buf' 3:'a: b=1' } 2{ 1:'func' 5:1 } } } 2{ 1:33 2:5 65536{ 1:6 2:'n' } }"
  "      11{ 1:65536 3:'g' 2{ 1:'sched_switch' 2{ 1:'next_pid' 3:1 5:3 } 2{ 1:'next_comm' 3:2 5:9 } } } } 10:2 }",
  "1{ 2{ 1{ 1:5 2:2 3:'kworker/0-x' 9:1 } 2{ 1:6 2:'u' 3:5 } } 8:40 }",
  "1{ 7{ 11:600 10{ 1:'dsu' 2:45 } 1{ 1:2 2:3 } 2{ 1:1 2:1 } 3{ 1:1 5:7 } 15{ 1:'z' 2:4 } 16{ 1:0 2{ 1:'C1' 2:5 } } } 8:1 58:64 10:1 }",
  "1{ 9{ 1{ 1:5 3:2 10:-1 } } 8:41 }",
  "1{ 66{ 1:1 2:5 3:6 4:1 } 8:20 13:3 59{ 58:5 12{ 1{ 4:1 } } } 10:3"
  "   12{ 7{ 1:1 2[1 2] } 6{ 1:1 2:1 3:1 } 6{ 1:2 3:1 4:9 } 5{ 1:1 2:'f' } 19{ 1:1 2:1 7:1 } 17{ 1:1 2:'a' } } }",
  "1{ 61{ 1:'/a' 3{ 1:9 2{ 1:'g' } } } }",
  "1{ 34{ 1:1 2{ 3:1 } 6:'a/b' } }",
  "1{ 50zlib{ 1{ 1{ 2{ 1:50 2:5 24{ 1:1 } } } } } }",
  "1{ 133zstd{ 1{ 1{ 2{ 1:51 2:5 25{ 1:1 } } } } } }",
  NULL,
};
/* clang-format on */

static GBytes *
encode_medley (void)
{
  g_autofree char *text = g_strjoinv ("", (char **) medley);

  return proto_encode (text, FALSE);
}

static void
check_frame (ThrText function, gboolean in_kernel, gpointer data)
{
  g_assert_cmpuint (function.length, >, 0);
}

static void
read_everything (ThrTrace *trace)
{
  g_autoptr (ThrRecordReader) reader = thr_record_reader_new (trace);
  g_autoptr (GString) text = g_string_new (NULL);

  for (ThrEntryId entry = 0; entry < trace->entries.length; entry++)
    {
      const ThrRecord *record = thr_record_reader_read (reader, entry);

      g_assert_nonnull (record->data);
      g_assert_cmpint (record->time, >=, entry > 0 ? thr_trace_get_entry_time (trace, entry - 1) : 0);
      thr_record_append_info (record, text);
      thr_record_append_fields (record, text);
      thr_record_foreach_frame (record, check_frame, NULL);
    }
}

/* Only a cut between packets may pass without a word. */
static void
test_every_cut (void)
{
  g_autoptr (GBytes) whole = encode_medley ();
  gsize start = 0;

  for (const char *const *text = medley; *text != NULL; text++)
    {
      g_autoptr (GBytes) packet = proto_encode (*text, FALSE);

      for (gsize size = start + 1; size < start + g_bytes_get_size (packet); size++)
        {
          g_autoptr (GBytes) cut = g_bytes_new_from_bytes (whole, 0, size);
          g_autoptr (ThrTrace) trace = proto_load_bytes (cut, NULL);
          g_autofree char *warning = g_strdup_printf ("within the packet at byte %zu", start);

          g_assert_cmpint (trace != NULL, ==, start > 0);
          if (trace != NULL)
            proto_assert_message (trace->warnings, warning);
        }
      start += g_bytes_get_size (packet);
    }
}

static void
corrupt_and_load (GBytes *original, guint n_rounds, guint n_changes)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (4);
  gsize size = g_bytes_get_size (original);

  for (guint round = 0; round < n_rounds; round++)
    {
      guint8 *data = g_memdup2 (g_bytes_get_data (original, NULL), size);
      g_autoptr (GBytes) bytes = g_bytes_new_take (data, size);
      g_autoptr (GError) error = NULL;
      g_autoptr (ThrTrace) trace = NULL;

      for (guint i = 0; i <= round % n_changes; i++)
        data[g_rand_int_range (random, 0, (gint32) size)] ^=
            round % 2 ? g_rand_int (random) : 1u << g_rand_int_range (random, 0, 8);

      trace = proto_load_bytes (bytes, &error);
      g_assert_true ((trace != NULL) != (error != NULL));
      if (trace != NULL)
        read_everything (trace);
    }
}

static void
test_corrupt_medley (void)
{
  g_autoptr (GBytes) bytes = encode_medley ();

  corrupt_and_load (bytes, g_test_thorough () ? 100000 : 1500, 5);
}

static void
test_corrupt_recording (void)
{
  g_autoptr (GFile) file = g_file_new_for_path (thr_test_get_data_path ("perfetto/v49-lost-events.pftrace"));
  g_autoptr (GBytes) bytes = g_file_load_bytes (file, NULL, NULL, NULL);

  corrupt_and_load (bytes, g_test_thorough () ? 500 : 12, 200);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (recordings); i++)
    {
      g_autofree char *path = g_strconcat ("/perfetto/files/", recordings[i].name, NULL);

      g_test_add_data_func (path, &recordings[i], test_recording);
    }
  g_test_add_func ("/perfetto/files/text-is-not-taken", test_text_is_not_taken);
  g_test_add_func ("/perfetto/files/packets-cross-windows", test_packets_cross_windows);
  g_test_add_func ("/perfetto/files/growth-is-limited", test_growth_is_limited);
  g_test_add_func ("/perfetto/files/machines-are-limited", test_machines_are_limited);
  g_test_add_func ("/perfetto/files/first-packet-cut", test_first_packet_cut);
  g_test_add_func ("/perfetto/files/every-cut", test_every_cut);
  g_test_add_func ("/perfetto/files/corrupt-medley", test_corrupt_medley);
  g_test_add_func ("/perfetto/files/corrupt-recording", test_corrupt_recording);
  return g_test_run ();
}
