/* Keeps a long list from trapping the keyboard. */

#pragma once

#include <gtk/gtk.h>

/* Makes Tab visit the controls of the present row and then leave @view, where GTK would
 * go on through every row. The arrow keys move between rows. */
void thr_list_view_tab_by_row (GtkListView *view);
