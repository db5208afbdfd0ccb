/* Counts the slices of each group, and then sorts their durations into one array, so that a million names
 * cost no more than a million slices do. */

#include "core/analysis/slice-ranking.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/base/parallel.h"
#include "core/base/shared.h"

#include <glib/gi18n.h>

#define NOT_MET 0
#define LEFT_OUT G_MAXUINT32

#define MIN_INTERVALS 8 /* for a period to be told */

/* The names of one class of track. */
typedef struct
{
  const ThrTrackClass *class;
  ThrStringPool *stems;
  GArray *by_stem;  /* as the next */
  guint32 *by_name; /* NOT_MET, LEFT_OUT, or one more than the group's number in the order of meeting */
} Catalog;

/* What a group needs while it is being made. */
typedef struct
{
  ThrSliceGroup group;
  guint32 number;
  gsize first, n_durations, n_intervals; /* in the arrays of all groups */
  const ThrSliceRow *last_row;
  ThrTime last_start, longest, longest_later;
} Tally;

static void
catalog_free (gpointer data)
{
  g_autofree Catalog *self = data;

  thr_string_pool_unref (self->stems);
  g_array_unref (self->by_stem);
  g_free (self->by_name);
}

static ThrText
find_stem (const ThrTrackClass *class, const char *name)
{
  ThrText stem = thr_text_from_string (name);
  gsize whole = stem.length;

  while (class->is_annotation && stem.length > 0 && g_ascii_isdigit (name[stem.length - 1]))
    stem.length--;
  while (stem.length < whole && stem.length > 0 && strchr (" #-_:=", name[stem.length - 1]) != NULL)
    stem.length--;
  return stem.length > 0 || whole == 0 ? stem : THR_TEXT ("#");
}

static Catalog *
find_catalog (const ThrSliceRanking *self, const ThrSliceTrack *track)
{
  for (guint i = 0; i < self->catalogs->len; i++)
    if (((const Catalog *) self->catalogs->pdata[i])->class == track->class)
      return self->catalogs->pdata[i];
  return NULL;
}

static gboolean
takes_track (const ThrSliceQuery *query, const ThrSliceTrack *track)
{
  ThrTaskId task = track->owner.task == THR_TASK_NONE && track->owner.process != NULL
                       ? track->owner.process->main_thread
                       : track->owner.task;

  return !track->class->is_flags && (query->only_track == NULL || track == query->only_track)
         && (query->takes_track == NULL || query->takes_track (track))
         && (query->tasks == NULL || task == THR_TASK_NONE || query->tasks[task]);
}

typedef void (*SliceFunc) (Catalog *catalog, ThrSliceRef ref, guint32 name_id, gpointer data);

static gboolean
ends_before (gconstpointer data, guint32 index, gint64 time)
{
  const ThrSliceRef *row = data;
  ThrSlice slice = thr_slice_track_get (row->track, row->depth, index);

  return slice.end <= time && slice.start < time;
}

/* Row by row, and each in time order. Unless it @reads_times, it touches no entry. */
static void
foreach_slice (const ThrSliceRanking *self,
               SliceFunc func,
               gboolean reads_times,
               gpointer data,
               GCancellable *cancellable)
{
  const ThrSliceQuery *query = &self->query;

  for (guint i = 0; i < query->tracks->slices->len; i++)
    {
      ThrSliceRef ref = { query->tracks->slices->pdata[i] };
      Catalog *catalog = takes_track (query, ref.track) ? find_catalog (self, ref.track) : NULL;

      for (; catalog != NULL && ref.depth < ref.track->n_rows; ref.depth++)
        {
          const ThrPackedSlice *slices = ref.track->rows[ref.depth].slices;
          guint32 end = thr_slice_track_count_before (ref.track, ref.depth, query->to, 0);

          for (ref.index = thr_bisect_from (&ref, end, 0, query->from, ends_before);
               ref.index < end && !thr_should_stop (ref.index, cancellable); ref.index++)
            {
              if (catalog->by_name[slices[ref.index].name_id] == LEFT_OUT)
                continue;
              if (reads_times)
                thr_slice_track_look_ahead (ref.track, ref.depth, ref.index);
              func (catalog, ref, slices[ref.index].name_id, data);
            }
        }
    }
}

