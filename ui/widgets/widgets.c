/* Small services for any widget. */

#include "ui/widgets/widgets.h"
#include "ui/widgets/short-text.h"

GtkWidget *
thr_wrapping_label_new (const char *style)
{
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  GtkWidget *label;

  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  label = g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "xalign", 0.0f,
                        "yalign", 0.0f, "attributes", attributes, NULL);
  if (style != NULL)
    gtk_widget_add_css_class (label, style);
  return label;
}

#define MAX_TEXT_BYTES 400

GtkWidget *
thr_wrapping_label_new_with_text (const char *text, const char *style)
{
  g_autofree char *shortened = thr_short_text_new (text, MAX_TEXT_BYTES);
  GtkWidget *label = thr_wrapping_label_new (style);

  gtk_label_set_text (GTK_LABEL (label), shortened);
  return label;
}

gboolean
thr_widget_focus_children (GtkWidget *widget, GtkDirectionType direction)
{
  gboolean is_back =
      direction == GTK_DIR_TAB_BACKWARD || direction == GTK_DIR_UP || direction == GTK_DIR_LEFT;
  GtkWidget *child = gtk_widget_get_focus_child (widget);

  if (child == NULL)
    child = is_back ? gtk_widget_get_last_child (widget) : gtk_widget_get_first_child (widget);
  for (; child != NULL;
       child = is_back ? gtk_widget_get_prev_sibling (child) : gtk_widget_get_next_sibling (child))
    if (gtk_widget_get_child_visible (child) && gtk_widget_child_focus (child, direction))
      return TRUE;
  return FALSE;
}

void
thr_widget_give_up_focus (GtkWidget *widget)
{
  GtkRoot *root = gtk_widget_get_root (widget);
  GtkWidget *focus = root != NULL ? gtk_root_get_focus (root) : NULL;
  GtkWidget *ancestor = gtk_widget_get_parent (widget);

  if (focus == NULL || !gtk_widget_is_ancestor (focus, widget))
    return;

  while (ancestor != NULL && !gtk_widget_get_focusable (ancestor))
    ancestor = gtk_widget_get_parent (ancestor);
  gtk_root_set_focus (root, ancestor);
}

void
thr_widget_end_gestures (GtkWidget *widget)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (widget);

  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GtkEventController) controller = g_list_model_get_item (controllers, i);

      gtk_event_controller_reset (controller);
    }
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    thr_widget_end_gestures (child);
}

/* GTK holds a widget that is hidden with the focus in it until the next frame, and for ever
 * if it finds the focus there again when something else is hidden. */
static void
drop_hidden_focus (GtkWindow *window)
{
  if (gtk_widget_get_mapped (GTK_WIDGET (window)))
    gtk_window_set_focus (window, NULL);
}

void
thr_window_prevent_leaks (GtkWindow *window)
{
  GSignalGroup *focus = g_signal_group_new (GTK_TYPE_WIDGET);

  g_signal_group_connect_swapped (focus, "unmap", G_CALLBACK (drop_hidden_focus), window);
  g_object_bind_property (window, "focus-widget", focus, "target", G_BINDING_SYNC_CREATE);
  g_object_set_data_full (G_OBJECT (window), "thr-focus-signals", focus, g_object_unref);
  g_signal_connect (window, "unrealize", G_CALLBACK (thr_widget_end_gestures), NULL);
}
