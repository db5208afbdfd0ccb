/* Asks what to export, how and where, and then shows the progress or what went wrong.
 * Closing it cancels the export; success closes it. */

#pragma once

#include "ui/graph/graph.h"

#include <adwaita.h>

#define THR_TYPE_EXPORT_DIALOG (thr_export_dialog_get_type ())
G_DECLARE_FINAL_TYPE (ThrExportDialog, thr_export_dialog, THR, EXPORT_DIALOG, AdwWindow)

ThrExportDialog *thr_export_dialog_new (ThrDocument *document, ThrViewState *view_state, ThrGraph *graph);

/* Makes the user's choices. @subject is "listed" or "selected", with a @format of "text",
 * "csv" or "jsonl"; or it is "graph", with "png" or "svg". Returns FALSE for anything else. */
gboolean thr_export_dialog_choose (ThrExportDialog *self, const char *subject, const char *format);

void thr_export_dialog_start (ThrExportDialog *self, const char *path);
