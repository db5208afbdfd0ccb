/* The real window on a Wayland compositor, at the scale that run-on-weston gave it. */

#include "tests/window/harness.h"
#include "ui/graph/graph.h"

static ThrWindow *
open_sample (void)
{
  return thr_test_window_new (thr_test_get_data_path ("../../data/sample/sample.dat"));
}

static guint
count_colours (GtkWidget *widget)
{
  g_autoptr (GBytes) picture = thr_test_capture (widget);
  g_autoptr (GHashTable) colours = g_hash_table_new (NULL, NULL);
  gsize size;
  const guint32 *pixels = g_bytes_get_data (picture, &size);

  for (gsize i = 0; i < size / sizeof *pixels; i++)
    g_hash_table_add (colours, GUINT_TO_POINTER (pixels[i]));
  return g_hash_table_size (colours);
}

static void
test_draws_at_the_scale (void)
{
  GtkWidget *window = GTK_WIDGET (open_sample ());
  GtkWidget *graph = thr_test_find_widget (window, THR_TYPE_GRAPH);
  int scale = (int) g_ascii_strtoll (g_getenv ("THRESHER_TEST_SCALE"), NULL, 10);

  g_assert_cmpstr (G_OBJECT_TYPE_NAME (gtk_widget_get_display (window)), ==, "GdkWaylandDisplay");

  /* The compositor tells it only once the window is on an output. */
  thr_test_wait_until (gtk_widget_get_scale_factor (graph) == scale);
  g_assert_cmpuint (count_colours (graph), >, 100);
}

static void
test_tabs (void)
{
  static const char *const tabs[][2] = { { "latency", "* wake-ups" }, { "statistics", "sensor-poll" } };
  ThrWindow *window = open_sample ();

  for (gsize i = 0; i < G_N_ELEMENTS (tabs); i++)
    {
      thr_tab_pane_show (thr_test_window_get_tabs (window), tabs[i][0]);
      thr_test_wait_until (thr_test_window_shows (window, tabs[i][1]));
      thr_test_window_settle (window);
    }
}

static void
test_follows_the_compositor (void)
{
  ThrWindow *window = open_sample ();
  GtkWidget *graph = thr_test_find_widget (GTK_WIDGET (window), THR_TYPE_GRAPH);

  gtk_window_fullscreen (GTK_WINDOW (window));
  thr_test_wait_until (gtk_window_is_fullscreen (GTK_WINDOW (window)));
  thr_test_window_settle (window);
  g_assert_cmpint (gtk_widget_get_width (graph), ==, 1440);
  g_assert_cmpint (gtk_widget_get_height (GTK_WIDGET (window)), ==, 900);
}

int
main (int argc, char **argv)
{
  thr_test_window_init (&argc, &argv);
  g_test_add_func ("/wayland/draws-at-the-scale", test_draws_at_the_scale);
  g_test_add_func ("/wayland/tabs", test_tabs);
  g_test_add_func ("/wayland/follows-the-compositor", test_follows_the_compositor);
  return thr_test_window_run ();
}
