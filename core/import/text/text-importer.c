/* Takes off whatever is wrapped around ftrace text, and has what is inside read. */

#include "core/import/text/text-importer.h"
#include "core/base/error.h"
#include "core/base/reader.h"
#include "core/import/builder.h"
#include "core/import/importer.h"
#include "core/import/lines/chunks.h"
#include "core/import/lines/encoding.h"
#include "core/import/lines/lexer.h"
#include "core/import/text/collector.h"
#include "core/import/text/survey.h"
#include "core/model/json-scanner.h"

#include <glib/gi18n.h>

/* Finds the data in a systrace page, after the megabytes of its viewer. */

/* ftrace text inside a string: JSON's "systemTraceEvents", or the JavaScript variable of
 * old systrace pages. It can be gigabytes, so it is not for a JSON library. */

/* What `atrace -z` writes: a line "TRACE:", and then the kernel's text as a zlib stream. */

typedef struct
{
  GArray *traces;        /* ThrTextRange: ftrace text */
  GArray *process_dumps; /* ThrTextRange */
  gboolean has_other_events;
  gboolean is_cut;
} ThrSystracePage;

/* Reads the rows of `ps` as facts about tasks. */

typedef void (*RowFunc) (gint32 pid, gint32 second_id, ThrText rest, ThrBuilder *builder);

static ThrText
scan_column (ThrText *rest)
{
  ThrText column = thr_lex_token (rest);

  thr_lex_spaces (rest);
  return column;
}

/* The name follows the state, which is the first column of one letter: those before it can be empty. */
static ThrText
find_name (ThrText rest)
{
  ThrText column;

  do
    column = scan_column (&rest);
  while (rest.length > 0 && !(column.length == 1 && g_ascii_isalpha (column.data[0])));

  /* Kernel threads are in brackets. */
  column = scan_column (&rest);
  if (thr_lex_peek (column, 0) == '[' && thr_lex_suffix (&column, THR_TEXT ("]")))
    thr_lex_take (&column, 1);
  return column;
}

/* USER PID PPID VSZ RSS WCHAN PC S NAME COMM */
static void
add_process (gint32 pid, gint32 parent_pid, ThrText rest, ThrBuilder *builder)
{
  thr_builder_add_process (builder, THR_TIME_AT_END, pid, parent_pid, find_name (rest), THR_TEXT (""));
}

/* USER PID TID CMD */
static void
add_thread (gint32 tgid, gint32 pid, ThrText name, ThrBuilder *builder)
{
  thr_builder_add_thread (builder, THR_TIME_AT_END, pid, tgid, name);
}

/* Before Android 8, `ps -t` gave one table, in which a thread looks like a child process. */
static void
add_name (gint32 pid, gint32 parent_pid, ThrText rest, ThrBuilder *builder)
{
  thr_builder_add_fallback_name (builder, pid, find_name (rest));
}

static RowFunc
get_row_func (ThrText third_heading, ThrText later_headings)
{
  if (thr_text_equal (third_heading, THR_TEXT ("TID")))
    return add_thread;
  if (!thr_text_equal (third_heading, THR_TEXT ("PPID")))
    return NULL;
  return thr_text_has_prefix (later_headings, THR_TEXT ("VSIZE")) ? add_name : add_process;
}

/* The output of `ps` that systrace puts in a page: a table of processes, and one of threads. */
static void
text_read_process_dump (ThrText text, ThrBuilder *builder)
{
  RowFunc add_row = NULL;

  while (text.length > 0)
    {
      ThrText rest = thr_text_trim (thr_lex_line (&text));
      ThrText user = scan_column (&rest);
      ThrText first = scan_column (&rest);
      ThrText second = scan_column (&rest);
      guint64 pid;
      guint64 second_id;

      if (thr_text_equal (user, THR_TEXT ("USER")) && thr_text_equal (first, THR_TEXT ("PID")))
        add_row = get_row_func (second, rest);
      else if (add_row != NULL && thr_lex_number (&first, G_MAXINT32, &pid)
               && thr_lex_number (&second, G_MAXINT32, &second_id))
        add_row ((gint32) pid, (gint32) second_id, rest, builder);
    }
}

/* Finds the string, and removes its escapes a piece at a time. */

/* A surrogate pair. */
#define LONGEST_ESCAPE 12
#define MAX_OPENING_LENGTH 64

typedef struct
{
  gboolean is_json; /* old pages escape nothing but newlines */
  gboolean at_line_start;
  gboolean is_closed;
} Unquoter;

