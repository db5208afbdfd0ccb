/* Matches start and end events, sums up their durations, and lays them out in rows. */

#include "core/analysis/pairs.h"

#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/base/shared.h"
#include "core/base/text.h"
#include "core/filter/expression/expression.h"
#include "core/filter/expression/syntax.h"
#include "core/track/losses.h"
#include "core/track/slice-builder.h"

#include <glib/gi18n.h>

/* Specs */

static ThrPairSide
copy_side (const ThrPairSide *side)
{
  return (ThrPairSide){ side->source, g_strdup (side->event), g_strdup (side->field),
                        g_strdup (side->condition) };
}

ThrPairSpec *
thr_pair_spec_copy (const ThrPairSpec *self)
{
  ThrPairSpec copy = { copy_side (&self->start), copy_side (&self->end) };

  return g_memdup2 (&copy, sizeof copy);
}

static void
clear_side (ThrPairSide *side)
{
  g_free (side->event);
  g_free (side->field);
  g_free (side->condition);
}

void
thr_pair_spec_free (ThrPairSpec *self)
{
  clear_side (&self->start);
  clear_side (&self->end);
  g_free (self);
}

static const char *
or_empty (const char *text)
{
  return text != NULL ? text : "";
}

static void
append_event (GString *text, const ThrPairSide *side)
{
  const char *slash = strchr (side->event, '/');

  g_string_append (text, slash != NULL ? slash + 1 : side->event);
  if (side->condition != NULL)
    g_string_append_printf (text, " (%s)", side->condition);
}

char *
thr_pair_spec_format_events (const ThrPairSpec *self)
{
  g_autoptr (GString) text = g_string_new (NULL);

  append_event (text, &self->start);
  g_string_append (text, " → ");
  append_event (text, &self->end);
  return thr_text_to_printable (thr_text_from_buffer (text));
}

char *
thr_pair_spec_format_fields (const ThrPairSpec *self)
{
  g_autoptr (GString) text = g_string_new (self->start.field);

  if (g_strcmp0 (self->start.field, self->end.field) != 0)
    g_string_append_printf (text, " = %s", or_empty (self->end.field));
  return text->len > 0 ? thr_text_to_printable (thr_text_from_buffer (text)) : NULL;
}

char *
thr_pair_spec_format_key (const ThrPairSpec *self)
{
  const ThrPairSide *start = &self->start, *end = &self->end;

  return g_strdup_printf ("%u/%s.%s(%s)>%u/%s.%s(%s)", start->source, start->event, or_empty (start->field),
                          or_empty (start->condition), end->source, end->event, or_empty (end->field),
                          or_empty (end->condition));
}

/* Matching */

#define NOT_OPEN G_MAXUINT32

/* A slice's name has 30 bits, and an array's length must fit too. */
#define MAX_EVENTS (1u << 28)

/* At most, over all steps, for a start with a value of its own. */
#define BYTES_PER_START 96

typedef struct
{
  const ThrPairSide *spec;
  const ThrEventType *type;
  ThrColumn *field; /* NULL if none is matched */
  ThrExpression *condition;
  const ThrBitmap *excluded; /* the condition's */
} Side;

typedef struct
{
  ThrPairs *result;
  Side start, end;
  GArray *pairs; /* ThrPair of every start; `end` is THR_ENTRY_NONE until it is found */
  GArray *open;  /* for each value, its place in `pairs`, or NOT_OPEN */
  GString *raw, *printable;

  GArray *losses; /* ThrLoss, ordered by where they begin */
  guint n_losses_begun;
  ThrEntryId lost_until;       /* the last end of those that have begun */
  ThrMemoryMeter values_meter; /* their text can be of any length */
} Matcher;

static gboolean
find_side_type (Side *side, const ThrTrace *trace, GError **error)
{
  g_autofree char *printable = thr_text_to_printable (thr_text_from_string (side->spec->event));

  side->type = thr_trace_find_type (trace, side->spec->source, side->spec->event);
  if (side->type == NULL)
    return thr_fail (error, THR_ERROR_USAGE, _ ("The trace has no %s events"), printable);
  return side->type->n_entries <= MAX_EVENTS
         || thr_fail (error, THR_ERROR_LIMIT, _ ("There are too many %s events to pair"), printable);
}

