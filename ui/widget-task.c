/* Holds the widget beside its task. */

#include "ui/widget-task.h"

typedef struct
{
  GObject *widget;
  GAsyncReadyCallback callback;
} Waiter;

static void
on_done (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autofree Waiter *waiter = data;

  waiter->callback (waiter->widget, result, NULL);
  g_object_unref (waiter->widget);
}

GTask *
thr_widget_task_new (gpointer widget, GCancellable *cancellable, GAsyncReadyCallback callback)
{
  Waiter *waiter = g_new (Waiter, 1);

  *waiter = (Waiter){ g_object_ref (widget), callback };
  return g_task_new (NULL, cancellable, on_done, waiter);
}
