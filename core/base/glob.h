/* Shell patterns that match the same names in every locale. */

#pragma once

#include <glib.h>

/* As fnmatch() does under C.UTF-8: `?` is one character, and ranges go by code point. */
gboolean thr_glob_matches (const char *pattern, const char *text);
