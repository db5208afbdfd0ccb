/* Scrolling by rows. */

#include "ui/list/event-grid.h"

#define BILLION 1000000000u

static ThrBitmap *
every (guint32 step, guint32 n_bits)
{
  ThrBitmap *bitmap = thr_bitmap_new (n_bits);

  for (guint32 bit = 0; bit < n_bits; bit += step)
    thr_bitmap_set (bitmap, bit);
  thr_bitmap_index (bitmap);
  return bitmap;
}

static void
assert_rows (const ThrRowScroll *scroll, guint32 expected_first, guint32 expected_count)
{
  guint32 first, count = thr_row_scroll_get_rows (scroll, &first);

  g_assert_cmpuint (first, ==, expected_first);
  g_assert_cmpuint (count, ==, expected_count);
}

static void
test_billion_rows (void)
{
  g_autoptr (ThrBitmap) listed = thr_bitmap_new (BILLION);
  ThrRowScroll scroll = { listed, .page = 10.5 };

  memset (listed->words, 0xff, BILLION / 8);
  thr_bitmap_index (listed);

  thr_row_scroll_reveal (&scroll, 987654321);
  assert_rows (&scroll, 987654316, 11);
  thr_row_scroll_set_top (&scroll, scroll.top + 0.75);
  assert_rows (&scroll, 987654316, 12);
  g_assert_cmpuint (scroll.anchor, ==, 987654316);

  thr_row_scroll_set_top (&scroll, 1e18);
  assert_rows (&scroll, BILLION - 11, 11);
  g_assert_cmpfloat (scroll.top + scroll.page, ==, BILLION);
}

static void
test_reveal (void)
{
  g_autoptr (ThrBitmap) listed = every (1, 1000);
  ThrRowScroll scroll = { listed, .top = 100, .page = 10 };
  const guint32 steps[][2] = { { 109, 100 }, { 110, 101 }, { 99, 99 }, { 500, 495 }, { 999, 990 }, { 0, 0 } };

  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++)
    {
      thr_row_scroll_reveal (&scroll, steps[i][0]);
      assert_rows (&scroll, steps[i][1], 10);
    }
}

static void
test_filters (void)
{
  g_autoptr (ThrBitmap) all = every (1, 1000), tenths = every (10, 1000), none = thr_bitmap_new (1000);
  ThrRowScroll scroll = { all, .page = 10 };

  thr_bitmap_index (none);
  thr_row_scroll_set_top (&scroll, 503);

  /* A cursor that is off screen has no say. */
  thr_row_scroll_set_listed (&scroll, tenths, 20);
  assert_rows (&scroll, 51, 10);
  thr_row_scroll_set_listed (&scroll, none, 20);
  assert_rows (&scroll, 0, 0);
  thr_row_scroll_set_listed (&scroll, all, 20);
  assert_rows (&scroll, 503, 10);

  thr_row_scroll_set_listed (&scroll, tenths, 510);
  assert_rows (&scroll, 51 - 7, 10);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/row-scroll/billion-rows", test_billion_rows);
  g_test_add_func ("/row-scroll/reveal", test_reveal);
  g_test_add_func ("/row-scroll/filters", test_filters);
  return g_test_run ();
}
