/* The search entry, with its choices, its count and its buttons.
 *
 * Signals:
 *   done ()  when the user leaves it with Escape */

#pragma once

#include "ui/list/column-layout.h"

#include <gtk/gtk.h>

#define THR_TYPE_SEARCH_BAR (thr_search_bar_get_type ())
G_DECLARE_FINAL_TYPE (ThrSearchBar, thr_search_bar, THR, SEARCH_BAR, GtkBox)

/* It searches the columns of the list's @layout. */
GtkWidget *thr_search_bar_new (ThrDocument *document, ThrViewState *view_state, ThrColumnLayout *layout);

/* Adds search-for(s), search-column(s), search-mode(s), next-match, previous-match and
 * cancel-search to @map, whose actions the bar's window offers as "win.". */
void thr_search_bar_add_actions (ThrSearchBar *self, GActionMap *map);
