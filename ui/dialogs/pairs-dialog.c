/* Keeps the end in step with the start, and runs the pairing. */

#include "ui/dialogs/pairs-dialog.h"

#include "core/analysis/pairs.h"
#include "core/base/error.h"
#include "core/base/job.h"
#include "ui/graph/lane.h"
#include "ui/signals.h"
#include "ui/widgets/accessible-names.h"
#include "ui/widgets/list-models.h"
#include "ui/widgets/short-text.h"

#include <glib/gi18n.h>

/* The rows in which one end of a pair is chosen: its event, its matching field and a condition.
 *
 * Signals:
 *   changed ()    the event or the field is another
 *   activated ()  Enter was pressed in the condition */

#define THR_TYPE_SIDE_CHOOSER (thr_side_chooser_get_type ())
G_DECLARE_FINAL_TYPE (ThrSideChooser, thr_side_chooser, THR, SIDE_CHOOSER, AdwPreferencesGroup)

struct _ThrSideChooser
{
  AdwPreferencesGroup parent_instance;

  GtkDropDown *event, *field;
  GtkEditable *condition;

  const ThrFieldCatalog *catalog;
  GPtrArray *types;  /* ThrEventType, for each choice */
  GPtrArray *fields; /* names, for each choice; the first is NULL */
};

static guint changed_signal, activated_signal;

G_DEFINE_FINAL_TYPE (ThrSideChooser, thr_side_chooser, ADW_TYPE_PREFERENCES_GROUP)

static gpointer
get_choice (GtkDropDown *drop_down, GPtrArray *choices)
{
  guint position = gtk_drop_down_get_selected (drop_down);

  return position < choices->len ? g_ptr_array_index (choices, position) : NULL;
}

/* NULL until it is filled, or if the trace has no events. */
static const ThrEventType *
side_chooser_get_event (ThrSideChooser *self)
{
  return get_choice (self->event, self->types);
}

static void
side_chooser_set_event (ThrSideChooser *self, const ThrEventType *type)
{
  guint position;

  if (g_ptr_array_find (self->types, type, &position))
    gtk_drop_down_set_selected (self->event, position);
}

/* NULL stands for no field. Setting one that the event lacks changes nothing. */
static const char *
side_chooser_get_field (ThrSideChooser *self)
{
  return get_choice (self->field, self->fields);
}

static void
side_chooser_set_field (ThrSideChooser *self, const char *field)
{
  for (guint i = 0; i < self->fields->len; i++)
    if (g_strcmp0 (g_ptr_array_index (self->fields, i), field) == 0)
      {
        gtk_drop_down_set_selected (self->field, i);
        return;
      }
}

/* Fills @side with new strings. There must be an event. */
static void
side_chooser_read (ThrSideChooser *self, ThrPairSide *side)
{
  const ThrEventType *type = side_chooser_get_event (self);
  ThrText condition = thr_text_trim (thr_text_from_string (gtk_editable_get_text (self->condition)));

  *side = (ThrPairSide){ type->source->index, thr_event_type_format_name (type),
                         g_strdup (side_chooser_get_field (self)),
                         condition.length > 0 ? g_strndup (condition.data, condition.length) : NULL };
}

static void
on_field_changed (ThrSideChooser *self)
{
  g_signal_emit (self, changed_signal, 0);
}

static void
on_event_changed (ThrSideChooser *self)
{
  const ThrEventType *type = side_chooser_get_event (self);
  const char *previous = side_chooser_get_field (self);
  g_autoptr (GtkStringList) labels = gtk_string_list_new (NULL);

  if (type == NULL)
    return;

  g_ptr_array_set_size (self->fields, 1);
  thr_field_catalog_list (self->catalog, type->id, self->fields);
  for (guint i = 0; thr_own_field_names[i] != NULL; i++)
    g_ptr_array_add (self->fields, (gpointer) thr_own_field_names[i]);

  for (guint i = 0; i < self->fields->len; i++)
    gtk_string_list_take (labels, thr_text_to_printable (thr_text_from_string (
                                      i > 0 ? self->fields->pdata[i] : C_ ("matching field", "None"))));

  g_signal_handlers_block_by_func (self->field, on_field_changed, self);
  gtk_drop_down_set_model (self->field, G_LIST_MODEL (labels));
  side_chooser_set_field (self, previous);
  g_signal_handlers_unblock_by_func (self->field, on_field_changed, self);
  g_signal_emit (self, changed_signal, 0);
}

static void
on_condition_activated (ThrSideChooser *self)
{
  g_signal_emit (self, activated_signal, 0);
}

static int
compare_types (gconstpointer a, gconstpointer b)
{
  const ThrEventType *first = *(const ThrEventType *const *) a, *second = *(const ThrEventType *const *) b;

  if (first->source != second->source)
    return first->source->index < second->source->index ? -1 : 1;
  return strcmp (first->name, second->name);
}

