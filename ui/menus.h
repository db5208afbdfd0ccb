/* Hands menus to GTK. */

#pragma once

#include <gtk/gtk.h>

/* GTK leaks a reference to each section of a menu that it is given. This empties the sections
 * once @menu has gone, so they must belong to no other menu. */
void thr_menu_prevent_leaks (GMenuModel *menu);

/* Shows @menu at a point of @widget, which must be somewhere inside a GtkBox, and
 * gets the focus when the menu closes. It calls thr_menu_prevent_leaks(). */
void thr_menu_popup_at (GMenuModel *menu, GtkWidget *widget, double x, double y);
