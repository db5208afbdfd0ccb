/* Tests the graph in a window: its gestures, its commands and what it draws. */

#include "tests/support/test-trace.h"
#include "tests/ui/widgets.h"
#include "ui/graph/graph.h"
#include "ui/graph/lane-view.h"
#include "ui/graph/overview.h"
#include "ui/graph/ruler.h"
#include "ui/graph/time-spent.h"

#include <adwaita.h>
#include <cairo-svg.h>

#define RUN_Y 16 /* in the bars of a CPU's or a thread's lane */
#define TICK_Y 4

/* Thread 7 wakes thread 8 at 3000, which waits for CPU 1 until 5000. */
static const char story[] = "1000 0 0 sched_switch prev_state=R next_comm=waker next_pid=7\n"
                            "1000 1 0 sched_switch prev_state=R next_comm=sleeper next_pid=8\n"
                            "2000 1 8 sched_switch prev_state=S next_comm=swapper next_pid=0\n"
                            "2500 0 7 print buf=B|7|frame\n"
                            "3000 0 7 sched_waking comm=sleeper pid=8\n"
                            "4000 0 7 test/level value=5 side=left\n"
                            "4500 0 7 test/level value=9 side=right\n"
                            "5000 1 0 sched_switch prev_state=R next_comm=sleeper next_pid=8\n"
                            "8000 1 8 sched_switch prev_state=S next_comm=swapper next_pid=0\n"
                            "10999 0 7 sched_switch prev_state=S next_comm=swapper next_pid=0\n";

typedef struct
{
  ThrTrace *trace;
  ThrDocument *document;
  ThrViewState *state;
  GSimpleActionGroup *actions;
  GtkWidget *window, *lanes;
  ThrGraph *graph;
  ThrLaneCatalog *catalog;
  ThrLaneModel *model;
} Scene;

static void
scene_free (Scene *self)
{
  gtk_window_destroy (GTK_WINDOW (self->window));
  g_object_unref (self->actions);
  g_object_unref (self->state);
  g_object_unref (self->document);
  thr_trace_unref (self->trace);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Scene, scene_free)

/* Takes @trace. @layout may be NULL. */
static Scene *
scene_new (ThrTrace *trace, ThrLaneLayout *layout)
{
  g_autoptr (ThrVisibility) visibility = thr_visibility_new (trace, NULL, NULL, NULL);
  Scene *self = g_new0 (Scene, 1);

  self->trace = trace;
  self->document = thr_document_new (visibility);
  self->state = thr_view_state_new (trace);
  self->graph = THR_GRAPH (thr_graph_new (self->document, self->state));
  self->catalog = thr_graph_get_catalog (self->graph);
  self->model = thr_lane_catalog_get_model (self->catalog);
  self->actions = g_simple_action_group_new ();
  thr_graph_add_actions (self->graph, G_ACTION_MAP (self->actions));
  if (layout != NULL)
    thr_lane_catalog_set_layout (self->catalog, layout);

  self->window = g_object_new (GTK_TYPE_WINDOW, "child", self->graph, "decorated", FALSE, "default-height",
                               500, "default-width", 1000 + THR_HEADER_WIDTH + THR_SCROLLBAR_WIDTH, NULL);
  gtk_window_present (GTK_WINDOW (self->window));
  thr_test_wait_until (thr_document_get_tracks (self->document) != NULL);
  thr_test_wait_for_frame (self->window);
  self->lanes = thr_test_find_widget (self->window, THR_TYPE_LANE_VIEW);
  return self;
}

static void
activate (Scene *self, const char *action, GVariant *parameter)
{
  g_action_group_activate_action (G_ACTION_GROUP (self->actions), action, parameter);
}

static double
get_x (Scene *self, ThrTime time)
{
  ThrTimeAxis axis = thr_time_axis_for_view (self->state, gtk_widget_get_width (self->lanes));

  return thr_time_axis_get_x (&axis, time);
}

static ThrTaskId
find_task (Scene *self, gint32 pid)
{
  return thr_trace_find_task (self->trace, self->trace->sources->pdata[0], pid, self->trace->end);
}

static const ThrRow *
get_thread_row (Scene *self, gint32 pid)
{
  return thr_lane_model_get_row (self->model,
                                 thr_lane_catalog_get_thread_lane (self->catalog, find_task (self, pid)));
}

static gpointer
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

/* A click, if it goes nowhere. */
static void
drag (GtkWidget *widget, double x, double y, double dx, double dy)
{
  gpointer gesture = find_controller (widget, GTK_TYPE_GESTURE_DRAG);

  g_signal_emit_by_name (gesture, "drag-begin", x, y);
  g_signal_emit_by_name (gesture, "drag-update", dx, dy);
  g_signal_emit_by_name (gesture, "drag-end", dx, dy);
}

static void
hover (Scene *self, double x, double y)
{
  g_signal_emit_by_name (find_controller (self->lanes, GTK_TYPE_EVENT_CONTROLLER_MOTION), "motion", x, y);
}

