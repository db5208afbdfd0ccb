/* Goes through the entries in order, and keeps the open start of each value. */

#include "core/query/pairs-match.h"

#include "core/base/compare.h"
#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/query/expression/event-pattern.h"
#include "core/query/expression/expression.h"
#include "core/query/expression/field-ref.h"
#include "core/track/losses.h"

#include <glib/gi18n.h>

#define ENTRIES_PER_BATCH 65536
#define NOT_OPEN G_MAXUINT32

/* A slice's name has 30 bits, and an array's length must fit too. */
#define MAX_EVENTS (1u << 28)

/* At most, over all steps, for a start with a value of its own. */
#define BYTES_PER_START 96

typedef struct
{
  const ThrPairSide *spec;
  const ThrEventType *type;
  ThrFieldRef field;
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
find_type (Side *side, const ThrTrace *trace, GError **error)
{
  g_autofree char *printable = thr_text_to_printable (thr_text_from_string (side->spec->event));

  for (guint id = 0; id < trace->types->len; id++)
    {
      const ThrEventType *type = thr_trace_get_type (trace, id);
      g_autofree char *name = thr_event_type_format_name (type);

      if (type->source->index == side->spec->source && type->n_entries > 0
          && g_str_equal (name, side->spec->event))
        {
          side->type = type;
          return type->n_entries <= MAX_EVENTS
                 || thr_fail (error, THR_ERROR_LIMIT, _ ("There are too many %s events to pair"), printable);
        }
    }
  return thr_fail (error, THR_ERROR_USAGE, _ ("The trace has no %s events"), printable);
}

static gboolean
bind_field (Side *side, const ThrFieldCatalog *catalog, GError **error)
{
  return side->spec->field == NULL
         || thr_field_ref_require (&side->field, side->type, side->spec->field, catalog, error);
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
prepare (Matcher *self, GCancellable *cancellable, GError **error)
{
  ThrTrace *trace = self->result->trace;
  g_autofree guint8 *wanted = g_new0 (guint8, trace->types->len + 1);
  g_autoptr (ThrFieldCatalog) catalog = NULL;

  if (!find_type (&self->start, trace, error) || !find_type (&self->end, trace, error)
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
is_on_side (const Side *side, const ThrEntries *entries, ThrEntryId entry)
{
  return entries->type[entry] == side->type->id
         && (side->excluded == NULL || !thr_bitmap_get (side->excluded, entry));
}

/* Values are matched as text, so that 16, 0x10 and "16" are one. FALSE if the entry has none. */
static gboolean
read_value (Matcher *self, const Side *side, ThrEntryCursor *cursor, ThrText *text)
{
  ThrValue value = { THR_VALUE_STRING, .as_string = THR_TEXT ("") };

  if (side->spec->field != NULL)
    value = thr_field_ref_read (&side->field, cursor);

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
match_entries (Matcher *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrRecordReader) reader = thr_record_reader_new (self->result->trace);
  const ThrEntries *entries = &self->result->trace->entries;
  ThrEntryCursor cursor = { self->result->trace, reader };

  for (ThrEntryId entry = 0; entry < entries->length; entry++)
    {
      if (entry % ENTRIES_PER_BATCH == 0 && g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;

      thr_entry_cursor_move (&cursor, entry);
      if (is_on_side (&self->end, entries, entry))
        add_end (self, &cursor);
      if (is_on_side (&self->start, entries, entry) && !add_start (self, &cursor, error))
        return FALSE;
    }
  return TRUE;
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

GArray *
thr_pairs_match (ThrPairs *pairs, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (ThrPair));
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GString) raw = g_string_new (NULL);
  g_autoptr (GString) printable = g_string_new (NULL);
  g_autoptr (GArray) losses = thr_losses_find (pairs->trace);
  Matcher self = {
    pairs, { &pairs->spec->start }, { &pairs->spec->end }, found, open, raw, printable, losses
  };
  gboolean finished;

  g_array_sort (losses, compare_loss_starts);
  finished = prepare (&self, cancellable, error) && match_entries (&self, cancellable, error);

  g_clear_pointer (&self.start.condition, thr_expression_unref);
  g_clear_pointer (&self.end.condition, thr_expression_unref);
  return finished ? drop_unmatched (g_steal_pointer (&found)) : NULL;
}
