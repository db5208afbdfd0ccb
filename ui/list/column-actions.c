/* Leads from actions to the list options, and from those to the columns. */

#include "ui/list/column-actions.h"

#include "ui/actions.h"

#define VIEW_STATE_KEY "thr-view-state"

static void
update_widths (ThrColumnLayout *layout, ThrListOptions *options)
{
  thr_column_layout_set_widths (layout, thr_list_options_get_widths (options));
}

static void
keep_width (ThrListOptions *options, guint index, ThrColumnLayout *layout)
{
  const ThrColumn *column = thr_column_layout_get_column (layout, index);

  if (g_utf8_validate (column->name, -1, NULL))
    thr_list_options_set_width (options, column->name, column->n_chars);
}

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
  ThrListOptions *options = thr_view_state_get_list_options (view_state);

  g_object_set_data_full (G_OBJECT (layout), VIEW_STATE_KEY, g_object_ref (view_state), g_object_unref);
  g_signal_connect_object (view_state, "markers-changed", G_CALLBACK (update_columns), layout,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (options, "changed", G_CALLBACK (update_columns), layout, G_CONNECT_SWAPPED);
  g_signal_connect_object (options, "changed", G_CALLBACK (update_widths), layout, G_CONNECT_SWAPPED);
  g_signal_connect_object (options, "widths-changed", G_CALLBACK (update_widths), layout, G_CONNECT_SWAPPED);
  g_signal_connect_object (layout, "resized", G_CALLBACK (keep_width), options, G_CONNECT_SWAPPED);
  update_columns (layout);
  update_widths (layout, options);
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

void
thr_column_actions_add (ThrListOptions *options, GActionMap *map)
{
  g_autoptr (GSimpleAction) time_mode =
      g_simple_action_new_stateful ("time-mode", G_VARIANT_TYPE_STRING, describe_time_mode (options));

  g_signal_connect_object (options, "changed", G_CALLBACK (show_time_mode), time_mode, 0);
  g_signal_connect_object (time_mode, "change-state", G_CALLBACK (choose_time_mode), options,
                           G_CONNECT_SWAPPED);
  g_action_map_add_action (map, G_ACTION (time_mode));
  thr_action_map_add (map, "add-column", "s", G_CALLBACK (add_column), options);
  thr_action_map_add (map, "remove-column", "s", G_CALLBACK (remove_column), options);
}
