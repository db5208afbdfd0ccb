/* What `atrace -z` writes: a line "TRACE:", and then the kernel's text as a zlib stream. */

#pragma once

#include "core/import/builder.h"
#include "core/import/common/range.h"

/* Whether the text that begins with @head is that. */
gboolean thr_atrace_is_compressed (ThrText head);

/* Inflates @range, which begins with @head. A stream that stops early gives its whole
 * lines, which end at *@end, and a warning. */
ThrInput *thr_atrace_inflate (const ThrTextRange *range,
                              ThrText head,
                              guint64 *end,
                              ThrBuilder *builder,
                              GCancellable *cancellable,
                              GError **error);
