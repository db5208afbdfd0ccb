/* Lists a trace's events, and the fields of the chosen one. */

#include "ui/pairs/side-chooser.h"

#include "core/query/expression/field-ref.h"
#include "ui/accessible-names.h"
#include "ui/graph/lane.h"
#include "ui/pairs/choice-factory.h"

#include <glib/gi18n.h>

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

const ThrEventType *
thr_side_chooser_get_event (ThrSideChooser *self)
{
  return get_choice (self->event, self->types);
}

void
thr_side_chooser_set_event (ThrSideChooser *self, const ThrEventType *type)
{
  guint position;

  if (g_ptr_array_find (self->types, type, &position))
    gtk_drop_down_set_selected (self->event, position);
}

const char *
thr_side_chooser_get_field (ThrSideChooser *self)
{
  return get_choice (self->field, self->fields);
}

void
thr_side_chooser_set_field (ThrSideChooser *self, const char *field)
{
  for (guint i = 0; i < self->fields->len; i++)
    if (g_strcmp0 (g_ptr_array_index (self->fields, i), field) == 0)
      {
        gtk_drop_down_set_selected (self->field, i);
        return;
      }
}

void
thr_side_chooser_read (ThrSideChooser *self, ThrPairSide *side)
{
  const ThrEventType *type = thr_side_chooser_get_event (self);
  ThrText condition = thr_text_trim (thr_text_from_string (gtk_editable_get_text (self->condition)));

  *side = (ThrPairSide){ type->source->index, thr_event_type_format_name (type),
                         g_strdup (thr_side_chooser_get_field (self)),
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
  const ThrEventType *type = thr_side_chooser_get_event (self);
  const char *previous = thr_side_chooser_get_field (self);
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
  thr_side_chooser_set_field (self, previous);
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

void
thr_side_chooser_fill (ThrSideChooser *self, const ThrTrace *trace, const ThrFieldCatalog *catalog)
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
  GType type = G_TYPE_FROM_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = thr_side_chooser_finalize;
  changed_signal = g_signal_new ("changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  activated_signal = g_signal_new ("activated", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/pairs/side-chooser.ui");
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
