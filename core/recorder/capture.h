/* Sets the kernel up to record what a recipe asks for. Freeing it leaves tracefs as it was found. */

#pragma once

#include "core/model/source.h"
#include "core/recorder/recipe.h"
#include "core/recorder/tracing-files.h"

typedef struct
{
  ThrTracefs *buffer;    /* our instance, or the borrowed top level */
  ThrTracefs *markers;   /* likewise, if markers are recorded apart; else NULL */
  ThrTracefs *top_level; /* only to look at */
  GPtrArray *events;     /* "system:event" for each that is enabled, sorted */
  guint n_cpus;
  ThrNarrowing narrowing;

  /* The rest is private. */
  ThrTracefs *graph_claim;  /* or NULL; see capture.c */
  ThrTracefs *marker_claim; /* likewise */
  gboolean copies_markers;  /* an instance gets copies of the top level's */
  gboolean was_top_level_on;
  gboolean watches_graph_settings;
} ThrCapture;

/* Tracing is not on yet. It adds strings to @warnings, which owns them. The calling thread
 * is kept out of function traces, since it is the one that will read them. */
ThrCapture *thr_capture_new (const ThrRecipe *recipe, GPtrArray *warnings, GError **error);

/* No buffer's pages may be open for reading any more. */
void thr_capture_free (ThrCapture *self);

gboolean thr_capture_set_running (ThrCapture *self, gboolean is_running, GError **error);

/* Gives way to anyone who has begun to use the top level, and may add to @warnings. Call it
 * before each reading of the buffers: `markers` may be NULL afterwards. */
void thr_capture_watch (ThrCapture *self, GPtrArray *warnings);

/* The kernel's "system:event" names, sorted. */
GStrv thr_capture_list_events (const ThrTracefs *top_level);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrCapture, thr_capture_free)
