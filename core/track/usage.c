/* Builds the tree from its leaves, and walks it from left to right. */

#include "core/track/usage.h"

#include "core/base/parallel.h"

#define MAX_LEAF_SIZE 64
#define FAN_OUT_BITS 2
#define FAN_OUT (1u << FAN_OUT_BITS)
#define MAX_LEVELS 16
#define PREFETCH_LEAVES 1
#define MIN_INTERVALS_FOR_TREE 256

#define MAX_SPREAD 0.5 /* columns */
#define INSTANT 1e-12  /* the length that an interval of none counts for */
#define MAX_HOLDERS 24

/* With a tree whose sums are stale, a walk reads up to this many intervals one by one. */
#define MAX_INTERVALS_REREAD 200000

/* A summary reads up to this many intervals one by one. */
#define MAX_INTERVALS_READ 100000

/* It lasts until the next of its level starts. */
typedef struct
{
  ThrTime start;
  float time[THR_N_USES];
  float n_moves;
  ThrLeader leaders[THR_N_LEADERS];
} Node;

struct _ThrUsageTree
{
  ThrTime end;
  guint n_levels;
  guint32 n_nodes[MAX_LEVELS];
  Node *levels[MAX_LEVELS]; /* leaves first */
  Node nodes[];
};

/* Sums, for one node or one column. */
typedef struct
{
  double time[THR_USE_NONE + 1];
  double n_moves;
  guint n_holders;
  ThrLeader holders[MAX_HOLDERS];
} Tally;

static inline void
tally_reset (Tally *self)
{
  memset (self, 0, offsetof (Tally, holders));
}

static guint
find_least (const Tally *self)
{
  guint least = 0;

  for (guint i = 1; i < self->n_holders; i++)
    if (self->holders[i].amount < self->holders[least].amount)
      least = i;
  return least;
}

static inline void
tally_add_holder (Tally *self, guint32 holder, float amount)
{
  guint least;

  for (guint i = 0; i < self->n_holders; i++)
    if (self->holders[i].holder == holder)
      {
        self->holders[i].amount += amount;
        return;
      }

  if (self->n_holders < MAX_HOLDERS)
    self->holders[self->n_holders++] = (ThrLeader){ holder, amount };
  else if (self->holders[least = find_least (self)].amount < amount)
    self->holders[least] = (ThrLeader){ holder, amount };
}

static inline void
tally_add_interval (Tally *self, const ThrInterval *interval, double length)
{
  self->time[interval->use] += length;
  if (interval->use == THR_USE_BUSY)
    tally_add_holder (self, interval->holder, (float) length);
}

static inline void
tally_add_node (Tally *self, const Node *node, double fraction, double scale)
{
  for (guint use = 0; use < THR_N_USES; use++)
    self->time[use] += node->time[use] * fraction * scale;
  self->n_moves += node->n_moves * fraction;
  for (guint i = 0; i < THR_N_LEADERS && node->leaders[i].amount > 0; i++)
    tally_add_holder (self, node->leaders[i].holder, (float) (node->leaders[i].amount * fraction * scale));
}

static inline void
tally_list_leaders (const Tally *self, ThrLeader *leaders, guint n_leaders)
{
  memset (leaders, 0, n_leaders * sizeof *leaders);
  for (guint i = 0; i < self->n_holders; i++)
    for (guint place = n_leaders; place > 0 && self->holders[i].amount > leaders[place - 1].amount; place--)
      {
        if (place < n_leaders)
          leaders[place] = leaders[place - 1];
        leaders[place - 1] = self->holders[i];
      }
}

/* The tree */

static void
set_node (Node *node, ThrTime start, const Tally *tally)
{
  node->start = start;
  node->n_moves = (float) tally->n_moves;
  for (guint use = 0; use < THR_N_USES; use++)
    node->time[use] = (float) tally->time[use];
  tally_list_leaders (tally, node->leaders, THR_N_LEADERS);
}

static inline guint
get_leaf_size (const ThrIntervals *intervals)
{
  return intervals->is_slow_to_read ? MAX_LEAF_SIZE / 2 : MAX_LEAF_SIZE;
}

