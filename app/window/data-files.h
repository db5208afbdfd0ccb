/* Finds the program's own files, whether it runs from its build directory, from the
 * prefix that it was built for, or from a copy of that. */

#pragma once

#include <gio/gio.h>

char *thr_find_sample (void);
char *thr_find_locale_directory (void);

/* Fails if the schema is nowhere to be found. */
GSettings *thr_open_settings (GError **error);
