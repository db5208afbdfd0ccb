/* Orders siblings twice. By name, they get places that do not depend on the order of the
 * input. By weight, a walk can stop at the first that is too narrow to see. */

#include "core/model/call-tree-order.h"

#include "core/base/compare.h"

#define NODES_PER_CHECK 65536

static int
compare_names (gconstpointer a, gconstpointer b, gpointer tree)
{
  const ThrCallFrame *first = thr_call_tree_get_frame (tree, *(const ThrNodeId *) a);
  const ThrCallFrame *second = thr_call_tree_get_frame (tree, *(const ThrNodeId *) b);
  int order = thr_frame_names_compare (first->name, second->name);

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

gboolean
thr_call_tree_order (ThrCallTree *self, GCancellable *cancellable, GError **error)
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
