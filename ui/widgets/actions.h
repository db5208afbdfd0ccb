/* Actions that call a method of an object, and do nothing once it is gone. */

#pragma once

#include <gtk/gtk.h>

/* @activate is a void (*) (gpointer object, GVariant *parameter). @parameter_type may be NULL. */
GSimpleAction *
thr_action_new (const char *name, const char *parameter_type, GCallback activate, gpointer object);

/* Adds such an action to @map, which owns the result. */
GSimpleAction *thr_action_map_add (GActionMap *map,
                                   const char *name,
                                   const char *parameter_type,
                                   GCallback activate,
                                   gpointer object);

/* Adds an action whose state is a property of @object. */
void thr_action_map_add_property (GActionMap *map, const char *name, gpointer object, const char *property);

/* @map must have a GSimpleAction of that @name. */
void thr_action_map_set_enabled (GActionMap *map, const char *name, gboolean enabled);

/* Keeps a long list from trapping the keyboard.
 * Makes Tab visit the controls of the present row and then leave @view, where GTK would
 * go on through every row. The arrow keys move between rows. */
void thr_list_view_tab_by_row (GtkListView *view);
