/* Reads and writes times in integer arithmetic. */

#include "core/base/timestamp.h"

#include "core/base/error.h"

#include <glib/gi18n.h>

static const struct
{
  const char *name;
  ThrTime size;
} units[] = {
  /* Largest first; the first of two names for a unit is the one shown. */
  { "s", THR_NS_PER_SECOND }, { "ms", 1000000 }, { "µs", 1000 }, { "us", 1000 }, { "ns", 1 },
};

/* Parses a decimal number of units that are each @unit ns long. */
static gboolean
parse_scaled (ThrText text, ThrTime unit, ThrTime *time)
{
  gboolean negative = thr_text_has_prefix (text, THR_TEXT ("-"));
  ThrText decimals = thr_text_skip (text, negative);
  ThrText whole = thr_text_split (&decimals, '.');
  guint64 total = 0;

  if (whole.length == 0 ? decimals.length == 0 : !thr_text_to_unsigned (whole, &total))
    return FALSE;
  if (__builtin_mul_overflow (total, unit, &total) || total > THR_TIME_MAX)
    return FALSE;

  for (gsize i = 0; i < decimals.length; i++)
    {
      if (!g_ascii_isdigit (decimals.data[i]))
        return FALSE;
      unit /= 10;
      total += (decimals.data[i] - '0') * unit;
    }

  if (total > THR_TIME_MAX)
    return FALSE;
  *time = negative ? -(ThrTime) total : (ThrTime) total;
  return TRUE;
}

gboolean
thr_time_parse_seconds (ThrText text, ThrTime *time)
{
  return parse_scaled (text, THR_NS_PER_SECOND, time);
}

gboolean
thr_time_parse_duration (const char *text, ThrTime *duration)
{
  ThrText whole = thr_text_trim (thr_text_from_string (text));
  ThrText number = { whole.data, MIN (strspn (whole.data, "-.0123456789"), whole.length) };
  ThrText unit = thr_text_trim (thr_text_skip (whole, number.length));

  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (thr_text_equal (unit, thr_text_from_string (units[i].name)))
      return parse_scaled (number, units[i].size, duration);
  return FALSE;
}

gboolean
thr_time_parse (ThrTimeUnit unit, ThrText text, ThrTime *time)
{
  if (unit == THR_UNIT_NANOSECONDS)
    return thr_time_parse_seconds (text, time);
  return text.length > 0 && memchr (text.data, '.', text.length) == NULL && parse_scaled (text, 1, time);
}

gboolean
thr_time_parse_ticks (const char *text, ThrTime *ticks)
{
  ThrText whole = thr_text_trim (thr_text_from_string (text));
  ThrText number = { whole.data, MIN (strspn (whole.data, "-0123456789"), whole.length) };

  return thr_text_equal (thr_text_trim (thr_text_skip (whole, number.length)), THR_TEXT ("ticks"))
         && thr_time_parse (THR_UNIT_TICKS, number, ticks);
}

gboolean
thr_time_check_unit (const char *option, ThrTimeUnit given, ThrTimeUnit needs, GError **error)
{
  return given == needs
         || thr_fail (
             error, THR_ERROR_UNSUPPORTED,
             needs == THR_UNIT_TICKS
                 /* Translators: %s is an option. Leave 5000ticks as it is. */
                 ? _ (
                     "The trace’s clock counts ticks of no known length, so %s takes a number such as 5000ticks")
                 : _ ("The trace’s clock counts nanoseconds, so %s takes no ticks"),
             option);
}

/* Appends a minus sign if @time needs one, and returns its magnitude. */
static guint64
append_sign (GString *string, ThrTime time)
{
  if (time >= 0)
    return time;

  g_string_append_c (string, '-');
  return -(guint64) time;
}

void
thr_time_append (GString *string, ThrTimeUnit unit, ThrTime time)
{
  guint64 magnitude = append_sign (string, time);

  if (unit == THR_UNIT_TICKS)
    {
      thr_string_append_unsigned (string, magnitude);
      return;
    }

  thr_string_append_unsigned (string, magnitude / THR_NS_PER_SECOND);
  g_string_append_c (string, '.');
  thr_string_append_padded (string, magnitude % THR_NS_PER_SECOND, 9, '0');
}

char *
thr_time_format (ThrTimeUnit unit, ThrTime time)
{
  GString *string = g_string_new (NULL);

  thr_time_append (string, unit, time);
  return g_string_free (string, FALSE);
}

char *
thr_time_format_duration (ThrTimeUnit unit, ThrTime duration)
{
  GString *string;
  guint64 magnitude;

  if (unit == THR_UNIT_TICKS)
    return g_strdup_printf ("%'lld", (long long) duration);

  string = g_string_new (NULL);
  magnitude = append_sign (string, duration);
  for (gsize i = 0; units[i].size > 1; i++)
    {
      guint64 step = units[i].size / 1000;
      guint64 thousandths = (magnitude + step / 2) / step;

      /* Allow for what would round up to 1000.000 of the next smaller unit. */
      if (magnitude + step / 2000 < (guint64) units[i].size)
        continue;

      thr_string_append_unsigned (string, thousandths / 1000);
      g_string_append_printf (string, ".%03u %s", (guint) (thousandths % 1000), units[i].name);
      return g_string_free (string, FALSE);
    }

  g_string_append_printf (string, "%u ns", (guint) magnitude);
  return g_string_free (string, FALSE);
}
