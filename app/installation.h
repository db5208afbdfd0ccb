/* Finds the programs' own files, whether they run from the prefix that they were built
 * for, from a copy of that, or from their build directory. */

#pragma once

#include <glib.h>

/* Takes the locale from the environment, and binds the translations. Numbers keep a
 * decimal point in every locale. Call it first in main(), and let nothing set the locale again. */
void thr_installation_set_up_locale (void);

/* After that, for the window: has counts grouped even if the locale does not. Scripts read the command
 * line's output, so there they are left as the locale has them. */
void thr_installation_group_digits (void);

/* Tells core which program reads CTF. Call it before any thread starts. */
void thr_installation_set_up_ctf (void);

/* Each returns a new absolute path, at which there need be nothing. */
char *thr_installation_find_sample (void);
char *thr_installation_find_manual (void);
char *thr_installation_find_schemas (void);
