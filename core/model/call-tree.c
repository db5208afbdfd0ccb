/* Builds and reverses call trees. */

#include "core/model/call-tree.h"

#include "core/base/demangle.h"
#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/base/order.h"
#include "core/base/shared.h"

#include <glib/gi18n.h>

/* Compares, reads and writes weights. */

#define N_MILLION_DIGITS 6
#define N_DECIMALS 12
#define MAX_EXPONENT_DIGITS 3

double
thr_weight_get_share (ThrWeight part, ThrWeight whole)
{
  return thr_weight_is_zero (whole) ? 0 : thr_weight_to_double (part) / thr_weight_to_double (whole);
}

int
thr_weight_compare (ThrWeight a, ThrWeight b)
{
  return a.millions != b.millions ? THR_COMPARE (a.millions, b.millions) : THR_COMPARE (a.rest, b.rest);
}

/* Removes the digits at the start of @rest, and returns them. */
static ThrText
take_digits (ThrText *rest)
{
  ThrText digits = { rest->data, 0 };

  while (digits.length < rest->length && g_ascii_isdigit (digits.data[digits.length]))
    digits.length++;
  *rest = thr_text_skip (*rest, digits.length);
  return digits;
}

static gboolean
take_letter (ThrText *rest, char letter)
{
  if (rest->length == 0 || g_ascii_tolower (rest->data[0]) != letter)
    return FALSE;

  *rest = thr_text_skip (*rest, 1);
  return TRUE;
}

/* @text is all that follows the digits. */
static gboolean
parse_exponent (ThrText text, gssize *exponent)
{
  gboolean is_negative;
  guint64 size;

  if (!take_letter (&text, 'e'))
    return FALSE;

  is_negative = take_letter (&text, '-');
  if (!is_negative)
    take_letter (&text, '+');
  if (text.length > MAX_EXPONENT_DIGITS || !thr_text_to_unsigned (text, &size))
    return FALSE;

  *exponent = is_negative ? -(gssize) size : (gssize) size;
  return TRUE;
}

/* Counts from the first of @whole through @decimals. There are zeros on both sides. */
static guint
get_digit (ThrText whole, ThrText decimals, gssize index)
{
  if (index < 0 || (gsize) index >= whole.length + decimals.length)
    return 0;
  return ((gsize) index < whole.length ? whole.data[index] : decimals.data[index - whole.length]) - '0';
}

gboolean
thr_weight_parse (ThrText text, ThrWeight *weight)
{
  ThrText whole = take_digits (&text);
  ThrText decimals = take_letter (&text, '.') ? take_digits (&text) : THR_TEXT ("");
  gssize exponent = 0;
  gssize point, end, index;

  if (whole.length == 0 || (text.length > 0 && !parse_exponent (text, &exponent)))
    return FALSE;

  *weight = (ThrWeight){ 0 };
  point = (gssize) whole.length + exponent;
  for (index = 0; index < point - N_MILLION_DIGITS; index++)
    if (!g_uint64_checked_mul (&weight->millions, weight->millions, 10)
        || !g_uint64_checked_add (&weight->millions, weight->millions, get_digit (whole, decimals, index)))
      return FALSE;

  end = point + (decimals.length == 0 && exponent >= 0 ? 0 : N_DECIMALS);
  for (; index < end; index++)
    weight->rest = 10 * weight->rest + get_digit (whole, decimals, index);
  if (end == point)
    weight->rest *= THR_WEIGHT_ONE;
  return thr_weight_add (weight, (ThrWeight){ 0, get_digit (whole, decimals, point + N_DECIMALS) >= 5 });
}

void
thr_weight_append (ThrWeight self, GString *string)
{
  guint64 decimals = self.rest % THR_WEIGHT_ONE;
  guint n_decimals = N_DECIMALS;

  if (self.millions > 0)
    thr_string_append_unsigned (string, self.millions);
  thr_string_append_padded (string, self.rest / THR_WEIGHT_ONE, self.millions > 0 ? N_MILLION_DIGITS : 1,
                            '0');
  if (decimals == 0)
    return;

  for (; decimals % 10 == 0; n_decimals--)
    decimals /= 10;
  g_string_append_c (string, '.');
  thr_string_append_padded (string, decimals, n_decimals, '0');
}

