/* Prefixes pile up: a terminal's time, then syslog's, then the kernel's level, time and caller.
 * So they are taken off one by one, in any order, until none fits. */

#include "core/import/text/log-prefix.h"

#include "core/import/common/scan.h"

#define MAX_PREFIXES 8
#define MAX_TAG_LENGTH 64
#define MAX_DATE_LENGTH 40
#define MAX_LEAD_LENGTH 128
#define KERNEL_TIME_DECIMALS 6

static ThrText
get_start (ThrText text, gsize length)
{
  return (ThrText){ text.data, MIN (text.length, length) };
}

static gboolean
is_two_digits (ThrText text, gsize position)
{
  return thr_scan_is_digit (thr_scan_peek (text, position))
         && thr_scan_is_digit (thr_scan_peek (text, position + 1));
}

/* Whether the first colon of @text is that of a time such as "10:00:00". */
static gboolean
has_time_of_day (ThrText text, ThrText *before)
{
  return thr_scan_past (&text, THR_TEXT (":"), before) && before->length >= 2
         && is_two_digits (*before, before->length - 2) && is_two_digits (text, 0)
         && thr_scan_peek (text, 2) == ':' && is_two_digits (text, 3);
}

/* "<4>", the "kern  :warn  : " of `dmesg -x`, or the "4,1234,91204600,-;" of /dev/kmsg. */
static gboolean
scan_level (ThrText *rest)
{
  guint64 number;

  if (thr_scan_literal (rest, THR_TEXT ("kern  :")))
    return thr_scan_past (rest, THR_TEXT (": "), NULL);
  if (thr_scan_character (rest, '<'))
    return thr_scan_number (rest, G_MAXUINT16, &number) && thr_scan_character (rest, '>');

  for (guint i = 0; i < 3; i++)
    if (!thr_scan_number (rest, G_MAXUINT64, &number) || !thr_scan_character (rest, ','))
      return FALSE;
  return thr_scan_past (rest, THR_TEXT (";"), NULL);
}

/* A time or a caller in brackets: "[   91.204600]", "[Nov14 22:13]", "[<    0.000010>]", "[  T12]". */
static gboolean
scan_tag (ThrText *rest)
{
  ThrText start = get_start (*rest, MAX_TAG_LENGTH);
  ThrText tag, date;
  char last;

  if (!thr_scan_character (&start, '[') || !thr_scan_past (&start, THR_TEXT ("]"), &tag))
    return FALSE;

  last = thr_scan_peek (tag, tag.length - 1);
  if (!thr_scan_is_digit (last) && last != '>' && !has_time_of_day (tag, &date))
    return FALSE;

  thr_scan_take (rest, tag.length + 2);
  return thr_scan_character (rest, ' ') || rest->length == 0 || rest->data[0] == '[' || rest->data[0] == '<';
}

/* A time of day with no brackets, and any date before it: "2024-03-01T10:00:00,123406+00:00",
 * "Mar  1 10:00:00", "10:00:00.103 ->". */
static gboolean
scan_time_of_day (ThrText *rest)
{
  ThrText date;

  if (thr_scan_is_space (thr_scan_peek (*rest, 0))
      || !has_time_of_day (get_start (*rest, MAX_DATE_LENGTH), &date))
    return FALSE;

  thr_scan_take (rest, date.length);
  thr_scan_token (rest);
  thr_scan_literal (rest, THR_TEXT (" ->"));
  thr_scan_character (rest, ' ');
  return TRUE;
}

/* Whether @text can be what some logger puts first, and is not the start of an event that quotes a log. */
static gboolean
is_lead (ThrText text)
{
  return !thr_scan_is_space (thr_scan_peek (text, 0)) && !thr_scan_contains (text, THR_TEXT (": "))
         && !thr_scan_contains (text, THR_TEXT ("/* "));
}

/* Whatever syslog or the journal has up to "kernel: ". */
static gboolean
scan_syslog (ThrText *rest)
{
  ThrText start = get_start (*rest, MAX_LEAD_LENGTH);
  ThrText lead;

  if (!thr_scan_past (&start, THR_TEXT ("kernel:"), &lead) || !is_lead (lead)
      || (lead.length > 0 && !thr_scan_trailing_spaces (&lead)))
    return FALSE;

  thr_scan_take (rest, start.data - rest->data);
  return thr_scan_character (rest, ' ') || rest->length == 0;
}

/* Whatever any other logger has before the kernel's own "[   91.204600]". */
static gboolean
scan_other_logger (ThrText *rest)
{
  ThrText start = get_start (*rest, MAX_LEAD_LENGTH);
  guint64 seconds;

  while (thr_scan_past (&start, THR_TEXT ("["), NULL))
    {
      ThrText lead = { rest->data, start.data - 1 - rest->data };

      thr_scan_spaces (&start);
      if (thr_scan_number (&start, G_MAXUINT64, &seconds) && thr_scan_peek (start, 0) == '.'
          && thr_scan_peek (start, 1 + KERNEL_TIME_DECIMALS) == ']')
        return is_lead (lead) && thr_scan_take (rest, lead.length).length > 0;
    }
  return FALSE;
}

static gboolean
scan_one_prefix (ThrText *text)
{
  /* Unlike the steps of scan.h, these may leave a part taken when they fail. */
  static gboolean (*const scanners[]) (ThrText *) = {
    scan_tag, scan_level, scan_syslog, scan_other_logger, scan_time_of_day,
  };

  for (gsize i = 0; i < G_N_ELEMENTS (scanners); i++)
    {
      ThrText rest = *text;

      if (scanners[i](&rest))
        {
          *text = rest;
          return TRUE;
        }
    }
  return FALSE;
}

gboolean
thr_text_scan_log_prefix (ThrText *text)
{
  guint n_prefixes = 0;

  while (n_prefixes < MAX_PREFIXES && scan_one_prefix (text))
    n_prefixes++;
  return n_prefixes > 0;
}
