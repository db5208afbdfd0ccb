/* What is left of a context menu after it has closed. */

#include "tests/ui/widgets.h"
#include "ui/widgets/menus.h"
#include "ui/widgets/widgets.h"

static void
show_and_close (GMenu *menu, GtkWidget *box)
{
  gpointer popover;

  thr_menu_popup_at (G_MENU_MODEL (menu), box, 1, 1);
  popover = gtk_widget_get_last_child (box);
  g_object_add_weak_pointer (popover, &popover);
  gtk_popover_popdown (popover);
  thr_test_wait_until (popover == NULL);
}

static int
count_items_when_idle (GMenu *menu)
{
  while (g_main_context_pending (NULL))
    g_main_context_iteration (NULL, FALSE);
  return g_menu_model_get_n_items (G_MENU_MODEL (menu));
}

static void
test_sections_last_as_long_as_their_menu (void)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWindow *window = g_object_new (GTK_TYPE_WINDOW, "child", box, NULL);
  g_autoptr (GMenu) section = g_menu_new ();
  g_autoptr (GMenu) submenu = g_menu_new ();
  GMenu *menu = g_menu_new ();

  g_menu_append (submenu, "Item", "win.item");
  g_menu_append_submenu (section, "Submenu", G_MENU_MODEL (submenu));
  g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
  thr_window_prevent_leaks (window);
  gtk_window_present (window);
  thr_test_wait_for_frame (box);

  show_and_close (menu, box);
  show_and_close (menu, box);
  g_assert_cmpint (count_items_when_idle (section), ==, 1);
  g_assert_cmpint (count_items_when_idle (submenu), ==, 1);

  g_object_unref (menu);
  g_assert_cmpint (count_items_when_idle (section), ==, 0);
  g_assert_cmpint (count_items_when_idle (submenu), ==, 0);
  gtk_window_destroy (window);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  gtk_init ();
  g_test_add_func ("/menus/sections-last-as-long-as-their-menu", test_sections_last_as_long_as_their_menu);
  return g_test_run ();
}