#define MAX_NODES ((guint32) 1 << 27)
#define FIRST_CAPACITY 1024
#define BYTES_PER_NODE 96

/* Beside its name: its places in the tables here, and in a list of functions. */
#define BYTES_PER_FRAME 256

/* Most nodes have one child, which lies beside them in memory and is found through
 * `first_child`. Only later children are hashed. */
typedef struct
{
  ThrNodeId parent;
  ThrFrameId frame;
  ThrNodeId child; /* THR_NODE_ROOT in an empty slot */
} Slot;

typedef struct _ThrCallTreeIndex
{
  GArray *frames_by_name; /* THR_N_FRAME_KINDS ids a name: one above the ThrFrameId, or 0 */
  ThrRegion slots;
  gsize n_slots; /* a power of two */
  gsize n_used_slots;
  guint32 node_capacity;
  gboolean is_differential;
  ThrMemoryMeter meter;
  GError *error;
} Index;

static void
index_free (Index *self)
{
  g_array_unref (self->frames_by_name);
  thr_region_clear (&self->slots);
  g_clear_error (&self->error);
  g_free (self);
}

static Slot *
find_slot (Slot *slots, gsize n_slots, ThrNodeId parent, ThrFrameId frame)
{
  for (gsize i = thr_hash_number ((guint64) parent << 32 | frame);; i++)
    {
      Slot *slot = &slots[i & (n_slots - 1)];

      if (slot->child == THR_NODE_ROOT || (slot->parent == parent && slot->frame == frame))
        return slot;
    }
}

static gboolean
grow_slots (Index *self)
{
  gsize n_slots = MAX (2 * self->n_slots, FIRST_CAPACITY);
  const Slot *old = self->slots.data;
  ThrRegion slots = { 0 };

  if (self->error != NULL || !thr_region_reserve (&slots, n_slots * sizeof (Slot), &self->error))
    return FALSE;

  for (gsize i = 0; i < self->n_slots; i++)
    if (old[i].child != THR_NODE_ROOT)
      *find_slot (slots.data, n_slots, old[i].parent, old[i].frame) = old[i];

  thr_region_clear (&self->slots);
  self->slots = slots;
  self->n_slots = n_slots;
  return TRUE;
}

static gboolean
reserve_nodes (ThrCallTree *self, gsize capacity, GError **error)
{
  if (capacity > MAX_NODES)
    return thr_fail (error, THR_ERROR_LIMIT, _ ("The stacks make a tree of more than %u frames"), MAX_NODES);

  return thr_memory_check ((guint64) (capacity - self->n_nodes) * BYTES_PER_NODE, error)
         && thr_region_reserve (&self->node_memory, capacity * sizeof (ThrNode), error)
         && thr_region_reserve (&self->weight_memory, capacity * sizeof (ThrNodeWeights), error)
         && (!self->index->is_differential
             || thr_region_reserve (&self->baseline_memory, capacity * sizeof (ThrNodeWeights), error));
}

static gboolean
grow_nodes (ThrCallTree *self)
{
  Index *index = self->index;
  guint32 capacity = MAX (2 * index->node_capacity, FIRST_CAPACITY);

  if (index->error == NULL && reserve_nodes (self, capacity, &index->error))
    index->node_capacity = capacity;

  /* Even a failure may have moved some of them. */
  self->nodes = self->node_memory.data;
  self->weights = self->weight_memory.data;
  self->baseline = self->baseline_memory.data;
  return index->error == NULL;
}

