/* Shows a ThrChoiceModel as rows of check boxes. A click, Space or Enter toggles a
 * row, and Left and Right close and open a group. */

#pragma once

#include "ui/filter/choice-model.h"

#include <gtk/gtk.h>

/* Returns a GtkListView. */
GtkWidget *thr_choice_list_new (ThrChoiceModel *model);
