/* Makes, adds and enables simple actions. */

#include "ui/actions.h"

GSimpleAction *
thr_action_new (const char *name, const char *parameter_type, GCallback activate, gpointer object)
{
  GSimpleAction *action =
      g_simple_action_new (name, parameter_type != NULL ? G_VARIANT_TYPE (parameter_type) : NULL);

  g_signal_connect_object (action, "activate", activate, object, G_CONNECT_SWAPPED);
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
thr_action_map_set_enabled (GActionMap *map, const char *name, gboolean enabled)
{
  g_simple_action_set_enabled (G_SIMPLE_ACTION (g_action_map_lookup_action (map, name)), enabled);
}