static gboolean
bind_field (Side *side, const ThrFieldCatalog *catalog, GError **error)
{
  return side->spec->field == NULL
         || (side->field = thr_field_catalog_require (catalog, side->type, side->spec->field, error)) != NULL;
}

static gboolean
run_condition (Side *side,
               const ThrTrace *trace,
               const ThrFieldCatalog *catalog,
               GCancellable *cancellable,
               GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);
  const GArray *faults;

  if (side->spec->condition == NULL)
    return TRUE;

  thr_event_pattern_append (text, side->type, TRUE);
  g_string_append_printf (text, ": %s", side->spec->condition);
  side->condition = thr_expression_new (text->str, trace, catalog);

  faults = thr_expression_get_faults (side->condition);
  if (faults->len > 0)
    return thr_fail (error, THR_ERROR_USAGE, _ ("In the condition for %s: %s"), side->type->name,
                     g_array_index (faults, ThrFault, 0).message);

  side->excluded = thr_expression_get_hidden (side->condition, cancellable, error);
  return side->excluded != NULL;
}

static gboolean
prepare (Matcher *self, guint8 *wanted, GCancellable *cancellable, GError **error)
{
  ThrTrace *trace = self->result->trace;
  g_autoptr (ThrFieldCatalog) catalog = NULL;

  if (!find_side_type (&self->start, trace, error) || !find_side_type (&self->end, trace, error)
      || !thr_memory_check ((guint64) self->start.type->n_entries * BYTES_PER_START, error))
    return FALSE;

  wanted[self->start.type->id] = wanted[self->end.type->id] = TRUE;
  catalog = thr_field_catalog_new (trace, wanted, cancellable, error);
  return catalog != NULL && bind_field (&self->start, catalog, error)
         && bind_field (&self->end, catalog, error)
         && run_condition (&self->start, trace, catalog, cancellable, error)
         && run_condition (&self->end, trace, catalog, cancellable, error);
}

static inline gboolean
is_on_side (const Side *side, const ThrEntryCursor *cursor)
{
  return thr_trace_get_entry_type_id (cursor->trace, cursor->entry) == side->type->id
         && (side->excluded == NULL || !thr_bitmap_get (side->excluded, cursor->entry));
}

/* Values are matched as text, so that 16, 0x10 and "16" are one. FALSE if the entry has none. */
static gboolean
read_value (Matcher *self, const Side *side, ThrEntryCursor *cursor, ThrText *text)
{
  ThrValue value = { THR_VALUE_STRING, .as_string = THR_TEXT ("") };

  if (side->field != NULL)
    value = thr_column_get_operand (side->field, cursor);

  thr_value_append (&value, g_string_truncate (self->raw, 0));
  thr_string_append_printable (g_string_truncate (self->printable, 0), thr_text_from_buffer (self->raw));
  *text = thr_text_from_buffer (self->printable);
  return value.kind != THR_VALUE_NONE;
}

static gboolean
add_start (Matcher *self, ThrEntryCursor *cursor, GError **error)
{
  ThrPair pair = { cursor->entry, THR_ENTRY_NONE };
  ThrText text;

  self->result->n_unmatched_starts++;
  if (!read_value (self, &self->start, cursor, &text))
    return TRUE;

  pair.value = thr_string_pool_intern (self->result->values, text);
  if (pair.value == self->open->len)
    {
      if (!thr_memory_meter_add (&self->values_meter, text.length, error))
        return FALSE;
      g_array_set_size (self->open, pair.value + 1);
    }
  g_array_index (self->open, guint32, pair.value) = self->pairs->len;
  g_array_append_val (self->pairs, pair);
  return TRUE;
}

static int
compare_loss_starts (gconstpointer a, gconstpointer b)
{
  /* The addition puts THR_ENTRY_NONE first. */
  return THR_COMPARE ((ThrEntryId) (((const ThrLoss *) a)->before + 1),
                      (ThrEntryId) (((const ThrLoss *) b)->before + 1));
}

