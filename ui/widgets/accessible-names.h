/* Names for screen readers, alike in every version of GTK. */

#pragma once

#include <gtk/gtk.h>

void thr_widget_set_accessible_name (GtkWidget *widget, const char *name);

/* Gives an accessible name to the row of a GtkListView or GtkColumnView that @widget is in. */
void thr_list_row_set_name (GtkWidget *widget, const char *name);

/* Names @drop_down, and its button, which is what takes the focus and so also tells the choice. */
void thr_drop_down_set_name (GtkDropDown *drop_down, const char *name);

/* Names each button in a library's @widget after its text or else its tooltip, as GTK 4.8 does not. */
void thr_name_buttons (GtkWidget *widget);

/* Gives every menu item of the program its text as its accessible name. GTK 4.22 gives it none. */
void thr_name_menu_items (void);
