/* Tells what kind of line a line is, and reads those that are not events. */

#include "core/import/text/line.h"

#include "core/import/common/scan.h"
#include "core/import/text/log-prefix.h"
#include "core/model/ids.h"

#define TASK_COLUMN_WIDTH 16
#define MIN_RULE_LENGTH 20

static gboolean
scan_cpu (ThrText *rest, guint32 *cpu)
{
  guint64 number;

  if (!thr_scan_number (rest, THR_MAX_CPUS - 1, &number))
    return FALSE;

  *cpu = number;
  return TRUE;
}

static gboolean
scan_cpu_count (ThrText *rest, ThrTextLine *self)
{
  guint64 count;

  if (!thr_scan_number (rest, G_MAXUINT64, &count))
    return FALSE;

  self->n_cpus = count <= THR_MAX_CPUS ? count : 0;
  return TRUE;
}

/* "[instance: ]CPU:n [LOST m EVENTS]" or "... [m EVENTS DROPPED]", with or without the count. */
static gboolean
parse_loss (ThrText rest, ThrTextLine *self)
{
  gboolean is_trace_cmds = thr_scan_suffix (&rest, THR_TEXT ("EVENTS DROPPED]"));
  ThrText prefix;

  if (!(is_trace_cmds || thr_scan_suffix (&rest, THR_TEXT ("EVENTS]")))
      || !thr_scan_past (&rest, THR_TEXT ("CPU:"), &prefix)
      || (prefix.length > 0 && !thr_scan_suffix (&prefix, THR_TEXT (": "))) || !scan_cpu (&rest, &self->cpu)
      || !thr_scan_literal (&rest, THR_TEXT (" [")))
    return FALSE;

  thr_scan_literal (&rest, THR_TEXT ("LOST "));
  thr_scan_number (&rest, G_MAXUINT64, &self->count);
  thr_scan_spaces (&rest);
  self->instance = prefix;
  self->lends_instance = is_trace_cmds;
  return rest.length == 0;
}

/* "a/b   #P:n" */
static void
parse_totals (ThrText rest, ThrTextLine *self)
{
  guint64 n_written;

  if (thr_scan_number (&rest, G_MAXUINT64, &self->n_kept) && thr_scan_character (&rest, '/')
      && thr_scan_number (&rest, G_MAXUINT64, &n_written) && self->n_kept < n_written)
    self->count = n_written - self->n_kept;
  if (thr_scan_past (&rest, THR_TEXT ("#P:"), NULL))
    scan_cpu_count (&rest, self);
}

/* "[file: ]cpus=n" */
static gboolean
parse_cpus (ThrText rest, ThrTextLine *self)
{
  ThrText file;

  if (!thr_scan_past (&rest, THR_TEXT ("cpus="), &file)
      || (file.length > 0 && !thr_scan_suffix (&file, THR_TEXT (": "))) || !scan_cpu_count (&rest, self))
    return FALSE;

  self->instance = file;
  return rest.length == 0;
}

/* "Dumping ftrace [instance name ]buffer:" */
static gboolean
parse_dump_title (ThrText rest, ThrTextLine *self)
{
  if (!thr_scan_literal (&rest, THR_TEXT ("Dumping ftrace"))
      || !thr_scan_suffix (&rest, THR_TEXT (" buffer:"))
      || (rest.length > 0 && !thr_scan_literal (&rest, THR_TEXT (" instance "))))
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

  if (!thr_scan_literal (&rest, THR_TEXT ("# process: ")) || !thr_scan_number (&rest, G_MAXINT32, &pid)
      || !thr_scan_character (&rest, ' '))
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

  if (thr_scan_literal (&rest, THR_TEXT ("# tracer: ")))
    {
      self->name = rest;
      return THR_LINE_TRACER;
    }

  if (thr_scan_literal (&rest, THR_TEXT ("# entries-in-buffer/entries-written: "))
      || (thr_scan_literal (&rest, THR_TEXT ("# latency: ")) && thr_scan_past (&rest, THR_TEXT ("#"), NULL)))
    {
      parse_totals (rest, self);
      return THR_LINE_TOTALS;
    }

  if (thr_scan_literal (&rest, THR_TEXT ("##### CPU ")) && scan_cpu (&rest, &self->cpu)
      && thr_scan_literal (&rest, THR_TEXT (" buffer started")))
    return THR_LINE_LATE_START;
  return THR_LINE_COMMENT;
}

static gboolean
is_rule (ThrText text)
{
  gsize length = 0;

  while (thr_scan_peek (text, length) == '-')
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
         || (thr_scan_literal (&text, THR_TEXT ("CPU ")) && scan_cpu (&text, &cpu)
             && thr_text_equal (text, THR_TEXT (" is empty")));
}

/* Whether it has "-pid" just where an event has. Such a line is not taken for more of a marker. */
static gboolean
starts_like_event (ThrText text)
{
  ThrText rest = thr_text_skip (text, TASK_COLUMN_WIDTH);
  guint64 pid;

  return thr_scan_peek (text, 0) == ' ' && thr_scan_character (&rest, '-')
         && (rest.length == 0 || thr_scan_number (&rest, G_MAXUINT64, &pid));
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
    return thr_text_parse_graph_line (text, FALSE, reset (self));

  if (dialect->is_graph && thr_text_parse_graph_line (text, TRUE, reset (self)))
    return TRUE;

  if (thr_text_scan_columns (&text, dialect, reset (self)))
    {
      thr_text_parse_body (text, dialect, self);
      return TRUE;
    }
  return !dialect->is_graph && thr_text_parse_graph_line (text, FALSE, reset (self));
}

ThrText
thr_text_line_unwrap (ThrText text, const ThrTextDialect *dialect)
{
  /* Files that were joined each bring their byte order mark. */
  thr_scan_literal (&text, THR_TEXT ("\xef\xbb\xbf"));
  if (dialect->is_log)
    thr_text_scan_log_prefix (&text);
  if (dialect->is_padded)
    thr_scan_trailing_spaces (&text);
  return text;
}

/* The console's words for it, and the journal's. Old kernels put the next message on the same line. */
static gboolean
tells_of_dropped_messages (ThrText text)
{
  return thr_scan_contains (text, THR_TEXT (" printk messages dropped **"))
         || thr_scan_contains (text, THR_TEXT ("/dev/kmsg buffer overrun, some messages lost"))
         || (thr_scan_suffix (&text, THR_TEXT (" kernel messages"))
             && thr_scan_contains (text, THR_TEXT (": Missed ")));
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