/* Whether its true end, and another start, may have been lost since @start. Ends come in order. */
static gboolean
spans_loss (Matcher *self, ThrEntryId start, ThrEntryId end)
{
  const ThrTrace *trace = self->result->trace;

  for (; self->n_losses_begun < self->losses->len; self->n_losses_begun++)
    {
      const ThrLoss *loss = &g_array_index (self->losses, ThrLoss, self->n_losses_begun);

      if (loss->before != THR_ENTRY_NONE && loss->before >= end)
        break;
      if (trace->streams[loss->stream].source == self->end.type->source)
        self->lost_until = MAX (self->lost_until, loss->after);
    }
  return self->lost_until > start;
}

static void
add_end (Matcher *self, ThrEntryCursor *cursor)
{
  ThrText text;
  guint32 value = read_value (self, &self->end, cursor, &text)
                      ? thr_string_pool_find (self->result->values, text)
                      : THR_STRING_NONE;
  guint32 *open = value != THR_STRING_NONE ? &g_array_index (self->open, guint32, value) : NULL;

  if (open != NULL && *open != NOT_OPEN
      && spans_loss (self, g_array_index (self->pairs, ThrPair, *open).start, cursor->entry))
    *open = NOT_OPEN;
  if (open == NULL || *open == NOT_OPEN)
    {
      self->result->n_unmatched_ends++;
      return;
    }

  g_array_index (self->pairs, ThrPair, *open).end = cursor->entry;
  *open = NOT_OPEN;
  self->result->n_unmatched_starts--;
}

static gboolean
match_entry (ThrEntryCursor *cursor, gpointer data, GError **error)
{
  Matcher *self = data;

  if (is_on_side (&self->end, cursor))
    add_end (self, cursor);
  return !is_on_side (&self->start, cursor) || add_start (self, cursor, error);
}

static void
side_clear (Side *self)
{
  g_clear_pointer (&self->field, thr_column_unref);
  g_clear_pointer (&self->condition, thr_expression_unref);
}

static GArray *
drop_unmatched (GArray *pairs)
{
  guint n_kept = 0;

  for (guint i = 0; i < pairs->len; i++)
    if (g_array_index (pairs, ThrPair, i).end != THR_ENTRY_NONE)
      g_array_index (pairs, ThrPair, n_kept++) = g_array_index (pairs, ThrPair, i);
  return g_array_set_size (pairs, n_kept);
}

/* For the trace and spec of @pairs, whose values and counts of unmatched events it fills in.
 * Returns all the ThrPair, in the order of their starts. */
static GArray *
pairs_match (ThrPairs *pairs, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (ThrPair));
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GString) raw = g_string_new (NULL);
  g_autoptr (GString) printable = g_string_new (NULL);
  g_autoptr (GArray) losses = thr_losses_find (pairs->trace);
  Matcher self = {
    pairs, { &pairs->spec->start }, { &pairs->spec->end }, found, open, raw, printable, losses
  };
  g_autofree guint8 *types = g_new0 (guint8, pairs->trace->types->len + 1);
  ThrScan scan = { pairs->trace, types, .in_order = TRUE, .visit = match_entry };
  gboolean finished;

  g_array_sort (losses, compare_loss_starts);
  finished = prepare (&self, types, cancellable, error) && thr_scan_run (&scan, &self, cancellable, error);

  side_clear (&self.start);
  side_clear (&self.end);
  return finished ? drop_unmatched (g_steal_pointer (&found)) : NULL;
}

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

/* Each pair goes in the first row that is free. */
static gboolean
lay_out (ThrPairs *self, const GArray *pairs, GError **error)
{
  g_auto (ThrStore) store = { 0 };
  ThrOwner owner = thr_owner_for_group (THR_OWNER_PLOTS,
                                        g_ptr_array_index (self->trace->sources, self->spec->start.source));
  ThrSliceBuilder *slices = thr_slice_builder_new (self->trace, &thr_async_track, &owner,
                                                   thr_pair_spec_format_events (self->spec), &store);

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

  self->track = thr_slice_builder_finish (slices, self->values);
  if (self->track != NULL)
    thr_slice_track_index (self->track, &store);
  thr_slice_builder_free (slices);
  return thr_store_check (&store, error);
}

