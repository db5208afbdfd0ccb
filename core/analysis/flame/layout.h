/* Where the frames of a flame graph go. It costs only those that are wide enough to see,
 * however large the tree is. */

#pragma once

#include "core/model/call-tree.h"

typedef struct _ThrFlameMatches ThrFlameMatches;

/* A flame graph as it is to be shown. It owns nothing. */
typedef struct
{
  const ThrCallTree *tree;
  const ThrFlameMatches *matches; /* NULL if there is no search */
  ThrNodeId focus;                /* the frame that fills the width */
  gboolean is_time;               /* weights are nanoseconds */
  gboolean is_icicle;             /* the root is at the top */
  gboolean is_reversed;           /* the tree is one that thr_call_tree_reverse() made */
  gboolean is_heaviest_first;     /* siblings are ordered by weight, and not by name */
} ThrFlameScene;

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

/* The focus and those below it fill @width. Frames narrower than @min_width, which is above 0,
 * are left out. */
ThrFlameLayout *thr_flame_layout_new (const ThrFlameScene *scene, double width, double min_width);
void thr_flame_layout_free (ThrFlameLayout *self);

/* The position in `boxes` of the first in @row or a later one that ends after @x. */
guint thr_flame_layout_seek (const ThrFlameLayout *self, guint32 row, double x);

/* The box of @row that covers @x, or NULL. */
const ThrFlameBox *thr_flame_layout_find (const ThrFlameLayout *self, guint32 row, double x);

/* NULL if @node is not laid out. */
const ThrFlameBox *thr_flame_layout_find_node (const ThrFlameLayout *self, ThrNodeId node);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrFlameLayout, thr_flame_layout_free)

/* The frames that a search finds, and how much of the weight they have. */

struct _ThrFlameMatches
{
  guint8 *is_match; /* by ThrFrameId, so it serves a tree and its reverse */
  guint n_frames;   /* that match */
  ThrWeight weight; /* of the stacks that hold any of them, each counting once */
};

/* Finds the names that contain @text in any letter case, or that match it if it is a
 * "/regular expression/". A bad expression fails with THR_ERROR_USAGE. It blocks. */
ThrFlameMatches *
thr_flame_matches_new (const ThrCallTree *tree, const char *text, GCancellable *cancellable, GError **error);

void thr_flame_matches_unref (ThrFlameMatches *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrFlameMatches, thr_flame_matches_unref)

/* The colours and words of a flame graph, which the window and an SVG share. */

/* Readable on every frame. */
#define THR_FLAME_TEXT_COLOUR 0x1e1a22

/* As 0xRRGGBB. It depends only on the frame's name and kind, or in a differential tree on its change. */
guint32 thr_flame_get_colour (const ThrFlameScene *scene, ThrNodeId node);

gboolean thr_flame_is_match (const ThrFlameScene *scene, ThrNodeId node);

/* What says the same as a frame's colour, for those who cannot tell that. */
typedef enum
{
  THR_FLAME_CUE_SHRUNK,
  THR_FLAME_CUE_MATCH,
  THR_FLAME_CUE_KERNEL,
  THR_N_FLAME_CUES,
} ThrFlameCueKind;

#define THR_FLAME_STRIPE_HEIGHT 2

typedef struct
{
  gboolean (*applies) (const ThrFlameScene *scene, ThrNodeId node);
  enum
  {
    THR_FLAME_HATCH,
    THR_FLAME_TOP_STRIPE,
    THR_FLAME_BOTTOM_STRIPE,
  } shape;
  guint32 colour; /* 0xAARRGGBB */
} ThrFlameCue;

/* In the order of painting. */
extern const ThrFlameCue thr_flame_cues[THR_N_FLAME_CUES];

/* The weight of the stacks in which @node is the innermost frame. */
ThrWeight thr_flame_get_self_weight (const ThrFlameScene *scene, ThrNodeId node);

/* All text is printable. */

void thr_flame_append_name (const ThrFlameScene *scene, ThrNodeId node, GString *string);

/* What is written on the frame: its name, and any change. */
void thr_flame_append_label (const ThrFlameScene *scene, ThrNodeId node, GString *string);

/* Translated: "Kernel". NULL for the root, and for a frame of which nothing is known. */
const char *thr_flame_describe_kind (const ThrFlameScene *scene, ThrNodeId node);

/* "12.5 ms (3.20%)", with its share of the whole tree. */
char *thr_flame_format_weight (const ThrFlameScene *scene, ThrWeight weight);

/* Of a differential tree: "+25.0%, from 400". */
char *thr_flame_format_change (const ThrFlameScene *scene, ThrNodeId node);

/* All that is known of @node, as lines of text. */
char *thr_flame_describe (const ThrFlameScene *scene, ThrNodeId node);