/* Returns FALSE if the backslash that @rest starts with stands for itself. */
static gboolean
unescape (Unquoter *self, ThrText *rest, GString *output)
{
  gboolean is_newline = thr_lex_peek (*rest, 1) == 'n';

  if (thr_lex_literal (rest, THR_TEXT ("\\\n")) || thr_lex_literal (rest, THR_TEXT ("\\\r\n"))
      || thr_lex_literal (rest, THR_TEXT ("\\\r\r\n")))
    return TRUE;
  if (!(self->is_json || is_newline) || !thr_json_unescape (rest, output))
    return FALSE;

  self->at_line_start = is_newline;
  return TRUE;
}

static gboolean
unquote (ThrText *rest, gboolean at_end, GString *output, gpointer data)
{
  Unquoter *self = data;

  while (!self->is_closed && rest->length > (at_end ? 0 : LONGEST_ESCAPE))
    {
      char character = rest->data[0];

      if (character == '"'
          && (self->is_json || self->at_line_start || thr_text_has_prefix (*rest, THR_TEXT ("\";\n"))))
        self->is_closed = TRUE;
      else if (character != '\\' || !unescape (self, rest, output))
        {
          g_string_append_c (output, thr_lex_take (rest, 1).data[0]);
          self->at_line_start = FALSE;
        }
    }
  return !self->is_closed;
}

/* Finds @name, @sign and an opening quote. A page's own code has the names too. */
static gboolean
find_string (ThrTextRange range, ThrText name, char sign, GCancellable *cancellable, guint64 *offset)
{
  g_autoptr (GString) buffer = g_string_new (NULL);

  while (thr_text_range_find (&range, name, cancellable, offset))
    {
      ThrText rest;

      range.start = *offset + name.length;
      rest = thr_text_trim (thr_text_range_read (&range, range.start, MAX_OPENING_LENGTH, buffer));
      if (!thr_lex_character (&rest, sign))
        continue;

      rest = thr_text_trim (rest);
      if (thr_lex_character (&rest, '"'))
        {
          *offset = range.start + (rest.data - buffer->str);
          return TRUE;
        }
    }
  return FALSE;
}

/* Finds the string, and sets *@text to its content, or to NULL if @range has none. */
static gboolean
text_unquote (const ThrTextRange *range,
              ThrInput **text,
              gboolean *is_cut,
              GCancellable *cancellable,
              GError **error)
{
  Unquoter unquoter = { .at_line_start = TRUE };
  guint64 offset;

  *text = NULL;
  unquoter.is_json = !find_string (*range, THR_TEXT ("var linuxPerfData"), '=', cancellable, &offset);
  if (unquoter.is_json
      && !find_string (*range, THR_TEXT ("\"systemTraceEvents\""), ':', cancellable, &offset))
    return !g_cancellable_set_error_if_cancelled (cancellable, error);

  *text = thr_text_rewrite (range->input, offset, unquote, &unquoter, cancellable, error);
  *is_cut = !unquoter.is_closed;
  return *text != NULL;
}

/* Finds the zlib stream, undoes what a terminal did to it, and inflates it. */

#define MAX_PREAMBLE_SIZE 8192
#define MAX_RETURNS 4

typedef struct
{
  gsize start;
  gsize n_returns; /* that terminals have put before every newline, even in the stream */
} Stream;

/* Deflate with a 32 KiB window and no dictionary, and a check that makes it a multiple of 31. */
static gboolean
has_zlib_header (ThrText text)
{
  guint16 header = text.length >= 2 ? thr_load_u16 (text.data, TRUE) : 0;

  return (header & 0xff20) == 0x7800 && header % 31 == 0;
}

static gboolean
find_stream (ThrText head, Stream *stream)
{
  ThrText rest = { head.data, MIN (head.length, MAX_PREAMBLE_SIZE) };

  if (!thr_lex_past (&rest, THR_TEXT ("TRACE:"), NULL))
    return FALSE;

  stream->n_returns = 0;
  while (stream->n_returns < MAX_RETURNS && thr_lex_character (&rest, '\r'))
    stream->n_returns++;
  stream->start = rest.data + 1 - head.data;
  return thr_lex_character (&rest, '\n') && has_zlib_header (rest);
}

/* Whether the text that begins with @head is that. */
static gboolean
atrace_is_compressed (ThrText head)
{
  Stream stream;

  return find_stream (head, &stream);
}

