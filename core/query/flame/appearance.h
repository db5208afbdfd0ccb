/* The colours and words of a flame graph, which the window and an SVG share. */

#pragma once

#include "core/query/flame/matches.h"

/* A flame graph as it is to be shown. It owns nothing. */
typedef struct
{
  const ThrCallTree *tree;
  const ThrFlameMatches *matches; /* NULL if there is no search */
  ThrNodeId focus;                /* the frame that fills the width */
  gboolean is_time;               /* weights are nanoseconds */
  gboolean is_icicle;             /* the root is at the top */
  gboolean is_reversed;           /* the tree is one that thr_call_tree_reverse() made */
} ThrFlameScene;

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
