/* Undoes what editors and shells do to a text file: a byte order mark, UTF-16, carriage
 * returns in place of newlines, and no-break spaces for padding. For every format that is text. */

#pragma once

#include "core/import/lines/chunks.h"

/* Makes a new input by passing another through a plain function, a piece at a time. */

/* Appends to @output what the start of @rest turns into, and removes that from @rest.
 * It may leave the last few bytes for the next call, unless @at_end. Returns FALSE
 * once it wants no more. */
typedef gboolean (*ThrRewriteFunc) (ThrText *rest, gboolean at_end, GString *output, gpointer data);

/* Rewrites @input from @offset on. */
ThrInput *thr_text_rewrite (ThrInput *input,
                            guint64 offset,
                            ThrRewriteFunc func,
                            gpointer data,
                            GCancellable *cancellable,
                            GError **error);

/* The start of a file as UTF-8 with newlines, for probing. It may be in @buffer. */
ThrText thr_text_decode_head (ThrText head, GString *buffer);

/* The same for all of @input, whose text starts at *@start of the result. Returns a
 * reference to @input itself if it needs no conversion. */
ThrInput *thr_text_decode (ThrInput *input, guint64 *start, GCancellable *cancellable, GError **error);
