/* Asks whether to split a plotted field by another, and makes the plot.
 *
 * Signals:
 *   plotted (ThrLane *first)  just before it closes */

#pragma once

#include "ui/graph/lane-catalog.h"

#include <adwaita.h>

#define THR_TYPE_PLOT_DIALOG (thr_plot_dialog_get_type ())
G_DECLARE_FINAL_TYPE (ThrPlotDialog, thr_plot_dialog, THR, PLOT_DIALOG, AdwWindow)

GtkWindow *thr_plot_dialog_new (ThrDocument *document,
                                ThrLaneCatalog *catalog,
                                const ThrEventType *type,
                                const char *field);
