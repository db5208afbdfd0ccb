/* Sets views up for tests, and waits for them. */

#include "tests/ui/list/widget-fixture.h"

static void
set_flag (gboolean *flag)
{
  *flag = TRUE;
}

static void
wait_for_signal (gpointer object, const char *signal)
{
  gboolean came = FALSE;
  gulong handler = g_signal_connect_swapped (object, signal, G_CALLBACK (set_flag), &came);

  thr_test_wait_until (came);
  g_signal_handler_disconnect (object, handler);
}

Fixture *
fixture_new (ThrTrace *trace, GtkWidget *(*new_view) (ThrDocument *, ThrViewState *) )
{
  g_autoptr (ThrVisibility) visibility = thr_visibility_new (trace, NULL, NULL, NULL);
  GtkWidget *overlay = adw_toast_overlay_new ();
  Fixture *self = g_new0 (Fixture, 1);

  self->trace = trace;
  self->document = thr_document_new (visibility);
  self->view_state = thr_view_state_new (self->document);
  self->view = new_view (self->document, self->view_state);
  adw_toast_overlay_set_child (ADW_TOAST_OVERLAY (overlay), self->view);
  self->window =
      g_object_new (GTK_TYPE_WINDOW, "default-width", 1000, "default-height", 300, "child", overlay, NULL);

  gtk_window_present (GTK_WINDOW (self->window));
  while (gtk_widget_get_height (self->view) == 0)
    fixture_wait_for_frame (self);
  return self;
}

void
fixture_free (Fixture *self)
{
  gtk_window_destroy (GTK_WINDOW (self->window));
  g_object_unref (self->view_state);
  g_object_unref (self->document);
  thr_trace_unref (self->trace);
  g_free (self);
}

void
fixture_wait_for_frame (Fixture *self)
{
  gtk_widget_queue_draw (self->window);
  wait_for_signal (gtk_widget_get_frame_clock (self->window), "after-paint");
}

void
fixture_hide_pid (Fixture *self, gint32 pid)
{
  ThrTaskId task =
      thr_trace_find_task (self->trace, g_ptr_array_index (self->trace->sources, 0), pid, self->trace->end);
  g_autoptr (ThrRule) rule = thr_rule_new (THR_RULE_TASK, THR_RULE_HIDE, THR_VISIBLE_ALL, &task, 1);
  g_autoptr (ThrFilter) filter = thr_filter_new (&rule, pid >= 0);

  thr_document_set_filter (self->document, filter);
  wait_for_signal (self->document, "visibility-changed");
}

static void
find_widgets (GtkWidget *parent, GType type, GPtrArray *found)
{
  for (GtkWidget *child = gtk_widget_get_first_child (parent); child;
       child = gtk_widget_get_next_sibling (child))
    {
      if (G_TYPE_CHECK_INSTANCE_TYPE (child, type) && gtk_widget_get_mapped (child))
        g_ptr_array_add (found, child);
      find_widgets (child, type, found);
    }
}

GPtrArray *
fixture_find_widgets (Fixture *self, GType type)
{
  GPtrArray *found = g_ptr_array_new ();

  find_widgets (self->window, type, found);
  return found;
}
