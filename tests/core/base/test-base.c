#include "core/base/bitmap.h"
#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/base/reader.h"
#include "core/base/storage.h"
#include "core/base/string-pool.h"
#include "core/base/text.h"
#include "core/base/timestamp.h"

static void
check_bitmap (GRand *rand, guint32 n_bits, double density)
{
  g_autoptr (ThrBitmap) bitmap = thr_bitmap_new (n_bits);
  g_autofree guint32 *members = g_new (guint32, n_bits + 1);
  guint32 n_members = 0;
  guint32 rank = 0;

  for (guint32 bit = 0; bit < n_bits; bit++)
    if (g_rand_double (rand) < density)
      thr_bitmap_set (bitmap, members[n_members++] = bit);
  members[n_members] = THR_BITMAP_NONE;
  thr_bitmap_index (bitmap);

  g_assert_cmpuint (bitmap->n_set, ==, n_members);
  for (guint32 bit = 0; bit <= n_bits; bit++)
    {
      g_assert_cmpuint (thr_bitmap_rank (bitmap, bit), ==, rank);
      g_assert_cmpuint (thr_bitmap_select (bitmap, rank), ==, members[rank]);
      g_assert_cmpuint (thr_bitmap_next (bitmap, bit), ==, members[rank]);
      g_assert_cmpuint (thr_bitmap_previous (bitmap, bit), ==,
                        rank > 0 ? members[rank - 1] : THR_BITMAP_NONE);
      rank += members[rank] == bit;
    }
}

static void
test_bitmap (void)
{
  const guint32 sizes[] = { 0, 1, 63, 64, 511, 512, 513, 5000 };
  const double densities[] = { 0, 0.001, 0.5, 1 };
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (gsize size = 0; size < G_N_ELEMENTS (sizes); size++)
    for (gsize density = 0; density < G_N_ELEMENTS (densities); density++)
      check_bitmap (rand, sizes[size], densities[density]);
}

