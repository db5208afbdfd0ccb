/* Tests the order of lanes in a window, and scrolling through them. */

#include "tests/support/test-trace.h"
#include "tests/ui/graph/scene.h"
#include "tests/ui/widgets.h"
#include "ui/graph/lane-view.h"

static void
test_selection_scrolls_through_cpus (void)
{
  g_autoptr (GString) lines = g_string_new (NULL);
  g_autoptr (Scene) scene = NULL;
  GtkAdjustment *adjustment;
  const ThrLaneRow *row;

  for (int cpu = 0; cpu < 256; cpu++)
    g_string_append_printf (lines, "%d %d 0 sched_switch prev_state=R next_pid=%d\n", cpu * 100, cpu,
                            cpu + 1);
  scene = scene_new (thr_test_trace_new (lines->str), NULL);
  thr_view_state_set_range (scene->state, 0, 1000);
  thr_view_state_select (scene->state, 200);

  scene_assert_range (scene, 19500, 20500);
  adjustment = thr_lane_view_get_adjustment (THR_LANE_VIEW (scene->lanes));
  row = thr_lane_model_get_row (scene->model, thr_lane_catalog_get_cpu_lane (scene->catalog, 200));
  g_assert_cmpfloat (gtk_adjustment_get_value (adjustment) + gtk_adjustment_get_page_size (adjustment), ==,
                     row->y + row->height);
}

static void
test_arrange_by_dragging (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (scene_story), NULL);
  ThrLane *first = thr_lane_catalog_get_cpu_lane (scene->catalog, 0);
  int height = first->natural_height;

  emit_drag (scene->lanes, 100, THR_GROUP_HEIGHT + height - 2, 0, 30);
  g_assert_cmpint (first->height, ==, height + 30);
  emit_drag (scene->lanes, 100, THR_GROUP_HEIGHT + 10, 0, height + 30);
  g_assert_cmpint (thr_lane_model_get_row (scene->model, first)->y, ==, THR_GROUP_HEIGHT + height);

  emit_drag (scene->lanes, 100, scene_get_thread_row (scene, 8)->y + 10, 0, 0);
  scene_activate (scene, "pin-lane", NULL);
  g_assert_cmpint (scene_get_thread_row (scene, 8)->y, ==, 0);
  scene_activate (scene, "remove-lane", NULL);
  g_assert_null (scene_get_thread_row (scene, 8));
  scene_activate (scene, "add-task-lane", g_variant_new_uint32 (scene_find_task (scene, 8)));
  g_assert_nonnull (scene_get_thread_row (scene, 8));
}

static void
test_names_are_resized (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (scene_story), NULL);

  emit_drag (scene->lanes, THR_DEFAULT_NAME_WIDTH - 3, RUN_Y, 100, 0);
  g_assert_cmpfloat (scene_get_x (scene, 1000), ==, THR_DEFAULT_NAME_WIDTH + 100);
}

/* 0.1.0 put a few CPUs at the top level, with no group. */
static void
test_released_order_is_kept (void)
{
  g_autoptr (ThrWorkspace) work = thr_workspace_new ();
  g_autoptr (Scene) scene = NULL;
  const char *const keys[] = { "0/group/threads", "0/thread/sleeper#8", "0/cpu/1", "0/cpu/0" };
  const ThrRows *rows;

  work->has_lanes = TRUE;
  for (guint i = 0; i < G_N_ELEMENTS (keys); i++)
    thr_workspace_add_lane (work, (ThrSavedLane){ keys[i] });
  scene = scene_new (thr_test_trace_new (scene_story), work);
  rows = thr_lane_model_get_rows (scene->model);
  g_assert_cmpuint (rows->n_rows, ==, G_N_ELEMENTS (keys) + 1);
  for (guint i = 0; i < G_N_ELEMENTS (keys); i++)
    g_assert_cmpstr (rows->rows[i + (i >= 2)].lane->key, ==, keys[i]);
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
  thr_test_wait_until (thr_lane_model_count (scene->model) == 4 + 2 * (guint) n_threads);
  thr_view_state_show_task (scene->state, scene_find_task (scene, n_threads), THR_TIME_NONE);
  g_assert_nonnull (scene_get_thread_row (scene, n_threads));

  abandoned = thr_lane_catalog_new (scene->document);
  g_assert_null (thr_lane_catalog_get_thread_lane (abandoned, scene_find_task (scene, 1)));

  hurried = thr_lane_catalog_new (scene->document);
  thr_lane_catalog_complete (hurried);
  g_assert_cmpuint (thr_lane_model_count (thr_lane_catalog_get_model (hurried)), ==, 4 + 2 * n_threads);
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
      g_string_append_printf (lines, "%d 0 %d print buf=B|%d|step\n", i, pid, process);
    }
  for (int i = 0; i < 32; i++)
    g_string_append_printf (lines, "%d 0 %d print buf=E\n", 1000 + i, (i < 16 ? 100 : 200) + i % 16);
  scene = scene_new (thr_test_trace_new (lines->str), NULL);
  scene_activate (scene, "pin-cpu", g_variant_new_uint32 (0));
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
  return scene_get_thread_row (self, pid)->y - (int) gtk_adjustment_get_value (get_adjustment (self))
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

  cairo_translate (cr, -(int) scene_get_x (self, time), -y);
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
  ThrLane *group = scene_get_thread_row (scene, 100)->lane->parent;
  int top = thr_lane_model_get_rows (scene->model)->pinned_height;
  ThrColour colour = thr_palette_get ()->group;

  /* The selection's outline must pass under it too. */
  scene_show_thread (scene, 105, 5, 1005);
  set_depth (scene, 105, -20);
  for (int y = top; y < top + THR_GROUP_HEIGHT - 1; y += 2)
    {
      g_assert_cmphex (scene_get_pixel (scene, 777, y), ==, colour);
      g_assert_cmphex (get_exported_pixel (scene, 777, y), ==, colour);
    }

  /* The next heading has come within 10 pixels of the top. */
  set_depth (scene, 200, 10 + THR_GROUP_HEIGHT);
  g_assert_cmphex (scene_get_pixel (scene, 777, top + 9), ==, thr_palette_get ()->separator);
  g_assert_true (thr_lane_view_get_top_lane (view) == scene_get_thread_row (scene, 200)->lane->parent);

  set_depth (scene, 105, 0);
  emit_drag (scene->lanes, scene_get_x (scene, 777), top + BAR_Y, 0, 0);
  g_assert_true (group->collapsed);
  g_assert_true (thr_lane_view_get_current (view) == group);
  g_assert_true (thr_lane_view_get_top_lane (view) == group);
}

