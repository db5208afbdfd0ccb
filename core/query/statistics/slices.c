/* Adds up slices and interrupts by name, with and without what is nested in them. */

#include "core/query/statistics/slices.h"

#include "core/query/statistics/scope.h"

#include <glib/gi18n.h>

typedef struct
{
  const ThrStatisticsQuery *query;
  ThrScope scope;
  GCancellable *cancellable;
  ThrSheet *sheet;
  GHashTable *rows_by_name; /* of one kind: name -> its place in the sheet, plus 1 */
  ThrTime whole_length;     /* of the last slice, with those that it resumes */
} Job;

/* The row of slices that lie inside those of another, and the first of it that may still matter. */
typedef struct
{
  const ThrSliceTrack *track; /* NULL if nothing is nested */
  guint32 depth;
  guint32 next;
} Children;

/* The last that starts before the range may reach into it. */
static guint32
find_first (const Job *job, const ThrSliceTrack *track, guint32 depth)
{
  guint32 n_before = thr_slice_track_count_before (track, depth, job->scope.from, 0);

  return n_before > 0 ? n_before - 1 : 0;
}

static Children
find_children (const Job *job, const ThrSliceTrack *track, guint32 depth)
{
  Children children = { NULL };

  if (track->kind != THR_SLICE_ASYNC && depth + 1 < track->n_rows)
    children = (Children){ track, depth + 1 };
  else if (track->kind == THR_SLICE_SOFTIRQ && track->owner.cpu != NULL)
    children.track = thr_tracks_find_cpu_slices (job->query->tracks,
                                                 track->owner.cpu - job->scope.trace->cpus, THR_SLICE_IRQ);

  if (children.track != NULL)
    children.next = find_first (job, children.track, children.depth);
  return children;
}

/* How much of @parent, in the range, its children take. Parents must come in time order. */
static ThrTime
add_up_children (const Job *job, Children *children, const ThrSlice *parent)
{
  ThrTime total = 0;

  for (; children->track != NULL && children->next < children->track->rows[children->depth].length;
       children->next++)
    {
      ThrSlice child = thr_slice_track_get (children->track, children->depth, children->next);

      total +=
          thr_scope_overlap (&job->scope, MAX (child.start, parent->start), MIN (child.end, parent->end));
      if (child.end > MIN (parent->end, job->scope.to))
        break;
    }
  return total;
}

/* Tracks of one kind share their names, so a name's address identifies it. NULL if memory has run short. */
static ThrSliceSummary *
get_summary (Job *job, ThrSliceKind kind, const char *name)
{
  GArray *rows = job->sheet->rows;
  guint position = GPOINTER_TO_UINT (g_hash_table_lookup (job->rows_by_name, name));

  if (position == 0)
    {
      ThrSliceSummary summary = {
        .place = THR_PLACE_NONE,
        .name = thr_sheet_copy_text (job->sheet, name),
        .category = thr_labelled_term (thr_slice_kind_get_category (kind), thr_slice_kind_get_label (kind)),
      };

      if (!thr_sheet_add_row (job->sheet, &summary))
        return NULL;

      position = rows->len;
      g_hash_table_insert (job->rows_by_name, (gpointer) name, GUINT_TO_POINTER (position));
    }
  return &g_array_index (rows, ThrSliceSummary, position - 1);
}

static void
add_slice (Job *job, const ThrSliceTrack *track, const ThrSlice *slice, Children *children)
{
  gboolean starts_here = slice->start >= job->query->from;
  gboolean is_closed = slice->ending == THR_SLICE_CLOSED;
  ThrTime length = is_closed ? thr_scope_overlap (&job->scope, slice->start, slice->end) : 0;
  gboolean is_resumed = thr_slice_track_is_resumed (track, slice);
  ThrSliceSummary *summary;

  if (!starts_here && length == 0)
    return;

  summary = get_summary (job, track->kind, slice->name);
  if (summary == NULL)
    return;

  summary->count += starts_here && is_closed && !is_resumed;
  summary->n_timed += is_closed && (!is_resumed || job->whole_length == 0);
  job->whole_length = (is_resumed ? job->whole_length : 0) + length;
  summary->max = MAX (summary->max, job->whole_length);
  summary->unfinished += !is_closed;
  if (length > 0)
    {
      thr_total_add (&summary->total, length);
      thr_total_add (&summary->self, length - add_up_children (job, children, slice));
    }

  if (thr_scope_offer_place (&job->scope, &summary->place, slice->start,
                             is_closed ? slice->end : slice->start, slice->start_entry))
    {
      summary->place.task = track->owner.task;
      summary->place.cpu =
          track->owner.cpu != NULL ? (int) (track->owner.cpu - job->scope.trace->cpus) : THR_PLACE_NO_CPU;
      summary->place.track = track;
    }
}

