/* Leads from actions to the list options, and from those to the columns. */

#include "ui/list/column-actions.h"

#define VIEW_STATE_KEY "thr-view-state"

static void
update_columns (ThrColumnLayout *layout)
{
  ThrViewState *view_state = g_object_get_data (G_OBJECT (layout), VIEW_STATE_KEY);
  ThrTime origin;
  ThrTimeMode mode = thr_view_state_get_time_origin (view_state, &origin);

  thr_column_layout_set_times (layout, mode, origin);
  thr_column_layout_set_fields (layout,
                                thr_list_options_get_fields (thr_view_state_get_list_options (view_state)));
}

void
thr_column_layout_follow (ThrColumnLayout *layout, ThrViewState *view_state)
{
  g_object_set_data_full (G_OBJECT (layout), VIEW_STATE_KEY, g_object_ref (view_state), g_object_unref);
  g_signal_connect_object (view_state, "markers-changed", G_CALLBACK (update_columns), layout,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (thr_view_state_get_list_options (view_state), "changed",
                           G_CALLBACK (update_columns), layout, G_CONNECT_SWAPPED);
  update_columns (layout);
}

static void
add_column (ThrListOptions *options, GVariant *field)
{
  thr_list_options_add_field (options, g_variant_get_string (field, NULL));
}

static void
remove_column (ThrListOptions *options, GVariant *field)
{
  thr_list_options_remove_field (options, g_variant_get_string (field, NULL));
}

static void
choose_time_mode (ThrListOptions *options, GVariant *name)
{
  ThrTimeMode mode;

  if (thr_time_mode_parse (g_variant_get_string (name, NULL), &mode))
    thr_list_options_set_time_mode (options, mode);
}

static GVariant *
describe_time_mode (ThrListOptions *options)
{
  return g_variant_new_string (thr_time_mode_get_name (thr_list_options_get_time_mode (options)));
}

static void
show_time_mode (ThrListOptions *options, GSimpleAction *action)
{
  g_simple_action_set_state (action, describe_time_mode (options));
}

static void
add_action (GActionMap *map,
            GSimpleAction *action,
            const char *signal,
            GCallback run,
            ThrListOptions *options)
{
  g_signal_connect_object (action, signal, run, options, G_CONNECT_SWAPPED);
  g_action_map_add_action (map, G_ACTION (action));
  g_object_unref (action);
}

void
thr_column_actions_add (ThrListOptions *options, GActionMap *map)
{
  const GVariantType *type = G_VARIANT_TYPE_STRING;
  GSimpleAction *time_mode = g_simple_action_new_stateful ("time-mode", type, describe_time_mode (options));

  g_signal_connect_object (options, "changed", G_CALLBACK (show_time_mode), time_mode, 0);
  add_action (map, time_mode, "change-state", G_CALLBACK (choose_time_mode), options);
  add_action (map, g_simple_action_new ("add-column", type), "activate", G_CALLBACK (add_column), options);
  add_action (map, g_simple_action_new ("remove-column", type), "activate", G_CALLBACK (remove_column),
              options);
}
