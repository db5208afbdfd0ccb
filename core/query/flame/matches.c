/* Searches each name once, however many nodes have it. */

#include "core/query/flame/matches.h"

#include "core/base/error.h"

/* Symbols are full of brackets and stars, so plain text is never taken for an expression. */
static GRegex *
compile (const char *text, GError **error)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  gsize length = strlen (valid);
  gboolean is_regex = length > 2 && valid[0] == '/' && valid[length - 1] == '/';
  g_autofree char *pattern = is_regex ? g_strndup (valid + 1, length - 2) : g_regex_escape_string (valid, -1);
  g_autoptr (GError) fault = NULL;
  GRegex *regex = g_regex_new (pattern, is_regex ? 0 : G_REGEX_CASELESS, 0, &fault);

  if (regex == NULL)
    g_set_error_literal (error, THR_ERROR, THR_ERROR_USAGE, fault->message);
  return regex;
}

static void
match_names (ThrFlameMatches *self, const ThrCallTree *tree, const GRegex *regex, GCancellable *cancellable)
{
  g_autoptr (GString) name = g_string_new (NULL);

  for (ThrFrameId id = 0; id < tree->frames->len && !g_cancellable_is_cancelled (cancellable); id++)
    {
      const ThrCallFrame *frame = &g_array_index (tree->frames, ThrCallFrame, id);

      g_string_truncate (name, 0);
      thr_string_append_printable (name, frame->name);
      self->is_match[id] = frame->kind != THR_FRAME_ROOT && g_regex_match (regex, name->str, 0, NULL);
      self->n_frames += self->is_match[id];
    }
}

static void
add_up (ThrFlameMatches *self, const ThrCallTree *tree)
{
  g_autofree guint8 *is_counted = g_malloc0 (tree->n_nodes);

  for (ThrNodeId node = THR_NODE_ROOT + 1; node < tree->n_nodes; node++)
    {
      is_counted[node] = is_counted[tree->nodes[node].parent];
      if (!is_counted[node] && self->is_match[tree->nodes[node].frame])
        {
          is_counted[node] = TRUE;
          thr_weight_add (&self->weight, tree->weights[node].total);
        }
    }
}

ThrFlameMatches *
thr_flame_matches_new (const ThrCallTree *tree, const char *text, GCancellable *cancellable, GError **error)
{
  g_autoptr (GRegex) regex = compile (text, error);
  g_autoptr (ThrFlameMatches) self = NULL;

  if (regex == NULL)
    return NULL;

  self = g_atomic_rc_box_new0 (ThrFlameMatches);
  self->is_match = g_malloc0 (tree->frames->len);
  match_names (self, tree, regex, cancellable);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  add_up (self, tree);
  return g_steal_pointer (&self);
}

static void
clear (gpointer data)
{
  g_free (((ThrFlameMatches *) data)->is_match);
}

void
thr_flame_matches_unref (ThrFlameMatches *self)
{
  g_atomic_rc_box_release_full (self, clear);
}
