/* A task's name may look like any other column, so this finds the time, or else the event,
 * and reads leftwards from there. */

#include "core/import/perf/header.h"

#include "core/import/common/scan.h"
#include "core/model/ids.h"

#define MISC_LETTERS "KUHGgMESp"
#define MODIFIER_LETTERS "ukhIGHpPSDWebR"

/* perf prints a space and ten columns for it; a thread's id has fewer. */
#define PERIOD_WIDTH 10

static gboolean
has_only (ThrText text, const char *letters)
{
  for (gsize i = 0; i < text.length; i++)
    if (text.data[i] == '\0' || strchr (letters, text.data[i]) == NULL)
      return FALSE;
  return text.length > 0;
}

/* Removes the last word of @rest, and the spaces before it. */
static ThrText
take_last_word (ThrText *rest)
{
  ThrText whole = *rest;
  ThrText word;

  while (rest->length > 0 && !thr_scan_is_space (rest->data[rest->length - 1]))
    rest->length--;
  word = thr_text_skip (whole, rest->length);
  thr_scan_trailing_spaces (rest);
  return word;
}

static gboolean
scan_id (ThrText *rest, gint32 *id)
{
  guint64 number;

  if (thr_scan_literal (rest, THR_TEXT ("-1")))
    *id = THR_PID_UNKNOWN;
  else if (thr_scan_number (rest, G_MAXINT32, &number))
    *id = (gint32) number;
  else
    return FALSE;
  return TRUE;
}

static gboolean
parse_ids (ThrPerfHeader *self, ThrText word)
{
  self->tgid = THR_PID_UNKNOWN;
  if (!scan_id (&word, &self->pid))
    return FALSE;
  if (word.length == 0)
    return TRUE;

  self->tgid = self->pid;
  return thr_scan_character (&word, '/') && scan_id (&word, &self->pid) && word.length == 0;
}

static gboolean
parse_cpu (ThrPerfHeader *self, ThrText word)
{
  guint64 cpu;

  if (thr_text_equal (word, THR_TEXT ("[-01]")))
    return TRUE;
  if (!thr_scan_character (&word, '[') || !thr_scan_number (&word, THR_MAX_CPUS - 1, &cpu)
      || !thr_text_equal (word, THR_TEXT ("]")))
    return FALSE;

  self->cpu = cpu;
  return TRUE;
}

/* Reads all that is left of the time. */
static gboolean
parse_task (ThrPerfHeader *self, ThrText rest)
{
  ThrText word;

  thr_scan_trailing_spaces (&rest);
  word = take_last_word (&rest);
  self->cpu = THR_PERF_NO_CPU;
  if (has_only (word, MISC_LETTERS))
    word = take_last_word (&rest);
  if (parse_cpu (self, word))
    word = take_last_word (&rest);

  thr_scan_spaces (&rest);
  self->task_name = rest;
  return parse_ids (self, word);
}

static gboolean
parse_task_and_period (ThrPerfHeader *self, ThrText text)
{
  ThrText rest;
  guint64 period;
  gboolean has_number;

  thr_scan_trailing_spaces (&text);
  rest = text;
  has_number = thr_text_to_unsigned (take_last_word (&rest), &period);

  if ((!has_number || text.length - rest.length < PERIOD_WIDTH) && parse_task (self, text)
      && !thr_scan_suffix (&rest, THR_TEXT ("]")))
    return TRUE;
  if (!has_number || !parse_task (self, rest))
    return parse_task (self, text);

  self->period = period;
  return TRUE;
}

/* Removes a word that ends in a colon, and returns it without that. */
static gboolean
scan_event (ThrText *rest, ThrText *event)
{
  ThrText after = *rest;
  ThrText word = thr_scan_token (&after);

  if (word.length < 2 || !thr_scan_suffix (&word, THR_TEXT (":")))
    return FALSE;

  thr_scan_spaces (&after);
  *event = word;
  *rest = after;
  return TRUE;
}

