/* Sums each trace up by name, pairs the items of the two, and ranks their differences. */

#include "core/analysis/comparison.h"

#include "core/analysis/latency/waits.h"
#include "core/analysis/slice-ranking.h"
#include "core/analysis/statistics.h"
#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/base/parallel.h"
#include "core/base/shared.h"

#include <glib/gi18n.h>

/* Pools a trace's threads and slices by name. */

/* Beside its name: an item, and the pool that it is made from. */
#define BYTES_PER_ITEM (2 * sizeof (ThrDigestItem) + 128)

/* In an array that is up to twice as large as it need be. */
#define BYTES_PER_DURATION (2 * sizeof (ThrTime))

#define MAX_EXPLAINED 100
#define MIN_EXPLAINED_EVENTS 1000000
#define MAX_CAUSES 100

/* With fewer on either side, a change may well be chance. */
#define MIN_SAMPLES 10

typedef struct
{
  ThrDigest *digest;
  ThrTracks *tracks;
  ThrTime from, to;
  GCancellable *cancellable;
  ThrMemoryMeter meter;
  GError *error;
} DigestJob;

/* By kind, and then bytewise by name. */
static int
digest_item_compare (const ThrDigestItem *a, const ThrDigestItem *b)
{
  return a->class != b->class ? THR_COMPARE (a->class->rank, b->class->rank) : strcmp (a->stem, b->stem);
}

static int
compare_items (gconstpointer a, gconstpointer b)
{
  return digest_item_compare (a, b);
}

static int
compare_task_names (gconstpointer a, gconstpointer b)
{
  return strcmp (((const ThrTaskRow *) a)->name, ((const ThrTaskRow *) b)->name);
}

/* Call it before taking @size bytes. */
static gboolean
may_go_on (DigestJob *job, guint64 size)
{
  return job->error == NULL && thr_memory_meter_add (&job->meter, size, &job->error);
}

static void
add_item (DigestJob *job, GArray *items, ThrDigestItem item)
{
  if (!may_go_on (job, BYTES_PER_ITEM + 2 * strlen (item.name)))
    return;

  item.name = g_string_chunk_insert (job->digest->names, item.name);
  item.stem = g_string_chunk_insert (job->digest->names, item.stem);
  g_array_append_val (items, item);
}

static void
add_tasks (DigestJob *job)
{
  const ThrTracks *tracks = job->tracks;
  const ThrStatisticsQuery query = { tracks, job->from, job->to };
  g_autoptr (ThrTable) table =
      thr_statistic_compute (&thr_task_statistic, &query, job->cancellable, &job->error);
  g_autoptr (GArray) latencies = g_array_new (FALSE, FALSE, sizeof (ThrTime));
  ThrDigestItem item = { NULL };

  if (table == NULL)
    return;

  g_array_sort (table->rows, compare_task_names);
  for (guint i = 0; i < table->rows->len && !g_cancellable_is_cancelled (job->cancellable); i++)
    {
      const ThrTaskRow *row = thr_table_get_stored_row (table, i);

      /* Tasks whose names were not recorded have nothing in common. */
      if (g_str_equal (row->name, THR_TASK_NO_NAME))
        continue;

      if (!may_go_on (job, (guint64) row->times.switches * BYTES_PER_DURATION))
        return;

      item.name = item.stem = row->name;
      item.n_threads++;
      item.is_partly_seen |= row->is_partly_seen;
      item.switches += row->times.switches;
      thr_total_add (&item.running, row->times.running);
      thr_waits_append_durations (tracks->states, row->place.task,
                                  &(ThrWaitScope){ THR_WAIT_WAKE_UP, job->from, job->to }, latencies);

      if (i + 1 == table->rows->len || compare_task_names (row, row + 1) != 0)
        {
          item.durations = thr_durations_summarize ((gconstpointer) latencies->data, latencies->len);
          add_item (job, job->digest->tasks, item);
          item = (ThrDigestItem){ NULL };
          g_array_set_size (latencies, 0);
        }
    }
}