static gboolean
remove_returns (ThrText *rest, gboolean at_end, GString *output, gpointer data)
{
  const Stream *stream = data;
  ThrText ending = thr_text_skip (THR_TEXT ("\r\r\r\r\n"), MAX_RETURNS - stream->n_returns);
  ThrText before;

  while (thr_lex_past (rest, ending, &before))
    {
      thr_string_append (output, before);
      g_string_append_c (output, '\n');
    }
  thr_string_append (output,
                     thr_lex_take (rest, rest->length - (at_end ? 0 : MIN (rest->length, MAX_RETURNS))));
  return TRUE;
}

static guint64
find_end_of_whole_lines (ThrInput *input)
{
  g_autoptr (GString) buffer = g_string_new (NULL);
  ThrTextRange all = thr_text_range_make (input, 0);
  guint64 start = all.end - MIN (all.end, THR_TEXT_MAX_RECORD);
  ThrText tail = thr_text_range_read (&all, start, THR_TEXT_MAX_RECORD, buffer);
  const char *newline = memrchr (tail.data, '\n', tail.length);

  return newline != NULL ? start + (newline + 1 - tail.data) : start;
}

/* Inflates @range, which begins with @head. A stream that stops early gives its whole
 * lines, which end at *@end, and a warning. */
static ThrInput *
atrace_inflate (const ThrTextRange *range,
                ThrText head,
                guint64 *end,
                ThrBuilder *builder,
                GCancellable *cancellable,
                GError **error)
{
  g_autoptr (GZlibDecompressor) inflater = g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_ZLIB);
  g_autoptr (ThrInput) mended = NULL;
  g_autoptr (ThrInput) text = NULL;
  g_autoptr (GError) damage = NULL;
  Stream stream = { 0 };

  find_stream (head, &stream);
  if (stream.n_returns > 0
      && (mended = thr_text_rewrite (range->input, range->start + stream.start, remove_returns, &stream,
                                     cancellable, error))
             == NULL)
    return NULL;

  text = thr_input_convert (mended != NULL ? mended : range->input,
                            mended != NULL ? 0 : range->start + stream.start, G_CONVERTER (inflater), &damage,
                            cancellable, error);
  if (text == NULL)
    return NULL;

  *end = damage != NULL ? find_end_of_whole_lines (text) : thr_input_get_size (text);
  if (damage != NULL && *end == 0)
    {
      g_set_error (error, THR_ERROR, THR_ERROR_DAMAGED,
                   _ ("It is from “atrace -z”, but the data at byte %zu cannot be unpacked: %s"),
                   stream.start, damage->message);
      return NULL;
    }
  if (damage != NULL)
    thr_builder_warn (builder, _ ("Its compressed data is cut short or damaged after line %llu (%s)"),
                      (unsigned long long) thr_text_find_line_number (text, *end - 1, cancellable),
                      damage->message);
  return g_steal_pointer (&text);
}

#define MAX_BLOCKS 1024
#define MAX_PREAMBLE_LINES 20
#define MAX_INDENT 64
#define SAMPLE_SIZE ((gsize) 16 << 10)

#define OPENING_TAG THR_TEXT ("<script class=\"trace-data\"")
#define CLOSING_TAG THR_TEXT ("</script>")

static gboolean
starts_with_tag (ThrText line, const char *tag)
{
  return line.length >= strlen (tag) && g_ascii_strncasecmp (line.data, tag, strlen (tag)) == 0;
}

/* Whether the text that begins with @head is a web page. */
static gboolean
systrace_is_page (ThrText head)
{
  for (guint i = 0; i < MAX_PREAMBLE_LINES && head.length > 0; i++)
    {
      ThrText line = thr_text_trim (thr_lex_line (&head));
      ThrTextLine parsed;

      /* After an event, it would be more of a marker. */
      thr_text_line_parse (&parsed, line, &(ThrTextDialect){ THR_WRITER_KERNEL });
      if (parsed.kind == THR_LINE_EVENT)
        return FALSE;

      /* "<html>;render 2" is a folded stack. */
      if (starts_with_tag (line, "<!DOCTYPE html") || thr_text_has_prefix (line, OPENING_TAG)
          || (starts_with_tag (line, "<html") && !thr_lex_is_digit (line.data[line.length - 1])))
        return TRUE;
    }
  return FALSE;
}

static void
systrace_page_init (ThrSystracePage *self)
{
  *self = (ThrSystracePage){
    .traces = g_array_new (FALSE, FALSE, sizeof (ThrTextRange)),
    .process_dumps = g_array_new (FALSE, FALSE, sizeof (ThrTextRange)),
  };
}

