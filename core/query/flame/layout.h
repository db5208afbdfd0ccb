/* Where the frames of a flame graph go. It costs only those that are wide enough to see,
 * however large the tree is. */

#pragma once

#include "core/model/call-tree.h"

typedef struct
{
  ThrNodeId node;
  guint32 row; /* the root's is 0 */
  double x, width;
} ThrFlameBox;

typedef struct
{
  GArray *boxes;   /* ThrFlameBox, ordered by row and x */
  guint32 n_rows;  /* at least 1 */
  gsize n_visited; /* how many nodes were looked at */
} ThrFlameLayout;

/* @focus and those below it fill @width. Frames narrower than @min_width, which is above 0,
 * are left out. */
ThrFlameLayout *
thr_flame_layout_new (const ThrCallTree *tree, ThrNodeId focus, double width, double min_width);
void thr_flame_layout_free (ThrFlameLayout *self);

/* The position in `boxes` of the first in @row or a later one that ends after @x. */
guint thr_flame_layout_seek (const ThrFlameLayout *self, guint32 row, double x);

/* The box of @row that covers @x, or NULL. */
const ThrFlameBox *thr_flame_layout_find (const ThrFlameLayout *self, guint32 row, double x);

/* NULL if @node is not laid out. */
const ThrFlameBox *thr_flame_layout_find_node (const ThrFlameLayout *self, ThrNodeId node);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrFlameLayout, thr_flame_layout_free)
