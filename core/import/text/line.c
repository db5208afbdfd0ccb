/* Parses one line of ftrace text: its kind, its columns, and the nesting of function_graph. */

#include "core/import/text/line.h"

#include "core/import/lines/lexer.h"
#include "core/model/ids.h"

/* Prefixes pile up: a terminal's time, then syslog's, then the kernel's level, time and caller.
 * So they are taken off one by one, in any order, until none fits. */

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
  return thr_lex_is_digit (thr_lex_peek (text, position))
         && thr_lex_is_digit (thr_lex_peek (text, position + 1));
}

/* Whether the first colon of @text is that of a time such as "10:00:00". */
static gboolean
has_time_of_day (ThrText text, ThrText *before)
{
  return thr_lex_past (&text, THR_TEXT (":"), before) && before->length >= 2
         && is_two_digits (*before, before->length - 2) && is_two_digits (text, 0)
         && thr_lex_peek (text, 2) == ':' && is_two_digits (text, 3);
}

/* "<4>", the "kern  :warn  : " of `dmesg -x`, or the "4,1234,91204600,-;" of /dev/kmsg. */
static gboolean
scan_level (ThrText *rest)
{
  guint64 number;

  if (thr_lex_literal (rest, THR_TEXT ("kern  :")))
    return thr_lex_past (rest, THR_TEXT (": "), NULL);
  if (thr_lex_character (rest, '<'))
    return thr_lex_number (rest, G_MAXUINT16, &number) && thr_lex_character (rest, '>');

  for (guint i = 0; i < 3; i++)
    if (!thr_lex_number (rest, G_MAXUINT64, &number) || !thr_lex_character (rest, ','))
      return FALSE;
  return thr_lex_past (rest, THR_TEXT (";"), NULL);
}

/* A time or a caller in brackets: "[   91.204600]", "[Nov14 22:13]", "[<    0.000010>]", "[  T12]". */
static gboolean
scan_tag (ThrText *rest)
{
  ThrText start = get_start (*rest, MAX_TAG_LENGTH);
  ThrText tag, date;
  char last;

  if (!thr_lex_character (&start, '[') || !thr_lex_past (&start, THR_TEXT ("]"), &tag))
    return FALSE;

  last = thr_lex_peek (tag, tag.length - 1);
  if (!thr_lex_is_digit (last) && last != '>' && !has_time_of_day (tag, &date))
    return FALSE;

  thr_lex_take (rest, tag.length + 2);
  return thr_lex_character (rest, ' ') || rest->length == 0 || rest->data[0] == '[' || rest->data[0] == '<';
}

/* A time of day with no brackets, and any date before it: "2024-03-01T10:00:00,123406+00:00",
 * "Mar  1 10:00:00", "10:00:00.103 ->". */
static gboolean
scan_time_of_day (ThrText *rest)
{
  ThrText date;

  if (thr_lex_is_space (thr_lex_peek (*rest, 0))
      || !has_time_of_day (get_start (*rest, MAX_DATE_LENGTH), &date))
    return FALSE;

  thr_lex_take (rest, date.length);
  thr_lex_token (rest);
  thr_lex_literal (rest, THR_TEXT (" ->"));
  thr_lex_character (rest, ' ');
  return TRUE;
}

/* Whether @text can be what some logger puts first, and is not the start of an event that quotes a log. */
static gboolean
is_lead (ThrText text)
{
  return !thr_lex_is_space (thr_lex_peek (text, 0)) && !thr_lex_contains (text, THR_TEXT (": "))
         && !thr_lex_contains (text, THR_TEXT ("/* "));
}

/* Whatever syslog or the journal has up to "kernel: ". */
static gboolean
scan_syslog (ThrText *rest)
{
  ThrText start = get_start (*rest, MAX_LEAD_LENGTH);
  ThrText lead;

  if (!thr_lex_past (&start, THR_TEXT ("kernel:"), &lead) || !is_lead (lead)
      || (lead.length > 0 && !thr_lex_trailing_spaces (&lead)))
    return FALSE;

  thr_lex_take (rest, start.data - rest->data);
  return thr_lex_character (rest, ' ') || rest->length == 0;
}

