/* Waits that end: a test that would hang fails, and says what it was waiting for. */

#pragma once

#include <glib.h>

/* Far more than a slow machine needs, so that only a fault reaches it. */
#define THR_TEST_DEADLINE_SECONDS 90

/* Runs the main loop until @condition holds. */
#define thr_test_wait_until(condition)                                                                       \
  for (gint64 G_PASTE (began_, __LINE__) = g_get_monotonic_time (); !(condition);)                           \
  thr_test_wait_a_little (G_PASTE (began_, __LINE__), G_STRLOC ": " #condition)

static inline gboolean
thr_test_wake_up (gpointer data)
{
  return G_SOURCE_CONTINUE;
}

/* One turn of the main loop. It does not block for long, as what is awaited may be another
 * thread's or process's work, which wakes nothing. */
static inline void
thr_test_wait_a_little (gint64 began, const char *awaited)
{
  guint alarm = g_timeout_add (20, thr_test_wake_up, NULL);

  if (g_get_monotonic_time () - began > (gint64) THR_TEST_DEADLINE_SECONDS * G_USEC_PER_SEC)
    g_error ("Gave up waiting for %s", awaited);
  g_main_context_iteration (NULL, TRUE);
  g_source_remove (alarm);
}
