/* Asks whether to split a plotted field by another, and makes the plot. */

#include "ui/graph/plot-dialog.h"

#include "ui/signals.h"
#include "ui/widgets/short-text.h"

#include <glib/gi18n.h>

/* Of each name in the title. Its row sets no limit on lines, as GTK would then warn of a title
 * that is narrower than an ellipsis. */
#define MAX_NAME_BYTES 80

struct _ThrPlotDialog
{
  AdwWindow parent_instance;

  ThrDocument *document;
  ThrLaneCatalog *catalog;
  guint source;
  char *event, *field;
  GPtrArray *split_fields; /* for each choice but the first, as the trace spells it */
  ThrJob *plotting;

  AdwActionRow *field_row;
  AdwComboRow *split_row;
  GtkWidget *plot_button, *spinner, *error_label;
};

static guint plotted_signal;

G_DEFINE_FINAL_TYPE (ThrPlotDialog, thr_plot_dialog, ADW_TYPE_WINDOW)

static void
set_busy (ThrPlotDialog *self, gboolean busy)
{
  gtk_widget_set_sensitive (self->plot_button, !busy);
  gtk_spinner_set_spinning (GTK_SPINNER (self->spinner), busy);
}

static void
on_plotted (gpointer owner, gpointer plot, const GError *error)
{
  ThrPlotDialog *self = owner;

  if (error == NULL)
    {
      g_signal_emit (self, plotted_signal, 0, thr_lane_catalog_show_plot (self->catalog, plot));
      gtk_window_destroy (GTK_WINDOW (self));
      return;
    }
  set_busy (self, FALSE);
  gtk_label_set_text (GTK_LABEL (self->error_label), error->message);
  gtk_widget_set_visible (self->error_label, TRUE);
}

static void
on_plot_clicked (ThrPlotDialog *self)
{
  static const ThrJobClass class = { thr_plot_compute, on_plotted, thr_plot_unref };
  guint split = adw_combo_row_get_selected (self->split_row);
  ThrSavedPlot choice = { self->source, self->event, self->field,
                          split > 0 ? self->split_fields->pdata[split - 1] : NULL };

  set_busy (self, TRUE);
  gtk_widget_set_visible (self->error_label, FALSE);
  thr_job_start (&self->plotting, self, &class,
                 thr_plot_new (thr_document_get_trace (self->document), &choice));
}

static void
stop_plotting (ThrPlotDialog *self)
{
  thr_job_cancel (&self->plotting);
  set_busy (self, FALSE);
}

static void
thr_plot_dialog_finalize (GObject *object)
{
  ThrPlotDialog *self = THR_PLOT_DIALOG (object);

  g_object_unref (self->document);
  g_free (self->event);
  g_ptr_array_unref (self->split_fields);
  g_free (self->field);
  g_object_unref (self->catalog);

  G_OBJECT_CLASS (thr_plot_dialog_parent_class)->finalize (object);
}

static void
thr_plot_dialog_class_init (ThrPlotDialogClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = thr_plot_dialog_finalize;
  plotted_signal = thr_signal_new (class, "plotted", 1, G_TYPE_POINTER);

  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/graph/plot-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrPlotDialog, field_row);
  gtk_widget_class_bind_template_child (widget_class, ThrPlotDialog, split_row);
  gtk_widget_class_bind_template_child (widget_class, ThrPlotDialog, plot_button);
  gtk_widget_class_bind_template_child (widget_class, ThrPlotDialog, spinner);
  gtk_widget_class_bind_template_child (widget_class, ThrPlotDialog, error_label);
  gtk_widget_class_bind_template_callback (widget_class, on_plot_clicked);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
thr_plot_dialog_init (ThrPlotDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect (self, "unrealize", G_CALLBACK (stop_plotting), NULL);
  self->split_fields = g_ptr_array_new_with_free_func (g_free);
}

static void
add_choice (ThrPlotDialog *self, GtkStringList *choices, const char *field)
{
  g_ptr_array_add (self->split_fields, g_strdup (field));
  gtk_string_list_take (choices, thr_text_to_printable (thr_text_from_string (field)));
}

GtkWindow *
thr_plot_dialog_new (ThrDocument *document,
                     ThrLaneCatalog *catalog,
                     const ThrEventType *type,
                     const char *field)
{
  ThrPlotDialog *self = g_object_new (THR_TYPE_PLOT_DIALOG, NULL);
  /* Translators: the choice for "Split By" that makes one lane of all events. */
  g_autoptr (GtkStringList) choices = gtk_string_list_new ((const char *[]){ _ ("Nothing"), NULL });
  g_autofree char *event = thr_event_type_format_name (type);
  g_autofree char *short_event = thr_short_text_new (event, MAX_NAME_BYTES);
  g_autofree char *short_field = thr_short_text_new (field, MAX_NAME_BYTES);
  g_autofree char *title = g_strdup_printf ("%s: %s", short_event, short_field);

  self->catalog = g_object_ref (catalog);
  self->document = g_object_ref (document);
  self->source = type->source->index;
  self->event = g_steal_pointer (&event);
  self->field = g_strdup (field);

  for (guint i = 0; i < type->fields->len; i++)
    {
      const ThrField *other = type->fields->pdata[i];

      if (other->kind != THR_FIELD_ARRAY && !g_str_equal (other->name, field))
        add_choice (self, choices, other->name);
    }
  for (guint i = 0; thr_own_field_names[i] != NULL; i++)
    add_choice (self, choices, thr_own_field_names[i]);

  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (self->field_row), title);
  adw_combo_row_set_model (self->split_row, G_LIST_MODEL (choices));
  thr_follow (self, document, "trace-changing", stop_plotting);
  gtk_widget_grab_focus (self->plot_button);
  return GTK_WINDOW (self);
}
