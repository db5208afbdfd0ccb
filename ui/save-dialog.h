/* Asks the user where to save a file. GTK 4.8's way to do so was deprecated in 4.10,
 * so it is kept in this one place. */

#pragma once

#include <gtk/gtk.h>

typedef void (*ThrSavePathFunc) (GtkWidget *widget, const char *path);

/* Calls @chosen later, unless the user cancels or @widget goes. @name is the one suggested. */
void thr_choose_save_path (GtkWidget *widget, const char *title, const char *name, ThrSavePathFunc chosen);
