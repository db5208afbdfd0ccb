/* The stacks of one source in one part of a trace, as an upright call tree that still knows
 * the entries it came from. It never changes, so threads share it without locks. */

#pragma once

#include "core/query/flame/source.h"
#include "core/query/visibility.h"

typedef struct
{
  const ThrFlameSource *source;
  const ThrTracks *tracks; /* those that the source was listed with */

  /* Its task, CPU and time rules count, if they hide from the graph. Event rules do not. */
  const ThrVisibility *visibility;
  ThrTime from, to; /* `to` is not included. Calls and waits count with the part that is inside */
} ThrFlameQuery;

typedef struct
{
  ThrEntryId entry;
  ThrNodeId leaf;
} ThrFlameStack;

typedef struct
{
  ThrCallTree *tree; /* stacks of entries start with the name of their task */
  GArray *stacks;    /* ThrFlameStack; a folded file has none */
} ThrFlameProfile;

/* Blocks. */
ThrFlameProfile *
thr_flame_profile_new (const ThrFlameQuery *query, GCancellable *cancellable, GError **error);
ThrFlameProfile *thr_flame_profile_ref (ThrFlameProfile *self);
void thr_flame_profile_unref (ThrFlameProfile *self);

/* The entries whose stacks pass through @node of @tree, which is the profile's own or its
 * reverse. Returns ThrEntryId, ascending. */
GArray *thr_flame_profile_find_entries (const ThrFlameProfile *self, const ThrCallTree *tree, ThrNodeId node);

/* Likewise, of those that have @frame anywhere. */
GArray *thr_flame_profile_find_entries_with_frame (const ThrFlameProfile *self, ThrFrameId frame);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrFlameProfile, thr_flame_profile_unref)
