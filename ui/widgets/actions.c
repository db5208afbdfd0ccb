/* Makes, adds and enables simple actions. */

#include "ui/widgets/actions.h"
#include "ui/signals.h"

GSimpleAction *
thr_action_new (const char *name, const char *parameter_type, GCallback activate, gpointer object)
{
  GSimpleAction *action =
      g_simple_action_new (name, parameter_type != NULL ? G_VARIANT_TYPE (parameter_type) : NULL);

  thr_follow (object, action, "activate", activate);
  return action;
}

GSimpleAction *
thr_action_map_add (GActionMap *map,
                    const char *name,
                    const char *parameter_type,
                    GCallback activate,
                    gpointer object)
{
  g_autoptr (GSimpleAction) action = thr_action_new (name, parameter_type, activate, object);

  g_action_map_add_action (map, G_ACTION (action));
  return action;
}

void
thr_action_map_add_property (GActionMap *map, const char *name, gpointer object, const char *property)
{
  g_autoptr (GPropertyAction) action = g_property_action_new (name, object, property);

  g_action_map_add_action (map, G_ACTION (action));
}

void
thr_action_map_set_enabled (GActionMap *map, const char *name, gboolean enabled)
{
  g_simple_action_set_enabled (G_SIMPLE_ACTION (g_action_map_lookup_action (map, name)), enabled);
}

/* Does what GtkListView:tab-behavior does from GTK 4.12 on. */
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
