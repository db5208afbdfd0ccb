/* Reads the function_graph tracer's layout, in which every column is optional:
 *
 *   [time |] [cpu)] [name-pid |] [flags |] [[mark] [duration us] |] indent call
 */

#include "core/import/common/scan.h"
#include "core/import/text/line.h"
#include "core/model/ids.h"

#define NS_PER_MICROSECOND 1000
#define MAX_TASK_LENGTH 48
#define INDENT_WIDTH 2

static gboolean
scan_cpu (ThrText *text, guint32 *cpu)
{
  ThrText rest = *text;
  guint64 number;

  thr_scan_spaces (&rest);
  if (!thr_scan_number (&rest, THR_MAX_CPUS - 1, &number) || !thr_scan_character (&rest, ')'))
    return FALSE;

  *cpu = number;
  *text = rest;
  return TRUE;
}

static gboolean
scan_bar (ThrText *text)
{
  ThrText rest = *text;

  thr_scan_spaces (&rest);
  if (!thr_scan_character (&rest, '|'))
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

  thr_scan_spaces (&rest);
  if (!thr_scan_time (&rest, NS_PER_MICROSECOND, &value) || !thr_scan_spaces (&rest)
      || !thr_scan_literal (&rest, THR_TEXT ("us")) || !scan_bar (&rest))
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

  thr_scan_spaces (&seconds);
  line->time = THR_TEXT_NO_TIME;
  if (thr_scan_time (&seconds, THR_NS_PER_SECOND, &time) && scan_bar (&seconds))
    {
      line->time = time;
      *text = seconds;
    }
  else if (scan_microseconds (&microseconds, &time) && scan_cpu (&microseconds, &line->cpu))
    {
      line->time = time;
      *text = microseconds;
      return;
    }
  line->lacks_cpu = !scan_cpu (text, &line->cpu);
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
  if (!thr_scan_number (&text, G_MAXINT32, &pid) || text.length > 0)
    return FALSE;

  *task = thr_text_task_make (name, pid);
  return TRUE;
}

static void
scan_task_and_flags (ThrText *text, ThrTextLine *line)
{
  ThrText rest = *text;
  ThrText column;

  line->task = (ThrTextTask){ .pid = THR_PID_UNKNOWN, .tgid = THR_PID_UNKNOWN };
  if (thr_scan_past (&rest, THR_TEXT ("|"), &column) && parse_task (column, &line->task))
    *text = rest;

  rest = *text;
  thr_scan_spaces (&rest);
  if (thr_text_scan_flags (&rest, &column) && thr_scan_contains (column, THR_TEXT (".")))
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
  thr_scan_spaces (&rest);
  if (rest.length > 0 && rest.data[0] != '\0' && strchr ("+!#*@$", rest.data[0]) != NULL)
    thr_scan_take (&rest, 1);
  if (!scan_microseconds (&rest, duration) && !scan_bar (&rest))
    return FALSE;

  *text = rest;
  return TRUE;
}

/* "}", perhaps with the function's name in a comment. */
static gboolean
parse_return (ThrText rest, ThrTextLine *line)
{
  if (!thr_scan_character (&rest, '}') || (rest.length > 0 && !thr_scan_spaces (&rest)))
    return FALSE;

  if (thr_scan_literal (&rest, THR_TEXT ("/* ")))
    line->symbol = thr_text_scan_symbol (&rest);
  if (thr_scan_contains (line->symbol, THR_TEXT ("=")))
    line->symbol.length = 0;
  line->body = THR_BODY_RETURN;
  line->name = THR_TEXT ("funcgraph_exit");
  return TRUE;
}

/* Takes "arguments)" and the ";" or " {" after them. trace-cmd puts a comment before the brace. */
static gboolean
scan_arguments (ThrText *rest, ThrTextBodyKind *body)
{
  while (thr_scan_past (rest, THR_TEXT (")"), NULL))
    if (thr_scan_peek (*rest, 0) == ';' || thr_text_has_prefix (*rest, THR_TEXT (" {"))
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
      function = thr_text_scan_symbol (&rest);
      if (!thr_scan_character (&rest, '('))
        return FALSE;
    }
  if (!scan_arguments (&rest, &line->body))
    return FALSE;

  line->symbol = function;
  line->name = rest.length > strlen (" {") && thr_scan_contains (rest, THR_TEXT ("/* <-"))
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
  guint64 number;

  /* Most lines have none. */
  if (!thr_scan_suffix (&rest, THR_TEXT (" */")) && !thr_scan_suffix (&rest, THR_TEXT (")"))
      && !thr_scan_suffix (&rest, THR_TEXT (" */ {")))
    return;

  if (line->body != THR_BODY_RETURN)
    {
      rest = line->info;
      scan_arguments (&rest, &body);
    }
  if (thr_scan_past (&rest, THR_TEXT ("/* <-"), NULL))
    thr_text_fields_add_string (fields, THR_TEXT ("retaddr"), thr_text_scan_symbol (&rest));

  /* "ret=0x10" or "= 0x10", and errors in decimal. */
  if (!thr_scan_past (&rest, THR_TEXT ("="), NULL))
    return;
  thr_scan_spaces (&rest);
  is_negative = thr_scan_character (&rest, '-');
  if (thr_text_has_prefix (rest, THR_TEXT ("0x")) ? thr_scan_hex (&rest, &number)
                                                  : thr_scan_number (&rest, G_MAXUINT64, &number))
    thr_text_fields_add_integer (fields, THR_TEXT ("retval"), (gint64) (is_negative ? -number : number));
}

gboolean
thr_text_parse_call (ThrText text, ThrTextLine *line)
{
  ThrText rest = text;
  gsize margin = scan_duration (&rest, &line->duration) ? INDENT_WIDTH : 0;
  gsize indent = rest.length;

  thr_scan_spaces (&rest);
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

  if (!thr_scan_past (&rest, THR_TEXT (" => "), &previous) || !parse_task (previous, &line->task)
      || !parse_task (rest, &line->next_task))
    return FALSE;

  line->kind = THR_LINE_TASK_SWITCH;
  return TRUE;
}

/* Lines that mark an interrupt's beginning and end. The calls between them show as much. */
static gboolean
is_arrow (ThrText text)
{
  thr_scan_spaces (&text);
  return thr_text_has_prefix (text, THR_TEXT ("==========>"))
         || thr_text_has_prefix (text, THR_TEXT ("<=========="));
}

gboolean
thr_text_parse_graph_line (ThrText text, gboolean is_expected, ThrTextLine *line)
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

  thr_scan_spaces (&call);
  if (!thr_scan_literal (&call, THR_TEXT ("/* ")))
    {
      thr_scan_character (&rest, ' ');
      return thr_text_parse_call (rest, line);
    }

  line->is_open = !thr_scan_suffix (&call, THR_TEXT (" */"));
  thr_text_parse_comment (call, line);
  return TRUE;
}
