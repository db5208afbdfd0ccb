/* Tells from the text after the columns which event a line is, by the name that it has
 * in a trace.dat. */

#include "core/import/text/body.h"

#include "core/import/lines/lexer.h"
#include "core/import/text/line.h"
#include "core/model/marker.h"

/* A table of event names and their systems. */

/* The first that fits counts. A name that ends in '_' is a prefix. */
static const struct
{
  const char *name;
  const char *system;
} systems[] = {
  { "sched_", "sched" },
  { "task_newtask", "task" },
  { "task_rename", "task" },
  { "irq_noise", "osnoise" },
  { "nmi_noise", "osnoise" },
  { "softirq_noise", "osnoise" },
  { "thread_noise", "osnoise" },
  { "sample_threshold", "osnoise" },
  { "irq_handler_", "irq" },
  { "softirq_", "irq" },
  { "tasklet_", "irq" },
  { "irq_disable", "preemptirq" },
  { "irq_enable", "preemptirq" },
  { "preempt_disable", "preemptirq" },
  { "preempt_enable", "preemptirq" },
  { "local_timer_", "irq_vectors" },
  { "reschedule_", "irq_vectors" },
  { "call_function_", "irq_vectors" },
  { "irq_work_", "irq_vectors" },
  { "ipi_", "ipi" },
  { "hrtimer_", "timer" },
  { "itimer_", "timer" },
  { "timer_", "timer" },
  { "tick_stop", "timer" },
  { "cpu_frequency", "power" },
  { "cpu_frequency_limits", "power" },
  { "cpu_idle", "power" },
  { "clock_disable", "power" },
  { "clock_enable", "power" },
  { "clock_set_rate", "power" },
  { "suspend_resume", "power" },
  { "wakeup_source_", "power" },
  { "clk_", "clk" },
  { "cpuhp_", "cpuhp" },
  { "devfreq_", "devfreq" },
  { "regulator_", "regulator" },
  { "thermal_temperature", "thermal" },
  { "thermal_zone_trip", "thermal" },
  { "cdev_update", "thermal" },
  { "sys_enter", "raw_syscalls" },
  { "sys_exit", "raw_syscalls" },
  { "sys_enter_", "syscalls" },
  { "sys_exit_", "syscalls" },
  { "signal_deliver", "signal" },
  { "signal_generate", "signal" },
  { "workqueue_", "workqueue" },
  { "rcu_utilization", "rcu" },
  { "contention_begin", "lock" },
  { "contention_end", "lock" },
  { "kfree", "kmem" },
  { "kmalloc", "kmem" },
  { "kmem_cache_", "kmem" },
  { "mm_page_", "kmem" },
  { "rss_stat", "kmem" },
  { "mm_compaction_", "compaction" },
  { "mm_filemap_", "filemap" },
  { "mm_vmscan_", "vmscan" },
  { "page_fault_", "exceptions" },
  { "block_", "block" },
  { "ext4_", "ext4" },
  { "f2fs_", "f2fs" },
  { "net_dev_", "net" },
  { "netif_", "net" },
  { "binder_", "binder" },
  { "dma_fence_", "dma_fence" },
  { "bprint", "ftrace" },
  { "bputs", "ftrace" },
  { "context_switch", "ftrace" },
  { "fgraph_retaddr_entry", "ftrace" },
  { "func_repeats", "ftrace" },
  { "funcgraph_", "ftrace" },
  { "function", "ftrace" },
  { "hwlat", "ftrace" },
  { "kernel_stack", "ftrace" },
  { "osnoise", "ftrace" },
  { "print", "ftrace" },
  { "timerlat", "ftrace" },
  { "user_stack", "ftrace" },
  { "wakeup", "ftrace" },
};

const char *
thr_text_find_system (ThrText event)
{
  for (gsize i = 0; i < G_N_ELEMENTS (systems); i++)
    {
      ThrText name = thr_text_from_string (systems[i].name);

      if (name.data[name.length - 1] == '_' ? thr_text_has_prefix (event, name)
                                            : thr_text_equal (event, name))
        return systems[i].system;
    }
  return NULL;
}

/* Gives each kind of event the fields that it has in a trace.dat. */

static void
add_tracepoint (ThrTextLine *line, ThrTextFields *fields)
{
  line->shape = thr_text_fields_add_tracepoint (fields, line->name, line->info);
}

static void
add_print (ThrTextLine *line, ThrTextFields *fields)
{
  thr_text_fields_add_string (fields, THR_TEXT ("ip"), line->symbol);
  thr_text_fields_add_string (fields, THR_TEXT ("buf"), line->info);
}