static void
hide (Scene *self, ThrRuleKind kind, guint32 id, guint8 mask)
{
  g_autoptr (ThrRule) rule = thr_rule_new (kind, THR_RULE_HIDE, mask, &id, 1);

  thr_document_replace_rule (self->document, NULL, rule);
  thr_test_wait_until (!thr_document_is_applying (self->document));
}

static void
assert_range (Scene *self, ThrTime expected_from, ThrTime expected_to)
{
  ThrTime from, to;

  thr_view_state_get_range (self->state, &from, &to);
  g_assert_cmpint (from, ==, expected_from);
  g_assert_cmpint (to, ==, expected_to);
}

static ThrTime
get_marker (Scene *self, ThrMarkerId marker)
{
  ThrTime time;

  g_assert_true (thr_view_state_get_marker (self->state, marker, &time));
  return time;
}

static ThrTime
get_selected_time (Scene *self)
{
  return self->trace->entries.time[thr_view_state_get_selected (self->state)];
}

static ThrColour
get_pixel (Scene *self, ThrTime time, int y)
{
  g_autoptr (GBytes) picture = NULL;
  const guint32 *pixels;

  thr_test_wait_for_frame (self->lanes);
  picture = thr_test_capture (self->lanes);
  pixels = g_bytes_get_data (picture, NULL);
  return pixels[y * gtk_widget_get_width (self->lanes) + (int) get_x (self, time)];
}

static void
test_zoom_and_pan (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (story), NULL);

  drag (thr_test_find_widget (scene->window, THR_TYPE_RULER), get_x (scene, 4000), 10, -200, 0);
  assert_range (scene, 2000, 4000);
  drag (scene->lanes, 800, RUN_Y, -500, 0);
  assert_range (scene, 3000, 5000);
  drag (thr_test_find_widget (scene->window, THR_TYPE_OVERVIEW), THR_HEADER_WIDTH + 300, 10, 5000, 0);
  assert_range (scene, 9000, 11000);
  activate (scene, "pan-left", NULL);
  assert_range (scene, 8750, 10750);
  activate (scene, "zoom-fit", NULL);
  assert_range (scene, 1000, 11000);
}

static void
test_zoom_to_nanoseconds (void)
{
  g_autoptr (ThrLoader) loader = thr_loader_new ();
  g_autoptr (Scene) scene = NULL;
  ThrTime offset = (G_GINT64_CONSTANT (1) << 61) + 1, from, to;

  thr_test_trace_add_to_loader (loader, story, offset);
  scene = scene_new (thr_loader_run (loader, NULL, NULL), NULL);
  hover (scene, get_x (scene, offset + 3000), TICK_Y);
  for (guint i = 0; i < 30; i++)
    activate (scene, "zoom-in", NULL);

  thr_view_state_get_range (scene->state, &from, &to);
  g_assert_cmpint (to - from, ==, 10);
  g_assert_true (from <= offset + 3000 && offset + 3000 < to);
  drag (scene->lanes, get_x (scene, offset + 3000), TICK_Y, 0, 0);
  g_assert_cmpint (get_selected_time (scene), ==, offset + 3000);
}

static void
test_click_selects_nearest_listed (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (story), NULL);

  drag (scene->lanes, get_x (scene, 4400), RUN_Y, 0, 0);
  g_assert_cmpint (get_selected_time (scene), ==, 4500);

  hide (scene, THR_RULE_EVENT, scene->trace->entries.type[thr_view_state_get_selected (scene->state)],
        THR_VISIBLE_ALL);
  drag (scene->lanes, get_x (scene, 4400), RUN_Y, 0, 0);
  g_assert_cmpint (get_selected_time (scene), ==, 3000);
}

static void
test_wait_names_its_waker (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (story), NULL);
  const ThrHit *span;

  drag (scene->lanes, get_x (scene, 4000), get_thread_row (scene, 8)->y + RUN_Y, 0, 0);
  span = thr_view_state_get_span (scene->state);
  g_assert_cmpstr (span->title, ==, "Runnable");
  g_assert_cmpuint (span->waker, ==, find_task (scene, 7));

  activate (scene, "mark-selection", NULL);
  g_assert_cmpint (get_marker (scene, THR_MARKER_A), ==, 3000);
  g_assert_cmpint (get_marker (scene, THR_MARKER_B), ==, 5000);

  activate (scene, "next-bar", NULL);
  g_assert_cmpstr (thr_view_state_get_span (scene->state)->title, ==, "Running on CPU 1");
  thr_view_state_select (scene->state, 0);
  g_assert_null (thr_view_state_get_span (scene->state));
}

