/* One recording, from the user's side: it runs the command and writes the file, and leaves
 * tracefs to the service. It runs as a job; the rest may be called from any thread. */

#pragma once

#include "core/recorder/connection.h"
#include "core/recorder/recipe.h"

typedef enum
{
  THR_RECORDER_STARTING,
  THR_RECORDER_RECORDING,
  THR_RECORDER_SAVING,
  THR_RECORDER_SAVED,
} ThrRecorderPhase;

typedef struct
{
  ThrRecorderPhase phase;
  ThrTime elapsed;
  guint64 size;   /* of the file so far, and of what a flight recorder holds back */
  guint64 n_lost; /* with those that a flight recorder has overwritten */
} ThrRecorderStatus;

#define THR_TYPE_RECORDER (thr_recorder_get_type ())
G_DECLARE_FINAL_TYPE (ThrRecorder, thr_recorder, THR, RECORDER, GObject)

/* Takes @recipe. */
ThrRecorder *thr_recorder_new (ThrRecipe *recipe, ThrRights rights);

/* A ThrJobFunc, which returns once tracefs is restored and the file is saved, even if its job is cancelled.
 * Whatever went wrong after tracing began, what was recorded until then is saved if it can
 * be: the phase says whether it was. A stop before then gives G_IO_ERROR_CANCELLED. */
gboolean thr_recorder_run (gpointer recorder, ThrJob *job, GError **error);

void thr_recorder_stop (ThrRecorder *self);

/* Stops, and saves what has arrived without waiting for the rest. For a helper that hangs. */
void thr_recorder_abandon (ThrRecorder *self);

const ThrRecipe *thr_recorder_get_recipe (ThrRecorder *self);
ThrRecorderStatus thr_recorder_get_status (ThrRecorder *self);

/* The oldest printable warning that has not been taken yet, or NULL. */
char *thr_recorder_take_warning (ThrRecorder *self);
