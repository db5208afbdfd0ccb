/* Two choices, a file chooser, and a progress bar. */

#include "ui/dialogs/export-dialog.h"

#include "core/base/error.h"
#include "core/base/output-file.h"
#include "core/export/report.h"
#include "ui/inputs.h"
#include "ui/signals.h"
#include "ui/widgets/file-chooser.h"
#include "ui/widgets/toast.h"
#include "ui/writes.h"

#include <cairo-svg.h>
#include <glib/gi18n.h>

/* Writes entries or a picture of the graph to a file, on a worker. An older file is
 * replaced only by a whole new one. */

typedef struct Export Export;

struct Export
{
  gboolean (*write) (Export *self, GOutputStream *stream, ThrJob *job, GError **error);
  char *path;
  ThrInputSet *inputs;

  ThrVisibility *visibility;
  ThrEntryId first, last;
  const ThrReportFormat *format;

  cairo_surface_t *surface;
  GString *encoded;
};

static void
export_free (gpointer data)
{
  Export *self = data;

  g_clear_pointer (&self->visibility, thr_visibility_unref);
  g_clear_pointer (&self->surface, cairo_surface_destroy);
  if (self->encoded != NULL)
    g_string_free (self->encoded, TRUE);
  thr_input_set_free (self->inputs);
  g_free (self->path);
  g_free (self);
}

static gboolean
write_entries (Export *self, GOutputStream *stream, ThrJob *job, GError **error)
{
  const ThrBitmap *listed = self->visibility->listed;
  g_autoptr (ThrBitmap) entries = thr_bitmap_new (listed->n_bits);

  for (guint64 entry = self->first; entry <= self->last && entry < listed->n_bits; entry++)
    if (thr_bitmap_get (listed, entry))
      thr_bitmap_set (entries, entry);
  return thr_report_write (self->format, self->visibility, entries, stream, thr_job_get_progress (job),
                           thr_job_get_cancellable (job), error);
}

/* The listed entries from @first to @last, both included. */
static Export *
export_new_for_entries (ThrVisibility *visibility,
                        ThrEntryId first,
                        ThrEntryId last,
                        const ThrReportFormat *format)
{
  Export *self = g_new (Export, 1);

  *self = (Export){ write_entries, .visibility = thr_visibility_ref (visibility), first, last, format };
  return self;
}

static cairo_status_t
append_bytes (void *encoded, const unsigned char *bytes, unsigned int length)
{
  g_string_append_len (encoded, (const char *) bytes, length);
  return CAIRO_STATUS_SUCCESS;
}

static gboolean
write_picture (Export *self, GOutputStream *stream, ThrJob *job, GError **error)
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
  return g_output_stream_write_all (stream, self->encoded->str, self->encoded->len, NULL,
                                    thr_job_get_cancellable (job), error);
}

