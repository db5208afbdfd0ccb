/* A stretch of an input that holds text, too long perhaps to have in memory. */

#pragma once

#include "core/base/input.h"
#include "core/base/text.h"

typedef struct
{
  ThrInput *input;
  guint64 start;
  guint64 end;
} ThrTextRange;

/* From @start to the end of @input, which is borrowed. */
ThrTextRange thr_text_range_make (ThrInput *input, guint64 start);

/* Fills @buffer with up to @size bytes from @offset on, and returns them. */
ThrText thr_text_range_read (const ThrTextRange *self, guint64 offset, gsize size, GString *buffer);

/* Finds the first @needle. Returns FALSE if there is none, or if cancelled. */
gboolean
thr_text_range_find (const ThrTextRange *self, ThrText needle, GCancellable *cancellable, guint64 *offset);

/* The number, from 1, of the line of @input that holds the byte at @offset. */
guint64 thr_text_find_line_number (ThrInput *input, guint64 offset, GCancellable *cancellable);
