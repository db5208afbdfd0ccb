/* Lays a tree out row by row. */

#include "core/analysis/flame/layout.h"

#include "core/base/error.h"
#include "core/base/order.h"
#include "core/base/timestamp.h"

#include <glib/gi18n.h>
#include <math.h>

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
              const ThrFlameScene *scene,
              ThrFlameBox parent,
              double scale,
              double min_width)
{
  const ThrCallTree *tree = scene->tree;
  double taken = 0;

  for (ThrNodeId child = tree->nodes[parent.node].first_child; child != THR_NODE_NONE;
       child = tree->nodes[child].next_sibling)
    {
      ThrFlameBox box = { child, parent.row + 1,
                          parent.x + (scene->is_heaviest_first ? taken : tree->offsets[child] * scale),
                          thr_weight_to_double (tree->weights[child].total) * scale };

      self->n_visited++;
      if (box.width < min_width)
        return;
      g_array_append_val (self->boxes, box);
      taken += box.width;
    }
}

static int
compare_places (gconstpointer a, gconstpointer b, gpointer data)
{
  return THR_COMPARE (((const ThrFlameBox *) a)->x, ((const ThrFlameBox *) b)->x);
}

ThrFlameLayout *
thr_flame_layout_new (const ThrFlameScene *scene, double width, double min_width)
{
  const ThrCallTree *tree = scene->tree;
  ThrNodeId focus = scene->focus;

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
        add_children (self, scene, *get_box (self, i), scale, min_width);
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

typedef struct
{
  const ThrFlameLayout *layout;
  double x;
} Seek;

static gboolean
box_is_before (gconstpointer data, guint32 index, gint64 row)
{
  const Seek *seek = data;
  const ThrFlameBox *box = get_box (seek->layout, index);

  return box->row < row || (box->row == row && box->x + box->width <= seek->x);
}

guint
thr_flame_layout_seek (const ThrFlameLayout *self, guint32 row, double x)
{
  return thr_bisect (&(Seek){ self, x }, 0, self->boxes->len, row, box_is_before);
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

/* Searches each name once, however many nodes have it. */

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
      thr_string_append_printable (name, frame->label);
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

/* Colours and describes frames. */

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
    thr_string_append_printable (string, thr_call_tree_get_frame (scene->tree, node)->label);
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