ThrCallTree *
thr_call_tree_new (gboolean is_differential)
{
  ThrCallTree *self = g_atomic_rc_box_new0 (ThrCallTree);

  self->frames = g_array_new (FALSE, FALSE, sizeof (ThrCallFrame));
  self->names = thr_string_pool_new ();
  self->index = g_new0 (Index, 1);
  self->index->frames_by_name = g_array_new (FALSE, TRUE, sizeof (guint32));
  self->index->is_differential = is_differential;

  /* As with g_malloc(), there is no going on without the first few pages. */
  if (!grow_nodes (self))
    g_error ("%s", self->index->error->message);

  self->nodes[self->n_nodes++] = (ThrNode){ thr_call_tree_intern (self, THR_TEXT (""), THR_FRAME_ROOT),
                                            THR_NODE_NONE, THR_NODE_NONE, THR_NODE_NONE };
  return self;
}

static void
clear (gpointer data)
{
  ThrCallTree *self = data;

  g_clear_pointer (&self->index, index_free);
  g_array_unref (self->frames);
  thr_string_pool_unref (self->names);
  thr_region_clear (&self->node_memory);
  thr_region_clear (&self->weight_memory);
  thr_region_clear (&self->baseline_memory);
  thr_region_clear (&self->offset_memory);
}

THR_DEFINE_SHARED (ThrCallTree, thr_call_tree, clear)

/* Orders two names by their bytes, as memcmp() does. */
static int
frame_names_compare (ThrText a, ThrText b)
{
  int order = memcmp (a.data, b.data, MIN (a.length, b.length));

  return order != 0 ? order : THR_COMPARE (a.length, b.length);
}

gboolean
thr_call_tree_reserve (ThrCallTree *self, guint64 size)
{
  return self->index->error == NULL && thr_memory_meter_add (&self->index->meter, size, &self->index->error);
}

static ThrText
find_label (ThrCallTree *self, ThrText name)
{
  g_autofree char *plain = thr_demangle (name);

  if (plain == NULL || !thr_call_tree_reserve (self, strlen (plain)))
    return name;
  return thr_string_pool_get (self->names,
                              thr_string_pool_intern (self->names, thr_text_from_string (plain)));
}

ThrFrameId
thr_call_tree_intern (ThrCallTree *self, ThrText name, ThrFrameKind kind)
{
  GArray *by_name = self->index->frames_by_name;
  guint32 name_id;
  guint32 *known;

  /* Any frame will do for a tree that cannot be finished. */
  if (G_UNLIKELY (thr_call_tree_has_failed (self)))
    return 0;

  name_id = thr_string_pool_intern (self->names, thr_text_trim (name));
  if (name_id * THR_N_FRAME_KINDS >= by_name->len)
    g_array_set_size (by_name, (name_id + 1) * THR_N_FRAME_KINDS);

  known = &g_array_index (by_name, guint32, name_id * THR_N_FRAME_KINDS + kind);
  if (*known == 0)
    {
      ThrCallFrame frame = { thr_string_pool_get (self->names, name_id), kind };

      frame.label = find_label (self, frame.name);
      thr_call_tree_reserve (self, BYTES_PER_FRAME + name.length);
      g_array_append_val (self->frames, frame);
      *known = self->frames->len;
    }
  return *known - 1;
}

/* Returns THR_NODE_NONE if there is no room. */
static ThrNodeId
add_node (ThrCallTree *self, ThrNodeId parent, ThrFrameId frame)
{
  ThrNodeId first, *link;

  if (G_UNLIKELY (self->n_nodes == self->index->node_capacity) && !grow_nodes (self))
    return THR_NODE_NONE;

  first = self->nodes[parent].first_child;
  link = first == THR_NODE_NONE ? &self->nodes[parent].first_child : &self->nodes[first].next_sibling;
  self->nodes[self->n_nodes] = (ThrNode){ frame, parent, THR_NODE_NONE, *link };
  *link = self->n_nodes;
  return self->n_nodes++;
}

