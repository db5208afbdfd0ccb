/* Tests the time axis and the ruler's choice of marks. */

#include "ui/graph/time-axis.h"

#define WIDTH (1000 + THR_DEFAULT_NAME_WIDTH + THR_SCROLLBAR_WIDTH)

static void
test_labels (void)
{
  static const struct
  {
    ThrTime from, span;
    const char *base, *second_mark;
    ThrTimeUnit unit;
  } cases[] = {
    { 0, 60 * THR_NS_PER_SECOND, NULL, "10 s" },
    { 9000000000, 2000000000, NULL, "9.2 s" },
    { 11270000000, 50000000, "11 s +", "275 ms" },
    { 11277030000, 100000, "11.277 s +", "40 µs" },
    { 11277037892, 10, "11.277037 s +", "893 ns" },
    { 0, 1000, NULL, "100 ns" },
    { G_GINT64_CONSTANT (1700000000123456789), 10, "1700000000.123456 s +", "790 ns" },
    { 0, 1000, NULL, "100", THR_UNIT_TICKS },
    { 11277030000, 100000, "11277000000 +", "40000", THR_UNIT_TICKS },
    { 9000000000, 2000000000, "9000000000 +", "200000000", THR_UNIT_TICKS },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      ThrTimeAxis axis =
          thr_time_axis_make (cases[i].from, cases[i].from + cases[i].span, THR_DEFAULT_NAME_WIDTH, WIDTH);
      ThrRulerSteps steps = thr_ruler_steps_choose (&axis);
      g_autofree char *base = thr_ruler_steps_format_base (&steps, cases[i].unit);
      g_autofree char *mark =
          thr_ruler_steps_format_mark (&steps, cases[i].unit, thr_ruler_steps_get_mark (&steps, 1));

      g_assert_cmpstr (base, ==, cases[i].base);
      g_assert_cmpstr (mark, ==, cases[i].second_mark);
    }
}

static ThrTime
random_time (GRand *random, ThrTime most)
{
  guint64 bits = (guint64) g_rand_int (random) << 32 | g_rand_int (random);

  return (ThrTime) ((bits >> g_rand_int_range (random, 1, 64)) % ((guint64) most + 1));
}

static void
test_marks_cover_any_range (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint i = 0; i < 20000; i++)
    {
      ThrTime from = random_time (random, THR_TIME_MAX - 1);
      ThrTime to = from + 1 + random_time (random, THR_TIME_MAX - from - 1);
      ThrTimeAxis axis =
          thr_time_axis_make (from, to, THR_DEFAULT_NAME_WIDTH, g_rand_int_range (random, 400, 4000));
      ThrRulerSteps steps = thr_ruler_steps_choose (&axis);
      ThrTime last = thr_ruler_steps_get_mark (&steps, steps.n_marks - 1);

      g_assert_cmpint (steps.first % steps.step, ==, 0);
      g_assert_cmpint (steps.step % steps.n_parts, ==, 0);
      g_assert_true (steps.first <= from && from < steps.first + steps.step);
      g_assert_true (last <= to && to < last + steps.step);
      g_assert_cmpuint (steps.n_marks, <=, axis.width / (THR_RULER_MIN_SPACING / 2) + 2);
    }
}

static void
test_axis_is_exact_past_doubles (void)
{
  ThrTime from = (G_GINT64_CONSTANT (1) << 61) + 1;
  ThrTimeAxis axis = thr_time_axis_make (from, from + 100, THR_DEFAULT_NAME_WIDTH, WIDTH);

  for (ThrTime time = from; time < from + 100; time++)
    {
      double x = thr_time_axis_get_x (&axis, time);

      g_assert_cmpfloat (x, ==, THR_DEFAULT_NAME_WIDTH + 10 * (time - from));
      g_assert_cmpint (thr_time_axis_get_time (&axis, x + 5), ==, time);
    }
  g_assert_cmpint (thr_time_axis_get_time (&axis, -1e9), ==, from);
  g_assert_cmpint (thr_time_axis_get_time (&axis, 1e9), ==, from + 100);
  g_assert_cmpfloat (thr_time_axis_get_near_x (&axis, G_MININT64, 5), ==, THR_DEFAULT_NAME_WIDTH - 5);
  g_assert_cmpint (thr_time_axis_get_duration (&axis, -1e300), ==, -THR_TIME_MAX);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/ruler/labels", test_labels);
  g_test_add_func ("/ruler/marks-cover-any-range", test_marks_cover_any_range);
  g_test_add_func ("/ruler/axis-is-exact-past-doubles", test_axis_is_exact_past_doubles);
  return g_test_run ();
}
