/* A task's name may look like any other column, so this finds the time, or else the event,
 * and reads leftwards from there. */

#include "core/import/perf/header.h"

#include "core/import/lines/lexer.h"
#include "core/import/perf/frame.h"
#include "core/model/ids.h"

#define MISC_LETTERS "KUHGgMESp"
#define MODIFIER_LETTERS "ukhIGHpPSDWebRX"

/* Of all the columns before the event. It spares the long lines of other formats most of the work. */
#define MAX_TASK_LENGTH 256

/* The least widths of columns, which tell numbers apart where nothing else does. */
#define PERIOD_WIDTH 10
#define ID_WIDTH 6          /* with the space before it */
#define LATENCY_CPU_WIDTH 4 /* likewise; `perf script -L` prints no brackets */

static gboolean
has_only (ThrText text, const char *letters)
{
  for (gsize i = 0; i < text.length; i++)
    if (text.data[i] == '\0' || strchr (letters, text.data[i]) == NULL)
      return FALSE;
  return text.length > 0;
}

ThrPerfHeader
thr_perf_header_make (void)
{
  return (ThrPerfHeader){
    .task_name = THR_TEXT (""),
    .pid = THR_PID_UNKNOWN,
    .tgid = THR_PID_UNKNOWN,
    .cpu = THR_PERF_NO_CPU,
    .time = THR_PERF_NO_TIME,
    .event = THR_TEXT (""),
    .body = THR_TEXT (""),
  };
}

gboolean
thr_perf_lex_id (ThrText *rest, gint32 *id)
{
  guint64 number;

  if (thr_lex_literal (rest, THR_TEXT ("-1")))
    *id = THR_PID_UNKNOWN;
  else if (thr_lex_number (rest, G_MAXINT32, &number))
    *id = (gint32) number;
  else
    return FALSE;
  return TRUE;
}

static gboolean
parse_ids (ThrPerfHeader *self, ThrText word)
{
  self->tgid = THR_PID_UNKNOWN;
  if (!thr_perf_lex_id (&word, &self->pid))
    return FALSE;
  if (word.length == 0)
    return TRUE;

  self->tgid = self->pid;
  return thr_lex_character (&word, '/') && thr_perf_lex_id (&word, &self->pid) && word.length == 0;
}

static gboolean
parse_cpu (ThrPerfHeader *self, ThrText word)
{
  guint64 cpu;

  if (thr_text_equal (word, THR_TEXT ("[-01]")))
    return TRUE;
  if (!thr_lex_character (&word, '[') || !thr_lex_number (&word, THR_MAX_CPUS - 1, &cpu)
      || !thr_text_equal (word, THR_TEXT ("]")))
    return FALSE;

  self->cpu = cpu;
  return TRUE;
}

/* Removes the "2024-03-01 10:00:00.000200" of -F tod, which is the time if there is no other. */
static void
take_time_of_day (ThrPerfHeader *self, ThrText *rest)
{
  ThrText before = *rest;
  ThrText clock, date;
  guint64 year, month, day, hours, minutes;
  ThrTime seconds;

  if (rest->length == 0 || !thr_lex_is_digit (rest->data[rest->length - 1]))
    return;

  clock = thr_perf_take_last_word (&before);
  if (!thr_lex_number (&clock, 23, &hours) || !thr_lex_character (&clock, ':')
      || !thr_lex_number (&clock, 59, &minutes) || !thr_lex_character (&clock, ':')
      || !thr_lex_time (&clock, THR_NS_PER_SECOND, &seconds) || seconds > 61 * THR_NS_PER_SECOND)
    return;

  date = thr_perf_take_last_word (&before);
  if (!thr_lex_number (&date, 2100, &year) || year < 1970 || !thr_lex_character (&date, '-')
      || !thr_lex_number (&date, 12, &month) || !thr_lex_character (&date, '-')
      || !thr_lex_number (&date, 31, &day) || !g_date_valid_dmy (day, month, year))
    return;

  *rest = before;
  if (self->time == THR_PERF_NO_TIME)
    {
      g_autoptr (GDateTime) minute =
          g_date_time_new_utc ((int) year, (int) month, (int) day, (int) hours, (int) minutes, 0);

      self->time = g_date_time_to_unix (minute) * THR_NS_PER_SECOND + seconds;
    }
}

