/* Draws a flame graph, and lets the pointer and the keyboard zoom into it.
 *
 * Signals:
 *   selection-changed ()            the user chose a frame, or zoomed
 *   menu-wanted (double x, double y) for the selected frame */

#pragma once

#include "core/analysis/flame/layout.h"
#include "core/analysis/flame/profile.h"
#include "core/base/job.h"

#include <gtk/gtk.h>

/* All that the Flame Graph tab shows, as one job for a worker. Whatever the request has in
 * common with the one before is not worked out again. */

typedef struct
{
  GPtrArray *sources; /* that the source is one of */
  const ThrFlameOrigin *source;
  ThrTracks *tracks; /* may be NULL */
  ThrTrace *trace;
  ThrFilter *filter;
  ThrTime from, to;
  gboolean is_reversed;
  const char *search; /* empty for none */
} ThrFlameRequest;

/* It never changes once it is complete. */
typedef struct
{
  ThrFlameRequest request; /* with references of its own */
  ThrFlameProfile *profile;
  GArray *functions;        /* ThrFlameFunction */
  ThrCallTree *tree;        /* the profile's, or its reverse */
  ThrFlameMatches *matches; /* NULL without a search, or if that has a fault */
  GError *search_fault;
  ThrTable *table; /* of the functions that the search matches, or of all */
} ThrFlameResult;

/* @previous may be NULL. */
ThrFlameResult *thr_flame_result_new (const ThrFlameRequest *request, ThrFlameResult *previous);

/* The `run` of a job whose data is the result. */
gboolean thr_flame_result_complete (gpointer data, ThrJob *job, GError **error);

ThrFlameResult *thr_flame_result_ref (ThrFlameResult *self);
void thr_flame_result_unref (ThrFlameResult *self);

/* Whether it is what @request would give. */
gboolean thr_flame_result_answers (const ThrFlameResult *self, const ThrFlameRequest *request);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrFlameResult, thr_flame_result_unref)

#define THR_TYPE_FLAME_VIEW (thr_flame_view_get_type ())
G_DECLARE_FINAL_TYPE (ThrFlameView, thr_flame_view, THR, FLAME_VIEW, GtkWidget)

/* Takes a reference. The zoom and the selection stay, as far as the new tree has their frames.
 * NULL empties the view. */
void thr_flame_view_set_result (ThrFlameView *self, ThrFlameResult *result);
void thr_flame_view_arrange (ThrFlameView *self, gboolean is_icicle, gboolean is_heaviest_first);

/* What it shows. `tree` is NULL until there is a result. */
const ThrFlameScene *thr_flame_view_get_scene (ThrFlameView *self);

/* For a vertical scroll bar. */
GtkAdjustment *thr_flame_view_get_adjustment (ThrFlameView *self);

/* Makes @node fill the width, and selects it. */
void thr_flame_view_zoom (ThrFlameView *self, ThrNodeId node);

/* Either one node is selected, or one function wherever it is: then this is THR_NODE_NONE. */
ThrNodeId thr_flame_view_get_selected_node (ThrFlameView *self);
ThrFrameId thr_flame_view_get_selected_frame (ThrFlameView *self);
void thr_flame_view_select_function (ThrFlameView *self, ThrFrameId frame);
