/* A GListModel whose items hold nothing, and are made only when a row asks for one. The
 * row finds what to show by its position, so a long list costs no object for each item. */

#pragma once

#include <gio/gio.h>

/* For the function that initializes the interface. */
void thr_position_model_init (GListModelInterface *interface, guint (*get_n_items) (GListModel *model));
