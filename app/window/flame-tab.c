/* Connects the flame graph with the list. */

#include "app/window/flame-tab.h"

#include "ui/flame/flame-panel.h"
#include "ui/toast.h"

#include <glib/gi18n.h>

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
