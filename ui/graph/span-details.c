/* The facts of the bar that is selected in the graph. */

#include "ui/graph/span-details.h"

#include "ui/graph/markers.h"
#include "ui/graph/time-spent.h"
#include "ui/short-text.h"
#include "ui/widgets.h"

#include <glib/gi18n.h>

#define MAX_TEXT_BYTES 300

struct _ThrSpanDetails
{
  GtkWidget parent_instance;

  ThrDocument *document;
  ThrViewState *state;
  GtkWidget *content; /* NULL while no bar is selected */
};

G_DEFINE_FINAL_TYPE (ThrSpanDetails, thr_span_details, GTK_TYPE_WIDGET)

static GtkWidget *
new_label (const char *text, const char *style)
{
  g_autofree char *shortened = thr_short_text_new (text, MAX_TEXT_BYTES);
  GtkWidget *label = thr_wrapping_label_new (style);

  gtk_label_set_text (GTK_LABEL (label), shortened);
  return label;
}

/* A link's address is the number of its fact. */
static gboolean
on_link_activated (ThrSpanDetails *self, const char *address)
{
  const ThrVisibility *visibility = thr_document_get_visibility (self->document);
  g_autoptr (ThrHit) span = thr_hit_ref (thr_view_state_get_span (self->state));
  const ThrHitFact *fact = &g_array_index (span->facts, ThrHitFact, g_ascii_strtoull (address, NULL, 10));

  if (fact->entry != THR_ENTRY_NONE)
    thr_view_state_select (self->state, thr_visibility_find_nearest_listed (visibility, fact->entry));
  thr_view_state_reveal (
      self->state, fact->entry != THR_ENTRY_NONE ? visibility->trace->entries.time[fact->entry] : fact->time);
  return TRUE;
}

static GtkWidget *
new_value (ThrSpanDetails *self, const ThrHitFact *fact, guint index)
{
  GtkWidget *label = new_label (fact->value, "numeric");

  if (fact->entry != THR_ENTRY_NONE || fact->time != THR_TIME_NONE)
    {
      g_autofree char *markup =
          g_markup_printf_escaped ("<a href=\"%u\"><span underline=\"none\">%s</span></a>", index,
                                   gtk_label_get_text (GTK_LABEL (label)));

      gtk_label_set_markup (GTK_LABEL (label), markup);
      g_signal_connect_swapped (label, "activate-link", G_CALLBACK (on_link_activated), self);
    }
  gtk_widget_set_hexpand (label, TRUE);
  return label;
}

static void
add_row (GtkGrid *grid, int row, const char *label, GtkWidget *value)
{
  GtkWidget *name = new_label (label, "dim-label");

  gtk_label_set_wrap (GTK_LABEL (name), FALSE);
  gtk_grid_attach (grid, name, 0, row, 1, 1);
  gtk_grid_attach (grid, value, 1, row, 1, 1);
}

/* How the time was spent follows the first fact, which is the duration. */
static GtkWidget *
new_table (ThrSpanDetails *self, const ThrHit *span)
{
  GtkGrid *grid = g_object_new (GTK_TYPE_GRID, "column-spacing", 14, "row-spacing", 3, "margin-top", 10,
                                "margin-bottom", 10, NULL);
  const ThrTracks *tracks = thr_document_get_tracks (self->document);
  g_autoptr (ThrHit) spent = thr_hit_new (NULL, span->time_unit);
  int row = 0;

  if (tracks != NULL)
    thr_time_spent_describe (tracks, span, spent);

  for (guint i = 0; i < span->facts->len; i++)
    {
      const ThrHitFact *fact = &g_array_index (span->facts, ThrHitFact, i);

      add_row (grid, row++, fact->label, new_value (self, fact, i));
      for (guint k = 0; i == 0 && k < spent->facts->len; k++)
        {
          fact = &g_array_index (spent->facts, ThrHitFact, k);
          add_row (grid, row++, fact->label, new_label (fact->value, "numeric"));
        }
    }
  return GTK_WIDGET (grid);
}

static void
on_zoom_clicked (ThrSpanDetails *self)
{
  const ThrHit *span = thr_view_state_get_span (self->state);

  thr_view_state_frame (self->state, span->start, span->end);
}

static void
on_mark_clicked (ThrSpanDetails *self)
{
  const ThrHit *span = thr_view_state_get_span (self->state);

  thr_markers_set_interval (self->state, span->start, span->end);
}

static void
add_button (ThrSpanDetails *self, GtkWidget *box, const char *label, void (*handler) (ThrSpanDetails *))
{
  GtkWidget *button = gtk_button_new_with_label (label);

  g_signal_connect_swapped (button, "clicked", G_CALLBACK (handler), self);
  gtk_box_append (GTK_BOX (box), button);
}

static void
update (ThrSpanDetails *self)
{
  const ThrHit *span = thr_view_state_get_span (self->state);
  GtkWidget *buttons;

  g_clear_pointer (&self->content, gtk_widget_unparent);
  gtk_widget_set_visible (GTK_WIDGET (self), span != NULL);
  if (span == NULL)
    return;

  buttons = g_object_new (GTK_TYPE_BOX, "spacing", 6, "margin-bottom", 14, NULL);
  /* Translators: a verb; the button zooms to the selected bar. */
  add_button (self, buttons, _ ("Zoom"), on_zoom_clicked);
  add_button (self, buttons, _ ("Set Markers"), on_mark_clicked);

  self->content = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  gtk_box_append (GTK_BOX (self->content), new_label (span->title, "heading"));
  if (span->subtitle != NULL)
    gtk_box_append (GTK_BOX (self->content), new_label (span->subtitle, "dim-label"));
  gtk_box_append (GTK_BOX (self->content), new_table (self, span));
  gtk_box_append (GTK_BOX (self->content), buttons);
  gtk_box_append (GTK_BOX (self->content), gtk_separator_new (GTK_ORIENTATION_HORIZONTAL));
  gtk_widget_set_parent (self->content, GTK_WIDGET (self));
}

static void
thr_span_details_dispose (GObject *object)
{
  ThrSpanDetails *self = THR_SPAN_DETAILS (object);

  g_clear_pointer (&self->content, gtk_widget_unparent);
  g_clear_object (&self->state);
  g_clear_object (&self->document);

  G_OBJECT_CLASS (thr_span_details_parent_class)->dispose (object);
}

static void
thr_span_details_class_init (ThrSpanDetailsClass *class)
{
  G_OBJECT_CLASS (class)->dispose = thr_span_details_dispose;
  gtk_widget_class_set_layout_manager_type (GTK_WIDGET_CLASS (class), GTK_TYPE_BIN_LAYOUT);
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (class), GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
thr_span_details_init (ThrSpanDetails *self)
{
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Selected bar"),
                                  -1);
}

GtkWidget *
thr_span_details_new (ThrDocument *document, ThrViewState *view_state)
{
  ThrSpanDetails *self = g_object_new (THR_TYPE_SPAN_DETAILS, NULL);

  self->document = g_object_ref (document);
  self->state = g_object_ref (view_state);
  g_signal_connect_object (view_state, "span-changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  update (self);
  return GTK_WIDGET (self);
}
