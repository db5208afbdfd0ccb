/* The copies lie end to end, and an open-addressed table finds them. With millions of names, a GHashTable of
 * allocations took three times the time and the memory. */

#include "core/base/string-pool.h"

#include "core/base/hash.h"
#include "core/base/shared.h"

#define FIRST_N_SLOTS 8
#define CHUNK_SIZE 1024

typedef struct
{
  guint32 hash;
  guint32 id_plus_one; /* 0 if it is free */
} Slot;

struct _ThrStringPool
{
  GStringChunk *copies;
  GArray *texts; /* ThrText */
  Slot *slots;
  gsize n_slots; /* a power of two */
};

ThrStringPool *
thr_string_pool_new (void)
{
  ThrStringPool self = { g_string_chunk_new (CHUNK_SIZE), g_array_new (FALSE, FALSE, sizeof (ThrText)),
                         g_new0 (Slot, FIRST_N_SLOTS), FIRST_N_SLOTS };

  return g_atomic_rc_box_dup (sizeof self, &self);
}

static void
string_pool_clear (gpointer data)
{
  ThrStringPool *self = data;

  g_string_chunk_free (self->copies);
  g_array_unref (self->texts);
  g_free (self->slots);
}

THR_DEFINE_SHARED (ThrStringPool, thr_string_pool, string_pool_clear)

static inline Slot *
find_slot (const ThrStringPool *self, ThrText text, guint32 hash)
{
  for (gsize i = hash;; i++)
    {
      Slot *slot = &self->slots[i & (self->n_slots - 1)];

      if (slot->id_plus_one == 0
          || (slot->hash == hash && thr_text_equal (thr_string_pool_get (self, slot->id_plus_one - 1), text)))
        return slot;
    }
}

guint32
thr_string_pool_find (const ThrStringPool *self, ThrText text)
{
  G_STATIC_ASSERT (THR_STRING_NONE == (guint32) -1);

  return find_slot (self, text, thr_hash_text (text))->id_plus_one - 1;
}

static void
grow (ThrStringPool *self)
{
  g_autofree Slot *old = self->slots;
  gsize n_old = self->n_slots;

  self->n_slots *= 2;
  self->slots = g_new0 (Slot, self->n_slots);
  for (const Slot *slot = old; slot < old + n_old; slot++)
    {
      gsize i = slot->hash & (self->n_slots - 1);

      while (slot->id_plus_one != 0 && self->slots[i].id_plus_one != 0)
        i = (i + 1) & (self->n_slots - 1);
      if (slot->id_plus_one != 0)
        self->slots[i] = *slot;
    }
}

guint32
thr_string_pool_intern (ThrStringPool *self, ThrText text)
{
  guint32 hash = thr_hash_text (text);
  Slot *slot = find_slot (self, text, hash);

  if (slot->id_plus_one != 0)
    return slot->id_plus_one - 1;

  text.data =
      g_string_chunk_insert_len (self->copies, text.length > 0 ? text.data : "", (gssize) text.length);
  g_array_append_val (self->texts, text);
  *slot = (Slot){ hash, self->texts->len };
  if (self->texts->len > self->n_slots / 2)
    grow (self);
  return self->texts->len - 1;
}

ThrText
thr_string_pool_get (const ThrStringPool *self, guint32 id)
{
  return g_array_index (self->texts, ThrText, id);
}

guint32
thr_string_pool_count (const ThrStringPool *self)
{
  return self->texts->len;
}

void
thr_string_pool_seal (ThrStringPool *self)
{
  g_clear_pointer (&self->slots, g_free);
}
