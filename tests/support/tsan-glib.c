/* Tells ThreadSanitizer about GLib's synchronisation. A distribution's GLib is not
 * instrumented and uses futexes, so without this every locked access looks like a race.
 * It is linked into each program, and passes the calls on. */

#include <dlfcn.h>
#include <gio/gio.h>
#include <sanitizer/tsan_interface.h>

#define IN_GLIB(function) ((__typeof__ (&(function))) dlsym (RTLD_NEXT, #function))

/* Looked up before there are threads: locks are too frequent for dlsym(). */
static void (*glib_mutex_lock) (GMutex *mutex);
static void (*glib_mutex_unlock) (GMutex *mutex);

void
g_mutex_lock (GMutex *mutex)
{
  (glib_mutex_lock != NULL ? glib_mutex_lock : IN_GLIB (g_mutex_lock)) (mutex);
  __tsan_acquire (mutex);
}

void
g_mutex_unlock (GMutex *mutex)
{
  __tsan_release (mutex);
  (glib_mutex_unlock != NULL ? glib_mutex_unlock : IN_GLIB (g_mutex_unlock)) (mutex);
}

__attribute__ ((constructor)) static void
find_glib (void)
{
  glib_mutex_lock = IN_GLIB (g_mutex_lock);
  glib_mutex_unlock = IN_GLIB (g_mutex_unlock);
}

void
g_bit_lock (volatile gint *address, gint lock_bit)
{
  IN_GLIB (g_bit_lock) (address, lock_bit);
  __tsan_acquire ((void *) address);
}

void
g_bit_unlock (volatile gint *address, gint lock_bit)
{
  __tsan_release ((void *) address);
  IN_GLIB (g_bit_unlock) (address, lock_bit);
}

void
g_cond_wait (GCond *cond, GMutex *mutex)
{
  __tsan_release (mutex);
  IN_GLIB (g_cond_wait) (cond, mutex);
  __tsan_acquire (mutex);
}

gboolean (g_once_init_enter) (volatile void *location)
{
  gboolean is_first = IN_GLIB (g_once_init_enter) (location);

  __tsan_acquire ((void *) location);
  return is_first;
}

void (g_once_init_leave) (volatile void *location, gsize result)
{
  __tsan_release ((void *) location);
  IN_GLIB (g_once_init_leave) (location, result);
}

/* A task's function comes after its start, and its result is taken after it is returned. */

static void
run_task (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  GTaskThreadFunc func = (GTaskThreadFunc) IN_GLIB (g_object_get_data) ((GObject *) task, "tsan-func");

  __tsan_acquire (task);
  func (task, source, data, cancellable);
}

void
g_task_run_in_thread (GTask *task, GTaskThreadFunc task_func)
{
  IN_GLIB (g_object_set_data) ((GObject *) task, "tsan-func", (gpointer) task_func);
  __tsan_release (task);
  IN_GLIB (g_task_run_in_thread) (task, run_task);
}

void
g_task_return_boolean (GTask *task, gboolean result)
{
  __tsan_release (task);
  IN_GLIB (g_task_return_boolean) (task, result);
}

void
g_task_return_error (GTask *task, GError *error)
{
  __tsan_release (task);
  IN_GLIB (g_task_return_error) (task, error);
}

gboolean
g_task_propagate_boolean (GTask *task, GError **error)
{
  __tsan_acquire (task);
  return IN_GLIB (g_task_propagate_boolean) (task, error);
}
