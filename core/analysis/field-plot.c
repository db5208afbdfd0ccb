/* Makes counters from a field that the user chose. */

#include "core/analysis/field-plot.h"

#include "core/access/field-catalog.h"
#include "core/base/error.h"
#include "core/base/order.h"

#include <glib/gi18n.h>

/* The samples for one value of the splitting field. */
typedef struct
{
  ThrCounterBuilder *samples;
  char *part;
  double order; /* that value, if it is a number */
} Series;

typedef struct
{
  ThrTrace *trace;
  const ThrEventType *type;
  const ThrColumn *plotted, *split; /* `split` may be NULL */
  GString *key;
  ThrStringPool *series_ids;
  GArray *series;
  ThrStore *store;
} Plot;

static void
add_series (Plot *self, ThrValue split_value)
{
  ThrOwner owner = thr_owner_for_group (THR_OWNER_PLOTS, self->type->source);
  Series series = { thr_counter_builder_new (self->trace, THR_COUNTER_PLAIN, &owner, self->store) };
  ThrValue number = thr_value_to_number (split_value);
  g_autoptr (GString) name = g_string_new (NULL);

  g_string_printf (name, "%s.%s", self->type->name, self->plotted->field);
  if (split_value.kind != THR_VALUE_NONE)
    {
      g_autofree char *part = g_strdup_printf ("%s=%s", self->split->field, self->key->str);

      g_string_append_printf (name, " (%s)", part);
      series.part = thr_text_to_printable (thr_text_from_string (part));
    }
  series.samples->name = thr_text_to_printable (thr_text_from_buffer (name));

  if (number.kind != THR_VALUE_NONE)
    series.order = thr_number_to_real ((ThrNumber){ .as_unsigned = number.as_unsigned }, number.kind);
  g_array_append_val (self->series, series);
}

static gboolean
add_sample (ThrEntryCursor *cursor, gpointer data, GError **error)
{
  Plot *self = data;
  ThrValue value = thr_value_to_number (thr_column_get_operand (self->plotted, cursor));
  ThrValue split_value = { THR_VALUE_NONE };
  guint32 id = 0;

  if (value.kind == THR_VALUE_NONE)
    return TRUE;

  if (self->split != NULL)
    {
      split_value = thr_column_get_word (self->split, cursor);
      g_string_truncate (self->key, 0);
      thr_value_append (&split_value, self->key);
      id = thr_string_pool_intern (self->series_ids, thr_text_from_buffer (self->key));
    }

  if (id == THR_MAX_PLOT_TRACKS)
    {
      g_autofree char *name = thr_text_to_printable (thr_text_from_string (self->split->field));

      return thr_fail (error, THR_ERROR_LIMIT,
                       _ ("“%s” has more than %d values, which is too many for a track each"), name,
                       THR_MAX_PLOT_TRACKS);
    }

  if (id == self->series->len)
    add_series (self, split_value);
  thr_counter_builder_add (g_array_index (self->series, Series, id).samples, cursor->entry, value);
  return TRUE;
}

static gboolean
add_samples (Plot *self,
             const char *field,
             const char *split_field,
             GCancellable *cancellable,
             GError **error)
{
  g_autofree guint8 *types = g_new0 (guint8, self->trace->types->len);
  g_autoptr (ThrFieldCatalog) catalog = NULL;
  g_autoptr (ThrColumn) plotted = NULL, split = NULL;

  types[self->type->id] = TRUE;
  if ((catalog = thr_field_catalog_new (self->trace, types, cancellable, error)) == NULL
      || (plotted = thr_field_catalog_require (catalog, self->type, field, error)) == NULL
      || (split_field != NULL
          && (split = thr_field_catalog_require (catalog, self->type, split_field, error)) == NULL))
    return FALSE;

  self->plotted = plotted;
  self->split = split;
  return thr_scan_run (&(ThrScan){ self->trace, types, .in_order = TRUE, .visit = add_sample }, self,
                       cancellable, error);
}

static gboolean
require_samples (const Plot *self, const char *field, GError **error)
{
  g_autofree char *event = thr_event_type_format_name (self->type);
  g_autofree char *printable = thr_text_to_printable (thr_text_from_string (field));

  return self->series->len > 0
         || thr_fail (error, THR_ERROR_USAGE, _ ("No %s event has a number in a field “%s”"), event,
                      printable);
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
  g_free (((Series *) data)->part);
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
  g_auto (ThrStore) store = { 0 };
  Plot plot = { trace, event_type, .key = key, .series_ids = series_ids, .series = series, .store = &store };
  g_autoptr (GPtrArray) counters = NULL;

  g_array_set_clear_func (series, series_clear);
  if (!add_samples (&plot, field, split_field, cancellable, error) || !require_samples (&plot, field, error))
    return NULL;

  g_array_sort (series, compare_series);
  counters = g_ptr_array_new_full (series->len, (GDestroyNotify) thr_counter_free);
  for (guint i = 0; i < series->len; i++)
    {
      ThrCounter *counter = thr_counter_builder_finish (g_array_index (series, Series, i).samples);

      if (counter == NULL)
        {
          thr_store_check (&store, error);
          return NULL;
        }
      counter->part = g_steal_pointer (&g_array_index (series, Series, i).part);
      g_ptr_array_add (counters, counter);
    }
  return g_steal_pointer (&counters);
}