static void
add_nothing (ThrTextLine *line, ThrTextFields *fields)
{
}

/* "f <-parent", trace-cmd's "f <-- parent", or "ip=f parent_ip=parent". */
static void
add_function (ThrTextLine *line, ThrTextFields *fields)
{
  ThrText rest = line->info;
  guint64 count;

  if (thr_text_has_prefix (rest, THR_TEXT ("ip=")))
    {
      thr_text_fields_add_pairs (fields, rest);
      return;
    }

  if (!thr_text_has_prefix (rest, THR_TEXT ("<-")))
    thr_text_fields_add_string (fields, THR_TEXT ("ip"), thr_text_lex_symbol (&rest));
  if (thr_lex_past (&rest, THR_TEXT ("<-"), NULL))
    {
      thr_lex_literal (&rest, THR_TEXT ("- "));
      thr_text_fields_add_string (fields, THR_TEXT ("parent_ip"), thr_text_lex_symbol (&rest));
    }
  if (thr_lex_literal (&rest, THR_TEXT (" (repeats: ")) && thr_lex_number (&rest, G_MAXINT64, &count))
    thr_text_fields_add_integer (fields, THR_TEXT ("count"), (gint64) count);
}

static void
add_arguments (ThrTextLine *line, ThrTextFields *fields)
{
  thr_text_fields_add_arguments (fields, line->info);
}

/* The result is printed in hex, but is signed. */
static void
add_result (ThrTextLine *line, ThrTextFields *fields)
{
  ThrText rest = line->info;
  ThrText before;
  guint64 result;

  if (thr_lex_past (&rest, THR_TEXT ("ret="), &before))
    thr_text_fields_add_pairs (fields, before);

  if (thr_text_has_prefix (rest, THR_TEXT ("0x")) && thr_lex_hex (&rest, &result))
    thr_text_fields_add_integer (fields, THR_TEXT ("ret"), (gint64) result);
  else
    thr_text_fields_add_value (fields, THR_TEXT ("ret"), thr_value_parse (thr_text_trim (rest)));
}

/* On an entry, `duration` tells trackers that no exit will follow. */
static void
add_call (ThrTextLine *line, ThrTextFields *fields)
{
  if (line->symbol.length > 0)
    thr_text_fields_add_string (fields, THR_TEXT ("func"), line->symbol);
  thr_text_fields_add_integer (fields, THR_TEXT ("depth"), line->depth);
  if (line->body == THR_BODY_LEAF_CALL
      || (line->body == THR_BODY_RETURN && line->duration != THR_TEXT_NO_TIME))
    thr_text_fields_add_integer (fields, THR_TEXT ("duration"), MAX (line->duration, 0));
  thr_text_add_call_notes (line, fields);
}

void
thr_text_add_event_fields (ThrTextLine *line, ThrTextFields *fields)
{
  static void (*const handlers[]) (ThrTextLine *, ThrTextFields *) = {
    [THR_BODY_FIELDS] = add_tracepoint,      [THR_BODY_MARKER] = add_print,
    [THR_BODY_MESSAGE] = add_print,          [THR_BODY_STACK] = add_nothing,
    [THR_BODY_FUNCTION] = add_function,      [THR_BODY_SYSCALL_ENTRY] = add_arguments,
    [THR_BODY_SYSCALL_EXIT] = add_result,    [THR_BODY_CALL] = add_call,
    [THR_BODY_LEAF_CALL] = add_call,         [THR_BODY_RETURN] = add_call,
    [THR_BODY_STACK_FIELD] = add_tracepoint,
  };

  handlers[line->body](line, fields);
}

#define MAX_NAME_LENGTH 128
#define N_NOISE_COLUMNS 9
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

  if (thr_lex_literal (&rest, opening) && thr_lex_word (&rest).length > 0
      && thr_lex_character (&rest, closing))
    *text = rest;
}

ThrText
thr_text_lex_symbol (ThrText *rest)
{
  static const guint8 ends_name[256] = { [' '] = 1, ['\t'] = 1, ['\n'] = 1, [':'] = 1, ['('] = 1, ['+'] = 1 };
  gsize length = 0;
  guint64 number;
  ThrText name;

  while (length < rest->length && !ends_name[(guchar) rest->data[length]])
    length++;
  name = thr_lex_take (rest, length);

  if (thr_lex_character (rest, '+') && thr_lex_hex (rest, &number) && thr_lex_character (rest, '/'))
    thr_lex_hex (rest, &number);
  if (thr_lex_peek (*rest, 0) != ' ')
    return name;

  scan_decoration (rest, THR_TEXT (" ["), ']');
  scan_decoration (rest, THR_TEXT (" <"), '>');
  scan_decoration (rest, THR_TEXT (" (0x"), ')');
  return name;
}

