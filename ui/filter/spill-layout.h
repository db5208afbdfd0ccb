/* A layout for two children: side by side while both get their natural width, with the rest
 * for the second; otherwise the first has a line of its own, above the second. */

#pragma once

#include <gtk/gtk.h>

GtkLayoutManager *thr_spill_layout_new (void);
