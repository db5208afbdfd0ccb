/* Colours and describes frames. */

#include "core/query/flame/appearance.h"

#include "core/base/timestamp.h"

#include <glib/gi18n.h>
#include <math.h>

#define MATCH_COLOUR 0xe58af0
#define NEUTRAL_COLOUR 0xd9d7d4
#define GROWN_COLOUR 0xf4705f
#define SHRUNK_COLOUR 0x5f9ff0

/* How far the other frames pale during a search. */
#define FADE 0.65

/* A frame's name picks its place between two pairs of colours. */
static const guint32 ranges[THR_N_FRAME_KINDS][4] = {
  [THR_FRAME_USER] = { 0xf79a72, 0xf8d364, 0xfbb79b, 0xfbe29b },
  [THR_FRAME_KERNEL] = { 0x7fb0f2, 0x72d0dc, 0xa6c6f7, 0xa0e0e6 },
  [THR_FRAME_TASK] = { 0xb9cfae, 0xa9cdb4, 0xcadbc2, 0xbfdac7 },
  [THR_FRAME_ROOT] = { NEUTRAL_COLOUR, NEUTRAL_COLOUR, NEUTRAL_COLOUR, NEUTRAL_COLOUR },
};

static guint32
mix (guint32 from, guint32 to, double amount)
{
  guint32 colour = 0;

  for (guint shift = 0; shift < 24; shift += 8)
    colour |= (guint32) lround ((from >> shift & 0xff) * (1 - amount) + (to >> shift & 0xff) * amount)
              << shift;
  return colour;
}

static guint32
get_name_colour (const ThrCallFrame *frame)
{
  const guint32 *range = ranges[frame->kind];
  guint32 hash = thr_text_hash (frame->name) * 2654435761u;
  double hue = (hash >> 24) / 255.0;

  return mix (mix (range[0], range[1], hue), mix (range[2], range[3], hue), (hash >> 16 & 0xff) / 255.0);
}

static guint32
get_change_colour (const ThrCallTree *tree, ThrNodeId node)
{
  double before = thr_weight_to_double (tree->baseline[node].total);
  double after = thr_weight_to_double (tree->weights[node].total);

  if (before == after)
    return NEUTRAL_COLOUR;

  /* The square root makes a change of a few per cent visible. */
  return mix (NEUTRAL_COLOUR, after > before ? GROWN_COLOUR : SHRUNK_COLOUR,
              sqrt (fabs (after - before) / MAX (after, before)));
}

gboolean
thr_flame_is_match (const ThrFlameScene *scene, ThrNodeId node)
{
  return scene->matches != NULL && scene->matches->is_match[scene->tree->nodes[node].frame];
}

static gboolean
has_shrunk (const ThrFlameScene *scene, ThrNodeId node)
{
  const ThrCallTree *tree = scene->tree;

  return tree->baseline != NULL
         && thr_weight_compare (tree->weights[node].total, tree->baseline[node].total) < 0;
}

static gboolean
is_in_kernel (const ThrFlameScene *scene, ThrNodeId node)
{
  return thr_call_tree_get_frame (scene->tree, node)->kind == THR_FRAME_KERNEL;
}

const ThrFlameCue thr_flame_cues[THR_N_FLAME_CUES] = {
  [THR_FLAME_CUE_SHRUNK] = { has_shrunk, THR_FLAME_HATCH, 0x38000000 },
  [THR_FLAME_CUE_MATCH] = { thr_flame_is_match, THR_FLAME_TOP_STRIPE, 0xff3d1145 },
  [THR_FLAME_CUE_KERNEL] = { is_in_kernel, THR_FLAME_BOTTOM_STRIPE, 0x48002050 },
};

guint32
thr_flame_get_colour (const ThrFlameScene *scene, ThrNodeId node)
{
  const ThrCallTree *tree = scene->tree;
  guint32 colour;

  if (thr_flame_is_match (scene, node))
    return MATCH_COLOUR;

  colour = tree->baseline != NULL ? get_change_colour (tree, node)
                                  : get_name_colour (thr_call_tree_get_frame (tree, node));
  return scene->matches != NULL ? mix (colour, NEUTRAL_COLOUR, FADE) : colour;
}

ThrWeight
thr_flame_get_self_weight (const ThrFlameScene *scene, ThrNodeId node)
{
  const ThrCallTree *tree = scene->tree;

  if (!scene->is_reversed)
    return tree->weights[node].self;
  return tree->nodes[node].parent == THR_NODE_ROOT ? tree->weights[node].total : (ThrWeight){ 0 };
}

