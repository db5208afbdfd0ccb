/* The area that the real window paints in a lane is the lane's load, at any zoom. */

#include "tests/support/scratch.h"
#include "tests/ui/widgets.h"
#include "tests/window/harness.h"
#include "ui/graph/graph.h"
#include "ui/graph/lane-view.h"

#define PERIOD 1000 /* µs */
#define N_PERIODS 20000
#define MICROSECOND G_GINT64_CONSTANT (1000)
#define TOLERANCE 0.03

/* CPU i runs thread WORKER + 4 * i for this share of each period, and then NOISE + 4 * i for half the rest.
 */
static const double loads[] = { 0.05, 0.5, 0.9 };
#define WORKER 100
#define NOISE 200

static void
add_switch (GString *text, int time, guint cpu, int prev, int next)
{
  const char *names[] = { "swapper", "worker", "noise" };

  g_string_append_printf (
      text,
      "%s-%d [%03u] d..2. %d.%06d: sched_switch: prev_comm=%s prev_pid=%d prev_prio=120 prev_state=S ==> next_comm=%s next_pid=%d next_prio=120\n",
      names[prev / 100], prev, cpu, 1 + time / 1000000, time % 1000000, names[prev / 100], prev,
      names[next / 100], next);
}

static ThrWindow *
open_loads (void)
{
  g_autoptr (GString) text = g_string_new ("# tracer: nop\n");
  g_autofree char *path = g_build_filename (thr_test_get_scratch_folder (), "loads.txt", NULL);

  for (guint cpu = 0; cpu < G_N_ELEMENTS (loads); cpu++)
    for (int time = 0; time < N_PERIODS * PERIOD; time += PERIOD)
      {
        int busy = (int) (loads[cpu] * PERIOD), worker = WORKER + 4 * (int) cpu,
            noise = NOISE + 4 * (int) cpu;

        add_switch (text, time, cpu, 0, worker);
        add_switch (text, time + busy, cpu, worker, noise);
        add_switch (text, time + busy + (PERIOD - busy) / 2, cpu, noise, 0);
      }
  g_assert_true (g_file_set_contents (path, text->str, -1, NULL));
  return thr_test_window_new (path);
}

static int
get_chroma (ThrColour colour)
{
  int red = (int) (colour >> 16 & 0xff), green = (int) (colour >> 8 & 0xff), blue = (int) (colour & 0xff);

  return MAX (red, MAX (green, blue)) - MIN (red, MIN (green, blue));
}

/* From 0 to 1: how nearly @pixel is @colour laid over white, at any strength. */
static double
get_likeness (ThrColour pixel, ThrColour colour)
{
  double product = 0, pixel_square = 0, colour_square = 0;

  for (guint shift = 0; shift < 24; shift += 8)
    {
      double a = 0xff - (pixel >> shift & 0xff), b = 0xff - (colour >> shift & 0xff);

      product += a * b;
      pixel_square += a * a;
      colour_square += b * b;
    }
  return product * product / (pixel_square * colour_square);
}

/* The share of the first strip of @lane that has colour, where a pixel of either of the two counts as one.
 * Idle and hidden time are grey. Bars are too narrow for labels at these zooms. */
static double
measure_paint (ThrWindow *window, const ThrLane *lane, ThrColour colour, ThrColour other)
{
  GtkWidget *graph = thr_trace_page_get_graph (thr_window_get_page (window));
  GtkWidget *view = thr_test_find_widget (graph, THR_TYPE_LANE_VIEW);
  const ThrLaneRow *row =
      thr_lane_model_get_row (thr_lane_catalog_get_model (thr_graph_get_catalog (THR_GRAPH (graph))), lane);
  ThrTimeAxis axis =
      thr_time_axis_for_view (thr_test_window_get_view_state (window), gtk_widget_get_width (view));
  g_autoptr (GBytes) image = thr_test_capture (view);
  const guint32 *pixels = g_bytes_get_data (image, NULL);
  double sum = 0;
  ThrStrip strip;

  g_assert_true (thr_lane_get_strip (lane, row->height, 0, &strip));
  g_assert_cmpint (row->y + row->height, <=, gtk_widget_get_height (view));
  for (int y = row->y + strip.top; y < row->y + strip.top + strip.height; y++)
    for (int x = axis.left; x < axis.left + axis.width; x++)
      {
        ThrColour pixel = pixels[y * gtk_widget_get_width (view) + x];
        int chroma = get_chroma (pixel);

        if (chroma > get_chroma (thr_palette_get ()->hidden) + 2)
          sum += MIN (
              (double) chroma
                  / get_chroma (get_likeness (pixel, colour) >= get_likeness (pixel, other) ? colour : other),
              1);
      }
  return sum / (axis.width * strip.height);
}

static void
check_zooms (ThrWindow *window, gboolean is_noise_hidden)
{
  const ThrTrace *trace = thr_document_get_trace (thr_test_window_get_document (window));
  ThrLaneCatalog *catalog =
      thr_graph_get_catalog (THR_GRAPH (thr_trace_page_get_graph (thr_window_get_page (window))));
  const ThrPalette *palette = thr_palette_get ();
  const int zooms[] = { N_PERIODS - 1, 5000, 1300, 400, 120, 50 }; /* periods on screen */

  for (guint zoom = 0; zoom < G_N_ELEMENTS (zooms); zoom++)
    {
      thr_view_state_set_range (thr_test_window_get_view_state (window), trace->start,
                                trace->start + zooms[zoom] * MICROSECOND * PERIOD);
      thr_test_window_settle (window);
      for (guint cpu = 0; cpu < G_N_ELEMENTS (loads); cpu++)
        {
          ThrTaskId task =
              thr_trace_find_task (trace, trace->sources->pdata[0], WORKER + 4 * (int) cpu, trace->end);
          ThrTaskId noise =
              thr_trace_find_task (trace, trace->sources->pdata[0], NOISE + 4 * (int) cpu, trace->end);
          ThrColour colour = thr_palette_get_tint (palette, trace->tasks[task].tint);
          double on_cpu = measure_paint (window, thr_lane_catalog_get_cpu_lane (catalog, cpu), colour,
                                         thr_palette_get_tint (palette, trace->tasks[noise].tint));
          double on_thread = measure_paint (window, thr_lane_catalog_get_thread_lane (catalog, task),
                                            palette->running, palette->running);

          g_test_message ("%d periods at %.2f: %.3f on the CPU, %.3f on the thread", zooms[zoom], loads[cpu],
                          on_cpu, on_thread);
          g_assert_cmpfloat_with_epsilon (on_cpu, is_noise_hidden ? loads[cpu] : (1 + loads[cpu]) / 2,
                                          TOLERANCE);
          g_assert_cmpfloat_with_epsilon (on_thread, loads[cpu], TOLERANCE);
        }
    }
}

static void
test_area_is_load (void)
{
  ThrWindow *window = open_loads ();
  const ThrTrace *trace = thr_document_get_trace (thr_test_window_get_document (window));

  check_zooms (window, FALSE);
  for (guint cpu = 0; cpu < G_N_ELEMENTS (loads); cpu++)
    thr_test_window_activate (
        window, "hide", "(uu)", THR_RULE_TASK,
        thr_trace_find_task (trace, trace->sources->pdata[0], NOISE + 4 * (int) cpu, trace->end));
  check_zooms (window, TRUE);
}

int
main (int argc, char **argv)
{
  thr_test_window_init (&argc, &argv);
  g_test_add_func ("/window/picture/area-is-load", test_area_is_load);
  return thr_test_window_run ();
}
