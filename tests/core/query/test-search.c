#include "core/base/error.h"
#include "core/query/search.h"
#include "tests/support/test-trace.h"

static void
test_modes_and_columns (void)
{
  const struct
  {
    const char *text;
    ThrSearchMode mode;
    ThrSearchColumns columns;
    const char *matches; /* a character for each entry */
  } cases[] = {
    { "RENDER", THR_SEARCH_CONTAINS, THR_SEARCH_WORDS, "xx-x" },
    { "render", THR_SEARCH_CONTAINS, THR_SEARCH_TASK, "x---" },
    { "GRÖSSE", THR_SEARCH_CONTAINS, THR_SEARCH_WORDS, "--x-" },
    { "print", THR_SEARCH_EQUALS, THR_SEARCH_EVENT, "x-xx" },
    { "prin", THR_SEARCH_EQUALS, THR_SEARCH_ALL, "----" },
    { "render", THR_SEARCH_LACKS, THR_SEARCH_INFO, "x-x-" },
    { "^loop: .*=R", THR_SEARCH_REGEX, THR_SEARCH_INFO, "---x" },
    { "Ö.E", THR_SEARCH_REGEX, THR_SEARCH_INFO, "--x-" },
    { "3", THR_SEARCH_EQUALS, THR_SEARCH_CPU | THR_SEARCH_PID, "--xx" },
    { "0.00000002", THR_SEARCH_CONTAINS, THR_SEARCH_TIME, "-x--" },
    { "", THR_SEARCH_CONTAINS, THR_SEARCH_INFO, "xxxx" },
  };
  g_autoptr (ThrTrace) trace = thr_test_trace_new ("10 0 7 print buf=first\n"
                                                   "20 0 7 task_rename oldcomm=Renderer newcomm=other\n"
                                                   "30 3 7 print buf=größe \xc3\n"
                                                   "40 0 3 print buf=loop: what=render\n");

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (ThrSearch) search = thr_search_new (cases[i].text, cases[i].mode, cases[i].columns, NULL);
      g_autoptr (ThrBitmap) matches = thr_search_run (search, trace, NULL, NULL, NULL, NULL);
      char found[] = "----";

      for (ThrEntryId entry = 0; entry < trace->entries.length; entry++)
        found[entry] = thr_bitmap_get (matches, entry) ? 'x' : '-';
      g_assert_cmpstr (found, ==, cases[i].matches);
    }
}

static void
test_bad_regex (void)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (thr_search_new ("(", THR_SEARCH_REGEX, THR_SEARCH_ALL, &error));
  g_assert_error (error, THR_ERROR, THR_ERROR_USAGE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/search/modes-and-columns", test_modes_and_columns);
  g_test_add_func ("/search/bad-regex", test_bad_regex);
  return g_test_run ();
}