static void
test_markers_snap (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (story), NULL);

  hover (scene, get_x (scene, 3000) + 2, TICK_Y);
  activate (scene, "set-marker-b", NULL);
  g_assert_cmpint (get_marker (scene, THR_MARKER_B), ==, 3000);

  drag (scene->lanes, get_x (scene, 3000), RUN_Y, 102, 0);
  g_assert_cmpint (get_marker (scene, THR_MARKER_B), ==, 4000);
  drag (thr_test_find_widget (scene->window, THR_TYPE_RULER), get_x (scene, 4000), 10, 250, 0);
  g_assert_cmpint (get_marker (scene, THR_MARKER_B), ==, 6500);
}

static void
test_rules_change_pixels (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (story), NULL);
  const ThrPalette *palette = thr_palette_get ();
  ThrTaskId task = find_task (scene, 7);
  ThrColour colour = thr_palette_get_task_colour (palette, &scene->trace->tasks[task]);
  int thread_y = get_thread_row (scene, 7)->y + RUN_Y;

  g_assert_cmphex (get_pixel (scene, 4500, TICK_Y), ==, palette->tick);
  hide (scene, THR_RULE_TASK, task, THR_VISIBLE_TEXT);
  g_assert_cmphex (get_pixel (scene, 9500, RUN_Y), ==, colour);
  g_assert_cmphex (get_pixel (scene, 9500, thread_y), ==, palette->running);

  hide (scene, THR_RULE_TASK, task, THR_VISIBLE_TICK);
  g_assert_cmphex (get_pixel (scene, 4500, TICK_Y), ==, palette->background);
  for (int i = 0; i < 2; i++)
    {
      ThrColour muted = get_pixel (scene, 9500, i == 0 ? RUN_Y : thread_y);

      g_assert_true (muted == palette->filtered || muted == palette->filtered_hatch);
    }
}

static void
test_ticks_without_switches (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new ("0 0 7 a\n500 0 8 a\n999 0 7 a\n"), NULL);
  const ThrPalette *palette = thr_palette_get ();

  g_assert_cmphex (get_pixel (scene, 500, RUN_Y), ==,
                   thr_palette_get_task_colour (palette, &scene->trace->tasks[find_task (scene, 8)]));
  g_assert_cmphex (get_pixel (scene, 750, RUN_Y), ==, palette->background);
}

static void
test_calls_of_unknown_thread (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new ("0 0 -1 funcgraph_entry func=f depth=0\n"
                                                           "999 0 -1 funcgraph_exit func=f depth=0\n"),
                                       NULL);

  thr_lane_view_select_at (THR_LANE_VIEW (scene->lanes),
                           thr_lane_model_find (scene->model, "0/cpu/0/function"), 500);
  g_assert_cmpstr (thr_view_state_get_span (scene->state)->title, ==, "f");
}

static void
test_selection_scrolls_through_cpus (void)
{
  g_autoptr (GString) lines = g_string_new (NULL);
  g_autoptr (Scene) scene = NULL;
  GtkAdjustment *adjustment;
  const ThrRow *row;

  for (int cpu = 0; cpu < 256; cpu++)
    g_string_append_printf (lines, "%d %d 0 sched_switch prev_state=R next_pid=%d\n", cpu * 100, cpu,
                            cpu + 1);
  scene = scene_new (thr_test_trace_new (lines->str), NULL);
  thr_view_state_set_range (scene->state, 0, 1000);
  thr_view_state_select (scene->state, 200);

  assert_range (scene, 19500, 20500);
  adjustment = thr_lane_view_get_adjustment (THR_LANE_VIEW (scene->lanes));
  row = thr_lane_model_get_row (scene->model, thr_lane_catalog_get_cpu_lane (scene->catalog, 200));
  g_assert_cmpfloat (gtk_adjustment_get_value (adjustment) + gtk_adjustment_get_page_size (adjustment), ==,
                     row->y + row->height);
}

static void
test_arrange_by_dragging (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (story), NULL);
  ThrLane *first = thr_lane_catalog_get_cpu_lane (scene->catalog, 0);
  int height = first->natural_height;

  drag (scene->lanes, 100, height - 2, 0, 30);
  g_assert_cmpint (first->height, ==, height + 30);
  drag (scene->lanes, 100, 10, 0, height + 30);
  g_assert_cmpint (thr_lane_model_get_row (scene->model, first)->y, ==, height);

  drag (scene->lanes, 100, get_thread_row (scene, 8)->y + 10, 0, 0);
  activate (scene, "pin-lane", NULL);
  g_assert_cmpint (get_thread_row (scene, 8)->y, ==, 0);
  activate (scene, "remove-lane", NULL);
  g_assert_null (get_thread_row (scene, 8));
  activate (scene, "add-task-lane", g_variant_new_uint32 (find_task (scene, 8)));
  g_assert_nonnull (get_thread_row (scene, 8));
}

static GtkWidget *
wait_for_dialog (Scene *self)
{
  GListModel *windows = gtk_window_get_toplevels ();
  g_autoptr (GtkWidget) dialog = g_list_model_get_item (windows, g_list_model_get_n_items (windows) - 1);

  g_assert_true (dialog != self->window);
  thr_test_wait_for_frame (dialog);
  return dialog;
}

