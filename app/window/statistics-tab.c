/* Connects the statistics with the graph. */

#include "app/window/statistics-tab.h"

#include "ui/statistics/place-lane.h"
#include "ui/statistics/statistics-view.h"

#include <glib/gi18n.h>

void
thr_statistics_tab_add (ThrTracePage *page)
{
  GtkWidget *view =
      thr_statistics_view_new (thr_trace_page_get_document (page), thr_trace_page_get_view_state (page));

  thr_tab_pane_add (thr_trace_page_get_tabs (page), view, "statistics", _ ("Statistics"));
  thr_statistics_view_add_actions (THR_STATISTICS_VIEW (view), thr_trace_page_get_actions (page));
  g_signal_connect_object (view, "place-shown", G_CALLBACK (thr_place_show_lane),
                           thr_trace_page_get_graph (page), G_CONNECT_SWAPPED);
}