static gboolean
is_same_cause (const ThrDigestCause *a, const ThrDigestCause *b)
{
  return a->kind == b->kind && g_str_equal (a->task, b->task);
}

/* Causes that differ only by their chain, or by a thread's id, are one. */
static void
add_causes (DigestJob *job, const ThrSubject *subject, ThrDigestItem *item)
{
  g_autoptr (ThrExplanation) explanation =
      thr_explanation_new (job->tracks, subject, job->cancellable, &job->error);
  GArray *causes = job->digest->causes;

  item->first_cause = causes->len;
  for (guint i = 0; explanation != NULL && i < MIN (explanation->causes->len, MAX_CAUSES); i++)
    {
      const ThrCause *cause = thr_explanation_get_cause (explanation, i);
      ThrDigestCause found = { g_string_chunk_insert_const (job->digest->names,
                                                            job->tracks->trace->tasks[cause->task].name),
                               cause->kind };
      guint place = item->first_cause;

      while (place < causes->len && !is_same_cause (&g_array_index (causes, ThrDigestCause, place), &found))
        place++;
      if (place == causes->len)
        g_array_append_val (causes, found);
      g_array_index (causes, ThrDigestCause, place).duration += cause->duration;
    }
  item->n_causes = causes->len - item->first_cause;
}

/* The longest come first. They are explained for as long as that takes less than reading the trace did. */
static void
add_slices (DigestJob *job)
{
  const ThrEntries *entries = &job->tracks->trace->entries;
  g_autoptr (ThrSliceRanking) ranking = thr_slice_ranking_new (
      &(ThrSliceQuery){ job->tracks, job->from, job->to }, job->cancellable, &job->error);
  gint64 n_events_left = MAX (entries->length, MIN_EXPLAINED_EVENTS);

  for (guint i = 0; ranking != NULL && i < ranking->groups->len && job->error == NULL; i++)
    {
      const ThrSliceGroup *group = thr_slice_ranking_get (ranking, i);
      ThrDigestItem item = { group->name, group->stem, group->class, .durations = group->durations };

      if (group->durations.count == 0)
        continue;
      if (i < MAX_EXPLAINED && group->class->is_annotation && thr_track_is_explainable (group->longest.track))
        {
          ThrSubject subject = thr_subject_for_slice (ranking->query.tracks, group->longest);
          gint64 n_events =
              thr_entries_find_time (entries, subject.to) - thr_entries_find_time (entries, subject.from);

          if (n_events <= n_events_left)
            {
              n_events_left -= n_events;
              add_causes (job, &subject, &item);
            }
        }
      if (!g_ptr_array_find (job->digest->classes, group->class, NULL))
        g_ptr_array_add (job->digest->classes, (gpointer) group->class);
      add_item (job, job->digest->slices, item);
    }
}

ThrDigest *
thr_digest_new (ThrTracks *tracks, ThrTime from, ThrTime to, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrDigest) self = g_atomic_rc_box_new (ThrDigest);
  DigestJob job = { self, tracks, from, to, cancellable };
  const ThrEntries *entries = &tracks->trace->entries;
  ThrTime start, end;

  thr_statistics_query_get_times (&(ThrStatisticsQuery){ tracks, from, to }, &start, &end);

  *self = (ThrDigest){
    .length = end - start,
    .time_unit = tracks->trace->time_unit,
    .n_events = thr_entries_find_time (entries, to) - thr_entries_find_time (entries, from),
    .tasks = g_array_new (FALSE, FALSE, sizeof (ThrDigestItem)),
    .slices = g_array_new (FALSE, FALSE, sizeof (ThrDigestItem)),
    .causes = g_array_new (FALSE, FALSE, sizeof (ThrDigestCause)),
    .classes = g_ptr_array_new (),
    .names = g_string_chunk_new (4096),
  };

  add_tasks (&job);
  if (job.error == NULL)
    add_slices (&job);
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
  g_autoptr (ThrTracks) tracks = thr_tracks_new (trace, progress, cancellable, error);

  return tracks != NULL ? thr_digest_new (tracks, G_MININT64, G_MAXINT64, cancellable, error) : NULL;
}

