/* Takes popovers and their models away again after use. */

#include "ui/widgets/menus.h"

#include "ui/signals.h"
#include "ui/widgets/short-text.h"

/* Makes labels and items. */

#define MAX_LABEL_BYTES 60

char *
thr_menu_label_new (const char *text)
{
  g_autofree char *shortened = thr_short_text_new (text, MAX_LABEL_BYTES);
  GString *label = g_string_new (shortened);

  g_string_replace (label, "_", "__", 0);
  return g_string_free (label, FALSE);
}

void
thr_menu_append_target (GMenu *menu, const char *label, const char *action, const char *format, ...)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);
  va_list arguments;

  va_start (arguments, format);
  g_menu_item_set_action_and_target_value (item, action, g_variant_new_va (format, NULL, &arguments));
  va_end (arguments);
  g_menu_append_item (menu, item);
}

#define WATCHED_KEY "thr-is-watched"

/* Adds the sections and submenus of @menu, at any depth. */
static void
collect_parts (GMenuModel *menu, GPtrArray *parts)
{
  for (int i = 0; i < g_menu_model_get_n_items (menu); i++)
    {
      g_autoptr (GMenuLinkIter) links = g_menu_model_iterate_item_links (menu, i);
      GMenuModel *part;

      while (g_menu_link_iter_get_next (links, NULL, &part))
        {
          g_ptr_array_add (parts, part);
          collect_parts (part, parts);
        }
    }
}

static void
empty_parts (gpointer data)
{
  g_autoptr (GPtrArray) parts = data;

  for (guint i = 0; i < parts->len; i++)
    g_menu_remove_all (parts->pdata[i]);
}

/* Not at once, as the popover that shows them may be half destroyed. */
static void
on_menu_gone (gpointer data, GObject *menu)
{
  GPtrArray *parts = g_ptr_array_new_with_free_func (g_object_unref);

  collect_parts (G_MENU_MODEL (menu), parts);
  g_idle_add_once (empty_parts, parts);
}

void
thr_menu_prevent_leaks (GMenuModel *menu)
{
  if (g_object_replace_data (G_OBJECT (menu), WATCHED_KEY, NULL, menu, NULL, NULL))
    g_object_weak_ref (G_OBJECT (menu), on_menu_gone, NULL);
}

static gboolean
remove_popover (gpointer popover)
{
  gtk_widget_unparent (popover);
  return G_SOURCE_REMOVE;
}

/* The chosen item is activated after this, and needs the parent to find its action. The popover
 * must still go before any timeout runs: that of GTK's tooltips fails on one whose window has closed. */
static void
on_closed (GtkPopover *popover)
{
  g_idle_add_full (G_PRIORITY_HIGH, remove_popover, g_object_ref (popover), g_object_unref);
}

void
thr_menu_popup_at (GMenuModel *menu, GtkWidget *widget, double x, double y)
{
  /* A box positions and disposes of any child, which a widget of our own might not. */
  GtkWidget *parent = gtk_widget_get_ancestor (widget, GTK_TYPE_BOX);
  graphene_point_t point;
  GtkWidget *popover;

  g_return_if_fail (parent != NULL);

  if (g_menu_model_get_n_items (menu) == 0
      || !gtk_widget_compute_point (widget, parent, &GRAPHENE_POINT_INIT (x, y), &point))
    return;

  thr_menu_prevent_leaks (menu);
  popover = gtk_popover_menu_new_from_model (menu);
  gtk_widget_set_parent (popover, parent);
  gtk_widget_set_halign (popover, GTK_ALIGN_START);
  gtk_popover_set_has_arrow (GTK_POPOVER (popover), FALSE);
  gtk_popover_set_pointing_to (GTK_POPOVER (popover), &(GdkRectangle){ point.x, point.y, 1, 1 });
  g_signal_connect (popover, "closed", G_CALLBACK (on_closed), NULL);
  thr_follow (widget, popover, "closed", gtk_widget_grab_focus);
  gtk_popover_popup (GTK_POPOVER (popover));
}
