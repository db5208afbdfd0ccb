/* Has a source read into a tree, and leads from the tree back to the entries. */

#include "core/base/compare.h"
#include "core/query/flame/collector.h"

gboolean
thr_flame_collector_keeps (const ThrFlameCollector *self, ThrEntryId entry)
{
  const ThrVisibility *visibility = self->query.visibility;

  return (visibility->task_bits[self->trace->entries.task[entry]]
          & visibility->cpu_bits[thr_trace_get_entry_cpu (self->trace, entry)] & THR_VISIBLE_GRAPH)
         != 0;
}

ThrTime
thr_flame_collector_clip (const ThrFlameCollector *self, ThrTime start, ThrTime end)
{
  ThrTime total = 0;

  start = MAX (start, self->query.from);
  end = MIN (end, self->query.to);
  for (guint i = 0; i < self->ranges->len; i++)
    {
      const ThrTimeRange *range = &g_array_index (self->ranges, ThrTimeRange, i);
      ThrTime from = MAX (start, range->from), to = MIN (end, range->to);

      total += to > from ? to - from : 0;
    }
  return total;
}

ThrNodeId
thr_flame_collector_enter_task (ThrFlameCollector *self, ThrEntryId entry, ThrText recorded_name)
{
  ThrCallTree *tree = self->profile->tree;
  ThrText name = recorded_name.length > 0
                     ? recorded_name
                     : thr_text_from_string (thr_trace_get_entry_task_name (self->trace, entry));

  return thr_call_tree_descend (tree, THR_NODE_ROOT, thr_call_tree_intern (tree, name, THR_FRAME_TASK));
}

void
thr_flame_collector_add (ThrFlameCollector *self, ThrEntryId entry, ThrNodeId leaf, guint64 weight)
{
  ThrFlameStack stack = { entry, leaf };

  thr_call_tree_add_weight (self->profile->tree, leaf, thr_weight_from_count (weight));
  if (thr_call_tree_reserve (self->profile->tree, sizeof stack))
    g_array_append_val (self->profile->stacks, stack);
}

ThrFlameProfile *
thr_flame_profile_new (const ThrFlameQuery *query, GCancellable *cancellable, GError **error)
{
  static void (*const collectors[]) (ThrFlameCollector *) = {
    [THR_FLAME_SAMPLES] = thr_flame_collect_counted, [THR_FLAME_STACKS] = thr_flame_collect_counted,
    [THR_FLAME_BLOCKED] = thr_flame_collect_blocked, [THR_FLAME_FUNCTIONS] = thr_flame_collect_slices,
    [THR_FLAME_MARKERS] = thr_flame_collect_slices,
  };
  g_autoptr (ThrFlameProfile) self = g_atomic_rc_box_new0 (ThrFlameProfile);
  g_autoptr (GArray) ranges = thr_filter_list_time_ranges (query->visibility->filter, THR_VISIBLE_GRAPH);
  ThrFlameCollector collector = { *query, ranges, query->visibility->trace, self, cancellable };

  self->stacks = g_array_new (FALSE, FALSE, sizeof (ThrFlameStack));
  if (query->source->kind == THR_FLAME_FOLDED)
    {
      self->tree = thr_call_tree_ref (query->source->file->stacks);
      return g_steal_pointer (&self);
    }

  self->tree = thr_call_tree_new (FALSE);
  collector.query.from = MAX (query->from, query->visibility->graph_from);
  collector.query.to = MIN (query->to, query->visibility->graph_to);
  collectors[query->source->kind](&collector);
  return thr_call_tree_finish (self->tree, cancellable, error) ? g_steal_pointer (&self) : NULL;
}

ThrFlameProfile *
thr_flame_profile_ref (ThrFlameProfile *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  ThrFlameProfile *self = data;

  thr_call_tree_unref (self->tree);
  g_array_unref (self->stacks);
}

void
thr_flame_profile_unref (ThrFlameProfile *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

static int
compare_entries (gconstpointer a, gconstpointer b)
{
  return THR_COMPARE (*(const ThrEntryId *) a, *(const ThrEntryId *) b);
}

static GArray *
list_entries (const ThrFlameProfile *self, const guint8 *is_wanted)
{
  GArray *entries = g_array_new (FALSE, FALSE, sizeof (ThrEntryId));

  for (guint i = 0; i < self->stacks->len; i++)
    {
      const ThrFlameStack *stack = &g_array_index (self->stacks, ThrFlameStack, i);

      if (is_wanted[stack->leaf])
        g_array_append_val (entries, stack->entry);
    }

  g_array_sort (entries, compare_entries);
  return entries;
}

/* Whether the stack that ends at @leaf begins, read from there, with @path of @reversed. */
static gboolean
ends_with (const ThrCallTree *tree, ThrNodeId leaf, const ThrCallTree *reversed, const GArray *path)
{
  for (guint i = 0; i < path->len; i++, leaf = tree->nodes[leaf].parent)
    if (tree->nodes[leaf].frame != reversed->nodes[g_array_index (path, ThrNodeId, i)].frame)
      return FALSE;
  return TRUE;
}

GArray *
thr_flame_profile_find_entries (const ThrFlameProfile *self, const ThrCallTree *tree, ThrNodeId node)
{
  const ThrCallTree *upright = self->tree;
  g_autofree guint8 *is_wanted = g_malloc0 (upright->n_nodes);
  g_autoptr (GArray) path = thr_call_tree_get_path (tree, node);

  for (ThrNodeId id = 0; id < upright->n_nodes; id++)
    if (tree != upright)
      is_wanted[id] = !thr_weight_is_zero (upright->weights[id].self) && ends_with (upright, id, tree, path);
    else
      is_wanted[id] = id == node || (id != THR_NODE_ROOT && is_wanted[upright->nodes[id].parent]);
  return list_entries (self, is_wanted);
}

GArray *
thr_flame_profile_find_entries_with_frame (const ThrFlameProfile *self, ThrFrameId frame)
{
  const ThrCallTree *tree = self->tree;
  g_autofree guint8 *is_wanted = g_malloc0 (tree->n_nodes);

  for (ThrNodeId id = THR_NODE_ROOT + 1; id < tree->n_nodes; id++)
    is_wanted[id] = tree->nodes[id].frame == frame || is_wanted[tree->nodes[id].parent];
  return list_entries (self, is_wanted);
}
