/* Tells from the text after the columns which event a line is, by the name that it has
 * in a trace.dat. */

#include "core/import/common/scan.h"
#include "core/import/text/line.h"
#include "core/import/text/systems.h"
#include "core/model/marker.h"

#define MAX_NAME_LENGTH 128
#define REPORT_NAME_WIDTH 22 /* trace-cmd pads "name:" to this */

static void
set_event (ThrTextLine *line, ThrTextBodyKind body, ThrText name, ThrText info)
{
  line->body = body;
  line->name = name;
  line->info = info;
}

/* @opening, a word and @closing, as in " [module]". */
static void
scan_decoration (ThrText *text, ThrText opening, char closing)
{
  ThrText rest = *text;

  if (thr_scan_literal (&rest, opening) && thr_scan_word (&rest).length > 0
      && thr_scan_character (&rest, closing))
    *text = rest;
}

ThrText
thr_text_scan_symbol (ThrText *rest)
{
  static const guint8 ends_name[256] = { [' '] = 1, ['\t'] = 1, ['\n'] = 1, [':'] = 1, ['('] = 1, ['+'] = 1 };
  gsize length = 0;
  guint64 number;
  ThrText name;

  while (length < rest->length && !ends_name[(guchar) rest->data[length]])
    length++;
  name = thr_scan_take (rest, length);

  if (thr_scan_character (rest, '+') && thr_scan_hex (rest, &number) && thr_scan_character (rest, '/'))
    thr_scan_hex (rest, &number);
  scan_decoration (rest, THR_TEXT (" ["), ']');
  scan_decoration (rest, THR_TEXT (" <"), '>');
  return name;
}

/* A name that no function has: old kernels and those without symbols print numbers. */
static gboolean
is_address (ThrText symbol)
{
  guint64 address;

  if (!thr_scan_is_digit (thr_scan_peek (symbol, 0)) && !thr_text_has_prefix (symbol, THR_TEXT ("ff")))
    return FALSE;
  return thr_scan_hex (&symbol, &address) && (symbol.length == 0 || thr_text_equal (symbol, THR_TEXT ("s")));
}

static void
set_print (ThrTextLine *line, ThrText symbol, ThrText text)
{
  gboolean is_marker = thr_marker_is_symbol (symbol) || is_address (symbol);

  set_event (line, is_marker ? THR_BODY_MARKER : THR_BODY_MESSAGE, THR_TEXT ("print"), text);
  line->symbol = symbol;
}

/* What trace-cmd has after "print:", which is "symbol: text" or "ip=symbol buf=text". */
static void
parse_print (ThrText text, ThrTextLine *line)
{
  ThrText rest = text;
  gboolean is_raw = thr_scan_literal (&rest, THR_TEXT ("ip="));
  ThrText symbol = thr_text_scan_symbol (&rest);

  if (is_raw ? thr_scan_literal (&rest, THR_TEXT (" buf="))
             : thr_scan_character (&rest, ':') && (thr_scan_character (&rest, ' ') || rest.length == 0))
    set_print (line, symbol, rest);
  else
    set_print (line, THR_TEXT ("tracing_mark_write"), text);
}

static ThrTextBodyKind
get_body_kind (ThrText name)
{
  if (thr_text_has_prefix (name, THR_TEXT ("sys_enter_")))
    return THR_BODY_SYSCALL_ENTRY;
  if (thr_text_has_prefix (name, THR_TEXT ("sys_exit_")))
    return THR_BODY_SYSCALL_EXIT;
  if (thr_text_equal (name, THR_TEXT ("function")))
    return THR_BODY_FUNCTION;
  if (thr_text_equal (name, THR_TEXT ("kernel_stack")) || thr_text_equal (name, THR_TEXT ("user_stack")))
    return THR_BODY_STACK;
  return THR_BODY_FIELDS;
}

/* "name: text", of which @rest is what follows the colon. */
static void
parse_named (ThrText body, ThrText name, ThrText rest, const ThrTextDialect *dialect, ThrTextLine *line)
{
  ThrText text = rest;

  thr_scan_spaces (&text);
  if (thr_marker_is_symbol (name) || thr_text_equal (name, THR_TEXT ("0")))
    {
      /* A marker's own leading spaces count. Padding means a vendor's event, through trace-cmd. */
      gboolean is_padded = dialect->writer != THR_WRITER_KERNEL && text.data - body.data == REPORT_NAME_WIDTH;

      set_print (line, name, is_padded ? text : thr_text_skip (rest, 1));
    }
  else if (thr_text_equal (name, THR_TEXT ("print")))
    parse_print (text, line);
  else if (name.length == 0 || is_address (name))
    set_event (line, THR_BODY_FIELDS, THR_TEXT ("bprint"), body);
  else if (!thr_text_has_prefix (name, THR_TEXT ("funcgraph_"))
           || !thr_text_parse_call (
               thr_text_skip (rest, MAX (REPORT_NAME_WIDTH - (rest.data - body.data), 0)), line))
    set_event (line, get_body_kind (name), name, text);
}

