/* An open-addressed table, sparse enough that a key is nearly always in the first slot tried. */

#include "core/base/numbering.h"

#include "core/base/hash.h"

#define FIRST_SLOT_BITS 13
#define SLOTS_PER_KEY 4

static gsize
count_slots (const ThrNumbering *self)
{
  return (gsize) 1 << (64 - self->shift);
}

static gint32 *
find_slot (const ThrNumbering *self, guint64 key)
{
  gsize slot = key * self->factor >> self->shift;
  gsize step = (key ^ key >> 29) * self->factor >> 32 | 1;

  /* Steps of a length that depends on the key keep those that collide from piling up. */
  while (self->slots[slot] >= 0 && self->keys[self->slots[slot]] != key)
    slot = (slot + step) & (count_slots (self) - 1);
  return &self->slots[slot];
}

static void
resize (ThrNumbering *self, guint shift)
{
  guint64 *keys = self->keys != NULL ? self->keys - 1 : NULL;

  self->shift = shift;
  self->keys = g_renew (guint64, keys, count_slots (self) / SLOTS_PER_KEY + 1) + 1;
  self->keys[-1] = G_MAXUINT64;
  g_free (self->slots);
  self->slots = memset (g_new (gint32, count_slots (self)), -1, count_slots (self) * sizeof *self->slots);
}

static void
grow (ThrNumbering *self)
{
  resize (self, self->shift - 1);
  for (guint32 number = 0; number < self->length; number++)
    *find_slot (self, self->keys[number]) = (gint32) number;
}

void
thr_numbering_init (ThrNumbering *self)
{
  /* Its high bits are those of the golden ratio, which spreads neighbouring keys best. */
  *self = (ThrNumbering){ .factor =
                              G_GUINT64_CONSTANT (0x9e3779b97f4a7c15) ^ (guint64) thr_hash_number (0) << 4 };
  resize (self, 64 - FIRST_SLOT_BITS);
}

void
thr_numbering_clear (ThrNumbering *self)
{
  if (self->keys != NULL)
    g_free (self->keys - 1);
  g_free (self->slots);
  *self = (ThrNumbering){ 0 };
}

void
thr_numbering_reset (ThrNumbering *self)
{
  self->length = 0;
  memset (self->slots, -1, count_slots (self) * sizeof *self->slots);
}

void
thr_numbering_forget_last (ThrNumbering *self)
{
  *find_slot (self, self->keys[self->length - 1]) = -1;
  self->length--;
}

guint32
thr_numbering_get_slowly (ThrNumbering *self, guint64 key)
{
  gint32 *slot = find_slot (self, key);

  if (*slot >= 0)
    return *slot;

  if (self->length == count_slots (self) / SLOTS_PER_KEY)
    {
      grow (self);
      slot = find_slot (self, key);
    }
  self->keys[self->length] = key;
  *slot = (gint32) self->length;
  return self->length++;
}
