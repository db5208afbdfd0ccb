/* Undoes what editors and shells do to a text file: a byte order mark, UTF-16, carriage
 * returns in place of newlines, and no-break spaces for padding. For every format that is text. */

#pragma once

#include "core/import/common/range.h"

/* The start of a file as UTF-8 with newlines, for probing. It may be in @buffer. */
ThrText thr_text_decode_head (ThrText head, GString *buffer);

/* The same for all of @input, whose text starts at *@start of the result. Returns a
 * reference to @input itself if it needs no conversion. */
ThrInput *thr_text_decode (ThrInput *input, guint64 *start, GCancellable *cancellable, GError **error);
