/* Weighs a counter's values by how long each was held. */

#include "core/base/hash.h"
#include "core/query/statistics/scope.h"

#include <glib/gi18n.h>

/* Of one counter. The values held for less long share one more row. */
#define MAX_LISTED_VALUES 50

/* Its stay and its place in a hash table, while a counter's values are being told apart. */
#define BYTES_PER_VALUE 96

/* What both tables begin with. */
typedef struct
{
  ThrPlace place;
  const char *name, *owner;
  gint64 pid; /* of the process that it belongs to, if any */
  gint64 source;
} Heading;

typedef struct
{
  Heading heading; /* leads to the maximum */
  gint64 n_samples;
  ThrLabelled min, mean, max;
} CounterRow;

typedef struct
{
  Heading heading; /* leads to the longest stay */
  ThrLabelled value;
  ThrTime time;
  double share;
} ValueRow;

/* The samples that hold at some time in the range. */
typedef struct
{
  const ThrCounter *counter;
  ThrScope scope;
  guint32 first, end;
  guint32 n_taken; /* in the range */
  GCancellable *cancellable;
} Samples;

/* All the time at one value. */
typedef struct
{
  ThrTime time;
  guint32 longest; /* a sample */
} Stay;

static ThrTime
get_end_time (const Samples *self, guint32 sample)
{
  return sample + 1 < self->counter->length ? thr_counter_get_time (self->counter, sample + 1)
                                            : self->counter->owner.source->end;
}

static ThrTime
get_length (const Samples *self, guint32 sample)
{
  return thr_scope_overlap (&self->scope, thr_counter_get_time (self->counter, sample),
                            get_end_time (self, sample));
}

static Heading
make_heading (ThrSheet *sheet, const Samples *samples, guint32 sample)
{
  const ThrCounter *counter = samples->counter;
  Heading heading = {
    THR_PLACE_NONE,
    thr_sheet_copy_text (sheet, counter->name),
    thr_sheet_take_text (sheet, thr_owner_format (&counter->owner, counter->trace)),
    counter->owner.kind == THR_OWNER_PROCESS ? counter->owner.number : THR_SHEET_NONE,
    counter->owner.source->index,
  };

  heading.place.counter = counter;
  thr_scope_offer_place (&samples->scope, &heading.place, thr_counter_get_time (counter, sample),
                         get_end_time (samples, sample), thr_counter_get_entry (counter, sample));
  return heading;
}

static ThrLabelled
label_sample (ThrSheet *sheet, const ThrCounter *counter, guint32 sample)
{
  return (ThrLabelled){ thr_counter_get_value (counter, sample),
                        thr_sheet_take_text (sheet, thr_counter_format_sample (counter, sample)) };
}

/* Idle states are names, and have no mean. */
static ThrLabelled
label_mean (ThrSheet *sheet, const ThrCounter *counter, double mean)
{

  char *label;

  if (!isfinite (mean) || counter->kind == THR_COUNTER_CPU_IDLE)
    return (ThrLabelled){ { THR_VALUE_NONE } };

  if (thr_counter_has_unit (counter) || fabs (mean) < 1 || fabs (mean) >= 1e18)
    label = thr_counter_format_real (counter, mean);
  else
    label = g_strdup_printf ("%'.*f", fabs (mean) < 1000 ? 2 : 0, mean);
  return (ThrLabelled){ { THR_VALUE_REAL, .as_real = mean }, thr_sheet_take_text (sheet, label) };
}

static void
add_counter (ThrSheet *sheet, const Samples *samples)
{
  const ThrCounter *counter = samples->counter;
  guint32 lowest = samples->first, highest = samples->first;
  long double weighted = 0;
  ThrTime total = 0;
  CounterRow row;

  for (guint32 i = samples->first; i < samples->end && !thr_should_stop (i, samples->cancellable); i++)
    {
      double value = thr_counter_get_real (counter, i);
      ThrTime length = get_length (samples, i);

      weighted += (long double) value * length;
      total += length;
      lowest = value < thr_counter_get_real (counter, lowest) ? i : lowest;
      highest = value > thr_counter_get_real (counter, highest) ? i : highest;
    }

  row = (CounterRow){
    .heading = make_heading (sheet, samples, highest),
    .n_samples = samples->n_taken,
    .min = label_sample (sheet, counter, lowest),
    .mean = label_mean (sheet, counter, total > 0 ? (double) (weighted / total) : NAN),
    .max = label_sample (sheet, counter, highest),
  };
  thr_sheet_add_row (sheet, &row);
}

/* An array of Stay, longest first. */
static GArray *
find_stays (ThrSheet *sheet, const Samples *samples)
{
  g_autoptr (GHashTable) positions = g_hash_table_new (thr_int64_hash, g_int64_equal); /* each plus 1 */
  GArray *stays = g_array_new (FALSE, FALSE, sizeof (Stay));

  for (guint32 i = samples->first; i < samples->end && !thr_should_stop (i, samples->cancellable); i++)
    {
      ThrNumber *value = &samples->counter->values[i];
      guint position = GPOINTER_TO_UINT (g_hash_table_lookup (positions, value));
      Stay visit = { get_length (samples, i), i };

      if (position > 0)
        {
          Stay *stay = &g_array_index (stays, Stay, position - 1);

          stay->time += visit.time;
          stay->longest = visit.time > get_length (samples, stay->longest) ? i : stay->longest;
        }
      else if (visit.time > 0 && thr_sheet_reserve (sheet, BYTES_PER_VALUE))
        g_hash_table_insert (positions, value, GUINT_TO_POINTER (g_array_append_val (stays, visit)->len));
    }

  thr_rows_sort_largest_first (stays, offsetof (Stay, time));
  return stays;
}

