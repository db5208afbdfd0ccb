/* Formats rows, or encodes a picture, into an output file. */

#include "ui/export/export-job.h"

#include "core/base/error.h"
#include "core/base/output-file.h"
#include "ui/inputs.h"
#include "ui/writes.h"

#include <cairo-svg.h>
#include <glib/gi18n.h>

struct _ThrExportJob
{
  gboolean (*write) (ThrExportJob *self, GOutputStream *stream, GCancellable *cancellable, GError **error);
  char *path;
  ThrInputSet *inputs;
  ThrProgress progress;

  ThrVisibility *visibility;
  ThrEntryId first, last;
  const ThrReportFormat *format;

  cairo_surface_t *surface;
  GString *encoded;
};

static void
job_free (gpointer data)
{
  ThrExportJob *self = data;

  g_clear_pointer (&self->visibility, thr_visibility_unref);
  g_clear_pointer (&self->surface, cairo_surface_destroy);
  if (self->encoded != NULL)
    g_string_free (self->encoded, TRUE);
  thr_input_set_free (self->inputs);
  g_free (self->path);
  g_free (self);
}

static gboolean
write_entries (ThrExportJob *self, GOutputStream *stream, GCancellable *cancellable, GError **error)
{
  const ThrBitmap *listed = self->visibility->listed;
  g_autoptr (ThrBitmap) entries = thr_bitmap_new (listed->n_bits);

  for (guint64 entry = self->first; entry <= self->last && entry < listed->n_bits; entry++)
    if (thr_bitmap_get (listed, entry))
      thr_bitmap_set (entries, entry);
  return thr_report_write (self->format, self->visibility, entries, stream, &self->progress, cancellable,
                           error);
}

ThrExportJob *
thr_export_job_new_for_entries (ThrVisibility *visibility,
                                ThrEntryId first,
                                ThrEntryId last,
                                const ThrReportFormat *format)
{
  ThrExportJob *self = g_new (ThrExportJob, 1);

  *self = (ThrExportJob){ write_entries, .visibility = thr_visibility_ref (visibility), first, last, format };
  return self;
}

static cairo_status_t
append_bytes (void *encoded, const unsigned char *bytes, unsigned int length)
{
  g_string_append_len (encoded, (const char *) bytes, length);
  return CAIRO_STATUS_SUCCESS;
}

static gboolean
write_picture (ThrExportJob *self, GOutputStream *stream, GCancellable *cancellable, GError **error)
{
  cairo_status_t status = CAIRO_STATUS_SUCCESS;

  if (cairo_surface_get_type (self->surface) == CAIRO_SURFACE_TYPE_IMAGE)
    status = cairo_surface_write_to_png_stream (self->surface, append_bytes, self->encoded);
  cairo_surface_finish (self->surface);
  if (status == CAIRO_STATUS_SUCCESS)
    status = cairo_surface_status (self->surface);

  if (status != CAIRO_STATUS_SUCCESS)
    return thr_fail (error, THR_ERROR_LIMIT, _ ("Cannot make the picture: %s"),
                     cairo_status_to_string (status));
  return g_output_stream_write_all (stream, self->encoded->str, self->encoded->len, NULL, cancellable, error);
}

ThrExportJob *
thr_export_job_new_for_graph (ThrGraph *graph, gboolean as_svg)
{
  ThrExportJob *self = g_new (ThrExportJob, 1);
  int scale = gtk_widget_get_scale_factor (GTK_WIDGET (graph));
  int width, height;
  cairo_t *cr;

  *self = (ThrExportJob){ write_picture, .encoded = g_string_new (NULL) };
  thr_graph_get_picture_size (graph, &width, &height);
  if (as_svg)
    {
      self->surface = cairo_svg_surface_create_for_stream (append_bytes, self->encoded, width, height);
      cairo_svg_surface_set_document_unit (self->surface, CAIRO_SVG_UNIT_PX);
    }
  else
    {
      self->surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, width * scale, height * scale);
      cairo_surface_set_device_scale (self->surface, scale, scale);
    }

  cr = cairo_create (self->surface);
  thr_graph_draw (graph, cr);
  cairo_destroy (cr);
  return self;
}

static gboolean
write_file (ThrExportJob *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrOutputFile) file = thr_output_file_open (self->path, self->inputs, error);

  if (file == NULL)
    return FALSE;
  if (self->write (self, thr_output_file_get_stream (file), cancellable, error))
    return thr_output_file_commit (file, error);

  thr_output_file_name_error (file, error);
  return FALSE;
}

static void
run_job (GTask *task, gpointer source, gpointer self, GCancellable *cancellable)
{
  GError *error = NULL;

  if (write_file (self, cancellable, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

void
thr_export_job_start (ThrExportJob *self,
                      GtkWidget *widget,
                      const char *path,
                      GCancellable *cancellable,
                      GAsyncReadyCallback callback,
                      gpointer data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, data);

  self->path = g_strdup (path);
  self->inputs = thr_widget_list_inputs (widget);
  g_task_set_task_data (task, self, job_free);
  thr_widget_add_write (widget, task, path);
  g_task_run_in_thread (task, run_job);
}

double
thr_export_job_get_fraction (const ThrExportJob *self)
{
  return thr_progress_get_fraction (&self->progress);
}