static void
add_catalog (ThrSliceRanking *self, const ThrSliceTrack *track, const char *wanted)
{
  Catalog catalog = { track->class, thr_string_pool_new (), g_array_new (FALSE, TRUE, sizeof (guint32)),
                      g_new0 (guint32, thr_string_pool_count (track->names)) };

  for (guint i = 0; i < thr_string_pool_count (track->names) && wanted != NULL; i++)
    {
      ThrText stem = find_stem (track->class, thr_string_pool_get (track->names, i).data);

      if (!thr_text_equal (stem, thr_text_from_string (wanted))
          && !thr_text_equal (stem, find_stem (track->class, wanted)))
        catalog.by_name[i] = LEFT_OUT;
    }
  g_ptr_array_add (self->catalogs, g_memdup2 (&catalog, sizeof catalog));
}

typedef struct
{
  GArray *tallies;
  ThrTime *durations, *intervals;
  const ThrSliceRanking *ranking;
} Sorting;

static void
count_slice (Catalog *catalog, ThrSliceRef ref, guint32 name_id, gpointer data)
{
  GArray *tallies = ((Sorting *) data)->tallies;
  const char *name = thr_string_pool_get (ref.track->names, name_id).data;
  guint32 *number = &catalog->by_name[name_id];

  if (*number == NOT_MET)
    {
      guint32 id = thr_string_pool_intern (catalog->stems, find_stem (catalog->class, name));
      const char *stem = thr_string_pool_get (catalog->stems, id).data;

      if (id == catalog->by_stem->len)
        {
          g_array_append_vals (
              tallies,
              &(Tally){ { catalog->class, stem, name }, tallies->len, .longest = -1, .longest_later = -1 },
              1);
          g_array_append_val (catalog->by_stem, tallies->len);
        }
      *number = g_array_index (catalog->by_stem, guint32, id);
      if (g_array_index (tallies, Tally, *number - 1).group.name != name)
        g_array_index (tallies, Tally, *number - 1).group.name = stem;
    }
  g_array_index (tallies, Tally, *number - 1).n_durations++;
}

/* A thread's death cuts a slice too, but then no more of it can be missing. */
static ThrTime
measure_possible (const ThrSliceRanking *self, ThrSliceRef ref, const ThrSlice *slice)
{
  const ThrThreadStates *states = self->query.tracks->states;
  ThrTaskId task = ref.track->owner.task;
  guint32 span = states != NULL && task != THR_TASK_NONE ? thr_thread_states_find (states, task, slice->end)
                                                         : THR_SPAN_NONE;

  if (span != THR_SPAN_NONE && states->threads[task].state[span] == THR_THREAD_ABSENT)
    return 0;
  if (++ref.index < ref.track->rows[ref.depth].length)
    return thr_slice_ref_get (ref).start - slice->start;
  return ref.track->trace->end - slice->start;
}

static void
store_slice (Catalog *catalog, ThrSliceRef ref, guint32 name_id, gpointer data)
{
  ThrSlice slice = thr_slice_ref_get (ref);
  const Sorting *sorting = data;
  Tally *tally = &g_array_index (sorting->tallies, Tally, catalog->by_name[name_id] - 1);
  const ThrSliceRow *row = &ref.track->rows[ref.depth];
  ThrTime duration = slice.end - slice.start;

  if (slice.ending != THR_SLICE_CLOSED)
    tally->group.n_unfinished++;
  else if (tally->n_durations > 0 && thr_slice_track_is_resumed (ref.track, &slice))
    sorting->durations[tally->first + tally->n_durations - 1] += duration;
  else
    sorting->durations[tally->first + tally->n_durations++] = duration;
  if (slice.ending == THR_SLICE_CUT)
    tally->group.longest_possible =
        MAX (tally->group.longest_possible, measure_possible (sorting->ranking, ref, &slice));

  if (duration > tally->longest)
    {
      tally->longest = duration;
      tally->group.longest = ref;
    }
  if (tally->last_row == row && duration > tally->longest_later)
    {
      tally->longest_later = duration;
      tally->group.longest_later = ref;
    }
  if (tally->last_row == row && catalog->class->is_annotation)
    sorting->intervals[tally->first + tally->n_intervals++] = slice.start - tally->last_start;
  tally->last_row = row;
  tally->last_start = slice.start;
}