static ThrNodeId
find_or_add_later_child (ThrCallTree *self, ThrNodeId parent, ThrFrameId frame)
{
  Index *index = self->index;
  ThrNodeId child;
  Slot *slot;

  if (G_UNLIKELY (2 * index->n_used_slots >= index->n_slots) && !grow_slots (index))
    return THR_NODE_NONE;

  slot = find_slot (index->slots.data, index->n_slots, parent, frame);
  if (slot->child != THR_NODE_ROOT)
    return slot->child;

  child = add_node (self, parent, frame);
  if (child != THR_NODE_NONE)
    {
      *slot = (Slot){ parent, frame, child };
      index->n_used_slots++;
    }
  return child;
}

ThrNodeId
thr_call_tree_descend (ThrCallTree *self, ThrNodeId parent, ThrFrameId frame)
{
  ThrNodeId child = self->nodes[parent].first_child;

  if (child == THR_NODE_NONE)
    child = add_node (self, parent, frame);
  else if (self->nodes[child].frame != frame)
    child = find_or_add_later_child (self, parent, frame);
  return child != THR_NODE_NONE ? child : parent;
}

gboolean
thr_call_tree_has_failed (const ThrCallTree *self)
{
  return self->index->error != NULL;
}

static void
add_up (const ThrCallTree *self, ThrNodeWeights *weights)
{
  for (ThrNodeId node = self->n_nodes; node-- > 0;)
    {
      thr_weight_add (&weights[node].total, weights[node].self);
      if (node != THR_NODE_ROOT)
        thr_weight_add (&weights[self->nodes[node].parent].total, weights[node].total);
    }
}

static gboolean call_tree_order (ThrCallTree *self, GCancellable *cancellable, GError **error);

gboolean
thr_call_tree_finish (ThrCallTree *self, GCancellable *cancellable, GError **error)
{
  if (thr_call_tree_has_failed (self))
    {
      g_propagate_error (error, g_error_copy (self->index->error));
      return FALSE;
    }

  g_clear_pointer (&self->index, index_free);
  if (!thr_region_reserve (&self->offset_memory, self->n_nodes * sizeof (double), error))
    return FALSE;

  self->offsets = self->offset_memory.data;
  add_up (self, self->weights);
  if (self->baseline != NULL)
    add_up (self, self->baseline);
  return call_tree_order (self, cancellable, error);
}

/* Reading each stack from its leaf would take the square of their depth, even where the result is small, as
 * for slices that never end. So the reversed tree has a landmark at every so many levels, which is found by a
 * fingerprint of the path to it, and a stack is read only from its deepest landmark on. */
#define LANDMARK_STEP 32

/* Two polynomial hashes, of 31 bits each, with bases that no file can know. */
#define MODULUS G_GUINT64_CONSTANT (0x7fffffff)
#define N_HASHES 2

/* One level of the path to a node. */
typedef struct
{
  ThrFrameId frame;
  guint32 hashes[N_HASHES]; /* of the frames up to here */
  guint32 powers[N_HASHES]; /* of the bases, to this level */
} Level;

typedef struct
{
  ThrCallTree *tree;
  GArray *path; /* Level, from the root */
  guint32 bases[N_HASHES];
  GHashTable *landmarks; /* a set of Landmark */
} Reversal;

typedef struct
{
  guint64 fingerprint; /* first, so that the struct is its own key */
  ThrNodeId node;
} Landmark;

static void
push_level (Reversal *self, ThrFrameId frame)
{
  Level level = g_array_index (self->path, Level, self->path->len - 1);

  level.frame = frame;
  for (guint i = 0; i < N_HASHES; i++)
    {
      level.hashes[i] = ((guint64) level.hashes[i] * self->bases[i] + frame + 1) % MODULUS;
      level.powers[i] = (guint64) level.powers[i] * self->bases[i] % MODULUS;
    }
  g_array_append_val (self->path, level);
}

/* Of the last @length frames of the path. */
static guint64
get_fingerprint (const Reversal *self, guint length)
{
  const Level *levels = (gconstpointer) self->path->data, *last = &levels[self->path->len - 1];
  guint64 fingerprint = 0;

  for (guint i = 0; i < N_HASHES; i++)
    fingerprint = fingerprint << 32
                  | (last->hashes[i] + MODULUS
                     - (guint64) (last - length)->hashes[i] * levels[length].powers[i] % MODULUS)
                        % MODULUS;
  return fingerprint;
}

