/* Reads a text line by line. A line is a whole stack, so it may be megabytes long. */

#pragma once

#include "core/import/common/range.h"

#define THR_FOLDED_MAX_LINE ((gsize) 32 << 20)

typedef struct
{
  ThrTextRange unread;
  GString *buffer;
  ThrText lines; /* whole lines of the buffer that are still to come */
} ThrLineReader;

ThrLineReader thr_line_reader_make (ThrTextRange range);
void thr_line_reader_clear (ThrLineReader *self);

/* Gives the next line, trimmed, and its offset; it lasts until the next call. One that is
 * longer than THR_FOLDED_MAX_LINE comes as ";", which is no stack. Returns FALSE at the end,
 * or if cancelled. */
gboolean
thr_line_reader_next (ThrLineReader *self, ThrText *line, guint64 *offset, GCancellable *cancellable);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ThrLineReader, thr_line_reader_clear)
