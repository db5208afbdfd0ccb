/* Gathers the keys of markers. */

#include "core/access/field-catalog.h"

#include "core/access/named-field.h"
#include "core/access/scan.h"
#include "core/base/parallel.h"
#include "core/model/marker.h"

struct _ThrFieldCatalog
{
  ThrTrace *trace;
  ThrStringPool *keys;   /* each is the bytes of a ThrTypeId, then a name */
  GPtrArray **type_keys; /* names in `keys`, by ThrTypeId; NULL for most */
};

typedef struct
{
  ThrStringPool *keys;
  GString *scratch;
} Collector;

static ThrText
make_key (GString *key, ThrTypeId type, ThrText name)
{
  key->len = 0;
  thr_string_append (key, (ThrText){ (const char *) &type, sizeof type });
  thr_string_append (key, name);
  return thr_text_from_buffer (key);
}

static void
collect_keys (ThrEntryCursor *cursor, guint worker, gpointer data)
{
  Collector *collector = (Collector *) data + worker;
  const ThrRecord *record = thr_entry_cursor_read (cursor);
  ThrTypeId type = thr_trace_get_entry_type_id (cursor->trace, cursor->entry);
  ThrText name, fields;
  ThrValue value;

  if (!thr_marker_split (thr_record_get_marker_text (record), &name, &fields))
    return;

  if (collector->keys == NULL)
    *collector = (Collector){ thr_string_pool_new (), g_string_new (NULL) };
  while (thr_string_pool_count (collector->keys) < THR_MAX_MARKER_FIELDS
         && thr_marker_next_field (&fields, &name, &value))
    thr_string_pool_intern (collector->keys, make_key (collector->scratch, type, name));
}

static void
take_keys (ThrFieldCatalog *self, Collector *collector)
{
  if (collector->keys == NULL)
    return;

  for (guint32 id = 0; id < thr_string_pool_count (collector->keys); id++)
    thr_string_pool_intern (self->keys, thr_string_pool_get (collector->keys, id));
  thr_string_pool_free (collector->keys);
  g_string_free (collector->scratch, TRUE);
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
  g_autofree Collector *collectors = g_new0 (Collector, thr_parallel_count_workers ());
  g_autofree guint8 *markers = g_new0 (guint8, trace->types->len);
  gboolean finished;

  self->trace = thr_trace_ref (trace);
  self->keys = thr_string_pool_new ();
  self->type_keys = g_new0 (GPtrArray *, trace->types->len);

  for (guint id = 0; id < trace->types->len; id++)
    {
      const ThrEventType *type = thr_trace_get_type (trace, id);

      markers[id] = type->recorded_as != type && (wanted == NULL || wanted[id]);
    }

  finished = thr_scan_entries (trace, markers, collect_keys, collectors, cancellable, error);
  for (guint worker = 0; worker < thr_parallel_count_workers (); worker++)
    take_keys (self, &collectors[worker]);
  group_keys (self);
  return finished ? g_steal_pointer (&self) : NULL;
}

void
thr_field_catalog_free (ThrFieldCatalog *self)
{
  for (guint type = 0; type < self->trace->types->len; type++)
    g_clear_pointer (&self->type_keys[type], g_ptr_array_unref);
  g_free (self->type_keys);
  thr_string_pool_free (self->keys);
  thr_trace_unref (self->trace);
  g_free (self);
}

gboolean
thr_field_catalog_has_key (const ThrFieldCatalog *self, ThrTypeId type, const char *name)
{
  const GPtrArray *keys = self->type_keys[type];

  return keys != NULL && bsearch (&name, keys->pdata, keys->len, sizeof name, compare_names) != NULL;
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

      if (!thr_field_catalog_has_key (self, type, field->name))
        g_ptr_array_add (names, (gpointer) field->name);
    }
}
