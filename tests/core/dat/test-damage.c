/* Cut, damaged and outsized trace.dat files. `-m slow` tries many more. */

#include "core/base/error.h"
#include "core/import/dat/block.h"
#include "tests/core/dat/checks.h"

#define N_CPUS 3
#define N_EVENTS 1500

/* A sound file, to do damage to. */
typedef struct
{
  GByteArray *bytes;
  ThrDatLayout *layout;
} Victim;

static Victim
victim_take (GBytes *file)
{
  g_autoptr (ThrInput) input = thr_input_new_from_bytes ("victim", file);
  Victim self = { .layout = thr_dat_layout_read (input, NULL, NULL) };

  g_assert_nonnull (self.layout);
  self.bytes = g_bytes_unref_to_array (file);
  return self;
}

static Victim
victim_make (const ThrTestDatShape *shape)
{
  return victim_take (thr_test_dat_make (shape, N_CPUS, N_EVENTS));
}

static Victim
victim_read (const char *name)
{
  g_autoptr (GFile) file = g_file_new_for_path (thr_test_get_data_path (name));

  return victim_take (g_file_load_bytes (file, NULL, NULL, NULL));
}

static void
victim_clear (Victim *self)
{
  g_byte_array_unref (self->bytes);
  thr_dat_layout_free (self->layout);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Victim, victim_clear)

static const ThrDatCpu *
victim_get_cpu (const Victim *self, guint buffer, guint cpu)
{
  return &g_array_index (((ThrDatBuffer *) g_ptr_array_index (self->layout->buffers, buffer))->cpus,
                         ThrDatCpu, cpu);
}

/* The victim must be little-endian. */
static void
victim_set (Victim *self, gsize offset, gsize size, guint64 value)
{
  value = GUINT64_TO_LE (value);
  memcpy (self->bytes->data + offset, &value, size);
}

static gsize
victim_find (const Victim *self, const char *text)
{
  const guint8 *found = memmem (self->bytes->data, self->bytes->len, text, strlen (text));

  g_assert_nonnull (found);
  return found - self->bytes->data;
}

static ThrTrace *
victim_try_load (const Victim *self, gsize size, GError **error)
{
  g_autoptr (GBytes) file = g_bytes_new (self->bytes->data, size);

  return thr_test_dat_try_load (file, error);
}

static ThrTrace *
victim_load (const Victim *self, gsize size)
{
  g_autoptr (GBytes) file = g_bytes_new (self->bytes->data, size);

  return thr_test_dat_load (file);
}

static void
assert_refused (const Victim *victim, gsize size, ThrError code, const char *pattern)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (victim_try_load (victim, size, &error));
  g_assert_error (error, THR_ERROR, (int) code);
  if (!g_pattern_match_simple (pattern, error->message))
    g_error ("“%s” does not match “%s”", error->message, pattern);
}

/* Of the plain page at @offset. */
static guint
count_events_in_page (const Victim *victim, gsize offset)
{
  ThrDatPage page = thr_dat_page_open (&victim->layout->page_format, victim->bytes->data + offset);
  ThrDatEvent event;
  guint count = 0;

  while (thr_dat_page_next (&page, &event))
    count++;
  return count;
}

static void
test_cut_in_last_cpu (gconstpointer data)
{
  const ThrTestDatShape *shape = data;
  guint n_events = N_EVENTS * (shape->page_size / 4096);
  g_auto (Victim) victim = victim_take (thr_test_dat_make (shape, N_CPUS, n_events));
  const ThrDatCpu *last = victim_get_cpu (&victim, 0, N_CPUS - 1);
  g_autoptr (ThrTrace) trace = victim_load (&victim, last->offset + last->size - 10);
  g_autoptr (ThrRecordReader) reader = thr_record_reader_new (trace);
  guint next_value[N_CPUS] = { 0 };

  g_assert_cmpuint (trace->n_cpus, ==, N_CPUS);
  for (ThrEntryId entry = 0; entry < trace->entries.length; entry++)
    g_assert_cmpint (thr_test_dat_get_value (reader, entry), ==,
                     next_value[thr_trace_get_entry_cpu (trace, entry)]++);

  /* Only the last page is lost, or the last chunk, which is at most a third. */
  g_assert_cmpuint (next_value[0], ==, n_events);
  g_assert_cmpuint (next_value[1], ==, n_events);
  g_assert_cmpuint (next_value[2], <, n_events);
  g_assert_cmpuint (next_value[2], >, n_events * 2 / 3);
  if (shape->compression == THR_PACKING_NONE)
    g_assert_cmpuint (n_events - next_value[2], ==,
                      count_events_in_page (&victim, last->offset + last->size - shape->page_size));

  thr_test_assert_message (trace->warnings, "*The file ends at byte*");
  thr_test_assert_message (trace->warnings, "*events of CPU 2 are missing*");
  if (shape->version == 7)
    thr_test_assert_message (trace->warnings, "*CPU numbers are inferred*");
}

