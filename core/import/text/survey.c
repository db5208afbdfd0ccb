/* Weighs the events at the start of a text against its other lines. */

#include "core/import/text/survey.h"

#include "core/import/lines/lexer.h"
#include "core/import/text/block.h"
#include "core/model/task-state.h"

/* Prompts and messages above a trace that has no header. More count against it. */
#define MAX_PREAMBLE_LINES 50
#define N_SAMPLE_LINES 200

/* The bit of prev_state that marks preemption. */
#define PREEMPTED_SINCE_4_14 0x100
#define PREEMPTED_SINCE_4_8 0x1000

/* A serial log can start with any amount from a boot loader, and `dmesg -t` has no prefixes at all. */
static gboolean
has_line_of_log (ThrText rest, ThrText beginning, gboolean needs_prefix)
{
  ThrText before;
  const char *newline;

  if (!thr_lex_past (&rest, beginning, &before))
    return FALSE;

  newline = before.length > 0 ? memrchr (before.data, '\n', before.length) : NULL;
  if (newline != NULL)
    before = thr_text_skip (before, newline + 1 - before.data);
  return (thr_text_lex_log_prefix (&before) || !needs_prefix) && before.length == 0;
}

/* Finds what is around the lines. A marker can end in spaces of its own, but not every line does. */
static ThrTextDialect
find_wrapping (ThrText head)
{
  ThrText rest = head;
  guint n_lines = 0;
  guint n_logged = 0;
  guint n_padded = 0;

  while (n_lines < N_SAMPLE_LINES && rest.length > 0)
    {
      ThrText line = thr_lex_line (&rest);
      gboolean is_padded = thr_lex_trailing_spaces (&line);

      if (line.length == 0)
        continue;
      n_lines++;
      n_logged += thr_text_lex_log_prefix (&line);
      n_padded += is_padded;
    }
  return (ThrTextDialect){ .is_log = 2 * n_logged > n_lines
                                     || has_line_of_log (head, THR_TEXT ("Dumping ftrace "), FALSE)
                                     || has_line_of_log (head, THR_TEXT ("Linux version "), TRUE),
                           .is_padded = n_lines > 1 && n_padded == n_lines };
}

/* Reads the lines above the first event. */
static void
read_header (ThrTextSurvey *self, ThrText rest)
{
  ThrTextLine line = { .kind = THR_LINE_BLANK };
  ThrTextDialect dialect = self->dialect;

  /* Only here does "name: cpus=4" tell of a file. Later it may be a line of a marker. */
  dialect.has_files = !dialect.is_log;
  while (rest.length > 0 && line.kind != THR_LINE_EVENT)
    {
      ThrText text = thr_lex_line (&rest);

      /* What follows binary data is a trace inside some other file, such as an archive. */
      if (text.length > 0 && memchr (text.data, '\0', text.length) != NULL)
        return;

      thr_text_line_parse (&line, text, &dialect);
      self->dialect.has_files |= line.kind == THR_LINE_CPUS && line.instance.length > 0;
      if (line.kind == THR_LINE_TRACER || line.kind == THR_LINE_TOTALS)
        self->dialect.writer = THR_WRITER_KERNEL;
      else if (line.kind == THR_LINE_CPUS)
        self->dialect.writer = THR_WRITER_REPORT;

      if (line.kind == THR_LINE_TRACER)
        self->dialect.is_graph = dialect.is_graph = thr_text_equal (line.name, THR_TEXT ("function_graph"));
    }

  self->has_header = self->dialect.writer != THR_WRITER_UNKNOWN;
  self->is_trace = TRUE;
}

/* Since 4.14 a state is one bit of the lowest nine, so anything else tells of an older kernel. */
static void
note_state (ThrTextSurvey *self, const ThrTextLine *event)
{
  for (guint i = 0; i < event->n_fields; i++)
    {
      const ThrTextField *field = &event->fields[i];
      guint64 bits;

      if (!thr_value_is_integer (&field->value) || !thr_text_equal (field->key, THR_TEXT ("prev_state")))
        continue;

      bits = field->value.as_unsigned;
      if (bits >= PREEMPTED_SINCE_4_8)
        self->state_letters = THR_STATE_LETTERS_SINCE_4_8;
      else if (self->state_letters == NULL && (bits > PREEMPTED_SINCE_4_14 || (bits & (bits - 1)) != 0))
        self->state_letters = THR_STATE_LETTERS_BEFORE_4_8;
    }
}

ThrTextSurvey
thr_text_survey (ThrText head)
{
  ThrTextSurvey self = { .dialect = find_wrapping (head) };
  g_auto (ThrTextBlock) block = { 0 };
  guint64 n_events = 0;
  guint64 n_strays = 0;

  read_header (&self, head);
  if (self.is_trace)
    thr_text_block_parse (&block, head, &self.dialect);

  for (gsize i = 0; i < block.n_lines; i++)
    {
      const ThrTextLine *line = &block.lines[i];

      if (line->kind == THR_LINE_STRAY)
        n_strays += n_events > 0 ? line->count : line->count - MIN (line->count, MAX_PREAMBLE_LINES);
      if (line->kind == THR_LINE_EVENT)
        {
          n_events++;
          note_state (&self, line);
        }
    }

  /* "cpus=4" alone could start a file of settings. A dump can be the least part of a kernel log. */
  self.is_trace = self.dialect.writer == THR_WRITER_KERNEL
                  || (n_events > 0 ? self.has_header || self.dialect.is_log || n_events >= n_strays
                                   : self.has_header && block.n_lines > 0
                                         && block.lines[block.n_lines - 1].kind != THR_LINE_STRAY);
  if (self.state_letters == NULL)
    self.state_letters = THR_STATE_LETTERS_SINCE_4_14;
  return self;
}
