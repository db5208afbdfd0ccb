/* Tests the graph in a window: zooming, clicking and what it draws. */

#include "tests/support/test-trace.h"
#include "tests/ui/graph/scene.h"
#include "tests/ui/widgets.h"
#include "ui/graph/lane-view.h"
#include "ui/graph/lanes/lanes.h"
#include "ui/graph/overview.h"
#include "ui/graph/ruler.h"

#include <cairo-svg.h>

#define TICK_Y (THR_GROUP_HEIGHT + 2)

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

static ThrTime
get_marker (Scene *self, ThrTimeMarker marker)
{
  ThrTime time;

  g_assert_true (thr_view_state_get_time_marker (self->state, marker, &time));
  return time;
}

static void
test_zoom_and_pan (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (scene_story), NULL);

  emit_drag (thr_test_find_widget (scene->window, THR_TYPE_RULER), scene_get_x (scene, 4000), 10, -200, 0);
  scene_assert_range (scene, 2000, 4000);
  emit_drag (scene->lanes, 800, RUN_Y, -500, 0);
  scene_assert_range (scene, 3000, 5000);
  emit_drag (thr_test_find_widget (scene->window, THR_TYPE_OVERVIEW), THR_DEFAULT_NAME_WIDTH + 300, 10, 5000,
             0);
  scene_assert_range (scene, 9000, 11000);
  scene_activate (scene, "pan-left", NULL);
  scene_assert_range (scene, 8750, 10750);
  scene_activate (scene, "zoom-fit", NULL);
  scene_assert_range (scene, 1000, 11000);
}

static void
test_zoom_to_nanoseconds (void)
{
  g_autoptr (ThrLoader) loader = thr_loader_new ();
  g_autoptr (Scene) scene = NULL;
  ThrTime offset = (G_GINT64_CONSTANT (1) << 61) + 1, from, to;

  thr_test_trace_add_to_loader (loader, scene_story, offset);
  scene = scene_new (thr_loader_run (loader, NULL, NULL), NULL);
  hover (scene, scene_get_x (scene, offset + 3000), TICK_Y);
  for (guint i = 0; i < 30; i++)
    scene_activate (scene, "zoom-in", NULL);

  thr_view_state_get_range (scene->state, &from, &to);
  g_assert_cmpint (to - from, ==, 10);
  g_assert_true (from <= offset + 3000 && offset + 3000 < to);
  emit_drag (scene->lanes, scene_get_x (scene, offset + 3000), TICK_Y, 0, 0);
  g_assert_cmpint (scene_get_selected_time (scene), ==, offset + 3000);
}

static void
test_click_selects_nearest_listed (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (scene_story), NULL);

  emit_drag (scene->lanes, scene_get_x (scene, 4400), RUN_Y, 0, 0);
  g_assert_cmpint (scene_get_selected_time (scene), ==, 4500);

  hide (scene, THR_RULE_EVENT,
        thr_trace_get_entry_type_id (scene->trace, thr_view_state_get_selected (scene->state)),
        THR_VISIBLE_ALL);
  emit_drag (scene->lanes, scene_get_x (scene, 4400), RUN_Y, 0, 0);
  g_assert_cmpint (scene_get_selected_time (scene), ==, 3000);
}

static void
test_wait_names_its_waker (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (scene_story), NULL);
  const ThrHit *span;

  emit_drag (scene->lanes, scene_get_x (scene, 4000), scene_get_thread_row (scene, 8)->y + BAR_Y, 0, 0);
  span = thr_view_state_get_bar (scene->state);
  g_assert_cmpstr (span->title, ==, "Runnable");
  g_assert_cmpuint (span->waker, ==, scene_find_task (scene, 7));

  scene_activate (scene, "mark-selection", NULL);
  g_assert_cmpint (get_marker (scene, THR_TIME_MARKER_A), ==, 3000);
  g_assert_cmpint (get_marker (scene, THR_TIME_MARKER_B), ==, 5000);

  scene_activate (scene, "next-bar", NULL);
  g_assert_cmpstr (thr_view_state_get_bar (scene->state)->title, ==, "Running on CPU 1");
  thr_view_state_select (scene->state, 0);
  g_assert_null (thr_view_state_get_bar (scene->state));
}

