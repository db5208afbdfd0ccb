/* Gathers the keys of markers. */

#include "core/access/field-catalog.h"

#include "core/base/error.h"
#include "core/base/order.h"

#include <glib/gi18n.h>

struct _ThrFieldCatalog
{
  ThrTrace *trace;
  ThrStringPool *keys;   /* each is the bytes of a ThrTypeId, then a name */
  GPtrArray **type_keys; /* names in `keys`, by ThrTypeId; NULL for most */
};

/* What one worker has found. */
typedef struct
{
  ThrFieldCatalog *catalog;
  ThrStringPool *keys;
  guint32 n_flushed;
} Collector;

static ThrText
make_key (GString *key, ThrTypeId type, ThrText name)
{
  key->len = 0;
  thr_string_append (key, (ThrText){ (const char *) &type, sizeof type });
  thr_string_append (key, name);
  return thr_text_from_buffer (key);
}

static gpointer
collector_new (gpointer catalog)
{
  return g_memdup2 (&(Collector){ catalog, thr_string_pool_new () }, sizeof (Collector));
}

static gboolean
collect_keys (ThrEntryCursor *cursor, gpointer state, GError **error)
{
  Collector *self = state;
  ThrTypeId type = thr_trace_get_entry_type_id (cursor->trace, cursor->entry);
  ThrFieldIter keys = thr_field_iter_over_keys (cursor);

  while (thr_string_pool_count (self->keys) < THR_MAX_MARKER_FIELDS && thr_field_iter_next (&keys))
    thr_string_pool_intern (self->keys, make_key (cursor->scratch, type, keys.name));
  return TRUE;
}

/* In the order of the entries, so that the same keys are within the limit on any number of cores. */
static gboolean
flush_keys (gpointer state, GError **error)
{
  Collector *self = state;
  ThrStringPool *all = self->catalog->keys;

  while (self->n_flushed < thr_string_pool_count (self->keys)
         && thr_string_pool_count (all) < THR_MAX_MARKER_FIELDS)
    thr_string_pool_intern (all, thr_string_pool_get (self->keys, self->n_flushed++));
  return TRUE;
}

static void
collector_free (gpointer state)
{
  g_autofree Collector *self = state;

  thr_string_pool_unref (self->keys);
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

static void
group_keys (ThrFieldCatalog *self)
{
  for (guint32 id = 0; id < thr_string_pool_count (self->keys); id++)
    {
      ThrText key = thr_string_pool_get (self->keys, id);
      ThrTypeId type;

      memcpy (&type, key.data, sizeof type);
      if (self->type_keys[type] == NULL)
        self->type_keys[type] = g_ptr_array_new ();
      g_ptr_array_add (self->type_keys[type], (gpointer) (key.data + sizeof type));
    }

  for (guint type = 0; type < self->trace->types->len; type++)
    if (self->type_keys[type] != NULL)
      g_ptr_array_sort (self->type_keys[type], compare_names);
}

ThrFieldCatalog *
thr_field_catalog_new (ThrTrace *trace, const guint8 *wanted, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrFieldCatalog) self = g_new0 (ThrFieldCatalog, 1);
  g_autofree guint8 *markers = g_new0 (guint8, trace->types->len);
  ThrScan scan = { trace,
                   markers,
                   .new_state = collector_new,
                   .visit = collect_keys,
                   .flush = flush_keys,
                   .free_state = collector_free };

  self->trace = thr_trace_ref (trace);
  self->keys = thr_string_pool_new ();
  self->type_keys = g_new0 (GPtrArray *, trace->types->len);

  for (guint id = 0; id < trace->types->len; id++)
    {
      const ThrEventType *type = thr_trace_get_type (trace, id);

      markers[id] = type->recorded_as != type && (wanted == NULL || wanted[id]);
    }

  if (!thr_scan_run (&scan, self, cancellable, error))
    return NULL;
  group_keys (self);
  return g_steal_pointer (&self);
}

void
thr_field_catalog_free (ThrFieldCatalog *self)
{
  for (guint type = 0; type < self->trace->types->len; type++)
    g_clear_pointer (&self->type_keys[type], g_ptr_array_unref);
  g_free (self->type_keys);
  thr_string_pool_unref (self->keys);
  thr_trace_unref (self->trace);
  g_free (self);
}

typedef struct
{
  const GPtrArray *names;
  const char *wanted;
} Lookup;

static gboolean
name_is_before (gconstpointer data, guint32 index, gint64 unused)
{
  const Lookup *lookup = data;

  return strcmp (lookup->names->pdata[index], lookup->wanted) < 0;
}

static gboolean
has_key (const ThrFieldCatalog *self, ThrTypeId type, const char *name)
{
  const GPtrArray *keys = self->type_keys[type];
  guint32 length = keys != NULL ? keys->len : 0;
  guint32 index = thr_bisect (&(Lookup){ keys, name }, 0, length, 0, name_is_before);

  return index < length && g_str_equal (keys->pdata[index], name);
}

gboolean
thr_field_catalog_has (const ThrFieldCatalog *self, ThrTypeId type, const ThrColumn *column)
{
  return thr_column_is_declared (column, type) || has_key (self, type, column->field);
}

ThrColumn *
thr_field_catalog_require (const ThrFieldCatalog *self,
                           const ThrEventType *type,
                           const char *name,
                           GError **error)
{
  g_autoptr (ThrColumn) column = thr_column_new_field (self->trace, name);
  g_autofree char *printable = thr_text_to_printable (thr_text_from_string (name));

  if (thr_field_catalog_has (self, type->id, column))
    return g_steal_pointer (&column);
  g_set_error (error, THR_ERROR, THR_ERROR_USAGE, _ ("The event %s has no field “%s”"), type->name,
               printable);
  return NULL;
}

void
thr_field_catalog_list (const ThrFieldCatalog *self, ThrTypeId type, GPtrArray *names)
{
  const GPtrArray *fields = thr_trace_get_type (self->trace, type)->recorded_as->fields;

  if (self->type_keys[type] != NULL)
    g_ptr_array_extend (names, self->type_keys[type], NULL, NULL);
  for (guint i = 0; i < fields->len; i++)
    {
      const ThrField *field = g_ptr_array_index (fields, i);

      if (!has_key (self, type, field->name))
        g_ptr_array_add (names, (gpointer) field->name);
    }
}
