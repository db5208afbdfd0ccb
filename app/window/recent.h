/* The files that were opened last, kept in the settings. */

#pragma once

#include "app/window/open-request.h"

#include <gtk/gtk.h>

/* @files is an array of ThrSavedFile. Does nothing if the desktop keeps no file history. */
void thr_recent_add (const GArray *files);

/* Fill these with the present files, which use the action win.open-uri. */
void thr_recent_fill_menu (GMenu *menu);
void thr_recent_fill_list (GtkListBox *list);
