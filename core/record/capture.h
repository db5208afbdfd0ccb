/* Sets the kernel up to record what a recipe asks for. Freeing it leaves tracefs as it was found. */

#pragma once

#include "core/record/recipe.h"
#include "core/record/tracing-files.h"

typedef struct
{
  ThrTracefs *buffer;  /* our instance, or the borrowed top level */
  ThrTracefs *markers; /* the borrowed top level, if markers are recorded apart; else NULL */
  GPtrArray *events;   /* "system:event" for each that is enabled, sorted */
  guint n_cpus;
} ThrCapture;

/* Tracing is not on yet. It adds strings to @warnings, which owns them. The calling thread
 * is kept out of function traces, since it is the one that will read them. */
ThrCapture *thr_capture_new (const ThrRecipe *recipe, GPtrArray *warnings, GError **error);

/* No buffer's pages may be open for reading any more. */
void thr_capture_free (ThrCapture *self);

gboolean thr_capture_set_running (ThrCapture *self, gboolean is_running, GError **error);

/* The kernel's "system:event" names, sorted. */
GStrv thr_capture_list_events (const ThrTracefs *top_level);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrCapture, thr_capture_free)