static void
add_track (Job *job, const ThrSliceTrack *track)
{
  for (guint32 depth = 0; depth < track->n_rows; depth++)
    {
      Children children = find_children (job, track, depth);

      job->whole_length = 0;
      for (guint32 i = find_first (job, track, depth);
           i < track->rows[depth].length && !thr_should_stop (i, job->cancellable); i++)
        {
          ThrSlice slice = thr_slice_track_get (track, depth, i);

          if (slice.start >= job->query->to)
            break;
          add_slice (job, track, &slice, &children);
        }
    }
}

static void
fill (ThrSheet *sheet,
      const ThrStatisticsQuery *query,
      ThrSliceKind first_kind,
      ThrSliceKind last_kind,
      GCancellable *cancellable)
{
  g_autoptr (GHashTable) rows_by_name = g_hash_table_new (NULL, NULL);
  Job job = { query, thr_scope_for_query (query), cancellable, sheet, rows_by_name };

  for (ThrSliceKind kind = first_kind; kind <= last_kind; kind++)
    {
      g_hash_table_remove_all (rows_by_name);
      for (guint i = 0; i < query->tracks->slices->len; i++)
        {
          const ThrSliceTrack *track = g_ptr_array_index (query->tracks->slices, i);

          if (track->kind == kind && thr_query_lists_owner (query, &track->owner))
            add_track (&job, track);
        }
    }

  for (guint i = 0; i < sheet->rows->len; i++)
    {
      ThrSliceSummary *summary = &g_array_index (sheet->rows, ThrSliceSummary, i);

      if (summary->n_timed > 0)
        {
          summary->mean = summary->total / summary->n_timed;
          summary->longest_in =
              thr_sheet_take_text (sheet, thr_owner_format (&summary->place.track->owner, job.scope.trace));
        }
      else
        summary->mean = summary->max = THR_SHEET_NONE;
    }
  thr_rows_sort_largest_first (sheet->rows, offsetof (ThrSliceSummary, total));
}

static void
fill_slices (ThrSheet *sheet, const ThrStatisticsQuery *query, GCancellable *cancellable)
{
  fill (sheet, query, THR_SLICE_MARKER, THR_SLICE_ASYNC, cancellable);
}

static void
fill_interrupts (ThrSheet *sheet, const ThrStatisticsQuery *query, GCancellable *cancellable)
{
  fill (sheet, query, THR_SLICE_IRQ, THR_SLICE_SOFTIRQ, cancellable);
}

static const ThrSheetColumn columns[] = {
  { "name", N_ ("Name"), THR_SHEET_TEXT, offsetof (ThrSliceSummary, name) },
  { "category", N_ ("Kind"), THR_SHEET_TERM, offsetof (ThrSliceSummary, category) },
  { "count", N_ ("Count"), THR_SHEET_COUNT, offsetof (ThrSliceSummary, count) },
  { "total", N_ ("Total"), THR_SHEET_DURATION, offsetof (ThrSliceSummary, total) },
  /* Translators: the time of a slice without those that are nested in it. */
  { "self", N_ ("Self"), THR_SHEET_DURATION, offsetof (ThrSliceSummary, self) },
  { "mean", N_ ("Mean"), THR_SHEET_DURATION, offsetof (ThrSliceSummary, mean) },
  { "max", N_ ("Maximum"), THR_SHEET_DURATION, offsetof (ThrSliceSummary, max) },
  { "unfinished", N_ ("Unfinished"), THR_SHEET_COUNT, offsetof (ThrSliceSummary, unfinished) },
  /* Translators: a column for the thread or CPU that had the longest case. */
  { NULL, N_ ("Longest In"), THR_SHEET_TEXT, offsetof (ThrSliceSummary, longest_in) },
};

const ThrStatistic thr_slice_statistic = {
  { "slices", N_ ("Slices"),
    N_ ("There are no slices here. They come from atrace markers, system calls and function_graph."), columns,
    G_N_ELEMENTS (columns), sizeof (ThrSliceSummary) },
  THR_TRACKS_MARKERS | THR_TRACKS_SYSCALLS | THR_TRACKS_FUNCTIONS,
  fill_slices,
};

const ThrStatistic thr_interrupt_statistic = {
  { "interrupts", N_ ("Interrupts"),
    N_ ("There are no interrupts here. They come from irq and irq_vectors events."), columns,
    G_N_ELEMENTS (columns), sizeof (ThrSliceSummary) },
  THR_TRACKS_INTERRUPTS,
  fill_interrupts,
};
