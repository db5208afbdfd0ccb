/* Counts the events of each type. */

#include "core/base/compare.h"
#include "core/query/statistics/scope.h"

#include <glib/gi18n.h>

typedef struct
{
  ThrPlace place; /* the first of them */
  const char *name, *system;
  gint64 count, source;
  double share;
  ThrLabelled rate;
} Row;

typedef struct
{
  guint32 count;
  ThrEntryId first;
} Tally;

/* Returns how many there are in all. */
static guint32
count_events (const ThrStatisticsQuery *query,
              const ThrScope *scope,
              Tally *tallies,
              GCancellable *cancellable)
{
  const ThrEntries *entries = &scope->trace->entries;
  guint32 total = 0;

  for (ThrEntryId entry = scope->first_entry;
       entry < scope->end_entry && !thr_should_stop (entry, cancellable); entry++)
    {
      Tally *tally = &tallies[entries->type[entry]];

      if (query->tasks != NULL && query->tasks[entries->task[entry]] == 0)
        continue;
      if (tally->count++ == 0)
        tally->first = entry;
      total++;
    }
  return total;
}

static ThrLabelled
label_rate (ThrSheet *sheet, double rate)
{
  if (isnan (rate))
    return (ThrLabelled){ { THR_VALUE_NONE } };
  return (ThrLabelled){ { THR_VALUE_REAL, .as_real = rate },
                        thr_sheet_take_text (sheet, g_strdup_printf ("%'.1f", rate)) };
}

/* Type ids may differ from one load to the next. */
static int
compare_first_entries (gconstpointer a, gconstpointer b)
{
  return THR_COMPARE (((const Row *) a)->place.entry, ((const Row *) b)->place.entry);
}

static void
fill_events (ThrSheet *sheet, const ThrStatisticsQuery *query, GCancellable *cancellable)
{
  const ThrTrace *trace = query->tracks->trace;
  ThrScope scope = thr_scope_for_query (query);
  g_autofree Tally *tallies = g_new0 (Tally, MAX (trace->types->len, 1));
  guint32 total = count_events (query, &scope, tallies, cancellable);

  for (guint i = 0; i < trace->types->len; i++)
    {
      const ThrEventType *type = thr_trace_get_type (trace, i);
      Row row = { .place = THR_PLACE_NONE, .count = tallies[i].count, .source = type->source->index };

      if (row.count == 0)
        continue;

      row.place.entry = tallies[i].first;
      row.place.start = row.place.end = trace->entries.time[row.place.entry];
      row.name = thr_sheet_copy_text (sheet, type->name);
      row.system = thr_sheet_copy_text (sheet, type->system);
      row.share = thr_share (row.count, total);
      if (trace->time_unit == THR_UNIT_NANOSECONDS)
        row.rate = label_rate (sheet, thr_share (row.count, scope.to - scope.from) * THR_NS_PER_SECOND);
      thr_sheet_add_row (sheet, &row);
    }
  g_array_sort (sheet->rows, compare_first_entries);
  thr_rows_sort_largest_first (sheet->rows, offsetof (Row, count));
}

static const ThrSheetColumn columns[] = {
  { "name", N_ ("Event"), THR_SHEET_TEXT, offsetof (Row, name) },
  { "system", N_ ("System"), THR_SHEET_TEXT, offsetof (Row, system) },
  { "count", N_ ("Count"), THR_SHEET_COUNT, offsetof (Row, count) },
  { "share", N_ ("Share"), THR_SHEET_SHARE, offsetof (Row, share) },
  { "rate", N_ ("Per Second"), THR_SHEET_QUANTITY, offsetof (Row, rate) },
  { "source", NULL, THR_SHEET_ID, offsetof (Row, source) },
};

const ThrStatistic thr_event_statistic = {
  { "events", N_ ("Events"), N_ ("There are no events here."), columns, G_N_ELEMENTS (columns),
    sizeof (Row) },
  0,
  fill_events,
};