static void
test_markers_snap (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (scene_story), NULL);

  hover (scene, scene_get_x (scene, 3000) + 2, TICK_Y);
  scene_activate (scene, "set-marker-b", NULL);
  g_assert_cmpint (get_marker (scene, THR_TIME_MARKER_B), ==, 3000);

  emit_drag (scene->lanes, scene_get_x (scene, 3000), RUN_Y, 102, 0);
  g_assert_cmpint (get_marker (scene, THR_TIME_MARKER_B), ==, 4000);
  emit_drag (thr_test_find_widget (scene->window, THR_TYPE_RULER), scene_get_x (scene, 4000), 10, 250, 0);
  g_assert_cmpint (get_marker (scene, THR_TIME_MARKER_B), ==, 6500);
}

static void
test_rules_change_pixels (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (scene_story), NULL);
  const ThrPalette *palette = thr_palette_get ();
  ThrTaskId task = scene_find_task (scene, 7);
  ThrColour colour = thr_palette_get_tint (palette, scene->trace->tasks[task].tint);
  int thread_y = scene_get_thread_row (scene, 7)->y + BAR_Y;

  g_assert_cmphex (
      scene_get_pixel (scene, 4500, TICK_Y), ==,
      thr_palette_get_type_colour (palette, thr_trace_find_type (scene->trace, 0, "test/level")));
  hide (scene, THR_RULE_TASK, task, THR_VISIBLE_TEXT);
  g_assert_cmphex (scene_get_pixel (scene, 9500, RUN_Y), ==, colour);
  g_assert_cmphex (scene_get_pixel (scene, 9500, thread_y), ==, palette->running);

  hide (scene, THR_RULE_TASK, task, THR_VISIBLE_TICK);
  g_assert_cmphex (scene_get_pixel (scene, 4500, TICK_Y), ==, palette->background);
  g_assert_cmphex (scene_get_pixel (scene, 9500, RUN_Y), ==, palette->hidden);
  g_assert_null (scene_get_thread_row (scene, 7));
}

static void
assert_summary (const ThrLane *group, const char *expected)
{
  g_autofree char *summary = thr_lane_summarize_group (group);

  g_assert_cmpstr (summary, ==, expected);
}

static void
test_hidden_lanes_give_way (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (scene_story), NULL);
  ThrLane *cpu = thr_lane_catalog_get_cpu_lane (scene->catalog, 0),
          *process = scene_get_thread_row (scene, 7)->lane->parent;
  const ThrRows *rows;

  hide (scene, THR_RULE_CPU, 0, THR_VISIBLE_ALL);
  hide (scene, THR_RULE_TASK, scene_find_task (scene, 7), THR_VISIBLE_TICK);
  rows = thr_lane_model_get_rows (scene->model);
  g_assert_null (thr_lane_model_get_row (scene->model, cpu));
  assert_summary (cpu->parent, "1 hidden by a rule");
  g_assert_true (rows->rows[rows->n_rows - 1].lane == process);

  thr_document_undo (scene->document);
  thr_test_wait_until (scene_get_thread_row (scene, 7) != NULL);
  assert_summary (process, NULL);
}

static void
test_hovering_lights_a_task (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (scene_story), NULL);
  const ThrLaneRow *cpu =
      thr_lane_model_get_row (scene->model, thr_lane_catalog_get_cpu_lane (scene->catalog, 1));
  int top = cpu->y + 6;

  g_assert_cmphex (scene_get_pixel (scene, 7000, top), !=, thr_palette_get ()->text);
  hover (scene, 60, scene_get_thread_row (scene, 8)->y + BAR_Y);
  g_assert_cmphex (scene_get_pixel (scene, 7000, top), ==, thr_palette_get ()->text);
  g_assert_cmphex (scene_get_pixel (scene, 1500, top), ==, thr_palette_get ()->text);
  g_assert_cmphex (scene_get_pixel (scene, 3500, top), !=, thr_palette_get ()->text);
}

static void
test_event_lane (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (scene_story), NULL);
  const ThrEventType *type = thr_trace_find_type (scene->trace, 0, "test/level");
  ThrLane *lane = thr_lane_catalog_get_event_lane (scene->catalog, type->id);
  int y;

  scene_activate (scene, "add-event-lane", g_variant_new_uint32 (type->id));
  thr_test_wait_until (thr_event_lane_get_serial (lane) != 0);
  y = thr_lane_model_get_row (scene->model, lane)->y + 8;
  g_assert_cmphex (scene_get_pixel (scene, 4500, y), ==,
                   thr_palette_get_type_colour (thr_palette_get (), type));
  emit_drag (scene->lanes, scene_get_x (scene, 4000) + 2, y, 0, 0);
  g_assert_cmpint (scene_get_selected_time (scene), ==, 4000);
  scene_activate (scene, "next-bar", NULL);
  g_assert_cmpint (scene_get_selected_time (scene), ==, 4500);
}