/* Returns how many it has. */
static inline guint
read_leaf (const ThrIntervals *intervals, guint32 leaf, ThrInterval *read)
{
  guint size = get_leaf_size (intervals), count = MIN (intervals->length - leaf * size, size);

  intervals->read (intervals, leaf * size, count, read);
  return count;
}

static guint32
count_leaves (const ThrIntervals *intervals)
{
  return thr_count_pieces (intervals->length, get_leaf_size (intervals));
}

static inline void
prefetch_leaf (const ThrIntervals *intervals, guint32 leaf)
{
  guint size = get_leaf_size (intervals);

  if (intervals->prefetch != NULL && leaf < count_leaves (intervals))
    intervals->prefetch (intervals, leaf * size, MIN (intervals->length - leaf * size, size));
}

static void
add_leaves (ThrUsageTree *self, const ThrIntervals *intervals)
{
  Node *leaves = self->levels[0];

  for (guint32 leaf = 0; leaf < self->n_nodes[0]; leaf++)
    {
      ThrInterval read[MAX_LEAF_SIZE];
      guint count = read_leaf (intervals, leaf, read);
      Tally tally;

      prefetch_leaf (intervals, leaf + PREFETCH_LEAVES);
      tally_reset (&tally);
      for (guint i = 0; i < count; i++)
        {
          tally_add_interval (&tally, &read[i], (double) (read[i].end - read[i].start) + INSTANT);
          tally.n_moves += read[i].is_moved;
        }
      set_node (&leaves[leaf], read[0].start, &tally);
      self->end = read[count - 1].end;
    }
}

static void
add_parents (ThrUsageTree *self, guint level)
{
  const Node *children = self->levels[level - 1];
  guint32 n_children = self->n_nodes[level - 1];
  Node *parents = self->levels[level];

  for (guint32 first = 0; first < n_children; first += FAN_OUT)
    {
      Tally tally;

      tally_reset (&tally);
      for (guint32 i = first; i < MIN (first + FAN_OUT, n_children); i++)
        tally_add_node (&tally, &children[i], 1, 1);
      set_node (parents++, children[first].start, &tally);
    }
}

ThrUsageTree *
thr_usage_tree_new (const ThrIntervals *intervals, ThrStore *store)
{
  ThrUsageTree shape = { .n_levels = 1, .n_nodes = { count_leaves (intervals) } };
  gsize n_nodes = shape.n_nodes[0];
  ThrUsageTree *self;

  if (intervals->length < MIN_INTERVALS_FOR_TREE)
    return NULL;

  for (; shape.n_nodes[shape.n_levels - 1] > 1; shape.n_levels++)
    n_nodes += shape.n_nodes[shape.n_levels] = thr_count_pieces (shape.n_nodes[shape.n_levels - 1], FAN_OUT);
  self = thr_store_alloc (store, sizeof *self + n_nodes * sizeof (Node));
  if (self == NULL)
    return NULL;

  *self = shape;
  self->levels[0] = self->nodes;
  add_leaves (self, intervals);
  for (guint level = 1; level < self->n_levels; level++)
    {
      self->levels[level] = self->levels[level - 1] + self->n_nodes[level - 1];
      add_parents (self, level);
    }
  return self;
}

void
thr_usage_tree_free (ThrUsageTree *self)
{
  thr_stored_free (self);
}

/* Walking */

typedef struct
{
  const ThrIntervals *intervals;
  ThrTime from, to;
  double span;
  guint width;
  double max_spread; /* below 0, no node is taken whole */
  ThrUsage *columns;

  /* The column that is being summed up. */
  guint x;
  Tally tally;
} Walk;

/* In columns from the left edge. It divides last, so that a time on an edge comes out exactly. */
static inline double
get_x (const Walk *self, ThrTime time)
{
  return (double) (CLAMP (time, self->from, self->to) - self->from) * self->width / self->span;
}

