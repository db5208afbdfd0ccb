/* Numbers 64-bit keys from 0, in the order in which they turn up. It is for loops that look up one
 * for every event, where a GHashTable would take most of the time. */

#pragma once

#include <glib.h>

typedef struct
{
  guint32 length;
  guint64 *keys;  /* by number; G_MAXUINT64 cannot be one, and is at index -1 */
  gint32 *slots;  /* a number, or -1 */
  guint64 factor; /* that no file can know, so that none can make its keys collide */
  guint shift;
} ThrNumbering;

void thr_numbering_init (ThrNumbering *self);
void thr_numbering_clear (ThrNumbering *self);

/* Forgets the keys, and keeps the room. */
void thr_numbering_reset (ThrNumbering *self);

/* Takes back the number that was given last. */
void thr_numbering_forget_last (ThrNumbering *self);

guint32 thr_numbering_get_slowly (ThrNumbering *self, guint64 key);

/* Returns FALSE unless @key has a number that is quick to find. */
static inline gboolean
thr_numbering_peek (const ThrNumbering *self, guint64 key, gssize *number)
{
  *number = self->slots[key * self->factor >> self->shift];
  return G_LIKELY (self->keys[*number] == key);
}

/* A new key gets the number that was the `length`. */
static inline guint32
thr_numbering_get (ThrNumbering *self, guint64 key)
{
  gssize number;

  return thr_numbering_peek (self, key, &number) ? (guint32) number : thr_numbering_get_slowly (self, key);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ThrNumbering, thr_numbering_clear)