/* Removes the CPU that follows the ids in the latency format. */
static void
take_latency_cpu (ThrPerfHeader *self, ThrText *rest)
{
  ThrText with_ids = *rest;
  ThrText number = thr_perf_take_last_word (&with_ids);
  ThrText name = with_ids;
  ThrText ids = thr_perf_take_last_word (&name);
  gboolean is_padded = rest->length - with_ids.length == LATENCY_CPU_WIDTH
                       && with_ids.length - name.length >= ID_WIDTH && ids.length < ID_WIDTH + 2;
  guint64 cpu;

  if ((is_padded || thr_lex_contains (ids, THR_TEXT ("/"))) && name.length > 0 && parse_ids (self, ids)
      && thr_text_to_unsigned (number, &cpu) && cpu < THR_MAX_CPUS)
    {
      self->cpu = cpu;
      *rest = with_ids;
    }
}

/* What -F machine_pid,vcpu puts before the samples of a guest. */
static void
skip_guest (ThrText *line)
{
  ThrText rest = *line;
  guint64 number;

  while (thr_lex_literal (&rest, THR_TEXT ("VM:")) || thr_lex_literal (&rest, THR_TEXT ("VCPU:")))
    {
      thr_lex_spaces (&rest);
      if (!thr_lex_number (&rest, G_MAXINT32, &number) || !thr_lex_character (&rest, ' '))
        break;
      *line = rest;
    }
}

/* Reads all that is left of the time. */
static gboolean
parse_task (ThrPerfHeader *self, ThrPerfLayout layout, ThrText rest)
{
  ThrText before;

  thr_lex_trailing_spaces (&rest);
  take_time_of_day (self, &rest);

  before = rest;
  if (has_only (thr_perf_take_last_word (&before), MISC_LETTERS))
    rest = before;

  before = rest;
  self->cpu = THR_PERF_NO_CPU;
  if (parse_cpu (self, thr_perf_take_last_word (&before)))
    rest = before;
  else if (layout == THR_PERF_WITH_IDS)
    take_latency_cpu (self, &rest);

  if (layout == THR_PERF_WITH_IDS && !parse_ids (self, thr_perf_take_last_word (&rest)))
    return FALSE;

  thr_lex_spaces (&rest);
  self->task_name = rest;
  return TRUE;
}

static gboolean
parse_task_and_period (ThrPerfHeader *self, ThrPerfLayout layout, ThrText text)
{
  ThrText rest;
  guint64 period;

  thr_lex_trailing_spaces (&text);
  if (text.length > MAX_TASK_LENGTH)
    return FALSE;

  rest = text;
  if (!thr_text_to_unsigned (thr_perf_take_last_word (&rest), &period))
    return parse_task (self, layout, text);

  /* A wide number alone is an address. */
  if (rest.length == 0 && text.length >= THR_PERF_NUMBER_WIDTH)
    return FALSE;

  /* A narrow number is the thread's id, unless it follows the CPU. */
  if (text.length - rest.length < PERIOD_WIDTH && thr_lex_peek (rest, rest.length - 1) != ']')
    return parse_task (self, layout, text);

  if (!parse_task (self, layout, rest))
    return text.length - rest.length < PERIOD_WIDTH && parse_task (self, layout, text);

  self->period = period;
  return TRUE;
}

/* Removes a word that ends in a colon, and returns it without that. */
static gboolean
scan_event (ThrText *rest, ThrText *event)
{
  ThrText after = *rest;
  ThrText word;

  thr_lex_spaces (&after);
  word = thr_lex_token (&after);
  if (word.length < 2 || !thr_lex_suffix (&word, THR_TEXT (":")))
    return FALSE;

  *event = word;
  *rest = after;
  return TRUE;
}

/* For a number that no event follows, and that takes @width columns. Where the padding has been
 * lost, it is a period if it is alone or before an address, and else an address. */
static gboolean
is_period (gsize width, ThrText after)
{
  guint64 address;

  if (width >= PERIOD_WIDTH)
    return width < THR_PERF_NUMBER_WIDTH;

  thr_lex_spaces (&after);
  return after.length == 0
         || (thr_lex_hex (&after, &address) && thr_lex_spaces (&after) && thr_lex_peek (after, 0) != '(');
}

static void
parse_after_time (ThrPerfHeader *self, ThrText rest)
{
  ThrText after = rest;
  guint64 number;

  thr_lex_spaces (&after);
  if (!thr_text_to_unsigned (thr_lex_token (&after), &number))
    scan_event (&rest, &self->event);
  else if (scan_event (&after, &self->event) || is_period (rest.length - after.length, after))
    {
      self->period = number;
      rest = after;
    }
  self->body = rest;
}

static gboolean
parse_time (ThrText word, ThrTime *time)
{
  return thr_lex_contains (word, THR_TEXT (".")) && thr_lex_time (&word, THR_NS_PER_SECOND, time)
         && word.length == 0;
}