static inline void
finish_column (Walk *self)
{
  ThrUsage *column = &self->columns[self->x];
  ThrLeader leader;

  for (guint use = 0; use < THR_N_USES; use++)
    column->share[use] = (float) self->tally.time[use];
  column->n_moves = (float) self->tally.n_moves;
  tally_list_leaders (&self->tally, &leader, 1);
  column->holder = leader.holder;
}

/* Notes that the intervals from @first to @last are in the column @x. */
static inline void
enter_column (Walk *self, guint x, guint32 first, guint32 last)
{
  if (x > self->x)
    {
      finish_column (self);
      tally_reset (&self->tally);
      self->x = x;
    }
  self->columns[self->x].first = MIN (self->columns[self->x].first, first);
  self->columns[self->x].last = last;
}

static inline gboolean
is_in_range (const ThrInterval *interval, ThrTime from, ThrTime to)
{
  return interval->start < to && (interval->end > from || interval->start >= from);
}

static inline void
add_interval (Walk *self, const ThrInterval *interval, guint32 index)
{
  double left = get_x (self, interval->start), right = get_x (self, interval->end);
  guint x = MIN ((guint) left, self->width - 1);

  enter_column (self, x, index, index);
  self->tally.n_moves += interval->is_moved && interval->start >= self->from;
  for (;;)
    {
      double length = MIN (right, x + 1.0) - MAX (left, x);

      tally_add_interval (&self->tally, interval, length + INSTANT);
      self->columns[x].is_whole = length == 1;
      if (++x >= right || x == self->width)
        return;
      enter_column (self, x, index, index);
    }
}

static void
add_leaf (Walk *self, guint32 leaf)
{
  ThrInterval read[MAX_LEAF_SIZE];
  guint count = read_leaf (self->intervals, leaf, read);
  guint32 first = leaf * get_leaf_size (self->intervals);
  double scale = self->width / self->span;

  prefetch_leaf (self->intervals, leaf + 1);
  for (guint i = 0; i < count; i++)
    if (is_in_range (&read[i], self->from, self->to))
      {
        ThrTime column_end;

        add_interval (self, &read[i], first + i);

        /* Most of those that follow are inside the same column, and need only be added up. */
        column_end = MIN (self->from + (ThrTime) ((self->x + 0.999) / scale), self->to);
        for (; i + 1 < count && read[i + 1].end < column_end; i++)
          {
            tally_add_interval (&self->tally, &read[i + 1],
                                (double) (read[i + 1].end - read[i + 1].start) * scale + INSTANT);
            self->tally.n_moves += read[i + 1].is_moved;
          }
        self->columns[self->x].last = first + i;
      }
}

/* Returns FALSE, and does nothing, if its children must be looked at. */
static inline gboolean
add_node (Walk *self, guint level, guint32 index, ThrTime end)
{
  const Node *node = &self->intervals->tree->levels[level][index];
  guint64 size = (guint64) get_leaf_size (self->intervals) << level * FAN_OUT_BITS;
  guint32 first = index * size, last = MIN (first + size, self->intervals->length) - 1;
  double left = get_x (self, node->start), right = get_x (self, end);
  double fraction = 1, scale = self->width / self->span;
  guint x = (guint) left;

  if (node->start < self->from || right >= self->width || self->max_spread < 0)
    return FALSE;
  if (right >= x + 1)
    {
      if (right - left > self->max_spread)
        return FALSE;
      fraction = (x + 1 - left) / (right - left);
    }

  enter_column (self, x, first, last);
  tally_add_node (&self->tally, node, fraction, scale);
  if (fraction < 1)
    {
      enter_column (self, x + 1, first, last);
      tally_add_node (&self->tally, node, 1 - fraction, scale);
    }
  return TRUE;
}

/* The nodes of @level from @first on that have one parent. */
static void
visit_siblings (Walk *self, guint level, guint32 first)
{
  const ThrUsageTree *tree = self->intervals->tree;
  const Node *nodes = tree->levels[level];
  guint32 n_nodes = tree->n_nodes[level];

  for (guint32 i = first; i < MIN (first + FAN_OUT, n_nodes) && nodes[i].start < self->to; i++)
    {
      ThrTime end = i + 1 < n_nodes ? nodes[i + 1].start : tree->end;

      if (end < self->from || add_node (self, level, i, end))
        continue;
      if (level == 0)
        add_leaf (self, i);
      else
        visit_siblings (self, level - 1, i * FAN_OUT);
    }
}