static void
test_lanes_dialog (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (story), NULL);

  activate (scene, "lanes", NULL);
  thr_test_click (wait_for_dialog (scene), "CPU 1");
  g_assert_false (thr_lane_catalog_get_cpu_lane (scene->catalog, 1)->shown);
  g_assert_true (thr_lane_catalog_get_cpu_lane (scene->catalog, 0)->shown);
}

static void
test_plot_survives_reload (void)
{
  static const char key[] = "0/plot/level.value (side=right)";
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (story), NULL);
  g_autoptr (ThrLaneLayout) layout = NULL;
  g_autoptr (Scene) reloaded = NULL;
  GtkWidget *dialog;

  activate (scene, "plot-field", g_variant_new ("(us)", scene->trace->entries.type[5], "value"));
  dialog = wait_for_dialog (scene);
  adw_combo_row_set_selected (thr_test_find_widget (dialog, ADW_TYPE_COMBO_ROW), 1);
  g_assert_true (gtk_widget_is_focus (gtk_window_get_default_widget (GTK_WINDOW (dialog))));
  gtk_widget_activate (gtk_window_get_default_widget (GTK_WINDOW (dialog)));
  thr_test_wait_until (g_list_model_get_n_items (gtk_window_get_toplevels ()) == 1);
  thr_lane_model_set_pinned (scene->model, thr_lane_model_find (scene->model, key), TRUE);

  layout = thr_lane_catalog_get_layout (scene->catalog);
  reloaded = scene_new (thr_test_trace_new (story), layout);
  thr_test_wait_until (thr_lane_model_get_rows (reloaded->model)->n_pinned == 1);
  g_assert_cmpstr (thr_lane_model_get_rows (reloaded->model)->rows[0].lane->key, ==, key);
  g_assert_cmpuint (thr_lane_model_get_rows (reloaded->model)->n_rows, ==,
                    thr_lane_model_get_rows (scene->model)->n_rows);
}

static cairo_status_t
append_bytes (void *string, const unsigned char *data, unsigned int length)
{
  g_string_append_len (string, (const char *) data, length);
  return CAIRO_STATUS_SUCCESS;
}

static void
test_export_is_vector (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (story), NULL);
  g_autoptr (GString) svg = g_string_new (NULL);
  cairo_surface_t *surface;
  int width, height;
  cairo_t *cr;

  thr_graph_show_task (scene->graph, find_task (scene, 8), 4000);
  activate (scene, "mark-selection", NULL);
  thr_graph_get_picture_size (scene->graph, &width, &height);
  surface = cairo_svg_surface_create_for_stream (append_bytes, svg, width, height);
  cr = cairo_create (surface);
  thr_graph_draw (scene->graph, cr);
  g_assert_cmpint (cairo_status (cr), ==, CAIRO_STATUS_SUCCESS);
  cairo_destroy (cr);
  cairo_surface_destroy (surface);

  g_assert_nonnull (strstr (svg->str, "glyph"));
  g_assert_null (strstr (svg->str, "<image"));
}

/* Draws, hovers and clicks all over each trace, for the sanitizers to watch. */
static void
test_random_use (void)
{
  static const char *const commands[] = { "zoom-in",         "zoom-in",     "zoom-in",
                                          "zoom-out",        "pan-right",   "next-bar",
                                          "pin-lane",        "shrink-lane", "scroll-lanes-down",
                                          "mark-selection",  "next-lane",   "toggle-lane-height",
                                          "zoom-to-markers", "remove-lane", "next-lane-row",
                                          "previous-bar",    "follow-slice" };
  ThrTrace *traces[] = { thr_test_load ("small.dat"), thr_test_load ("lost-no-symbols.dat"),
                         thr_test_trace_new ("5 0 1 print buf=B|1|never ends\n") };
  g_autoptr (GRand) random = g_rand_new_with_seed (7);

  for (guint i = 0; i < G_N_ELEMENTS (traces); i++)
    {
      g_autoptr (Scene) scene = scene_new (traces[i], NULL);

      for (guint step = 0; step < 30; step++)
        {
          double x = g_rand_double_range (random, 0, 1200), y = g_rand_double_range (random, 0, 440);
          ThrEntryId selected;

          hover (scene, x, y);
          drag (scene->lanes, x, y, 0, 0);
          activate (scene, commands[g_rand_int_range (random, 0, G_N_ELEMENTS (commands))], NULL);
          thr_test_wait_for_frame (scene->lanes);
          selected = thr_view_state_get_selected (scene->state);
          g_assert_true (selected == THR_ENTRY_NONE || selected < scene->trace->entries.length);
        }
    }
}

