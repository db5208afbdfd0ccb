/* Makes a new input by passing another through a plain function, a piece at a time. */

#pragma once

#include "core/import/common/range.h"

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
