/* Takes off whatever is wrapped around ftrace text, and has what is inside read. */

#include "core/import/importer.h"

#include "core/base/error.h"
#include "core/import/lines/encoding.h"
#include "core/import/lines/lexer.h"
#include "core/import/text/collector.h"
#include "core/import/text/systrace.h"

#include <glib/gi18n.h>

#define MAX_PROCESS_DUMP_SIZE ((gsize) 64 << 20)

typedef struct
{
  ThrInput *file;
  ThrBuilder *builder;
  GCancellable *cancellable;
  GString *buffer;
} Import;

static gboolean
is_trace_json (ThrText head)
{
  return thr_lex_peek (thr_text_trim (head), 0) == '{'
         && (thr_lex_contains (head, THR_TEXT ("\"systemTraceEvents\""))
             || thr_lex_contains (head, THR_TEXT ("\"traceEvents\"")));
}

static gboolean
probe (ThrText file_head)
{
  g_autoptr (GString) buffer = g_string_new (NULL);
  ThrText head = thr_text_decode_head (file_head, buffer);
  ThrTextSurvey survey;

  if (thr_atrace_is_compressed (head) || thr_systrace_is_page (head) || is_trace_json (head))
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

  return thr_text_collect (ranges, n_ranges, &survey, format, thr_input_get_size (self->file), self->builder,
                           self->cancellable, error);
}

static gboolean
import_compressed (const Import *self, const ThrTextRange *range, ThrText head, GError **error)
{
  guint64 end;
  g_autoptr (ThrInput) text = thr_atrace_inflate (range, head, &end, self->builder, self->cancellable, error);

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

/* Fails with @refusal if @range has no quoted trace. */
static gboolean
import_quoted (const Import *self, const ThrTextRange *range, const char *refusal, GError **error)
{
  g_autoptr (ThrInput) text = NULL;
  gboolean is_cut = FALSE;

  if (!thr_text_unquote (range, &text, &is_cut, self->cancellable, error))
    return FALSE;
  if (text == NULL || thr_input_get_size (text) == 0)
    return thr_fail (error, THR_ERROR_UNKNOWN_FORMAT, "%s", refusal);

  warn_if_cut (self, is_cut);
  return import_ranges (self, &(ThrTextRange){ text, 0, thr_input_get_size (text) }, 1, "systrace", error);
}

static gboolean
import_json (const Import *self, const ThrTextRange *range, GError **error)
{
  guint64 offset;

  if (thr_text_range_find (range, THR_TEXT ("\"ph\":"), self->cancellable, &offset))
    tell_of_other_events (self);
  return import_quoted (
      self, range, _ ("It is JSON with no ftrace text in it. Thresher does not read Chrome’s trace events"),
      error);
}

static gboolean
import_page (const Import *self, const ThrTextRange *range, GError **error)
{
  g_auto (ThrSystracePage) page;

  thr_systrace_page_init (&page);
  if (!thr_systrace_page_read (&page, *range, self->cancellable, error))
    return FALSE;

  if (page.traces->len > 0
          ? !import_ranges (self, (gconstpointer) page.traces->data, page.traces->len, "systrace", error)
          : !import_quoted (self, range, _ ("It is a web page with no trace in it"), error))
    return FALSE;

  for (guint i = 0; i < page.process_dumps->len; i++)
    {
      const ThrTextRange *dump = &g_array_index (page.process_dumps, ThrTextRange, i);

      thr_text_read_process_dump (
          thr_text_range_read (dump, dump->start, MAX_PROCESS_DUMP_SIZE, self->buffer), self->builder);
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
  if (thr_atrace_is_compressed (head))
    return import_compressed (&self, &range, head, error);
  if (thr_systrace_is_page (head))
    return import_page (&self, &range, error);
  if (is_trace_json (head))
    return import_json (&self, &range, error);
  return import_ranges (&self, &range, 1, NULL, error);
}

const ThrImporter thr_text_importer = { .probe = probe, .import = import };