/* Whatever any other logger has before the kernel's own "[   91.204600]". */
static gboolean
scan_other_logger (ThrText *rest)
{
  ThrText start = get_start (*rest, MAX_LEAD_LENGTH);
  guint64 seconds;

  while (thr_lex_past (&start, THR_TEXT ("["), NULL))
    {
      ThrText lead = { rest->data, start.data - 1 - rest->data };

      thr_lex_spaces (&start);
      if (thr_lex_number (&start, G_MAXUINT64, &seconds) && thr_lex_peek (start, 0) == '.'
          && thr_lex_peek (start, 1 + KERNEL_TIME_DECIMALS) == ']')
        return is_lead (lead) && thr_lex_take (rest, lead.length).length > 0;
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
thr_text_lex_log_prefix (ThrText *text)
{
  guint n_prefixes = 0;

  while (n_prefixes < MAX_PREFIXES && scan_one_prefix (text))
    n_prefixes++;
  return n_prefixes > 0;
}

/* Reads the columns before an event, in all the layouts of the kernel and trace-cmd:
 *
 *   [instance: ]name-pid [(tgid)] [cpu] [(tgid)] [flags] time: body
 *   [instance: ]name-pid cpuflags time[us mark]: body
 */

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

  if (!thr_lex_character (&rest, '('))
    return;

  thr_lex_spaces (&rest);
  if (!thr_lex_number (&rest, G_MAXINT32, &number))
    while (thr_lex_character (&rest, '-'))
      continue;
  if (!thr_lex_character (&rest, ')'))
    return;

  if (number > 0)
    *tgid = (gint32) number;
  thr_lex_spaces (&rest);
  *text = rest;
}

/* Reads the kernel's flags, such as "dNh2.". */
static gboolean
text_scan_flags (ThrText *rest, ThrText *flags)
{
  gsize length = 0;

  if (thr_lex_is_digit (thr_lex_peek (*rest, 0)))
    return FALSE;

  while (length < rest->length && (rest->data[length] == '.' || g_ascii_isalnum (rest->data[length])))
    length++;
  if (length < MIN_FLAGS_LENGTH || length > MAX_FLAGS_LENGTH
      || !thr_lex_is_space (thr_lex_peek (*rest, length)))
    return FALSE;

  *flags = thr_lex_take (rest, length);
  return TRUE;
}

/* In letters, or as trace-cmd -R has them: "-0x1", of which the dash is dropped. */
static gboolean
scan_any_flags (ThrText *rest, ThrText *flags)
{
  if (!thr_text_has_prefix (*rest, THR_TEXT ("-0x")))
    return text_scan_flags (rest, flags);

  *flags = thr_text_skip (thr_lex_token (rest), 1);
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

  if (!thr_lex_number (rest, THR_TIME_MAX, &whole))
    return FALSE;

  if (thr_lex_peek (*rest, 0) == '.')
    {
      unit = THR_NS_PER_SECOND;
      fraction = thr_lex_decimals (rest);
    }
  else if (thr_lex_literal (rest, THR_TEXT ("us")))
    {
      unit = 1000;
      thr_lex_take (rest, is_delay_mark (thr_lex_peek (*rest, 0)) ? 1 : 0);
    }

  if (!g_uint64_checked_mul (&whole, whole, unit) || whole > (guint64) THR_TIME_MAX - fraction)
    return FALSE;

  line->time = (ThrTime) whole + fraction;
  line->counts_ticks = unit == 1;
  return thr_lex_character (rest, ':') && (thr_lex_spaces (rest) || rest->length == 0);
}

/* Everything after the pid. Sets @name_width to that of the layout. */
static gboolean
scan_after_pid (ThrText *rest, ThrTextLine *line, gsize *name_width)
{
  guint64 cpu = 0;

  line->task.tgid = THR_PID_UNKNOWN;
  line->flags = THR_TEXT ("");
  if (!thr_lex_spaces (rest))
    return FALSE;
  scan_tgid (rest, &line->task.tgid);

  *name_width = thr_lex_character (rest, '[') ? NAME_WIDTH : LATENCY_NAME_WIDTH;
  line->is_of_app = *name_width == NAME_WIDTH && thr_lex_literal (rest, THR_TEXT ("---"));
  if (!line->is_of_app && !thr_lex_number (rest, THR_MAX_CPUS - 1, &cpu))
    return FALSE;
  line->cpu = cpu;

  if (*name_width == NAME_WIDTH)
    {
      if (!thr_lex_character (rest, ']'))
        return FALSE;
      thr_lex_spaces (rest);
      scan_tgid (rest, &line->task.tgid);
      scan_any_flags (rest, &line->flags);
    }
  else if (!scan_any_flags (rest, &line->flags))
    return FALSE;

  thr_lex_spaces (rest);
  return scan_time (rest, line);
}

/* A name may hold ": " too, so the columns decide. Only one that overflows them, as
 * Thresher's own may, is split at the first. */
static ThrText
scan_instance (ThrText *name, gsize name_width)
{
  ThrText instance = { name->data, name->length - name_width };

  if (thr_lex_suffix (&instance, THR_TEXT (": ")))
    thr_lex_take (name, name->length - name_width);
  else if (thr_text_trim (instance).length == 0 || !thr_lex_past (name, THR_TEXT (": "), &instance))
    return THR_TEXT ("");
  return thr_text_trim (instance);
}

/* Makes a task of the two sides of "name-pid". */
static ThrTextTask
text_task_make (ThrText name, guint64 pid)
{
  ThrTextTask task = { .name = name, .pid = (gint32) pid, .tgid = THR_PID_UNKNOWN };

  thr_lex_spaces (&task.name);
  if (thr_lex_peek (task.name, 0) != '<')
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
  line->task = text_task_make (name, pid);
  line->task.tgid = tgid;

  /* That is perf's line for a thread that has exited. */
  return !thr_text_has_prefix (line->task.name, THR_TEXT (":-1 "));
}

/* Reads the columns before an event, from the task to the time, and leaves the body in @rest. */
static THR_LEX_HOT gboolean
text_scan_columns (ThrText *rest, const ThrTextDialect *dialect, ThrTextLine *line)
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

      if (thr_lex_number (&after, G_MAXINT32, &pid) && scan_after_pid (&after, line, &name_width))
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

/* Reads the function_graph tracer's layout, in which every column is optional:
 *
 *   [time |] [cpu)] [name-pid |] [flags |] [[mark] [duration us] |] indent call
 */

#define NS_PER_MICROSECOND 1000
#define MAX_TASK_LENGTH 48
#define INDENT_WIDTH 2

static gboolean
graph_line_scan_cpu (ThrText *text, guint32 *cpu)
{
  ThrText rest = *text;
  guint64 number;

  thr_lex_spaces (&rest);
  if (!thr_lex_number (&rest, THR_MAX_CPUS - 1, &number) || !thr_lex_character (&rest, ')'))
    return FALSE;

  *cpu = number;
  *text = rest;
  return TRUE;
}

static gboolean
scan_bar (ThrText *text)
{
  ThrText rest = *text;

  thr_lex_spaces (&rest);
  if (!thr_lex_character (&rest, '|'))
    return FALSE;

  *text = rest;
  return TRUE;
}

/* "12.345 us |" */
static gboolean
scan_microseconds (ThrText *text, ThrTime *time)
{
  ThrText rest = *text;
  ThrTime value;

  thr_lex_spaces (&rest);
  if (!thr_lex_time (&rest, NS_PER_MICROSECOND, &value) || !thr_lex_spaces (&rest)
      || !thr_lex_literal (&rest, THR_TEXT ("us")) || !scan_bar (&rest))
    return FALSE;

  *time = value;
  *text = rest;
  return TRUE;
}

/* Seconds, or the latency tracers' microseconds, which only a CPU after them tells from a duration. */
static void
scan_time_and_cpu (ThrText *text, ThrTextLine *line)
{
  ThrText seconds = *text;
  ThrText microseconds = *text;
  ThrTime time;

  thr_lex_spaces (&seconds);
  line->time = THR_TEXT_NO_TIME;
  if (thr_lex_time (&seconds, THR_NS_PER_SECOND, &time) && scan_bar (&seconds))
    {
      line->time = time;
      *text = seconds;
    }
  else if (scan_microseconds (&microseconds, &time) && graph_line_scan_cpu (&microseconds, &line->cpu))
    {
      line->time = time;
      *text = microseconds;
      return;
    }
  line->lacks_cpu = !graph_line_scan_cpu (text, &line->cpu);
}

/* "name-pid", with any padding. */
static gboolean
parse_task (ThrText text, ThrTextTask *task)
{
  ThrText name = thr_text_trim (text);
  const char *dash = name.length > 0 ? memrchr (name.data, '-', name.length) : NULL;
  guint64 pid;

  if (dash == NULL || name.length > MAX_TASK_LENGTH || thr_text_has_prefix (name, THR_TEXT ("/*")))
    return FALSE;

  text = thr_text_skip (name, dash + 1 - name.data);
  name.length = dash - name.data;
  if (!thr_lex_number (&text, G_MAXINT32, &pid) || text.length > 0)
    return FALSE;

  *task = text_task_make (name, pid);
  return TRUE;
}

static void
scan_task_and_flags (ThrText *text, ThrTextLine *line)
{
  ThrText rest = *text;
  ThrText column;

  line->task = (ThrTextTask){ .pid = THR_PID_UNKNOWN, .tgid = THR_PID_UNKNOWN };
  if (thr_lex_past (&rest, THR_TEXT ("|"), &column) && parse_task (column, &line->task))
    *text = rest;

  rest = *text;
  thr_lex_spaces (&rest);
  if (text_scan_flags (&rest, &column) && thr_lex_contains (column, THR_TEXT (".")))
    {
      line->flags = column;
      scan_bar (&rest);
      *text = rest;
    }
}

/* Takes the duration column, which may be empty, and its bar. */
static gboolean
scan_duration (ThrText *text, ThrTime *duration)
{
  ThrText rest = *text;

  *duration = THR_TEXT_NO_TIME;
  thr_lex_spaces (&rest);
  if (rest.length > 0 && rest.data[0] != '\0' && strchr ("+!#*@$", rest.data[0]) != NULL)
    thr_lex_take (&rest, 1);
  if (!scan_microseconds (&rest, duration) && !scan_bar (&rest))
    return FALSE;

  *text = rest;
  return TRUE;
}

/* "}", perhaps with the function's name in a comment. */
static gboolean
parse_return (ThrText rest, ThrTextLine *line)
{
  if (!thr_lex_character (&rest, '}') || (rest.length > 0 && !thr_lex_spaces (&rest)))
    return FALSE;

  if (thr_lex_literal (&rest, THR_TEXT ("/* ")))
    line->symbol = thr_text_lex_symbol (&rest);
  if (thr_lex_contains (line->symbol, THR_TEXT ("=")))
    line->symbol.length = 0;
  line->body = THR_BODY_RETURN;
  line->name = THR_TEXT ("funcgraph_exit");
  return TRUE;
}

/* Takes "arguments)" and the ";" or " {" after them. trace-cmd puts a comment before the brace. */
static gboolean
scan_arguments (ThrText *rest, ThrTextBodyKind *body)
{
  while (thr_lex_past (rest, THR_TEXT (")"), NULL))
    if (thr_lex_peek (*rest, 0) == ';' || thr_text_has_prefix (*rest, THR_TEXT (" {"))
        || thr_text_has_prefix (*rest, THR_TEXT (" /* <-")))
      {
        *body = rest->data[0] == ';' ? THR_BODY_LEAF_CALL : THR_BODY_CALL;
        return TRUE;
      }
  return FALSE;
}

/* "f(arguments) {" or "f(arguments);", and perhaps a comment. Of a function that has no
 * symbol, trace-cmd 3.4 prints only ") {". */
static gboolean
parse_entry (ThrText rest, ThrTextLine *line)
{
  ThrText function = { rest.data, 0 };

  if (!thr_text_has_prefix (rest, THR_TEXT (") {")))
    {
      function = thr_text_lex_symbol (&rest);
      if (!thr_lex_character (&rest, '('))
        return FALSE;
    }
  if (!scan_arguments (&rest, &line->body))
    return FALSE;

  line->symbol = function;
  line->name = rest.length > strlen (" {") && thr_lex_contains (rest, THR_TEXT ("/* <-"))
                   ? THR_TEXT ("fgraph_retaddr_entry")
                   : THR_TEXT ("funcgraph_entry");
  return TRUE;
}

void
thr_text_add_call_notes (const ThrTextLine *line, ThrTextFields *fields)
{
  ThrText rest = line->info;
  ThrTextBodyKind body;
  gboolean is_negative;
  guint64 number = 0;

  /* Most lines have none. */
  if (!thr_lex_suffix (&rest, THR_TEXT (" */")) && !thr_lex_suffix (&rest, THR_TEXT (")"))
      && !thr_lex_suffix (&rest, THR_TEXT (" */ {")))
    return;

  if (line->body != THR_BODY_RETURN)
    {
      rest = line->info;
      scan_arguments (&rest, &body);
    }
  if (thr_lex_past (&rest, THR_TEXT ("/* <-"), NULL))
    thr_text_fields_add_string (fields, THR_TEXT ("retaddr"), thr_text_lex_symbol (&rest));

  /* "ret=0x10" or "= 0x10", and errors in decimal. */
  if (!thr_lex_past (&rest, THR_TEXT ("="), NULL))
    return;
  thr_lex_spaces (&rest);
  is_negative = thr_lex_character (&rest, '-');
  if (thr_text_has_prefix (rest, THR_TEXT ("0x")) ? thr_lex_hex (&rest, &number)
                                                  : thr_lex_number (&rest, G_MAXUINT64, &number))
    thr_text_fields_add_integer (fields, THR_TEXT ("retval"), (gint64) (is_negative ? -number : number));
}

gboolean
thr_text_parse_call (ThrText text, ThrTextLine *line)
{
  ThrText rest = text;
  gsize margin = scan_duration (&rest, &line->duration) ? INDENT_WIDTH : 0;
  gsize indent = rest.length;

  thr_lex_spaces (&rest);
  indent -= rest.length;
  if (!parse_return (rest, line) && !parse_entry (rest, line))
    return FALSE;

  line->depth = (indent - MIN (indent, margin)) / INDENT_WIDTH;
  line->info = text;
  return TRUE;
}

/* "name-pid => name-pid" */
static gboolean
parse_banner (ThrText rest, ThrTextLine *line)
{
  ThrText previous;

  if (!thr_lex_past (&rest, THR_TEXT (" => "), &previous) || !parse_task (previous, &line->task)
      || !parse_task (rest, &line->next_task))
    return FALSE;

  line->kind = THR_LINE_TASK_SWITCH;
  return TRUE;
}

/* Lines that mark an interrupt's beginning and end. The calls between them show as much. */
static gboolean
is_arrow (ThrText text)
{
  thr_lex_spaces (&text);
  return thr_text_has_prefix (text, THR_TEXT ("==========>"))
         || thr_text_has_prefix (text, THR_TEXT ("<=========="));
}

/* Reads a whole line of the function_graph tracer. Unless @is_expected, it must have a bar. */
static gboolean
text_parse_graph_line (ThrText text, gboolean is_expected, ThrTextLine *line)
{
  ThrText rest = text;
  ThrText columns;
  ThrText call;

  scan_time_and_cpu (&rest, line);
  columns = rest;
  scan_task_and_flags (&rest, line);
  if (is_arrow (rest))
    {
      line->kind = THR_LINE_COMMENT;
      return TRUE;
    }

  call = rest;
  if (!scan_duration (&call, &line->duration) && rest.data == columns.data)
    {
      if (rest.data != text.data && parse_banner (rest, line))
        return TRUE;
      if (!is_expected)
        return FALSE;
    }

  thr_lex_spaces (&call);
  if (!thr_lex_literal (&call, THR_TEXT ("/* ")))
    {
      thr_lex_character (&rest, ' ');
      return thr_text_parse_call (rest, line);
    }

  line->is_open = !thr_lex_suffix (&call, THR_TEXT (" */"));
  thr_text_parse_comment (call, line);
  return TRUE;
}

#define TASK_COLUMN_WIDTH 16
#define MIN_RULE_LENGTH 20

static gboolean
scan_cpu (ThrText *rest, guint32 *cpu)
{
  guint64 number;

  if (!thr_lex_number (rest, THR_MAX_CPUS - 1, &number))
    return FALSE;

  *cpu = number;
  return TRUE;
}

static gboolean
scan_cpu_count (ThrText *rest, ThrTextLine *self)
{
  guint64 count;

  if (!thr_lex_number (rest, G_MAXUINT64, &count))
    return FALSE;

  self->n_cpus = count <= THR_MAX_CPUS ? count : 0;
  return TRUE;
}

/* "[instance: ]CPU:n [LOST m EVENTS]" or "... [m EVENTS DROPPED]", with or without the count. */
static gboolean
parse_loss (ThrText rest, ThrTextLine *self)
{
  gboolean is_trace_cmds = thr_lex_suffix (&rest, THR_TEXT ("EVENTS DROPPED]"));
  ThrText prefix;

  if (!(is_trace_cmds || thr_lex_suffix (&rest, THR_TEXT ("EVENTS]")))
      || !thr_lex_past (&rest, THR_TEXT ("CPU:"), &prefix)
      || (prefix.length > 0 && !thr_lex_suffix (&prefix, THR_TEXT (": "))) || !scan_cpu (&rest, &self->cpu)
      || !thr_lex_literal (&rest, THR_TEXT (" [")))
    return FALSE;

  thr_lex_literal (&rest, THR_TEXT ("LOST "));
  thr_lex_number (&rest, G_MAXUINT64, &self->count);
  thr_lex_spaces (&rest);
  self->instance = prefix;
  self->lends_instance = is_trace_cmds;
  return rest.length == 0;
}

/* "a/b   #P:n" */
static void
parse_totals (ThrText rest, ThrTextLine *self)
{
  guint64 n_written;

  if (thr_lex_number (&rest, G_MAXUINT64, &self->n_kept) && thr_lex_character (&rest, '/')
      && thr_lex_number (&rest, G_MAXUINT64, &n_written) && self->n_kept < n_written)
    self->count = n_written - self->n_kept;
  if (thr_lex_past (&rest, THR_TEXT ("#P:"), NULL))
    scan_cpu_count (&rest, self);
}

/* "[file: ]cpus=n" */
static gboolean
parse_cpus (ThrText rest, ThrTextLine *self)
{
  ThrText file;

  if (!thr_lex_past (&rest, THR_TEXT ("cpus="), &file)
      || (file.length > 0 && !thr_lex_suffix (&file, THR_TEXT (": "))) || !scan_cpu_count (&rest, self))
    return FALSE;

  self->instance = file;
  return rest.length == 0;
}

/* "Dumping ftrace [instance name ]buffer:" */
static gboolean
parse_dump_title (ThrText rest, ThrTextLine *self)
{
  if (!thr_lex_literal (&rest, THR_TEXT ("Dumping ftrace")) || !thr_lex_suffix (&rest, THR_TEXT (" buffer:"))
      || (rest.length > 0 && !thr_lex_literal (&rest, THR_TEXT (" instance "))))
    return FALSE;

  self->instance = rest;
  return TRUE;
}

static gboolean
parse_clock (ThrText rest, ThrTextLine *self)
{
  if (thr_text_equal (rest, THR_TEXT ("# clock_type=LINUX_CLOCK_MONOTONIC")))
    self->name = THR_TEXT ("mono");
  else if (thr_text_equal (rest, THR_TEXT ("# clock_type=LINUX_FTRACE_GLOBAL")))
    self->name = THR_TEXT ("global");
  else
    return FALSE;
  return TRUE;
}

static gboolean
parse_process (ThrText rest, ThrTextLine *self)
{
  guint64 pid;

  if (!thr_lex_literal (&rest, THR_TEXT ("# process: ")) || !thr_lex_number (&rest, G_MAXINT32, &pid)
      || !thr_lex_character (&rest, ' '))
    return FALSE;

  self->task = (ThrTextTask){ rest, (gint32) pid, (gint32) pid };
  return TRUE;
}

static ThrTextLineKind
parse_comment (ThrText rest, ThrTextLine *self)
{
  if (parse_process (rest, self))
    return THR_LINE_PROCESS;
  if (parse_clock (rest, self))
    return THR_LINE_CLOCK;

  self->narrowing = thr_narrowing_parse_line (rest);
  if (self->narrowing != 0)
    return THR_LINE_NARROWED;

  if (thr_lex_literal (&rest, THR_TEXT ("# tracer: ")))
    {
      self->name = rest;
      return THR_LINE_TRACER;
    }

  if (thr_lex_literal (&rest, THR_TEXT ("# entries-in-buffer/entries-written: "))
      || (thr_lex_literal (&rest, THR_TEXT ("# latency: ")) && thr_lex_past (&rest, THR_TEXT ("#"), NULL)))
    {
      parse_totals (rest, self);
      return THR_LINE_TOTALS;
    }

  if (thr_lex_literal (&rest, THR_TEXT ("##### CPU ")) && scan_cpu (&rest, &self->cpu)
      && thr_lex_literal (&rest, THR_TEXT (" buffer started")))
    return THR_LINE_LATE_START;
  return THR_LINE_COMMENT;
}

static gboolean
is_rule (ThrText text)
{
  gsize length = 0;

  while (thr_lex_peek (text, length) == '-')
    length++;
  return length == text.length && length >= MIN_RULE_LENGTH;
}

/* What atrace and trace-cmd print above a trace. It can turn up between traces that were joined. */
static gboolean
is_preamble (ThrText text)
{
  guint32 cpu;

  return thr_text_equal (text, THR_TEXT ("TRACE:")) || thr_text_equal (text, THR_TEXT ("version = 6"))
         || thr_text_has_prefix (text, THR_TEXT ("capturing trace..."))
         || (thr_lex_literal (&text, THR_TEXT ("CPU ")) && scan_cpu (&text, &cpu)
             && thr_text_equal (text, THR_TEXT (" is empty")));
}

/* Whether it has "-pid" just where an event has. Such a line is not taken for more of a marker. */
static gboolean
starts_like_event (ThrText text)
{
  ThrText rest = thr_text_skip (text, TASK_COLUMN_WIDTH);
  guint64 pid;

  return thr_lex_peek (text, 0) == ' ' && thr_lex_character (&rest, '-')
         && (rest.length == 0 || thr_lex_number (&rest, G_MAXUINT64, &pid));
}

static ThrTextLineKind
parse_other (ThrText text, const ThrTextDialect *dialect, ThrTextLine *self)
{
  ThrText trimmed = thr_text_trim (text);

  if (trimmed.length == 0)
    return THR_LINE_BLANK;
  if (parse_loss (trimmed, self))
    return THR_LINE_LOST;
  if (parse_cpus (trimmed, self) && (self->instance.length == 0 || dialect->has_files))
    return THR_LINE_CPUS;
  if (parse_dump_title (trimmed, self))
    return THR_LINE_DUMP;
  if (starts_like_event (text))
    return THR_LINE_DAMAGED;
  if (trimmed.data[0] == '#')
    return parse_comment (trimmed, self);
  if (is_rule (trimmed))
    return THR_LINE_RULE;
  if (is_preamble (trimmed) || thr_text_has_prefix (trimmed, THR_TEXT ("(Overruns: ")))
    return THR_LINE_COMMENT;
  return THR_LINE_STRAY;
}

/* Some parsers fill in a part before they find that the line is not theirs. */
static ThrTextLine *
reset (ThrTextLine *self)
{
  static const ThrTextLine empty;

  *self = empty;
  return self;
}

static gboolean
parse_event (ThrTextLine *self, ThrText text, const ThrTextDialect *dialect)
{
  /* A task's name can start with '#' too, but hardly with "# ". function_graph's mark of a long call can. */
  if (thr_text_has_prefix (text, THR_TEXT ("# ")))
    return text_parse_graph_line (text, FALSE, reset (self));

  if (dialect->is_graph && text_parse_graph_line (text, TRUE, reset (self)))
    return TRUE;

  if (text_scan_columns (&text, dialect, reset (self)))
    {
      thr_text_parse_body (text, dialect, self);
      return TRUE;
    }
  return !dialect->is_graph && text_parse_graph_line (text, FALSE, reset (self));
}

ThrText
thr_text_line_unwrap (ThrText text, const ThrTextDialect *dialect)
{
  /* Files that were joined each bring their byte order mark. */
  thr_lex_literal (&text, THR_TEXT ("\xef\xbb\xbf"));
  if (dialect->is_log)
    thr_text_lex_log_prefix (&text);
  if (dialect->is_padded)
    thr_lex_trailing_spaces (&text);
  return text;
}

/* The console's words for it, and the journal's. Old kernels put the next message on the same line. */
static gboolean
tells_of_dropped_messages (ThrText text)
{
  return thr_lex_contains (text, THR_TEXT (" printk messages dropped **"))
         || thr_lex_contains (text, THR_TEXT ("/dev/kmsg buffer overrun, some messages lost"))
         || (thr_lex_suffix (&text, THR_TEXT (" kernel messages"))
             && thr_lex_contains (text, THR_TEXT (": Missed ")));
}

void
thr_text_line_parse (ThrTextLine *self, ThrText text, const ThrTextDialect *dialect)
{
  ThrText rest = thr_text_line_unwrap (text, dialect);

  if (dialect->is_log && tells_of_dropped_messages (text))
    reset (self)->kind = THR_LINE_LOG_DROPPED;
  else if (!parse_event (self, rest, dialect))
    {
      ThrTextLineKind kind = parse_other (rest, dialect, reset (self));

      self->kind = kind;
    }
  self->text = text;
}
