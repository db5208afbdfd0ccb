/* The stacks of one source in one part of a trace, as an upright call tree that still knows
 * the entries it came from. It never changes, so threads share it without locks. */

#pragma once

#include "core/access/table.h"
#include "core/analysis/flame/origin.h"
#include "core/filter/visibility.h"
#include "core/model/call-tree.h"

typedef struct
{
  ThrTrace *trace;
  const ThrFlameOrigin *source;
  const ThrTracks *tracks; /* those that the source was listed with */

  /* Its task, CPU and time rules count, if they hide from the graph. Event rules do not. */
  const ThrFilter *filter;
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

/* The weight of each function, wherever it is called from. */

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

/* Those @functions of @tree as a table, largest self weight first. Its rows are stored, and start with
 * their ThrFlameFunction. @is_wanted, by ThrFrameId, may be NULL for all. Fails if memory runs short. */
ThrTable *thr_flame_tabulate_functions (const GArray *functions,
                                        const ThrCallTree *tree,
                                        const ThrFlameOrigin *origin,
                                        ThrTimeUnit time_unit,
                                        const guint8 *is_wanted,
                                        GError **error);
