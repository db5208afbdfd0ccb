#include "core/base/error.h"
#include "core/filter/search.h"
#include "core/model/record.h"
#include "tests/core/query/random-filter.h"
#include "tests/support/test-trace.h"

#define IN(kind) (1u << THR_COLUMN_##kind)
#define IN_WORDS (IN (TASK) | IN (EVENT) | IN (INFO))
#define IN_ALL ((1u << THR_N_BUILT_IN_COLUMNS) - 1)

static ThrSearch *
new_search (ThrTrace *trace, const char *text, ThrSearchMode mode, guint kinds, GError **error)
{
  g_autoptr (GPtrArray) columns = thr_column_array_new ();

  for (ThrColumnKind kind = 0; kind < THR_N_BUILT_IN_COLUMNS && trace != NULL; kind++)
    if (kinds & (1u << kind))
      g_ptr_array_add (columns, thr_column_new (trace, kind));
  return thr_search_new (text, mode, columns, error);
}

static void
test_modes_and_columns (void)
{
  const struct
  {
    const char *text;
    ThrSearchMode mode;
    guint columns;
    const char *matches; /* a character for each entry */
  } cases[] = {
    { "RENDER", THR_SEARCH_CONTAINS, IN_WORDS, "xx-x" },
    { "render", THR_SEARCH_CONTAINS, IN (TASK), "x---" },
    { "GRÖSSE", THR_SEARCH_CONTAINS, IN_WORDS, "--x-" },
    { "print", THR_SEARCH_EQUALS, IN (EVENT), "x-xx" },
    { "prin", THR_SEARCH_EQUALS, IN_ALL, "----" },
    { "render", THR_SEARCH_LACKS, IN (INFO), "x-x-" },
    { "^loop: .*=R", THR_SEARCH_REGEX, IN (INFO), "---x" },
    { "Ö.E", THR_SEARCH_REGEX, IN (INFO), "--x-" },
    { "3", THR_SEARCH_EQUALS, IN (CPU) | IN (PID), "--xx" },
    { "0.00000002", THR_SEARCH_CONTAINS, IN (TIME), "-x--" },
    { "2", THR_SEARCH_EQUALS, IN (NUMBER), "--x-" },
    { "", THR_SEARCH_CONTAINS, IN (INFO), "xxxx" },
  };
  g_autoptr (ThrTrace) trace = thr_test_trace_new ("10 0 7 print buf=first\n"
                                                   "20 0 7 task_rename oldcomm=Renderer newcomm=other\n"
                                                   "30 3 7 print buf=größe \xc3\n"
                                                   "40 0 3 print buf=loop: what=render\n");

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (ThrSearch) search = new_search (trace, cases[i].text, cases[i].mode, cases[i].columns, NULL);
      g_autoptr (ThrBitmap) matches = thr_search_run (search, trace, NULL, NULL, NULL, NULL);
      char found[] = "----";

      for (ThrEntryId entry = 0; entry < trace->entries.length; entry++)
        found[entry] = thr_bitmap_get (matches, entry) ? 'x' : '-';
      g_assert_cmpstr (found, ==, cases[i].matches);
    }
}

static void
test_buffers_and_files (void)
{
  g_autoptr (ThrLoader) loader = thr_loader_new ();
  g_autoptr (ThrTrace) instances = thr_test_load ("instances-no-symbols.dat"), merged = NULL;
  const ThrBuffer *buffer = &instances->buffers[instances->n_buffers - 1];
  g_autoptr (ThrSearch) by_buffer =
      new_search (instances, buffer->name, THR_SEARCH_EQUALS, IN (BUFFER), NULL);
  g_autoptr (ThrSearch) by_file = NULL;
  g_autoptr (ThrBitmap) in_buffer = thr_search_run (by_buffer, instances, NULL, NULL, NULL, NULL);
  g_autoptr (ThrBitmap) in_file = NULL;

  g_assert_cmpuint (in_buffer->n_set, ==, buffer->n_entries);

  thr_test_trace_add_to_loader (loader, "1 0 1 a\n", 0);
  thr_loader_add_file (loader, thr_test_get_data_path ("small.dat"), 0);
  merged = thr_test_run_loader (loader);
  by_file = new_search (merged, "small.dat", THR_SEARCH_EQUALS, IN (FILE), NULL);
  in_file = thr_search_run (by_file, merged, NULL, NULL, NULL, NULL);
  g_assert_cmpuint (in_file->n_set, ==, merged->entries.length - 1);
}

