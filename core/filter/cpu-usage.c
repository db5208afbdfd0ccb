/* Reads runs through the rules, and keeps the trees that depend on those. */

#include "core/filter/cpu-usage.h"

#include "core/filter/rule.h"

/* The trees of so many runs take about 10 ms. */
#define MAX_RUNS_TO_AWAIT 1000000

struct _ThrCpuUsage
{
  const ThrTrace *trace;
  guint8 *task_uses;      /* ThrUse, by ThrTaskId plus THR_TASK_BIAS */
  guint32 *task_families; /* likewise */
  guint8 *is_ticked;      /* by ThrTypeId */

  /* Later rules may share these, so they never change. Each may be NULL. */
  GPtrArray *run_trees;       /* by ThrCpuId; set atomically */
  GPtrArray *stale_run_trees; /* to go by until then */
  GHashTable *slice_trees;    /* by ThrSliceRow of `tracks`, if some slices are hidden */
  ThrTracks *tracks;
};

ThrCpuUsage *
thr_cpu_usage_new (const ThrTrace *trace, const guint8 *task_bits, const guint8 *type_bits)
{
  ThrCpuUsage *self = g_new0 (ThrCpuUsage, 1);

  G_STATIC_ASSERT ((ThrTaskId) (THR_TASK_LOST + THR_TASK_BIAS) == 0);
  self->trace = trace;
  self->task_uses = memset (g_malloc (trace->n_tasks + THR_TASK_BIAS), THR_USE_UNKNOWN, THR_TASK_BIAS);
  self->task_families = g_new0 (guint32, trace->n_tasks + THR_TASK_BIAS);
  self->is_ticked = g_new0 (guint8, trace->types->len + 1);

  for (ThrTaskId task = 0; task < trace->n_tasks; task++)
    {
      ThrUse use = task_bits[task] & THR_VISIBLE_GRAPH ? THR_USE_BUSY : THR_USE_HIDDEN;

      self->task_uses[task + THR_TASK_BIAS] = thr_task_is_idle (&trace->tasks[task]) ? THR_USE_NONE : use;
      self->task_families[task + THR_TASK_BIAS] = trace->tasks[task].family;
    }
  for (guint type = 0; type < trace->types->len; type++)
    self->is_ticked[type] = (type_bits[type] & THR_VISIBLE_EVENT) != 0;
  return self;
}

void
thr_cpu_usage_free (ThrCpuUsage *self)
{
  g_clear_pointer (&self->run_trees, g_ptr_array_unref);
  g_clear_pointer (&self->stale_run_trees, g_ptr_array_unref);
  g_clear_pointer (&self->slice_trees, g_hash_table_unref);
  g_clear_pointer (&self->tracks, thr_tracks_unref);
  g_free (self->is_ticked);
  g_free (self->task_families);
  g_free (self->task_uses);
  g_free (self);
}

static void
read_runs (const ThrIntervals *intervals, guint32 first, guint count, ThrInterval *read)
{
  const ThrCpuUsage *self = intervals->data;
  const ThrCpu *cpu = &self->trace->cpus[intervals->id];
  ThrTime time = thr_trace_get_entry_time (self->trace, cpu->runs.start[first]);

  for (guint32 run = first; run < first + count; run++)
    {
      ThrTaskId task = thr_cpu_runs_get_task (&cpu->runs, run) + THR_TASK_BIAS;
      ThrTime end = run + 1 < cpu->runs.length
                        ? thr_trace_get_entry_time (self->trace, cpu->runs.start[run + 1])
                        : MAX (cpu->source->end + 1, time);

      *read++ = (ThrInterval){ time, end, self->task_families[task], self->task_uses[task] };
      time = end;
    }
}

static void
prefetch_runs (const ThrIntervals *intervals, guint32 first, guint count)
{
  const ThrTrace *trace = ((const ThrCpuUsage *) intervals->data)->trace;
  const ThrCpuRuns *runs = &trace->cpus[intervals->id].runs;

  thr_trace_prefetch_entry_times (trace, runs->start, runs->length, first, count);
}

static GPtrArray *
get_own_run_trees (const ThrCpuUsage *self)
{
  return g_atomic_pointer_get (&((ThrCpuUsage *) self)->run_trees);
}

ThrIntervals
thr_cpu_usage_get_runs (const ThrCpuUsage *self, ThrCpuId cpu)
{
  const GPtrArray *own = get_own_run_trees (self), *trees = own != NULL ? own : self->stale_run_trees;

  return (ThrIntervals){
    read_runs, prefetch_runs, self->trace->cpus[cpu].runs.length, trees != NULL ? trees->pdata[cpu] : NULL,
    self,      cpu,           .has_stale_sums = own == NULL
  };
}

ThrIntervals
thr_cpu_usage_get_slices (const ThrCpuUsage *self, const ThrSliceTrack *track, guint32 depth)
{
  ThrIntervals intervals = thr_slice_track_get_intervals (track, depth);

  if (self->slice_trees != NULL && track->class->obeys_event_rules)
    {
      intervals.bits = self->is_ticked;
      intervals.tree = g_hash_table_lookup (self->slice_trees, &track->rows[depth]);
    }
  return intervals;
}

