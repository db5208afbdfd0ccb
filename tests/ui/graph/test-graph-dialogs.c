/* Tests the dialog that plots a field. */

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
test_plot_survives_reload (void)
{
  static const char key[] = "0/plot/level.value (side=right)";
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new (scene_story), NULL);
  g_autoptr (Scene) reloaded = NULL;
  GtkWidget *dialog;

  scene_activate (scene, "plot-field",
                  g_variant_new ("(us)", thr_trace_get_entry_type_id (scene->trace, 5), "value"));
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

/* GTK's warning about a label's sizes would end the test. */
static void
test_plot_title (void)
{
  g_autofree char *long_name = g_strnfill (5000, 'x');
  g_autofree char *cut_title = g_strdup_printf ("i: %.80s…", long_name);
  g_autoptr (Scene) scene = scene_new (thr_test_trace_new ("0 0 7 i l=1\n9 0 7 i l=2\n"), NULL);

  scene_activate (scene, "plot-field",
                  g_variant_new ("(us)", thr_trace_get_entry_type_id (scene->trace, 0), "l"));
  g_assert_nonnull (thr_test_find_label (wait_for_dialog (scene), "i: l"));
  scene_activate (scene, "plot-field",
                  g_variant_new ("(us)", thr_trace_get_entry_type_id (scene->trace, 0), long_name));
  g_assert_nonnull (thr_test_find_label (wait_for_dialog (scene), cut_title));
}

int
main (int argc, char **argv)
{
  scene_init_tests (&argc, &argv);
  g_test_add_func ("/graph/plot-survives-reload", test_plot_survives_reload);
  g_test_add_func ("/graph/plot-title", test_plot_title);
  return g_test_run ();
}