static void
test_cut_before_cpus (void)
{
  g_auto (Victim) victim = victim_make (&thr_test_dat_v6);
  g_autoptr (ThrTrace) trace = victim_load (&victim, victim_get_cpu (&victim, 0, 1)->offset);

  g_assert_cmpuint (trace->entries.length, ==, N_EVENTS);
  thr_test_assert_message (trace->warnings, "*all events of CPU 1 and 1 more CPU are missing");
}

static void
test_cut_in_formats (gconstpointer shape)
{
  g_auto (Victim) victim = victim_make (shape);

  assert_refused (&victim, victim.layout->sections[THR_DAT_ID_EVENT_FORMATS].offset + 50, THR_ERROR_TRUNCATED,
                  "*test.dat*ends at byte *should have * at byte * (event formats)");
}

/* Only the chain of sections leads to the events, through BTF and one that is not known. */
static void
test_cut_after_later_sections (void)
{
  g_autoptr (ThrTestDat) dat = thr_test_dat_new (&thr_test_dat_v7_zstd);
  g_autoptr (GBytes) file = NULL;
  g_autoptr (GBytes) start = NULL;
  g_autoptr (ThrTrace) trace = NULL;

  thr_test_dat_set_text (dat, THR_DAT_ID_BTF, "types");
  thr_test_dat_set_text (dat, THR_DAT_FIRST_UNKNOWN_ID, "news");
  thr_test_dat_fill (dat, "", 1, 20);
  file = thr_test_dat_finish (dat);
  start = g_bytes_new_from_bytes (file, 0, g_bytes_get_size (file) - 80);
  trace = thr_test_dat_load (start);

  g_assert_cmpuint (trace->entries.length, ==, 20);
  thr_test_assert_message (trace->warnings, "*CPU numbers are inferred*");
}

static void
test_cut_instance (void)
{
  g_auto (Victim) victim = victim_read ("instances-no-symbols.dat");
  g_autoptr (ThrTrace) whole = victim_load (&victim, victim.bytes->len);
  g_autoptr (ThrTrace) trace = victim_load (&victim, victim_get_cpu (&victim, 2, 3)->offset + 100);

  g_assert_cmpuint (trace->entries.length, ==,
                    whole->entries.length - whole->streams[whole->n_streams - 1].n_entries);
  thr_test_assert_message (trace->warnings, "*CPU 3 of instance “sched” are missing*");
}

/* A recorder that is killed leaves no size in its section of events, and no link to more options. */
static void
test_killed_recorder (gconstpointer shape)
{
  g_auto (Victim) victim = victim_make (shape);
  const ThrDatSection *names = &victim.layout->sections[THR_DAT_ID_COMMAND_LINES];
  gsize options = names->offset + names->size;
  gsize events = options + 16 + thr_load_u64 (victim.bytes->data + options + 8, FALSE);
  g_autoptr (ThrTrace) trace = NULL;

  victim_set (&victim, events - 8, 8, 0);
  victim_set (&victim, events + 8, 8, 0);
  trace = victim_load (&victim, victim_get_cpu (&victim, 0, 2)->offset);

  g_assert_cmpuint (trace->entries.length, ==, 2 * N_EVENTS);
  g_assert_cmpuint (((ThrSource *) trace->sources->pdata[0])->narrowing, ==, THR_NARROWED_BY_CPU);
  thr_test_assert_message (trace->warnings, "*CPU numbers are inferred*");
}

static void
test_endless_statistics (void)
{
  g_autoptr (ThrTestDat) dat = thr_test_dat_new (&thr_test_dat_v6);
  g_autofree char *lines = g_strnfill ((1 << 20) + 1, '\n');
  g_autoptr (GBytes) file = NULL;
  g_autoptr (GError) error = NULL;

  thr_test_dat_add_statistics (dat, lines);
  thr_test_dat_fill (dat, "", 1, 1);
  file = thr_test_dat_finish (dat);
  g_assert_null (thr_test_dat_try_load (file, &error));
  g_assert_error (error, THR_ERROR, THR_ERROR_LIMIT);
}