/* The graph as it is on screen now, as SVG or else PNG. */
static Export *
export_new_for_graph (ThrGraph *graph, gboolean as_svg)
{
  Export *self = g_new (Export, 1);
  int scale = gtk_widget_get_scale_factor (GTK_WIDGET (graph));
  int width, height;
  cairo_t *cr;

  *self = (Export){ write_picture, .encoded = g_string_new (NULL) };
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
write_file (gpointer data, ThrJob *job, GError **error)
{
  Export *self = data;
  g_autoptr (ThrOutputFile) file = thr_output_file_open (self->path, self->inputs, error);

  if (file == NULL)
    return FALSE;
  if (self->write (self, thr_output_file_get_stream (file), job, error))
    return thr_output_file_commit (file, error);

  thr_output_file_name_error (file, error);
  return FALSE;
}

#define PROGRESS_INTERVAL_MS 100

typedef struct
{
  const char *name, *label, *extension;
} Format;

typedef enum
{
  SUBJECT_LISTED,
  SUBJECT_SELECTED,
  SUBJECT_GRAPH,
  N_SUBJECTS
} Subject;

static const Format entry_formats[] = {
  { "text", N_ ("Text"), "txt" },
  { "csv", N_ ("CSV"), "csv" },
  { "jsonl", N_ ("JSON Lines"), "jsonl" },
  { NULL },
};

static const Format picture_formats[] = {
  { "png", N_ ("PNG"), "png" },
  { "svg", N_ ("SVG"), "svg" },
  { NULL },
};

static const struct
{
  const char *name, *label;
  const Format *formats;
} subjects[N_SUBJECTS] = {
  { "listed", N_ ("Listed events"), entry_formats },
  { "selected", N_ ("Selected events"), entry_formats },
  { "graph", N_ ("Graph"), picture_formats },
};

struct _ThrExportDialog
{
  AdwWindow parent_instance;

  GtkWidget *choices, *export, *progress_bar, *problem;
  AdwComboRow *subject, *format;

  ThrDocument *document;
  ThrViewState *view_state;
  ThrGraph *graph;
  const Format *formats; /* those on offer */

  /* While it runs. */
  ThrJob *job;
  guint progress_source;
};

G_DEFINE_FINAL_TYPE (ThrExportDialog, thr_export_dialog, ADW_TYPE_WINDOW)

static Subject
get_subject (ThrExportDialog *self)
{
  return adw_combo_row_get_selected (self->subject);
}

static const Format *
get_format (ThrExportDialog *self)
{
  return &self->formats[adw_combo_row_get_selected (self->format)];
}

/* Returns how many rows @subject means, and where they are. */
static guint32
find_rows (ThrExportDialog *self, Subject subject, ThrEntryId *first, ThrEntryId *last)
{
  const ThrBitmap *listed = thr_document_get_visibility (self->document)->listed;

  *first = 0;
  *last = THR_MAX_ENTRIES;
  if (subject == SUBJECT_SELECTED && !thr_view_state_get_selection (self->view_state, first, last))
    return 0;
  return thr_bitmap_rank (listed, *last + 1) - thr_bitmap_rank (listed, *first);
}

static void
show_state (ThrExportDialog *self)
{
  gboolean is_graph = get_subject (self) == SUBJECT_GRAPH;
  ThrEntryId first, last;
  guint32 n_rows = find_rows (self, get_subject (self), &first, &last);
  g_autofree char *count = g_strdup_printf (ngettext ("%'u event", "%'u events", n_rows), n_rows);

  adw_action_row_set_subtitle (ADW_ACTION_ROW (self->subject), is_graph ? _ ("As it is on screen") : count);
  gtk_widget_set_sensitive (
      self->export,
      self->job == NULL && (is_graph ? gtk_widget_get_mapped (GTK_WIDGET (self->graph)) : n_rows > 0));
  gtk_widget_set_sensitive (self->choices, self->job == NULL);
  gtk_widget_set_visible (self->progress_bar, self->job != NULL);
}

static void
on_subject_changed (ThrExportDialog *self)
{
  g_autoptr (GtkStringList) labels = gtk_string_list_new (NULL);

  if (get_subject (self) >= N_SUBJECTS)
    return;

  if (self->formats != subjects[get_subject (self)].formats)
    {
      self->formats = subjects[get_subject (self)].formats;
      for (const Format *format = self->formats; format->name != NULL; format++)
        gtk_string_list_append (labels, _ (format->label));
      adw_combo_row_set_model (self->format, G_LIST_MODEL (labels));
    }
  show_state (self);
}

static void
forget_job (ThrExportDialog *self)
{
  thr_job_cancel (&self->job);
  g_clear_handle_id (&self->progress_source, g_source_remove);
}

static void
on_finished (gpointer owner, gpointer data, const GError *error)
{
  g_autofree char *name = g_filename_display_basename (((Export *) data)->path);
  ThrExportDialog *self = owner;

  forget_job (self);
  if (error == NULL)
    {
      /* Translators: %s is a file's name. */
      thr_widget_show_toast (GTK_WIDGET (self->graph), _ ("Exported to “%s”"), name);
      gtk_window_destroy (GTK_WINDOW (self));
      return;
    }

  gtk_label_set_text (GTK_LABEL (self->problem), error->message);
  gtk_widget_set_visible (self->problem, TRUE);
  show_state (self);
}

static gboolean
show_progress (gpointer data)
{
  ThrExportDialog *self = data;

  gtk_progress_bar_set_fraction (GTK_PROGRESS_BAR (self->progress_bar), thr_job_get_fraction (self->job));
  return G_SOURCE_CONTINUE;
}

static Export *
create_export (ThrExportDialog *self)
{
  const char *format = get_format (self)->name;
  ThrEntryId first, last;

  if (get_subject (self) == SUBJECT_GRAPH)
    return export_new_for_graph (self->graph, g_str_equal (format, "svg"));

  find_rows (self, get_subject (self), &first, &last);
  return export_new_for_entries (thr_document_get_visibility (self->document), first, last,
                                 thr_report_format_find (format));
}

void
thr_export_dialog_start (ThrExportDialog *self, const char *path)
{
  static const ThrJobClass class = { write_file, on_finished, export_free };
  Export *export = create_export (self);

  forget_job (self);
  export->path = g_strdup (path);
  export->inputs = thr_widget_list_inputs (GTK_WIDGET (self->graph));
  thr_widget_start_write (&self->job, GTK_WIDGET (self), &class, export, path);
  self->progress_source = g_timeout_add (PROGRESS_INTERVAL_MS, show_progress, self);

  gtk_widget_set_visible (self->problem, FALSE);
  show_progress (self);
  show_state (self);
}

static void
on_path_chosen (GtkWidget *widget, const char *path)
{
  thr_export_dialog_start (THR_EXPORT_DIALOG (widget), path);
}

/* Never the trace's own name, which "trace.txt" would be without the word that is added. */
static void
on_export (ThrExportDialog *self)
{
  const ThrSource *source = g_ptr_array_index (thr_document_get_trace (self->document)->sources, 0);
  g_autofree char *base = g_filename_display_basename (thr_input_get_path (source->input));
  g_autofree char *name = g_strdup_printf ("%.*s-%s.%s", (int) strcspn (base, "."), base,
                                           get_subject (self) == SUBJECT_GRAPH ? "graph" : "events",
                                           get_format (self)->extension);

  thr_choose_save_path (GTK_WIDGET (self), _ ("Export"), name, on_path_chosen);
}

gboolean
thr_export_dialog_choose (ThrExportDialog *self, const char *subject, const char *format)
{
  for (Subject i = 0; i < N_SUBJECTS; i++)
    for (guint k = 0; subjects[i].formats[k].name != NULL; k++)
      if (g_str_equal (subjects[i].name, subject) && g_str_equal (subjects[i].formats[k].name, format))
        {
          adw_combo_row_set_selected (self->subject, i);
          adw_combo_row_set_selected (self->format, k);
          return TRUE;
        }
  return FALSE;
}

static void
thr_export_dialog_unrealize (GtkWidget *widget)
{
  forget_job (THR_EXPORT_DIALOG (widget));
  GTK_WIDGET_CLASS (thr_export_dialog_parent_class)->unrealize (widget);
}

static void
thr_export_dialog_finalize (GObject *object)
{
  ThrExportDialog *self = THR_EXPORT_DIALOG (object);

  forget_job (self);
  g_object_unref (self->graph);
  g_object_unref (self->view_state);
  g_object_unref (self->document);
  G_OBJECT_CLASS (thr_export_dialog_parent_class)->finalize (object);
}

static void
thr_export_dialog_class_init (ThrExportDialogClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = thr_export_dialog_finalize;
  widget_class->unrealize = thr_export_dialog_unrealize;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/thresher/Thresher/dialogs/export-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrExportDialog, choices);
  gtk_widget_class_bind_template_child (widget_class, ThrExportDialog, export);
  gtk_widget_class_bind_template_child (widget_class, ThrExportDialog, progress_bar);
  gtk_widget_class_bind_template_child (widget_class, ThrExportDialog, problem);
  gtk_widget_class_bind_template_child (widget_class, ThrExportDialog, subject);
  gtk_widget_class_bind_template_child (widget_class, ThrExportDialog, format);
  gtk_widget_class_bind_template_callback (widget_class, on_subject_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_export);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
thr_export_dialog_init (ThrExportDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

ThrExportDialog *
thr_export_dialog_new (ThrDocument *document, ThrViewState *view_state, ThrGraph *graph)
{
  ThrExportDialog *self = g_object_new (THR_TYPE_EXPORT_DIALOG, NULL);
  g_autoptr (GtkStringList) labels = gtk_string_list_new (NULL);
  ThrEntryId first, last;

  self->document = g_object_ref (document);
  self->view_state = g_object_ref (view_state);
  self->graph = g_object_ref (graph);

  for (Subject i = 0; i < N_SUBJECTS; i++)
    gtk_string_list_append (labels, _ (subjects[i].label));
  adw_combo_row_set_model (self->subject, G_LIST_MODEL (labels));
  if (find_rows (self, SUBJECT_SELECTED, &first, &last) > 1)
    adw_combo_row_set_selected (self->subject, SUBJECT_SELECTED);
  on_subject_changed (self);

  thr_follow (self, view_state, "selection-changed", show_state);
  thr_follow (self, document, "visibility-changed", show_state);
  return self;
}
