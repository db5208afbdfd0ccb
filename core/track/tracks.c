/* Runs the trackers side by side, and gathers their tracks in order. */

#include "core/track/tracks.h"

#include "core/base/memory.h"
#include "core/model/record.h"
#include "core/track/tracker.h"

/* Feeds one tracker the events that it subscribes to. */

typedef struct
{
  ThrTrace *trace;
  const GArray *losses; /* ThrLoss */
  GCancellable *cancellable;
  ThrProgress *progress; /* may be NULL */
  guint progress_share;  /* the steps that one tracker adds to it */
} ThrDispatch;

#define ENTRIES_PER_BATCH 65536

/* For the meter. Most events cost far less, and one that starts a track about twice as much. */
#define BYTES_PER_EVENT 256

/* Where the events of one type go. */
typedef struct
{
  const ThrSubscription *subscription; /* NULL for nowhere */
  const ThrField *fields[THR_MAX_TRACKED_FIELDS];
} Route;

typedef struct
{
  ThrTracker *tracker;
  Route *routes; /* by ThrTypeId */
  ThrRecordReader *reader;
  guint next_loss;
  ThrMemoryMeter meter;
  GError *error;
} Run;

static const ThrField *
find_first_field (const ThrEventType *type, const char *choices)
{
  g_auto (GStrv) names = g_strsplit (choices, "|", -1);
  const ThrField *field = NULL;

  for (guint i = 0; names[i] != NULL && field == NULL; i++)
    field = thr_event_type_find_field (type, names[i]);
  return field;
}

static Route
find_route (const ThrSubscription *subscriptions, const ThrEventType *type)
{
  for (const ThrSubscription *subscription = subscriptions; subscription->event != NULL; subscription++)
    {
      Route route = { subscription };

      if (!g_pattern_match_simple (subscription->event, type->name)
          || (subscription->required_field != NULL
              && thr_event_type_find_field (type, subscription->required_field) == NULL))
        continue;

      for (guint i = 0; i < THR_MAX_TRACKED_FIELDS && subscription->fields[i] != NULL; i++)
        route.fields[i] = find_first_field (type, subscription->fields[i]);
      return route;
    }
  return (Route){ NULL };
}

/* NULL if the trace has nothing for the tracker. */
static Route *
find_routes (const ThrTrackerClass *class, const ThrTrace *trace)
{
  g_autofree Route *routes = g_new0 (Route, trace->types->len);
  gboolean found = FALSE;

  for (guint id = 0; id < trace->types->len && class->subscriptions != NULL; id++)
    {
      const ThrEventType *type = thr_trace_get_type (trace, id);

      if (type->n_entries > 0)
        routes[id] = find_route (class->subscriptions, type->recorded_as);
      found |= routes[id].subscription != NULL;
    }
  return found ? g_steal_pointer (&routes) : NULL;
}

/* Those that end at or before @entry. */
static void
cross_losses (Run *run, ThrEntryId entry)
{
  const GArray *losses = run->tracker->losses;

  while (run->next_loss < losses->len && g_array_index (losses, ThrLoss, run->next_loss).after <= entry)
    thr_tracker_cross_loss (run->tracker, &g_array_index (losses, ThrLoss, run->next_loss++));
}

static gboolean
deliver (Run *run, const Route *route, ThrEntryId entry)
{
  const ThrTrace *trace = run->tracker->trace;
  ThrEvent event = {
    .entry = entry,
    .time = thr_trace_get_entry_time (trace, entry),
    .type = thr_trace_get_entry_type (trace, entry),
    .record = route->subscription->fields[0] != NULL ? thr_record_reader_read (run->reader, entry) : NULL,
    .fields = route->fields,
  };

  /* Its text may become a name, which is kept twice. */
  if (!thr_memory_meter_add (
          &run->meter, BYTES_PER_EVENT + (event.record != NULL ? 2 * event.record->size : 0), &run->error))
    return FALSE;

  cross_losses (run, entry);
  route->subscription->handle (run->tracker, &event);

  return TRUE;
}

static void dispatch_advance (const ThrDispatch *self, guint n_steps);

/* Returns the steps of progress that it has reported. */
static guint
deliver_all (const ThrDispatch *self, Run *run)
{
  const ThrEntries *entries = &self->trace->entries;
  const ThrTypeId *types = entries->type;
  const Route *routes = run->routes;
  ThrEntryId entry = 0;
  guint n_steps = 0;

  while (entry < entries->length && !g_cancellable_is_cancelled (self->cancellable))
    {
      ThrEntryId end = MIN (entries->length, entry + ENTRIES_PER_BATCH);
      guint n_steps_at_end = (guint64) self->progress_share * end / entries->length;

      for (; entry < end; entry++)
        if (routes[types[entry]].subscription != NULL && !deliver (run, &routes[types[entry]], entry))
          return n_steps;

      dispatch_advance (self, n_steps_at_end - n_steps);
      n_steps = n_steps_at_end;
    }

  cross_losses (run, entry);
  return n_steps;
}

/* Adds the tracker's tracks to the arrays. They are incomplete if it is cancelled, or if
 * memory runs short, which is the one error. */
static gboolean
dispatch_run (const ThrDispatch *self,
              const ThrTrackerClass *class,
              GPtrArray *slices,
              GPtrArray *counters,
              GError **error)
{
  g_autofree Route *routes = find_routes (class, self->trace);
  g_autoptr (ThrRecordReader) reader = thr_record_reader_new (self->trace);
  Run run = { thr_tracker_new (class, self->trace, self->losses), routes, reader };
  guint n_steps = 0;

  if (class->start != NULL)
    class->start (run.tracker);
  if (routes != NULL)
    n_steps = deliver_all (self, &run);
  if (class->finish != NULL)
    class->finish (run.tracker);

  thr_tracker_finish (run.tracker, slices, counters);
  dispatch_advance (self, self->progress_share - n_steps);

  if (run.error != NULL)
    g_propagate_error (error, run.error);
  return run.error == NULL;
}

/* Adds @n_steps to the progress. Any thread may call it. */
static void
dispatch_advance (const ThrDispatch *self, guint n_steps)
{
  if (self->progress != NULL)
    g_atomic_int_add (&self->progress->steps_done, (gint) n_steps);
}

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
      dispatch_run (&job->dispatch, trackers[piece], job->slices[piece], job->counters[piece],
                    &job->errors[piece]);
      return;
    }

  if (piece == N_TRACKERS && (job->set & THR_TRACKS_THREAD_STATES))
    job->tracks->states =
        thr_thread_states_new (job->tracks->trace, job->dispatch.cancellable, &job->errors[piece]);
  dispatch_advance (&job->dispatch, job->dispatch.progress_share);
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
