/* Lays a tree out row by row. */

#include "core/query/flame/layout.h"

#include "core/base/compare.h"

static ThrFlameBox *
get_box (const ThrFlameLayout *self, guint index)
{
  return &g_array_index (self->boxes, ThrFlameBox, index);
}

static void
add_whole_row (ThrFlameLayout *self, ThrNodeId node, double width)
{
  ThrFlameBox box = { node, self->n_rows++, 0, width };

  g_array_append_val (self->boxes, box);
  self->n_visited++;
}

/* Children come from the heaviest down, so the first that is too narrow is the last to look at. */
static void
add_children (ThrFlameLayout *self,
              const ThrCallTree *tree,
              ThrFlameBox parent,
              double scale,
              double min_width)
{
  for (ThrNodeId child = tree->nodes[parent.node].first_child; child != THR_NODE_NONE;
       child = tree->nodes[child].next_sibling)
    {
      ThrFlameBox box = { child, parent.row + 1, parent.x + tree->offsets[child] * scale,
                          thr_weight_to_double (tree->weights[child].total) * scale };

      self->n_visited++;
      if (box.width < min_width)
        return;
      g_array_append_val (self->boxes, box);
    }
}

static int
compare_places (gconstpointer a, gconstpointer b, gpointer data)
{
  return THR_COMPARE (((const ThrFlameBox *) a)->x, ((const ThrFlameBox *) b)->x);
}

ThrFlameLayout *
thr_flame_layout_new (const ThrCallTree *tree, ThrNodeId focus, double width, double min_width)
{
  ThrFlameLayout *self = g_new0 (ThrFlameLayout, 1);
  g_autoptr (GArray) path = thr_call_tree_get_path (tree, focus);
  double total = thr_weight_to_double (tree->weights[focus].total);
  double scale = total > 0 ? width / total : 0;

  self->boxes = g_array_new (FALSE, FALSE, sizeof (ThrFlameBox));
  add_whole_row (self, THR_NODE_ROOT, width);
  for (guint i = 0; i < path->len; i++)
    add_whole_row (self, g_array_index (path, ThrNodeId, i), width);

  for (guint start = self->boxes->len - 1;; self->n_rows++)
    {
      guint end = self->boxes->len;

      for (guint i = start; i < end; i++)
        add_children (self, tree, *get_box (self, i), scale, min_width);
      if (self->boxes->len == end)
        return self;

      thr_sort_stable (get_box (self, end), self->boxes->len - end, sizeof (ThrFlameBox), compare_places,
                       NULL);
      start = end;
    }
}

void
thr_flame_layout_free (ThrFlameLayout *self)
{
  g_array_unref (self->boxes);
  g_free (self);
}

guint
thr_flame_layout_seek (const ThrFlameLayout *self, guint32 row, double x)
{
  guint low = 0, high = self->boxes->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;
      const ThrFlameBox *box = get_box (self, middle);

      if (box->row < row || (box->row == row && box->x + box->width <= x))
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

const ThrFlameBox *
thr_flame_layout_find (const ThrFlameLayout *self, guint32 row, double x)
{
  guint index = thr_flame_layout_seek (self, row, x);

  if (index < self->boxes->len && get_box (self, index)->row == row && get_box (self, index)->x <= x)
    return get_box (self, index);
  return NULL;
}

const ThrFlameBox *
thr_flame_layout_find_node (const ThrFlameLayout *self, ThrNodeId node)
{
  for (guint i = 0; i < self->boxes->len; i++)
    if (get_box (self, i)->node == node)
      return get_box (self, i);
  return NULL;
}
