/* The graph's commands, and the keys that give them. */

#include "ui/graph/graph-private.h"
#include "ui/graph/lanes-dialog.h"
#include "ui/graph/markers.h"
#include "ui/graph/plot-dialog.h"

#include <math.h>

#define ZOOM_STEP 1.5
#define PANS_PER_SCREEN 8
#define RESIZE_STEP 17 /* a row of slices */

typedef struct
{
  const char *name;
  void (*run) (ThrGraph *self, int argument, GVariant *parameter);
  int argument;
  const char *window_keys; /* work wherever no text is being typed */
  const char *graph_keys;  /* work when the graph has the focus */
  const char *parameter_type;
} Command;

static ThrLaneModel *
get_model (ThrGraph *self)
{
  return thr_lane_catalog_get_model (self->catalog);
}

static void
zoom (ThrGraph *self, int direction, GVariant *parameter)
{
  thr_view_state_zoom (self->state, pow (ZOOM_STEP, -direction),
                       thr_lane_view_get_focus_time (self->lanes, FALSE));
}

static void
pan (ThrGraph *self, int direction, GVariant *parameter)
{
  ThrTime from, to;

  thr_view_state_get_range (self->state, &from, &to);
  thr_view_state_pan (self->state, direction * MAX ((to - from) / PANS_PER_SCREEN, 1));
}

static void
fit (ThrGraph *self, int argument, GVariant *parameter)
{
  thr_view_state_fit (self->state);
}

/* The selected bar, or the selected entries. */
static gboolean
get_selected_interval (ThrGraph *self, ThrTime *start, ThrTime *end)
{
  const ThrTime *times = thr_document_get_trace (self->document)->entries.time;
  const ThrHit *span = thr_view_state_get_span (self->state);
  ThrEntryId first, last;

  if (!thr_view_state_get_selection (self->state, &first, &last) && span == NULL)
    return FALSE;
  *start = span != NULL ? span->start : times[first];
  *end = span != NULL ? span->end : times[last];
  return TRUE;
}

static void
zoom_to_markers (ThrGraph *self, int argument, GVariant *parameter)
{
  ThrTime start, end;

  if (thr_markers_get_interval (self->state, &start, &end) || get_selected_interval (self, &start, &end))
    thr_view_state_frame (self->state, start, end);
}

/* The selected bar, and from there or without one, the whole trace. */
static void
fit_selection (ThrGraph *self, int argument, GVariant *parameter)
{
  const ThrHit *span = thr_view_state_get_span (self->state);
  ThrTime old_from, old_to, from, to;

  thr_view_state_get_range (self->state, &old_from, &old_to);
  if (span != NULL)
    thr_view_state_frame (self->state, span->start, span->end);
  thr_view_state_get_range (self->state, &from, &to);
  if (from == old_from && to == old_to)
    thr_view_state_fit (self->state);
}

static void
follow_slice (ThrGraph *self, int argument, GVariant *parameter)
{
  if (thr_lane_view_get_follows_selection (self->lanes))
    thr_graph_show_slice (self);
}

static void
set_marker (ThrGraph *self, int marker, GVariant *parameter)
{
  thr_view_state_set_marker (self->state, marker, thr_lane_view_get_focus_time (self->lanes, TRUE));
}

static void
place_marker (ThrGraph *self, int argument, GVariant *parameter)
{
  guint32 marker;
  ThrTime time;

  g_variant_get (parameter, "(ux)", &marker, &time);
  if (marker < THR_N_MARKERS)
    thr_view_state_set_marker (self->state, marker, time);
}

static void
mark_selection (ThrGraph *self, int argument, GVariant *parameter)
{
  ThrTime start, end;

  if (get_selected_interval (self, &start, &end))
    thr_markers_set_interval (self->state, start, end);
}

static void
clear_markers (ThrGraph *self, int argument, GVariant *parameter)
{
  thr_view_state_clear_markers (self->state);
}

static void
step_lane (ThrGraph *self, int direction, GVariant *parameter)
{
  thr_lane_view_step_lane (self->lanes, direction);
}

static void
step_strip (ThrGraph *self, int direction, GVariant *parameter)
{
  thr_lane_view_step_strip (self->lanes, direction);
}

static void
step_bar (ThrGraph *self, int direction, GVariant *parameter)
{
  thr_lane_view_step_bar (self->lanes, direction);
}

static void
scroll_page (ThrGraph *self, int direction, GVariant *parameter)
{
  GtkAdjustment *adjustment = thr_lane_view_get_adjustment (self->lanes);

  gtk_adjustment_set_value (adjustment, gtk_adjustment_get_value (adjustment)
                                            + direction * gtk_adjustment_get_page_increment (adjustment));
}

