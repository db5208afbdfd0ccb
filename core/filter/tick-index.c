/* Builds the tree from its leaves, and answers from the highest nodes that fit. */

#include "core/filter/tick-index.h"

#define FAN_OUT_BITS 3
#define FAN_OUT (1u << FAN_OUT_BITS)
#define MAX_LEVELS 10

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
  self->leaf_shift = g_bit_storage (64 * self->n_words - 1);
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
      const ThrStreamId *streams =
          thr_trace_get_entry_block (self->trace, start, MIN (start + 64, end)).stream;
      guint64 ticks = self->ticked->words[start / 64];
      guint64 first_word = 0; /* kept in a register, as it is usually the only one */

      ticks &= first > start ? G_MAXUINT64 << (first - start) : G_MAXUINT64;
      ticks &= end < start + 64 ? ~(G_MAXUINT64 << (end - start)) : G_MAXUINT64;
      for (; ticks != 0; ticks &= ticks - 1)
        {
          guint cpu = self->cpu_of_stream[streams[__builtin_ctzll (ticks)]];

          if (self->n_words == 1)
            first_word |= G_GUINT64_CONSTANT (1) << cpu;
          else
            cpus[cpu / 64] |= G_GUINT64_CONSTANT (1) << cpu % 64;
        }
      cpus[0] |= first_word;
    }
}

/* Whether 64 entries are all of one stream, as is common when a CPU is busy. */
static gboolean
is_one_stream (const ThrStreamId *streams)
{
  ThrStreamId differences = 0;

  for (guint i = 0; i < 64; i++) /* vectorised */
    differences |= streams[i] ^ streams[0];
  return differences == 0;
}

void
thr_tick_index_add (ThrTickIndex *self, gsize first, gsize end)
{
  for (gsize start = first; start < end; start += 64)
    {
      guint64 ticks = self->ticked->words[start / 64];
      gsize scan_end = MIN (start + 64, end);

      if (ticks != 0 && scan_end == start + 64
          && is_one_stream (thr_trace_get_entry_block (self->trace, start, scan_end).stream))
        scan_end = start + __builtin_ctzll (ticks) + 1;
      scan_entries (self, start, scan_end, get_node (self, 0, start >> self->leaf_shift));
    }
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
