/* Dialogs that belong to a widget, and close when it leaves its window. */

#pragma once

#include <gtk/gtk.h>

/* Shows @dialog above the window of @owner, in place of any other of @owner's with that @name. */
void thr_widget_present_dialog (GtkWidget *owner, const char *name, GtkWindow *dialog);

/* NULL unless it is open. */
GtkWindow *thr_widget_find_dialog (GtkWidget *owner, const char *name);