static void
test_damaged_pages (void)
{
  g_auto (Victim) victim = victim_make (&thr_test_dat_v6);
  gsize too_long = victim_get_cpu (&victim, 0, 1)->offset + 4096;
  gsize zeroed = too_long + 2 * 4096;
  guint n_missing = count_events_in_page (&victim, too_long) + count_events_in_page (&victim, zeroed);
  g_autofree char *pattern = g_strdup_printf ("*CPU 1 *damage in 2 places, the first at byte %zu", too_long);
  g_autoptr (ThrTrace) trace = NULL;

  victim_set (&victim, too_long + 8, 8, 4081);
  memset (victim.bytes->data + zeroed, 0, 4096);
  trace = victim_load (&victim, victim.bytes->len);

  g_assert_cmpuint (trace->entries.length, ==, N_CPUS * N_EVENTS - n_missing);
  g_assert_cmpuint (trace->gaps->len, ==, 2);
  thr_test_assert_message (trace->warnings, pattern);
}

static void
test_damaged_chunk (void)
{
  g_auto (Victim) victim = victim_make (&thr_test_dat_v7_zstd);
  gsize chunk = victim_get_cpu (&victim, 0, 0)->offset + THR_DAT_CHUNK_COUNT_SIZE;
  g_autoptr (ThrTrace) trace = NULL;

  victim_set (&victim, chunk + THR_DAT_CHUNK_HEADER_SIZE, 4, 0);
  trace = victim_load (&victim, victim.bytes->len);

  g_assert_cmpuint (trace->cpus[0].n_entries, <, N_EVENTS);
  g_assert_cmpuint (trace->cpus[0].n_entries, >, N_EVENTS * 2 / 3);
  g_assert_cmpuint (trace->cpus[1].n_entries, ==, N_EVENTS);
  thr_test_assert_message (trace->warnings, "*CPU 0 *damage in 1 place*");
}

