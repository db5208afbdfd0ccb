/* The keyboard: one table both binds the window's keys and fills the shortcuts window. */

#pragma once

#include <gtk/gtk.h>

/* The focused widget gets each key first, so Ctrl+Z in an entry undoes typing. */
void thr_shortcuts_install (GtkWidget *window);

void thr_shortcuts_show (GtkWindow *parent);
