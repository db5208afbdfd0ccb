/* Makes counters from a field that the user chose. */

#include "core/track/field-plot.h"

#include "core/base/compare.h"
#include "core/base/error.h"
#include "core/model/marker.h"
#include "core/model/record-reader.h"
#include "core/track/counter-builder.h"

#include <glib/gi18n.h>

#define ENTRIES_PER_BATCH 65536

/* A field, found by name once. A marker's are in its text instead. */
typedef struct
{
  const char *name;
  const ThrField *field;
} Column;

/* The samples for one value of the splitting field. */
typedef struct
{
  ThrCounterBuilder *samples;
  double order; /* that value, if it is a number */
} Series;

typedef struct
{
  ThrTrace *trace;
  const ThrEventType *type;
  Column plotted, split;
  GString *key;
  ThrStringPool *series_ids;
  GArray *series;
} Plot;

static ThrValue
get_field (const Plot *self, const ThrRecord *record, const Column *column)
{
  if (self->type == self->type->recorded_as)
    return thr_record_get_value (record, column->field);
  return thr_marker_get_field (thr_record_get_string (record, record->type->keys[THR_KEY_DETAIL]),
                               thr_text_from_string (column->name));
}

static ThrValue
get_split_value (const Plot *self, const ThrRecord *record, ThrEntryId entry)
{
  const ThrTrace *trace = self->trace;
  ThrValue value = get_field (self, record, &self->split);

  if (value.kind != THR_VALUE_NONE)
    return value;
  if (g_str_equal (self->split.name, "CPU"))
    return (ThrValue){ THR_VALUE_SIGNED,
                       .as_signed = trace->cpus[thr_trace_get_entry_cpu (trace, entry)].number };
  if (g_str_equal (self->split.name, "PID"))
    return (ThrValue){ THR_VALUE_SIGNED, .as_signed = thr_trace_get_entry_task (trace, entry)->pid };
  if (g_str_equal (self->split.name, "COMM"))
    return (ThrValue){ THR_VALUE_STRING,
                       .as_string = thr_text_from_string (thr_trace_get_entry_task_name (trace, entry)) };
  return value;
}

static void
add_series (Plot *self, ThrValue split_value)
{
  ThrOwner owner = thr_owner_for_group (THR_OWNER_PLOTS, self->type->source);
  Series series = { thr_counter_builder_new (self->trace, THR_COUNTER_PLAIN, &owner) };
  ThrValue number = thr_value_to_number (split_value);
  g_autoptr (GString) name = g_string_new (NULL);

  g_string_printf (name, "%s.%s", self->type->name, self->plotted.name);
  if (split_value.kind != THR_VALUE_NONE)
    g_string_append_printf (name, " (%s=%s)", self->split.name, self->key->str);
  series.samples->name = thr_text_to_printable ((ThrText){ name->str, name->len });

  if (number.kind != THR_VALUE_NONE)
    series.order = thr_number_to_real ((ThrNumber){ .as_unsigned = number.as_unsigned }, number.kind);
  g_array_append_val (self->series, series);
}

static gboolean
add_sample (Plot *self, const ThrRecord *record, ThrEntryId entry, GError **error)
{
  ThrValue value = thr_value_to_number (get_field (self, record, &self->plotted));
  ThrValue split_value = { THR_VALUE_NONE };
  guint32 id = 0;

  if (value.kind == THR_VALUE_NONE)
    return TRUE;

  if (self->split.name != NULL)
    {
      split_value = get_split_value (self, record, entry);
      g_string_truncate (self->key, 0);
      thr_value_append (&split_value, self->key);
      id = thr_string_pool_intern (self->series_ids, (ThrText){ self->key->str, self->key->len });
    }

  if (id == THR_MAX_PLOT_TRACKS)
    {
      g_autofree char *name = thr_text_to_printable (thr_text_from_string (self->split.name));

      return thr_fail (error, THR_ERROR_LIMIT,
                       _ ("“%s” has more than %d values, which is too many for a track each"), name,
                       THR_MAX_PLOT_TRACKS);
    }

  if (id == self->series->len)
    add_series (self, split_value);
  thr_counter_builder_add (g_array_index (self->series, Series, id).samples, entry, value);
  return TRUE;
}

static gboolean
add_samples (Plot *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrRecordReader) reader = thr_record_reader_new (self->trace);
  const ThrEntries *entries = &self->trace->entries;

  for (ThrEntryId entry = 0; entry < entries->length; entry++)
    {
      if (entry % ENTRIES_PER_BATCH == 0 && g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      if (entries->type[entry] == self->type->id
          && !add_sample (self, thr_record_reader_read (reader, entry), entry, error))
        return FALSE;
    }

  if (self->series->len == 0)
    {
      g_autofree char *event = thr_event_type_format_name (self->type);
      g_autofree char *field = thr_text_to_printable (thr_text_from_string (self->plotted.name));

      return thr_fail (error, THR_ERROR_USAGE, _ ("No %s event has a number in a field “%s”"), event, field);
    }
  return TRUE;
}

static int
compare_series (gconstpointer a, gconstpointer b)
{
  const Series *first = a, *second = b;

  if (first->order != second->order)
    return THR_COMPARE (first->order, second->order);
  return strcmp (first->samples->name, second->samples->name);
}

static void
series_clear (gpointer data)
{
  thr_counter_builder_free (((Series *) data)->samples);
}

GPtrArray *
thr_field_plot_new (ThrTrace *trace,
                    ThrTypeId type,
                    const char *field,
                    const char *split_field,
                    GCancellable *cancellable,
                    GError **error)
{
  const ThrEventType *event_type = thr_trace_get_type (trace, type);
  g_autoptr (GString) key = g_string_new (NULL);
  g_autoptr (ThrStringPool) series_ids = thr_string_pool_new ();
  g_autoptr (GArray) series = g_array_new (FALSE, FALSE, sizeof (Series));
  Plot plot = {
    .trace = trace,
    .type = event_type,
    .plotted = { field, thr_event_type_find_field (event_type, field) },
    .split = { split_field,
               split_field != NULL ? thr_event_type_find_field (event_type, split_field) : NULL },
    .key = key,
    .series_ids = series_ids,
    .series = series,
  };
  GPtrArray *counters;

  g_array_set_clear_func (series, series_clear);
  if (!add_samples (&plot, cancellable, error))
    return NULL;

  g_array_sort (series, compare_series);
  counters = g_ptr_array_new_full (series->len, (GDestroyNotify) thr_counter_free);
  for (guint i = 0; i < series->len; i++)
    g_ptr_array_add (counters, thr_counter_builder_finish (g_array_index (series, Series, i).samples));
  return counters;
}
