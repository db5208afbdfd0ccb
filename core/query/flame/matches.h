/* The frames that a search finds, and how much of the weight they have. */

#pragma once

#include "core/model/call-tree.h"

typedef struct
{
  guint8 *is_match; /* by ThrFrameId, so it serves a tree and its reverse */
  guint n_frames;   /* that match */
  ThrWeight weight; /* of the stacks that hold any of them, each counting once */
} ThrFlameMatches;

/* Finds the names that contain @text in any letter case, or that match it if it is a
 * "/regular expression/". A bad expression fails with THR_ERROR_USAGE. It blocks. */
ThrFlameMatches *
thr_flame_matches_new (const ThrCallTree *tree, const char *text, GCancellable *cancellable, GError **error);

void thr_flame_matches_unref (ThrFlameMatches *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrFlameMatches, thr_flame_matches_unref)