/* Offers the events of @trace, and takes the focus. Both must last until it is emptied. */
static void
side_chooser_fill (ThrSideChooser *self, const ThrTrace *trace, const ThrFieldCatalog *catalog)
{
  g_autoptr (GtkStringList) labels = gtk_string_list_new (NULL);

  self->catalog = catalog;
  for (guint id = 0; id < trace->types->len; id++)
    if (thr_trace_get_type (trace, id)->n_entries > 0)
      g_ptr_array_add (self->types, (gpointer) thr_trace_get_type (trace, id));
  g_ptr_array_sort (self->types, compare_types);

  /* The name is first, because a drop-down searches by prefix. */
  for (guint i = 0; i < self->types->len; i++)
    {
      const ThrEventType *type = self->types->pdata[i];
      g_autofree char *file = thr_lane_name_source (trace, type->source);
      /* Translators: an event that a program wrote to trace_marker. */
      const char *note = file != NULL ? file : type->recorded_as != type ? _ ("marker") : NULL;

      gtk_string_list_take (labels, note != NULL ? g_strdup_printf ("%s (%s)", type->name, note)
                                                 : g_strdup (type->name));
    }
  gtk_drop_down_set_model (self->event, G_LIST_MODEL (labels));
  on_event_changed (self);
  gtk_widget_grab_focus (GTK_WIDGET (self->event));
}

static void
side_chooser_empty (ThrSideChooser *self)
{
  g_ptr_array_set_size (self->types, 0);
  g_ptr_array_set_size (self->fields, 0);
}

static void
side_chooser_restore (ThrSideChooser *self, const ThrTrace *trace, const ThrPairSide *side)
{
  side_chooser_set_event (self, thr_trace_find_type (trace, side->source, side->event));
  side_chooser_set_field (self, side->field);
}

static void
thr_side_chooser_finalize (GObject *object)
{
  ThrSideChooser *self = THR_SIDE_CHOOSER (object);

  g_ptr_array_unref (self->types);
  g_ptr_array_unref (self->fields);

  G_OBJECT_CLASS (thr_side_chooser_parent_class)->finalize (object);
}

static void
thr_side_chooser_class_init (ThrSideChooserClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = thr_side_chooser_finalize;
  changed_signal = thr_signal_new (class, "changed", 0);
  activated_signal = thr_signal_new (class, "activated", 0);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/thresher/Thresher/dialogs/side-chooser.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrSideChooser, event);
  gtk_widget_class_bind_template_child (widget_class, ThrSideChooser, field);
  gtk_widget_class_bind_template_child (widget_class, ThrSideChooser, condition);
  gtk_widget_class_bind_template_callback (widget_class, on_event_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_field_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_condition_activated);
}

static void
thr_side_chooser_init (ThrSideChooser *self)
{
  self->types = g_ptr_array_new ();
  self->fields = g_ptr_array_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
  thr_drop_down_shorten_choices (self->event);
  thr_drop_down_shorten_choices (self->field);
  thr_drop_down_set_name (self->event, _ ("Event"));
  thr_drop_down_set_name (self->field, _ ("Matching Field"));
}

#define MAX_PROBLEM_BYTES 300

struct _ThrPairsDialog
{
  AdwWindow parent_instance;

  ThrSideChooser *start, *end;
  GtkWidget *sides, *pair_button, *spinner;
  GtkLabel *status;

  ThrDocument *document;
  ThrJob *pairing;
  ThrPairSpec *earlier;            /* what was chosen when the trace was swapped, until it is chosen again */
  const ThrEventType *start_event; /* the last for which the end was guessed */
};

static guint paired_signal;

G_DEFINE_FINAL_TYPE (ThrPairsDialog, thr_pairs_dialog, ADW_TYPE_WINDOW)