static void
digest_clear (gpointer data)
{
  ThrDigest *self = data;

  g_array_unref (self->tasks);
  g_array_unref (self->slices);
  g_array_unref (self->causes);
  g_ptr_array_unref (self->classes);
  g_string_chunk_free (self->names);
}

THR_DEFINE_SHARED (ThrDigest, thr_digest, digest_clear)

char *
thr_digest_describe (const ThrDigest *self, const char *file_name)
{
  g_autofree char *name = thr_text_to_printable (thr_text_from_string (file_name));
  g_autofree char *length = thr_time_format_duration (self->time_unit, self->length);

  /* Translators: a file, its length in time, and its number of events. */
  return g_strdup_printf (ngettext ("%s (%s, %'u event)", "%s (%s, %'u events)", self->n_events), name,
                          length, self->n_events);
}

enum
{
  BEFORE,
  AFTER,
  N_SIDES
};

typedef struct
{
  const char *name;
  ThrCell category, measure;
  ThrCell values[N_SIDES];
  ThrCell change, relative_change;
  gint64 n_samples[N_SIDES];
  const char *task; /* of a cause */

  /* For ranking. */
  gboolean is_annotation, is_well_sampled;
  double size; /* of the change */
} ChangeRow;

typedef struct
{
  const char *name;
  ThrCell category, side;
  gint64 n_threads, n_samples;
  ThrTime total;
} UnmatchedRow;

typedef struct
{
  ThrTable *table;
  const ThrDigest *digests[N_SIDES];
  gboolean uses_rates;
} Job;

/* Items of one name. One of them may be NULL. */
typedef struct
{
  const ThrDigestItem *items[N_SIDES];
  const ThrDigestItem *either;
  gboolean is_task;
} Pair;

typedef void (*PairFunc) (const Job *job, const Pair *pair);

/* Something to compare: a gint64 of a ThrDigestItem, and another that counts its samples. */
typedef struct
{
  const char *key, *label;
  gsize value, n_samples;
  gboolean is_duration;
  gboolean is_total; /* it grows with the length of the trace */
} Measure;

#define N_DURATIONS offsetof (ThrDigestItem, durations.count)
#define N_SWITCHES offsetof (ThrDigestItem, switches)

static const Measure percentiles[] = {
  { "p50", N_ ("Median"), offsetof (ThrDigestItem, durations.p50), N_DURATIONS, TRUE, FALSE },
  { "p99", N_ ("99th percentile"), offsetof (ThrDigestItem, durations.p99), N_DURATIONS, TRUE, FALSE },
  { "max", N_ ("Maximum"), offsetof (ThrDigestItem, durations.max), N_DURATIONS, TRUE, FALSE },
};
static const Measure cpu_time = {
  "running", NULL, offsetof (ThrDigestItem, running), N_SWITCHES, TRUE, TRUE
};
static const Measure switch_count = { "switches", NULL, N_SWITCHES, N_SWITCHES, FALSE, TRUE };
static const Measure slice_count = { "count", NULL, N_DURATIONS, N_DURATIONS, FALSE, TRUE };

gboolean
thr_comparison_uses_rates (const ThrDigest *before, const ThrDigest *after)
{
  ThrTime shorter = MIN (before->length, after->length);

  return before->time_unit == THR_UNIT_NANOSECONDS && shorter > 0
         && MAX (before->length, after->length) - shorter > shorter / 100;
}

static gint64
read_member (const ThrDigestItem *item, gsize offset)
{
  return item != NULL ? G_STRUCT_MEMBER (gint64, item, offset) : 0;
}

/* Only a count per second is not a whole number. */
static ThrValue
read_value (const Job *job, const Pair *pair, const Measure *measure, guint side)
{
  gint64 value = read_member (pair->items[side], measure->value);
  double rate;

  if (!measure->is_total || !job->uses_rates)
    return (ThrValue){ THR_VALUE_SIGNED, .as_signed = value };

  rate = thr_share (value, job->digests[side]->length) * THR_NS_PER_SECOND;
  if (measure->is_duration)
    return (ThrValue){ THR_VALUE_SIGNED, .as_signed = llround (rate) };
  return (ThrValue){ THR_VALUE_REAL, .as_real = rate };
}