static void
systrace_page_clear (ThrSystracePage *self)
{
  g_array_unref (self->traces);
  g_array_unref (self->process_dumps);
}

/* Returns where the spaces before @offset begin. @previous becomes the byte before that, or a newline. */
static guint64
skip_back_over_spaces (const ThrTextRange *range, guint64 offset, GString *buffer, char *previous)
{
  guint64 start = offset - MIN (offset - range->start, MAX_INDENT);
  ThrText text = thr_text_range_read (range, start, offset - start, buffer);

  thr_lex_trailing_spaces (&text);
  *previous = text.length > 0 ? text.data[text.length - 1] : '\n';
  return start + text.length;
}

/* The viewer's code has the tag in its strings, but never at the start of a line. */
static gboolean
find_block (const ThrTextRange *page, ThrTextRange *rest, GString *buffer, GCancellable *cancellable)
{
  guint64 offset;
  char previous = '\0';

  while (previous != '\n')
    {
      if (!thr_text_range_find (rest, OPENING_TAG, cancellable, &offset))
        return FALSE;
      skip_back_over_spaces (page, offset, buffer, &previous);
      rest->start = offset + OPENING_TAG.length;
    }

  if (!thr_text_range_find (rest, THR_TEXT (">"), cancellable, &offset))
    return FALSE;
  rest->start = offset + 1;
  return TRUE;
}

static void
add_block (ThrSystracePage *self, ThrTextRange block, GString *buffer)
{
  ThrText head = thr_text_range_read (&block, block.start, SAMPLE_SIZE, buffer);
  ThrText content = thr_text_trim (head);

  if (thr_text_has_prefix (content, THR_TEXT ("PROCESS DUMP")))
    g_array_append_val (self->process_dumps, block);
  else if (thr_lex_peek (content, 0) == '{' || thr_text_has_prefix (content, THR_TEXT ("[{")))
    self->has_other_events |= thr_lex_contains (content, THR_TEXT ("\"ph\""));
  else if (thr_text_survey (head).is_trace)
    g_array_append_val (self->traces, block);
  else if (content.length > 0 && !thr_text_has_prefix (content, THR_TEXT ("CGROUP DUMP")))
    self->has_other_events = TRUE;
}

/* Adds the blocks of the page in @range. */
static gboolean
systrace_page_read (ThrSystracePage *self, ThrTextRange range, GCancellable *cancellable, GError **error)
{
  g_autoptr (GString) buffer = g_string_new (NULL);
  ThrTextRange rest = range;

  for (guint n_blocks = 0; !self->is_cut && find_block (&range, &rest, buffer, cancellable); n_blocks++)
    {
      ThrTextRange block = rest;
      char previous;

      if (n_blocks == MAX_BLOCKS)
        return thr_fail (error, THR_ERROR_LIMIT,
                         _ ("It is a web page with more than %u blocks of trace data"), MAX_BLOCKS);

      self->is_cut = !thr_text_range_find (&rest, CLOSING_TAG, cancellable, &block.end);
      rest.start = block.end;

      /* The tag is indented even where it shares a line with data. */
      block.end = skip_back_over_spaces (&block, block.end, buffer, &previous);
      add_block (self, block, buffer);
    }
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ThrSystracePage, systrace_page_clear)

#define MAX_PROCESS_DUMP_SIZE ((gsize) 64 << 20)

typedef struct
{
  ThrInput *file;
  ThrBuilder *builder;
  GCancellable *cancellable;
  GString *buffer;
} Import;

static gboolean
probe (ThrText file_head)
{
  g_autoptr (GString) buffer = g_string_new (NULL);
  ThrText head = thr_text_decode_head (file_head, buffer);
  ThrTextSurvey survey;

  if (atrace_is_compressed (head) || systrace_is_page (head))
    return TRUE;

  /* The dump in a kernel log is at its end. */
  survey = thr_text_survey (head);
  return survey.is_trace || survey.dialect.is_log;
}

static ThrText
read_head (const Import *self, const ThrTextRange *range)
{
  return thr_text_range_read (range, range->start, THR_PROBE_SIZE, self->buffer);
}

