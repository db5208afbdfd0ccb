/* Tells ThreadSanitizer about GLib's synchronisation. A distribution's GLib is not
 * instrumented and uses futexes, so without this every locked access looks like a race.
 * It is linked into each program, and passes the calls on. */

#include <dlfcn.h>
#include <glib.h>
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
