/* Writes entries or a picture of the graph to a file, on a worker. An older file is
 * replaced only by a whole new one. */

#pragma once

#include "core/export/report.h"
#include "ui/graph/graph.h"

typedef struct _ThrExportJob ThrExportJob;

/* The listed entries from @first to @last, both included. */
ThrExportJob *thr_export_job_new_for_entries (ThrVisibility *visibility,
                                              ThrEntryId first,
                                              ThrEntryId last,
                                              const ThrReportFormat *format);

/* The graph as it is on screen now, as SVG or else PNG. */
ThrExportJob *thr_export_job_new_for_graph (ThrGraph *graph, gboolean as_svg);

/* Takes @self, which lasts until @callback returns. The task's result is a boolean, or an
 * error that names the file. The window of @widget waits for it before it closes. */
void thr_export_job_start (ThrExportJob *self,
                           GtkWidget *widget,
                           const char *path,
                           GCancellable *cancellable,
                           GAsyncReadyCallback callback,
                           gpointer data);

double thr_export_job_get_fraction (const ThrExportJob *self);
