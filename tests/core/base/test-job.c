/* Who hears of a job's end, and on which thread its data is freed. */

#include "core/base/job.h"
#include "tests/support/wait.h"

typedef struct
{
  gint may_end;
  gboolean ignores_stop;
  guint n_done;
  gpointer owner;
  gboolean was_cancelled;
  GThread *freed_on;
} Probe;

static gboolean
run (gpointer data, ThrJob *job, GError **error)
{
  Probe *probe = data;

  thr_progress_set (thr_job_get_progress (job), 1, 4);
  while (!g_atomic_int_get (&probe->may_end))
    {
      if (g_cancellable_is_cancelled (thr_job_get_cancellable (job)))
        return probe->ignores_stop
               || !g_cancellable_set_error_if_cancelled (thr_job_get_cancellable (job), error);
      g_usleep (100);
    }
  return TRUE;
}

static void
done (gpointer owner, gpointer data, const GError *error)
{
  Probe *probe = data;

  probe->n_done++;
  probe->owner = owner;
  probe->was_cancelled = g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
note_freeing (gpointer data)
{
  g_atomic_pointer_set (&((Probe *) data)->freed_on, g_thread_self ());
}

static const ThrJobClass probe_class = { run, done, note_freeing };

static void
test_latest_wins (void)
{
  g_autoptr (GObject) owner = g_object_new (G_TYPE_OBJECT, NULL);
  Probe first = { .ignores_stop = TRUE }, second = { .may_end = TRUE };
  ThrJob *slot = NULL;

  thr_job_start (&slot, owner, &probe_class, &first);
  thr_job_start (&slot, owner, &probe_class, &second);
  thr_test_wait_until (first.freed_on != NULL && second.freed_on != NULL);

  g_assert_cmpuint (first.n_done, ==, 0);
  g_assert_cmpuint (second.n_done, ==, 1);
  g_assert_true (second.owner == owner);
  g_assert_true (first.freed_on == g_thread_self ());
  g_assert_null (slot);
}

static void
test_owner_goes (void)
{
  GObject *owner = g_object_new (G_TYPE_OBJECT, NULL);
  Probe running = { 0 }, finished = { .may_end = TRUE };
  ThrJob *slot = NULL;

  thr_job_start (&slot, owner, &probe_class, &running);
  thr_job_start (NULL, owner, &probe_class, &finished);
  g_object_unref (owner);
  g_assert_null (slot);

  thr_test_wait_until (running.freed_on != NULL && finished.freed_on != NULL);
  g_assert_cmpuint (running.n_done + finished.n_done, ==, 0);
}

static void
test_stop_tells_what_happened (void)
{
  Probe stopped = { 0 }, too_far_on = { .ignores_stop = TRUE };
  ThrJob *job = thr_job_start (NULL, NULL, &probe_class, &stopped);

  thr_test_wait_until (thr_progress_get_fraction (thr_job_get_progress (job)) == 0.25);
  thr_job_stop (job);
  thr_job_stop (thr_job_start (NULL, NULL, &probe_class, &too_far_on));
  thr_test_wait_until (stopped.freed_on != NULL && too_far_on.freed_on != NULL);

  g_assert_cmpuint (stopped.n_done + too_far_on.n_done, ==, 2);
  g_assert_true (stopped.was_cancelled);
  g_assert_false (too_far_on.was_cancelled);
}

static void
test_wait_ends_it_once (void)
{
  Probe probe = { .may_end = TRUE };
  ThrJob *slot = NULL;

  thr_job_wait (thr_job_start (&slot, NULL, &probe_class, &probe));
  g_assert_cmpuint (probe.n_done, ==, 1);
  g_assert_null (slot);

  thr_test_wait_until (probe.freed_on != NULL);
  g_assert_cmpuint (probe.n_done, ==, 1);
}

static void
test_free_later (void)
{
  Probe probe = { 0 };

  thr_job_free_later (&probe, note_freeing);
  thr_test_wait_until (g_atomic_pointer_get (&probe.freed_on) != NULL);
  g_assert_true (probe.freed_on != g_thread_self ());
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/job/latest-wins", test_latest_wins);
  g_test_add_func ("/job/owner-goes", test_owner_goes);
  g_test_add_func ("/job/stop-tells-what-happened", test_stop_tells_what_happened);
  g_test_add_func ("/job/wait-ends-it-once", test_wait_ends_it_once);
  g_test_add_func ("/job/free-later", test_free_later);
  return g_test_run ();
}