static void
activate_lane (ThrGraph *self, int argument, GVariant *parameter)
{
  ThrLane *lane = thr_lane_view_get_current (self->lanes);

  if (lane != NULL && thr_lane_is_group (lane))
    thr_lane_model_set_collapsed (get_model (self), lane, !lane->collapsed);
  else
    thr_lane_view_activate_bar (self->lanes);
}

static void
fill_group (ThrGraph *self, int argument, GVariant *parameter)
{
  ThrLane *lane = thr_lane_view_get_current (self->lanes);

  if (lane == NULL)
    return;
  thr_lane_model_set_shown (get_model (self), lane, TRUE);
  thr_lane_model_set_collapsed (get_model (self), lane, FALSE);
}

static void
pin_lane (ThrGraph *self, int argument, GVariant *parameter)
{
  ThrLane *lane = thr_lane_view_get_current (self->lanes);

  if (lane != NULL)
    thr_lane_model_set_pinned (get_model (self), lane, !lane->pinned);
}

static void
pin_cpu (ThrGraph *self, int argument, GVariant *parameter)
{
  guint32 cpu = g_variant_get_uint32 (parameter);
  ThrLane *frequency;

  if (cpu >= thr_document_get_trace (self->document)->n_cpus)
    return;

  frequency = thr_lane_catalog_get_frequency_lane (self->catalog, cpu);
  thr_lane_model_set_pinned (get_model (self), thr_lane_catalog_get_cpu_lane (self->catalog, cpu), TRUE);
  if (frequency != NULL)
    thr_lane_model_set_pinned (get_model (self), frequency, TRUE);
  thr_lane_view_frame_current (self->lanes);
}

static void
move_lane (ThrGraph *self, int direction, GVariant *parameter)
{
  ThrLane *lane = thr_lane_view_get_current (self->lanes);
  ThrLane *neighbour = lane != NULL ? thr_lane_model_get_neighbour (get_model (self), lane, direction) : NULL;

  if (neighbour != NULL && thr_lane_model_move (get_model (self), lane, neighbour))
    thr_lane_view_set_current (self->lanes, lane);
}

static void
resize_lane (ThrGraph *self, int direction, GVariant *parameter)
{
  const ThrRow *row = thr_lane_model_get_row (get_model (self), thr_lane_view_get_current (self->lanes));
  int step;

  if (row == NULL)
    return;
  step = MAX (row->height / 3 / RESIZE_STEP, 1) * RESIZE_STEP;
  thr_lane_model_set_height (get_model (self), row->lane,
                             MAX (row->height + direction * step, THR_LANE_MIN_HEIGHT));
}

static void
toggle_lane_height (ThrGraph *self, int argument, GVariant *parameter)
{
  ThrLane *lane = thr_lane_view_get_current (self->lanes);

  if (lane != NULL)
    thr_lane_model_toggle_height (get_model (self), lane);
}

static void
remove_lane (ThrGraph *self, int argument, GVariant *parameter)
{
  const ThrRow *row = thr_lane_model_get_row (get_model (self), thr_lane_view_get_current (self->lanes));
  int y;

  if (row == NULL)
    return;
  y = row->y;
  thr_lane_model_set_shown (get_model (self), row->lane, FALSE);

  row = thr_lane_model_get_row_at (get_model (self),
                                   MIN (y, thr_lane_model_get_rows (get_model (self))->height - 1));
  thr_lane_view_set_current (self->lanes, row != NULL ? row->lane : NULL);
}

static void
popup_menu (ThrGraph *self, int argument, GVariant *parameter)
{
  thr_lane_view_popup_menu (self->lanes);
}

static void
choose_lanes (ThrGraph *self, int argument, GVariant *parameter)
{
  GtkWindow *dialog = thr_lanes_dialog_new (get_model (self));

  g_signal_connect_object (dialog, "lane-chosen", G_CALLBACK (thr_graph_show_lane), self, G_CONNECT_SWAPPED);
  thr_graph_present_dialog (self, dialog);
}

static void
add_task_lane (ThrGraph *self, int argument, GVariant *parameter)
{
  thr_graph_show_task (self, g_variant_get_uint32 (parameter), THR_TIME_NONE);
}

static void
plot_field (ThrGraph *self, int argument, GVariant *parameter)
{
  const ThrTrace *trace = thr_document_get_trace (self->document);
  const char *field;
  GtkWindow *dialog;
  guint32 type;

  g_variant_get (parameter, "(u&s)", &type, &field);
  if (type >= trace->types->len)
    return;

  dialog = thr_plot_dialog_new (self->catalog, thr_trace_get_type (trace, type), field);
  g_signal_connect_object (dialog, "plotted", G_CALLBACK (thr_graph_show_lane), self, G_CONNECT_SWAPPED);
  thr_graph_present_dialog (self, dialog);
}