static ThrPairs *
pairs_new_empty (ThrTrace *trace, const ThrPairSpec *spec)
{
  ThrPairs *self = g_atomic_rc_box_new0 (ThrPairs);

  self->trace = thr_trace_ref (trace);
  self->spec = thr_pair_spec_copy (spec);
  self->longest = g_array_new (FALSE, FALSE, sizeof (ThrPair));
  self->values = thr_string_pool_new ();
  return self;
}

ThrPairs *
thr_pairs_new (ThrTrace *trace, const ThrPairSpec *spec, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrPairs) self = pairs_new_empty (trace, spec);
  g_autoptr (GArray) pairs = pairs_match (self, cancellable, error);

  if (pairs == NULL)
    return NULL;

  summarize (self, pairs);
  return lay_out (self, pairs, error) ? g_steal_pointer (&self) : NULL;
}

/* They are matched again, as only the longest were kept. */
ThrPairs *
thr_pairs_narrow (const ThrPairs *all,
                  ThrTime from,
                  ThrTime to,
                  const guint8 *tasks,
                  GCancellable *cancellable,
                  GError **error)
{
  g_autoptr (ThrPairs) self = pairs_new_empty (all->trace, all->spec);
  g_autoptr (GArray) pairs = pairs_match (self, cancellable, error);

  if (pairs == NULL)
    return NULL;

  for (guint i = 0; i < pairs->len; i++)
    {
      ThrPair *pair = &g_array_index (pairs, ThrPair, i);
      ThrTime start = thr_trace_get_entry_time (self->trace, pair->start);

      if (start < from || start >= to || tasks[thr_trace_get_entry_task_id (self->trace, pair->start)] == 0)
        pair->end = THR_ENTRY_NONE;
    }
  summarize (self, drop_unmatched (pairs));
  return g_steal_pointer (&self);
}

static void
pairs_clear (gpointer data)
{
  ThrPairs *self = data;

  g_clear_pointer (&self->track, thr_slice_track_free);
  thr_string_pool_unref (self->values);
  g_array_unref (self->longest);
  thr_pair_spec_free (self->spec);
  thr_trace_unref (self->trace);
}

THR_DEFINE_SHARED (ThrPairs, thr_pairs, pairs_clear)

/* Results */

typedef struct
{
  ThrTime duration, start;
  const char *value;
} Row;

static const ThrTableColumn columns[] = {
  { "dur", N_ ("Duration"), THR_CELL_DURATION, offsetof (Row, duration), .is_sorted_at_first = TRUE,
    .has_bars = TRUE },
  { "ts", N_ ("Start"), THR_CELL_TIME, offsetof (Row, start) },
  /* Translators: the value that the start and the end have in their matching field. */
  { "value", N_ ("Matched Value"), THR_CELL_TEXT, offsetof (Row, value) },
};

const ThrTableLayout thr_longest_pairs_layout = { "longest", N_ ("Longest pairs"),
                                                  N_ ("No events make a pair"),
                                                  THR_TABLE_COLUMNS (columns, Row) };

static void
fill_row (gpointer data, guint index, gpointer row)
{
  const ThrPairs *self = data;
  const ThrPair *pair = &g_array_index (self->longest, ThrPair, index);

  *(Row *) row =
      (Row){ thr_pairs_get_duration (self, pair), thr_trace_get_entry_time (self->trace, pair->start),
             thr_pairs_get_value (self, pair) };
}

ThrTable *
thr_pairs_tabulate (ThrPairs *self)
{
  return thr_table_new_on_demand (&thr_longest_pairs_layout, self->trace->time_unit, self->longest->len,
                                  fill_row, thr_pairs_ref (self), (GDestroyNotify) thr_pairs_unref);
}

