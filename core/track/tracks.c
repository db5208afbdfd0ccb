/* Runs the trackers side by side, and gathers their tracks in order. */

#include "core/track/tracks.h"

#include "core/base/parallel.h"
#include "core/track/dispatch.h"

extern const ThrTrackerClass thr_function_tracker, thr_syscall_tracker, thr_interrupt_tracker,
    thr_marker_tracker, thr_cpu_power_tracker, thr_device_tracker, thr_polled_tracker;

/* Those that can take longest come first, so that the cores finish together. */
static const ThrTrackerClass *const trackers[] = {
  &thr_function_tracker,  &thr_syscall_tracker, &thr_interrupt_tracker, &thr_marker_tracker,
  &thr_cpu_power_tracker, &thr_device_tracker,  &thr_polled_tracker,
};

#define N_TRACKERS G_N_ELEMENTS (trackers)

/* A piece of work for each tracker, and a last for the thread states. */
typedef struct
{
  ThrTracks *tracks;
  ThrTrackSet set;
  ThrDispatch dispatch;
  GPtrArray *slices[N_TRACKERS];
  GPtrArray *counters[N_TRACKERS];
  GError *errors[N_TRACKERS + 1];
} Job;

static void
run_piece (gsize piece, guint worker, gpointer data)
{
  Job *job = data;

  if (piece < N_TRACKERS && (job->set & trackers[piece]->set))
    {
      thr_dispatch_run (&job->dispatch, trackers[piece], job->slices[piece], job->counters[piece],
                        &job->errors[piece]);
      return;
    }

  if (piece == N_TRACKERS && (job->set & THR_TRACKS_THREAD_STATES))
    job->tracks->states =
        thr_thread_states_new (job->tracks->trace, job->dispatch.cancellable, &job->errors[piece]);
  thr_dispatch_advance (&job->dispatch, job->dispatch.progress_share);
}

/* Passes on the first error, and frees the rest. */
static gboolean
take_errors (Job *job, GError **error)
{
  gboolean is_whole = !g_cancellable_set_error_if_cancelled (job->dispatch.cancellable, error);

  for (gsize i = 0; i < G_N_ELEMENTS (job->errors); i++)
    if (job->errors[i] != NULL)
      {
        g_propagate_error (is_whole ? error : NULL, job->errors[i]);
        is_whole = FALSE;
      }
  return is_whole;
}

static int
compare_owner_and_kind (const ThrOwner *a, int a_kind, const ThrOwner *b, int b_kind)
{
  int order = thr_owner_compare (a, b);

  return order != 0 ? order : a_kind - b_kind;
}

static int
compare_slice_tracks (gconstpointer a, gconstpointer b)
{
  const ThrSliceTrack *first = *(ThrSliceTrack *const *) a, *second = *(ThrSliceTrack *const *) b;
  int order = compare_owner_and_kind (&first->owner, first->kind, &second->owner, second->kind);

  return order != 0 ? order : g_strcmp0 (first->name, second->name);
}

static int
compare_counters (gconstpointer a, gconstpointer b)
{
  const ThrCounter *first = *(ThrCounter *const *) a, *second = *(ThrCounter *const *) b;
  int order = compare_owner_and_kind (&first->owner, first->kind, &second->owner, second->kind);

  return order != 0 ? order : g_strcmp0 (first->name, second->name);
}

ThrTracks *
thr_tracks_new_for_set (ThrTrace *trace,
                        ThrTrackSet set,
                        ThrProgress *progress,
                        GCancellable *cancellable,
                        GError **error)
{
  g_autoptr (ThrTracks) self = g_atomic_rc_box_new0 (ThrTracks);
  g_autoptr (GArray) losses = thr_losses_find (trace);
  Job job = { self, set, { trace, losses, cancellable, progress, THR_PROGRESS_STEPS / (N_TRACKERS + 1) } };

  self->trace = thr_trace_ref (trace);
  self->slices = g_ptr_array_new_with_free_func ((GDestroyNotify) thr_slice_track_free);
  self->counters = g_ptr_array_new_with_free_func ((GDestroyNotify) thr_counter_free);
  for (gsize i = 0; i < N_TRACKERS; i++)
    {
      job.slices[i] = g_ptr_array_new ();
      job.counters[i] = g_ptr_array_new ();
    }

  thr_progress_set (progress, 0, 1);
  thr_parallel_for (N_TRACKERS + 1, run_piece, &job, cancellable, NULL);
  for (gsize i = 0; i < N_TRACKERS; i++)
    {
      g_ptr_array_extend_and_steal (self->slices, job.slices[i]);
      g_ptr_array_extend_and_steal (self->counters, job.counters[i]);
    }
  if (!take_errors (&job, error))
    return NULL;

  g_ptr_array_sort (self->slices, compare_slice_tracks);
  g_ptr_array_sort (self->counters, compare_counters);
  thr_progress_set (progress, 1, 1);
  return g_steal_pointer (&self);
}

ThrTracks *
thr_tracks_new (ThrTrace *trace, ThrProgress *progress, GCancellable *cancellable, GError **error)
{
  return thr_tracks_new_for_set (trace, THR_TRACKS_ALL, progress, cancellable, error);
}

ThrTracks *
thr_tracks_ref (ThrTracks *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
tracks_clear (gpointer data)
{
  ThrTracks *self = data;

  g_ptr_array_unref (self->slices);
  g_ptr_array_unref (self->counters);
  g_clear_pointer (&self->states, thr_thread_states_unref);
  thr_trace_unref (self->trace);
}

void
thr_tracks_unref (ThrTracks *self)
{
  g_atomic_rc_box_release_full (self, tracks_clear);
}

/* The first of @tracks that is not before @key. */
static gconstpointer
find_first_from (const GPtrArray *tracks, gconstpointer key, GCompareFunc compare)
{
  guint low = 0, high = tracks->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (compare (&tracks->pdata[middle], &key) < 0)
        low = middle + 1;
      else
        high = middle;
    }
  return low < tracks->len ? tracks->pdata[low] : NULL;
}

static const ThrSliceTrack *
find_slices (const ThrTracks *self, ThrOwner owner, ThrSliceKind kind)
{
  const ThrSliceTrack key = { .kind = kind, .owner = owner };
  const ThrSliceTrack *track = find_first_from (self->slices, &key, compare_slice_tracks);

  return track != NULL && compare_owner_and_kind (&track->owner, track->kind, &owner, kind) == 0 ? track
                                                                                                 : NULL;
}

static ThrOwner
get_cpu_owner (const ThrTrace *trace, ThrCpuId cpu)
{
  return thr_owner_for_cpu (trace, trace->cpus[cpu].source, trace->cpus[cpu].number);
}

const ThrSliceTrack *
thr_tracks_find_cpu_slices (const ThrTracks *self, ThrCpuId cpu, ThrSliceKind kind)
{
  return find_slices (self, get_cpu_owner (self->trace, cpu), kind);
}

const ThrSliceTrack *
thr_tracks_find_thread_slices (const ThrTracks *self, ThrTaskId task, ThrSliceKind kind)
{
  return find_slices (self, thr_owner_for_thread (self->trace, task), kind);
}

const ThrCounter *
thr_tracks_find_cpu_counter (const ThrTracks *self, ThrCpuId cpu, ThrCounterKind kind)
{
  const ThrCounter key = { .kind = kind, .owner = get_cpu_owner (self->trace, cpu) };
  const ThrCounter *counter = find_first_from (self->counters, &key, compare_counters);

  return counter != NULL && compare_owner_and_kind (&counter->owner, counter->kind, &key.owner, kind) == 0
             ? counter
             : NULL;
}