/* None of these costs an event. */
static void
test_damaged_headers (void)
{
  static const struct
  {
    const ThrTestDatShape *shape;
    ThrDatId section; /* that the offset counts from; OPTIONS is the start of the file */
    gsize offset;
    const char *pattern;
  } cases[] = {
    { &thr_test_dat_v6, THR_DAT_ID_OPTIONS, 14, "*page size*damaged*" },
    { &thr_test_dat_v6, THR_DAT_ID_SYMBOLS, 0, "*(symbol table)*" },
    { &thr_test_dat_v6, THR_DAT_ID_EVENT_FORMATS, 0, "*damaged*(event formats)*" },
    { &thr_test_dat_v7_zstd, THR_DAT_ID_OPTIONS, 24, "*damaged*(list of options)*" },
    { &thr_test_dat_v7_zstd, THR_DAT_ID_EVENT_FORMATS, 4, "*(event formats)*past the limit*" },
    { &thr_test_dat_v7_zstd, THR_DAT_ID_SYMBOLS, 8, "*damaged*(symbol table). Functions are shown by*" },
    { &thr_test_dat_v7_zstd, THR_DAT_ID_COMMAND_LINES, 8, "*damaged*(saved task names)*" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (Victim) victim = victim_make (cases[i].shape);
      g_autoptr (ThrTrace) trace = NULL;

      victim_set (&victim, victim.layout->sections[cases[i].section].offset + cases[i].offset, 4, 0xfffffff0);
      trace = victim_load (&victim, victim.bytes->len);
      g_assert_cmpuint (trace->entries.length, ==, N_CPUS * N_EVENTS);
      thr_test_assert_message (trace->warnings, cases[i].pattern);
    }
}

static void
test_options_in_a_loop (void)
{
  g_auto (Victim) victim = victim_make (&thr_test_dat_v7_plain);
  gsize strings = victim_find (&victim, "section") - 1 - 16;
  g_autoptr (ThrTrace) trace = NULL;

  victim_set (&victim, strings - 8, 8, thr_load_u64 (victim.bytes->data + 24, FALSE));
  trace = victim_load (&victim, victim.bytes->len);

  g_assert_cmpuint (trace->entries.length, ==, N_CPUS * N_EVENTS);
  thr_test_assert_message (trace->warnings, "*damaged*(list of options)*");
}

static void
test_overlapping_cpus (void)
{
  g_auto (Victim) victim = victim_make (&thr_test_dat_v6);
  gsize table = victim_find (&victim, "flyrecord") + sizeof "flyrecord";
  g_autoptr (ThrTrace) trace = NULL;

  victim_set (&victim, table + 8, 8, G_MAXUINT64);
  victim_set (&victim, table + 2 * 16, 8, victim_get_cpu (&victim, 0, 1)->offset);
  trace = victim_load (&victim, victim.bytes->len);

  g_assert_cmpuint (trace->entries.length, ==, 2 * N_EVENTS);
  thr_test_assert_message (trace->warnings, "*both CPU 0 and CPU 1*");
  thr_test_assert_message (trace->warnings, "*both CPU 1 and CPU 2*");
}

/* Pages that seem twice as large would hide every other one. */
static void
test_doubled_page_size (void)
{
  g_auto (Victim) victim = victim_make (&thr_test_dat_v6);
  g_autoptr (ThrTrace) trace = NULL;

  victim_set (&victim, 14, 4, 8192);
  trace = victim_load (&victim, victim.bytes->len);

  g_assert_cmpuint (trace->entries.length, ==, N_CPUS * N_EVENTS);
  thr_test_assert_message (trace->warnings, "*page size*");
}

static void
test_refusals (void)
{
  g_auto (Victim) v6 = victim_make (&thr_test_dat_v6);
  g_auto (Victim) v7 = victim_make (&thr_test_dat_v7_zstd);

  memcpy (v6.bytes->data + victim_find (&v6, "flyrecord"), "latency  ", 10);
  assert_refused (&v6, v6.bytes->len, THR_ERROR_UNSUPPORTED, "*latency tracer*");
  victim_set (&v6, victim_find (&v6, "options  ") - 4, 4, 1000000);
  assert_refused (&v6, v6.bytes->len, THR_ERROR_LIMIT, "*count of CPUs at byte * is 1000000*");
  v6.bytes->data[10] = '8';
  assert_refused (&v6, v6.bytes->len, THR_ERROR_UNSUPPORTED, "*version at byte 10 is “8”*");

  memcpy (v7.bytes->data + victim_find (&v7, "zstd"), "lzma", 5);
  assert_refused (&v7, v7.bytes->len, THR_ERROR_UNSUPPORTED, "*byte 18 is “lzma”*");
}

/* Each chunk of this small file claims as much as a chunk may hold. */
static void
test_growth (void)
{
  g_auto (Victim) victim = victim_make (&thr_test_dat_v7_zstd);

  for (guint i = 0; i < N_CPUS; i++)
    {
      const ThrDatCpu *cpu = victim_get_cpu (&victim, 0, i);
      ThrDatChunk chunk = { .end = cpu->offset + THR_DAT_CHUNK_COUNT_SIZE };

      while (chunk.end < cpu->offset + cpu->size
             && thr_dat_chunk_read_header (&chunk, victim.layout, chunk.end))
        victim_set (&victim, chunk.offset + 4, 4, THR_DAT_MAX_CHUNK_SIZE);
    }
  assert_refused (&victim, victim.bytes->len, THR_ERROR_LIMIT, "*decompress to more than*");
}

/* It is refused with a reason, or every entry can be shown. Returns whether either tells of a fault. */
static gboolean
use_fully (const Victim *victim, gsize size)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (ThrTrace) trace = victim_try_load (victim, size, &error);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (ThrRecordReader) reader = NULL;

  if (trace == NULL)
    {
      g_assert_true (error->domain == THR_ERROR);
      return TRUE;
    }

  reader = thr_record_reader_new (trace);
  for (ThrEntryId entry = 0; entry < trace->entries.length; entry++)
    {
      const ThrRecord *record = thr_record_reader_read (reader, entry);

      g_assert_nonnull (record->data);
      g_assert_true (entry == 0 || thr_trace_get_entry_time (trace, entry - 1) <= record->time);
      thr_record_append_info (record, g_string_truncate (text, 0));
      thr_record_append_flags (record, text);
    }
  return trace->warnings->len > 0;
}

