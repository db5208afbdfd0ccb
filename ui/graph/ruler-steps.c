/* Chooses round times to mark on the ruler, and short labels for them. */

#include "ui/graph/ruler-steps.h"

#define MICROSECOND G_GINT64_CONSTANT (1000)
#define MILLISECOND (1000 * MICROSECOND)
#define LARGEST_STEP (THR_NS_PER_SECOND * THR_NS_PER_SECOND)

static ThrTime
round_down (ThrTime time, ThrTime step)
{
  ThrTime rest = time % step;

  return time - (rest < 0 ? rest + step : rest);
}

static ThrTime
find_step (ThrTime least, guint *n_parts)
{
  static const int multiples[] = { 1, 2, 5 };

  *n_parts = 1;
  for (ThrTime power = 1; power < LARGEST_STEP; power *= 10)
    for (guint i = 0; i < G_N_ELEMENTS (multiples); i++)
      if (power * multiples[i] >= least)
        {
          *n_parts = power == 1 ? multiples[i] : multiples[i] == 2 ? 4 : 5;
          return power * multiples[i];
        }
  return LARGEST_STEP;
}

ThrRulerSteps
thr_ruler_steps_choose (const ThrTimeAxis *axis)
{
  ThrRulerSteps self = { .unit = THR_NS_PER_SECOND };

  self.step = find_step (thr_time_axis_get_duration (axis, THR_RULER_MIN_SPACING), &self.n_parts);
  self.first = round_down (axis->from, self.step);
  self.n_marks = (axis->to - self.first) / self.step + 1;

  if (self.step < 100 * MILLISECOND)
    {
      self.unit = self.step >= MILLISECOND ? MILLISECOND : self.step >= MICROSECOND ? MICROSECOND : 1;
      self.base = round_down (MAX (self.first, 0), 1000 * self.unit);
    }
  return self;
}

/* Seconds, without the decimals that are finer than @precision. */
static char *
format_seconds (ThrTime time, ThrTime precision, const char *suffix)
{
  GString *string = g_string_new (NULL);

  thr_time_append (string, THR_UNIT_NANOSECONDS, time);
  for (ThrTime digit = 10; digit <= MIN (precision, THR_NS_PER_SECOND); digit *= 10)
    g_string_truncate (string, string->len - 1);
  if (precision >= THR_NS_PER_SECOND)
    g_string_truncate (string, string->len - 1);
  g_string_append (string, suffix);
  return g_string_free (string, FALSE);
}

static ThrTime
get_base_in_ticks (const ThrRulerSteps *self)
{
  return self->unit == THR_NS_PER_SECOND ? round_down (MAX (self->first, 0), self->step) : self->base;
}

char *
thr_ruler_steps_format_mark (const ThrRulerSteps *self, ThrTimeUnit time_unit, ThrTime mark)
{
  const char *unit = self->unit == MILLISECOND ? "ms" : self->unit == MICROSECOND ? "µs" : "ns";

  /* A count of cycles has too many digits for each mark to have them all. */
  if (time_unit == THR_UNIT_TICKS)
    return thr_time_format (time_unit, mark - get_base_in_ticks (self));
  if (self->unit == THR_NS_PER_SECOND)
    return format_seconds (mark, self->step, " s");
  return g_strdup_printf ("%" G_GINT64_FORMAT " %s", (mark - self->base) / self->unit, unit);
}

char *
thr_ruler_steps_format_base (const ThrRulerSteps *self, ThrTimeUnit time_unit)
{
  if (time_unit == THR_UNIT_TICKS)
    return get_base_in_ticks (self) == 0
               ? NULL
               : g_strdup_printf ("%" G_GINT64_FORMAT " +", get_base_in_ticks (self));
  return self->base == 0 ? NULL : format_seconds (self->base, 1000 * self->unit, " s +");
}