static const Command commands[] = {
  { "zoom-in", zoom, 1, "w", "plus|equal|KP_Add" },
  { "zoom-out", zoom, -1, "s", "minus|KP_Subtract" },
  { "pan-left", pan, -1, "a", "Left" },
  { "pan-right", pan, 1, "d", "Right" },
  { "zoom-fit", fit, 0, NULL, "Home" },
  { "zoom-to-selection", fit_selection, 0, "f" },
  { "follow-slice", follow_slice },
  { "zoom-to-markers", zoom_to_markers, 0, "z" },
  { "set-marker-a", set_marker, THR_MARKER_A, "1|bracketleft" },
  { "set-marker-b", set_marker, THR_MARKER_B, "2|bracketright" },
  { "place-marker", place_marker, .parameter_type = "(ux)" },
  { "mark-selection", mark_selection, 0, "m" },
  { "clear-markers", clear_markers, 0, NULL, "Escape" },
  { "next-lane", step_lane, 1, NULL, "Down" },
  { "previous-lane", step_lane, -1, NULL, "Up" },
  { "next-lane-row", step_strip, 1, NULL, "<Control>Down" },
  { "previous-lane-row", step_strip, -1, NULL, "<Control>Up" },
  { "next-bar", step_bar, 1, NULL, "period|<Control>Right" },
  { "previous-bar", step_bar, -1, NULL, "comma|<Control>Left" },
  { "scroll-lanes-down", scroll_page, 1, NULL, "Page_Down" },
  { "scroll-lanes-up", scroll_page, -1, NULL, "Page_Up" },
  { "activate-lane", activate_lane, 0, NULL, "Return|KP_Enter|space" },
  { "fill-group", fill_group },
  { "pin-lane", pin_lane, 0, NULL, "p" },
  { "pin-cpu", pin_cpu, .parameter_type = "u" },
  { "move-lane-down", move_lane, 1, NULL, "<Alt>Down" },
  { "move-lane-up", move_lane, -1, NULL, "<Alt>Up" },
  { "grow-lane", resize_lane, 1, NULL, "<Shift>Down" },
  { "shrink-lane", resize_lane, -1, NULL, "<Shift>Up" },
  { "toggle-lane-height", toggle_lane_height, 0, NULL, "h" },
  { "remove-lane", remove_lane, 0, NULL, "Delete" },
  { "lane-menu", popup_menu, 0, NULL, "Menu|<Shift>F10" },
  { "lanes", choose_lanes },
  { "add-task-lane", add_task_lane, .parameter_type = "u" },
  { "plot-field", plot_field, .parameter_type = "(us)" },
};

static void
on_activated (GAction *action, GVariant *parameter, ThrGraph *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_str_equal (commands[i].name, g_action_get_name (action)))
      commands[i].run (self, commands[i].argument, parameter);
}

void
thr_graph_add_actions (ThrGraph *self, GActionMap *map)
{
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      const char *type = commands[i].parameter_type;
      g_autoptr (GSimpleAction) action =
          g_simple_action_new (commands[i].name, type != NULL ? G_VARIANT_TYPE (type) : NULL);

      g_signal_connect_object (action, "activate", G_CALLBACK (on_activated), self, 0);
      g_action_map_add_action (map, G_ACTION (action));
    }
}

static void
bind_keys (GtkEventController *controller, const char *keys, const char *command)
{
  g_autofree char *action = g_strconcat ("win.", command, NULL);

  if (keys != NULL)
    gtk_shortcut_controller_add_shortcut (
        GTK_SHORTCUT_CONTROLLER (controller),
        gtk_shortcut_new (gtk_shortcut_trigger_parse_string (keys), gtk_named_action_new (action)));
}

/* These are not accelerators of the application, which would take letters away from entries. */
void
thr_graph_bind_keys (ThrGraph *self)
{
  GtkEventController *in_window = gtk_shortcut_controller_new ();
  GtkEventController *in_graph = gtk_shortcut_controller_new ();

  gtk_shortcut_controller_set_scope (GTK_SHORTCUT_CONTROLLER (in_window), GTK_SHORTCUT_SCOPE_MANAGED);
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      bind_keys (in_window, commands[i].window_keys, commands[i].name);
      bind_keys (in_graph, commands[i].graph_keys, commands[i].name);
    }
  gtk_widget_add_controller (GTK_WIDGET (self), in_window);
  gtk_widget_add_controller (GTK_WIDGET (self->lanes), in_graph);
}