static void
test_printable (void)
{
  const struct
  {
    ThrText text;
    const char *printable;
  } cases[] = {
    { THR_TEXT ("plain text, longer than a word ~"), "plain text, longer than a word ~" },
    { THR_TEXT ("größe"), "größe" },
    { THR_TEXT ("cut-in-half-\xc3"), "cut-in-half-\xef\xbf\xbd" },
    { THR_TEXT ("red\x1b[31m\x7f and\tmore\n"), "red\\x1b[31m\\x7f and\\tmore\\n" },
    { THR_TEXT ("a\0b"), "a\\x00b" },
    { THR_TEXT ("\xc2\x9b"), "\\x9b" },
    { THR_TEXT ("\xe2\x80\xa8"), "\\u2028" },
    { THR_TEXT ("\xed\xa0\x80"), "\xef\xbf\xbd\xef\xbf\xbd\xef\xbf\xbd" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *printable = thr_text_to_printable (cases[i].text);

      g_assert_cmpstr (printable, ==, cases[i].printable);
    }
}

static void
test_printable_span (void)
{
  for (guint byte = 0; byte < 256; byte++)
    for (gsize position = 0; position < 20; position++)
      {
        char text[20];

        memset (text, 'x', sizeof text);
        text[position] = (char) byte;
        g_assert_cmpuint (thr_text_span_printable_ascii ((ThrText){ text, sizeof text }), ==,
                          byte >= ' ' && byte <= '~' ? sizeof text : position);
      }
}

static void
test_numbers (void)
{
  const gint64 values[] = { 0, 9, 10, -1, 99, 100, 1234567890123, G_MAXINT64, G_MININT64 };
  g_autoptr (GString) string = g_string_new (NULL);
  guint64 large;
  gint64 value;

  for (gsize i = 0; i < G_N_ELEMENTS (values); i++)
    {
      g_autofree char *expected = g_strdup_printf ("%" G_GINT64_FORMAT, values[i]);

      thr_string_append_signed (g_string_truncate (string, 0), values[i]);
      g_assert_cmpstr (string->str, ==, expected);
      g_assert_true (thr_text_to_signed (thr_text_from_buffer (string), &value));
      g_assert_cmpint (value, ==, values[i]);
    }

  thr_string_append_unsigned (g_string_truncate (string, 0), G_MAXUINT64);
  thr_string_append_padded (string, 7, 3, '0');
  g_assert_cmpstr (string->str, ==, "18446744073709551615007");
  g_assert_false (thr_text_to_unsigned (THR_TEXT ("18446744073709551616"), &large));
  g_assert_false (thr_text_to_signed (THR_TEXT ("9223372036854775808"), &value));
  g_assert_false (thr_text_to_signed (THR_TEXT ("-"), &value));
  g_assert_false (thr_text_to_signed (THR_TEXT ("1x"), &value));
}

static void
test_parse_times (void)
{
  const char *const bad[] = { "", ".", "-", "1e3", "1,5", "1.2.3", "4611686019", "99999999999999999999" };
  ThrTime time;

  g_assert_true (thr_time_parse_seconds (THR_TEXT ("8388608.000003"), &time));
  g_assert_cmpint (time, ==, 8388608000003000);
  g_assert_true (thr_time_parse_seconds (THR_TEXT ("1798196436.9182922129"), &time));
  g_assert_cmpint (time, ==, 1798196436918292212);
  g_assert_true (thr_time_parse_seconds (THR_TEXT ("-.5"), &time));
  g_assert_cmpint (time, ==, -500000000);
  for (gsize i = 0; i < G_N_ELEMENTS (bad); i++)
    g_assert_false (thr_time_parse_seconds (thr_text_from_string (bad[i]), &time));

  g_assert_true (thr_time_parse_duration ("200us", &time));
  g_assert_cmpint (time, ==, 200000);
  g_assert_true (thr_time_parse_duration (" 1.5 ms ", &time));
  g_assert_cmpint (time, ==, 1500000);
  g_assert_false (thr_time_parse_duration ("200", &time));
}

static void
test_format_times (void)
{
  const struct
  {
    ThrTime time;
    const char *seconds, *duration;
  } cases[] = {
    { 0, "0.000000000", "0 ns" },
    { 999, "0.000000999", "999 ns" },
    { 1000, "0.000001000", "1.000 µs" },
    { 999999, "0.000999999", "999.999 µs" },
    { 25963983, "0.025963983", "25.964 ms" },
    { 999999600, "0.999999600", "1.000 s" },
    { -1500000000, "-1.500000000", "-1.500 s" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *seconds = thr_time_format (THR_UNIT_NANOSECONDS, cases[i].time);
      g_autofree char *duration = thr_time_format_duration (THR_UNIT_NANOSECONDS, cases[i].time);

      g_assert_cmpstr (seconds, ==, cases[i].seconds);
      g_assert_cmpstr (duration, ==, cases[i].duration);
    }
}

static void
test_reader (void)
{
  ThrReader reader = thr_reader_make ("\x01\x02hi\0end", 8, TRUE);
  const char *string = NULL;
  guint64 value = 0;

  g_assert_true (thr_reader_unsigned (&reader, 2, &value));
  g_assert_cmpuint (value, ==, 0x0102);
  g_assert_true (thr_reader_string (&reader, &string));
  g_assert_cmpstr (string, ==, "hi");
  g_assert_false (thr_reader_string (&reader, &string));
  g_assert_false (thr_reader_unsigned (&reader, 4, &value));
  g_assert_false (thr_reader_take (&reader, G_MAXUINT64, NULL));
  g_assert_cmpuint (thr_reader_remaining (&reader), ==, 3);
}

static void
test_string_pool (void)
{
  g_autoptr (ThrStringPool) pool = thr_string_pool_new ();

  g_assert_cmpuint (thr_string_pool_intern (pool, THR_TEXT ("a\0b")), ==, 0);
  g_assert_cmpuint (thr_string_pool_intern (pool, THR_TEXT ("a")), ==, 1);
  g_assert_cmpuint (thr_string_pool_intern (pool, THR_TEXT ("a\0b")), ==, 0);
  g_assert_cmpuint (thr_string_pool_find (pool, THR_TEXT ("")), ==, THR_STRING_NONE);
  g_assert_cmpstr (thr_string_pool_get (pool, 1).data, ==, "a");
}

static void
test_region (void)
{
  g_auto (ThrRegion) region = { 0 };
  g_autoptr (GError) error = NULL;

  for (gsize size = 1; size < 50000000; size *= 7)
    {
      g_assert_true (thr_region_reserve (&region, size, NULL));
      g_assert_cmpuint (((guint8 *) region.data)[size - 1], ==, 0);
      ((guint8 *) region.data)[size - 1] = 1;
      g_assert_cmpuint (((guint8 *) region.data)[size > 1 ? size / 7 - 1 : 0], ==, 1);
    }

  g_assert_false (thr_region_reserve (&region, G_MAXSIZE / 4, &error));
  g_assert_error (error, THR_ERROR, THR_ERROR_NO_MEMORY);
  g_assert_cmpuint (((guint8 *) region.data)[0], ==, 1);
}

static void
count_call (gsize piece, guint worker, gpointer data)
{
  g_assert_cmpuint (worker, <, thr_parallel_count_workers ());
  ((guint *) data)[piece]++;
}

static void
test_parallel (void)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  guint calls[1000] = { 0 };

  g_assert_true (thr_parallel_for (G_N_ELEMENTS (calls), count_call, calls, cancellable, NULL));
  g_cancellable_cancel (cancellable);
  g_assert_false (thr_parallel_for (G_N_ELEMENTS (calls), count_call, calls, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);

  for (gsize i = 0; i < G_N_ELEMENTS (calls); i++)
    g_assert_cmpuint (calls[i], ==, 1);
}

/* This program never leaves the C locale, in which `?` would be one byte. */
static void
test_glob (void)
{
  g_assert_true (thr_glob_matches ("m?ller/*", "müller/0"));
  g_assert_false (thr_glob_matches ("[a-z]*", "Render"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/bitmap/agrees-with-a-list", test_bitmap);
  g_test_add_func ("/text/printable", test_printable);
  g_test_add_func ("/text/printable-span", test_printable_span);
  g_test_add_func ("/text/numbers", test_numbers);
  g_test_add_func ("/time/parse", test_parse_times);
  g_test_add_func ("/time/format", test_format_times);
  g_test_add_func ("/reader/stays-in-bounds", test_reader);
  g_test_add_func ("/string-pool/interns", test_string_pool);
  g_test_add_func ("/region/keeps-contents", test_region);
  g_test_add_func ("/parallel/each-piece-once", test_parallel);
  g_test_add_func ("/glob", test_glob);
  return g_test_run ();
}