static const Landmark *
find_landmark (const Reversal *self, guint32 number)
{
  return g_hash_table_lookup (self->landmarks, &(guint64){ get_fingerprint (self, number * LANDMARK_STEP) });
}

static gboolean
has_landmark (gconstpointer reversal, guint32 number, gint64 unused)
{
  return find_landmark (reversal, number) != NULL;
}

static void
add_reversed_stack (Reversal *self, const ThrCallTree *other, ThrNodeId leaf)
{
  ThrWeight baseline = other->baseline != NULL ? other->baseline[leaf].self : (ThrWeight){ 0 };
  guint depth = self->path->len - 1, n_known;
  ThrNodeId node;

  if (thr_weight_is_zero (other->weights[leaf].self) && thr_weight_is_zero (baseline))
    return;

  n_known = thr_bisect (self, 1, depth / LANDMARK_STEP + 1, 0, has_landmark) - 1;
  node = n_known > 0 ? find_landmark (self, n_known)->node : THR_NODE_ROOT;
  for (guint length = n_known * LANDMARK_STEP + 1; length <= depth; length++)
    {
      node = thr_call_tree_descend (self->tree, node,
                                    g_array_index (self->path, Level, depth + 1 - length).frame);
      if (length % LANDMARK_STEP == 0 && thr_call_tree_reserve (self->tree, 4 * sizeof (Landmark)))
        g_hash_table_add (self->landmarks,
                          g_memdup2 (&(Landmark){ get_fingerprint (self, length), node }, sizeof (Landmark)));
    }

  thr_call_tree_add_weight (self->tree, node, other->weights[leaf].self);
  if (self->tree->baseline != NULL)
    thr_weight_add (&self->tree->baseline[node].self, baseline);
}

static void
add_reversed_stacks (ThrCallTree *tree, const ThrCallTree *other, GCancellable *cancellable)
{
  g_autoptr (GArray) path = g_array_new (FALSE, FALSE, sizeof (Level));
  g_autoptr (GHashTable) landmarks = g_hash_table_new_full (thr_int64_hash, g_int64_equal, g_free, NULL);
  Reversal self = { tree,
                    path,
                    { thr_hash_number (1) % (MODULUS - 2) + 2, thr_hash_number (2) % (MODULUS - 2) + 2 },
                    landmarks };
  guint64 n_visited = 0;

  g_array_append_vals (path, &(Level){ .powers = { 1, 1 } }, 1);
  for (ThrNodeId node = THR_NODE_ROOT;
       !thr_call_tree_has_failed (tree)
       && !(n_visited++ % 64 == 0 && g_cancellable_is_cancelled (cancellable));)
    {
      ThrNodeId next = other->nodes[node].first_child;

      add_reversed_stack (&self, other, node);
      /* From a leaf, climb until there is a sibling to go on with. */
      for (; next == THR_NODE_NONE && node != THR_NODE_ROOT; node = other->nodes[node].parent)
        {
          g_array_set_size (path, path->len - 1);
          next = other->nodes[node].next_sibling;
        }
      if (next == THR_NODE_NONE)
        return;
      node = next;
      push_level (&self, other->nodes[node].frame);
    }
}

ThrCallTree *
thr_call_tree_reverse (const ThrCallTree *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrCallTree) reversed = thr_call_tree_new (self->baseline != NULL);

  for (ThrFrameId id = 0; id < self->frames->len; id++)
    {
      const ThrCallFrame *frame = &g_array_index (self->frames, ThrCallFrame, id);

      thr_call_tree_intern (reversed, frame->name, frame->kind);
    }

  add_reversed_stacks (reversed, self, cancellable);
  return thr_call_tree_finish (reversed, cancellable, error) ? g_steal_pointer (&reversed) : NULL;
}

