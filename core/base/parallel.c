/* Threads that take the next piece from a shared counter. */

#include "core/base/parallel.h"

#include "core/base/memory.h"

#include <sched.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <unistd.h>

#define MAX_WORKERS 64
#define BACKGROUND_NICENESS 10

typedef struct
{
  ThrParallelFunc func;
  gpointer data;
  GCancellable *cancellable;
  gsize n_pieces;
  atomic_size_t next_piece;
  atomic_uint next_worker;
} Job;

guint
thr_parallel_count_workers (void)
{
  return MIN (g_get_num_processors (), MAX_WORKERS);
}

/* Fewer than the machine has, under taskset or in a container. */
static guint
count_usable_cores (void)
{
  cpu_set_t cores;

  return sched_getaffinity (0, sizeof cores, &cores) == 0 ? (guint) CPU_COUNT (&cores) : MAX_WORKERS;
}

static guint
count_affordable_workers (gsize n_pieces)
{
  guint n_cores = MIN (thr_parallel_count_workers (), count_usable_cores ());
  guint n_affordable = n_pieces > 1 ? thr_memory_count_threads () : 1;

  return MIN (MIN (n_cores, n_affordable), n_pieces);
}

/* A caller that is not the main thread has left that free to answer the user, so it gives way
 * to it. Linux keeps a nice value for each thread, and new threads inherit it. */
static void
give_way_to_main_thread (void)
{
  if (gettid () != getpid ())
    setpriority (PRIO_PROCESS, gettid (), getpriority (PRIO_PROCESS, getpid ()) + BACKGROUND_NICENESS);
}

static gpointer
work (gpointer data)
{
  Job *job = data;
  guint worker = atomic_fetch_add (&job->next_worker, 1);

  while (!g_cancellable_is_cancelled (job->cancellable))
    {
      gsize piece = atomic_fetch_add (&job->next_piece, 1);

      if (piece >= job->n_pieces)
        break;
      job->func (piece, worker, job->data);
    }
  return NULL;
}

gboolean
thr_parallel_for (gsize n_pieces,
                  ThrParallelFunc func,
                  gpointer data,
                  GCancellable *cancellable,
                  GError **error)
{
  Job job = { .func = func, .data = data, .cancellable = cancellable, .n_pieces = n_pieces };
  guint n_workers = count_affordable_workers (n_pieces);
  GThread *threads[MAX_WORKERS];
  guint n_threads = 0;

  give_way_to_main_thread ();

  /* The caller works too, so the job is done even if no thread can be started. */
  while (n_threads + 1 < n_workers
         && (threads[n_threads] = g_thread_try_new ("thr-worker", work, &job, NULL)) != NULL)
    n_threads++;

  work (&job);
  while (n_threads > 0)
    g_thread_join (threads[--n_threads]);

  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}