/* So many get their lanes over several turns of the main loop. */
static void
test_many_threads (void)
{
  const gint32 n_threads = 30000;
  g_autoptr (GString) lines = g_string_new (NULL);
  g_autoptr (Scene) scene = NULL;
  g_autoptr (ThrLaneCatalog) abandoned = NULL;
  g_autoptr (ThrLaneCatalog) hurried = NULL;

  for (gint32 pid = 1; pid <= n_threads; pid++)
    g_string_append_printf (lines, "%d 0 %d sched_process_exec\n", pid, pid);
  scene = scene_new (thr_test_trace_new (lines->str), NULL);
  thr_test_wait_until (thr_lane_model_count (scene->model) == 1 + 2 * (guint) n_threads);
  thr_graph_show_task (scene->graph, find_task (scene, n_threads), THR_TIME_NONE);
  g_assert_nonnull (get_thread_row (scene, n_threads));

  abandoned = thr_lane_catalog_new (scene->document);
  g_assert_null (thr_lane_catalog_get_thread_lane (abandoned, find_task (scene, 1)));

  hurried = thr_lane_catalog_new (scene->document);
  thr_lane_catalog_complete (hurried);
  g_assert_cmpuint (thr_lane_model_count (thr_lane_catalog_get_model (hurried)), ==, 1 + 2 * n_threads);
}

/* Thread 7 runs on CPU 0 at 1 GHz, then 2 GHz, and sleeps in the middle of "outer". */
static const char app[] = "1000 0 0 sched_switch prev_state=R next_comm=app next_pid=7\n"
                          "1000 0 7 cpu_frequency state=1000000 cpu_id=0\n"
                          "2000 0 7 print buf=B|7|outer\n"
                          "2500 0 7 print buf=B|7|inner\n"
                          "2600 0 7 print buf=E|7\n"
                          "3000 0 7 sched_switch prev_state=S next_comm=swapper next_pid=0\n"
                          "4000 0 0 cpu_frequency state=2000000 cpu_id=0\n"
                          "5000 0 0 sched_switch prev_state=R next_comm=app next_pid=7\n"
                          "6000 0 7 print buf=E|7\n"
                          "7000 0 7 print buf=B|7|later\n"
                          "8000 0 7 print buf=E|7\n"
                          "8500 0 7 print buf=S|7|load|1\n"
                          "9000 0 7 print buf=F|7|load|1\n";

static void
assert_bar (Scene *self, const char *action, const char *title)
{
  activate (self, action, NULL);
  g_assert_nonnull (thr_view_state_get_span (self->state));
  g_assert_cmpstr (thr_view_state_get_span (self->state)->title, ==, title);
}

static void
test_keys_reach_slices (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (app), NULL);

  thr_graph_show_task (scene->graph, find_task (scene, 7), 1000);
  assert_bar (scene, "next-lane-row", "outer");
  assert_bar (scene, "next-lane-row", "inner");
  assert_bar (scene, "next-lane-row", "inner");
  assert_bar (scene, "previous-lane-row", "outer");
  assert_bar (scene, "next-bar", "later");
  assert_bar (scene, "next-bar", "later");
  assert_bar (scene, "previous-bar", "outer");

  activate (scene, "zoom-to-selection", NULL);
  assert_range (scene, 1500, 6500);
  activate (scene, "zoom-to-selection", NULL);
  assert_range (scene, 1000, 9001);
}

static void
test_keys_reach_samples (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (app), NULL);
  ThrLane *lane = thr_lane_catalog_get_frequency_lane (scene->catalog, 0);

  activate (scene, "pin-cpu", g_variant_new_uint32 (0));
  g_assert_true (lane->pinned);

  thr_view_state_select (scene->state, 0);
  thr_graph_show_lane (scene->graph, lane);
  activate (scene, "next-bar", NULL);
  g_assert_cmpint (get_selected_time (scene), ==, 4000);
  activate (scene, "previous-bar", NULL);
  g_assert_cmpint (get_selected_time (scene), ==, 1000);
}

static void
test_focus_names_the_selection (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (story), NULL);
  GtkWindow *window = GTK_WINDOW (scene->window);

  gtk_widget_grab_focus (scene->lanes);
  activate (scene, "next-lane", NULL);
  gtk_test_accessible_assert_property (gtk_window_get_focus (window), GTK_ACCESSIBLE_PROPERTY_LABEL, "CPU 0");

  thr_graph_show_task (scene->graph, find_task (scene, 8), 1500);
  gtk_test_accessible_assert_property (
      gtk_window_get_focus (window), GTK_ACCESSIBLE_PROPERTY_LABEL,
      "sleeper 8: Running on CPU 1, sleeper 8, Duration 1.000 µs, Start 0.000001000, End 0.000002000");

  activate (scene, "remove-lane", NULL);
  g_assert_true (gtk_widget_is_ancestor (gtk_window_get_focus (window), GTK_WIDGET (scene->graph)));
}

static void
test_slice_borrows_its_lane (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (app), NULL);
  ThrLane *thread = get_thread_row (scene, 7)->lane;

  thr_lane_model_set_shown (scene->model, thread, FALSE);
  thr_view_state_select (scene->state, 3);
  assert_bar (scene, "follow-slice", "inner");
  g_assert_true (thread->shown);

  thr_view_state_select (scene->state, 11);
  assert_bar (scene, "follow-slice", "load");
  g_assert_false (thread->shown);
  g_assert_cmpuint (thr_view_state_get_selected (scene->state), ==, 11);
}

