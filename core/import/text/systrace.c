/* Lists a page's blocks of data by what they hold. */

#include "core/import/text/systrace.h"

#include "core/base/error.h"
#include "core/import/common/scan.h"
#include "core/import/text/survey.h"

#include <glib/gi18n.h>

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

gboolean
thr_systrace_is_page (ThrText head)
{
  for (guint i = 0; i < MAX_PREAMBLE_LINES && head.length > 0; i++)
    {
      ThrText line = thr_text_trim (thr_scan_line (&head));
      ThrTextLine parsed;

      /* After an event, it would be more of a marker. */
      thr_text_line_parse (&parsed, line, &(ThrTextDialect){ THR_WRITER_KERNEL });
      if (parsed.kind == THR_LINE_EVENT)
        return FALSE;

      /* "<html>;render 2" is a folded stack. */
      if (starts_with_tag (line, "<!DOCTYPE html") || thr_text_has_prefix (line, OPENING_TAG)
          || (starts_with_tag (line, "<html") && !thr_scan_is_digit (line.data[line.length - 1])))
        return TRUE;
    }
  return FALSE;
}

void
thr_systrace_page_init (ThrSystracePage *self)
{
  *self = (ThrSystracePage){
    .traces = g_array_new (FALSE, FALSE, sizeof (ThrTextRange)),
    .process_dumps = g_array_new (FALSE, FALSE, sizeof (ThrTextRange)),
  };
}

void
thr_systrace_page_clear (ThrSystracePage *self)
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

  thr_scan_trailing_spaces (&text);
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
  else if (thr_scan_peek (content, 0) == '{' || thr_text_has_prefix (content, THR_TEXT ("[{")))
    self->has_other_events |= thr_scan_contains (content, THR_TEXT ("\"ph\""));
  else if (thr_text_survey (head).is_trace)
    g_array_append_val (self->traces, block);
  else if (content.length > 0 && !thr_text_has_prefix (content, THR_TEXT ("CGROUP DUMP")))
    self->has_other_events = TRUE;
}

gboolean
thr_systrace_page_read (ThrSystracePage *self, ThrTextRange range, GCancellable *cancellable, GError **error)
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
