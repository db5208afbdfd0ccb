/* A file as people really save it gives the same result as a clean one. */

#include "tests/core/text/support.h"

static void
convert (GString *text, const char *encoding)
{
  gsize size;
  g_autofree char *converted = g_convert (text->str, text->len, encoding, "UTF-8", NULL, &size, NULL);

  g_assert_nonnull (converted);
  g_string_append_len (g_string_truncate (text, 0), converted, size);
}

static void
replace_newlines (GString *text, const char *replacement)
{
  g_string_replace (text, "\n", replacement, 0);
}

static void
harden_spaces (GString *text, const char *replacement)
{
  g_string_replace (text, "  ", replacement, 0);
}

static void
prepend (GString *text, const char *prefix)
{
  g_string_prepend (text, prefix);
}

static void
convert_with_mark (GString *text, const char *encoding)
{
  prepend (text, "\xef\xbb\xbf");
  replace_newlines (text, "\r\n");
  convert (text, encoding);
}

static void
remove_last_newline (GString *text, const char *unused)
{
  if (g_str_has_suffix (text->str, "\n"))
    g_string_truncate (text, text->len - 1);
}

static void
remove_header (GString *text, const char *unused)
{
  /* Such a header tells of a loss. */
  if (strstr (text->str, "buffer started") != NULL)
    return;

  while (g_str_has_prefix (text->str, "#") || g_str_has_prefix (text->str, "cpus="))
    g_string_erase (text, 0, strchr (text->str, '\n') + 1 - text->str);
}

static const struct
{
  const char *name;
  void (*change) (GString *text, const char *argument);
  const char *argument;
} variants[] = {
  { "CRLF", replace_newlines, "\r\n" },
  { "CRLF twice over", replace_newlines, "\r\r\n" },
  { "CR alone", replace_newlines, "\r" },
  { "blank lines", replace_newlines, "\n\n  \n" },
  { "no-break spaces", harden_spaces, "\xc2\xa0\xc2\xa0" },
  { "UTF-8 mark", prepend, "\xef\xbb\xbf" },
  { "prompt", prepend, "me@board:~$ sudo cat /sys/kernel/tracing/trace\n[sudo] password for me: \n" },
  { "root prompt", prepend, "# trace-cmd report\n\n" },
  { "UTF-16LE", convert_with_mark, "UTF-16LE" },
  { "UTF-16BE", convert_with_mark, "UTF-16BE" },
  { "no last newline", remove_last_newline },
  { "no header", remove_header },
};

static void
test_variants (gconstpointer path)
{
  g_autoptr (GBytes) bytes = read_file (path);
  ThrText text = get_text (bytes);
  g_autoptr (ThrTrace) clean = load_text (text, NULL);
  g_autofree char *wanted = clean != NULL ? describe_entries (clean, DESCRIBE_ALL) : NULL;

  /* Some cases are not clean to begin with. */
  if (!g_utf8_validate_len (text.data, text.length, NULL) || memchr (text.data, '\r', text.length) != NULL)
    return;

  for (gsize i = 0; i < G_N_ELEMENTS (variants); i++)
    {
      g_autoptr (GString) saved = g_string_new_len (text.data, text.length);
      g_autoptr (ThrTrace) trace = NULL;
      g_autofree char *got = NULL;

      g_test_message ("%s", variants[i].name);
      variants[i].change (saved, variants[i].argument);
      if (saved->len == 0)
        continue;

      trace = load_text (thr_text_from_buffer (saved), NULL);
      g_assert_cmpint (trace != NULL, ==, clean != NULL);
      if (trace == NULL)
        continue;

      got = describe_entries (trace, DESCRIBE_ALL);
      assert_same_lines (got, wanted);
      g_assert_cmpuint (trace->warnings->len, ==, clean->warnings->len);
    }
}

static const char two_lines[] = "sh-1 [000] 1.0: print: one\nsh-1 [000] 2.0: print: two\n";

static void
assert_refused (const GString *text, const char *message)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (load_text (thr_text_from_buffer (text), &error));
  g_assert_nonnull (strstr (error->message, message));
}

static void
test_utf16_without_mark (void)
{
  g_autoptr (GString) little = g_string_new (two_lines);
  g_autoptr (GString) big = g_string_new (two_lines);

  convert (little, "UTF-16LE");
  convert (big, "UTF-16BE");
  assert_refused (little, "no byte order mark");
  assert_refused (big, "no byte order mark");
}

static void
test_broken_utf16 (void)
{
  g_autoptr (GString) text = g_string_new (two_lines);
  g_autoptr (ThrTrace) cut = NULL;

  convert_with_mark (text, "UTF-16LE");
  cut = load_text ((ThrText){ text->str, text->len - 1 }, NULL);
  g_assert_cmpuint (cut->entries.length, ==, 2);

  /* Half a surrogate pair, in place of the "w" of "two". */
  text->str[text->len - 7] = (char) 0xd8;
  assert_refused (text, "line 2");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_test_for_each_case ("/text/saved", test_variants);
  g_test_add_func ("/text/utf16/without-mark", test_utf16_without_mark);
  g_test_add_func ("/text/utf16/broken", test_broken_utf16);
  return g_test_run ();
}
