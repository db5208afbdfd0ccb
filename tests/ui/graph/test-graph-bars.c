/* Tests choosing bars and samples in the graph, and what it says of them. */

#include "tests/support/test-trace.h"
#include "tests/ui/graph/scene.h"
#include "tests/ui/widgets.h"
#include "ui/details/bar-details.h"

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
  scene_activate (self, action, NULL);
  g_assert_nonnull (thr_view_state_get_bar (self->state));
  g_assert_cmpstr (thr_view_state_get_bar (self->state)->title, ==, title);
}

static void
test_keys_reach_slices (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (app), NULL);

  thr_view_state_show_task (scene->state, scene_find_task (scene, 7), 1000);
  assert_bar (scene, "next-lane-row", "outer");
  assert_bar (scene, "next-lane-row", "inner");
  assert_bar (scene, "next-lane-row", "inner");
  assert_bar (scene, "previous-lane-row", "outer");
  assert_bar (scene, "next-bar", "later");
  assert_bar (scene, "next-bar", "later");
  assert_bar (scene, "previous-bar", "outer");

  scene_activate (scene, "zoom-to-selection", NULL);
  scene_assert_range (scene, 1500, 6500);
  scene_activate (scene, "zoom-to-selection", NULL);
  scene_assert_range (scene, 1000, 9001);
}

static void
test_keys_reach_samples (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (app), NULL);
  ThrLane *lane = thr_lane_catalog_get_frequency_lane (scene->catalog, 0);

  scene_activate (scene, "pin-cpu", g_variant_new_uint32 (0));
  g_assert_true (lane->pinned);

  thr_view_state_select (scene->state, 0);
  thr_view_state_show_place (scene->state, &(ThrPlace){ .task = THR_TASK_NONE,
                                                        .counter = thr_tracks_find_cpu_counter (
                                                            thr_document_get_tracks (scene->document), 0,
                                                            THR_COUNTER_CPU_FREQUENCY) });
  scene_activate (scene, "next-bar", NULL);
  g_assert_cmpint (scene_get_selected_time (scene), ==, 4000);
  scene_activate (scene, "previous-bar", NULL);
  g_assert_cmpint (scene_get_selected_time (scene), ==, 1000);
}

static void
test_focus_names_the_selection (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (scene_story), NULL);
  GtkWindow *window = GTK_WINDOW (scene->window);

  gtk_widget_grab_focus (scene->lanes);
  scene_activate (scene, "next-lane", NULL);
  scene_activate (scene, "next-lane", NULL);
  gtk_test_accessible_assert_property (gtk_window_get_focus (window), GTK_ACCESSIBLE_PROPERTY_LABEL, "CPU 0");

  thr_view_state_show_task (scene->state, scene_find_task (scene, 8), 1500);
  gtk_test_accessible_assert_property (
      gtk_window_get_focus (window), GTK_ACCESSIBLE_PROPERTY_LABEL,
      "sleeper 8: Running on CPU 1, sleeper 8, Duration 1.000 µs, Start 0.000001000, End 0.000002000");

  scene_activate (scene, "remove-lane", NULL);
  g_assert_true (gtk_widget_is_ancestor (gtk_window_get_focus (window), GTK_WIDGET (scene->graph)));
}

static void
test_slice_borrows_its_lane (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (app), NULL);
  ThrLane *thread = scene_get_thread_row (scene, 7)->lane;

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
  g_autoptr (ThrHit) spent = thr_hit_new (NULL, THR_UNIT_NANOSECONDS);

  scene_show_thread (scene, 7, 2000, 6000);
  thr_bar_describe (thr_document_get_tracks (scene->document), thr_view_state_get_bar (scene->state), spent);
  for (guint i = 0; i < spent->facts->len; i++)
    g_string_append_printf (text, "%s %s|", g_array_index (spent->facts, ThrHitFact, i).label,
                            g_array_index (spent->facts, ThrHitFact, i).value);
  g_assert_cmpstr (text->str, ==,
                   "Running 2.000 µs (50%)|Sleeping 2.000 µs (50%)|On CPU 0|Mean frequency 1.5 GHz|"
                   "Self time 3.900 µs|Children 1| inner (100 ns)|");
}

static void
test_place_waits_for_lanes (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (app), NULL);
  g_autoptr (ThrVisibility) visibility = thr_visibility_new (scene->trace, NULL, NULL, NULL);
  g_autoptr (ThrDocument) document = thr_document_new (visibility);
  g_autoptr (ThrViewState) state = thr_view_state_new (document);
  g_autoptr (ThrGraph) graph = THR_GRAPH (g_object_ref_sink (thr_graph_new (document, state)));
  ThrLane *thread = scene_get_thread_row (scene, 7)->lane;
  ThrWorkspace *place;

  scene_show_thread (scene, 7, 2500, 2600);
  place = save_graph (scene->graph);
  g_assert_cmpstr (place->top_lane, ==, "0/group/cpus");

  place->top_lane = thread->key;
  thr_graph_restore (graph, place);
  g_assert_cmpstr (save_graph (graph)->selected_bar.lane, ==, thread->key);

  thr_document_build_tracks (document);
  thr_test_wait_until (thr_document_get_tracks (document) != NULL);
  g_assert_cmpstr (thr_view_state_get_bar (state)->title, ==, "inner");
  g_assert_cmpstr (save_graph (graph)->top_lane, ==, thread->key);
}

int
main (int argc, char **argv)
{
  scene_init_tests (&argc, &argv);
  g_test_add_func ("/graph/keys-reach-slices", test_keys_reach_slices);
  g_test_add_func ("/graph/keys-reach-samples", test_keys_reach_samples);
  g_test_add_func ("/graph/focus-names-the-selection", test_focus_names_the_selection);
  g_test_add_func ("/graph/slice-borrows-its-lane", test_slice_borrows_its_lane);
  g_test_add_func ("/graph/time-spent", test_time_spent);
  g_test_add_func ("/graph/place-waits-for-lanes", test_place_waits_for_lanes);
  return g_test_run ();
}
