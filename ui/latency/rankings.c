/* Ranks the waits of the listed tasks, and then those of the chosen one. */

#include "ui/latency/rankings.h"

#define N_CASES 100

typedef struct
{
  ThrThreadStates *states;
  ThrLatencyChoice choice;
  ThrRankings result;
} Job;

void
thr_rankings_clear (ThrRankings *self)
{
  g_clear_pointer (&self->tasks, thr_ranking_unref);
  g_clear_pointer (&self->cases, thr_ranking_unref);
}

static void
job_free (gpointer data)
{
  Job *job = data;

  thr_rankings_clear (&job->result);
  thr_thread_states_unref (job->states);
  g_free (job);
}

static ThrRanking *
rank (const Job *job, ThrTaskId only_task, ThrTime worst_below, GCancellable *cancellable, GError **error)
{
  g_autofree guint8 *tasks = NULL;

  if (only_task != THR_TASK_NONE)
    {
      tasks = g_new0 (guint8, job->states->trace->n_tasks);
      tasks[only_task] = TRUE;
    }
  return thr_ranking_new (job->states, &(ThrRankingQuery){ job->choice.scope, tasks, N_CASES, worst_below },
                          cancellable, error);
}

static void
run_job (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  ThrRankings *result = &job->result;
  gboolean is_narrowed = job->choice.task != THR_TASK_NONE || job->choice.worst_below != 0;
  GError *error = NULL;

  if (result->tasks == NULL)
    result->tasks = rank (job, THR_TASK_NONE, 0, cancellable, &error);
  if (result->tasks != NULL)
    result->cases = is_narrowed ? rank (job, job->choice.task, job->choice.worst_below, cancellable, &error)
                                : thr_ranking_ref (result->tasks);

  if (result->cases != NULL)
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

void
thr_rankings_find_async (ThrThreadStates *states,
                         const ThrLatencyChoice *choice,
                         ThrRanking *tasks,
                         GCancellable *cancellable,
                         GAsyncReadyCallback callback,
                         gpointer data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, data);
  Job job = { thr_thread_states_ref (states), *choice, { tasks != NULL ? thr_ranking_ref (tasks) : NULL } };

  g_task_set_task_data (task, g_memdup2 (&job, sizeof job), job_free);
  g_task_run_in_thread (task, run_job);
}

gboolean
thr_rankings_find_finish (GAsyncResult *result, ThrRankings *rankings, GError **error)
{
  Job *job = g_task_get_task_data (G_TASK (result));

  if (!g_task_propagate_boolean (G_TASK (result), error))
    return FALSE;

  *rankings = job->result;
  job->result = (ThrRankings){ 0 };
  return TRUE;
}