/* "sys_read(fd: 3)" and "sys_read -> 0x200". */
static gboolean
parse_syscall (ThrText name, ThrText rest, ThrTextLine *line)
{
  if (!thr_scan_literal (&name, THR_TEXT ("sys_")))
    return FALSE;

  if (thr_scan_character (&rest, '('))
    {
      thr_scan_suffix (&rest, THR_TEXT (")"));
      set_event (line, THR_BODY_SYSCALL_ENTRY, name, rest);
    }
  else if (thr_scan_literal (&rest, THR_TEXT (" -> ")))
    set_event (line, THR_BODY_SYSCALL_EXIT, name, rest);
  else
    return FALSE;

  line->name_needs_prefix = TRUE;
  return TRUE;
}

static gboolean
parse_stack (ThrText body, ThrTextLine *line)
{
  if (thr_text_has_prefix (body, THR_TEXT ("<stack trace")))
    set_event (line, THR_BODY_STACK, THR_TEXT ("kernel_stack"), body);
  else if (thr_text_has_prefix (body, THR_TEXT ("<user stack trace")))
    set_event (line, THR_BODY_STACK, THR_TEXT ("user_stack"), body);
  else
    return FALSE;
  return TRUE;
}

/* The wakeup tracers' own lines: "0:120:R   + [003]  2389: 94:R sleep", or with "==>". */
static gboolean
parse_wakeup_tracer (ThrText body, ThrTextLine *line)
{
  ThrText rest = body;
  guint64 pid;

  if (!thr_scan_number (&rest, G_MAXINT32, &pid) || !thr_scan_character (&rest, ':'))
    return FALSE;

  /* The priority takes three columns. */
  if (thr_scan_peek (rest, 3) != ':' || !g_ascii_isalpha (thr_scan_peek (rest, 4)))
    return FALSE;

  rest = thr_text_skip (rest, 5);
  if (thr_text_has_prefix (rest, THR_TEXT ("   + [")))
    set_event (line, THR_BODY_FIELDS, THR_TEXT ("wakeup"), body);
  else if (thr_text_has_prefix (rest, THR_TEXT (" ==> [")))
    set_event (line, THR_BODY_FIELDS, THR_TEXT ("context_switch"), body);
  else
    return FALSE;
  return TRUE;
}

/* The column that trace-cmd --ts-diff adds: "(+16)". */
static void
scan_time_difference (ThrText *body)
{
  ThrText rest = *body;

  if (thr_scan_literal (&rest, THR_TEXT ("(+")) && thr_scan_past (&rest, THR_TEXT (")"), NULL))
    {
      thr_scan_spaces (&rest);
      *body = rest;
    }
}

THR_SCAN_HOT void
thr_text_parse_body (ThrText body, const ThrTextDialect *dialect, ThrTextLine *line)
{
  ThrText rest;
  ThrText name;

  scan_time_difference (&body);
  rest = body;
  name = thr_text_scan_symbol (&rest);
  set_event (line, THR_BODY_FIELDS, THR_TEXT ("unknown"), body);

  if (name.length > MAX_NAME_LENGTH || parse_wakeup_tracer (body, line) || parse_stack (body, line))
    return;

  if (thr_scan_character (&rest, ':'))
    parse_named (body, name, rest, dialect, line);
  else if (name.length > 0 && !parse_syscall (name, rest, line)
           && (thr_text_has_prefix (rest, THR_TEXT (" <-")) || thr_scan_peek (rest, 0) == '('
               || thr_text_trim (rest).length == 0))
    set_event (line, THR_BODY_FUNCTION, THR_TEXT ("function"), body);
}

void
thr_text_parse_comment (ThrText comment, ThrTextLine *line)
{
  ThrText rest = comment;
  ThrText name = thr_text_scan_symbol (&rest);
  gboolean is_short = name.length <= MAX_NAME_LENGTH;

  /* A marker can look just like an event, so only the names of known events count as such. */
  if (is_short && thr_scan_peek (rest, 0) == ':'
      && (thr_text_find_system (name) != NULL || thr_marker_is_symbol (name)))
    thr_text_parse_body (comment, &(ThrTextDialect){ THR_WRITER_KERNEL }, line);
  else if (!(is_short && parse_syscall (name, rest, line)) && !parse_stack (comment, line))
    set_print (line, THR_TEXT ("tracing_mark_write"), comment);
}
