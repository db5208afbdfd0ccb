/* Finds the events that a recipe asks for, among those that a kernel has. Only the kernel's
 * own names come out, so nothing from a recipe ever becomes part of a path. */

#pragma once

#include "core/record/recipe.h"

typedef struct
{
  const char *name;             /* "system:event", from the kernel's list */
  const ThrEventChoice *choice; /* whose filter it gets; NULL if only a preset has it */
} ThrChosenEvent;

/* @available are "system:event". Returns ThrChosenEvent in their order, borrowing from both
 * arguments. A pattern or a preset that matches nothing is an error. */
GArray *thr_choose_events (const ThrRecipe *recipe, const char *const *available, GError **error);
