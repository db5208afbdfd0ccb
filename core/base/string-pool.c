/* An array of texts by id, and a hash table of them. */

#include "core/base/string-pool.h"

#include "core/base/hash.h"

typedef struct
{
  ThrText text;
  guint32 id;
  char bytes[];
} Item;

struct _ThrStringPool
{
  GPtrArray *items;
  GHashTable *by_text; /* a set of Item, which begins with its key */
};

static guint
hash_text (gconstpointer key)
{
  return thr_hash_text (*(const ThrText *) key);
}

static gboolean
texts_equal (gconstpointer a, gconstpointer b)
{
  return thr_text_equal (*(const ThrText *) a, *(const ThrText *) b);
}

ThrStringPool *
thr_string_pool_new (void)
{
  ThrStringPool *self = g_new (ThrStringPool, 1);

  self->items = g_ptr_array_new_with_free_func (g_free);
  self->by_text = g_hash_table_new (hash_text, texts_equal);
  return self;
}

void
thr_string_pool_free (ThrStringPool *self)
{
  g_hash_table_unref (self->by_text);
  g_ptr_array_unref (self->items);
  g_free (self);
}

guint32
thr_string_pool_find (const ThrStringPool *self, ThrText text)
{
  const Item *item = g_hash_table_lookup (self->by_text, &text);

  return item != NULL ? item->id : THR_STRING_NONE;
}

guint32
thr_string_pool_intern (ThrStringPool *self, ThrText text)
{
  guint32 id = thr_string_pool_find (self, text);
  Item *item;

  if (id != THR_STRING_NONE)
    return id;

  item = g_malloc (sizeof *item + text.length + 1);
  if (text.length > 0)
    memcpy (item->bytes, text.data, text.length);
  item->bytes[text.length] = '\0';
  item->text = (ThrText){ item->bytes, text.length };
  item->id = self->items->len;

  g_ptr_array_add (self->items, item);
  g_hash_table_add (self->by_text, item);
  return item->id;
}

ThrText
thr_string_pool_get (const ThrStringPool *self, guint32 id)
{
  const Item *item = g_ptr_array_index (self->items, id);

  return item->text;
}

guint32
thr_string_pool_count (const ThrStringPool *self)
{
  return self->items->len;
}
