/* A fixed-size set of bits that can count and find its members quickly. */

#pragma once

#include "core/base/storage.h"

#define THR_BITMAP_NONE G_MAXUINT32

typedef struct
{
  guint32 n_bits;
  guint64 *words;  /* bit i is bit i % 64 of word i / 64; those past n_bits stay clear */
  guint32 *counts; /* set bits before each block of 512 */
  guint32 n_set;
  ThrRegion region; /* that holds the words of a large one */
} ThrBitmap;

/* All clear. Fill it, from several threads if they keep to their own words, then
 * call thr_bitmap_index() before any query but thr_bitmap_get(). */
ThrBitmap *thr_bitmap_new (guint32 n_bits);
void thr_bitmap_free (ThrBitmap *self);
void thr_bitmap_index (ThrBitmap *self);

static inline void
thr_bitmap_set (ThrBitmap *self, guint32 bit)
{
  self->words[bit / 64] |= G_GUINT64_CONSTANT (1) << bit % 64;
}

static inline gboolean
thr_bitmap_get (const ThrBitmap *self, guint32 bit)
{
  return (self->words[bit / 64] >> bit % 64) & 1;
}

/* The number of set bits before @bit, which may be past the end. */
guint32 thr_bitmap_rank (const ThrBitmap *self, guint32 bit);

/* These return THR_BITMAP_NONE if there is no such bit. */
guint32 thr_bitmap_select (const ThrBitmap *self, guint32 rank);  /* the set bit with @rank before it */
guint32 thr_bitmap_next (const ThrBitmap *self, guint32 bit);     /* the first set at or after @bit */
guint32 thr_bitmap_previous (const ThrBitmap *self, guint32 bit); /* the last set before @bit */

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrBitmap, thr_bitmap_free)
