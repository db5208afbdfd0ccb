/* The pointer and the keys on the rows of the event list. */

#pragma once

#include "ui/list/event-grid.h"

/* Adds controllers to @grid that select, scroll and open its context menu. */
void thr_grid_input_attach (ThrEventGrid *grid, ThrDocument *document, ThrViewState *view_state);

/* Moves the selection's cursor by @n_rows, as far as there are rows. With nothing
 * selected, a small step selects the top row on screen. */
void thr_grid_input_move (ThrEventGrid *grid, gint64 n_rows, gboolean extend);
