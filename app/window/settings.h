/* The user's settings, and the list of recent files that is kept among them. */

#pragma once

#include <adwaita.h>

/* Call this once, before anything else here. It fails if the schema is not installed. */
gboolean thr_settings_open (GError **error);
GSettings *thr_get_settings (void);

/* Does nothing if the desktop keeps no file history. */
void thr_recent_add (const char *path);

/* Fill these with the recent files, which use the action win.open-uri. */
void thr_recent_fill_menu (GMenu *menu);
void thr_recent_fill_list (GtkListBox *list);

/* Has a divider keep its proportion as the window is resized, and between runs. @key is a static
 * string that names a setting: the share of the first child. */
void thr_paned_remember_split (GtkPaned *paned, const char *key);
