/* The weight of each function, wherever it is called from. */

#pragma once

#include "core/model/call-tree.h"

typedef struct
{
  ThrFrameId frame;
  ThrWeight self;
  ThrWeight total;          /* a stack counts once, however often it holds the function */
  ThrWeight baseline_total; /* of a differential tree */
} ThrFlameFunction;

/* Returns a ThrFlameFunction for each frame of the upright @tree that has any weight, but
 * for the root and for tasks. */
GArray *thr_flame_list_functions (const ThrCallTree *tree);
