/* Joins the views of latencies to a page. */

#include "app/window/latency-tab.h"

#include "app/window/application.h"
#include "ui/latency/explanation-pane.h"
#include "ui/latency/latency-view.h"
#include "ui/panels/details.h"

#include <glib/gi18n.h>

#define TAB_NAME "latency"

static void
show_details (void)
{
  if (!g_settings_get_boolean (thr_get_settings (), "show-details"))
    g_settings_set_boolean (thr_get_settings (), "show-details", TRUE);
}

void
thr_latency_tab_add (ThrTracePage *page)
{
  ThrDocument *document = thr_trace_page_get_document (page);
  ThrViewState *view_state = thr_trace_page_get_view_state (page);
  g_autoptr (ThrExplainer) explainer =
      thr_explainer_new (document, view_state, THR_GRAPH (thr_trace_page_get_graph (page)));
  GtkWidget *view = thr_latency_view_new (document, view_state, explainer);

  thr_tab_pane_add (thr_trace_page_get_tabs (page), view, TAB_NAME, _ ("Latency"));
  thr_details_add_section (THR_DETAILS (thr_trace_page_get_details (page)),
                           thr_explanation_pane_new (explainer));
  thr_latency_view_add_actions (THR_LATENCY_VIEW (view), thr_trace_page_get_actions (page));
  g_signal_connect (view, "case-opened", G_CALLBACK (show_details), NULL);
  g_signal_connect_object (thr_trace_page_get_history (page), "changed", G_CALLBACK (thr_explainer_recall),
                           explainer, G_CONNECT_SWAPPED);
}

ThrExplainer *
thr_latency_tab_get_explainer (ThrTracePage *page)
{
  GtkWidget *view = thr_tab_pane_find (thr_trace_page_get_tabs (page), TAB_NAME);

  return view != NULL ? thr_latency_view_get_explainer (THR_LATENCY_VIEW (view)) : NULL;
}
