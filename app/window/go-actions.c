/* Jumps to times and entries, and moves through the history. Parameters can come from
 * D-Bus, so they are checked. */

#include "app/window/go-actions.h"

#include "app/window/application.h"
#include "ui/graph/graph.h"
#include "ui/navigation/go-to-dialog.h"
#include "ui/toast.h"

#include <glib/gi18n.h>

#define FOLLOW_KEY "graph-follows-list"

enum
{
  BUTTON_BACK = 8,
  BUTTON_FORWARD = 9,
};

void
thr_go_to_entry (ThrTracePage *page, ThrEntryId entry)
{
  thr_history_end_step (thr_trace_page_get_history (page));
  thr_view_state_select (thr_trace_page_get_view_state (page), entry);
  if (!thr_bitmap_get (thr_trace_page_get_visibility (page)->listed, entry))
    thr_widget_show_toast (GTK_WIDGET (page), _ ("Event %u is selected, but a filter hides its row"), entry);
}

void
thr_go_to_time (ThrTracePage *page, ThrTime time)
{
  const ThrVisibility *visibility = thr_trace_page_get_visibility (page);
  ThrEntryId first = thr_entries_find_time (&visibility->trace->entries, time);
  ThrEntryId entry = thr_bitmap_next (visibility->listed, first);

  if (entry == THR_BITMAP_NONE)
    entry = thr_bitmap_previous (visibility->listed, first);

  thr_history_end_step (thr_trace_page_get_history (page));
  if (entry != THR_BITMAP_NONE)
    thr_go_to_entry (page, entry);
  thr_view_state_reveal (thr_trace_page_get_view_state (page), time);
}

static void
go_to_entry (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  const ThrEntries *entries = &thr_trace_page_get_trace (page)->entries;
  ThrEntryId entry = g_variant_get_uint32 (parameter);

  if (entry >= entries->length)
    return;
  thr_go_to_entry (page, entry);
  thr_view_state_reveal (thr_trace_page_get_view_state (page), entries->time[entry]);
}

static void
go_to_time (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  thr_go_to_time (page, g_variant_get_int64 (parameter));
}

static void
ask (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  thr_trace_page_present_dialog (
      page, "go-to",
      thr_go_to_dialog_new (thr_trace_page_get_trace (page), thr_trace_page_get_view_state (page)));
}

static void
back (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  thr_history_go (thr_trace_page_get_history (page), -1);
}

static void
forward (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  thr_history_go (thr_trace_page_get_history (page), 1);
}

static void
on_pressed (GtkGestureSingle *click, int n_presses, double x, double y, ThrHistory *history)
{
  guint button = gtk_gesture_single_get_current_button (click);

  if (button == BUTTON_BACK || button == BUTTON_FORWARD)
    thr_history_go (history, button == BUTTON_BACK ? -1 : 1);
}

static void
add_mouse_buttons (ThrTracePage *page)
{
  GtkGesture *click = gtk_gesture_click_new ();

  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), 0);
  g_signal_connect_object (click, "pressed", G_CALLBACK (on_pressed), thr_trace_page_get_history (page), 0);
  gtk_widget_add_controller (GTK_WIDGET (page), GTK_EVENT_CONTROLLER (click));
}

static void
update_enabled (ThrTracePage *page)
{
  ThrHistory *history = thr_trace_page_get_history (page);

  thr_trace_page_enable_action (page, "back", thr_history_can_go (history, -1));
  thr_trace_page_enable_action (page, "forward", thr_history_can_go (history, 1));
}

static void
update_following (ThrGraph *graph)
{
  thr_graph_set_follows_selection (graph, g_settings_get_boolean (thr_get_settings (), FOLLOW_KEY));
}

void
thr_go_actions_add (ThrTracePage *page)
{
  static const GActionEntry actions[] = {
    { "go-to", ask },
    { "go-to-time", go_to_time, "x" },
    { "go-to-entry", go_to_entry, "u" },
    { "back", back },
    { "forward", forward },
  };
  g_autoptr (GAction) follow = g_settings_create_action (thr_get_settings (), FOLLOW_KEY);
  ThrGraph *graph = THR_GRAPH (thr_trace_page_get_graph (page));

  thr_trace_page_add_actions (page, actions, G_N_ELEMENTS (actions));
  g_signal_connect_object (thr_trace_page_get_history (page), "changed", G_CALLBACK (update_enabled), page,
                           G_CONNECT_SWAPPED);
  update_enabled (page);
  add_mouse_buttons (page);

  g_action_map_add_action (thr_trace_page_get_actions (page), follow);
  g_signal_connect_object (thr_get_settings (), "changed::" FOLLOW_KEY, G_CALLBACK (update_following), graph,
                           G_CONNECT_SWAPPED);
  update_following (graph);
}