static void
add_values (ThrSheet *sheet, const Samples *samples)
{
  g_autoptr (GArray) stays = find_stays (sheet, samples);
  ThrTime total = thr_scope_overlap (&samples->scope, thr_counter_get_time (samples->counter, samples->first),
                                     samples->counter->owner.source->end);
  ThrTime unlisted = total;

  for (guint i = 0; i < stays->len && i <= MAX_LISTED_VALUES; i++)
    {
      const Stay *stay = &g_array_index (stays, Stay, i);
      ValueRow row = { make_heading (sheet, samples, stay->longest), .time = stay->time };
      guint n_left = stays->len - i;

      if (i < MAX_LISTED_VALUES)
        row.value = label_sample (sheet, samples->counter, stay->longest);
      else
        {
          row.value.label = thr_sheet_take_text (
              sheet, g_strdup_printf (ngettext ("%'u other", "%'u others", n_left), n_left));
          row.time = unlisted;
        }

      unlisted -= row.time;
      row.share = thr_share (row.time, total);
      thr_sheet_add_row (sheet, &row);
    }
}

static void
fill (ThrSheet *sheet,
      const ThrStatisticsQuery *query,
      void (*add_rows) (ThrSheet *, const Samples *),
      GCancellable *cancellable)
{
  Samples samples = { .scope = thr_scope_for_query (query), .cancellable = cancellable };

  if (query->from >= query->to)
    return;

  for (guint i = 0; i < query->tracks->counters->len && sheet->error == NULL; i++)
    {
      const ThrCounter *counter = g_ptr_array_index (query->tracks->counters, i);
      guint32 n_before = thr_counter_count_before (counter, query->from, 0);

      samples.counter = counter;
      samples.end = thr_counter_count_before (counter, query->to, n_before);
      samples.n_taken = samples.end - n_before;
      samples.first = n_before;
      if (n_before > 0 && (samples.n_taken == 0 || get_length (&samples, n_before - 1) > 0))
        samples.first--;

      if (samples.end > 0 && query->from <= counter->owner.source->end
          && thr_query_lists_owner (query, &counter->owner))
        add_rows (sheet, &samples);
    }
}

static void
fill_counters (ThrSheet *sheet, const ThrStatisticsQuery *query, GCancellable *cancellable)
{
  fill (sheet, query, add_counter, cancellable);
}

static void
fill_values (ThrSheet *sheet, const ThrStatisticsQuery *query, GCancellable *cancellable)
{
  fill (sheet, query, add_values, cancellable);
}

static const ThrSheetColumn counter_columns[] = {
  { "track", N_ ("Counter"), THR_SHEET_TEXT, offsetof (CounterRow, heading.name) },
  { NULL, N_ ("Group"), THR_SHEET_TEXT, offsetof (CounterRow, heading.owner) },
  /* Translators: how many values of a counter, or how many cases of a task or slice, there are. */
  { "samples", N_ ("Samples"), THR_SHEET_COUNT, offsetof (CounterRow, n_samples) },
  { "min", N_ ("Minimum"), THR_SHEET_QUANTITY, offsetof (CounterRow, min) },
  { "mean", N_ ("Mean"), THR_SHEET_QUANTITY, offsetof (CounterRow, mean) },
  { "max", N_ ("Maximum"), THR_SHEET_QUANTITY, offsetof (CounterRow, max) },
  { "pid", NULL, THR_SHEET_ID, offsetof (CounterRow, heading.pid) },
  { "source", NULL, THR_SHEET_ID, offsetof (CounterRow, heading.source) },
};

static const ThrSheetColumn value_columns[] = {
  { "track", N_ ("Counter"), THR_SHEET_TEXT, offsetof (ValueRow, heading.name) },
  { NULL, N_ ("Group"), THR_SHEET_TEXT, offsetof (ValueRow, heading.owner) },
  { "value", N_ ("Value"), THR_SHEET_QUANTITY, offsetof (ValueRow, value) },
  { "time", N_ ("Time"), THR_SHEET_DURATION, offsetof (ValueRow, time) },
  { "share", N_ ("Share"), THR_SHEET_SHARE, offsetof (ValueRow, share) },
  { "pid", NULL, THR_SHEET_ID, offsetof (ValueRow, heading.pid) },
  { "source", NULL, THR_SHEET_ID, offsetof (ValueRow, heading.source) },
};

#define WHEN_EMPTY N_ ("No counter has a value here. They come from power, devfreq, clock and atrace events.")

const ThrStatistic thr_counter_statistic = {
  { "counters", N_ ("Counters"), WHEN_EMPTY, counter_columns, G_N_ELEMENTS (counter_columns),
    sizeof (CounterRow) },
  THR_TRACKS_COUNTERS | THR_TRACKS_MARKERS,
  fill_counters,
};

const ThrStatistic thr_counter_value_statistic = {
  { "counter_values", N_ ("Time at Each Value"), WHEN_EMPTY, value_columns, G_N_ELEMENTS (value_columns),
    sizeof (ValueRow) },
  THR_TRACKS_COUNTERS | THR_TRACKS_MARKERS,
  fill_values,
};
