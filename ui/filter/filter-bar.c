/* Shows the rules of a document, and how much they leave. */

#include "ui/filter/filter-bar.h"

#include "ui/filter/chip.h"
#include "ui/filter/spill-layout.h"

#include <glib/gi18n.h>

struct _ThrFilterBar
{
  GtkWidget parent_instance;

  GtkBox *chips, *controls;
  GtkWidget *scroller;
  ThrExpressionEntry *entry;
  GtkSpinner *spinner;
  GtkLabel *count;

  ThrDocument *document;
  guint n_chips;
  gboolean has_new_chip;
};

G_DEFINE_FINAL_TYPE (ThrFilterBar, thr_filter_bar, GTK_TYPE_WIDGET)

static void
update_count (ThrFilterBar *self)
{
  const ThrVisibility *visibility = thr_document_get_visibility (self->document);
  guint n_all = visibility->trace->entries.length;
  g_autofree char *text =
      g_strdup_printf (ngettext ("%'u of %'u event listed", "%'u of %'u events listed", n_all),
                       visibility->listed->n_set, n_all);

  gtk_label_set_text (self->count, text);
  gtk_spinner_set_spinning (self->spinner, thr_document_is_applying (self->document));
}

/* Once the chips have been laid out, which changes their width. */
static void
reveal_new_chip (ThrFilterBar *self, GParamSpec *property, GtkAdjustment *position)
{
  if (self->has_new_chip)
    gtk_adjustment_set_value (position, gtk_adjustment_get_upper (position));
}

static void
update_chips (ThrFilterBar *self)
{
  guint n_rules = thr_document_get_filter (self->document)->n_rules;
  GtkWidget *chip;

  /* The focus would otherwise start again from the top of the window. */
  if (gtk_widget_get_focus_child (GTK_WIDGET (self->chips)) != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  while ((chip = gtk_widget_get_first_child (GTK_WIDGET (self->chips))) != NULL)
    gtk_box_remove (self->chips, chip);
  for (guint i = 0; i < n_rules; i++)
    gtk_box_append (self->chips, thr_chip_new (self->document, i));

  self->has_new_chip = n_rules > self->n_chips;
  self->n_chips = n_rules;
  gtk_widget_set_visible (self->scroller, n_rules > 0);
  update_count (self);
}

static void
thr_filter_bar_dispose (GObject *object)
{
  g_clear_object (&THR_FILTER_BAR (object)->document);
  gtk_widget_dispose_template (GTK_WIDGET (object), THR_TYPE_FILTER_BAR);

  G_OBJECT_CLASS (thr_filter_bar_parent_class)->dispose (object);
}

static void
thr_filter_bar_class_init (ThrFilterBarClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = thr_filter_bar_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/filter/filter-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrFilterBar, chips);
  gtk_widget_class_bind_template_child (widget_class, ThrFilterBar, controls);
  gtk_widget_class_bind_template_child (widget_class, ThrFilterBar, scroller);
  gtk_widget_class_bind_template_child (widget_class, ThrFilterBar, spinner);
  gtk_widget_class_bind_template_child (widget_class, ThrFilterBar, count);
}

static void
thr_filter_bar_init (ThrFilterBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_set_layout_manager (GTK_WIDGET (self), thr_spill_layout_new ());
  g_signal_connect_object (gtk_scrolled_window_get_hadjustment (GTK_SCROLLED_WINDOW (self->scroller)),
                           "notify::upper", G_CALLBACK (reveal_new_chip), self, G_CONNECT_SWAPPED);
}

GtkWidget *
thr_filter_bar_new (ThrDocument *document)
{
  ThrFilterBar *self = g_object_new (THR_TYPE_FILTER_BAR, NULL);

  self->document = g_object_ref (document);
  self->entry = thr_expression_entry_new (document);
  gtk_box_prepend (self->controls, GTK_WIDGET (self->entry));
  g_signal_connect_object (document, "filter-changed", G_CALLBACK (update_chips), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "visibility-changed", G_CALLBACK (update_count), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "apply-failed", G_CALLBACK (update_count), self, G_CONNECT_SWAPPED);
  update_chips (self);
  return GTK_WIDGET (self);
}

ThrExpressionEntry *
thr_filter_bar_get_entry (ThrFilterBar *self)
{
  return self->entry;
}
