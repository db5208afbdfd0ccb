/* Connects the dialog of event pairs to their tab. */

#include "app/window/tabs.h"

#include "app/window/application.h"
#include "ui/details/details.h"
#include "ui/dialogs/pairs-dialog.h"
#include "ui/tabs/compare-view.h"
#include "ui/tabs/explanation-pane.h"
#include "ui/tabs/flame-panel.h"
#include "ui/tabs/latency-view.h"
#include "ui/tabs/pairs-panel.h"
#include "ui/tabs/statistics-view.h"
#include "ui/widgets/file-chooser.h"
#include "ui/widgets/toast.h"

#include <glib/gi18n.h>

/* Asks for the other file of a comparison, and brings the tab to the front. */

#define TAB_NAME "compare"

/* For the window, as it may have another page by the time a file is chosen. */
static void
choose_file (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  thr_choose_file_for_action (GTK_WIDGET (gtk_widget_get_root (page)), _ ("Compare With"), "win.compare-uri");
}

static void
compare_uri (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  g_autoptr (GFile) file = g_file_new_for_uri (g_variant_get_string (parameter, NULL));

  thr_compare_view_load (THR_COMPARE_VIEW (thr_tab_pane_find (thr_trace_page_get_tabs (page), TAB_NAME)),
                         file);
  thr_tab_pane_show (thr_trace_page_get_tabs (page), TAB_NAME);
}

void
thr_compare_tab_add (ThrTracePage *page)
{
  static const GActionEntry actions[] = { { "compare", choose_file }, { "compare-uri", compare_uri, "s" } };
  g_autofree char *name = thr_open_files_describe (thr_trace_page_get_inputs (page)->files);
  GtkWidget *view = thr_compare_view_new (thr_trace_page_get_document (page), name);

  /* Translators: the name of a tab. */
  thr_tab_pane_add (thr_trace_page_get_tabs (page), view, TAB_NAME, _ ("Compare"));
  thr_trace_page_add_actions (page, actions, G_N_ELEMENTS (actions));
  thr_compare_view_add_actions (THR_COMPARE_VIEW (view), thr_trace_page_get_actions (page));
}

void
thr_compare_tab_inherit (ThrTracePage *page, ThrTracePage *earlier)
{
  GtkWidget *view = thr_tab_pane_find (thr_trace_page_get_tabs (page), TAB_NAME);
  GtkWidget *earlier_view = thr_tab_pane_find (thr_trace_page_get_tabs (earlier), TAB_NAME);

  if (view != NULL && earlier_view != NULL)
    thr_compare_view_inherit (THR_COMPARE_VIEW (view), THR_COMPARE_VIEW (earlier_view));
}

/* Connects the flame graph with the list. */

static void
on_entry_selected (ThrTracePage *page, guint number, guint count)
{
  AdwToast *toast =
      thr_widget_show_toast (GTK_WIDGET (page), _ ("Event %'u of %'u with this frame"), number, count);

  if (toast != NULL && count > 1)
    g_object_set (toast, "button-label", _ ("_Next"), "action-name", "win.flame-next-entry", NULL);

  thr_tab_pane_show (thr_trace_page_get_tabs (page), THR_EVENTS_TAB);
  gtk_widget_grab_focus (thr_trace_page_get_event_list (page));
}

void
thr_flame_tab_add (ThrTracePage *page)
{
  GtkWidget *panel =
      thr_flame_panel_new (thr_trace_page_get_document (page), thr_trace_page_get_view_state (page));

  thr_tab_pane_add (thr_trace_page_get_tabs (page), panel, THR_FLAME_TAB, _ ("Flame Graph"));
  thr_flame_panel_add_actions (THR_FLAME_PANEL (panel), thr_trace_page_get_actions (page));
  g_signal_connect_object (panel, "entry-selected", G_CALLBACK (on_entry_selected), page, G_CONNECT_SWAPPED);
}

gboolean
thr_flame_tab_stands_alone (const ThrTrace *trace)
{
  for (guint i = 0; i < trace->sources->len; i++)
    if (((const ThrSource *) g_ptr_array_index (trace->sources, i))->stacks == NULL)
      return FALSE;
  return TRUE;
}

/* Joins the views of latencies to a page. */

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

  thr_tab_pane_add (thr_trace_page_get_tabs (page), view, "latency", _ ("Latency"));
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
  GtkWidget *view = thr_tab_pane_find (thr_trace_page_get_tabs (page), "latency");

  return view != NULL ? thr_latency_view_get_explainer (THR_LATENCY_VIEW (view)) : NULL;
}

/* Connects the statistics with the graph. */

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

static ThrPairsPanel *
get_panel (ThrTracePage *page)
{
  return THR_PAIRS_PANEL (thr_tab_pane_find (thr_trace_page_get_tabs (page), "pairs"));
}

static void
on_paired (ThrTracePage *page, ThrLane *lane)
{
  thr_pairs_panel_show_lane (get_panel (page), lane);
  thr_tab_pane_show (thr_trace_page_get_tabs (page), "pairs");
}

static void
pair_events (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  ThrDocument *document = thr_trace_page_get_document (page);
  ThrLaneCatalog *catalog = thr_graph_get_catalog (THR_GRAPH (thr_trace_page_get_graph (page)));
  ThrEntryId selected = thr_view_state_get_selected (thr_trace_page_get_view_state (page));
  const ThrEventType *start = selected != THR_ENTRY_NONE
                                  ? thr_trace_get_entry_type (thr_document_get_trace (document), selected)
                                  : NULL;
  GtkWindow *dialog = thr_pairs_dialog_new (document, thr_lane_catalog_get_model (catalog), start);

  g_signal_connect_object (dialog, "paired", G_CALLBACK (on_paired), page, G_CONNECT_SWAPPED);
  thr_trace_page_present_dialog (page, "pair-events", dialog);
}

static void
longest_pair (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  thr_pairs_panel_go_to_longest (get_panel (page));
}

void
thr_pairs_actions_add (ThrTracePage *page)
{
  static const GActionEntry actions[] = {
    { "pair-events", pair_events },
    { "longest-pair", longest_pair },
  };
  GActionMap *map = thr_trace_page_get_actions (page);
  ThrPairsPanel *panel =
      thr_pairs_panel_new (thr_trace_page_get_document (page), thr_trace_page_get_view_state (page),
                           THR_GRAPH (thr_trace_page_get_graph (page)));

  thr_tab_pane_add (thr_trace_page_get_tabs (page), GTK_WIDGET (panel), "pairs", _ ("Pairs"));
  thr_trace_page_add_actions (page, actions, G_N_ELEMENTS (actions));
  g_object_bind_property (panel, "visible", g_action_map_lookup_action (map, "longest-pair"), "enabled",
                          G_BINDING_SYNC_CREATE);
}
