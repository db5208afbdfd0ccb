/* Finds what a mistyped name was meant to be. */

#pragma once

#include <glib.h>

/* The string of @candidates that takes the fewest edits to become @name, whatever the
 * letter case; the first of equals. NULL only if there are no candidates. */
const char *thr_find_nearest_name (const char *name, const GPtrArray *candidates);

/* Whether @name could be a slip for @candidate, and is not just the least unlike it. */
gboolean thr_is_near_name (const char *name, const char *candidate);
