/* All that the Flame Graph tab shows, as one job for a worker. Whatever the request has in
 * common with the one before is not worked out again. */

#pragma once

#include "core/query/flame/appearance.h"
#include "core/query/flame/functions.h"
#include "core/query/flame/profile.h"

typedef struct
{
  GPtrArray *sources; /* that the source is one of */
  const ThrFlameSource *source;
  ThrTracks *tracks; /* may be NULL */
  ThrVisibility *visibility;
  ThrTime from, to;
  gboolean is_reversed;
  const char *search; /* empty for none */
} ThrFlameRequest;

/* It never changes once it is made. */
typedef struct
{
  ThrFlameRequest request; /* with references of its own */
  ThrFlameProfile *profile;
  GArray *functions;        /* ThrFlameFunction */
  ThrCallTree *tree;        /* the profile's, or its reverse */
  ThrFlameMatches *matches; /* NULL without a search, or if that has a fault */
  GError *search_fault;
} ThrFlameResult;

/* @previous may be NULL. */
void thr_flame_result_new_async (const ThrFlameRequest *request,
                                 ThrFlameResult *previous,
                                 GObject *owner,
                                 GCancellable *cancellable,
                                 GAsyncReadyCallback callback);
ThrFlameResult *thr_flame_result_new_finish (GAsyncResult *task, GError **error);

ThrFlameResult *thr_flame_result_ref (ThrFlameResult *self);
void thr_flame_result_unref (ThrFlameResult *self);

/* Whether it is what @request would give. */
gboolean thr_flame_result_answers (const ThrFlameResult *self, const ThrFlameRequest *request);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrFlameResult, thr_flame_result_unref)
