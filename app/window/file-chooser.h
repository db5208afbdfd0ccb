/* Asks the user for files. GTK 4.8's way to do so was deprecated in 4.10, so it is
 * kept in this one place. */

#pragma once

#include <gtk/gtk.h>

/* @files is a borrowed list of GFile. */
typedef void (*ThrFilesFunc) (GtkWindow *parent, const GSList *files);

/* Calls @chosen later, unless the user cancels or @parent closes. */
void thr_choose_traces (GtkWindow *parent, ThrFilesFunc chosen);

/* Likewise, for one file. */
void thr_choose_trace (GtkWindow *parent, const char *title, ThrFilesFunc chosen);
