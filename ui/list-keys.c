/* Does what GtkListView:tab-behavior does from GTK 4.12 on. */

#include "ui/list-keys.h"

static gboolean
on_key_pressed (GtkWidget *view, guint key, guint code, GdkModifierType modifiers)
{
  GtkDirectionType direction = modifiers & GDK_SHIFT_MASK ? GTK_DIR_TAB_BACKWARD : GTK_DIR_TAB_FORWARD;
  GtkWidget *row = gtk_widget_get_focus_child (view);

  if (row == NULL || (key != GDK_KEY_Tab && key != GDK_KEY_KP_Tab && key != GDK_KEY_ISO_Left_Tab))
    return GDK_EVENT_PROPAGATE;

  if (gtk_widget_is_focus (row) || !gtk_widget_child_focus (row, direction))
    {
      gtk_widget_set_can_focus (view, FALSE);
      g_signal_emit_by_name (gtk_widget_get_root (view), "move-focus", direction);
      gtk_widget_set_can_focus (view, TRUE);
    }
  return GDK_EVENT_STOP;
}

void
thr_list_view_tab_by_row (GtkListView *view)
{
  GtkEventController *keys = gtk_event_controller_key_new ();

  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), view);
  gtk_widget_add_controller (GTK_WIDGET (view), keys);
}