void
thr_flame_append_name (const ThrFlameScene *scene, ThrNodeId node, GString *string)
{
  if (node == THR_NODE_ROOT)
    g_string_append (string, C_ ("stacks", "all"));
  else
    thr_string_append_printable (string, thr_call_tree_get_frame (scene->tree, node)->name);
}

static void
append_change (const ThrCallTree *tree, ThrNodeId node, GString *string)
{
  ThrWeight before = tree->baseline[node].total;

  if (thr_weight_is_zero (before))
    g_string_append (string, C_ ("frame", "new"));
  else
    g_string_append_printf (string, "%+.1f%%",
                            100 * (thr_weight_get_share (tree->weights[node].total, before) - 1));
}

void
thr_flame_append_label (const ThrFlameScene *scene, ThrNodeId node, GString *string)
{
  const ThrCallTree *tree = scene->tree;

  thr_flame_append_name (scene, node, string);
  if (tree->baseline != NULL
      && thr_weight_compare (tree->baseline[node].total, tree->weights[node].total) != 0)
    {
      g_string_append (string, " (");
      append_change (tree, node, string);
      g_string_append_c (string, ')');
    }
}

const char *
thr_flame_describe_kind (const ThrFlameScene *scene, ThrNodeId node)
{
  ThrFrameKind kind = thr_call_tree_get_frame (scene->tree, node)->kind;

  if (kind == THR_FRAME_KERNEL)
    return _ ("Kernel");
  return kind == THR_FRAME_TASK ? _ ("Task") : NULL;
}

static void
append_amount (const ThrFlameScene *scene, ThrWeight weight, GString *string)
{
  const ThrTime longest = THR_TIME_MAX;
  double amount = thr_weight_to_double (weight);
  g_autofree char *duration = NULL;

  if (scene->is_time && amount < (double) longest)
    {
      duration = thr_time_format_duration (THR_UNIT_NANOSECONDS, (ThrTime) amount);
      g_string_append (string, duration);
    }
  else if (weight.rest % THR_WEIGHT_ONE == 0 && weight.millions < G_MAXUINT64 / THR_WEIGHT_MILLION)
    g_string_append_printf (string, "%'" G_GUINT64_FORMAT,
                            weight.millions * THR_WEIGHT_MILLION + weight.rest / THR_WEIGHT_ONE);
  else
    thr_weight_append (weight, string);
}

char *
thr_flame_format_weight (const ThrFlameScene *scene, ThrWeight weight)
{
  GString *text = g_string_new (NULL);

  append_amount (scene, weight, text);
  g_string_append_printf (text, " (%.2f%%)",
                          100 * thr_weight_get_share (weight, thr_call_tree_get_total (scene->tree)));
  return g_string_free (text, FALSE);
}

char *
thr_flame_format_change (const ThrFlameScene *scene, ThrNodeId node)
{
  g_autoptr (GString) change = g_string_new (NULL);
  g_autoptr (GString) before = g_string_new (NULL);

  append_change (scene->tree, node, change);
  append_amount (scene, scene->tree->baseline[node].total, before);
  /* Translators: a change such as +25.0%, then the earlier weight. */
  return g_strdup_printf (_ ("%s, from %s"), change->str, before->str);
}

char *
thr_flame_describe (const ThrFlameScene *scene, ThrNodeId node)
{
  g_autofree char *total = thr_flame_format_weight (scene, scene->tree->weights[node].total);
  g_autofree char *self = thr_flame_format_weight (scene, thr_flame_get_self_weight (scene, node));
  g_autofree char *change = scene->tree->baseline != NULL ? thr_flame_format_change (scene, node) : NULL;
  const char *kind = thr_flame_describe_kind (scene, node);
  GString *text = g_string_new (NULL);

  thr_flame_append_name (scene, node, text);
  if (kind != NULL)
    g_string_append_printf (text, "\n%s", kind);
  g_string_append_printf (g_string_append_c (text, '\n'), _ ("Total: %s"), total);
  /* Translators: the weight of a function without those that it calls. */
  g_string_append_printf (g_string_append_c (text, '\n'), _ ("Self: %s"), self);
  if (change != NULL)
    g_string_append_printf (g_string_append_c (text, '\n'), _ ("Change: %s"), change);
  return g_string_free (text, FALSE);
}