static void
set_busy (ThrPairsDialog *self, gboolean busy)
{
  gtk_widget_set_sensitive (self->pair_button, !busy && side_chooser_get_event (self->start) != NULL);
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

typedef struct
{
  ThrTrace *trace;
  ThrPairSpec *spec;
  ThrPairs *pairs;
} Work;

static void
work_free (gpointer data)
{
  g_autofree Work *work = data;

  g_clear_pointer (&work->pairs, thr_pairs_unref);
  thr_pair_spec_free (work->spec);
  thr_trace_unref (work->trace);
}

static gboolean
make_pairs (gpointer data, ThrJob *job, GError **error)
{
  Work *work = data;

  work->pairs = thr_pairs_new (work->trace, work->spec, thr_job_get_cancellable (job), error);
  return work->pairs != NULL
         && (work->pairs->track != NULL
             || thr_fail (error, THR_ERROR_USAGE,
                          _ ("No start is followed by a matching end (starts: %'u, ends: %'u)"),
                          work->pairs->n_unmatched_starts, work->pairs->n_unmatched_ends));
}

static void
on_paired (gpointer self, gpointer data, const GError *error)
{
  if (error != NULL)
    {
      set_busy (self, FALSE);
      show_problem (self, error->message);
      return;
    }
  g_signal_emit (self, paired_signal, 0, ((Work *) data)->pairs);
  gtk_window_destroy (GTK_WINDOW (self));
}

static ThrPairSpec *
read_spec (ThrPairsDialog *self)
{
  ThrPairSpec *spec = g_new0 (ThrPairSpec, 1);

  side_chooser_read (self->start, &spec->start);
  side_chooser_read (self->end, &spec->end);
  return spec;
}

static void
pair (ThrPairsDialog *self)
{
  static const ThrJobClass class = { make_pairs, on_paired, work_free };
  g_autoptr (ThrPairSpec) spec = NULL;

  if (!gtk_widget_get_sensitive (self->pair_button))
    return;

  spec = read_spec (self);
  if ((spec->start.field == NULL) != (spec->end.field == NULL))
    {
      show_problem (self, _ ("Choose a matching field for both events, or for neither"));
      return;
    }

  set_busy (self, TRUE);
  thr_job_start (
      &self->pairing, self, &class,
      g_memdup2 (&(Work){ thr_trace_ref (thr_document_get_trace (self->document)), g_steal_pointer (&spec) },
                 sizeof (Work)));
}

static void
on_start_changed (ThrPairsDialog *self)
{
  const ThrEventType *start = side_chooser_get_event (self->start);

  if (start != self->start_event)
    {
      ThrPairGuess guess;

      self->start_event = start;
      if (start != NULL && thr_pairs_guess (thr_document_get_trace (self->document), start, &guess))
        {
          side_chooser_set_event (self->end, guess.end);
          side_chooser_set_field (self->start, guess.start_field);
          side_chooser_set_field (self->end, guess.end_field);
        }
    }
  else
    side_chooser_set_field (self->end, side_chooser_get_field (self->start));
  show_problem (self, NULL);
}

static void
fill (ThrPairsDialog *self)
{
  const ThrFieldCatalog *catalog = thr_document_get_fields (self->document);
  const ThrTrace *trace = thr_document_get_trace (self->document);
  const ThrEventType *first_choice =
      self->start_event != NULL ? self->start_event : thr_pairs_guess_start (trace);

  gtk_widget_set_sensitive (self->sides, catalog != NULL);
  if (catalog != NULL)
    {
      self->start_event = NULL;
      side_chooser_fill (self->end, trace, catalog);
      side_chooser_fill (self->start, trace, catalog);
      side_chooser_set_event (self->start, first_choice);
    }
  if (catalog != NULL && self->earlier != NULL)
    {
      side_chooser_restore (self->start, trace, &self->earlier->start);
      side_chooser_restore (self->end, trace, &self->earlier->end);
      g_clear_pointer (&self->earlier, thr_pair_spec_free);
    }
  set_busy (self, catalog == NULL);
}

static void
forget_trace (ThrPairsDialog *self)
{
  thr_job_cancel (&self->pairing);
  if (side_chooser_get_event (self->start) != NULL)
    self->earlier = read_spec (self);
  side_chooser_empty (self->start);
  side_chooser_empty (self->end);
  self->start_event = NULL;
}

/* A closed window is unrealized at once, while any reference puts off its disposal. */
static void
thr_pairs_dialog_unrealize (GtkWidget *widget)
{
  ThrPairsDialog *self = THR_PAIRS_DIALOG (widget);

  thr_job_cancel (&self->pairing);
  g_signal_handlers_disconnect_by_data (self->document, self);

  GTK_WIDGET_CLASS (thr_pairs_dialog_parent_class)->unrealize (widget);
}

static void
thr_pairs_dialog_finalize (GObject *object)
{
  ThrPairsDialog *self = THR_PAIRS_DIALOG (object);

  g_clear_pointer (&self->earlier, thr_pair_spec_free);
  g_object_unref (self->document);

  G_OBJECT_CLASS (thr_pairs_dialog_parent_class)->finalize (object);
}

static void
thr_pairs_dialog_class_init (ThrPairsDialogClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = thr_pairs_dialog_finalize;
  widget_class->unrealize = thr_pairs_dialog_unrealize;
  paired_signal = thr_signal_new (class, "paired", 1, G_TYPE_POINTER);

  g_type_ensure (THR_TYPE_SIDE_CHOOSER);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/thresher/Thresher/dialogs/pairs-dialog.ui");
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
  show_problem (self, NULL);
}

GtkWindow *
thr_pairs_dialog_new (ThrDocument *document, const ThrEventType *start)
{
  ThrPairsDialog *self = g_object_new (THR_TYPE_PAIRS_DIALOG, NULL);

  self->document = g_object_ref (document);
  self->start_event = start;
  thr_follow (self, document, "trace-changing", forget_trace);
  thr_follow (self, document, "trace-changed", fill);
  thr_follow (self, document, "fields-ready", fill);
  fill (self);
  return GTK_WINDOW (self);
}