static void
test_time_spent (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (app), NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (ThrHit) spent = thr_hit_new (NULL);

  g_assert_true (thr_graph_show_bar (scene->graph, get_thread_row (scene, 7)->lane, 2000, 6000));
  thr_time_spent_describe (thr_document_get_tracks (scene->document), thr_view_state_get_span (scene->state),
                           spent);
  for (guint i = 0; i < spent->facts->len; i++)
    g_string_append_printf (text, "%s %s|", g_array_index (spent->facts, ThrHitFact, i).label,
                            g_array_index (spent->facts, ThrHitFact, i).value);
  g_assert_cmpstr (text->str, ==,
                   "Running 2.000 µs (50%)|Sleeping 2.000 µs (50%)|On CPU 0|Mean frequency 1.5 GHz|");
}

static void
test_place_waits_for_lanes (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (app), NULL);
  g_autoptr (ThrVisibility) visibility = thr_visibility_new (scene->trace, NULL, NULL, NULL);
  g_autoptr (ThrDocument) document = thr_document_new (visibility);
  g_autoptr (ThrViewState) state = thr_view_state_new (scene->trace);
  g_autoptr (ThrGraph) graph = THR_GRAPH (g_object_ref_sink (thr_graph_new (document, state)));
  ThrLane *thread = get_thread_row (scene, 7)->lane;
  ThrGraphPlace place;

  thr_graph_show_bar (scene->graph, thread, 2500, 2600);
  place = thr_graph_get_place (scene->graph);
  g_assert_cmpstr (place.top_lane, ==, "0/cpu/0");

  place.top_lane = thread->key;
  thr_graph_set_place (graph, &place);
  g_assert_cmpstr (thr_graph_get_place (graph).bar_lane, ==, thread->key);

  thr_document_build_tracks (document);
  thr_test_wait_until (thr_document_get_tracks (document) != NULL);
  g_assert_cmpstr (thr_view_state_get_span (state)->title, ==, "inner");
  g_assert_cmpstr (thr_graph_get_place (graph).top_lane, ==, thread->key);
}

static void
test_launch_is_pinned (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new ("10 0 7 print buf=S|7|launching: org.example|1\n"
                                                           "90 0 7 print buf=F|7|launching: org.example|1\n"),
                                       NULL);

  g_assert_cmpuint (thr_lane_model_get_rows (scene->model)->n_pinned, ==, 1);
  g_assert_cmpstr (thr_lane_model_get_rows (scene->model)->rows[0].lane->title, ==, "launching: org.example");
}

/* Processes 100 and 200, of 16 threads each, with CPU 0 pinned above them. */
static Scene *
scene_new_with_groups (void)
{
  g_autoptr (GString) lines = g_string_new (NULL);
  Scene *scene;

  for (int i = 0; i < 32; i++)
    {
      int process = i < 16 ? 100 : 200, pid = process + i % 16;

      g_string_append_printf (lines, "%d 0 %d print buf=B|%d|work\n", i, pid, process);
    }
  for (int i = 0; i < 32; i++)
    g_string_append_printf (lines, "%d 0 %d print buf=E\n", 1000 + i, (i < 16 ? 100 : 200) + i % 16);
  scene = scene_new (thr_test_trace_new (lines->str), NULL);
  activate (scene, "pin-cpu", g_variant_new_uint32 (0));
  return scene;
}

static GtkAdjustment *
get_adjustment (Scene *self)
{
  return thr_lane_view_get_adjustment (THR_LANE_VIEW (self->lanes));
}

/* From the bottom of the pinned lanes to the top of a thread's. */
static int
get_depth (Scene *self, gint32 pid)
{
  return get_thread_row (self, pid)->y - (int) gtk_adjustment_get_value (get_adjustment (self))
         - thr_lane_model_get_rows (self->model)->pinned_height;
}

static void
set_depth (Scene *self, gint32 pid, int depth)
{
  gtk_adjustment_set_value (get_adjustment (self),
                            gtk_adjustment_get_value (get_adjustment (self)) + get_depth (self, pid) - depth);
}

static ThrColour
get_exported_pixel (Scene *self, ThrTime time, int y)
{
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, 1, 1);
  cairo_t *cr = cairo_create (surface);
  ThrColour colour;

  cairo_translate (cr, -(int) get_x (self, time), -y);
  thr_lane_view_export (THR_LANE_VIEW (self->lanes), cr);
  cairo_surface_flush (surface);
  memcpy (&colour, cairo_image_surface_get_data (surface), sizeof colour);
  cairo_destroy (cr);
  cairo_surface_destroy (surface);
  return colour;
}

