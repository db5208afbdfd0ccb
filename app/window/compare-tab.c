/* Asks for the other file of a comparison, and brings the tab to the front. */

#include "app/window/compare-tab.h"

#include "ui/compare/compare-view.h"
#include "ui/file-chooser.h"

#include <glib/gi18n.h>

#define TAB_NAME "compare"

/* For the window, as it may have another page by the time a file is chosen. */
static void
choose_file (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  thr_choose_file_for_action (GTK_WIDGET (gtk_widget_get_root (page)), _ ("Compare With"), "win.compare-uri");
}

static void
compare_uri (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  g_autoptr (GFile) file = g_file_new_for_uri (g_variant_get_string (parameter, NULL));

  thr_compare_view_load (THR_COMPARE_VIEW (thr_tab_pane_find (thr_trace_page_get_tabs (page), TAB_NAME)),
                         file);
  thr_tab_pane_show (thr_trace_page_get_tabs (page), TAB_NAME);
}

void
thr_compare_tab_add (ThrTracePage *page)
{
  static const GActionEntry actions[] = { { "compare", choose_file }, { "compare-uri", compare_uri, "s" } };
  g_autofree char *name = thr_open_files_describe (thr_trace_page_get_inputs (page)->files);
  GtkWidget *view = thr_compare_view_new (thr_trace_page_get_document (page), name);

  /* Translators: the name of a tab. */
  thr_tab_pane_add (thr_trace_page_get_tabs (page), view, TAB_NAME, _ ("Compare"));
  thr_trace_page_add_actions (page, actions, G_N_ELEMENTS (actions));
  thr_compare_view_add_actions (THR_COMPARE_VIEW (view), thr_trace_page_get_actions (page));
}

void
thr_compare_tab_inherit (ThrTracePage *page, ThrTracePage *earlier)
{
  GtkWidget *view = thr_tab_pane_find (thr_trace_page_get_tabs (page), TAB_NAME);
  GtkWidget *earlier_view = thr_tab_pane_find (thr_trace_page_get_tabs (earlier), TAB_NAME);

  if (view != NULL && earlier_view != NULL)
    thr_compare_view_inherit (THR_COMPARE_VIEW (view), THR_COMPARE_VIEW (earlier_view));
}