static double
to_real (ThrValue value)
{
  return value.kind == THR_VALUE_REAL ? value.as_real : (double) value.as_signed;
}

static ThrValue
subtract (ThrValue a, ThrValue b)
{
  if (a.kind == THR_VALUE_REAL)
    a.as_real -= b.as_real;
  else
    a.as_signed -= b.as_signed;
  return a;
}

static ThrCell
label_value (const Job *job, const Measure *measure, ThrValue value, gboolean with_sign)
{
  GString *label = g_string_new (with_sign && to_real (value) > 0 ? "+" : "");
  g_autofree char *duration = NULL;

  if (value.kind == THR_VALUE_REAL)
    g_string_append_printf (label, "%'.1f", value.as_real);
  else if (measure->is_duration && value.as_signed != 0)
    {
      duration = thr_time_format_duration (job->table->time_unit, value.as_signed);
      g_string_append (label, duration);
    }
  else
    g_string_append_printf (label, "%'lld", (long long) value.as_signed);

  if (measure->is_total && job->uses_rates)
    g_string_append (label, "/s");
  return (ThrCell){ value, thr_table_take_text (job->table, g_string_free (label, FALSE)) };
}

/* From ten times on, a factor reads better than a percentage. */
static ThrCell
label_relative_change (const Job *job, double before, double change)
{
  double ratio;
  char *label;

  if (before <= 0)
    return (ThrCell){ { THR_VALUE_NONE } };

  ratio = change / before;
  label = ratio >= 9 ? g_strdup_printf ("×%'.0f", ratio + 1)
                     : g_strdup_printf ("%s%'.1f%%", ratio > 0 ? "+" : "", ratio * 100);
  return (ThrCell){ { THR_VALUE_REAL, .as_real = ratio }, thr_table_take_text (job->table, label) };
}

static ThrCell
label_category (const Pair *pair)
{
  const ThrTrackClass *class = pair->either->class;

  return pair->is_task ? thr_cell_from_term ("task", N_ ("Task"))
                       : thr_cell_from_term (class->category, class->label);
}

static ChangeRow
make_change (const Job *job, const Pair *pair, const Measure *measure)
{
  ChangeRow row = { .category = label_category (pair) };
  ThrValue change;

  for (guint side = 0; side < N_SIDES; side++)
    {
      row.values[side] = label_value (job, measure, read_value (job, pair, measure, side), FALSE);
      row.n_samples[side] = read_member (pair->items[side], measure->n_samples);
    }

  change = subtract (row.values[AFTER].value, row.values[BEFORE].value);
  row.name = thr_table_copy_text (job->table, pair->either->name);
  row.measure = thr_cell_from_term (measure->key, measure->label);
  row.change = label_value (job, measure, change, TRUE);
  row.relative_change = label_relative_change (job, to_real (row.values[BEFORE].value), to_real (change));
  row.size = fabs (to_real (change));
  row.is_annotation = !pair->is_task && pair->either->class->is_annotation;
  row.is_well_sampled = (measure->is_total ? MAX (row.n_samples[BEFORE], row.n_samples[AFTER])
                                           : MIN (row.n_samples[BEFORE], row.n_samples[AFTER]))
                        >= MIN_SAMPLES;
  return row;
}

static void
add_change (const Job *job, const Pair *pair, const Measure *measure)
{
  ChangeRow row = make_change (job, pair, measure);

  thr_table_add_row (job->table, &row);
}

static gboolean
is_matched (const Pair *pair)
{
  return pair->items[BEFORE] != NULL && pair->items[AFTER] != NULL;
}

static gboolean
is_comparable (const Pair *pair)
{
  return is_matched (pair) && !pair->items[BEFORE]->is_partly_seen && !pair->items[AFTER]->is_partly_seen;
}

