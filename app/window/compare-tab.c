/* Asks for the other file of a comparison, and brings the tab to the front. */

#include "app/window/compare-tab.h"

#include "app/window/file-chooser.h"
#include "ui/compare/compare-view.h"

#include <glib/gi18n.h>

/* Through the window's action, as it may have another page by now. */
static void
on_chosen (GtkWindow *window, const GSList *files)
{
  g_autofree char *uri = files != NULL ? g_file_get_uri (files->data) : NULL;

  if (uri != NULL)
    gtk_widget_activate_action (GTK_WIDGET (window), "win.compare-uri", "s", uri);
}

static void
choose_file (GtkWidget *view)
{
  thr_choose_trace (GTK_WINDOW (gtk_widget_get_root (view)), _ ("Compare With"), on_chosen);
}

static void
compare_uri (GtkWidget *view, GVariant *uri)
{
  g_autoptr (GFile) file = g_file_new_for_uri (g_variant_get_string (uri, NULL));

  thr_compare_view_load (THR_COMPARE_VIEW (view), file);
  gtk_stack_set_visible_child (GTK_STACK (gtk_widget_get_parent (view)), view);
}

void
thr_compare_tab_add (ThrTracePage *page)
{
  GActionMap *map = thr_trace_page_get_actions (page);
  g_autofree char *name = thr_open_files_describe (thr_trace_page_get_inputs (page)->files);
  g_autoptr (GSimpleAction) choose = g_simple_action_new ("compare", NULL);
  g_autoptr (GSimpleAction) load = g_simple_action_new ("compare-uri", G_VARIANT_TYPE_STRING);
  GtkWidget *view = thr_compare_view_new (thr_trace_page_get_document (page), name);

  thr_trace_page_add_tab (page, view, "compare", _ ("Compare"));
  thr_compare_view_add_actions (THR_COMPARE_VIEW (view), map);

  g_signal_connect_object (choose, "activate", G_CALLBACK (choose_file), view, G_CONNECT_SWAPPED);
  g_signal_connect_object (load, "activate", G_CALLBACK (compare_uri), view, G_CONNECT_SWAPPED);
  g_action_map_add_action (map, G_ACTION (choose));
  g_action_map_add_action (map, G_ACTION (load));
}