static gboolean
is_late (ThrTime interval, ThrTime period)
{
  return interval - period > period / 4;
}

static void
find_period (ThrSliceGroup *group, const ThrTime *intervals, gsize count)
{
  ThrTime period = count >= MIN_INTERVALS ? thr_durations_summarize (intervals, count).p50 : 0;
  gsize n_late = 0, n_early = 0;

  for (gsize i = 0; i < count; i++)
    {
      n_late += is_late (intervals[i], period);
      n_early += period - intervals[i] > period / 4;
    }
  if (period > 0 && n_late + n_early <= count / 4)
    {
      group->period = period;
      group->n_late = n_late;
    }
}

static int
compare_tallies (gconstpointer a, gconstpointer b)
{
  const Tally *first = a, *second = b;

  if (first->group.class->is_annotation != second->group.class->is_annotation)
    return second->group.class->is_annotation - first->group.class->is_annotation;
  return THR_COMPARE (second->longest, first->longest);
}

static gboolean
fill_groups (ThrSliceRanking *self, GArray *tallies, GCancellable *cancellable, GError **error)
{
  g_autofree ThrTime *durations = NULL, *intervals = NULL;
  gsize n_slices = 0;

  for (guint i = 0; i < tallies->len; i++)
    {
      Tally *tally = &g_array_index (tallies, Tally, i);

      tally->first = n_slices;
      n_slices += tally->n_durations;
      tally->n_durations = 0;
    }
  if (g_cancellable_set_error_if_cancelled (cancellable, error)
      || !thr_memory_check (2 * sizeof (ThrTime) * n_slices, error))
    return FALSE;

  durations = g_new (ThrTime, n_slices + 1);
  intervals = g_new (ThrTime, n_slices + 1);
  foreach_slice (self, store_slice, TRUE, &(Sorting){ tallies, durations, intervals, self }, cancellable);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;

  g_array_sort (tallies, compare_tallies);
  g_array_set_size (self->places, tallies->len);
  for (guint i = 0; i < tallies->len; i++)
    {
      Tally *tally = &g_array_index (tallies, Tally, i);

      tally->group.durations = thr_durations_summarize (durations + tally->first, tally->n_durations);
      find_period (&tally->group, intervals + tally->first, tally->n_intervals);
      g_array_append_val (self->groups, tally->group);
      g_array_index (self->places, guint32, tally->number) = i;
    }
  return TRUE;
}

ThrSliceRanking *
thr_slice_ranking_new (const ThrSliceQuery *query, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrSliceRanking) self = g_atomic_rc_box_new (ThrSliceRanking);
  g_autoptr (GArray) tallies = g_array_new (FALSE, FALSE, sizeof (Tally));
  guint64 n_names = 0;

  *self =
      (ThrSliceRanking){ { thr_tracks_ref (query->tracks), query->from, query->to,
                           g_memdup2 (query->tasks, query->tasks != NULL ? query->tracks->trace->n_tasks : 0),
                           query->takes_track, .only_track = query->only_track },
                         g_array_new (FALSE, FALSE, sizeof (ThrSliceGroup)),
                         g_ptr_array_new_with_free_func (catalog_free),
                         g_array_new (FALSE, FALSE, sizeof (guint32)) };

  for (guint i = 0; i < query->tracks->slices->len; i++)
    {
      const ThrSliceTrack *track = query->tracks->slices->pdata[i];

      if (!takes_track (query, track) || find_catalog (self, track) != NULL)
        continue;
      add_catalog (self, track, query->name);
      n_names += query->name == NULL ? thr_string_pool_count (track->names) : 0;
    }
  if (!thr_memory_check (n_names * 3 * sizeof (Tally), error))
    return NULL;

  foreach_slice (self, count_slice, FALSE, &(Sorting){ tallies }, cancellable);
  return fill_groups (self, tallies, cancellable, error) ? g_steal_pointer (&self) : NULL;
}

static void
ranking_clear (gpointer data)
{
  ThrSliceRanking *self = data;

  g_array_unref (self->groups);
  g_ptr_array_unref (self->catalogs);
  g_array_unref (self->places);
  g_free ((guint8 *) self->query.tasks);
  thr_tracks_unref (self->query.tracks);
}