static void
test_heading_sticks (void)
{
  g_autoptr (Scene) scene = scene_new_with_groups ();
  ThrLaneView *view = THR_LANE_VIEW (scene->lanes);
  ThrLane *group = get_thread_row (scene, 100)->lane->parent;
  int top = thr_lane_model_get_rows (scene->model)->pinned_height;
  ThrColour colour = thr_palette_get ()->group;

  /* The selection's outline must pass under it too. */
  thr_graph_show_bar (scene->graph, get_thread_row (scene, 105)->lane, 5, 1005);
  set_depth (scene, 105, -20);
  for (int y = top; y < top + THR_GROUP_HEIGHT - 1; y += 2)
    {
      g_assert_cmphex (get_pixel (scene, 777, y), ==, colour);
      g_assert_cmphex (get_exported_pixel (scene, 777, y), ==, colour);
    }

  /* The next heading has come within 10 pixels of the top. */
  set_depth (scene, 200, 10 + THR_GROUP_HEIGHT);
  g_assert_cmphex (get_pixel (scene, 777, top + 9), ==, thr_palette_get ()->separator);
  g_assert_true (thr_lane_view_get_top_lane (view) == get_thread_row (scene, 200)->lane->parent);

  set_depth (scene, 105, 0);
  drag (scene->lanes, get_x (scene, 777), top + RUN_Y, 0, 0);
  g_assert_true (group->collapsed);
  g_assert_true (thr_lane_view_get_current (view) == group);
  g_assert_true (thr_lane_view_get_top_lane (view) == group);
}

static void
test_heading_covers_no_choice (void)
{
  g_autoptr (Scene) scene = scene_new_with_groups ();

  set_depth (scene, 200, 0);
  thr_graph_show_lane (scene->graph, get_thread_row (scene, 105)->lane);
  g_assert_cmpint (get_depth (scene, 105), >=, THR_GROUP_HEIGHT);

  set_depth (scene, 105, THR_GROUP_HEIGHT);
  activate (scene, "previous-lane", NULL);
  g_assert_cmpint (get_depth (scene, 104), ==, THR_GROUP_HEIGHT);

  set_depth (scene, 104, -100);
  thr_graph_set_place (scene->graph, &(ThrGraphPlace){ get_thread_row (scene, 102)->lane->key });
  g_assert_cmpint (get_depth (scene, 102), ==, THR_GROUP_HEIGHT);
  g_assert_cmpstr (thr_graph_get_place (scene->graph).top_lane, ==, get_thread_row (scene, 102)->lane->key);
}

static void
test_name_stays_in_sight (void)
{
  g_autoptr (Scene) scene = scene_new_with_groups ();
  ThrLane *lane = get_thread_row (scene, 105)->lane;
  int top = thr_lane_model_get_rows (scene->model)->pinned_height + THR_GROUP_HEIGHT;

  thr_lane_model_set_height (scene->model, lane, 300);
  set_depth (scene, 105, -200);

  /* The pin is beside it. */
  drag (scene->lanes, 12, top + lane->title_height / 2.0, 0, 0);
  g_assert_true (lane->pinned);
}

/* As when a workspace is opened, the view has no size yet. */
static void
restore_place (Scene *self, const ThrGraphPlace *place)
{
  gtk_adjustment_set_value (get_adjustment (self), 0);
  gtk_widget_set_visible (self->lanes, FALSE);
  g_assert_cmpint (gtk_widget_get_height (self->lanes), ==, 0);
  thr_graph_set_place (self->graph, place);
  gtk_widget_set_visible (self->lanes, TRUE);
  thr_test_wait_for_frame (self->lanes);
}

static void
test_place_is_restored (void)
{
  g_autoptr (Scene) scene = scene_new_with_groups ();
  ThrGraphPlace place;

  thr_lane_model_set_height (scene->model, get_thread_row (scene, 103)->lane, 300);
  thr_graph_show_bar (scene->graph, get_thread_row (scene, 105)->lane, 5, 1005);
  set_depth (scene, 104, THR_GROUP_HEIGHT + 10);
  place = thr_graph_get_place (scene->graph);
  restore_place (scene, &place);
  g_assert_cmpint (get_depth (scene, 104), ==, THR_GROUP_HEIGHT);

  /* From a taller window. */
  place.top_lane = get_thread_row (scene, 102)->lane->key;
  restore_place (scene, &place);
  g_assert_cmpint (get_depth (scene, 105), ==, THR_GROUP_HEIGHT);

  /* The user had left the bar. */
  place.top_lane = get_thread_row (scene, 110)->lane->key;
  restore_place (scene, &place);
  g_assert_cmpint (get_depth (scene, 110), ==, THR_GROUP_HEIGHT);
}

