/* The kernel's events by system, to search and choose from. Asking the kernel for them may
 * need a password, so that waits until the user presses a button.
 *
 * Signals:
 *   changed ()  when the choice or a filter changes */

#pragma once

#include "core/recorder/recipe.h"

#include <adwaita.h>

#define THR_TYPE_EVENT_TREE (thr_event_tree_get_type ())
G_DECLARE_FINAL_TYPE (ThrEventTree, thr_event_tree, THR, EVENT_TREE, AdwBin)

/* The helper's command, or NULL for this machine. A list from elsewhere is dropped. */
void thr_event_tree_set_helper (ThrEventTree *self, const char *helper);

gboolean thr_event_tree_add_to_recipe (ThrEventTree *self, ThrRecipe *recipe, GError **error);
