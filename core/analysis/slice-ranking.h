/* Slices by name, with exact percentiles, their longest instances and their late starts. It never changes. */

#pragma once

#include "core/access/table.h"
#include "core/analysis/histogram.h"
#include "core/track/tracks.h"

#define THR_GROUP_ALL G_MAXUINT32

typedef struct
{
  ThrTracks *tracks;
  ThrTime from, to;    /* those that overlap this count in full */
  const guint8 *tasks; /* by ThrTaskId, not 0 for the threads whose slices count; NULL for all */

  /* Which tracks count; NULL for all that have slices. */
  gboolean (*takes_track) (const ThrSliceTrack *track);

  /* Unless it is NULL: only the groups with this stem, or with a slice of this name. */
  const char *name;

  const ThrSliceTrack *only_track; /* may be NULL */
} ThrSliceQuery;

/* The slices of one kind and name. Those of a program are also one group if their names differ only by a
 * trailing number, as "frame 1" and "frame 2" do. */
typedef struct
{
  const ThrTrackClass *class;
  const char *stem; /* the name without that number */
  const char *name; /* for people: the stem, unless all have the same name */

  ThrDurationSummary durations; /* of those that end */
  guint32 n_unfinished;
  ThrTime longest_possible; /* the most that one whose end was lost could have lasted, or 0 */
  ThrSliceRef longest;      /* counting those that do not end for as long as they were seen */
  ThrSliceRef
      longest_later; /* likewise, but not a track's first, which may be starting up; may have no track */

  /* If most start within a quarter of their median interval after the last one; else 0. */
  ThrTime period;
  guint32 n_late; /* that start later than that */
} ThrSliceGroup;

typedef struct
{
  ThrSliceQuery query;
  GArray *groups; /* ThrSliceGroup: those of programs first, and then by the longest */

  /* Private. */
  GPtrArray *catalogs;
  GArray *places;
} ThrSliceRanking;

/* Blocks. Fails if it is cancelled, or memory is short. The result copies what it needs of @query. */
ThrSliceRanking *
thr_slice_ranking_new (const ThrSliceQuery *query, GCancellable *cancellable, GError **error);
ThrSliceRanking *thr_slice_ranking_ref (ThrSliceRanking *self);
void thr_slice_ranking_unref (ThrSliceRanking *self);

static inline const ThrSliceGroup *
thr_slice_ranking_get (const ThrSliceRanking *self, guint32 group)
{
  return &g_array_index (self->groups, ThrSliceGroup, group);
}

typedef struct
{
  guint32 group; /* or THR_GROUP_ALL */
  guint n_worst;
  ThrTime worst_below;      /* unless this is 0, only smaller ones are among the worst */
  gboolean are_late_starts; /* for one group: rank by how late they start, and not by how long they last */
  const char *name;         /* unless it is NULL: only slices that have this name or stem */
} ThrSliceCaseQuery;

typedef struct
{
  ThrSliceRef slice;
  guint32 group;
  ThrTime amount; /* its duration, or how late it started */
} ThrSliceCase;

typedef struct
{
  ThrSliceRanking *ranking;
  gboolean are_late_starts;
  GArray *worst; /* ThrSliceCase, largest first */
  ThrHistogram histogram;
} ThrSliceCases;

/* Blocks, and fails only if it is cancelled. */
ThrSliceCases *thr_slice_cases_new (ThrSliceRanking *ranking,
                                    const ThrSliceCaseQuery *query,
                                    GCancellable *cancellable,
                                    GError **error);
ThrSliceCases *thr_slice_cases_ref (ThrSliceCases *self);
void thr_slice_cases_unref (ThrSliceCases *self);

/* Tables whose rows are numbered as in `groups` and `worst`. They hold a reference to @self. */
ThrTable *thr_slice_ranking_tabulate (ThrSliceRanking *self);
ThrTable *thr_slice_cases_tabulate (ThrSliceCases *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrSliceRanking, thr_slice_ranking_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrSliceCases, thr_slice_cases_unref)
