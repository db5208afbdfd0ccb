/* Work on a thread for a widget, or any object that belongs to the main thread.
 *
 * A plain GTask may drop its last reference on the worker, and with it that to its source
 * object. A widget that was closed meanwhile would be finalised off the main thread. */

#pragma once

#include <gio/gio.h>

/* Like g_task_new(), but the task itself has no source object. @widget is held until
 * @callback has been called with it, and let go on the main thread. */
GTask *thr_widget_task_new (gpointer widget, GCancellable *cancellable, GAsyncReadyCallback callback);
