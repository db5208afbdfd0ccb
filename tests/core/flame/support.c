#include "tests/core/flame/support.h"

#include "core/export/flame.h"

ThrFlameProfile *
collect (ThrTrace *trace, const char *name, ThrFilter *filter, ThrTime from, ThrTime to)
{
  g_autoptr (ThrTracks) tracks = thr_tracks_new_for_set (trace, THR_FLAME_TRACKS, NULL, NULL, NULL);
  g_autoptr (ThrFilter) no_rules = thr_filter_new (NULL, 0);
  g_autoptr (GPtrArray) sources = thr_flame_list_origins (trace, tracks);
  ThrFlameQuery query = { trace,  thr_flame_find_origin (sources, name),
                          tracks, filter != NULL ? filter : no_rules,
                          from,   to };
  ThrFlameProfile *profile;

  g_assert_nonnull (query.source);
  profile = thr_flame_profile_new (&query, NULL, NULL);
  g_assert_nonnull (profile);
  return profile;
}

ThrCallTree *
get_tree (ThrTrace *trace)
{
  g_autoptr (ThrFlameProfile) profile = collect (trace, NULL, NULL, G_MININT64, G_MAXINT64);

  return thr_call_tree_ref (profile->tree);
}

ThrCallTree *
load_tree (const char *text)
{
  g_autoptr (ThrTrace) trace = load_string (text);

  return get_tree (trace);
}

char *
fold (const ThrCallTree *tree)
{
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();

  g_assert_true (thr_folded_write (tree, stream, NULL, NULL));
  g_assert_true (g_output_stream_write_all (stream, "", 1, NULL, NULL, NULL));
  g_assert_true (g_output_stream_close (stream, NULL, NULL));
  return g_memory_output_stream_steal_data (G_MEMORY_OUTPUT_STREAM (stream));
}

void
assert_folded (const ThrCallTree *tree, const char *wanted)
{
  g_autofree char *got = fold (tree);

  g_assert_cmpstr (got, ==, wanted);
}

ThrNodeId
find_node (const ThrCallTree *tree, const char *path)
{
  ThrNodeId node = THR_NODE_ROOT;

  for (ThrText rest = thr_text_from_string (path); rest.length > 0;)
    {
      ThrText name = thr_text_split (&rest, '/');

      node = tree->nodes[node].first_child;
      while (node != THR_NODE_NONE && !thr_text_equal (thr_call_tree_get_frame (tree, node)->name, name))
        node = tree->nodes[node].next_sibling;
      g_assert_cmpuint (node, !=, THR_NODE_NONE);
    }
  return node;
}

void
add_random_lines (GPtrArray *lines, GRand *rand, guint n_stacks)
{
  static const char *const names[] = { "main",  "main.cold", " main", "main x",           "a",
                                       "b_[k]", "operator<", "é",     "<[u8; 3] as F>::f" };

  for (guint i = 0; i < n_stacks; i++)
    {
      GString *line = g_string_new (NULL);

      for (int depth = g_rand_int_range (rand, 1, 8); depth > 0; depth--)
        g_string_append_printf (line, "%s%s", names[g_rand_int_range (rand, 0, G_N_ELEMENTS (names))],
                                depth > 1 ? ";" : " ");
      g_string_append_printf (line, "%u%u.%u", g_rand_int (rand), g_rand_int (rand), g_rand_int (rand));
      g_ptr_array_add (lines, g_string_free (line, FALSE));
    }
}

char *
join_lines (const GPtrArray *lines)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < lines->len; i++)
    g_string_append_printf (text, "%s\n", (const char *) g_ptr_array_index (lines, i));
  return g_string_free (text, FALSE);
}