static void
compare_percentiles (const Job *job, const Pair *pair)
{
  if (is_comparable (pair) && pair->items[BEFORE]->durations.count > 0
      && pair->items[AFTER]->durations.count > 0)
    for (gsize i = 0; i < G_N_ELEMENTS (percentiles); i++)
      add_change (job, pair, &percentiles[i]);
}

static void
compare_cpu_time (const Job *job, const Pair *pair)
{
  if (is_comparable (pair))
    add_change (job, pair, &cpu_time);
}

static void
compare_switches (const Job *job, const Pair *pair)
{
  if (is_comparable (pair))
    add_change (job, pair, &switch_count);
}

/* One that is missing on a side never fired there, unless none of its kind was recorded. */
static void
compare_interrupts (const Job *job, const Pair *pair)
{
  const ThrTrackClass *class = pair->either->class;

  if (class->placement == THR_IN_CPU_LANE && g_ptr_array_find (job->digests[BEFORE]->classes, class, NULL)
      && g_ptr_array_find (job->digests[AFTER]->classes, class, NULL))
    add_change (job, pair, &slice_count);
}

static const ThrDigestCause *
get_cause (const Job *job, const Pair *pair, guint side, guint index)
{
  return &g_array_index (job->digests[side]->causes, ThrDigestCause, pair->items[side]->first_cause + index);
}

/* The time of @cause in the longest slice of @side. */
static ThrTime
measure_cause (const Job *job, const Pair *pair, guint side, const ThrDigestCause *cause)
{
  for (guint i = 0; i < pair->items[side]->n_causes; i++)
    if (is_same_cause (get_cause (job, pair, side, i), cause))
      return get_cause (job, pair, side, i)->duration;
  return 0;
}

static void
compare_causes (const Job *job, const Pair *pair)
{
  static const Measure time = {
    NULL, NULL, offsetof (ThrDigestItem, durations.max), N_DURATIONS, TRUE, FALSE
  };

  if (!is_matched (pair) || pair->items[BEFORE]->n_causes == 0 || pair->items[AFTER]->n_causes == 0)
    return;

  for (guint side = 0; side < N_SIDES; side++)
    for (guint i = 0; i < pair->items[side]->n_causes; i++)
      {
        const ThrDigestCause *cause = get_cause (job, pair, side, i);
        ThrDigestItem parts[N_SIDES] = { *pair->items[BEFORE], *pair->items[AFTER] };
        ChangeRow row;

        for (guint k = 0; k < N_SIDES; k++)
          parts[k].durations.max = measure_cause (job, pair, k, cause);
        if (side == AFTER && parts[BEFORE].durations.max > 0)
          continue;

        row = make_change (job, &(Pair){ { &parts[BEFORE], &parts[AFTER] }, pair->either }, &time);
        row.measure = thr_cell_from_term (thr_cause_kind_get_name (cause->kind),
                                          thr_cause_kind_get_label (cause->kind));
        row.task = thr_table_copy_text (job->table, cause->task);
        thr_table_add_row (job->table, &row);
      }
}

static void
list_unmatched (const Job *job, const Pair *pair)
{
  const ThrDigestItem *item = pair->either;
  UnmatchedRow row;

  if (is_matched (pair))
    return;

  row = (UnmatchedRow){
    .name = thr_table_copy_text (job->table, item->name),
    .category = label_category (pair),
    .side = pair->items[BEFORE] != NULL ? thr_cell_from_term ("before", N_ ("Before"))
                                        : thr_cell_from_term ("after", N_ ("After")),
    .n_threads = pair->is_task ? item->n_threads : THR_CELL_EMPTY,
    .n_samples = pair->is_task ? item->switches : (gint64) item->durations.count,
    .total = pair->is_task ? item->running : item->durations.total,
  };
  thr_table_add_row (job->table, &row);
}

static const ThrDigestItem *
get_item (const GArray *items, guint index)
{
  return index < items->len ? &g_array_index (items, ThrDigestItem, index) : NULL;
}

