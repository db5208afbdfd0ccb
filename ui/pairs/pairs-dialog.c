/* Keeps the end in step with the start, and runs the pairing. */

#include "ui/pairs/pairs-dialog.h"

#include "core/query/pairs-guess.h"
#include "ui/filter/field-names.h"
#include "ui/pairs/pair-lanes.h"
#include "ui/pairs/side-chooser.h"
#include "ui/short-text.h"

#include <glib/gi18n.h>

#define MAX_PROBLEM_BYTES 300

struct _ThrPairsDialog
{
  AdwWindow parent_instance;

  ThrSideChooser *start, *end;
  GtkWidget *sides, *pair_button, *spinner;
  GtkLabel *status;

  ThrDocument *document;
  ThrLaneModel *model;
  GCancellable *cancellable;
  const ThrEventType *start_event; /* the last for which the end was guessed */
};

static guint paired_signal;

G_DEFINE_FINAL_TYPE (ThrPairsDialog, thr_pairs_dialog, ADW_TYPE_WINDOW)

static void
set_busy (ThrPairsDialog *self, gboolean busy)
{
  gtk_widget_set_sensitive (self->pair_button, !busy && thr_side_chooser_get_event (self->start) != NULL);
  gtk_spinner_set_spinning (GTK_SPINNER (self->spinner), busy);
}

/* With NULL, says what the dialog is for. */
static void
show_problem (ThrPairsDialog *self, const char *problem)
{
  g_autofree char *text = thr_short_text_new (
      problem != NULL ? problem
                      : _ ("Each end closes the last start that has the same value in its matching field."),
      MAX_PROBLEM_BYTES);

  gtk_label_set_text (self->status, text);
  gtk_widget_set_css_classes (GTK_WIDGET (self->status),
                              (const char *[]){ problem != NULL ? "error" : "dim-label", NULL });
}

static void
on_paired (GObject *model, GAsyncResult *result, gpointer data)
{
  g_autoptr (ThrPairsDialog) self = data;
  g_autoptr (GError) error = NULL;
  ThrLane *lane = thr_pair_lanes_add_finish (result, &error);

  if (g_cancellable_is_cancelled (self->cancellable))
    return;

  if (lane == NULL)
    {
      set_busy (self, FALSE);
      show_problem (self, error->message);
      return;
    }
  g_signal_emit (self, paired_signal, 0, lane);
  gtk_window_destroy (GTK_WINDOW (self));
}

static void
pair (ThrPairsDialog *self)
{
  g_autoptr (ThrPairSpec) spec = g_new0 (ThrPairSpec, 1);

  if (!gtk_widget_get_sensitive (self->pair_button))
    return;

  thr_side_chooser_read (self->start, &spec->start);
  thr_side_chooser_read (self->end, &spec->end);
  if ((spec->start.field == NULL) != (spec->end.field == NULL))
    {
      show_problem (self, _ ("Choose a matching field for both events, or for neither"));
      return;
    }

  set_busy (self, TRUE);
  thr_pair_lanes_add_async (self->model, thr_document_get_trace (self->document), spec, self->cancellable,
                            on_paired, g_object_ref (self));
}

static void
on_start_changed (ThrPairsDialog *self)
{
  const ThrEventType *start = thr_side_chooser_get_event (self->start);

  if (start != self->start_event)
    {
      ThrPairGuess guess;

      self->start_event = start;
      if (start != NULL && thr_pairs_guess (thr_document_get_trace (self->document), start, &guess))
        {
          thr_side_chooser_set_event (self->end, guess.end);
          thr_side_chooser_set_field (self->start, guess.start_field);
          thr_side_chooser_set_field (self->end, guess.end_field);
        }
    }
  else
    thr_side_chooser_set_field (self->end, thr_side_chooser_get_field (self->start));
  show_problem (self, NULL);
}

static void
fill (ThrPairsDialog *self)
{
  const ThrFieldCatalog *catalog =
      thr_field_names_get_catalog (thr_field_names_for_document (self->document));
  const ThrTrace *trace = thr_document_get_trace (self->document);
  const ThrEventType *first_choice =
      self->start_event != NULL ? self->start_event : thr_pairs_guess_start (trace);

  gtk_widget_set_sensitive (self->sides, catalog != NULL);
  if (catalog != NULL)
    {
      self->start_event = NULL;
      thr_side_chooser_fill (self->end, trace, catalog);
      thr_side_chooser_fill (self->start, trace, catalog);
      thr_side_chooser_set_event (self->start, first_choice);
    }
  set_busy (self, catalog == NULL);
}

/* A closed window is unrealized at once, while the worker's reference puts off its disposal. */
static void
thr_pairs_dialog_unrealize (GtkWidget *widget)
{
  ThrPairsDialog *self = THR_PAIRS_DIALOG (widget);

  g_cancellable_cancel (self->cancellable);
  g_signal_handlers_disconnect_by_data (thr_field_names_for_document (self->document), self);

  GTK_WIDGET_CLASS (thr_pairs_dialog_parent_class)->unrealize (widget);
}

static void
thr_pairs_dialog_finalize (GObject *object)
{
  ThrPairsDialog *self = THR_PAIRS_DIALOG (object);

  g_object_unref (self->cancellable);
  g_object_unref (self->model);
  g_object_unref (self->document);

  G_OBJECT_CLASS (thr_pairs_dialog_parent_class)->finalize (object);
}

static void
thr_pairs_dialog_class_init (ThrPairsDialogClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = thr_pairs_dialog_finalize;
  widget_class->unrealize = thr_pairs_dialog_unrealize;
  paired_signal = g_signal_new ("paired", G_TYPE_FROM_CLASS (class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 1, G_TYPE_POINTER);

  g_type_ensure (THR_TYPE_SIDE_CHOOSER);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/pairs/pairs-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrPairsDialog, start);
  gtk_widget_class_bind_template_child (widget_class, ThrPairsDialog, end);
  gtk_widget_class_bind_template_child (widget_class, ThrPairsDialog, sides);
  gtk_widget_class_bind_template_child (widget_class, ThrPairsDialog, pair_button);
  gtk_widget_class_bind_template_child (widget_class, ThrPairsDialog, spinner);
  gtk_widget_class_bind_template_child (widget_class, ThrPairsDialog, status);
  gtk_widget_class_bind_template_callback (widget_class, pair);
  gtk_widget_class_bind_template_callback (widget_class, on_start_changed);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
thr_pairs_dialog_init (ThrPairsDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->cancellable = g_cancellable_new ();
  show_problem (self, NULL);
}

GtkWindow *
thr_pairs_dialog_new (ThrDocument *document, ThrLaneModel *model, const ThrEventType *start)
{
  ThrPairsDialog *self = g_object_new (THR_TYPE_PAIRS_DIALOG, NULL);

  self->document = g_object_ref (document);
  self->model = g_object_ref (model);
  self->start_event = start;
  g_signal_connect_object (thr_field_names_for_document (document), "ready", G_CALLBACK (fill), self,
                           G_CONNECT_SWAPPED);
  fill (self);
  return GTK_WINDOW (self);
}
