/* Writes lines in sorted order as it walks the tree, so that it never holds them all. */

#include "core/export/folded.h"

#include "core/base/compare.h"
#include "core/base/memory.h"
#include "core/base/output-file.h"

/* Each node has two: its own line, and all the lines that go on from it. They need not be
 * neighbours, since "main 4" < "main.cold 6" < "main;walk 7". */
typedef struct
{
  ThrNodeId node;
  gboolean is_line;
  gsize prefix_length; /* of the frames before it */
} Step;

typedef struct
{
  const ThrCallTree *tree;
  GArray *steps; /* still to take; the next is last */
  GString *keys[2];
} Walk;

static ThrFrameId
intern_spelling (ThrCallTree *spelt, const ThrCallFrame *frame, GString *scratch)
{
  g_string_truncate (scratch, 0);
  thr_string_append_printable (scratch, frame->name);
  g_strdelimit (scratch->str, ";", ':');
  if (frame->kind == THR_FRAME_TASK)
    g_strdelimit (scratch->str, " ", '_');
  if (scratch->len == 0)
    g_string_assign (scratch, "[unknown]");
  return thr_call_tree_intern (spelt, thr_text_from_buffer (scratch), THR_FRAME_USER);
}

/* The same stacks with their names as they are written, in which those that read the same are one. */
static ThrCallTree *
respell (const ThrCallTree *tree, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrCallTree) spelt = thr_call_tree_new (FALSE);
  g_autofree ThrFrameId *frames = NULL;
  g_autofree ThrNodeId *nodes = NULL;
  g_autoptr (GString) scratch = g_string_new (NULL);

  if (!thr_memory_check (
          (guint64) tree->frames->len * sizeof *frames + (guint64) tree->n_nodes * sizeof *nodes, error))
    return NULL;

  frames = g_new (ThrFrameId, tree->frames->len);
  nodes = g_new0 (ThrNodeId, tree->n_nodes);
  for (ThrFrameId id = 0; id < tree->frames->len; id++)
    frames[id] = intern_spelling (spelt, &g_array_index (tree->frames, ThrCallFrame, id), scratch);

  for (ThrNodeId id = THR_NODE_ROOT + 1; id < tree->n_nodes; id++)
    {
      nodes[id] = thr_call_tree_descend (spelt, nodes[tree->nodes[id].parent], frames[tree->nodes[id].frame]);
      thr_call_tree_add_weight (spelt, nodes[id], tree->weights[id].self);
    }
  return thr_call_tree_finish (spelt, cancellable, error) ? g_steal_pointer (&spelt) : NULL;
}

static void
append_step (const ThrCallTree *tree, const Step *step, GString *string)
{
  thr_string_append (string, thr_call_tree_get_frame (tree, step->node)->name);
  thr_string_append (string, step->is_line ? THR_TEXT (" ") : THR_TEXT (";"));
  if (step->is_line)
    thr_weight_append (tree->weights[step->node].self, string);
}

static int
compare_last_first (gconstpointer a, gconstpointer b, gpointer data)
{
  const Walk *self = data;

  append_step (self->tree, a, g_string_truncate (self->keys[0], 0));
  append_step (self->tree, b, g_string_truncate (self->keys[1], 0));
  return strcmp (self->keys[1]->str, self->keys[0]->str);
}

static void
push_children (Walk *self, ThrNodeId parent, gsize prefix_length)
{
  const ThrCallTree *tree = self->tree;
  guint start = self->steps->len;

  for (ThrNodeId child = tree->nodes[parent].first_child; child != THR_NODE_NONE;
       child = tree->nodes[child].next_sibling)
    {
      if (!thr_weight_is_zero (tree->weights[child].self))
        g_array_append_vals (self->steps, &(Step){ child, TRUE, prefix_length }, 1);
      if (tree->nodes[child].first_child != THR_NODE_NONE)
        g_array_append_vals (self->steps, &(Step){ child, FALSE, prefix_length }, 1);
    }

  if (self->steps->len - start > 1)
    thr_sort_stable (&g_array_index (self->steps, Step, start), self->steps->len - start, sizeof (Step),
                     compare_last_first, self);
}

static gboolean
write_lines (Walk *self, GOutputStream *stream, GCancellable *cancellable, GError **error)
{
  g_autoptr (GString) line = g_string_new (NULL);
  g_autoptr (GString) output = g_string_new (NULL);

  push_children (self, THR_NODE_ROOT, 0);
  while (self->steps->len > 0)
    {
      Step step = g_array_index (self->steps, Step, self->steps->len - 1);

      g_array_set_size (self->steps, self->steps->len - 1);
      append_step (self->tree, &step, g_string_truncate (line, step.prefix_length));
      if (step.is_line)
        thr_string_append (output, thr_text_from_buffer (g_string_append_c (line, '\n')));
      else
        push_children (self, step.node, line->len);

      if ((output->len >= THR_OUTPUT_BLOCK_SIZE || self->steps->len == 0)
          && !thr_string_write_out (output, stream, cancellable, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
thr_folded_write (const ThrCallTree *tree, GOutputStream *stream, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrCallTree) spelt = respell (tree, cancellable, error);
  g_autoptr (GArray) steps = g_array_new (FALSE, FALSE, sizeof (Step));
  g_autoptr (GString) first_key = g_string_new (NULL);
  g_autoptr (GString) second_key = g_string_new (NULL);
  Walk self = { spelt, steps, { first_key, second_key } };

  return spelt != NULL && write_lines (&self, stream, cancellable, error);
}