/* With no event, a number is a period if it is alone or before an address, and else an address. */
static void
parse_after_time (ThrPerfHeader *self, ThrText rest)
{
  ThrText after, next;
  guint64 period, address;

  thr_scan_spaces (&rest);
  after = rest;
  if (thr_text_to_unsigned (thr_scan_token (&after), &period))
    {
      thr_scan_spaces (&after);
      next = after;
      if (scan_event (&after, &self->event) || after.length == 0
          || (thr_scan_hex (&next, &address) && thr_scan_spaces (&next) && thr_scan_peek (next, 0) != '('))
        {
          self->period = period;
          rest = after;
        }
    }
  else
    scan_event (&rest, &self->event);
  self->body = rest;
}

static gboolean
parse_time (ThrText word, ThrTime *time)
{
  return thr_scan_contains (word, THR_TEXT (".")) && thr_scan_time (&word, THR_NS_PER_SECOND, time)
         && word.length == 0;
}

/* Tries each word that ends in a colon, as the time or else as the event. */
gboolean
thr_perf_header_parse (ThrPerfHeader *self, ThrText line)
{
  ThrText rest;

  /* Once, and not again for each word that is tried. */
  thr_scan_spaces (&line);
  thr_scan_trailing_spaces (&line);

  for (rest = line; rest.length > 0;)
    {
      ThrText before, word;

      thr_scan_spaces (&rest);
      before = (ThrText){ line.data, line.length - rest.length };
      if (!scan_event (&rest, &word))
        {
          thr_scan_token (&rest);
          continue;
        }

      *self = (ThrPerfHeader){ .time = THR_PERF_NO_TIME, .event = THR_TEXT (""), .body = rest };
      if (parse_time (word, &self->time))
        {
          if (!parse_task (self, before))
            continue;
          parse_after_time (self, rest);
          return TRUE;
        }

      self->time = THR_PERF_NO_TIME;
      self->event = word;
      if (g_ascii_isalpha (word.data[0]) && parse_task_and_period (self, before))
        return TRUE;
    }
  return FALSE;
}

gboolean
thr_perf_header_parse_bare (ThrPerfHeader *self, ThrText line)
{
  *self = (ThrPerfHeader){ .time = THR_PERF_NO_TIME, .event = THR_TEXT (""), .body = THR_TEXT ("") };
  return parse_task_and_period (self, line);
}

/* Only "p" repeats, which tells modifiers from a probe called "peek". */
static gboolean
are_modifiers (ThrText text)
{
  if (!has_only (text, MODIFIER_LETTERS))
    return FALSE;

  for (gsize i = 1; i < text.length; i++)
    if (text.data[i] != 'p' && memchr (text.data, text.data[i], i) != NULL)
      return FALSE;
  return TRUE;
}

static ThrText
remove_modifiers (ThrText event)
{
  const char *colon = memrchr (event.data, ':', event.length);

  if (colon != NULL && are_modifiers (thr_text_skip (event, colon + 1 - event.data)))
    event.length = colon - event.data;
  return event;
}

ThrPerfEvent
thr_perf_event_parse (ThrText event)
{
  ThrPerfEvent parsed = { THR_TEXT ("perf"), remove_modifiers (event) };
  ThrText rest = parsed.name;
  ThrText first, name;

  if (thr_scan_past (&rest, THR_TEXT ("/"), &first))
    {
      /* Either terms follow the event, as in "cycles/period=9/", or it is the first of a PMU's. */
      name = thr_text_split (&rest, '/');
      name = remove_modifiers (thr_text_split (&name, ','));
      if (thr_scan_contains (name, THR_TEXT ("=")) && !thr_scan_has_prefix (name, THR_TEXT ("event=")))
        parsed.name = first;
      else
        parsed = (ThrPerfEvent){ first, name };
    }
  else if (thr_scan_past (&rest, THR_TEXT (":"), &first))
    parsed = (ThrPerfEvent){ first, rest, TRUE };

  if (parsed.name.length == 0)
    parsed.name = THR_TEXT ("sample");
  parsed.spelling = remove_modifiers (event);
  return parsed;
}