THR_DEFINE_SHARED (ThrSliceRanking, thr_slice_ranking, ranking_clear)

/* Cases */

typedef struct
{
  ThrSliceCases *result;
  const ThrSliceCaseQuery *query;
  ThrTime threshold; /* a case that is no larger than this cannot be among the worst */
  const ThrSliceRow *last_row;
  ThrTime last_start;
} Choosing;

static int
compare_cases (gconstpointer a, gconstpointer b)
{
  return THR_COMPARE (((const ThrSliceCase *) b)->amount, ((const ThrSliceCase *) a)->amount);
}

static void
keep_worst_cases (GArray *cases, guint count)
{
  g_array_sort (cases, compare_cases);
  g_array_set_size (cases, MIN (cases->len, count));
}

/* Returns FALSE unless the slice of @found starts late. */
static gboolean
measure_lateness (Choosing *self, ThrSliceCase *found, ThrTime start)
{
  const ThrSliceRow *row = &found->slice.track->rows[found->slice.depth];
  ThrTime period = thr_slice_ranking_get (self->result->ranking, found->group)->period;
  gboolean starts_late = period > 0 && row == self->last_row && is_late (start - self->last_start, period);

  found->amount = start - self->last_start - period;
  self->last_row = row;
  self->last_start = start;
  return starts_late;
}

static void
offer_case (Catalog *catalog, ThrSliceRef ref, guint32 name_id, gpointer data)
{
  ThrSlice slice = thr_slice_ref_get (ref);
  Choosing *self = data;
  const ThrSliceCaseQuery *query = self->query;
  const ThrSliceRanking *ranking = self->result->ranking;
  ThrSliceCase found = { ref, g_array_index (ranking->places, guint32, catalog->by_name[name_id] - 1),
                         slice.end - slice.start };
  GArray *worst = self->result->worst;

  if ((query->group != THR_GROUP_ALL && found.group != query->group)
      || (query->name != NULL && !g_str_equal (query->name, slice.name)
          && !g_str_equal (query->name, thr_slice_ranking_get (ranking, found.group)->stem))
      || (query->are_late_starts && !measure_lateness (self, &found, slice.start)))
    return;

  thr_histogram_add (&self->result->histogram, found.amount);
  if (found.amount <= self->threshold || (query->worst_below != 0 && found.amount >= query->worst_below))
    return;

  if (g_array_append_val (worst, found)->len / 2 >= query->n_worst)
    {
      keep_worst_cases (worst, query->n_worst);
      self->threshold = g_array_index (worst, ThrSliceCase, query->n_worst - 1).amount;
    }
}

ThrSliceCases *
thr_slice_cases_new (ThrSliceRanking *ranking,
                     const ThrSliceCaseQuery *query,
                     GCancellable *cancellable,
                     GError **error)
{
  g_autoptr (ThrSliceCases) self = g_atomic_rc_box_new (ThrSliceCases);

  *self = (ThrSliceCases){ thr_slice_ranking_ref (ranking), query->are_late_starts,
                           g_array_new (FALSE, FALSE, sizeof (ThrSliceCase)) };
  foreach_slice (ranking, offer_case, TRUE, &(Choosing){ self, query, query->n_worst > 0 ? -1 : G_MAXINT64 },
                 cancellable);
  keep_worst_cases (self->worst, query->n_worst);
  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL : g_steal_pointer (&self);
}

static void
cases_clear (gpointer data)
{
  ThrSliceCases *self = data;

  g_array_unref (self->worst);
  thr_slice_ranking_unref (self->ranking);
}

THR_DEFINE_SHARED (ThrSliceCases, thr_slice_cases, cases_clear)

/* Tables */

typedef struct
{
  const char *name;
  ThrCell category;
  ThrTime max, p99, p50, period;
  gint64 count, n_late;
} GroupRow;

typedef struct
{
  ThrTime amount, start;
  const char *name;
  const ThrSliceTrack *track;
} CaseRow;

static ThrCell
compute_owner (gconstpointer row, GString *scratch)
{
  const ThrSliceTrack *track = ((const CaseRow *) row)->track;

  return thr_cell_from_owner (&track->owner, track->trace, scratch);
}

