/* Reads the columns before an event, in all the layouts of the kernel and trace-cmd:
 *
 *   [instance: ]name-pid [(tgid)] [cpu] [(tgid)] [flags] time: body
 *   [instance: ]name-pid cpuflags time[us mark]: body
 */

#include "core/import/common/scan.h"
#include "core/import/text/line.h"
#include "core/model/ids.h"

#define NAME_WIDTH 16
#define LATENCY_NAME_WIDTH 8
#define MAX_NAME_LENGTH 512 /* with the padding and an instance's name */
#define MIN_FLAGS_LENGTH 4
#define MAX_FLAGS_LENGTH 8

/* "( 4100)" or "(-----)", and the spaces after it. */
static void
scan_tgid (ThrText *text, gint32 *tgid)
{
  ThrText rest = *text;
  guint64 number = 0;

  if (!thr_scan_character (&rest, '('))
    return;

  thr_scan_spaces (&rest);
  if (!thr_scan_number (&rest, G_MAXINT32, &number))
    while (thr_scan_character (&rest, '-'))
      continue;
  if (!thr_scan_character (&rest, ')'))
    return;

  if (number > 0)
    *tgid = (gint32) number;
  thr_scan_spaces (&rest);
  *text = rest;
}

gboolean
thr_text_scan_flags (ThrText *rest, ThrText *flags)
{
  gsize length = 0;

  if (thr_scan_is_digit (thr_scan_peek (*rest, 0)))
    return FALSE;

  while (length < rest->length && (rest->data[length] == '.' || g_ascii_isalnum (rest->data[length])))
    length++;
  if (length < MIN_FLAGS_LENGTH || length > MAX_FLAGS_LENGTH
      || !thr_scan_is_space (thr_scan_peek (*rest, length)))
    return FALSE;

  *flags = thr_scan_take (rest, length);
  return TRUE;
}

/* In letters, or as trace-cmd -R has them: "-0x1", of which the dash is dropped. */
static gboolean
scan_any_flags (ThrText *rest, ThrText *flags)
{
  if (!thr_text_has_prefix (*rest, THR_TEXT ("-0x")))
    return thr_text_scan_flags (rest, flags);

  *flags = thr_text_skip (thr_scan_token (rest), 1);
  return TRUE;
}

static gboolean
is_delay_mark (char character)
{
  return character != '\0' && strchr (" +!#*@$", character) != NULL;
}

/* Seconds, the latency format's microseconds, or the count of a clock that is no time; then a colon. */
static gboolean
scan_time (ThrText *rest, ThrTextLine *line)
{
  guint64 whole;
  guint64 unit = 1;
  guint32 fraction = 0;

  if (!thr_scan_number (rest, THR_TIME_MAX, &whole))
    return FALSE;

  if (thr_scan_peek (*rest, 0) == '.')
    {
      unit = THR_NS_PER_SECOND;
      fraction = thr_scan_decimals (rest);
    }
  else if (thr_scan_literal (rest, THR_TEXT ("us")))
    {
      unit = 1000;
      thr_scan_take (rest, is_delay_mark (thr_scan_peek (*rest, 0)) ? 1 : 0);
    }

  if (!g_uint64_checked_mul (&whole, whole, unit) || whole > (guint64) THR_TIME_MAX - fraction)
    return FALSE;

  line->time = (ThrTime) whole + fraction;
  line->counts_ticks = unit == 1;
  return thr_scan_character (rest, ':') && (thr_scan_spaces (rest) || rest->length == 0);
}

/* Everything after the pid. Sets @name_width to that of the layout. */
static gboolean
scan_after_pid (ThrText *rest, ThrTextLine *line, gsize *name_width)
{
  guint64 cpu;

  line->task.tgid = THR_PID_UNKNOWN;
  line->flags = THR_TEXT ("");
  if (!thr_scan_spaces (rest))
    return FALSE;
  scan_tgid (rest, &line->task.tgid);

  *name_width = thr_scan_character (rest, '[') ? NAME_WIDTH : LATENCY_NAME_WIDTH;
  if (!thr_scan_number (rest, THR_MAX_CPUS - 1, &cpu))
    return FALSE;
  line->cpu = cpu;

  if (*name_width == NAME_WIDTH)
    {
      if (!thr_scan_character (rest, ']'))
        return FALSE;
      thr_scan_spaces (rest);
      scan_tgid (rest, &line->task.tgid);
      scan_any_flags (rest, &line->flags);
    }
  else if (!scan_any_flags (rest, &line->flags))
    return FALSE;

  thr_scan_spaces (rest);
  return scan_time (rest, line);
}

/* A name may hold ": " too, so the columns decide. Only one that overflows them, as
 * Thresher's own may, is split at the first. */
static ThrText
scan_instance (ThrText *name, gsize name_width)
{
  ThrText instance = { name->data, name->length - name_width };

  if (thr_scan_suffix (&instance, THR_TEXT (": ")))
    thr_scan_take (name, name->length - name_width);
  else if (thr_text_trim (instance).length == 0 || !thr_scan_past (name, THR_TEXT (": "), &instance))
    return THR_TEXT ("");
  return thr_text_trim (instance);
}

ThrTextTask
thr_text_task_make (ThrText name, guint64 pid)
{
  ThrTextTask task = { .name = name, .pid = (gint32) pid, .tgid = THR_PID_UNKNOWN };

  thr_scan_spaces (&task.name);
  if (thr_scan_peek (task.name, 0) != '<')
    return task;

  /* "<...>--1" is how Thresher's report has an event of no known task. */
  if (pid == 1 && thr_text_equal (task.name, THR_TEXT ("<...>-")))
    task.pid = THR_PID_UNKNOWN;
  if (task.pid <= 0 || thr_text_equal (task.name, THR_TEXT ("<...>"))
      || thr_text_equal (task.name, THR_TEXT ("<unknown>")))
    task.name.length = 0;
  return task;
}

static gboolean
set_task (ThrTextLine *line, ThrText name, gsize name_width, guint64 pid, const ThrTextDialect *dialect)
{
  gint32 tgid = line->task.tgid;

  if (name.length > name_width && dialect->writer != THR_WRITER_KERNEL && tgid == THR_PID_UNKNOWN)
    line->instance = scan_instance (&name, name_width);
  line->task = thr_text_task_make (name, pid);
  line->task.tgid = tgid;

  /* That is perf's line for a thread that has exited. */
  return !thr_text_has_prefix (line->task.name, THR_TEXT (":-1 "));
}

THR_SCAN_HOT gboolean
thr_text_scan_columns (ThrText *rest, const ThrTextDialect *dialect, ThrTextLine *line)
{
  gsize limit = MIN (rest->length, MAX_NAME_LENGTH);
  const char *dash;

  /* A name can hold anything, and a marker can quote a whole line: the leftmost fit is right. */
  for (gsize start = 0; start < limit && (dash = memchr (rest->data + start, '-', limit - start)) != NULL;)
    {
      ThrText name = { rest->data, dash - rest->data };
      ThrText after = thr_text_skip (*rest, name.length + 1);
      gsize name_width;
      guint64 pid;

      if (thr_scan_number (&after, G_MAXINT32, &pid) && scan_after_pid (&after, line, &name_width))
        {
          if (!set_task (line, name, name_width, pid, dialect))
            return FALSE;
          *rest = after;
          return TRUE;
        }
      start = name.length + 1;
    }
  return FALSE;
}
