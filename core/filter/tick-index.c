/* Builds the tree from its leaves, and answers from the highest nodes that fit. */

#include "core/filter/tick-index.h"

#define FAN_OUT_BITS 3
#define FAN_OUT (1u << FAN_OUT_BITS)
#define MAX_LEVELS 10
#define MIN_LEAF_SHIFT 8

struct _ThrTickIndex
{
  const ThrTrace *trace;
  const ThrBitmap *ticked;
  ThrCpuId *cpu_of_stream;
  guint n_words;
  guint leaf_shift; /* a leaf covers 1 << leaf_shift entries */
  guint n_levels;
  gsize n_nodes[MAX_LEVELS];
  guint64 *levels[MAX_LEVELS]; /* leaves first */
};

ThrTickIndex *
thr_tick_index_new (const ThrTrace *trace, const ThrBitmap *ticked)
{
  ThrTickIndex *self = g_new0 (ThrTickIndex, 1);
  gsize n_nodes;

  self->trace = trace;
  self->ticked = ticked;
  self->cpu_of_stream = g_new (ThrCpuId, trace->n_streams);
  for (guint i = 0; i < trace->n_streams; i++)
    self->cpu_of_stream[i] = trace->streams[i].cpu;

  self->n_words = MAX ((trace->n_cpus + 63) / 64, 1);
  self->leaf_shift =
      CLAMP (g_bit_storage (64 * self->n_words - 1), MIN_LEAF_SHIFT, g_bit_storage (THR_BLOCK_LENGTH - 1));
  for (n_nodes = ((gsize) trace->entries.length >> self->leaf_shift) + 1; n_nodes > 0; n_nodes /= FAN_OUT)
    {
      self->n_nodes[self->n_levels] = n_nodes;
      self->levels[self->n_levels++] = g_new0 (guint64, n_nodes * self->n_words);
    }
  return self;
}

void
thr_tick_index_free (ThrTickIndex *self)
{
  for (guint level = 0; level < self->n_levels; level++)
    g_free (self->levels[level]);
  g_free (self->cpu_of_stream);
  g_free (self);
}

static inline guint64 *
get_node (const ThrTickIndex *self, guint level, gsize node)
{
  return self->levels[level] + node * self->n_words;
}

/* Adds to @cpus those with a tick from entry @first up to @end. */
static inline void
scan_entries (const ThrTickIndex *self, gsize first, gsize end, guint64 *restrict cpus)
{
  for (gsize start = first / 64 * 64; start < end; start += 64)
    {
      ThrEntryBlock block = thr_entries_get_block (&self->trace->entries, start / THR_BLOCK_LENGTH);
      const guint16 *codes = block.kind + start % THR_BLOCK_LENGTH;
      guint64 ticks = self->ticked->words[start / 64];

      ticks &= first > start ? G_MAXUINT64 << (first - start) : G_MAXUINT64;
      ticks &= end < start + 64 ? ~(G_MAXUINT64 << (end - start)) : G_MAXUINT64;
      for (; ticks != 0; ticks &= ticks - 1)
        {
          guint cpu = self->cpu_of_stream[block.kinds[codes[__builtin_ctzll (ticks)]].stream];

          cpus[cpu / 64] |= G_GUINT64_CONSTANT (1) << cpu % 64;
        }
    }
}

/* Of 64 entries, with the set of each code in @sets. */
static inline guint64
join_sets (const guint64 *sets, const guint16 *codes, guint64 ticks)
{
  guint64 found = 0, others = 0;

  if (ticks != G_MAXUINT64)
    for (; ticks != 0; ticks &= ticks - 1)
      found |= sets[codes[__builtin_ctzll (ticks)]];
  else
    for (guint i = 0; i < 64; i += 4)
      {
        found |= sets[codes[i]] | sets[codes[i + 1]];
        others |= sets[codes[i + 2]] | sets[codes[i + 3]];
      }
  return found | others;
}