static void
test_heading_covers_no_choice (void)
{
  g_autoptr (Scene) scene = scene_new_with_groups ();

  set_depth (scene, 200, 0);
  scene_show_thread (scene, 105, 0, 0);
  g_assert_cmpint (get_depth (scene, 105), >=, THR_GROUP_HEIGHT);

  set_depth (scene, 105, THR_GROUP_HEIGHT);
  scene_activate (scene, "previous-lane", NULL);
  g_assert_cmpint (get_depth (scene, 104), ==, THR_GROUP_HEIGHT);

  set_depth (scene, 104, -100);
  thr_graph_restore (scene->graph,
                     &(ThrWorkspace){ .top_lane = scene_get_thread_row (scene, 102)->lane->key });
  g_assert_cmpint (get_depth (scene, 102), ==, THR_GROUP_HEIGHT);
  g_assert_cmpstr (save_graph (scene->graph)->top_lane, ==, scene_get_thread_row (scene, 102)->lane->key);
}

static void
test_name_stays_in_sight (void)
{
  g_autoptr (Scene) scene = scene_new_with_groups ();
  ThrLane *lane = scene_get_thread_row (scene, 105)->lane;
  int top = thr_lane_model_get_rows (scene->model)->pinned_height + THR_GROUP_HEIGHT;

  thr_lane_model_set_height (scene->model, lane, 300);
  set_depth (scene, 105, -200);

  /* The pin is beside it. */
  emit_drag (scene->lanes, 12, top + lane->title_height / 2.0, 0, 0);
  g_assert_true (lane->pinned);
}

/* As when a workspace is opened, the view has no size yet. */
static void
restore_place (Scene *self, const ThrWorkspace *place)
{
  gtk_adjustment_set_value (get_adjustment (self), 0);
  gtk_widget_set_visible (self->lanes, FALSE);
  g_assert_cmpint (gtk_widget_get_height (self->lanes), ==, 0);
  thr_graph_restore (self->graph, place);
  gtk_widget_set_visible (self->lanes, TRUE);
  thr_test_wait_for_frame (self->lanes);
}

static void
test_place_is_restored (void)
{
  g_autoptr (Scene) scene = scene_new_with_groups ();
  ThrWorkspace *place;

  thr_lane_model_set_height (scene->model, scene_get_thread_row (scene, 103)->lane, 300);
  scene_show_thread (scene, 105, 5, 1005);
  set_depth (scene, 104, THR_GROUP_HEIGHT + 10);
  place = save_graph (scene->graph);
  restore_place (scene, place);
  g_assert_cmpint (get_depth (scene, 104), ==, THR_GROUP_HEIGHT);

  /* From a taller window. */
  place->top_lane = scene_get_thread_row (scene, 102)->lane->key;
  restore_place (scene, place);
  g_assert_cmpint (get_depth (scene, 105), ==, THR_GROUP_HEIGHT);

  /* The user had left the bar. */
  place->top_lane = scene_get_thread_row (scene, 110)->lane->key;
  restore_place (scene, place);
  g_assert_cmpint (get_depth (scene, 110), ==, THR_GROUP_HEIGHT);
}

int
main (int argc, char **argv)
{
  scene_init_tests (&argc, &argv);
  g_test_add_func ("/graph/selection-scrolls-through-cpus", test_selection_scrolls_through_cpus);
  g_test_add_func ("/graph/arrange-by-dragging", test_arrange_by_dragging);
  g_test_add_func ("/graph/many-threads", test_many_threads);
  g_test_add_func ("/graph/launch-is-pinned", test_launch_is_pinned);
  g_test_add_func ("/graph/heading-sticks", test_heading_sticks);
  g_test_add_func ("/graph/heading-covers-no-choice", test_heading_covers_no_choice);
  g_test_add_func ("/graph/name-stays-in-sight", test_name_stays_in_sight);
  g_test_add_func ("/graph/place-is-restored", test_place_is_restored);
  g_test_add_func ("/graph/names-are-resized", test_names_are_resized);
  g_test_add_func ("/graph/released-order-is-kept", test_released_order_is_kept);
  return g_test_run ();
}
