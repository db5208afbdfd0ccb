/* Sets of events that answer a common question. */

#pragma once

#include <glib.h>

#define THR_N_PRESETS 5

typedef struct
{
  const char *name;
  const char *title; /* these two are to be translated */
  const char *summary;

  /* Patterns, separated by commas. A kernel need have only some of `events`, and none of `extras`. */
  const char *events;
  const char *extras;
} ThrPreset;

/* The first is what is recorded if nothing is chosen. */
extern const ThrPreset thr_presets[THR_N_PRESETS];

/* NULL if there is no such preset. */
const ThrPreset *thr_preset_find (const char *name);
