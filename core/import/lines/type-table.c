/* Keeps a type for each event name, and adds fields as they turn up. */

#include "core/import/lines/type-table.h"

#include "core/import/lines/lexer.h"

#include <glib/gi18n.h>

/* A kernel has about 3,000 tracepoints. Each function that calls trace_printk() is a type too. */
#define MAX_TYPES 16384

#define N_RECENT 256

typedef struct
{
  ThrText name;
  ThrEventType *type;
} Recent;

struct _ThrTextTypeTable
{
  ThrBuilder *builder;
  ThrTextTypeFunc create_type;
  ThrStringPool *names;
  GPtrArray *types;        /* by the id of their name */
  Recent recent[N_RECENT]; /* a cache that needs no hash of the whole name */
  gboolean has_too_many_types;
  const ThrEventType *overfull_type;
};

ThrTextTypeTable *
thr_text_type_table_new (ThrBuilder *builder, ThrTextTypeFunc create_type)
{
  ThrTextTypeTable *self = g_new0 (ThrTextTypeTable, 1);

  self->builder = builder;
  self->names = thr_string_pool_new ();
  self->types = g_ptr_array_new ();
  self->create_type = create_type;
  return self;
}

void
thr_text_type_table_free (ThrTextTypeTable *self)
{
  thr_string_pool_unref (self->names);
  g_ptr_array_unref (self->types);
  g_free (self);
}

static ThrEventType *
find_type (ThrTextTypeTable *self, ThrText name, Recent *recent, GError **error)
{
  guint32 id;

  if (G_UNLIKELY (self->types->len >= MAX_TYPES)
      && thr_string_pool_find (self->names, name) == THR_STRING_NONE)
    {
      self->has_too_many_types = TRUE;
      name = THR_TEXT ("unknown");
    }

  id = thr_string_pool_intern (self->names, name);
  name = thr_string_pool_get (self->names, id);
  if (id == self->types->len)
    {
      ThrEventType *type = self->create_type (name);

      if (!thr_builder_add_type (self->builder, type, error))
        return NULL;
      g_ptr_array_add (self->types, type);
    }

  *recent = (Recent){ name, g_ptr_array_index (self->types, id) };
  return recent->type;
}

/* A field's `size` is the length of its name. */
static inline gboolean
has_field_at (const ThrEventType *type, guint index, ThrText key)
{
  const ThrField *field = g_ptr_array_index (type->fields, index);

  return thr_lex_equal ((ThrText){ field->name, field->size }, key);
}

static void
learn_field (ThrTextTypeTable *self, ThrEventType *type, ThrText key)
{
  g_autofree char *name = NULL;

  for (guint i = 0; i < type->fields->len; i++)
    if (has_field_at (type, i, key))
      return;

  if (type->fields->len >= THR_TEXT_MAX_FIELDS)
    {
      self->overfull_type = type;
      return;
    }

  /* Keys are ASCII words, so the copy that the type makes is as long. */
  name = g_strndup (key.data, key.length);
  thr_event_type_add_field (
      type,
      &(ThrField){ .name = name, .kind = THR_FIELD_ANY, .storage = THR_STORAGE_SOURCE, .size = key.length });
}

static void
learn_fields (ThrTextTypeTable *self,
              ThrEventType *type,
              const ThrTextField *fields,
              guint n_fields,
              gconstpointer shape)
{
  gboolean in_order = TRUE;

  for (guint i = 0; i < n_fields; i++)
    if (G_UNLIKELY (i >= type->fields->len || !has_field_at (type, i, fields[i].key)))
      {
        learn_field (self, type, fields[i].key);
        in_order = FALSE;
      }

  if (in_order && shape != NULL)
    type->importer_data = (gpointer) shape;
}

ThrEventType *
thr_text_type_table_learn (ThrTextTypeTable *self,
                           ThrText name,
                           const ThrTextField *fields,
                           guint n_fields,
                           gconstpointer shape,
                           GError **error)
{
  Recent *recent =
      &self->recent[(7 * name.length + (guchar) thr_lex_peek (name, name.length - 1)) % N_RECENT];
  ThrEventType *type = recent->type;

  if (G_UNLIKELY (type == NULL || !thr_lex_equal (recent->name, name)))
    type = find_type (self, name, recent, error);
  if (type != NULL && !thr_text_type_has_shape (type, shape))
    learn_fields (self, type, fields, n_fields, shape);
  return type;
}

ThrValue
thr_text_find_value (const ThrTextField *fields, guint n_fields, const ThrField *field)
{
  for (guint i = 0; i < n_fields; i++)
    if (thr_lex_equal (fields[i].key, (ThrText){ field->name, field->size }))
      return fields[i].value;
  return (ThrValue){ .kind = THR_VALUE_NONE };
}

void
thr_text_type_table_report (const ThrTextTypeTable *self)
{
  if (self->has_too_many_types)
    thr_builder_warn (self->builder, _ ("It has more than %u event names; the rest are listed as “unknown”"),
                      MAX_TYPES);
  if (self->overfull_type != NULL)
    thr_builder_warn (self->builder,
                      _ ("“%s” has more than %u different fields; the rest are only in its text"),
                      self->overfull_type->name, THR_TEXT_MAX_FIELDS);
}
