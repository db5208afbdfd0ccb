/* Connects the search bar with the list and the history. */

#include "app/window/search-actions.h"

#include "ui/actions.h"
#include "ui/search/search-bar.h"

static void
start_typing (GtkWidget *bar)
{
  thr_tab_pane_show (THR_TAB_PANE (gtk_widget_get_ancestor (bar, THR_TYPE_TAB_PANE)), THR_EVENTS_TAB);
  gtk_widget_grab_focus (bar);
}

void
thr_search_actions_add (ThrTracePage *page)
{
  GtkWidget *bar =
      thr_search_bar_new (thr_trace_page_get_document (page), thr_trace_page_get_view_state (page));

  thr_tab_pane_add_tools (thr_trace_page_get_tabs (page), THR_EVENTS_TAB, bar);
  g_signal_connect_object (bar, "done", G_CALLBACK (gtk_widget_grab_focus),
                           thr_trace_page_get_event_list (page), G_CONNECT_SWAPPED);
  g_signal_connect_object (bar, "jumping", G_CALLBACK (thr_history_end_step),
                           thr_trace_page_get_history (page), G_CONNECT_SWAPPED);

  thr_action_map_add (thr_trace_page_get_actions (page), "search", NULL, G_CALLBACK (start_typing), bar);
  thr_search_bar_add_actions (THR_SEARCH_BAR (bar), thr_trace_page_get_actions (page));
}