char *
thr_pairs_describe_durations (const ThrPairs *self)
{
  const ThrDurationSummary *summary = &self->summary;
  ThrTimeUnit unit = self->trace->time_unit;
  g_autofree char *median = thr_time_format_duration (unit, summary->p50);
  g_autofree char *p99 = thr_time_format_duration (unit, summary->p99);
  g_autofree char *max = thr_time_format_duration (unit, summary->max);

  /* Translators: each %s is a duration, and p99 is the 99th percentile. */
  return g_strdup_printf (ngettext ("%'u pair · median %s · p99 %s · longest %s",
                                    "%'u pairs · median %s · p99 %s · longest %s", summary->count),
                          (guint) summary->count, median, p99, max);
}

char *
thr_pairs_describe_unmatched (const ThrPairs *self)
{
  GString *text = g_string_new (NULL);

  g_string_append_printf (text,
                          ngettext ("%'u unmatched start", "%'u unmatched starts", self->n_unmatched_starts),
                          self->n_unmatched_starts);
  g_string_append (text, " · ");
  g_string_append_printf (text, ngettext ("%'u unmatched end", "%'u unmatched ends", self->n_unmatched_ends),
                          self->n_unmatched_ends);
  if (self->n_left_out > 0)
    g_string_append_printf (
        g_string_append (text, " · "),
        ngettext ("%'u pair has no room in the lane", "%'u pairs have no room in the lane", self->n_left_out),
        self->n_left_out);
  return g_string_free (text, FALSE);
}

/* Guessing */

static const struct
{
  const char *start, *end;
  const char *start_field, *end_field;
} known_pairs[] = {
  { "block_rq_issue", "block_rq_complete", "sector", "sector" },
  { "block_rq_insert", "block_rq_complete", "sector", "sector" },
  { "workqueue_queue_work", "workqueue_execute_start", "work", "work" },
  { "workqueue_execute_start", "workqueue_execute_end", "work", "work" },
  { "hrtimer_expire_entry", "hrtimer_expire_exit", "hrtimer", "hrtimer" },
  { "hrtimer_start", "hrtimer_expire_entry", "hrtimer", "hrtimer" },
  { "sched_waking", "sched_switch", "pid", "next_pid" },
  { "sched_wakeup", "sched_switch", "pid", "next_pid" },
  { "sched_process_fork", "sched_process_exit", "child_pid", "pid" },
};

/* Interrupts stay on their CPU, while a task may move. */
static const struct
{
  const char *start, *end;
  const char *field;
} habits[] = {
  { "_entry", "_exit", "CPU" },
  { "_enter", "_exit", "PID" },
  { "_begin", "_end", "PID" },
  { "_start", "_end", "PID" },
};

/* With no @source, in any. */
static const ThrEventType *
find_type (const ThrTrace *trace, const ThrSource *source, const char *name)
{
  for (guint id = 0; id < trace->types->len; id++)
    {
      const ThrEventType *type = thr_trace_get_type (trace, id);

      if ((source == NULL || type->source == source) && type->n_entries > 0 && g_str_equal (type->name, name))
        return type;
    }
  return NULL;
}

gboolean
thr_pairs_guess (const ThrTrace *trace, const ThrEventType *start, ThrPairGuess *guess)
{
  guess->end = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (known_pairs) && guess->end == NULL; i++)
    if (g_str_equal (start->name, known_pairs[i].start))
      *guess = (ThrPairGuess){ find_type (trace, start->source, known_pairs[i].end),
                               known_pairs[i].start_field, known_pairs[i].end_field };

  for (gsize i = 0; i < G_N_ELEMENTS (habits) && guess->end == NULL; i++)
    {
      g_autoptr (GString) name = g_string_new (start->name);

      if (g_string_replace (name, habits[i].start, habits[i].end, 1) > 0)
        *guess =
            (ThrPairGuess){ find_type (trace, start->source, name->str), habits[i].field, habits[i].field };
    }
  return guess->end != NULL;
}

const ThrEventType *
thr_pairs_guess_start (const ThrTrace *trace)
{
  for (gsize i = 0; i < G_N_ELEMENTS (known_pairs); i++)
    {
      const ThrEventType *start = find_type (trace, NULL, known_pairs[i].start);

      if (start != NULL && find_type (trace, start->source, known_pairs[i].end) != NULL)
        return start;
    }
  return NULL;
}
