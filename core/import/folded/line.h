/* The grammar of one folded line: frame {";" frame} [count] count. */

#pragma once

#include "core/model/weight.h"

/* Whether @line, which is trimmed, is neither blank nor a comment. */
gboolean thr_folded_line_has_content (ThrText line);

/* Removes the last count from @line, which is trimmed. It fails, and leaves @line as it
 * was, unless there is a count with a stack before it. */
gboolean thr_folded_take_count (ThrText *line, ThrWeight *count);

/* Where the frames of a stack end. It is used over and over; start from all zeros. */
typedef struct
{
  guint32 *ends;
  gsize length;

  guint32 *brackets; /* `length` as it was at each "[" that is still open */
  gsize capacity;
} ThrFoldedFrames;

/* Splits @stack at each ";" that is not between a "[" and its "]". */
void thr_folded_frames_split (ThrFoldedFrames *self, ThrText stack);
void thr_folded_frames_clear (ThrFoldedFrames *self);

/* Trimmed, and perhaps empty. */
static inline ThrText
thr_folded_frames_get (const ThrFoldedFrames *self, ThrText stack, gsize index)
{
  gsize start = index > 0 ? self->ends[index - 1] + 1 : 0;

  return thr_text_trim ((ThrText){ stack.data + start, self->ends[index] - start });
}