static void
foreach_pair (const Job *job, gboolean of_tasks, PairFunc func)
{
  const GArray *before = of_tasks ? job->digests[BEFORE]->tasks : job->digests[BEFORE]->slices;
  const GArray *after = of_tasks ? job->digests[AFTER]->tasks : job->digests[AFTER]->slices;

  for (guint i = 0, j = 0; func != NULL && job->table->error == NULL && (i < before->len || j < after->len);)
    {
      Pair pair = { { get_item (before, i), get_item (after, j) }, .is_task = of_tasks };
      int order = is_matched (&pair) ? digest_item_compare (pair.items[BEFORE], pair.items[AFTER]) : 0;

      if (order != 0)
        pair.items[order < 0 ? AFTER : BEFORE] = NULL;
      pair.either = pair.items[pair.items[BEFORE] != NULL ? BEFORE : AFTER];
      i += pair.items[BEFORE] != NULL;
      j += pair.items[AFTER] != NULL;
      func (job, &pair);
    }
}

static int
rank_changes (gconstpointer a, gconstpointer b)
{
  const ChangeRow *first = a, *second = b;

  if (first->is_annotation != second->is_annotation)
    return second->is_annotation - first->is_annotation;
  if (first->is_well_sampled != second->is_well_sampled)
    return second->is_well_sampled - first->is_well_sampled;
  return THR_COMPARE (second->size, first->size);
}

/* Tasks come first. */
static int
rank_unmatched (gconstpointer a, gconstpointer b)
{
  const UnmatchedRow *first = a, *second = b;
  int order = (first->n_threads == THR_CELL_EMPTY) - (second->n_threads == THR_CELL_EMPTY);

  return order != 0 ? order : THR_COMPARE (second->total, first->total);
}

/* clang-format off */
#define CHANGE_COLUMNS(name_title, category_title, measure_title) { \
  { "name", name_title, THR_CELL_TEXT, offsetof (ChangeRow, name) }, \
  { "category", category_title, THR_CELL_TERM, offsetof (ChangeRow, category) }, \
  { "measure", measure_title, THR_CELL_TERM, offsetof (ChangeRow, measure) }, \
  { "before", N_ ("Before"), THR_CELL_QUANTITY, offsetof (ChangeRow, values[BEFORE]) }, \
  { "after", N_ ("After"), THR_CELL_QUANTITY, offsetof (ChangeRow, values[AFTER]) }, \
  { "change", N_ ("Change"), THR_CELL_QUANTITY, offsetof (ChangeRow, change) }, \
  { "relative_change", N_ ("Relative"), THR_CELL_QUANTITY, offsetof (ChangeRow, relative_change) }, \
  { "samples_before", N_ ("Samples Before"), THR_CELL_COUNT, offsetof (ChangeRow, n_samples[BEFORE]) }, \
  { "samples_after", N_ ("Samples After"), THR_CELL_COUNT, offsetof (ChangeRow, n_samples[AFTER]) } }
/* clang-format on */

/* Translators: “Measure” is a noun: the median, the 99th percentile or the maximum. */
static const ThrTableColumn latency_columns[] = CHANGE_COLUMNS (N_ ("Task"), NULL, N_ ("Measure"));
static const ThrTableColumn task_columns[] = CHANGE_COLUMNS (N_ ("Task"), NULL, NULL);
static const ThrTableColumn interrupt_columns[] = CHANGE_COLUMNS (N_ ("Name"), N_ ("Kind"), NULL);
static const ThrTableColumn slice_columns[] = CHANGE_COLUMNS (N_ ("Name"), N_ ("Kind"), N_ ("Measure"));

static const ThrTableColumn cause_columns[] = {
  { "name", N_ ("Slice"), THR_CELL_TEXT, offsetof (ChangeRow, name) },
  { "task", N_ ("Task"), THR_CELL_TEXT, offsetof (ChangeRow, task) },
  { "cause", N_ ("Cause"), THR_CELL_TERM, offsetof (ChangeRow, measure) },
  { "before", N_ ("Before"), THR_CELL_QUANTITY, offsetof (ChangeRow, values[BEFORE]) },
  { "after", N_ ("After"), THR_CELL_QUANTITY, offsetof (ChangeRow, values[AFTER]) },
  { "change", N_ ("Change"), THR_CELL_QUANTITY, offsetof (ChangeRow, change) },
};