/* A name that no function has: old kernels and those without symbols print numbers. */
static gboolean
is_address (ThrText symbol)
{
  guint64 address;

  if (!thr_lex_is_digit (thr_lex_peek (symbol, 0)) && !thr_text_has_prefix (symbol, THR_TEXT ("ff")))
    return FALSE;
  return thr_lex_hex (&symbol, &address) && (symbol.length == 0 || thr_text_equal (symbol, THR_TEXT ("s")));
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
  gboolean is_raw = thr_lex_literal (&rest, THR_TEXT ("ip="));
  ThrText symbol = thr_text_lex_symbol (&rest);

  if (is_raw ? thr_lex_past (&rest, THR_TEXT (" buf="), NULL)
             : thr_lex_character (&rest, ':') && (thr_lex_character (&rest, ' ') || rest.length == 0))
    set_print (line, symbol, rest);
  else
    set_print (line, THR_TEXT ("tracing_mark_write"), text);
}

/* The first line ends in "stack=STACK:", or through trace-cmd in "stack=". */
static gboolean
has_stack_field (ThrText text)
{
  return thr_lex_suffix (&text, THR_TEXT ("=")) || thr_lex_suffix (&text, THR_TEXT ("=STACK:"));
}

static ThrTextBodyKind
get_body_kind (ThrText name, ThrText text)
{
  if (thr_text_has_prefix (name, THR_TEXT ("sys_enter_")))
    return THR_BODY_SYSCALL_ENTRY;
  if (thr_text_has_prefix (name, THR_TEXT ("sys_exit_")))
    return THR_BODY_SYSCALL_EXIT;
  if (thr_text_equal (name, THR_TEXT ("function")))
    return THR_BODY_FUNCTION;
  if (thr_text_equal (name, THR_TEXT ("kernel_stack")) || thr_text_equal (name, THR_TEXT ("user_stack")))
    return THR_BODY_STACK;
  return has_stack_field (text) ? THR_BODY_STACK_FIELD : THR_BODY_FIELDS;
}

static gboolean
is_call_name (ThrText name)
{
  return thr_text_has_prefix (name, THR_TEXT ("funcgraph_"))
         || thr_text_equal (name, THR_TEXT ("fgraph_retaddr_entry"));
}

/* "name: text", of which @rest is what follows the colon. */
static void
parse_named (ThrText body, ThrText name, ThrText rest, const ThrTextDialect *dialect, ThrTextLine *line)
{
  ThrText text = rest;

  thr_lex_spaces (&text);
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
  else if (!is_call_name (name)
           || !thr_text_parse_call (
               thr_text_skip (rest, MAX (REPORT_NAME_WIDTH - (rest.data - body.data), 0)), line))
    set_event (line, get_body_kind (name, text), name, text);
}