/* @format is NULL for text that was wrapped in nothing. */
static gboolean
import_ranges (const Import *self,
               const ThrTextRange *ranges,
               guint n_ranges,
               const char *format,
               GError **error)
{
  ThrTextSurvey survey = thr_text_survey (read_head (self, ranges));

  if (!survey.is_trace && !survey.dialect.is_log)
    return thr_fail (error, THR_ERROR_UNKNOWN_FORMAT,
                     _ ("What it holds in place of a trace is not ftrace text"));

  /* systrace.py's names ignore the columns, so nothing in them is the name of an instance. */
  if (format != NULL)
    survey.dialect.writer = THR_WRITER_KERNEL;
  else
    format = survey.dialect.writer == THR_WRITER_REPORT ? "trace-cmd report" : "ftrace text";

  thr_text_collect (ranges, n_ranges, &survey, format, thr_input_get_size (self->file), self->builder,
                    self->cancellable);
  return TRUE;
}

static gboolean
import_compressed (const Import *self, const ThrTextRange *range, ThrText head, GError **error)
{
  guint64 end;
  g_autoptr (ThrInput) text = atrace_inflate (range, head, &end, self->builder, self->cancellable, error);

  return text != NULL && import_ranges (self, &(ThrTextRange){ text, 0, end }, 1, "atrace", error);
}

static void
warn_if_cut (const Import *self, gboolean is_cut)
{
  if (is_cut)
    thr_builder_warn (self->builder, _ ("It is cut short, in the middle of its data"));
}

static void
tell_of_other_events (const Import *self)
{
  thr_builder_notice (self->builder, _ ("Only its ftrace text is shown, not its JSON events or other data"));
}

static gboolean
import_quoted (const Import *self, const ThrTextRange *range, GError **error)
{
  g_autoptr (ThrInput) text = NULL;
  gboolean is_cut = FALSE;

  if (!text_unquote (range, &text, &is_cut, self->cancellable, error))
    return FALSE;
  if (text == NULL || thr_input_get_size (text) == 0)
    return thr_fail (error, THR_ERROR_UNKNOWN_FORMAT, _ ("It is a web page with no trace in it"));

  warn_if_cut (self, is_cut);
  return import_ranges (self, &(ThrTextRange){ text, 0, thr_input_get_size (text) }, 1, "systrace", error);
}

gboolean
thr_text_import_json_string (ThrInput *input,
                             guint64 offset,
                             ThrBuilder *builder,
                             GCancellable *cancellable,
                             GError **error)
{
  g_autoptr (GString) buffer = g_string_new (NULL);
  g_autoptr (ThrInput) text =
      thr_text_rewrite (input, offset, unquote, &(Unquoter){ .is_json = TRUE }, cancellable, error);

  return text != NULL
         && import_ranges (&(Import){ input, builder, cancellable, buffer },
                           &(ThrTextRange){ text, 0, thr_input_get_size (text) }, 1, "systrace", error);
}

static gboolean
import_page (const Import *self, const ThrTextRange *range, GError **error)
{
  g_auto (ThrSystracePage) page;

  systrace_page_init (&page);
  if (!systrace_page_read (&page, *range, self->cancellable, error))
    return FALSE;

  if (page.traces->len > 0
          ? !import_ranges (self, (gconstpointer) page.traces->data, page.traces->len, "systrace", error)
          : !import_quoted (self, range, error))
    return FALSE;

  for (guint i = 0; i < page.process_dumps->len; i++)
    {
      const ThrTextRange *dump = &g_array_index (page.process_dumps, ThrTextRange, i);

      text_read_process_dump (thr_text_range_read (dump, dump->start, MAX_PROCESS_DUMP_SIZE, self->buffer),
                              self->builder);
    }

  warn_if_cut (self, page.is_cut);
  if (page.has_other_events)
    tell_of_other_events (self);
  return TRUE;
}

static gboolean
import (ThrInput *input, ThrBuilder *builder, GCancellable *cancellable, GError **error)
{
  g_autoptr (GString) buffer = g_string_new (NULL);
  const Import self = { input, builder, cancellable, buffer };
  guint64 start;
  g_autoptr (ThrInput) text = thr_text_decode (input, &start, cancellable, error);
  ThrTextRange range;
  ThrText head;

  if (text == NULL)
    return FALSE;

  range = thr_text_range_make (text, start);
  head = read_head (&self, &range);
  if (atrace_is_compressed (head))
    return thr_builder_require_whole (builder, error) && import_compressed (&self, &range, head, error);
  if (systrace_is_page (head))
    return thr_builder_require_whole (builder, error) && import_page (&self, &range, error);

  return import_ranges (&self, &range, 1, NULL, error);
}

const ThrImporter thr_text_importer = { .probe = probe, .import = import };