static const ThrTableColumn unmatched_columns[] = {
  { "name", N_ ("Name"), THR_CELL_TEXT, offsetof (UnmatchedRow, name) },
  { "category", N_ ("Kind"), THR_CELL_TERM, offsetof (UnmatchedRow, category) },
  { "only_in", N_ ("Only In"), THR_CELL_TERM, offsetof (UnmatchedRow, side) },
  { "threads", N_ ("Threads"), THR_CELL_COUNT, offsetof (UnmatchedRow, n_threads) },
  { "total", N_ ("Time"), THR_CELL_DURATION, offsetof (UnmatchedRow, total) },
  { "samples", N_ ("Samples"), THR_CELL_COUNT, offsetof (UnmatchedRow, n_samples) },
};

#define CHANGES(columns) columns, G_N_ELEMENTS (columns), sizeof (ChangeRow)
#define NO_COMMON_TASKS N_ ("The scheduler events of the two traces have no task name in common.")

static const struct
{
  ThrTableLayout layout;
  PairFunc for_tasks, for_slices;
} tables[THR_N_COMPARED] = {
  [THR_COMPARED_LATENCY] = {
    { "latency", N_ ("Wake-up Latency"), N_ ("No task is woken in both traces."), CHANGES (latency_columns) },
    .for_tasks = compare_percentiles,
  },
  [THR_COMPARED_CPU_TIME] = {
    { "cpu_time", N_ ("CPU Time"), NO_COMMON_TASKS, CHANGES (task_columns) },
    .for_tasks = compare_cpu_time,
  },
  [THR_COMPARED_SWITCHES] = {
    { "switches", N_ ("Switches"), NO_COMMON_TASKS, CHANGES (task_columns) },
    .for_tasks = compare_switches,
  },
  [THR_COMPARED_INTERRUPTS] = {
    { "interrupts", N_ ("Interrupt Counts"), N_ ("Interrupts were not recorded in both traces."),
      CHANGES (interrupt_columns) },
    .for_slices = compare_interrupts,
  },
  [THR_COMPARED_SLICES] = {
    { "slices", N_ ("Slice Durations"), N_ ("No slice or interrupt is in both traces."),
      CHANGES (slice_columns) },
    .for_slices = compare_percentiles,
  },
  [THR_COMPARED_CAUSES] = {
    { "causes", N_ ("Causes of the Longest Slices"), N_ ("No marker slice is in both traces."), CHANGES (cause_columns) },
    .for_slices = compare_causes,
  },
  [THR_COMPARED_UNMATCHED] = {
    { "unmatched", N_ ("On One Side Only"), N_ ("Both traces have the same tasks and slices."),
      unmatched_columns, G_N_ELEMENTS (unmatched_columns), sizeof (UnmatchedRow) },
    .for_tasks = list_unmatched,
    .for_slices = list_unmatched,
  },
};

const ThrTableLayout *
thr_compared_get_layout (ThrCompared what)
{
  return &tables[what].layout;
}

ThrTable *
thr_comparison_compute (ThrCompared what, const ThrDigest *before, const ThrDigest *after, GError **error)
{
  g_autoptr (ThrTable) table = thr_table_new (&tables[what].layout, before->time_unit);
  Job job = { table, { before, after }, thr_comparison_uses_rates (before, after) };

  if (before->time_unit != after->time_unit)
    {
      g_set_error (
          error, THR_ERROR, THR_ERROR_UNSUPPORTED,
          _ ("One trace counts nanoseconds and the other ticks of no known length, so they cannot be compared"));
      return NULL;
    }

  foreach_pair (&job, TRUE, tables[what].for_tasks);
  foreach_pair (&job, FALSE, tables[what].for_slices);
  if (!thr_table_check (table, error))
    return NULL;

  g_array_sort (table->rows, what == THR_COMPARED_UNMATCHED ? rank_unmatched : rank_changes);
  return g_steal_pointer (&table);
}