/* "sys_read(fd: 3)" and "sys_read -> 0x200". */
static gboolean
parse_syscall (ThrText name, ThrText rest, ThrTextLine *line)
{
  if (!thr_lex_literal (&name, THR_TEXT ("sys_")))
    return FALSE;

  if (thr_lex_character (&rest, '('))
    {
      thr_lex_suffix (&rest, THR_TEXT (")"));
      set_event (line, THR_BODY_SYSCALL_ENTRY, name, rest);
    }
  else if (thr_lex_literal (&rest, THR_TEXT (" -> ")))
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

/* @rest follows the pid in "0:120:R   + [003]  2389: 94:R sleep", or in the same with "==>". */
static const char *
name_wakeup_line (ThrText rest)
{
  /* The priority takes three columns. */
  if (!thr_lex_character (&rest, ':') || thr_lex_peek (rest, 3) != ':'
      || !g_ascii_isalpha (thr_lex_peek (rest, 4)))
    return NULL;

  rest = thr_text_skip (rest, 5);
  if (thr_text_has_prefix (rest, THR_TEXT ("   + [")))
    return "wakeup";
  return thr_text_has_prefix (rest, THR_TEXT (" ==> [")) ? "context_switch" : NULL;
}

/* @rest follows the first of the osnoise tracer's columns. The third is a percentage. */
static gboolean
is_noise_line (ThrText rest)
{
  guint n_columns = 1;
  guint64 number;

  for (; thr_lex_spaces (&rest) && thr_lex_number (&rest, G_MAXUINT64, &number); n_columns++)
    if (n_columns == 2 && !(thr_lex_character (&rest, '.') && thr_lex_number (&rest, G_MAXUINT64, &number)))
      return FALSE;
  return n_columns == N_NOISE_COLUMNS && rest.length == 0;
}

/* @rest follows "#" and a serial number. */
static const char *
name_numbered_line (ThrText rest)
{
  thr_lex_spaces (&rest);
  if (thr_text_has_prefix (rest, THR_TEXT ("inner/outer(us):")))
    return "hwlat";
  return thr_lex_literal (&rest, THR_TEXT ("context "))
                 && thr_lex_contains (rest, THR_TEXT (" timer_latency "))
             ? "timerlat"
             : NULL;
}

/* The wakeup, osnoise, timerlat and hwlat tracers print no name, and all begin with a number. */
static gboolean
parse_latency_tracer (ThrText body, ThrTextLine *line)
{
  ThrText rest = body;
  gboolean is_numbered = thr_lex_character (&rest, '#');
  const char *name;
  guint64 number;

  if (!thr_lex_number (&rest, G_MAXUINT64, &number))
    return FALSE;

  if (is_numbered)
    name = name_numbered_line (rest);
  else
    name = is_noise_line (rest) ? "osnoise" : name_wakeup_line (rest);
  if (name != NULL)
    set_event (line, THR_BODY_FIELDS, thr_text_from_string (name), body);
  return name != NULL;
}

static void
set_function (ThrTextLine *line, ThrText body)
{
  gboolean is_repeated =
      thr_lex_peek (body, body.length - 1) == ')' && thr_lex_contains (body, THR_TEXT (" (repeats: "));

  set_event (line, THR_BODY_FUNCTION, is_repeated ? THR_TEXT ("func_repeats") : THR_TEXT ("function"), body);
}

/* The column that trace-cmd --ts-diff adds: "(+16)". */
static void
scan_time_difference (ThrText *body)
{
  ThrText rest = *body;

  if (thr_lex_literal (&rest, THR_TEXT ("(+")) && thr_lex_past (&rest, THR_TEXT (")"), NULL))
    {
      thr_lex_spaces (&rest);
      *body = rest;
    }
}

THR_LEX_HOT void
thr_text_parse_body (ThrText body, const ThrTextDialect *dialect, ThrTextLine *line)
{
  ThrText rest;
  ThrText name;

  /* Its name may be any text. */
  if (G_UNLIKELY (line->is_of_app) && thr_lex_past (&body, THR_TEXT (": "), &name))
    {
      set_event (line, THR_BODY_FIELDS, thr_text_cut (name, MAX_NAME_LENGTH), thr_text_trim (body));
      return;
    }

  scan_time_difference (&body);
  rest = body;
  name = thr_text_lex_symbol (&rest);
  set_event (line, THR_BODY_FIELDS, THR_TEXT ("unknown"), body);

  if (name.length > MAX_NAME_LENGTH || parse_latency_tracer (body, line) || parse_stack (body, line))
    return;

  if (thr_lex_character (&rest, ':'))
    parse_named (body, name, rest, dialect, line);
  else if (thr_text_has_prefix (body, THR_TEXT ("<-")))
    set_function (line, body); /* old kernels print nothing for a function that has no symbol */
  else if (name.length > 0 && !parse_syscall (name, rest, line)
           && (thr_text_has_prefix (rest, THR_TEXT (" <-")) || thr_lex_peek (rest, 0) == '('
               || thr_text_trim (rest).length == 0))
    set_function (line, body);
}

void
thr_text_parse_comment (ThrText comment, ThrTextLine *line)
{
  ThrText rest = comment;
  ThrText name = thr_text_lex_symbol (&rest);
  gboolean is_short = name.length <= MAX_NAME_LENGTH;

  /* A marker can look just like an event, so only the names of known events count as such. */
  if (is_short && thr_lex_peek (rest, 0) == ':'
      && (thr_text_find_system (name) != NULL || thr_marker_is_symbol (name)))
    thr_text_parse_body (comment, &(ThrTextDialect){ THR_WRITER_KERNEL }, line);
  else if (!(is_short && parse_syscall (name, rest, line)) && !parse_stack (comment, line)
           && !parse_latency_tracer (thr_text_trim (comment), line))
    set_print (line, THR_TEXT ("tracing_mark_write"), comment);
}
