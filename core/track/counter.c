/* Reads, searches and formats the samples of a counter. */

#include "core/track/counter.h"

#include "core/track/search.h"

#include <glib/gi18n.h>
#include <math.h>

void
thr_counter_free (ThrCounter *self)
{
  thr_pyramid_free (self->pyramid);
  g_free (self->entries);
  g_free (self->times);
  g_free (self->values);
  g_free (self->name);
  g_free (self);
}

ThrValue
thr_counter_get_value (const ThrCounter *self, guint32 sample)
{
  return (ThrValue){ .kind = self->value_kind, .as_unsigned = self->values[sample].as_unsigned };
}

ThrValueRange
thr_counter_get_range (const ThrCounter *self, guint32 first, guint32 last)
{
  return thr_pyramid_get_range (self->pyramid, first, last);
}

static gboolean
sample_is_before (gconstpointer counter, guint32 sample, gint64 time)
{
  return thr_counter_get_time (counter, sample) < time;
}

guint32
thr_counter_count_before (const ThrCounter *self, ThrTime time, guint32 known)
{
  return thr_search_from (self, self->length, known, time, sample_is_before);
}

guint32
thr_counter_find (const ThrCounter *self, ThrTime time)
{
  guint32 n_taken = time <= self->owner.source->end ? thr_counter_count_before (self, time + 1, 0) : 0;

  return n_taken > 0 ? n_taken - 1 : THR_SAMPLE_NONE;
}

static char *
format_with_prefix (double value, int n_digits, const char *unit)
{
  static const char *const prefixes[] = { "", "k", "M", "G", "T", "P", "E" };
  guint power = 0;

  /* From 999.5, three digits would round up to 1e+03. */
  while (fabs (value) >= 999.5 && power + 1 < G_N_ELEMENTS (prefixes))
    {
      value /= 1000;
      power++;
    }
  return g_strdup_printf ("%.*g%s%s%s", n_digits, value, power > 0 || *unit != '\0' ? " " : "",
                          prefixes[power], unit);
}

/* NULL if the unit is not known. */
static char *
format_with_unit (const ThrCounter *self, double value, int n_digits)
{
  switch (self->kind)
    {
    case THR_COUNTER_BYTES:
      return format_with_prefix (value, n_digits, "B");
    case THR_COUNTER_CPU_FREQUENCY:
    case THR_COUNTER_CPU_LIMIT:
    case THR_COUNTER_GPU_FREQUENCY:
      return format_with_prefix (value * 1000, n_digits, "Hz");
    case THR_COUNTER_CPU_IDLE:
      /* Translators: what a CPU is doing: it is not idle, or in the idle state of that number. */
      return value < 0 ? g_strdup (_ ("Not idle")) : g_strdup_printf (_ ("State %.0f"), value);
    case THR_COUNTER_TEMPERATURE:
      return g_strdup_printf ("%.*g °C", n_digits + 1, value / 1000);
    default:
      return NULL;
    }
}

gboolean
thr_counter_has_unit (const ThrCounter *self)
{
  g_autofree char *zero = format_with_unit (self, 0, 1);

  return zero != NULL && self->kind != THR_COUNTER_CPU_IDLE;
}

char *
thr_counter_format_sample (const ThrCounter *self, guint32 sample)
{
  ThrValue value = thr_counter_get_value (self, sample);
  char *text = format_with_unit (self, thr_counter_get_real (self, sample), 12);

  if (text != NULL)
    return text;
  if (value.kind == THR_VALUE_SIGNED)
    return g_strdup_printf ("%'lld", (long long) value.as_signed);
  if (value.kind == THR_VALUE_UNSIGNED)
    return g_strdup_printf ("%'llu", (unsigned long long) value.as_unsigned);
  return g_strdup_printf ("%'.15g", value.as_real);
}

char *
thr_counter_format_real (const ThrCounter *self, double value)
{
  char *text = format_with_unit (self, value, 3);

  return text != NULL ? text : format_with_prefix (value, 3, "");
}
