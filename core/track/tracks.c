/* Runs the trackers side by side, and gathers their tracks in order. */

#include "core/track/tracks.h"

#include "core/base/order.h"
#include "core/base/shared.h"
#include "core/track/android-links.h"
#include "core/track/scheduler.h"

extern const ThrTrackerClass thr_function_tracker, thr_syscall_tracker, thr_interrupt_tracker,
    thr_marker_tracker, thr_cpu_power_tracker, thr_device_tracker, thr_series_tracker,
    thr_kernel_work_tracker, thr_noise_tracker, thr_timing_tracker, thr_app_tracker, thr_android_tracker,
    thr_binder_tracker;

/* Those that can take longest come first, so that the cores finish together. */
static const ThrTrackerClass *const built_in_trackers[] = {
  &thr_app_tracker,         &thr_function_tracker,
  &thr_syscall_tracker,     &thr_interrupt_tracker,
  &thr_marker_tracker,      &thr_binder_tracker,
  &thr_android_tracker,     &thr_timing_tracker,
  &thr_kernel_work_tracker, &thr_noise_tracker,
  &thr_cpu_power_tracker,   &thr_device_tracker,
  &thr_series_tracker,      NULL,
};

typedef struct
{
  const ThrTrackerClass *class; /* NULL for the last piece, which is the thread states */
  ThrTrackerOutput output;
  GError *error;
} Piece;

typedef struct
{
  ThrTracks *tracks;
  ThrTrackSet set;
  ThrTrackerInput input;
  Piece *pieces;
  gsize n_pieces;
} Work;

static void
run_piece (gsize index, guint worker, gpointer data)
{
  const Work *work = data;
  Piece *piece = &work->pieces[index];

  if (piece->class != NULL && (work->set & piece->class->set))
    {
      thr_tracker_run (piece->class, &work->input, &piece->output, &piece->error);
      return;
    }

  if (piece->class == NULL && (work->set & THR_TRACKS_THREAD_STATES))
    work->tracks->states = thr_scheduler_replay (work->input.trace, work->input.cancellable, &piece->error);
  thr_progress_advance (work->input.progress, work->input.progress_share);
}

