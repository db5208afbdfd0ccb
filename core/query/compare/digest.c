/* Pools a trace's threads and slices by name. */

#include "core/query/compare/digest.h"

#include "core/base/compare.h"
#include "core/base/memory.h"
#include "core/query/latency/waits.h"
#include "core/query/statistics/scope.h"
#include "core/query/statistics/tasks.h"

#include <glib/gi18n.h>

/* Beside its name: an item, and the pool that it is made from. */
#define BYTES_PER_ITEM (2 * sizeof (ThrDigestItem) + 128)

/* In an array that is up to twice as large as it need be. */
#define BYTES_PER_DURATION (2 * sizeof (ThrTime))

typedef struct
{
  ThrDigest *digest;
  const ThrTracks *tracks;
  GCancellable *cancellable;
  ThrMemoryMeter meter;
  GError *error;
} Job;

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

/* Call it before taking @size bytes. */
static gboolean
may_go_on (Job *job, guint64 size)
{
  return job->error == NULL && thr_memory_meter_add (&job->meter, size, &job->error);
}

static void
add_item (Job *job, GArray *items, ThrDigestItem item, const GArray *durations)
{
  if (!may_go_on (job, BYTES_PER_ITEM + strlen (item.name)))
    return;

  item.name = g_string_chunk_insert (job->digest->names, item.name);
  item.durations = thr_durations_summarize ((gconstpointer) durations->data, durations->len);
  g_array_append_val (items, item);
}

static void
add_tasks (Job *job)
{
  const ThrTracks *tracks = job->tracks;
  const ThrStatisticsQuery whole = { tracks, G_MININT64, G_MAXINT64 };
  g_autoptr (ThrSheet) sheet =
      thr_statistic_compute (&thr_task_statistic, &whole, job->cancellable, &job->error);
  g_autoptr (GArray) latencies = g_array_new (FALSE, FALSE, sizeof (ThrTime));
  ThrDigestItem item = { NULL };

  if (sheet == NULL)
    return;

  g_array_sort (sheet->rows, compare_task_names);
  for (guint i = 0; i < sheet->rows->len && !g_cancellable_is_cancelled (job->cancellable); i++)
    {
      const ThrTaskRow *row = thr_sheet_get_row (sheet, i);

      /* Tasks whose names were not recorded have nothing in common. */
      if (g_str_equal (row->name, THR_TASK_NO_NAME))
        continue;

      if (!may_go_on (job, (guint64) row->times.switches * BYTES_PER_DURATION))
        return;

      item.name = row->name;
      item.n_threads++;
      item.is_partly_seen |= row->is_partly_seen;
      item.switches += row->times.switches;
      thr_total_add (&item.running, row->times.running);
      thr_waits_append_durations (tracks->states, row->place.task, &THR_WAIT_SCOPE_WHOLE (THR_WAIT_WAKE_UP),
                                  latencies);

      if (i + 1 == sheet->rows->len || compare_task_names (row, row + 1) != 0)
        {
          add_item (job, job->digest->tasks, item, latencies);
          item = (ThrDigestItem){ NULL };
          g_array_set_size (latencies, 0);
        }
    }
}

static void
pool_track (Job *job, GHashTable *pools, const ThrSliceTrack *track)
{
  for (guint32 depth = 0; depth < track->n_rows; depth++)
    for (guint32 i = 0; i < track->rows[depth].length && !thr_should_stop (i, job->cancellable); i++)
      {
        ThrSlice slice = thr_slice_track_get (track, depth, i);
        ThrTime duration = slice.end - slice.start;
        GArray *pool = g_hash_table_lookup (pools, slice.name);

        if (slice.ending != THR_SLICE_CLOSED)
          continue;
        if (!may_go_on (job, pool == NULL ? BYTES_PER_ITEM : BYTES_PER_DURATION))
          return;
        if (pool == NULL)
          {
            pool = g_array_new (FALSE, FALSE, sizeof (ThrTime));
            g_hash_table_insert (pools, (gpointer) slice.name, pool);
          }
        if (pool->len > 0 && thr_slice_track_is_resumed (track, &slice))
          g_array_index (pool, ThrTime, pool->len - 1) += duration;
        else
          g_array_append_val (pool, duration);
      }
}

static void
add_slices (Job *job, ThrSliceKind kind)
{
  /* Tracks of one kind share their names, so a name's address identifies it. */
  g_autoptr (GHashTable) pools = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  GHashTableIter iterator;
  gpointer name, pool;

  for (guint i = 0; i < job->tracks->slices->len; i++)
    {
      const ThrSliceTrack *track = g_ptr_array_index (job->tracks->slices, i);

      if (track->kind == kind)
        pool_track (job, pools, track);
    }

  g_hash_table_iter_init (&iterator, pools);
  while (g_hash_table_iter_next (&iterator, &name, &pool))
    add_item (job, job->digest->slices, (ThrDigestItem){ name, kind }, pool);
}

ThrDigest *
thr_digest_new (const ThrTracks *tracks, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrDigest) self = g_atomic_rc_box_new (ThrDigest);
  Job job = { self, tracks, cancellable };

  *self = (ThrDigest){
    .length = tracks->trace->end - tracks->trace->start,
    .time_unit = tracks->trace->time_unit,
    .n_events = tracks->trace->entries.length,
    .tasks = g_array_new (FALSE, FALSE, sizeof (ThrDigestItem)),
    .slices = g_array_new (FALSE, FALSE, sizeof (ThrDigestItem)),
    .names = g_string_chunk_new (4096),
  };

  add_tasks (&job);
  for (ThrSliceKind kind = THR_SLICE_IRQ; kind <= THR_SLICE_ASYNC; kind++)
    if (kind != THR_SLICE_FLAG)
      add_slices (&job, kind);
  if (job.error != NULL)
    {
      g_propagate_error (error, job.error);
      return NULL;
    }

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
  g_autofree char *length = thr_time_format_duration (self->time_unit, self->length);

  /* Translators: a file, its length in time, and its number of events. */
  return g_strdup_printf (ngettext ("%s (%s, %'u event)", "%s (%s, %'u events)", self->n_events), name,
                          length, self->n_events);
}