static void
test_hidden_interrupts_and_flags (void)
{
  g_autoptr (Scene) scene = scene_new (
      thr_test_trace_new ("0 0 0 sched_switch prev_state=R next_pid=7\n"
                          "100 0 7 irq/irq_handler_entry irq=1 name=a\n120 0 7 irq/irq_handler_exit irq=1\n"
                          "500 0 7 print buf=hello\n999 0 7 a\n"),
      NULL);
  const ThrPalette *palette = thr_palette_get ();
  int irq_y = THR_GROUP_HEIGHT + 22, flag_y = scene_get_thread_row (scene, 7)->y + 30;

  g_assert_cmphex (scene_get_pixel (scene, 110, irq_y), ==, palette->irq);
  g_assert_cmphex (scene_get_pixel (scene, 500, flag_y), ==, palette->flag);
  hide (scene, THR_RULE_EVENT, thr_trace_get_entry_type_id (scene->trace, 1), THR_VISIBLE_ALL);
  hide (scene, THR_RULE_EVENT, thr_trace_get_entry_type_id (scene->trace, 3), THR_VISIBLE_ALL);
  g_assert_cmphex (scene_get_pixel (scene, 110, irq_y), ==, palette->background);
  g_assert_cmphex (scene_get_pixel (scene, 500, flag_y), !=, palette->flag);
}

static void
test_ticks_without_switches (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new ("0 0 7 a\n500 0 8 a\n999 0 7 a\n"), NULL);
  const ThrPalette *palette = thr_palette_get ();

  g_assert_cmphex (scene_get_pixel (scene, 500, RUN_Y + 5), ==,
                   thr_palette_get_tint (palette, scene->trace->tasks[scene_find_task (scene, 8)].tint));
  g_assert_cmphex (scene_get_pixel (scene, 750, RUN_Y + 5), ==, palette->background);
}

static void
test_calls_of_unknown_thread (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new ("0 0 -1 funcgraph_entry func=f depth=0\n"
                                                           "999 0 -1 funcgraph_exit func=f depth=0\n"),
                                       NULL);

  thr_lane_view_select_at (THR_LANE_VIEW (scene->lanes),
                           thr_lane_model_find (scene->model, "0/cpu/0/function"), 500);
  g_assert_cmpstr (thr_view_state_get_bar (scene->state)->title, ==, "f");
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
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (scene_story), NULL);
  g_autoptr (GString) svg = g_string_new (NULL);
  cairo_surface_t *surface;
  int width, height;
  cairo_t *cr;

  thr_view_state_show_task (scene->state, scene_find_task (scene, 8), 4000);
  scene_activate (scene, "mark-selection", NULL);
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
          emit_drag (scene->lanes, x, y, 0, 0);
          scene_activate (scene, commands[g_rand_int_range (random, 0, G_N_ELEMENTS (commands))], NULL);
          thr_test_wait_for_frame (scene->lanes);
          selected = thr_view_state_get_selected (scene->state);
          g_assert_true (selected == THR_ENTRY_NONE || selected < scene->trace->entries.length);
        }
    }
}

int
main (int argc, char **argv)
{
  scene_init_tests (&argc, &argv);
  g_test_add_func ("/graph/zoom-and-pan", test_zoom_and_pan);
  g_test_add_func ("/graph/zoom-to-nanoseconds", test_zoom_to_nanoseconds);
  g_test_add_func ("/graph/click-selects-nearest-listed", test_click_selects_nearest_listed);
  g_test_add_func ("/graph/wait-names-its-waker", test_wait_names_its_waker);
  g_test_add_func ("/graph/markers-snap", test_markers_snap);
  g_test_add_func ("/graph/rules-change-pixels", test_rules_change_pixels);
  g_test_add_func ("/graph/ticks-without-switches", test_ticks_without_switches);
  g_test_add_func ("/graph/calls-of-unknown-thread", test_calls_of_unknown_thread);
  g_test_add_func ("/graph/export-is-vector", test_export_is_vector);
  g_test_add_func ("/graph/random-use", test_random_use);
  g_test_add_func ("/graph/hidden-lanes-give-way", test_hidden_lanes_give_way);
  g_test_add_func ("/graph/hovering-lights-a-task", test_hovering_lights_a_task);
  g_test_add_func ("/graph/event-lane", test_event_lane);
  g_test_add_func ("/graph/hidden-interrupts-and-flags", test_hidden_interrupts_and_flags);
  return g_test_run ();
}
