/* Tests the dialogs that choose lanes and plot a field. */

#include "tests/support/test-trace.h"
#include "tests/ui/graph/scene.h"
#include "tests/ui/widgets.h"

#include <adwaita.h>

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
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (scene_story), NULL);

  scene_activate (scene, "lanes", NULL);
  thr_test_click (wait_for_dialog (scene), "CPU 1");
  g_assert_false (thr_lane_catalog_get_cpu_lane (scene->catalog, 1)->shown);
  g_assert_true (thr_lane_catalog_get_cpu_lane (scene->catalog, 0)->shown);
}

static void
test_plot_survives_reload (void)
{
  static const char key[] = "0/plot/level.value (side=right)";
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (scene_story), NULL);
  g_autoptr (Scene) reloaded = NULL;
  GtkWidget *dialog;

  scene_activate (scene, "plot-field", g_variant_new ("(us)", scene->trace->entries.type[5], "value"));
  dialog = wait_for_dialog (scene);
  adw_combo_row_set_selected (thr_test_find_widget (dialog, ADW_TYPE_COMBO_ROW), 1);
  g_assert_true (gtk_widget_is_focus (gtk_window_get_default_widget (GTK_WINDOW (dialog))));
  gtk_widget_activate (gtk_window_get_default_widget (GTK_WINDOW (dialog)));
  thr_test_wait_until (g_list_model_get_n_items (gtk_window_get_toplevels ()) == 1);
  thr_lane_model_set_pinned (scene->model, thr_lane_model_find (scene->model, key), TRUE);

  reloaded = scene_new (thr_test_trace_new (scene_story), save_graph (scene->graph));
  thr_test_wait_until (thr_lane_model_get_rows (reloaded->model)->n_pinned == 1);
  g_assert_cmpstr (thr_lane_model_get_rows (reloaded->model)->rows[0].lane->key, ==, key);
  g_assert_cmpuint (thr_lane_model_get_rows (reloaded->model)->n_rows, ==,
                    thr_lane_model_get_rows (scene->model)->n_rows);
}

static void
test_lanes_dialog_pins (void)
{
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (scene_story), NULL);
  ThrLane *lane = thr_lane_catalog_get_cpu_lane (scene->catalog, 1);
  GtkToggleButton *pin;
  GtkWidget *list, *row;

  thr_lane_model_set_shown (scene->model, lane, FALSE);
  scene_activate (scene, "lanes", NULL);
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

  scene_activate (scene, "plot-field", g_variant_new ("(us)", scene->trace->entries.type[0], "l"));
  g_assert_nonnull (thr_test_find_label (wait_for_dialog (scene), "i: l"));
  scene_activate (scene, "plot-field", g_variant_new ("(us)", scene->trace->entries.type[0], long_name));
  g_assert_nonnull (thr_test_find_label (wait_for_dialog (scene), cut_title));
}

int
main (int argc, char **argv)
{
  scene_init_tests (&argc, &argv);
  g_test_add_func ("/graph/lanes-dialog", test_lanes_dialog);
  g_test_add_func ("/graph/plot-survives-reload", test_plot_survives_reload);
  g_test_add_func ("/graph/lanes-dialog-pins", test_lanes_dialog_pins);
  g_test_add_func ("/graph/plot-title", test_plot_title);
  return g_test_run ();
}
