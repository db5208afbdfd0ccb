/* Sums up matched pairs, and lays them out in rows. */

#include "core/query/pairs.h"

#include "core/base/compare.h"
#include "core/query/pairs-match.h"
#include "core/track/slice-builder.h"

static int
compare_longest_first (gconstpointer a, gconstpointer b, gpointer self)
{
  return THR_COMPARE (thr_pairs_get_duration (self, b), thr_pairs_get_duration (self, a));
}

/* The sort is stable. Returns the duration that a later pair must exceed to get in. */
static ThrTime
keep_longest (ThrPairs *self)
{
  GArray *longest = self->longest;

  g_array_sort_with_data (longest, compare_longest_first, self);
  if (longest->len < THR_MAX_LONGEST_PAIRS)
    return -1;

  g_array_set_size (longest, THR_MAX_LONGEST_PAIRS);
  return thr_pairs_get_duration (self, &g_array_index (longest, ThrPair, longest->len - 1));
}

static void
summarize (ThrPairs *self, const GArray *pairs)
{
  g_autofree ThrTime *durations = g_new (ThrTime, pairs->len);
  ThrTime threshold = -1;

  for (guint i = 0; i < pairs->len; i++)
    {
      const ThrPair *pair = &g_array_index (pairs, ThrPair, i);
      ThrTime duration = durations[i] = thr_pairs_get_duration (self, pair);
      guint bucket = thr_bucket_find (duration);

      if (self->histogram.counts[bucket] == 0
          || duration > thr_pairs_get_duration (self, &self->longest_in_bucket[bucket]))
        self->longest_in_bucket[bucket] = *pair;
      thr_histogram_add (&self->histogram, duration);

      if (duration > threshold)
        g_array_append_val (self->longest, *pair);
      if (self->longest->len == 2 * THR_MAX_LONGEST_PAIRS)
        threshold = keep_longest (self);
    }

  keep_longest (self);
  self->summary = thr_durations_summarize (durations, pairs->len);
}

static GPtrArray *
list_values (const ThrPairs *self)
{
  GPtrArray *names = g_ptr_array_sized_new (thr_string_pool_count (self->values));

  for (guint32 id = 0; id < thr_string_pool_count (self->values); id++)
    g_ptr_array_add (names, (gpointer) thr_string_pool_get (self->values, id).data);
  return names;
}

/* Each pair goes in the first row that is free. */
static void
lay_out (ThrPairs *self, const GArray *pairs)
{
  ThrOwner owner = thr_owner_for_group (THR_OWNER_PLOTS,
                                        g_ptr_array_index (self->trace->sources, self->spec->start.source));
  ThrSliceBuilder *slices =
      thr_slice_builder_new (self->trace, THR_SLICE_ASYNC, &owner, thr_pair_spec_format_events (self->spec));
  g_autoptr (GPtrArray) names = list_values (self);
  ThrEntryId free_from[THR_MAX_PAIR_ROWS] = { 0 };

  for (guint i = 0; i < pairs->len; i++)
    {
      const ThrPair *pair = &g_array_index (pairs, ThrPair, i);
      guint32 row = 0;

      while (row < THR_MAX_PAIR_ROWS && free_from[row] > pair->start)
        row++;
      if (row == THR_MAX_PAIR_ROWS)
        {
          self->n_left_out++;
          continue;
        }

      thr_slice_builder_open (slices, row, pair->value, pair->start);
      thr_slice_builder_close (slices, row, THR_SLICE_CLOSED, pair->end);
      free_from[row] = pair->end;
    }

  self->track = thr_slice_builder_finish (slices, names);
  thr_slice_builder_free (slices);
}

ThrPairs *
thr_pairs_new (ThrTrace *trace, const ThrPairSpec *spec, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrPairs) self = g_atomic_rc_box_new0 (ThrPairs);
  g_autoptr (GArray) pairs = NULL;

  self->trace = thr_trace_ref (trace);
  self->spec = thr_pair_spec_copy (spec);
  self->longest = g_array_new (FALSE, FALSE, sizeof (ThrPair));
  self->values = thr_string_pool_new ();

  pairs = thr_pairs_match (self, cancellable, error);
  if (pairs == NULL)
    return NULL;

  summarize (self, pairs);
  lay_out (self, pairs);
  return g_steal_pointer (&self);
}

ThrPairs *
thr_pairs_ref (ThrPairs *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
pairs_clear (gpointer data)
{
  ThrPairs *self = data;

  g_clear_pointer (&self->track, thr_slice_track_free);
  thr_string_pool_free (self->values);
  g_array_unref (self->longest);
  thr_pair_spec_free (self->spec);
  thr_trace_unref (self->trace);
}

void
thr_pairs_unref (ThrPairs *self)
{
  g_atomic_rc_box_release_full (self, pairs_clear);
}