GArray *
thr_call_tree_get_path (const ThrCallTree *self, ThrNodeId node)
{
  GArray *path = g_array_new (FALSE, FALSE, sizeof (ThrNodeId));
  guint depth = 0;

  for (ThrNodeId step = node; step != THR_NODE_ROOT; step = self->nodes[step].parent)
    depth++;

  g_array_set_size (path, depth);
  for (ThrNodeId step = node; step != THR_NODE_ROOT; step = self->nodes[step].parent)
    g_array_index (path, ThrNodeId, --depth) = step;
  return path;
}

static ThrNodeId
find_child (const ThrCallTree *self, ThrNodeId parent, const ThrCallFrame *wanted)
{
  for (ThrNodeId child = self->nodes[parent].first_child;
       child != THR_NODE_NONE && !thr_weight_is_zero (self->weights[child].total);
       child = self->nodes[child].next_sibling)
    {
      const ThrCallFrame *frame = thr_call_tree_get_frame (self, child);

      if (frame->kind == wanted->kind && thr_text_equal (frame->name, wanted->name))
        return child;
    }
  return THR_NODE_NONE;
}

ThrNodeId
thr_call_tree_find_counterpart (const ThrCallTree *self, const ThrCallTree *other, ThrNodeId node)
{
  g_autoptr (GArray) path = thr_call_tree_get_path (other, node);
  ThrNodeId found = THR_NODE_ROOT;

  for (guint i = 0; i < path->len; i++)
    {
      ThrNodeId child =
          find_child (self, found, thr_call_tree_get_frame (other, g_array_index (path, ThrNodeId, i)));

      if (child == THR_NODE_NONE)
        break;
      found = child;
    }
  return found;
}

/* The last step in building a call tree. */

#define NODES_PER_CHECK 65536

static int
compare_names (gconstpointer a, gconstpointer b, gpointer tree)
{
  const ThrCallFrame *first = thr_call_tree_get_frame (tree, *(const ThrNodeId *) a);
  const ThrCallFrame *second = thr_call_tree_get_frame (tree, *(const ThrNodeId *) b);
  int order = frame_names_compare (first->name, second->name);

  return order != 0 ? order : THR_COMPARE (first->kind, second->kind);
}

static int
compare_weights (gconstpointer a, gconstpointer b, gpointer data)
{
  const ThrCallTree *tree = data;

  return thr_weight_compare (tree->weights[*(const ThrNodeId *) a].total,
                             tree->weights[*(const ThrNodeId *) b].total);
}

static void
order_children (ThrCallTree *self, ThrNodeId parent, GArray *children)
{
  double offset = 0;

  g_array_set_size (children, 0);
  for (ThrNodeId child = self->nodes[parent].first_child; child != THR_NODE_NONE;
       child = self->nodes[child].next_sibling)
    g_array_append_val (children, child);

  g_array_sort_with_data (children, compare_names, self);
  for (guint i = 0; i < children->len; i++)
    {
      ThrNodeId child = g_array_index (children, ThrNodeId, i);

      self->offsets[child] = offset;
      offset += thr_weight_to_double (self->weights[child].total);
    }

  g_array_sort_with_data (children, compare_weights, self);
  self->nodes[parent].first_child = THR_NODE_NONE;
  for (guint i = 0; i < children->len; i++)
    {
      ThrNodeId child = g_array_index (children, ThrNodeId, i);

      self->nodes[child].next_sibling = self->nodes[parent].first_child;
      self->nodes[parent].first_child = child;
    }
}

/* Sets each node's offset, and links children by weight. The totals are known. */
static gboolean
call_tree_order (ThrCallTree *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) children = g_array_new (FALSE, FALSE, sizeof (ThrNodeId));

  for (ThrNodeId node = 0; node < self->n_nodes; node++)
    {
      ThrNodeId child = self->nodes[node].first_child;

      if (node % NODES_PER_CHECK == 0 && g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      if (child != THR_NODE_NONE && self->nodes[child].next_sibling != THR_NODE_NONE)
        order_children (self, node, children);
    }
  return TRUE;
}
