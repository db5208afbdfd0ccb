/* Cuts and corrupts each case. It loads or is refused, and every entry can then be read. */

#include "core/base/error.h"
#include "core/model/record.h"
#include "tests/core/text/support.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define N_ROUNDS 24
#define N_SLOW_ROUNDS 500

static void
damage (GString *text, GRand *random)
{
  /* What parsers look for does more harm than random bytes do. */
  static const char *const pieces[] = {
    "\n",
    "\r",
    " ",
    "-",
    ":",
    ": ",
    "|",
    "=",
    "[",
    "]",
    "(",
    ")",
    "\"",
    "\\",
    "#",
    "=>",
    "/* ",
    " */",
    "}",
    "0x",
    "ARRAY[",
    "99999999999999999999",
    "9223372036854775807",
    "4611686018.427387903",
    "8191",
    "-1",
    "\xff",
    "</script>",
  };
  gsize position = g_rand_int_range (random, 0, text->len + 1);
  gsize length = g_rand_int_range (random, 0, MIN (text->len - position, 40) + 1);
  g_autofree char *copy = g_memdup2 (text->str + position, length);

  switch (g_rand_int_range (random, 0, 5))
    {
    case 0:
      g_string_truncate (text, position);
      break;
    case 1:
      g_string_erase (text, position, length);
      break;
    case 2:
      g_string_insert_len (text, g_rand_int_range (random, 0, text->len + 1), copy, length);
      break;
    case 3:
      g_string_insert (text, position, pieces[g_rand_int_range (random, 0, G_N_ELEMENTS (pieces))]);
      break;
    default:
      g_string_overwrite_len (text, position, &(char){ g_rand_int (random) }, 1);
    }
}

static void
test_damage (gconstpointer path)
{
  g_autoptr (GBytes) bytes = read_file (path);
  g_autoptr (GRand) random = g_rand_new_with_seed (g_bytes_hash (bytes));

  for (guint round = 0; round < (g_test_slow () ? N_SLOW_ROUNDS : N_ROUNDS); round++)
    {
      g_autoptr (GString) text = g_string_new_len (get_text (bytes).data, get_text (bytes).length);
      g_autoptr (GError) error = NULL;
      g_autoptr (ThrTrace) trace = NULL;

      for (guint i = 0; i <= round % 8; i++)
        damage (text, random);

      trace = load_text (thr_text_from_buffer (text), &error);
      if (trace == NULL)
        {
          g_assert_cmpuint (error->domain, ==, THR_ERROR);
          continue;
        }

      g_free (describe_entries (trace, DESCRIBE_ALL));
      g_free (describe_tracks (trace));
    }
}

static void
test_file_cut_while_open (void)
{
  const char *line = "a-1 [000] 1.000000: thing: x=1\n";
  g_autofree char *path = NULL;
  int fd = g_file_open_tmp (NULL, &path, NULL);
  g_autoptr (ThrTrace) trace = NULL;
  g_autoptr (ThrRecordReader) reader = NULL;

  g_assert_cmpint (write (fd, line, strlen (line)), ==, strlen (line));
  trace = thr_load_file (path, NULL, NULL);
  g_assert_cmpint (ftruncate (fd, 10), ==, 0);

  reader = thr_record_reader_new (trace);
  g_assert_null (thr_record_reader_read (reader, 0)->data);
  g_close (fd, NULL);
  g_unlink (path);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_test_for_each_case ("/text/damage", test_damage);
  g_test_add_func ("/text/cut-while-open", test_file_cut_while_open);
  return g_test_run ();
}
