/* The pages of the Record dialog: presets, events and options.
 *
 * Signals:
 *   changed () */

#pragma once

#include "core/record/recipe.h"

#include <adwaita.h>

#define THR_TYPE_RECIPE_FORM (thr_recipe_form_get_type ())
G_DECLARE_FINAL_TYPE (ThrRecipeForm, thr_recipe_form, THR, RECIPE_FORM, AdwBin)

AdwViewStack *thr_recipe_form_get_pages (ThrRecipeForm *self);

/* Proposes a file name with the time in it, unless the user has given one. */
void thr_recipe_form_propose_output (ThrRecipeForm *self);

/* Fails with what is wrong in the form. One that @is_portable lacks the file and the helper,
 * which make sense only on this machine. */
ThrRecipe *thr_recipe_form_make_recipe (ThrRecipeForm *self, gboolean is_portable, GError **error);