/* Most payloads here repeat, so most verdicts are remembered ones. */
static void
test_agrees_with_formatting (void)
{
  const char *const needles[] = { "pid=12", "target_cpu=003", "prev_state=r+", "vec=7", "job 3" };
  g_autoptr (ThrTrace) trace = thr_test_load ("small.dat");
  g_autoptr (ThrRecordReader) reader = thr_record_reader_new (trace);
  g_autoptr (GString) info = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (needles); i++)
    {
      g_autoptr (ThrSearch) search = new_search (trace, needles[i], THR_SEARCH_CONTAINS, IN (INFO), NULL);
      g_autoptr (ThrBitmap) matches = thr_search_run (search, trace, NULL, NULL, NULL, NULL);

      g_assert_cmpuint (matches->n_set, >, 0);
      for (ThrEntryId entry = 0; entry < trace->entries.length; entry++)
        {
          thr_record_append_info (thr_record_reader_read (reader, entry), g_string_truncate (info, 0));
          g_assert_cmpint (thr_bitmap_get (matches, entry), ==,
                           strstr (g_string_ascii_down (info)->str, needles[i]) != NULL);
        }
    }
}

static void
test_bad_regex (void)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (new_search (NULL, "(", THR_SEARCH_REGEX, IN_ALL, &error));
  g_assert_error (error, THR_ERROR, THR_ERROR_USAGE);
}

static void
test_locate (void)
{
  static const struct
  {
    const char *needle;
    ThrSearchMode mode;
    const char *text;
    int from, start, end; /* `end` is 0 for no match */
  } cases[] = {
    { "a.", THR_SEARCH_CONTAINS, "ab A. a.", 0, 3, 5 },
    { "a.", THR_SEARCH_CONTAINS, "ab A. a.", 5, 6, 8 },
    { "a", THR_SEARCH_EQUALS, "ab" },
    { "a", THR_SEARCH_LACKS, "a" },
    { "r.", THR_SEARCH_REGEX, "größe", 0, 1, 4 },
    { "x*", THR_SEARCH_REGEX, "ax", 0, 1, 2 },
    { "(a|aa)+$", THR_SEARCH_REGEX, "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (ThrSearch) search = new_search (NULL, cases[i].needle, cases[i].mode, IN_ALL, NULL);
      int start = 0, end = 0;

      g_assert_cmpint (thr_search_locate (search, cases[i].text, cases[i].from, &start, &end), ==,
                       cases[i].end > 0);
      g_assert_cmpint (start, ==, cases[i].start);
      g_assert_cmpint (end, ==, cases[i].end);
    }
}

static void
test_matches_follow_filters (gconstpointer with_deltas)
{
  g_autoptr (ThrTrace) trace = thr_test_load ("small.dat");
  g_autoptr (GPtrArray) columns = thr_column_array_new ();
  g_autoptr (ThrSearch) search = NULL;
  g_autoptr (ThrMatches) matches = NULL;
  g_autoptr (GRand) rand = g_rand_new_with_seed (6);

  g_ptr_array_add (columns, thr_column_new (trace, THR_COLUMN_PID));
  g_ptr_array_add (columns, thr_column_new_field (trace, "next_pid"));
  if (with_deltas)
    g_ptr_array_add (columns, thr_column_new_time (trace, THR_TIME_FROM_PREVIOUS_ROW, 0));
  search = thr_search_new ("12", THR_SEARCH_CONTAINS, columns, NULL);
  for (guint round = 0; round < 10; round++)
    {
      g_autoptr (ThrFilter) filter = random_filter_new (rand, trace);
      g_autoptr (ThrVisibility) visibility = thr_visibility_new (trace, filter, NULL, NULL);
      g_autoptr (ThrBitmap) afresh = thr_search_run (search, trace, visibility->listed, NULL, NULL, NULL);
      g_autoptr (ThrMatches) earlier = g_steal_pointer (&matches);
      gsize size = (afresh->n_bits + 63) / 64 * sizeof (guint64);
      ThrEntryId first = thr_bitmap_next (afresh, 0), last = thr_bitmap_previous (afresh, afresh->n_bits);

      matches = thr_matches_new (search, visibility, earlier, NULL, NULL, NULL);
      g_assert_cmpmem (matches->listed->words, size, afresh->words, size);
      g_assert_cmpuint (thr_matches_step (matches, last, 1), ==, first);
      g_assert_cmpuint (thr_matches_step (matches, first, -1), ==, last);
      g_assert_cmpuint (thr_matches_step (matches, THR_ENTRY_NONE, -1), ==, last);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/search/modes-and-columns", test_modes_and_columns);
  g_test_add_func ("/search/agrees-with-formatting", test_agrees_with_formatting);
  g_test_add_func ("/search/bad-regex", test_bad_regex);
  g_test_add_func ("/search/buffers-and-files", test_buffers_and_files);
  g_test_add_func ("/search/locate", test_locate);
  g_test_add_data_func ("/search/matches-follow-filters", NULL, test_matches_follow_filters);
  g_test_add_data_func ("/search/deltas-follow-filters", GINT_TO_POINTER (TRUE), test_matches_follow_filters);
  return g_test_run ();
}