/* Passes on the first error, and frees the rest. */
static gboolean
gather (const Work *work, GError **error)
{
  gboolean is_whole = !g_cancellable_set_error_if_cancelled (work->input.cancellable, error);

  for (const Piece *piece = work->pieces; piece < work->pieces + work->n_pieces; piece++)
    {
      g_ptr_array_extend_and_steal (work->tracks->slices, piece->output.slices);
      g_ptr_array_extend_and_steal (work->tracks->counters, piece->output.counters);
      g_array_append_vals (work->tracks->flows, piece->output.flows->data, piece->output.flows->len);
      g_array_unref (piece->output.flows);
      if (piece->error != NULL)
        g_propagate_error (is_whole ? error : NULL, piece->error);
      is_whole &= piece->error == NULL;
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
get_order (const ThrTrackClass *class)
{
  return (int) (class->placement << 16 | class->rank);
}

static int
compare_slice_tracks (gconstpointer a, gconstpointer b)
{
  const ThrSliceTrack *first = *(ThrSliceTrack *const *) a, *second = *(ThrSliceTrack *const *) b;
  int order = compare_owner_and_kind (&first->owner, get_order (first->class), &second->owner,
                                      get_order (second->class));

  if (order == 0)
    order = THR_COMPARE (first->rank, second->rank);
  return order != 0 ? order : g_strcmp0 (first->name, second->name);
}

static int
compare_counters (gconstpointer a, gconstpointer b)
{
  const ThrCounter *first = *(ThrCounter *const *) a, *second = *(ThrCounter *const *) b;
  int order = compare_owner_and_kind (&first->owner, first->kind, &second->owner, second->kind);

  return order != 0 ? order : g_strcmp0 (first->name, second->name);
}

static int
compare_classes (gconstpointer a, gconstpointer b)
{
  return THR_COMPARE ((*(const ThrTrackClass *const *) a)->rank, (*(const ThrTrackClass *const *) b)->rank);
}

static int
compare_flows (gconstpointer a, gconstpointer b)
{
  return THR_COMPARE (((const ThrFlow *) a)->start, ((const ThrFlow *) b)->start);
}

static void
put_in_order (ThrTracks *self)
{
  for (guint i = 0; i < self->slices->len; i++)
    {
      const ThrSliceTrack *track = g_ptr_array_index (self->slices, i);

      if (!g_ptr_array_find (self->classes, track->class, NULL))
        g_ptr_array_add (self->classes, (gpointer) track->class);
    }
  g_ptr_array_sort (self->classes, compare_classes);
  g_ptr_array_sort (self->slices, compare_slice_tracks);
  g_ptr_array_sort (self->counters, compare_counters);
  thr_android_link (self->trace, self->slices, self->flows);
  for (guint i = 0; i < self->flows->len; i++)
    g_array_index (self->flows, ThrFlow, i).start =
        thr_slice_ref_get (g_array_index (self->flows, ThrFlow, i).from).start;
  g_array_sort (self->flows, compare_flows);
}

static gsize
count_trackers (const ThrTrackerClass *const *classes)
{
  gsize count = 0;

  while (classes[count] != NULL)
    count++;
  return count;
}

ThrTracks *
thr_tracks_new_with (ThrTrace *trace,
                     const ThrTrackerClass *const *classes,
                     ThrTrackSet set,
                     ThrProgress *progress,
                     GCancellable *cancellable,
                     GError **error)
{
  g_autoptr (ThrTracks) self = g_atomic_rc_box_new0 (ThrTracks);
  g_autoptr (GArray) losses = thr_losses_find (trace);
  gsize n_pieces = count_trackers (classes) + 1;
  g_autofree Piece *pieces = g_new (Piece, n_pieces);
  Work work = {
    self, set, { trace, losses, cancellable, progress, THR_PROGRESS_STEPS / n_pieces }, pieces, n_pieces
  };

  self->trace = thr_trace_ref (trace);
  self->slices = g_ptr_array_new_with_free_func ((GDestroyNotify) thr_slice_track_free);
  self->counters = g_ptr_array_new_with_free_func ((GDestroyNotify) thr_counter_free);
  self->classes = g_ptr_array_new ();
  self->flows = g_array_new (FALSE, FALSE, sizeof (ThrFlow));
  for (gsize i = 0; i < n_pieces; i++)
    pieces[i] =
        (Piece){ classes[i],
                 { g_ptr_array_new (), g_ptr_array_new (), g_array_new (FALSE, FALSE, sizeof (ThrFlow)) } };

  thr_progress_set (progress, 0, 1);
  thr_parallel_for (n_pieces, run_piece, &work, cancellable, NULL);
  if (!gather (&work, error))
    return NULL;

  put_in_order (self);
  thr_progress_set (progress, 1, 1);
  return g_steal_pointer (&self);
}

ThrTracks *
thr_tracks_new_for_set (ThrTrace *trace,
                        ThrTrackSet set,
                        ThrProgress *progress,
                        GCancellable *cancellable,
                        GError **error)
{
  return thr_tracks_new_with (trace, built_in_trackers, set, progress, cancellable, error);
}

ThrTracks *
thr_tracks_new (ThrTrace *trace, ThrProgress *progress, GCancellable *cancellable, GError **error)
{
  return thr_tracks_new_for_set (trace, THR_TRACKS_ALL, progress, cancellable, error);
}

static void
tracks_clear (gpointer data)
{
  ThrTracks *self = data;

  g_ptr_array_unref (self->slices);
  g_ptr_array_unref (self->counters);
  g_ptr_array_unref (self->classes);
  g_array_unref (self->flows);
  g_clear_pointer (&self->activities, g_hash_table_unref);
  g_free (self->is_ruled_type);
  g_clear_pointer (&self->states, thr_thread_states_unref);
  thr_trace_unref (self->trace);
}

THR_DEFINE_SHARED (ThrTracks, thr_tracks, tracks_clear)

typedef struct
{
  const GPtrArray *tracks;
  ThrOwner owner;
} Search;

static gboolean
slices_are_before (gconstpointer data, guint32 index, gint64 order)
{
  const Search *search = data;
  const ThrSliceTrack *track = g_ptr_array_index (search->tracks, index);

  return compare_owner_and_kind (&track->owner, get_order (track->class), &search->owner, (int) order) < 0;
}

static gboolean
counter_is_before (gconstpointer data, guint32 index, gint64 kind)
{
  const Search *search = data;
  const ThrCounter *counter = g_ptr_array_index (search->tracks, index);

  return compare_owner_and_kind (&counter->owner, counter->kind, &search->owner, (int) kind) < 0;
}

/* The first of @tracks that has @owner and @kind, or NULL. */
static gconstpointer
find_track (const GPtrArray *tracks, ThrOwner owner, int kind, ThrIsBeforeFunc is_before)
{
  const Search search = { tracks, owner };
  guint32 index = thr_bisect (&search, 0, tracks->len, kind, is_before);

  return index < tracks->len && is_before (&search, index, kind + 1) ? tracks->pdata[index] : NULL;
}

static ThrOwner
get_cpu_owner (const ThrTrace *trace, ThrCpuId cpu)
{
  return thr_owner_for_cpu (trace, trace->cpus[cpu].source, trace->cpus[cpu].number);
}

const ThrSliceTrack *
thr_tracks_find_cpu_slices (const ThrTracks *self, ThrCpuId cpu, const ThrTrackClass *class)
{
  return find_track (self->slices, get_cpu_owner (self->trace, cpu), get_order (class), slices_are_before);
}

const ThrSliceTrack *
thr_tracks_find_thread_slices (const ThrTracks *self, ThrTaskId task, const ThrTrackClass *class)
{
  return find_track (self->slices, thr_owner_for_thread (self->trace, task), get_order (class),
                     slices_are_before);
}

ThrSliceRef
thr_tracks_find_code_around (const ThrTracks *self, ThrTaskId task, ThrTime from, ThrTime to)
{
  ThrSliceRef marked =
      thr_slice_track_find_around (thr_tracks_find_thread_slices (self, task, &thr_marker_track), from, to);
  ThrSliceRef own =
      thr_slice_track_find_around (thr_tracks_find_thread_slices (self, task, &thr_app_track), from, to);

  return own.track == NULL
                 || (marked.track != NULL && thr_slice_ref_get (marked).start > thr_slice_ref_get (own).start)
             ? marked
             : own;
}

const ThrSliceTrack *const *
thr_tracks_list_in_thread_lane (const ThrTracks *self, ThrTaskId task, guint *n_tracks)
{
  const Search search = { self->slices, thr_owner_for_thread (self->trace, task) };
  guint32 first =
      thr_bisect (&search, 0, self->slices->len,
                  get_order (&(ThrTrackClass){ .placement = THR_IN_THREAD_LANE }), slices_are_before);

  *n_tracks =
      thr_bisect_from (&search, self->slices->len, first,
                       get_order (&(ThrTrackClass){ .placement = THR_IN_OWN_LANE }), slices_are_before)
      - first;
  return *n_tracks > 0 ? (const ThrSliceTrack *const *) &self->slices->pdata[first] : NULL;
}

ThrSliceRef
thr_tracks_find_begun_by (const ThrTracks *self, ThrEntryId entry)
{
  for (guint i = 0; i < self->slices->len; i++)
    {
      const ThrSliceTrack *track = self->slices->pdata[i];

      if (track->class->placement == THR_IN_CPU_LANE || track->class->is_flags)
        continue;
      for (guint32 depth = 0; depth < track->n_rows; depth++)
        {
          ThrSliceRef slice = { track, depth, thr_slice_track_count_before_entry (track, depth, entry, 0) };

          if (slice.index < track->rows[depth].length && thr_slice_ref_get (slice).start_entry == entry)
            return slice;
        }
    }
  return (ThrSliceRef){ NULL };
}

GArray *
thr_tracks_list_flows (const ThrTracks *self, ThrSliceRef slice)
{
  GArray *flows = g_array_new (FALSE, FALSE, sizeof (ThrFlow));

  for (guint i = 0; i < self->flows->len; i++)
    {
      const ThrFlow *flow = &g_array_index (self->flows, ThrFlow, i);

      if (thr_slice_ref_equal (flow->from, slice) || thr_slice_ref_equal (flow->to, slice))
        g_array_append_vals (flows, flow, 1);
    }
  return flows;
}

const ThrCounter *
thr_tracks_find_cpu_counter (const ThrTracks *self, ThrCpuId cpu, ThrCounterKind kind)
{
  return find_track (self->counters, get_cpu_owner (self->trace, cpu), kind, counter_is_before);
}

const ThrCounter *
thr_tracks_find_thread_counter (const ThrTracks *self, ThrTaskId task, ThrCounterKind kind)
{
  return find_track (self->counters, thr_owner_for_thread (self->trace, task), kind, counter_is_before);
}

/* The index for the graph */

/* The kernel logs one change of a shared clock for each CPU in turn. */
#define TWIN_TOLERANCE (THR_NS_PER_SECOND / 1000)

/* Any address will do that is not a process's, and is the source's own. */
static gconstpointer
get_process_key (const ThrSource *source, const ThrProcess *process)
{
  return process != NULL ? (gconstpointer) process : &source->end;
}

const ThrActivity *
thr_tracks_find_process_activity (const ThrTracks *self, const ThrSource *source, const ThrProcess *process)
{
  return self->activities != NULL ? g_hash_table_lookup (self->activities, get_process_key (source, process))
                                  : NULL;
}

const ThrActivity *
thr_tracks_find_source_activity (const ThrTracks *self, const ThrSource *source)
{
  return self->activities != NULL ? g_hash_table_lookup (self->activities, source) : NULL;
}

typedef struct
{
  ThrTracks *tracks;
  GPtrArray *activities;
  ThrStore *store;
} Indexing;

static void
add_to_activity (const Indexing *indexing, gconstpointer key, ThrTaskId task)
{
  ThrActivity *activity = g_hash_table_lookup (indexing->tracks->activities, key);

  if (activity == NULL)
    {
      activity = thr_activity_new (indexing->tracks->states);
      g_hash_table_insert (indexing->tracks->activities, (gpointer) key, activity);
      g_ptr_array_add (indexing->activities, activity);
    }
  thr_activity_add_task (activity, task);
}

/* The pieces are the groups, then the slice tracks, then the threads. */
static void
index_piece (gsize piece, guint worker, gpointer data)
{
  const Indexing *indexing = data;
  const ThrTracks *self = indexing->tracks;

  if (piece < indexing->activities->len)
    thr_activity_index (indexing->activities->pdata[piece]);
  else if ((piece -= indexing->activities->len) < self->slices->len)
    thr_slice_track_index (self->slices->pdata[piece], indexing->store);
  else
    {
      ThrTaskId task = piece - self->slices->len;
      ThrIntervals spans = thr_thread_states_get_intervals (self->states, task);

      self->states->threads[task].usage = thr_usage_tree_new (&spans, indexing->store);
    }
}

static void
note_ruled_types (ThrTracks *self, const ThrSliceTrack *track)
{
  for (const ThrSliceRow *row = track->rows; row < track->rows + track->n_rows; row++)
    for (guint32 i = 0; i < row->length; i++)
      self->is_ruled_type[thr_trace_get_entry_type_id (self->trace, row->slices[i].start)] = TRUE;
}

static void
find_twins (ThrTracks *self)
{
  g_autoptr (GPtrArray) firsts = g_ptr_array_new ();

  for (guint i = 0; i < self->counters->len; i++)
    {
      ThrCounter *counter = self->counters->pdata[i];

      if (counter->kind != THR_COUNTER_CPU_FREQUENCY || counter->owner.cpu == NULL)
        continue;
      for (guint j = 0; j < firsts->len && counter->twin == NULL; j++)
        {
          const ThrCounter *first = firsts->pdata[j];

          if (first->owner.source == counter->owner.source && first->owner.cpu != counter->owner.cpu
              && thr_counter_agrees (first, counter, TWIN_TOLERANCE))
            counter->twin = first;
        }
      if (counter->twin == NULL)
        g_ptr_array_add (firsts, counter);
    }
}

/* Nobody can read a running total of energy by eye. */
static gboolean
add_powers (ThrTracks *self, ThrStore *store, GError **error)
{
  guint n_counters = self->counters->len;

  for (guint i = 0; i < n_counters; i++)
    {
      const ThrCounter *energy = self->counters->pdata[i];
      ThrCounter *power =
          energy->kind == THR_COUNTER_ENERGY ? thr_counter_derive_power (energy, store) : NULL;

      if (power != NULL)
        g_ptr_array_add (self->counters, power);
    }
  if (self->counters->len > n_counters)
    g_ptr_array_sort (self->counters, compare_counters);
  return thr_store_check (store, error);
}

gboolean
thr_tracks_index (ThrTracks *self, GCancellable *cancellable, GError **error)
{
  const ThrTrace *trace = self->trace;
  g_autoptr (GPtrArray) activities = g_ptr_array_new ();
  g_auto (ThrStore) store = { 0 };
  Indexing indexing = { self, activities, &store };

  self->activities = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) thr_activity_free);
  self->is_ruled_type = g_new0 (guint8, trace->types->len + 1);
  find_twins (self);
  if (!add_powers (self, &store, error))
    return FALSE;

  for (ThrTaskId task = 0; task < trace->n_tasks; task++)
    {
      add_to_activity (&indexing, trace->tasks[task].source, task);
      add_to_activity (&indexing, get_process_key (trace->tasks[task].source, trace->tasks[task].process),
                       task);
    }
  for (guint i = 0; i < self->slices->len; i++)
    {
      const ThrSliceTrack *track = self->slices->pdata[i];

      if (track->class->obeys_event_rules)
        note_ruled_types (self, track);
    }

  return thr_parallel_for ((gsize) activities->len + self->slices->len + trace->n_tasks, index_piece,
                           &indexing, cancellable, error)
         && thr_store_check (&store, error);
}
