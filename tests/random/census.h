/* Keeps track of the program's objects, to show that closing a window frees them. A leak
 * checker misses these, as a signal handler or GTK's own tables still lead to them. */

#pragma once

#include <gtk/gtk.h>

/* Notes every widget of ours in any window, and the document of every page. */
void thr_census_take (void);

/* The type names of the noted objects that are still alive, or NULL if there are none. */
char *thr_census_list_survivors (void);

gsize thr_get_heap_in_use (void);