static void
walk (Walk *self)
{
  const ThrUsageTree *tree = self->intervals->tree;

  self->span = (double) (self->to - self->from);
  self->x = 0;
  tally_reset (&self->tally);
  for (guint x = 0; x < self->width; x++)
    self->columns[x] = (ThrUsage){ .first = THR_INTERVAL_NONE, .last = THR_INTERVAL_NONE };

  if (tree != NULL)
    visit_siblings (self, tree->n_levels - 1, 0);
  else
    for (guint32 leaf = 0; leaf < count_leaves (self->intervals); leaf++)
      add_leaf (self, leaf);
  finish_column (self);
}

static gboolean
node_starts_before (gconstpointer nodes, guint32 index, gint64 time)
{
  return ((const Node *) nodes)[index].start < time;
}

static guint32
count_leaves_before (const ThrUsageTree *tree, ThrTime time)
{
  return thr_bisect (tree->levels[0], 0, tree->n_nodes[0], time, node_starts_before);
}

void
thr_usage_fill (const ThrIntervals *intervals, ThrTime from, ThrTime to, guint width, ThrUsage *columns)
{
  Walk state = { intervals, from, to, .width = width, .max_spread = MAX_SPREAD, .columns = columns };

  if (intervals->has_stale_sums && intervals->tree != NULL
      && count_leaves_before (intervals->tree, to) - count_leaves_before (intervals->tree, from)
             < MAX_INTERVALS_REREAD / get_leaf_size (intervals))
    state.max_spread = -1;
  walk (&state);
}

static void
fill_piece (gsize piece, guint worker, gpointer data)
{
  const Walk *first = data;

  thr_usage_fill (first->intervals + piece, first->from, first->to, first->width,
                  first->columns + piece * first->width);
}

void
thr_usage_fill_all (const ThrIntervals *sequences,
                    guint n_sequences,
                    ThrTime from,
                    ThrTime to,
                    guint width,
                    ThrUsage *columns)
{
  thr_parallel_for (n_sequences, fill_piece,
                    &(Walk){ sequences, from, to, .width = width, .columns = columns }, NULL, NULL);
}

static int
rank_for_click (const ThrInterval *interval, guint32 leader)
{
  if (interval->use == THR_USE_BUSY)
    return interval->holder == leader ? 4 : 3;
  return interval->use == THR_USE_UNKNOWN ? 2 : interval->use != THR_USE_NONE;
}

static guint32
choose (const ThrIntervals *intervals, const ThrUsage *usage, ThrTime from, ThrTime to)
{
  guint32 chosen = usage->last, last = usage->first + MIN (usage->last - usage->first, MAX_INTERVALS_READ);
  ThrTime longest = 0;
  int best_rank = 0;

  for (guint32 index = usage->first; index <= last && index != THR_INTERVAL_NONE; index++)
    {
      ThrInterval interval = thr_intervals_get (intervals, index);
      ThrTime length = MIN (interval.end, to) - MAX (interval.start, from);
      int rank = rank_for_click (&interval, usage->holder);

      if (rank > best_rank || (rank > 0 && rank == best_rank && length >= longest))
        {
          chosen = index;
          longest = length;
          best_rank = rank;
        }
    }
  return chosen;
}

ThrUsageSummary
thr_usage_summarize (const ThrIntervals *intervals, ThrTime from, ThrTime to)
{
  ThrUsageSummary summary;
  Walk state = { intervals, from, to, .width = 1, .columns = &summary.usage };

  walk (&state);
  /* Nodes know only their own leaders, whose shares may therefore fall short. */
  if (summary.usage.last - summary.usage.first < MAX_INTERVALS_READ)
    {
      state.max_spread = -1;
      walk (&state);
    }
  tally_list_leaders (&state.tally, summary.leaders, THR_N_LEADERS);
  summary.chosen = choose (intervals, &summary.usage, from, to);
  return summary;
}