gboolean
thr_cpu_usage_shows_runs (const ThrCpuUsage *self, ThrCpuId cpu)
{
  ThrIntervals runs = thr_cpu_usage_get_runs (self, cpu);
  ThrUsage all;

  thr_usage_fill (&runs, self->trace->start, self->trace->end + 2, 1, &all);
  return all.share[THR_USE_BUSY] > 0;
}

/* Whether a kind of slice is ticked in @self but not in @other, or the reverse. For NULL, all are. */
static gboolean
differ_in_slices (const ThrCpuUsage *self, const ThrCpuUsage *other, const ThrTracks *tracks)
{
  for (guint type = 0; type < self->trace->types->len; type++)
    if (tracks->is_ruled_type[type] && self->is_ticked[type] != (other == NULL || other->is_ticked[type]))
      return TRUE;
  return FALSE;
}

gboolean
thr_cpu_usage_lacks_tracks (const ThrCpuUsage *self, const ThrTracks *tracks)
{
  return self->tracks != tracks && differ_in_slices (self, NULL, tracks);
}

typedef struct
{
  ThrIntervals intervals;
  ThrUsageTree *tree;
  ThrStore *store;
} Piece;

static void
build_piece (gsize index, guint worker, gpointer pieces)
{
  Piece *piece = (Piece *) pieces + index;

  piece->tree = thr_usage_tree_new (&piece->intervals, piece->store);
}

static gboolean
build_pieces (GArray *pieces, GCancellable *cancellable, GError **error)
{
  g_auto (ThrStore) store = { 0 };

  for (guint i = 0; i < pieces->len; i++)
    g_array_index (pieces, Piece, i).store = &store;
  return thr_parallel_for (pieces->len, build_piece, pieces->data, cancellable, error)
         && thr_store_check (&store, error);
}

gboolean
thr_cpu_usage_complete (ThrCpuUsage *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) pieces = g_array_new (FALSE, FALSE, sizeof (Piece));
  g_autoptr (GPtrArray) trees = g_ptr_array_new_with_free_func ((GDestroyNotify) thr_usage_tree_free);
  gboolean is_built;

  for (guint cpu = 0; cpu < self->trace->n_cpus; cpu++)
    g_array_append_vals (pieces, &(Piece){ thr_cpu_usage_get_runs (self, cpu) }, 1);
  is_built = build_pieces (pieces, cancellable, error);

  for (guint i = 0; i < pieces->len; i++)
    g_ptr_array_add (trees, g_array_index (pieces, Piece, i).tree);
  if (is_built)
    g_atomic_pointer_set (&self->run_trees, g_steal_pointer (&trees));
  return is_built;
}

static gboolean
index_slices (ThrCpuUsage *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) pieces = g_array_new (FALSE, FALSE, sizeof (Piece));
  gboolean is_built;

  self->slice_trees = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) thr_usage_tree_free);
  for (guint i = 0; i < self->tracks->slices->len; i++)
    {
      const ThrSliceTrack *track = self->tracks->slices->pdata[i];

      for (guint32 depth = 0; depth < track->n_rows && track->class->obeys_event_rules; depth++)
        g_array_append_vals (pieces, &(Piece){ thr_cpu_usage_get_slices (self, track, depth) }, 1);
    }
  is_built = build_pieces (pieces, cancellable, error);

  for (guint i = 0; i < pieces->len; i++)
    {
      const Piece *piece = &g_array_index (pieces, Piece, i);
      const ThrSliceTrack *track = piece->intervals.data;

      g_hash_table_insert (self->slice_trees, &track->rows[piece->intervals.id], piece->tree);
    }
  return is_built;
}

gboolean
thr_cpu_usage_is_draft (const ThrCpuUsage *self)
{
  return self->stale_run_trees != NULL && get_own_run_trees (self) == NULL;
}

static gboolean
index_runs (ThrCpuUsage *self, const ThrCpuUsage *earlier, GCancellable *cancellable, GError **error)
{
  GPtrArray *trees = earlier != NULL ? get_own_run_trees (earlier) : NULL;
  guint64 n_runs = 0;

  if (trees != NULL
      && memcmp (self->task_uses, earlier->task_uses, self->trace->n_tasks + THR_TASK_BIAS) == 0)
    {
      self->run_trees = g_ptr_array_ref (trees);
      return TRUE;
    }

  for (guint cpu = 0; cpu < self->trace->n_cpus; cpu++)
    n_runs += self->trace->cpus[cpu].runs.length;
  trees = trees == NULL && earlier != NULL ? earlier->stale_run_trees : trees;
  if (trees == NULL || n_runs <= MAX_RUNS_TO_AWAIT)
    return thr_cpu_usage_complete (self, cancellable, error);
  self->stale_run_trees = g_ptr_array_ref (trees);
  return TRUE;
}

gboolean
thr_cpu_usage_index (ThrCpuUsage *self,
                     ThrTracks *tracks,
                     const ThrCpuUsage *earlier,
                     GCancellable *cancellable,
                     GError **error)
{
  if (!index_runs (self, earlier, cancellable, error))
    return FALSE;

  if (tracks == NULL || !thr_cpu_usage_lacks_tracks (self, tracks))
    return TRUE;
  self->tracks = thr_tracks_ref (tracks);
  if (earlier == NULL || earlier->tracks != tracks || differ_in_slices (self, earlier, tracks))
    return index_slices (self, cancellable, error);
  self->slice_trees = g_hash_table_ref (earlier->slice_trees);
  return TRUE;
}
