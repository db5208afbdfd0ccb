/* Hands menus to GTK. */

#pragma once

#include <gtk/gtk.h>

/* Help with menus that are built from a trace. */

/* Any text as a label: printable, short, and with no mnemonic. */
char *thr_menu_label_new (const char *text);

/* @format and what follows give the action's target, as for g_variant_new(). */
void thr_menu_append_target (GMenu *menu, const char *label, const char *action, const char *format, ...);

/* GTK leaks a reference to each section of a menu that it is given. This empties the sections
 * once @menu has gone, so they must belong to no other menu. */
void thr_menu_prevent_leaks (GMenuModel *menu);

/* Shows @menu at a point of @widget, which must be somewhere inside a GtkBox, and
 * gets the focus when the menu closes. It calls thr_menu_prevent_leaks(). */
void thr_menu_popup_at (GMenuModel *menu, GtkWidget *widget, double x, double y);