/* Tries each word that ends in a colon, as the time or else as the event. */
gboolean
thr_perf_header_parse (ThrPerfHeader *self, ThrPerfLayout layout, ThrText line)
{
  skip_guest (&line);
  thr_lex_trailing_spaces (&line);

  for (ThrText rest = line; rest.length > 0;)
    {
      ThrText before = { line.data, line.length - rest.length };
      ThrText word;
      ThrTime time;

      thr_lex_spaces (&rest);
      word = thr_lex_token (&rest);
      if (word.length < 2 || !thr_lex_suffix (&word, THR_TEXT (":")))
        continue;

      *self = thr_perf_header_make ();
      if (parse_time (word, &time))
        {
          self->time = time;
          if (!parse_task (self, layout, before))
            continue;
          parse_after_time (self, rest);
          return TRUE;
        }

      if (thr_perf_begins_with_later_column (thr_text_skip (line, before.length)))
        break;

      self->event = word;
      self->body = rest;
      if (g_ascii_isalpha (word.data[0]) && parse_task_and_period (self, layout, before))
        return TRUE;
    }
  return FALSE;
}

/* After "5/7", which is padded on its right, a period is as wide as a data address. */
static gboolean
begins_body (ThrText rest)
{
  guint64 period;

  return thr_perf_is_padded_frame (rest)
         && (thr_perf_is_padded_frame (thr_text_skip (rest, 1))
             || !thr_text_to_unsigned (thr_text_trim (thr_text_cut (rest, THR_PERF_NUMBER_WIDTH + 1)),
                                       &period));
}

gboolean
thr_perf_header_parse_bare (ThrPerfHeader *self, ThrPerfLayout layout, ThrText line)
{
  ThrText rest;

  skip_guest (&line);
  rest = line;

  /* The first word may be a name such as "dd", padded as an address is. */
  while (rest.length > 0 && (rest.data == line.data || !begins_body (rest)))
    {
      thr_lex_spaces (&rest);
      if (thr_lex_has_prefix (rest, THR_TEXT (THR_PERF_SIDE_BAND)))
        break;
      thr_lex_token (&rest);
    }

  *self = thr_perf_header_make ();
  self->body = rest;
  line.length -= rest.length;

  /* Numbers that are padded after a colon are the columns of another kind of header. */
  return !thr_lex_contains (line, THR_TEXT (":  ")) && parse_task_and_period (self, layout, line);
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

/* Other names have colons too: libpfm's have capitals or a point before the first, or more than one, and
 * a breakpoint's has an address. */
static gboolean
names_tracepoint (ThrText system, ThrText name)
{
  return !g_ascii_isupper (thr_lex_peek (system, 0)) && !thr_lex_contains (system, THR_TEXT ("."))
         && !thr_lex_contains (name, THR_TEXT (":")) && !thr_lex_contains (name, THR_TEXT ("="))
         && !thr_lex_has_prefix (name, THR_TEXT ("0x"));
}

/* "EVENT:MASK" of "EVENT:MASK:precise=2:pinned". */
static ThrText
remove_settings (ThrText event)
{
  ThrText rest = event;
  ThrText before;
  const char *colon;

  if (thr_lex_past (&rest, THR_TEXT ("="), &before)
      && (colon = memrchr (before.data, ':', before.length)) != NULL)
    event.length = colon - event.data;
  return event;
}

ThrPerfEvent
thr_perf_event_parse (ThrText event)
{
  ThrPerfEvent parsed = { THR_TEXT ("perf"), remove_modifiers (event) };
  ThrText rest = parsed.name;
  ThrText first, name;

  if (thr_lex_past (&rest, THR_TEXT ("/"), &first))
    {
      /* Either terms follow the event, as in "cycles/period=9/", or it is the first of a PMU's. */
      name = thr_text_split (&rest, '/');
      name = remove_modifiers (thr_text_split (&name, ','));
      if (thr_lex_contains (name, THR_TEXT ("=")) && !thr_lex_has_prefix (name, THR_TEXT ("event=")))
        parsed.name = first;
      else
        parsed = (ThrPerfEvent){ first, name };
    }
  else if (thr_lex_past (&rest, THR_TEXT (":"), &first) && names_tracepoint (first, rest))
    parsed = (ThrPerfEvent){ first, rest, TRUE };
  else
    parsed.name = remove_settings (parsed.name);

  if (parsed.name.length == 0)
    parsed.name = THR_TEXT ("sample");
  parsed.spelling = remove_modifiers (event);
  return parsed;
}
