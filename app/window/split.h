/* Dividers that keep their proportion as the window is resized, and between runs. */

#pragma once

#include <gtk/gtk.h>

/* @key is a static string that names a setting: the share of the first child. */
void thr_paned_remember_split (GtkPaned *paned, const char *key);
