/* Reads blocks of whole lines, and makes a block larger if one line needs it. */

#include "core/import/folded/line-reader.h"

#include "core/import/common/scan.h"

#define BLOCK_SIZE ((gsize) 256 << 10)

ThrLineReader
thr_line_reader_make (ThrTextRange range)
{
  return (ThrLineReader){ .unread = range, .buffer = g_string_new (NULL) };
}

void
thr_line_reader_clear (ThrLineReader *self)
{
  g_string_free (self->buffer, TRUE);
}

/* Returns FALSE if the next line is too long. */
static gboolean
read_block (ThrLineReader *self)
{
  for (gsize size = BLOCK_SIZE; size <= THR_FOLDED_MAX_LINE; size *= 2)
    {
      ThrText text = thr_text_range_read (&self->unread, self->unread.start, size, self->buffer);
      const char *newline = memrchr (text.data, '\n', text.length);

      if (text.length < size)
        self->unread.end = self->unread.start + text.length;
      else if (newline != NULL)
        text.length = newline + 1 - text.data;
      else
        continue;

      self->lines = text;
      self->unread.start += text.length;
      return TRUE;
    }
  return FALSE;
}

static void
skip_line (ThrLineReader *self, GCancellable *cancellable)
{
  guint64 newline;

  self->unread.start = thr_text_range_find (&self->unread, THR_TEXT ("\n"), cancellable, &newline)
                           ? newline + 1
                           : self->unread.end;
}

gboolean
thr_line_reader_next (ThrLineReader *self, ThrText *line, guint64 *offset, GCancellable *cancellable)
{
  *offset = self->unread.start - self->lines.length;
  if (self->lines.length == 0 && !g_cancellable_is_cancelled (cancellable) && !read_block (self))
    {
      skip_line (self, cancellable);
      *line = THR_TEXT (";");
      return TRUE;
    }
  if (self->lines.length == 0)
    return FALSE;

  *line = thr_text_trim (thr_scan_line (&self->lines));
  return TRUE;
}
