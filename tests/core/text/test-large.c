/* Text of many chunks, and text past each limit. */

#include "core/base/error.h"
#include "core/import/lines/chunks.h"
#include "core/import/lines/fields.h"
#include "tests/core/text/support.h"

#define EVENT "a-1 [000] 1.000000: "

static void
assert_one_warning (const ThrTrace *trace, const char *part)
{
  g_assert_cmpuint (trace->warnings->len, ==, 1);
  if (strstr (trace->warnings->pdata[0], part) == NULL)
    g_assert_cmpstr (trace->warnings->pdata[0], ==, part);
}

/* Markers of many lines fall across the borders of chunks, and file order is not time order. */
static void
test_chunks (void)
{
  const guint n_cpus = 3;
  const guint n_each = 6000;
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GString) wanted = g_string_new (NULL);
  g_autofree guint *n_lines = g_new (guint, n_each);
  g_autoptr (ThrTrace) trace = NULL;
  g_autofree char *got = NULL;
  g_autofree char *last_line = NULL;
  guint line_number = 1;

  for (guint i = 0; i < n_each; i++)
    n_lines[i] = g_rand_int_range (random, 0, i % 500 == 0 ? 5000 : 20);

  for (guint i = 0; i < n_cpus * n_each; i++)
    {
      g_string_append_printf (text, "a-1 [%03u] %u: tracing_mark_write: %u\r\n", i / n_each, i % n_each, i);
      for (guint j = 0; j < n_lines[i % n_each]; j++)
        g_string_append (text, "and some more\r\n");
      line_number += 1 + n_lines[i % n_each];

      g_string_append_printf (wanted, "%u %u 1 print | %u", i / n_cpus, i % n_cpus,
                              i % n_cpus * n_each + i / n_cpus);
      for (guint j = 0; j < n_lines[i / n_cpus]; j++)
        g_string_append (wanted, "\\nand some more");
      g_string_append_c (wanted, '\n');
    }
  g_string_append (text, "a-1 [000] 9999: last: x\nstray\n");
  g_string_append (wanted, "9999 0 1 last | x\n");

  trace = load_string (text->str);
  got = describe_entries (trace, DESCRIBE_INFO);
  assert_same_lines (got, wanted->str);
  last_line = g_strdup_printf ("1 line could not be read, and was left out: line %u", line_number + 1);
  assert_one_warning (trace, last_line);
}

static void
test_long_line (gconstpointer length)
{
  g_autofree char *filling = g_strnfill (GPOINTER_TO_SIZE (length), 'x');
  g_autofree char *text =
      g_strconcat (EVENT "first: x\n" EVENT "tracing_mark_write: ", filling, "\n" EVENT "last: x\n", NULL);
  g_autoptr (ThrTrace) trace = load_string (text);
  g_autofree char *got = describe_entries (trace, 0);

  assert_same_lines (got, "1000000000 0 1 first\n1000000000 0 1 print\n1000000000 0 1 last\n");
  g_assert_cmpuint (trace->warnings->len, >, 0);
  g_assert_true (
      g_str_has_suffix (trace->warnings->pdata[trace->warnings->len - 1], "was cut short: line 2"));
}

static void
test_many_types (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (ThrTrace) trace = NULL;

  for (guint i = 0; i < 20000; i++)
    g_string_append_printf (text, EVENT "event_%u: x\n", i);

  trace = load_string (text->str);
  g_assert_cmpuint (trace->entries.length, ==, 20000);
  g_assert_cmpstr (thr_trace_get_entry_type (trace, 19999)->name, ==, "unknown");
  assert_one_warning (trace, "more than 16384 event names");
}

static void
test_many_fields (void)
{
  g_autoptr (GString) text = g_string_new (EVENT "wide:");
  g_autoptr (ThrTrace) trace = NULL;

  for (guint i = 0; i < 1000; i++)
    g_string_append_printf (text, " key%u=1", i);

  trace = load_string (text->str);
  g_assert_cmpuint (thr_trace_get_entry_type (trace, 0)->fields->len, ==, THR_TEXT_MAX_FIELDS);
  assert_one_warning (trace, "more than 256 different fields");
}

static void
test_many_blocks (void)
{
  g_autoptr (GString) text = g_string_new ("<html>\n");
  g_autoptr (GError) error = NULL;

  for (guint i = 0; i < 2000; i++)
    g_string_append (text, "<script class=\"trace-data\">\n" EVENT "x: \n</script>\n");

  g_assert_null (load_text (thr_text_from_buffer (text), &error));
  g_assert_error (error, THR_ERROR, THR_ERROR_LIMIT);
}

/* The probe sees neither the page's data nor the log's dump. */
static void
test_late_start (gconstpointer data)
{
  const char *const *parts = data;
  g_autoptr (GString) text = g_string_new (parts[0]);
  g_autoptr (ThrTrace) trace = NULL;

  while (text->len < 1 << 20)
    g_string_append (text, parts[1]);
  g_assert_null (load_text (thr_text_from_buffer (text), NULL));

  trace = load_string (g_string_append (text, parts[2])->str);
  g_assert_cmpuint (trace->entries.length, ==, 1);
  g_assert_cmpuint (trace->warnings->len, ==, 0);
}

int
main (int argc, char **argv)
{
  static const char *const page[] = {
    "<!DOCTYPE html>\n",
    "var tag = '<script class=\"trace-data\">'; var linuxPerfData = null; key = \"systemTraceEvents\";\n",
    "  <script class=\"trace-data\" type=\"application/text\">\n" EVENT "thing: x=1  </script>\n",
  };
  static const char *const log[] = {
    "",
    "[    1.204600] usb 1-1: new device number 2\n",
    "[   91.204600]        a-1       0d.h1.    5us : thing: x=1\n",
  };

  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/text/large/chunks", test_chunks);
  g_test_add_data_func ("/text/large/long-line", GSIZE_TO_POINTER (THR_TEXT_MAX_RECORD), test_long_line);
  g_test_add_data_func ("/text/large/line-of-many-chunks", GSIZE_TO_POINTER (3 << 20), test_long_line);
  g_test_add_func ("/text/large/many-types", test_many_types);
  g_test_add_func ("/text/large/many-fields", test_many_fields);
  g_test_add_func ("/text/large/many-blocks", test_many_blocks);
  g_test_add_data_func ("/text/large/page", page, test_late_start);
  g_test_add_data_func ("/text/large/log", log, test_late_start);
  return g_test_run ();
}
