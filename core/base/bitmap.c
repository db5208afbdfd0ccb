/* Rank and select, from a count for each block of bits. */

#include "core/base/bitmap.h"

#include "core/base/order.h"

#define WORDS_PER_BLOCK 8
#define BITS_PER_BLOCK (64 * WORDS_PER_BLOCK)

/* Always at least one bit too many, so that n_bits itself has a word and a block. */
static gsize
count_blocks (const ThrBitmap *self)
{
  return self->n_bits / BITS_PER_BLOCK + 1;
}

/* Without a flag that ties the binary to newer processors, the builtin is a library call. */
static inline guint
count_bits (guint64 word)
{
  const guint64 ones = G_MAXUINT64 / 0xff;

  word -= (word >> 1) & 0x55 * ones;
  word = (word & 0x33 * ones) + ((word >> 2) & 0x33 * ones);
  return (((word + (word >> 4)) & 0x0f * ones) * ones) >> 56;
}

ThrBitmap *
thr_bitmap_new (guint32 n_bits)
{
  ThrBitmap *self = g_new0 (ThrBitmap, 1);
  gsize size;

  self->n_bits = n_bits;
  self->region.wants_huge_pages = TRUE;
  size = count_blocks (self) * BITS_PER_BLOCK / 8;
  self->words = size >= THR_HUGE_PAGE_SIZE && thr_region_reserve (&self->region, size, NULL)
                    ? self->region.data
                    : g_malloc0 (size);
  self->counts = g_new0 (guint32, count_blocks (self));
  return self;
}

void
thr_bitmap_free (ThrBitmap *self)
{
  if (self->words != self->region.data)
    g_free (self->words);
  thr_region_clear (&self->region);
  g_free (self->counts);
  g_free (self);
}

void
thr_bitmap_index (ThrBitmap *self)
{
  guint32 total = 0;

  for (gsize block = 0; block < count_blocks (self); block++)
    {
      self->counts[block] = total;
      for (gsize i = 0; i < WORDS_PER_BLOCK; i++)
        total += count_bits (self->words[block * WORDS_PER_BLOCK + i]);
    }
  self->n_set = total;
}

guint32
thr_bitmap_rank (const ThrBitmap *self, guint32 bit)
{
  guint32 rank;

  if (bit >= self->n_bits)
    return self->n_set;

  rank = self->counts[bit / BITS_PER_BLOCK];
  for (gsize word = bit / BITS_PER_BLOCK * WORDS_PER_BLOCK; word < bit / 64; word++)
    rank += count_bits (self->words[word]);
  return rank + count_bits (self->words[bit / 64] & ((G_GUINT64_CONSTANT (1) << bit % 64) - 1));
}

guint32
thr_bitmap_select (const ThrBitmap *self, guint32 rank)
{
  gsize block;
  gsize word;
  guint64 bits;

  if (rank >= self->n_set)
    return THR_BITMAP_NONE;

  block = thr_bisect (self->counts, 1, count_blocks (self), (gint64) rank + 1, thr_entry_is_before) - 1;
  rank -= self->counts[block];
  for (word = block * WORDS_PER_BLOCK; rank >= count_bits (self->words[word]); word++)
    rank -= count_bits (self->words[word]);
  for (bits = self->words[word]; rank > 0; rank--)
    bits &= bits - 1;
  return word * 64 + __builtin_ctzll (bits);
}

guint32
thr_bitmap_next (const ThrBitmap *self, guint32 bit)
{
  guint64 rest_of_word;

  if (bit >= self->n_bits)
    return THR_BITMAP_NONE;

  rest_of_word = self->words[bit / 64] >> bit % 64;
  if (rest_of_word != 0)
    return bit + __builtin_ctzll (rest_of_word);
  return thr_bitmap_select (self, thr_bitmap_rank (self, bit));
}

guint32
thr_bitmap_previous (const ThrBitmap *self, guint32 bit)
{
  guint64 start_of_word = bit < self->n_bits ? self->words[bit / 64] & ~(G_MAXUINT64 << bit % 64) : 0;
  guint32 rank;

  if (start_of_word != 0)
    return bit / 64 * 64 + 63 - __builtin_clzll (start_of_word);

  rank = thr_bitmap_rank (self, bit);
  return rank > 0 ? thr_bitmap_select (self, rank - 1) : THR_BITMAP_NONE;
}