static void
test_lanes_dialog_pins (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (story), NULL);
  ThrLane *lane = thr_lane_catalog_get_cpu_lane (scene->catalog, 1);
  GtkToggleButton *pin;
  GtkWidget *list, *row;

  thr_lane_model_set_shown (scene->model, lane, FALSE);
  activate (scene, "lanes", NULL);
  pin = thr_test_find_widget (gtk_widget_get_parent (thr_test_find_label (wait_for_dialog (scene), "CPU 1")),
                              GTK_TYPE_TOGGLE_BUTTON);
  gtk_test_accessible_assert_property (pin, GTK_ACCESSIBLE_PROPERTY_LABEL, "Pin to Top");

  g_signal_emit_by_name (pin, "clicked");
  g_assert_true (gtk_toggle_button_get_active (pin));
  g_assert_true (lane->pinned && lane->shown);
  g_signal_emit_by_name (pin, "clicked");
  g_assert_false (gtk_toggle_button_get_active (pin));
  g_assert_true (!lane->pinned && lane->shown);

  thr_lane_model_set_pinned (scene->model, lane, TRUE);
  g_assert_true (gtk_toggle_button_get_active (pin));

  list = gtk_widget_get_ancestor (GTK_WIDGET (pin), GTK_TYPE_LIST_VIEW);
  row = gtk_widget_get_parent (gtk_widget_get_parent (GTK_WIDGET (pin)));
  gtk_root_set_focus (gtk_widget_get_root (row), row);
  thr_test_press_key (list, GDK_KEY_p, 0);
  g_assert_false (lane->pinned);
  thr_test_press_key (list, GDK_KEY_space, 0);
  g_assert_false (lane->shown);
  thr_test_press_key (list, GDK_KEY_Right, 0);
  g_assert_true (gtk_widget_is_focus (GTK_WIDGET (pin)));
}

/* GTK's warning about a label's sizes would end the test. */
static void
test_plot_title (void)
{
  g_autofree char *long_name = g_strnfill (5000, 'x');
  g_autofree char *cut_title = g_strdup_printf ("i: %.80s…", long_name);
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new ("0 0 7 i l=1\n9 0 7 i l=2\n"), NULL);

  activate (scene, "plot-field", g_variant_new ("(us)", scene->trace->entries.type[0], "l"));
  g_assert_nonnull (thr_test_find_label (wait_for_dialog (scene), "i: l"));
  activate (scene, "plot-field", g_variant_new ("(us)", scene->trace->entries.type[0], long_name));
  g_assert_nonnull (thr_test_find_label (wait_for_dialog (scene), cut_title));
}

int
main (int argc, char **argv)
{
  /* This one keeps accessible names, to be checked. */
  g_setenv ("GTK_A11Y", "test", TRUE);
  gtk_test_init (&argc, &argv, NULL);
  adw_init ();
  g_test_add_func ("/graph/zoom-and-pan", test_zoom_and_pan);
  g_test_add_func ("/graph/zoom-to-nanoseconds", test_zoom_to_nanoseconds);
  g_test_add_func ("/graph/click-selects-nearest-listed", test_click_selects_nearest_listed);
  g_test_add_func ("/graph/wait-names-its-waker", test_wait_names_its_waker);
  g_test_add_func ("/graph/markers-snap", test_markers_snap);
  g_test_add_func ("/graph/rules-change-pixels", test_rules_change_pixels);
  g_test_add_func ("/graph/ticks-without-switches", test_ticks_without_switches);
  g_test_add_func ("/graph/calls-of-unknown-thread", test_calls_of_unknown_thread);
  g_test_add_func ("/graph/selection-scrolls-through-cpus", test_selection_scrolls_through_cpus);
  g_test_add_func ("/graph/arrange-by-dragging", test_arrange_by_dragging);
  g_test_add_func ("/graph/many-threads", test_many_threads);
  g_test_add_func ("/graph/lanes-dialog", test_lanes_dialog);
  g_test_add_func ("/graph/plot-survives-reload", test_plot_survives_reload);
  g_test_add_func ("/graph/export-is-vector", test_export_is_vector);
  g_test_add_func ("/graph/keys-reach-slices", test_keys_reach_slices);
  g_test_add_func ("/graph/keys-reach-samples", test_keys_reach_samples);
  g_test_add_func ("/graph/focus-names-the-selection", test_focus_names_the_selection);
  g_test_add_func ("/graph/slice-borrows-its-lane", test_slice_borrows_its_lane);
  g_test_add_func ("/graph/time-spent", test_time_spent);
  g_test_add_func ("/graph/place-waits-for-lanes", test_place_waits_for_lanes);
  g_test_add_func ("/graph/launch-is-pinned", test_launch_is_pinned);
  g_test_add_func ("/graph/heading-sticks", test_heading_sticks);
  g_test_add_func ("/graph/heading-covers-no-choice", test_heading_covers_no_choice);
  g_test_add_func ("/graph/name-stays-in-sight", test_name_stays_in_sight);
  g_test_add_func ("/graph/place-is-restored", test_place_is_restored);
  g_test_add_func ("/graph/lanes-dialog-pins", test_lanes_dialog_pins);
  g_test_add_func ("/graph/plot-title", test_plot_title);
  g_test_add_func ("/graph/random-use", test_random_use);
  return g_test_run ();
}
