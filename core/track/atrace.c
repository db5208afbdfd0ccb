/* Parses atrace markers. Bars part their fields, but a name may hold bars too. */

#include "core/track/atrace.h"

static ThrText
strip_line_ends (ThrText text)
{
  while (text.length > 0
         && (text.data[text.length - 1] == '\n' || text.data[text.length - 1] == '\r'
             || text.data[text.length - 1] == '\0'))
    text.length--;
  return text;
}

/* Splits `name|number[|anything]` at the first field that is a number. */
static gboolean
split_at_first_number (ThrText text, ThrText *name, ThrValue *number)
{
  ThrText rest = text;

  *name = thr_text_split (&rest, '|');
  while (rest.length > 0)
    {
      ThrText field = thr_text_split (&rest, '|');

      *number = thr_value_parse (thr_text_trim (field));
      if (thr_value_is_integer (number) || number->kind == THR_VALUE_REAL)
        return TRUE;
      name->length += 1 + field.length;
    }
  return FALSE;
}

/* Splits `name|cookie`. Chrome adds more fields after the cookie. */
static gboolean
split_cookie (ThrText text, ThrText *name, ThrValue *cookie)
{
  const char *bar = text.length > 0 ? memrchr (text.data, '|', text.length) : NULL;

  if (bar == NULL)
    return FALSE;

  *name = (ThrText){ text.data, bar - text.data };
  *cookie = thr_value_parse (thr_text_trim (thr_text_skip (text, name->length + 1)));
  return thr_value_is_integer (cookie)
         || (split_at_first_number (text, name, cookie) && thr_value_is_integer (cookie));
}

static gboolean
parse_arguments (ThrText text, ThrAtrace *marker)
{
  switch (marker->kind)
    {
    case THR_ATRACE_BEGIN:
    case THR_ATRACE_INSTANT:
      marker->name = text;
      return TRUE;

    case THR_ATRACE_COUNTER:
      return split_at_first_number (text, &marker->name, &marker->value);

    case THR_ATRACE_START:
    case THR_ATRACE_FINISH:
      if (!split_cookie (text, &marker->name, &marker->value))
        return FALSE;
      marker->track = marker->name;
      return TRUE;

    case THR_ATRACE_TRACK_START:
    case THR_ATRACE_TRACK_FINISH:
      if (!split_cookie (text, &marker->name, &marker->value))
        return FALSE;
      marker->track = thr_text_split (&marker->name, '|');
      return TRUE;

    case THR_ATRACE_TRACK_INSTANT:
      marker->name = text;
      marker->track = thr_text_split (&marker->name, '|');
      return TRUE;

    default:
      return FALSE;
    }
}

gboolean
thr_atrace_parse (ThrText text, ThrAtrace *marker)
{
  ThrText letter;
  gint64 pid;

  text = strip_line_ends (text);
  letter = thr_text_split (&text, '|');
  if (letter.length != 1)
    return FALSE;

  *marker = (ThrAtrace){ .kind = (guchar) letter.data[0] };
  if (marker->kind == THR_ATRACE_END)
    return TRUE;

  if (!thr_text_to_signed (thr_text_trim (thr_text_split (&text, '|')), &pid) || pid < G_MININT32
      || pid > G_MAXINT32)
    return FALSE;
  marker->pid = pid;
  return parse_arguments (text, marker);
}