/* With one word of CPUs, a leaf is done as soon as it has all those of the block. */
static void
add_with_few_cpus (ThrTickIndex *self, ThrEntryBlock block)
{
  g_autofree guint64 *sets = g_new (guint64, block.n_kinds);
  guint64 all = 0;

  for (guint code = 0; code < block.n_kinds; code++)
    all |= sets[code] = G_GUINT64_CONSTANT (1) << self->cpu_of_stream[block.kinds[code].stream];

  for (guint start = 0; start < block.length; start += 64)
    {
      guint64 *leaf = get_node (self, 0, (block.first + start) >> self->leaf_shift);
      guint64 found = start % (1u << self->leaf_shift) > 0 ? *leaf : 0;

      *leaf =
          found != all
              ? found | join_sets (sets, block.kind + start, self->ticked->words[(block.first + start) / 64])
              : all;
    }
}

void
thr_tick_index_add (ThrTickIndex *self, ThrEntryBlock block)
{
  gsize leaf_length = (gsize) 1 << self->leaf_shift, end = (gsize) block.first + block.length;

  if (self->n_words == 1)
    add_with_few_cpus (self, block);
  else
    for (gsize first = block.first; first < end; first += leaf_length)
      scan_entries (self, first, MIN (first + leaf_length, end),
                    get_node (self, 0, first >> self->leaf_shift));
}

static inline void
add_nodes (const ThrTickIndex *self, guint level, gsize first, gsize end, guint64 *restrict cpus)
{
  for (gsize node = first; node < end; node++)
    for (guint word = 0; word < self->n_words; word++)
      cpus[word] |= get_node (self, level, node)[word];
}

void
thr_tick_index_finish (ThrTickIndex *self)
{
  for (guint level = 1; level < self->n_levels; level++)
    for (gsize node = 0; node < self->n_nodes[level]; node++)
      add_nodes (self, level - 1, node * FAN_OUT, (node + 1) * FAN_OUT, get_node (self, level, node));
}

/* Whether a node has a wanted CPU that is not found yet. */
static inline gboolean
has_news (const ThrTickIndex *self, const guint64 *node, const guint64 *wanted, const guint64 *found)
{
  guint64 news = 0;

  for (guint word = 0; word < self->n_words; word++)
    news |= node[word] & wanted[word] & ~found[word];
  return news != 0;
}

/* Takes the whole nodes of @level that lie in the range, and leaves the ragged ends to
 * lower levels. Most ends need no visit, as their node holds nothing new. */
static void
query_level (const ThrTickIndex *self,
             guint level,
             gsize first,
             gsize end,
             const guint64 *wanted,
             guint64 *found)
{
  guint shift = self->leaf_shift + level * FAN_OUT_BITS;
  gsize first_whole = (first + ((gsize) 1 << shift) - 1) >> shift;
  gsize end_whole = MAX (end >> shift, first_whole);
  const gsize ends[2][2] = { { first, MIN (first_whole << shift, end) }, { end_whole << shift, end } };

  add_nodes (self, level, first_whole, end_whole, found);
  for (guint side = 0; side < 2; side++)
    {
      gsize node = ends[side][0] >> shift;

      if (ends[side][0] >= ends[side][1]
          || (node < self->n_nodes[level] && !has_news (self, get_node (self, level, node), wanted, found)))
        continue;

      if (level == 0)
        scan_entries (self, ends[side][0], ends[side][1], found);
      else
        query_level (self, level - 1, ends[side][0], ends[side][1], wanted, found);
    }
}

void
thr_tick_index_query (const ThrTickIndex *self, gsize first, gsize end, const guint64 *wanted, guint64 *found)
{
  guint level = 0;

  while (level + 1 < self->n_levels && (end - first) >> (self->leaf_shift + (level + 1) * FAN_OUT_BITS) > 0)
    level++;

  memset (found, 0, self->n_words * sizeof *found);
  query_level (self, level, first, end, wanted, found);
}
