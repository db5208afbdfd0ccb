/* Connects the dialog of event pairs to their tab. */

#include "app/window/pairs-actions.h"

#include "ui/pairs/pairs-dialog.h"
#include "ui/pairs/pairs-panel.h"

#include <glib/gi18n.h>

#define TAB_NAME "pairs"

static ThrPairsPanel *
get_panel (ThrTracePage *page)
{
  return THR_PAIRS_PANEL (thr_tab_pane_find (thr_trace_page_get_tabs (page), TAB_NAME));
}

static void
on_paired (ThrTracePage *page, ThrLane *lane)
{
  thr_pairs_panel_show_lane (get_panel (page), lane);
  thr_tab_pane_show (thr_trace_page_get_tabs (page), TAB_NAME);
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

  thr_tab_pane_add (thr_trace_page_get_tabs (page), GTK_WIDGET (panel), TAB_NAME, _ ("Pairs"));
  thr_trace_page_add_actions (page, actions, G_N_ELEMENTS (actions));
  g_object_bind_property (panel, "visible", g_action_map_lookup_action (map, "longest-pair"), "enabled",
                          G_BINDING_SYNC_CREATE);
}
