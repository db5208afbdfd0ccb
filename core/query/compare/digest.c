/* Pools a trace's threads and slices by name. */

#include "core/query/compare/digest.h"

#include "core/base/compare.h"
#include "core/query/latency/waits.h"
#include "core/query/statistics/scope.h"
#include "core/query/statistics/tasks.h"

#include <glib/gi18n.h>

int
thr_digest_item_compare (const ThrDigestItem *a, const ThrDigestItem *b)
{
  return a->kind != b->kind ? THR_COMPARE (a->kind, b->kind) : strcmp (a->name, b->name);
}

static int
compare_items (gconstpointer a, gconstpointer b)
{
  return thr_digest_item_compare (a, b);
}

static int
compare_task_names (gconstpointer a, gconstpointer b)
{
  return strcmp (((const ThrTaskRow *) a)->name, ((const ThrTaskRow *) b)->name);
}

static void
add_item (ThrDigest *self, GArray *items, ThrDigestItem item, const GArray *durations)
{
  item.name = g_string_chunk_insert (self->names, item.name);
  item.durations = thr_durations_summarize ((gconstpointer) durations->data, durations->len);
  g_array_append_val (items, item);
}

static void
add_tasks (ThrDigest *self, const ThrTracks *tracks, GCancellable *cancellable)
{
  const ThrStatisticsQuery whole = { tracks, G_MININT64, G_MAXINT64 };
  g_autoptr (ThrSheet) sheet = thr_statistic_compute (&thr_task_statistic, &whole, cancellable, NULL);
  g_autoptr (GArray) latencies = g_array_new (FALSE, FALSE, sizeof (ThrTime));
  ThrDigestItem item = { NULL };

  if (sheet == NULL)
    return;

  g_array_sort (sheet->rows, compare_task_names);
  for (guint i = 0; i < sheet->rows->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const ThrTaskRow *row = thr_sheet_get_row (sheet, i);

      /* Tasks whose names were not recorded have nothing in common. */
      if (g_str_equal (row->name, THR_TASK_NO_NAME))
        continue;

      item.name = row->name;
      item.n_threads++;
      item.switches += row->times.switches;
      thr_total_add (&item.running, row->times.running);
      thr_waits_append_durations (tracks->states, row->place.task, &THR_WAIT_SCOPE_WHOLE (THR_WAIT_WAKE_UP),
                                  latencies);

      if (i + 1 == sheet->rows->len || compare_task_names (row, row + 1) != 0)
        {
          add_item (self, self->tasks, item, latencies);
          item = (ThrDigestItem){ NULL };
          g_array_set_size (latencies, 0);
        }
    }
}

static void
pool_track (GHashTable *pools, const ThrSliceTrack *track, GCancellable *cancellable)
{
  for (guint32 depth = 0; depth < track->n_rows; depth++)
    for (guint32 i = 0; i < track->rows[depth].length && !thr_should_stop (i, cancellable); i++)
      {
        ThrSlice slice = thr_slice_track_get (track, depth, i);
        ThrTime duration = slice.end - slice.start;
        GArray *pool = g_hash_table_lookup (pools, slice.name);

        if (slice.ending != THR_SLICE_CLOSED)
          continue;
        if (pool == NULL)
          {
            pool = g_array_new (FALSE, FALSE, sizeof (ThrTime));
            g_hash_table_insert (pools, (gpointer) slice.name, pool);
          }
        g_array_append_val (pool, duration);
      }
}

static void
add_slices (ThrDigest *self, const ThrTracks *tracks, ThrSliceKind kind, GCancellable *cancellable)
{
  /* Tracks of one kind share their names, so a name's address identifies it. */
  g_autoptr (GHashTable) pools = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  GHashTableIter iterator;
  gpointer name, pool;

  for (guint i = 0; i < tracks->slices->len; i++)
    {
      const ThrSliceTrack *track = g_ptr_array_index (tracks->slices, i);

      if (track->kind == kind)
        pool_track (pools, track, cancellable);
    }

  g_hash_table_iter_init (&iterator, pools);
  while (g_hash_table_iter_next (&iterator, &name, &pool))
    add_item (self, self->slices, (ThrDigestItem){ name, kind }, pool);
}

ThrDigest *
thr_digest_new (const ThrTracks *tracks, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrDigest) self = g_atomic_rc_box_new (ThrDigest);

  *self = (ThrDigest){
    .length = tracks->trace->end - tracks->trace->start,
    .n_events = tracks->trace->entries.length,
    .tasks = g_array_new (FALSE, FALSE, sizeof (ThrDigestItem)),
    .slices = g_array_new (FALSE, FALSE, sizeof (ThrDigestItem)),
    .names = g_string_chunk_new (4096),
  };

  add_tasks (self, tracks, cancellable);
  for (ThrSliceKind kind = THR_SLICE_IRQ; kind <= THR_SLICE_ASYNC; kind++)
    if (kind != THR_SLICE_FLAG)
      add_slices (self, tracks, kind, cancellable);
  g_array_sort (self->slices, compare_items);

  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL : g_steal_pointer (&self);
}

ThrDigest *
thr_digest_new_for_trace (ThrTrace *trace, ThrProgress *progress, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrTracks) tracks =
      thr_tracks_new_for_set (trace, THR_DIGEST_TRACKS, progress, cancellable, error);

  return tracks != NULL ? thr_digest_new (tracks, cancellable, error) : NULL;
}

ThrDigest *
thr_digest_ref (ThrDigest *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
digest_clear (gpointer data)
{
  ThrDigest *self = data;

  g_array_unref (self->tasks);
  g_array_unref (self->slices);
  g_string_chunk_free (self->names);
}

void
thr_digest_unref (ThrDigest *self)
{
  g_atomic_rc_box_release_full (self, digest_clear);
}

char *
thr_digest_describe (const ThrDigest *self, const char *file_name)
{
  g_autofree char *name = thr_text_to_printable (thr_text_from_string (file_name));
  g_autofree char *length = thr_time_format_duration (self->length);

  /* Translators: a file, its length in time, and its number of events. */
  return g_strdup_printf (ngettext ("%s (%s, %'u event)", "%s (%s, %'u events)", self->n_events), name,
                          length, self->n_events);
}
