/* Reads an entry number or a time. */

#include "ui/navigation/destination.h"

#include "core/base/error.h"

#include <glib/gi18n.h>

static gboolean
set_entry (ThrDestination *self, const ThrTrace *trace, guint64 number, GError **error)
{
  if (trace->entries.length == 0)
    return thr_fail (error, THR_ERROR_USAGE, _ ("The trace has no events."));
  if (number >= trace->entries.length)
    return thr_fail (error, THR_ERROR_USAGE, _ ("The last event is number %u."), trace->entries.length - 1);

  *self = (ThrDestination){ trace->entries.time[number], number };
  return TRUE;
}

static gboolean
set_time (ThrDestination *self, const ThrTrace *trace, ThrTime origin, ThrTime offset, GError **error)
{
  g_autofree char *start = thr_time_format (trace->time_unit, trace->start);
  g_autofree char *end = thr_time_format (trace->time_unit, trace->end);

  if (offset < trace->start - origin || offset > trace->end - origin)
    /* Translators: two times, in seconds. */
    return thr_fail (error, THR_ERROR_USAGE,
                     _ ("That is outside the trace, which was recorded from %s to %s."), start, end);

  *self = (ThrDestination){ origin + offset, THR_ENTRY_NONE };
  return TRUE;
}

gboolean
thr_destination_parse (ThrDestination *self,
                       const char *text,
                       const ThrTrace *trace,
                       ThrViewState *view_state,
                       GError **error)
{
  g_autofree char *copy = g_strstrip (g_strdup (text));
  const char *amount = copy + (copy[0] == '+');
  gboolean has_sign = copy[0] == '+' || copy[0] == '-';
  ThrEntryId selected = thr_view_state_get_selected (view_state);
  gboolean counts_ticks = trace->time_unit == THR_UNIT_TICKS;
  ThrTime origin, offset;
  guint64 number;

  if (!has_sign && thr_text_to_unsigned (thr_text_from_string (copy + (copy[0] == '#')), &number))
    return set_entry (self, trace, number, error);

  thr_view_state_get_time_origin (view_state, &origin);
  if (!counts_ticks && thr_time_parse_seconds (thr_text_from_string (amount), &offset))
    return set_time (self, trace, origin, offset, error);

  if (!(counts_ticks ? thr_time_parse_ticks : thr_time_parse_duration) (amount, &offset))
    return thr_fail (error, THR_ERROR_USAGE, _ ("That is neither an event number nor a time."));
  if (has_sign && selected == THR_ENTRY_NONE)
    return thr_fail (error, THR_ERROR_USAGE, _ ("Select an event to count from."));
  if (has_sign)
    return set_time (self, trace, trace->entries.time[selected], offset, error);
  return set_time (self, trace, counts_ticks ? origin : trace->start, offset, error);
}
