/* Builds the window, and sends its gestures as signals. */

#include "tests/ui/graph/scene.h"

#include "tests/ui/widgets.h"
#include "ui/graph/lane-view.h"

#include <adwaita.h>

void
scene_free (Scene *self)
{
  gtk_window_destroy (GTK_WINDOW (self->window));
  g_object_unref (self->actions);
  g_object_unref (self->state);
  g_object_unref (self->document);
  thr_trace_unref (self->trace);
  g_free (self);
}

const char scene_story[] = "1000 0 0 sched_switch prev_state=R next_comm=waker next_pid=7\n"
                           "1000 1 0 sched_switch prev_state=R next_comm=sleeper next_pid=8\n"
                           "2000 1 8 sched_switch prev_state=S next_comm=swapper next_pid=0\n"
                           "2500 0 7 print buf=B|7|frame\n"
                           "3000 0 7 sched_waking comm=sleeper pid=8\n"
                           "4000 0 7 test/level value=5 side=left\n"
                           "4500 0 7 test/level value=9 side=right\n"
                           "5000 1 0 sched_switch prev_state=R next_comm=sleeper next_pid=8\n"
                           "8000 1 8 sched_switch prev_state=S next_comm=swapper next_pid=0\n"
                           "10999 0 7 sched_switch prev_state=S next_comm=swapper next_pid=0\n";

Scene *
scene_new (ThrTrace *trace, const ThrWorkspace *work)
{
  g_autoptr (ThrVisibility) visibility = thr_visibility_new (trace, NULL, NULL, NULL);
  Scene *self = g_new0 (Scene, 1);

  self->trace = trace;
  self->document = thr_document_new (visibility);
  self->state = thr_view_state_new (self->document);
  self->graph = THR_GRAPH (thr_graph_new (self->document, self->state));
  self->catalog = thr_graph_get_catalog (self->graph);
  self->model = thr_lane_catalog_get_model (self->catalog);
  self->actions = g_simple_action_group_new ();
  thr_graph_add_actions (self->graph, G_ACTION_MAP (self->actions));
  if (work != NULL)
    thr_graph_restore (self->graph, work);

  self->window =
      g_object_new (GTK_TYPE_WINDOW, "child", self->graph, "decorated", FALSE, "default-height", 500,
                    "default-width", 1000 + THR_DEFAULT_NAME_WIDTH + THR_SCROLLBAR_WIDTH, NULL);
  gtk_window_present (GTK_WINDOW (self->window));
  thr_test_wait_until (thr_document_get_tracks (self->document) != NULL);
  thr_test_wait_for_frame (self->window);
  self->lanes = thr_test_find_widget (self->window, THR_TYPE_LANE_VIEW);
  return self;
}

void
scene_activate (Scene *self, const char *action, GVariant *parameter)
{
  g_action_group_activate_action (G_ACTION_GROUP (self->actions), action, parameter);
}

double
scene_get_x (Scene *self, ThrTime time)
{
  ThrTimeAxis axis = thr_time_axis_for_view (self->state, gtk_widget_get_width (self->lanes));

  return thr_time_axis_get_x (&axis, time);
}

ThrTaskId
scene_find_task (Scene *self, gint32 pid)
{
  return thr_trace_find_task (self->trace, self->trace->sources->pdata[0], pid, self->trace->end);
}

const ThrLaneRow *
scene_get_thread_row (Scene *self, gint32 pid)
{
  return thr_lane_model_get_row (
      self->model, thr_lane_catalog_get_thread_lane (self->catalog, scene_find_task (self, pid)));
}

void
scene_show_thread (Scene *self, gint32 pid, ThrTime start, ThrTime end)
{
  thr_view_state_show_place (
      self->state, &(ThrPlace){ start, end, THR_ENTRY_NONE, scene_find_task (self, pid), THR_PLACE_NO_CPU });
}

ThrWorkspace *
save_graph (ThrGraph *graph)
{
  ThrWorkspace *work = thr_workspace_new ();

  g_test_queue_destroy ((GDestroyNotify) thr_workspace_free, work);
  thr_graph_save (graph, work);
  return work;
}

gpointer
find_controller (GtkWidget *widget, GType type)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (widget);

  for (guint i = 0;; i++)
    {
      g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);

      g_assert_nonnull (controller);
      if (G_OBJECT_TYPE (controller) == type)
        return controller;
    }
}

void
emit_drag (GtkWidget *widget, double x, double y, double dx, double dy)
{
  gpointer gesture = find_controller (widget, GTK_TYPE_GESTURE_DRAG);

  g_signal_emit_by_name (gesture, "drag-begin", x, y);
  g_signal_emit_by_name (gesture, "drag-update", dx, dy);
  g_signal_emit_by_name (gesture, "drag-end", dx, dy);
}

void
scene_assert_range (Scene *self, ThrTime expected_from, ThrTime expected_to)
{
  ThrTime from, to;

  thr_view_state_get_range (self->state, &from, &to);
  g_assert_cmpint (from, ==, expected_from);
  g_assert_cmpint (to, ==, expected_to);
}

ThrTime
scene_get_selected_time (Scene *self)
{
  return thr_trace_get_entry_time (self->trace, thr_view_state_get_selected (self->state));
}

ThrColour
scene_get_pixel (Scene *self, ThrTime time, int y)
{
  g_autoptr (GBytes) picture = NULL;
  const guint32 *pixels;

  thr_test_wait_for_frame (self->lanes);
  picture = thr_test_capture (self->lanes);
  pixels = g_bytes_get_data (picture, NULL);
  return pixels[y * gtk_widget_get_width (self->lanes) + (int) scene_get_x (self, time)];
}

void
scene_init_tests (int *argc, char ***argv)
{
  /* This one keeps accessible names, to be checked. */
  g_setenv ("GTK_A11Y", "test", TRUE);
  gtk_test_init (argc, argv, NULL);
  adw_init ();
}