/* The tables are a small part of a file, so aim at both its ends as often as anywhere. */
static gsize
pick_offset (GRand *rand, gsize size)
{
  gsize near = g_rand_int_range (rand, 0, 1400);

  switch (g_rand_int_range (rand, 0, 3))
    {
    case 0:
      return near;
    case 1:
      return size - 1 - near / 7;
    default:
      return g_rand_int_range (rand, 0, size);
    }
}

static void
cut_and_corrupt (Victim *victim, guint n_rounds)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (g_test_slow () ? g_test_rand_int () : 1);
  gsize size = victim->bytes->len;
  g_autofree guint8 *original = g_memdup2 (victim->bytes->data, size);

  g_assert_false (use_fully (victim, size));
  for (guint round = 0; round < n_rounds * (g_test_slow () ? 20 : 1); round++)
    {
      gsize cut = pick_offset (rand, size);

      /* Less than the magic number is no trace.dat. */
      if (cut >= strlen (THR_DAT_MAGIC) && !use_fully (victim, cut))
        g_error ("No warning for a cut at byte %zu of %zu", cut, size);

      for (guint i = g_rand_int_range (rand, 1, 6); i > 0; i--)
        {
          const guint8 values[] = { 0, 0xff, 0x80, g_rand_int (rand) };
          gsize offset = MAX (pick_offset (rand, size), strlen (THR_DAT_MAGIC));
          gsize length = g_rand_boolean (rand) ? 1 : 8;

          memset (victim->bytes->data + offset, values[g_rand_int (rand) % 4], MIN (length, size - offset));
        }
      use_fully (victim, round % 4 == 0 ? cut : size);
      memcpy (victim->bytes->data, original, size);
    }
}

static void
test_random_built (gconstpointer shape)
{
  g_autoptr (ThrTestDat) dat = thr_test_dat_new (shape);
  g_auto (Victim) victim = { 0 };

  thr_test_dat_fill (dat, "", 2, 400);
  thr_test_dat_fill (dat, "second", 2, 50);
  victim = victim_take (thr_test_dat_finish (dat));
  cut_and_corrupt (&victim, 60);
}

static void
test_random_recording (void)
{
  g_auto (Victim) victim = victim_read ("instances-no-symbols.dat");

  cut_and_corrupt (&victim, 60);
}

/* Every place among the last sections, where a cut loses no event and is the easiest to miss. */
static void
test_every_cut_at_the_end (void)
{
  g_autoptr (GBytes) file = thr_test_dat_make (&thr_test_dat_v7_zstd, 1, 10);
  g_auto (Victim) victim = victim_take (g_steal_pointer (&file));

  for (gsize size = victim_get_cpu (&victim, 0, 0)->offset; size < victim.bytes->len; size++)
    g_assert_true (use_fully (&victim, size));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  thr_test_dat_add_for_shapes ("/dat/cut/in-last-cpu", test_cut_in_last_cpu);
  thr_test_dat_add_for_shapes ("/dat/cut/in-formats", test_cut_in_formats);
  g_test_add_func ("/dat/cut/before-cpus", test_cut_before_cpus);
  g_test_add_func ("/dat/cut/instance", test_cut_instance);
  g_test_add_func ("/dat/cut/every-at-the-end", test_every_cut_at_the_end);
  g_test_add_data_func ("/dat/cut/killed-recorder/plain", &thr_test_dat_v7_plain, test_killed_recorder);
  g_test_add_data_func ("/dat/cut/killed-recorder/zstd", &thr_test_dat_v7_zstd, test_killed_recorder);
  g_test_add_func ("/dat/damage/pages", test_damaged_pages);
  g_test_add_func ("/dat/damage/chunk", test_damaged_chunk);
  g_test_add_func ("/dat/damage/headers", test_damaged_headers);
  g_test_add_func ("/dat/damage/options-in-a-loop", test_options_in_a_loop);
  g_test_add_func ("/dat/damage/overlapping-cpus", test_overlapping_cpus);
  g_test_add_func ("/dat/damage/doubled-page-size", test_doubled_page_size);
  g_test_add_func ("/dat/refusals", test_refusals);
  g_test_add_func ("/dat/endless-statistics", test_endless_statistics);
  g_test_add_func ("/dat/growth", test_growth);
  thr_test_dat_add_for_shapes ("/dat/random/built", test_random_built);
  g_test_add_func ("/dat/random/recording", test_random_recording);
  g_test_add_func ("/dat/cut-after-later-sections", test_cut_after_later_sections);
  return g_test_run ();
}
