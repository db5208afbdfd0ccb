/* Reads and searches a stretch of an input. */

#include "core/import/common/range.h"

#include "core/import/common/scan.h"

#define STEP ((gsize) 64 << 10)

ThrTextRange
thr_text_range_make (ThrInput *input, guint64 start)
{
  guint64 size = thr_input_get_size (input);

  return (ThrTextRange){ input, MIN (start, size), size };
}

ThrText
thr_text_range_read (const ThrTextRange *self, guint64 offset, gsize size, GString *buffer)
{
  g_string_set_size (buffer, offset < self->end ? MIN (size, self->end - offset) : 0);
  g_string_truncate (buffer, thr_input_read (self->input, offset, buffer->str, buffer->len));
  return (ThrText){ buffer->str, buffer->len };
}

gboolean
thr_text_range_find (const ThrTextRange *self, ThrText needle, GCancellable *cancellable, guint64 *offset)
{
  g_autoptr (GString) buffer = g_string_new (NULL);
  guint64 position = self->start;

  /* Steps start small, so that finding many near needles does not read the file many times over. */
  for (gsize step = 256; position < self->end && !g_cancellable_is_cancelled (cancellable);
       step = MIN (2 * step, STEP))
    {
      ThrText text = thr_text_range_read (self, position, step + needle.length, buffer);
      ThrText before;

      if (thr_scan_past (&text, needle, &before))
        {
          *offset = position + before.length;
          return TRUE;
        }
      position += step;
    }
  return FALSE;
}

guint64
thr_text_find_line_number (ThrInput *input, guint64 offset, GCancellable *cancellable)
{
  g_autoptr (GString) buffer = g_string_new (NULL);
  ThrTextRange above = { input, 0, offset };
  guint64 number = 1;

  for (guint64 position = 0; position < offset && !g_cancellable_is_cancelled (cancellable); position += STEP)
    {
      ThrText text = thr_text_range_read (&above, position, STEP, buffer);

      while (thr_scan_past (&text, THR_TEXT ("\n"), NULL))
        number++;
    }
  return number;
}
