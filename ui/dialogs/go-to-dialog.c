/* One entry, and a line that says where it leads. */

#include "ui/dialogs/go-to-dialog.h"

#include "core/base/error.h"
#include "ui/signals.h"

#include <glib/gi18n.h>

/* Reads an entry number or a time. */

static gboolean
set_entry (ThrDestination *self, const ThrTrace *trace, guint64 number, GError **error)
{
  if (trace->entries.length == 0)
    return thr_fail (error, THR_ERROR_USAGE, _ ("The trace has no events."));
  if (number >= trace->entries.length)
    return thr_fail (error, THR_ERROR_USAGE, _ ("The last event is number %u."), trace->entries.length - 1);

  *self = (ThrDestination){ thr_trace_get_entry_time (trace, number), number };
  return TRUE;
}

static gboolean
set_time (ThrDestination *self, const ThrTrace *trace, ThrTime origin, ThrTime offset, GError **error)
{
  g_autofree char *start = thr_time_format (trace->time_unit, trace->start);
  g_autofree char *end = thr_time_format (trace->time_unit, trace->end);

  if (offset < trace->start - origin || offset > trace->end - origin)
    /* Translators: two times, in seconds. */
    return thr_fail (error, THR_ERROR_USAGE,
                     _ ("That is outside the trace, which was recorded from %s to %s."), start, end);

  *self = (ThrDestination){ origin + offset, THR_ENTRY_NONE };
  return TRUE;
}

gboolean
thr_destination_parse (ThrDestination *self,
                       const char *text,
                       const ThrTrace *trace,
                       ThrViewState *view_state,
                       GError **error)
{
  g_autofree char *copy = g_strstrip (g_strdup (text));
  const char *amount = copy + (copy[0] == '+');
  gboolean has_sign = copy[0] == '+' || copy[0] == '-';
  ThrEntryId selected = thr_view_state_get_selected (view_state);
  gboolean counts_ticks = trace->time_unit == THR_UNIT_TICKS;
  ThrTime origin, offset;
  guint64 number;

  if (!has_sign && thr_text_to_unsigned (thr_text_from_string (copy + (copy[0] == '#')), &number))
    return set_entry (self, trace, number, error);

  thr_view_state_get_time_origin (view_state, &origin);
  if (!counts_ticks && thr_time_parse_seconds (thr_text_from_string (amount), &offset))
    return set_time (self, trace, origin, offset, error);

  if (!(counts_ticks ? thr_time_parse_ticks : thr_time_parse_duration) (amount, &offset))
    return thr_fail (error, THR_ERROR_USAGE, _ ("That is neither an event number nor a time."));
  if (has_sign && selected == THR_ENTRY_NONE)
    return thr_fail (error, THR_ERROR_USAGE, _ ("Select an event to count from."));
  if (has_sign)
    return set_time (self, trace, thr_trace_get_entry_time (trace, selected), offset, error);
  return set_time (self, trace, counts_ticks ? origin : trace->start, offset, error);
}

struct _ThrGoToDialog
{
  AdwWindow parent_instance;

  GtkEditable *entry;
  GtkLabel *status, *hint;
  GtkWidget *go;

  ThrDocument *document;
  ThrViewState *view_state;
};

G_DEFINE_FINAL_TYPE (ThrGoToDialog, thr_go_to_dialog, ADW_TYPE_WINDOW)

static gboolean
parse (ThrGoToDialog *self, ThrDestination *destination, GError **error)
{
  return thr_destination_parse (destination, gtk_editable_get_text (self->entry),
                                thr_document_get_trace (self->document), self->view_state, error);
}

static char *
describe (const ThrDestination *destination, ThrTimeUnit unit)
{
  g_autofree char *time = thr_time_format (unit, destination->time);

  if (destination->entry == THR_ENTRY_NONE)
    /* Translators: %s is in seconds. */
    return g_strdup_printf (_ ("Time %s"), time);
  /* Translators: an event's number, and its time in seconds. */
  return g_strdup_printf (_ ("Event %u, at %s"), destination->entry, time);
}

static void
on_changed (ThrGoToDialog *self)
{
  g_autoptr (GError) error = NULL;
  ThrDestination destination;
  gboolean is_valid = parse (self, &destination, &error);
  g_autofree char *text = is_valid
                              ? describe (&destination, thr_document_get_trace (self->document)->time_unit)
                              : g_strdup (error->message);

  gtk_label_set_text (self->status, *gtk_editable_get_text (self->entry) != '\0' ? text : "");
  gtk_widget_set_css_classes (GTK_WIDGET (self->status),
                              (const char *[]){ is_valid ? "numeric" : "error", NULL });
  gtk_widget_set_sensitive (self->go, is_valid);
}

static void
on_go (ThrGoToDialog *self)
{
  ThrDestination destination;

  if (!parse (self, &destination, NULL))
    return;

  if (destination.entry != THR_ENTRY_NONE)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.go-to-entry", "u", destination.entry);
  else
    gtk_widget_activate_action (GTK_WIDGET (self), "win.go-to-time", "x", destination.time);
  gtk_window_destroy (GTK_WINDOW (self));
}

static void
thr_go_to_dialog_finalize (GObject *object)
{
  g_object_unref (THR_GO_TO_DIALOG (object)->view_state);
  g_object_unref (THR_GO_TO_DIALOG (object)->document);
  G_OBJECT_CLASS (thr_go_to_dialog_parent_class)->finalize (object);
}

static void
thr_go_to_dialog_class_init (ThrGoToDialogClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = thr_go_to_dialog_finalize;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/thresher/Thresher/dialogs/go-to-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrGoToDialog, entry);
  gtk_widget_class_bind_template_child (widget_class, ThrGoToDialog, status);
  gtk_widget_class_bind_template_child (widget_class, ThrGoToDialog, hint);
  gtk_widget_class_bind_template_child (widget_class, ThrGoToDialog, go);
  gtk_widget_class_bind_template_callback (widget_class, on_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_go);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
thr_go_to_dialog_init (ThrGoToDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWindow *
thr_go_to_dialog_new (ThrDocument *document, ThrViewState *view_state)
{
  ThrGoToDialog *self = g_object_new (THR_TYPE_GO_TO_DIALOG, NULL);

  self->document = g_object_ref (document);
  self->view_state = g_object_ref (view_state);
  thr_follow (self, document, "trace-changed", on_changed);
  if (thr_document_get_trace (document)->time_unit == THR_UNIT_TICKS)
    /* Translators: leave the word “ticks” as it is. */
    gtk_label_set_text (
        self->hint,
        _ ("23087 is an event number, and 5000 ticks is a time as the list shows it. +50 ticks or -50 ticks counts from the selected event."));
  on_changed (self);
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  return GTK_WINDOW (self);
}
