/* Lays out suggestions or a message. */

#include "ui/filter/hint-popover.h"

#include "ui/short-text.h"
#include "ui/widgets.h"

#include <glib/gi18n.h>

enum
{
  MAX_LIST_HEIGHT = 280,
  MAX_TEXT_BYTES = 400,
  MAX_WIDTH_CHARACTERS = 60,
  TEXT_INSET = 14, /* from the popover's edge to its text, as the style sheet has it */
};

struct _ThrHintPopover
{
  GtkPopover parent_instance;

  GtkWidget *scroller;
  GtkListBox *list;
  GtkWidget *message;
  int n_rows;
};

static guint chosen_signal;

G_DEFINE_FINAL_TYPE (ThrHintPopover, thr_hint_popover, GTK_TYPE_POPOVER)

static void
on_row_activated (ThrHintPopover *self, GtkListBoxRow *row)
{
  gtk_list_box_select_row (self->list, row);
  g_signal_emit (self, chosen_signal, 0);
}

static void
thr_hint_popover_class_init (ThrHintPopoverClass *class)
{
  chosen_signal = g_signal_new ("chosen", G_TYPE_FROM_CLASS (class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);
}

static void
thr_hint_popover_init (ThrHintPopover *self)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  self->list = GTK_LIST_BOX (gtk_list_box_new ());
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->list), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Suggestions"), -1);
  g_signal_connect_swapped (self->list, "row-activated", G_CALLBACK (on_row_activated), self);
  self->scroller =
      g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->list, "hscrollbar-policy", GTK_POLICY_NEVER,
                    "propagate-natural-height", TRUE, "propagate-natural-width", TRUE, "max-content-height",
                    MAX_LIST_HEIGHT, NULL);
  self->message = thr_wrapping_label_new ("error");
  g_object_set (self->message, "max-width-chars", MAX_WIDTH_CHARACTERS, "accessible-role",
                GTK_ACCESSIBLE_ROLE_ALERT, NULL);

  gtk_box_append (GTK_BOX (box), self->scroller);
  gtk_box_append (GTK_BOX (box), self->message);
  g_object_set (self, "child", box, "autohide", FALSE, "has-arrow", FALSE, "position", GTK_POS_BOTTOM,
                "halign", GTK_ALIGN_START, "can-focus", FALSE, NULL);
  gtk_popover_set_offset (GTK_POPOVER (self), -TEXT_INSET, 2);
  gtk_widget_add_css_class (GTK_WIDGET (self), "hints");
}

ThrHintPopover *
thr_hint_popover_new (void)
{
  return g_object_new (THR_TYPE_HINT_POPOVER, NULL);
}

static GtkWidget *
create_label (const char *text)
{
  g_autofree char *shown = thr_short_text_new (text != NULL ? text : "", MAX_TEXT_BYTES);

  return g_object_new (GTK_TYPE_LABEL, "label", shown, "xalign", 0.0f, "ellipsize", PANGO_ELLIPSIZE_END,
                       "max-width-chars", MAX_WIDTH_CHARACTERS, NULL);
}

static GtkWidget *
create_row (const ThrSuggestion *suggestion)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 24);
  GtkWidget *name = create_label (suggestion->name);
  GtkWidget *note = create_label (suggestion->note);

  gtk_widget_set_hexpand (name, TRUE);
  gtk_widget_add_css_class (note, "dim-label");
  gtk_box_append (GTK_BOX (box), name);
  gtk_box_append (GTK_BOX (box), note);
  return g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "focusable", FALSE, "focus-on-click", FALSE,
                       NULL);
}

static void
show (ThrHintPopover *self, GtkWidget *content, const GdkRectangle *place)
{
  gtk_widget_set_visible (self->scroller, content == self->scroller);
  gtk_widget_set_visible (self->message, content == self->message);
  gtk_popover_set_pointing_to (GTK_POPOVER (self), place);
  gtk_popover_popup (GTK_POPOVER (self));
}

void
thr_hint_popover_suggest (ThrHintPopover *self, const GArray *suggestions, const GdkRectangle *place)
{
  for (; self->n_rows > 0; self->n_rows--)
    gtk_list_box_remove (self->list, GTK_WIDGET (gtk_list_box_get_row_at_index (self->list, 0)));
  for (; self->n_rows < (int) suggestions->len; self->n_rows++)
    gtk_list_box_append (self->list, create_row (&g_array_index (suggestions, ThrSuggestion, self->n_rows)));

  /* A scroll bar's least length would leave a gap under a short list. */
  gtk_scrolled_window_set_policy (GTK_SCROLLED_WINDOW (self->scroller), GTK_POLICY_NEVER,
                                  self->n_rows > 2 ? GTK_POLICY_AUTOMATIC : GTK_POLICY_NEVER);
  gtk_adjustment_set_value (gtk_list_box_get_adjustment (self->list), 0);
  show (self, self->scroller, place);
}

void
thr_hint_popover_complain (ThrHintPopover *self, const char *message, const GdkRectangle *place)
{
  g_autofree char *shown = thr_short_text_new (message, MAX_TEXT_BYTES);

  gtk_label_set_text (GTK_LABEL (self->message), shown);
  show (self, self->message, place);
}

int
thr_hint_popover_get_selected (ThrHintPopover *self)
{
  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->list);

  return row != NULL ? gtk_list_box_row_get_index (row) : -1;
}

void
thr_hint_popover_move (ThrHintPopover *self, int step)
{
  int selected = thr_hint_popover_get_selected (self);
  int next = selected < 0 && step < 0 ? self->n_rows - 1 : (selected + step + self->n_rows) % self->n_rows;
  GtkListBoxRow *row = gtk_list_box_get_row_at_index (self->list, next);
  graphene_rect_t bounds;

  gtk_list_box_select_row (self->list, row);
  if (gtk_widget_compute_bounds (GTK_WIDGET (row), GTK_WIDGET (self->list), &bounds))
    gtk_adjustment_clamp_page (gtk_list_box_get_adjustment (self->list), bounds.origin.y,
                               bounds.origin.y + bounds.size.height);
}
