/* Dialogs that belong to a widget, and close when it leaves its window. */

#pragma once

#include <gtk/gtk.h>

/* Shows @dialog above the window of @owner, in place of any other of @owner's with that @name. */
void thr_widget_present_dialog (GtkWidget *owner, const char *name, GtkWindow *dialog);

/* While a dialog is held, neither its owner's going nor another of its name closes it: only its
 * own end, or that of the window. */
void thr_dialog_hold (GtkWindow *dialog);
void thr_dialog_release (GtkWindow *dialog);

/* NULL unless it is open. */
GtkWindow *thr_widget_find_dialog (GtkWidget *owner, const char *name);
