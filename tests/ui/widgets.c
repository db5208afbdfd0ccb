/* Finds, presses and photographs widgets. */

#include "tests/ui/widgets.h"

static void
count_frame (guint *n_frames)
{
  *n_frames += 1;
}

void
thr_test_wait_for_frame (GtkWidget *widget)
{
  GtkWidget *root = GTK_WIDGET (gtk_widget_get_root (widget));
  GdkFrameClock *clock;
  guint n_frames = 0;
  gulong handler;

  thr_test_wait_until (gtk_widget_get_mapped (root));
  clock = gtk_widget_get_frame_clock (root);
  handler = g_signal_connect_swapped (clock, "after-paint", G_CALLBACK (count_frame), &n_frames);

  /* Two, because a layout can ask for another. */
  gdk_frame_clock_begin_updating (clock);
  thr_test_wait_until (n_frames >= 2);
  gdk_frame_clock_end_updating (clock);
  g_signal_handler_disconnect (clock, handler);
}

static GtkWidget *
find (GtkWidget *widget, GType type, const char *pattern)
{
  GtkWidget *found = NULL;

  if (!gtk_widget_get_mapped (widget))
    return NULL;
  if (G_TYPE_CHECK_INSTANCE_TYPE (widget, type)
      && (pattern == NULL || g_pattern_match_simple (pattern, gtk_label_get_text (GTK_LABEL (widget)))))
    return widget;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = find (child, type, pattern);
  return found;
}

gpointer
thr_test_find_widget (GtkWidget *root, GType type)
{
  return find (root, type, NULL);
}

GtkWidget *
thr_test_find_label (GtkWidget *root, const char *pattern)
{
  return find (root, GTK_TYPE_LABEL, pattern);
}

void
thr_test_click (GtkWidget *root, const char *pattern)
{
  GtkWidget *label, *target;

  thr_test_wait_for_frame (root);
  label = thr_test_find_label (root, pattern);
  if (label == NULL)
    g_error ("No label matches “%s”", pattern);

  target = gtk_label_get_mnemonic_widget (GTK_LABEL (label));
  if (GTK_IS_SWITCH (target))
    gtk_switch_set_active (GTK_SWITCH (target), !gtk_switch_get_active (GTK_SWITCH (target)));
  else if ((target = gtk_widget_get_ancestor (label, GTK_TYPE_BUTTON)) != NULL)
    {
      g_assert_true (gtk_widget_is_sensitive (target));
      g_signal_emit_by_name (target, "clicked");
    }
  else
    g_assert_true (gtk_widget_activate (gtk_widget_get_parent (gtk_widget_get_parent (label))));
}

GtkCheckButton *
thr_test_find_tick (GtkWidget *root, const char *pattern, guint column)
{
  GtkWidget *label, *last;

  thr_test_wait_until ((label = thr_test_find_label (root, pattern)) != NULL);
  last = gtk_widget_get_last_child (gtk_widget_get_parent (gtk_widget_get_parent (label)));
  return GTK_CHECK_BUTTON (column == 0 ? gtk_widget_get_prev_sibling (last) : last);
}

gboolean
thr_test_press_key (GtkWidget *widget, guint key, GdkModifierType modifiers)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (widget);
  gboolean handled = FALSE;

  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);

      if (GTK_IS_EVENT_CONTROLLER_KEY (controller))
        g_signal_emit_by_name (controller, "key-pressed", key, 0, modifiers, &handled);
    }
  return handled;
}

GBytes *
thr_test_capture (GtkWidget *widget)
{
  g_autoptr (GdkPaintable) paintable = NULL;
  GtkSnapshot *snapshot = gtk_snapshot_new ();
  cairo_surface_t *surface;
  GskRenderNode *node;
  int width, height;
  guint8 *pixels;
  cairo_t *cr;

  thr_test_wait_for_frame (widget);
  width = gtk_widget_get_width (widget);
  height = gtk_widget_get_height (widget);
  paintable = gtk_widget_paintable_new (widget);
  gdk_paintable_snapshot (paintable, snapshot, width, height);
  node = gtk_snapshot_free_to_node (snapshot);
  g_assert_nonnull (node);

  pixels = g_malloc0_n (height, width * 4);
  surface = cairo_image_surface_create_for_data (pixels, CAIRO_FORMAT_ARGB32, width, height, width * 4);
  cr = cairo_create (surface);
  gsk_render_node_draw (node, cr);
  cairo_destroy (cr);
  cairo_surface_destroy (surface);
  gsk_render_node_unref (node);
  return g_bytes_new_take (pixels, (gsize) width * height * 4);
}

char *
thr_test_copy (GtkWidget *widget, const char *action, GVariant *parameter)
{
  GdkClipboard *clipboard = gtk_widget_get_clipboard (widget);
  g_auto (GValue) text = G_VALUE_INIT;

  gdk_clipboard_set_content (clipboard, NULL);
  g_assert_true (gtk_widget_activate_action_variant (widget, action, parameter));
  thr_test_wait_until (gdk_clipboard_get_content (clipboard) != NULL);

  g_value_init (&text, G_TYPE_STRING);
  g_assert_true (gdk_content_provider_get_value (gdk_clipboard_get_content (clipboard), &text, NULL));
  return g_value_dup_string (&text);
}
