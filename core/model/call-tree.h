/* Stacks, merged into one tree of interned frames.
 *
 * One thread adds stacks, in any order, and then finishes the tree. From then on it never
 * changes, and its members are there to be read. A parent's id is lower than its children's,
 * so a loop over the ids goes from the root down, and nothing needs to recurse. */

#pragma once

#include "core/base/memory.h"
#include "core/base/storage.h"
#include "core/base/string-pool.h"
#include "core/base/text.h"

#include <gio/gio.h>

/* The weight of a stack: a decimal with 25 digits before its point and 12 after, so that
 * fractions and 64-bit counts add up exactly, and in any order. */

#define THR_WEIGHT_MILLION G_GUINT64_CONSTANT (1000000)
#define THR_WEIGHT_ONE G_GUINT64_CONSTANT (1000000000000)
#define THR_WEIGHT_REST_LIMIT (THR_WEIGHT_MILLION * THR_WEIGHT_ONE)

/* All zeros is a weight of 0. */
typedef struct
{
  guint64 millions;
  guint64 rest; /* what is left below a million, times THR_WEIGHT_ONE */
} ThrWeight;

static inline ThrWeight
thr_weight_from_count (guint64 count)
{
  return (ThrWeight){ count / THR_WEIGHT_MILLION, count % THR_WEIGHT_MILLION * THR_WEIGHT_ONE };
}

static inline gboolean
thr_weight_is_zero (ThrWeight self)
{
  return (self.millions | self.rest) == 0;
}

/* If the sum does not fit, it stays at the largest weight and returns FALSE. */
static inline gboolean
thr_weight_add (ThrWeight *self, ThrWeight other)
{
  guint64 rest = self->rest + other.rest;
  guint64 carry = rest >= THR_WEIGHT_REST_LIMIT;

  self->rest = rest - carry * THR_WEIGHT_REST_LIMIT;
  if (G_LIKELY (g_uint64_checked_add (&self->millions, self->millions, other.millions)
                && g_uint64_checked_add (&self->millions, self->millions, carry)))
    return TRUE;

  *self = (ThrWeight){ G_MAXUINT64, THR_WEIGHT_REST_LIMIT - 1 };
  return FALSE;
}

static inline double
thr_weight_to_double (ThrWeight self)
{
  return (double) self.millions * THR_WEIGHT_MILLION + (double) self.rest / THR_WEIGHT_ONE;
}

/* @part as a fraction of @whole; 0 if that is 0. */
double thr_weight_get_share (ThrWeight part, ThrWeight whole);

/* -1, 0 or 1. */
int thr_weight_compare (ThrWeight a, ThrWeight b);

/* Accepts only digits, perhaps with a point and more digits and then an exponent such as "e+06",
 * that fit. Decimals after the twelfth are rounded. */
gboolean thr_weight_parse (ThrText text, ThrWeight *weight);

/* Exactly, and with no more decimals than it has: "5", "0.25". */
void thr_weight_append (ThrWeight self, GString *string);

typedef guint32 ThrFrameId;
typedef guint32 ThrNodeId;

#define THR_NODE_ROOT 0
#define THR_NODE_NONE G_MAXUINT32

typedef enum
{
  THR_FRAME_USER,
  THR_FRAME_KERNEL,
  THR_FRAME_TASK, /* not a function, but the name of whoever called the first */
  THR_FRAME_ROOT,
  THR_N_FRAME_KINDS
} ThrFrameKind;

typedef struct
{
  ThrText name; /* as it was written, so not printable; NUL-terminated */
  ThrFrameKind kind;
  ThrText label; /* likewise, for people: demangled */
} ThrCallFrame;

/* In a finished tree, children are linked from the heaviest to the lightest. */
typedef struct
{
  ThrFrameId frame;
  ThrNodeId parent;
  ThrNodeId first_child;
  ThrNodeId next_sibling;
} ThrNode;

typedef struct
{
  ThrWeight self;  /* of the stacks that end here */
  ThrWeight total; /* of those that end here or pass through */
} ThrNodeWeights;

typedef struct _ThrCallTree ThrCallTree;

struct _ThrCallTree
{
  GArray *frames; /* ThrCallFrame by ThrFrameId; the first is the root's, and has no name */

  /* By ThrNodeId. */
  guint32 n_nodes;
  ThrNode *nodes;
  ThrNodeWeights *weights;
  ThrNodeWeights *baseline; /* what a differential tree is compared with; else NULL */
  double *offsets;          /* the weight of the siblings whose names sort before the node's */

  /* Storage for the members above. */
  ThrStringPool *names;
  ThrRegion node_memory, weight_memory, baseline_memory, offset_memory;

  /* Only while it is being built. */
  struct _ThrCallTreeIndex *index;
};

ThrCallTree *thr_call_tree_new (gboolean is_differential);
ThrCallTree *thr_call_tree_ref (ThrCallTree *self);
void thr_call_tree_unref (ThrCallTree *self);

/* Frames are the same if their kinds are, and their names but for white space at either end. */
ThrFrameId thr_call_tree_intern (ThrCallTree *self, ThrText name, ThrFrameKind kind);

/* The child of @parent for @frame, which is made if need be. If memory runs out this
 * returns @parent, and thr_call_tree_finish() fails. */
ThrNodeId thr_call_tree_descend (ThrCallTree *self, ThrNodeId parent, ThrFrameId frame);

/* Adds a stack that ends at @node. */
static inline void
thr_call_tree_add_weight (ThrCallTree *self, ThrNodeId node, ThrWeight weight)
{
  thr_weight_add (&self->weights[node].self, weight);
}

/* Whether more stacks are in vain, since thr_call_tree_finish() will fail. */
gboolean thr_call_tree_has_failed (const ThrCallTree *self);

/* Call it before taking @size bytes for something that grows with the tree. If they are not
 * there, it returns FALSE and the tree has failed. */
gboolean thr_call_tree_reserve (ThrCallTree *self, guint64 size);

/* Works out totals, offsets and the order of children. */
gboolean thr_call_tree_finish (ThrCallTree *self, GCancellable *cancellable, GError **error);

/* The rest are for finished trees. */

/* A finished tree of the same stacks, each read from its other end. Frames keep their ids. */
ThrCallTree *thr_call_tree_reverse (const ThrCallTree *self, GCancellable *cancellable, GError **error);

static inline const ThrCallFrame *
thr_call_tree_get_frame (const ThrCallTree *self, ThrNodeId node)
{
  return &g_array_index (self->frames, ThrCallFrame, self->nodes[node].frame);
}

static inline ThrWeight
thr_call_tree_get_total (const ThrCallTree *self)
{
  return self->weights[THR_NODE_ROOT].total;
}

/* The nodes from the root's child down to @node, as ThrNodeId. */
GArray *thr_call_tree_get_path (const ThrCallTree *self, ThrNodeId node);

/* The node with the same path as @node has in @other, or with as much of it as has any weight. */
ThrNodeId thr_call_tree_find_counterpart (const ThrCallTree *self, const ThrCallTree *other, ThrNodeId node);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrCallTree, thr_call_tree_unref)
