/* ftrace text inside a string: JSON's "systemTraceEvents", or the JavaScript variable of
 * old systrace pages. It can be gigabytes, so it is not for a JSON library. */

#pragma once

#include "core/import/common/range.h"

/* Finds the string, and sets *@text to its content, or to NULL if @range has none. */
gboolean thr_text_unquote (const ThrTextRange *range,
                           ThrInput **text,
                           gboolean *is_cut,
                           GCancellable *cancellable,
                           GError **error);