static const ThrTableColumn group_columns[] = {
  { "name", N_ ("Slice"), THR_CELL_TEXT, offsetof (GroupRow, name) },
  { "max", N_ ("Longest"), THR_CELL_DURATION, offsetof (GroupRow, max), .has_bars = TRUE },
  { "p99", N_ ("99th"), THR_CELL_DURATION, offsetof (GroupRow, p99) },
  { "p50", N_ ("Median"), THR_CELL_DURATION, offsetof (GroupRow, p50) },
  { "count", N_ ("Count"), THR_CELL_COUNT, offsetof (GroupRow, count) },
  { "period", N_ ("Period"), THR_CELL_DURATION, offsetof (GroupRow, period) },
  { "late_starts", N_ ("Late Starts"), THR_CELL_COUNT, offsetof (GroupRow, n_late) },
  { "category", N_ ("Kind"), THR_CELL_TERM, offsetof (GroupRow, category) },
};

/* clang-format off */
#define CASE_COLUMNS(key, title) { \
  { key, title, THR_CELL_DURATION, offsetof (CaseRow, amount), .is_sorted_at_first = TRUE, .has_bars = TRUE }, \
  { "name", N_ ("Slice"), THR_CELL_TEXT, offsetof (CaseRow, name) }, \
  { "lane", N_ ("Lane"), THR_CELL_TEXT, .compute = compute_owner }, \
  { "ts", N_ ("Began"), THR_CELL_TIME, offsetof (CaseRow, start) } }
/* clang-format on */

static const ThrTableColumn longest_columns[] = CASE_COLUMNS ("dur", N_ ("Duration"));
/* Translators: a column of durations, by which slices started late. */
static const ThrTableColumn late_columns[] = CASE_COLUMNS ("late", N_ ("Late By"));

static const ThrTableLayout group_layout = { "slices", N_ ("Slices by name"), N_ ("The trace has no slices"),
                                             THR_TABLE_COLUMNS (group_columns, GroupRow) };
static const ThrTableLayout longest_layout = { "longest", N_ ("Longest slices"),
                                               N_ ("The trace has no slices"),
                                               THR_TABLE_COLUMNS (longest_columns, CaseRow) };
static const ThrTableLayout late_layout = { "late", N_ ("Late starts"), N_ ("None started late"),
                                            THR_TABLE_COLUMNS (late_columns, CaseRow) };

static void
fill_group_row (gpointer ranking, guint index, gpointer row)
{
  const ThrSliceGroup *group = thr_slice_ranking_get (ranking, index);
  ThrSlice longest = thr_slice_ref_get (group->longest);
  gboolean has_ended = group->durations.count > 0;

  *(GroupRow *) row = (GroupRow){ group->name,
                                  thr_cell_from_term (group->class->category, group->class->label),
                                  longest.end - longest.start,
                                  has_ended ? group->durations.p99 : THR_CELL_EMPTY,
                                  has_ended ? group->durations.p50 : THR_CELL_EMPTY,
                                  group->period > 0 ? group->period : THR_CELL_EMPTY,
                                  (gint64) group->durations.count + group->n_unfinished,
                                  group->period > 0 ? (gint64) group->n_late : THR_CELL_EMPTY };
}

static void
fill_case_row (gpointer cases, guint index, gpointer row)
{
  const ThrSliceCase *found = &g_array_index (((const ThrSliceCases *) cases)->worst, ThrSliceCase, index);
  ThrSlice slice = thr_slice_ref_get (found->slice);

  *(CaseRow *) row = (CaseRow){ found->amount, slice.start, slice.name, found->slice.track };
}

ThrTable *
thr_slice_ranking_tabulate (ThrSliceRanking *self)
{
  return thr_table_new_on_demand (&group_layout, self->query.tracks->trace->time_unit, self->groups->len,
                                  fill_group_row, thr_slice_ranking_ref (self),
                                  (GDestroyNotify) thr_slice_ranking_unref);
}

ThrTable *
thr_slice_cases_tabulate (ThrSliceCases *self)
{
  return thr_table_new_on_demand (
      self->are_late_starts ? &late_layout : &longest_layout, self->ranking->query.tracks->trace->time_unit,
      self->worst->len, fill_case_row, thr_slice_cases_ref (self), (GDestroyNotify) thr_slice_cases_unref);
}
