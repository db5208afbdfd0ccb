/* Adds up functions in one walk of the tree. */

#include "core/query/flame/functions.h"

static void
add_node (const ThrCallTree *tree, ThrNodeId node, gboolean is_outermost, ThrFlameFunction *function)
{
  thr_weight_add (&function->self, tree->weights[node].self);
  if (is_outermost)
    thr_weight_add (&function->total, tree->weights[node].total);
  if (is_outermost && tree->baseline != NULL)
    thr_weight_add (&function->baseline_total, tree->baseline[node].total);
}

static void
add_nodes (const ThrCallTree *tree, ThrFlameFunction *by_frame)
{
  g_autofree guint32 *times_on_path = g_new0 (guint32, tree->frames->len);
  const ThrNode *nodes = tree->nodes;

  for (ThrNodeId node = THR_NODE_ROOT; node != THR_NODE_NONE;)
    {
      ThrNodeId next = nodes[node].first_child;

      add_node (tree, node, times_on_path[nodes[node].frame]++ == 0, &by_frame[nodes[node].frame]);

      /* From a leaf, climb until there is a sibling to go on with. */
      for (; next == THR_NODE_NONE && node != THR_NODE_NONE; node = nodes[node].parent)
        {
          times_on_path[nodes[node].frame]--;
          next = nodes[node].next_sibling;
        }
      node = next;
    }
}

GArray *
thr_flame_list_functions (const ThrCallTree *tree)
{
  g_autofree ThrFlameFunction *by_frame = g_new0 (ThrFlameFunction, tree->frames->len);
  GArray *functions = g_array_new (FALSE, FALSE, sizeof (ThrFlameFunction));

  add_nodes (tree, by_frame);
  for (ThrFrameId frame = 0; frame < tree->frames->len; frame++)
    {
      ThrFrameKind kind = g_array_index (tree->frames, ThrCallFrame, frame).kind;
      ThrFlameFunction *function = &by_frame[frame];

      function->frame = frame;
      if (kind != THR_FRAME_ROOT && kind != THR_FRAME_TASK
          && !(thr_weight_is_zero (function->total) && thr_weight_is_zero (function->baseline_total)))
        g_array_append_val (functions, *function);
    }
  return functions;
}
