/* The panel that follows the selection. */

#include "ui/panels/details.h"

#include "ui/accessible-names.h"
#include "ui/graph/span-details.h"
#include "ui/panels/fact-table.h"
#include "ui/short-text.h"
#include "ui/widgets.h"

#include <glib/gi18n.h>

enum
{
  MARGIN = 14,
  MIN_WIDTH = 240,
  MAX_TITLE_BYTES = 200,
};

struct _ThrDetails
{
  GtkWidget parent_instance;

  ThrDocument *document;
  ThrViewState *view_state;

  GtkWidget *scroller;
  GtkWidget *content; /* the added sections, then `entry_box` and `placeholder` */
  GtkWidget *entry_box;
  GtkWidget *title, *subtitle;
  ThrFactTable *table;
  GtkWidget *placeholder;

  ThrEntryId shown_entry;
  guint update_callback;
};

G_DEFINE_FINAL_TYPE (ThrDetails, thr_details, GTK_TYPE_WIDGET)

static void
update_placeholder (ThrDetails *self)
{
  gboolean is_empty = TRUE;

  for (GtkWidget *child = gtk_widget_get_prev_sibling (self->placeholder); child != NULL;
       child = gtk_widget_get_prev_sibling (child))
    is_empty &= !gtk_widget_get_visible (child);
  gtk_widget_set_visible (self->placeholder, is_empty);
}

static char *
describe_selection (ThrDetails *self, ThrEntryId first, ThrEntryId last)
{
  const ThrVisibility *visibility = thr_document_get_visibility (self->document);
  const ThrTime *times = visibility->trace->entries.time;
  guint n_rows = thr_bitmap_rank (visibility->listed, last + 1) - thr_bitmap_rank (visibility->listed, first);
  g_autofree char *duration =
      thr_time_format_duration (visibility->trace->time_unit, times[last] - times[first]);

  if (first == last)
    return g_strdup_printf (_ ("Event %u"), first);

  /* Translators: %s is a duration, as in "Event 1200, of 35 selected over 1.250 ms". */
  return g_strdup_printf (
      ngettext ("Event %u, of %'u selected over %s", "Event %u, of %'u selected over %s", n_rows),
      self->shown_entry, n_rows, duration);
}

static void
show_entry (ThrDetails *self, ThrEntryId entry)
{
  ThrTrace *trace = thr_document_get_trace (self->document);
  g_autofree char *name = thr_event_type_format_name (thr_trace_get_entry_type (trace, entry));
  g_autofree char *title = thr_short_text_new (name, MAX_TITLE_BYTES);

  gtk_label_set_text (GTK_LABEL (self->title), title);
  thr_fact_table_show_entry (self->table, trace, entry);
  self->shown_entry = entry;
}

static gboolean
update (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  ThrDetails *self = THR_DETAILS (widget);
  ThrEntryId entry = thr_view_state_get_selected (self->view_state);
  ThrEntryId first, last;

  if (thr_view_state_get_selection (self->view_state, &first, &last))
    {
      g_autofree char *subtitle = NULL;

      if (entry != self->shown_entry)
        show_entry (self, entry);
      subtitle = describe_selection (self, first, last);
      gtk_label_set_text (GTK_LABEL (self->subtitle), subtitle);
    }

  if (entry == THR_ENTRY_NONE)
    thr_widget_give_up_focus (self->entry_box);
  gtk_widget_set_visible (self->entry_box, entry != THR_ENTRY_NONE);
  update_placeholder (self);
  self->update_callback = 0;
  return G_SOURCE_REMOVE;
}

/* Once a frame at most, as a held key or a drag changes the selection faster than that. */
static void
queue_update (ThrDetails *self)
{
  if (self->update_callback == 0)
    self->update_callback = gtk_widget_add_tick_callback (GTK_WIDGET (self), update, NULL, NULL);
}

static void
thr_details_dispose (GObject *object)
{
  ThrDetails *self = THR_DETAILS (object);

  g_clear_pointer (&self->scroller, gtk_widget_unparent);
  g_clear_object (&self->view_state);
  g_clear_object (&self->document);
  G_OBJECT_CLASS (thr_details_parent_class)->dispose (object);
}

static void
thr_details_class_init (ThrDetailsClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = thr_details_dispose;
  gtk_widget_class_set_layout_manager_type (widget_class, GTK_TYPE_BIN_LAYOUT);
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static GtkWidget *
append_label (GtkWidget *box, const char *style)
{
  GtkWidget *label = thr_wrapping_label_new (style);

  gtk_box_append (GTK_BOX (box), label);
  return label;
}

static void
thr_details_init (ThrDetails *self)
{
  self->shown_entry = THR_ENTRY_NONE;
  self->content =
      g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", MARGIN, "margin-start",
                    MARGIN, "margin-end", MARGIN, "margin-top", MARGIN, "margin-bottom", MARGIN, NULL);

  self->entry_box =
      g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "visible", FALSE, NULL);
  self->title = append_label (self->entry_box, "heading");
  self->subtitle = append_label (self->entry_box, "dim-label");
  gtk_widget_set_margin_bottom (self->subtitle, 10);
  self->table = thr_fact_table_new ();
  gtk_box_append (GTK_BOX (self->entry_box), GTK_WIDGET (self->table));
  gtk_box_append (GTK_BOX (self->content), self->entry_box);

  self->placeholder = append_label (self->content, "dim-label");
  g_object_set (self->placeholder, "label", _ ("Select an event to see its fields"), "vexpand", TRUE,
                "xalign", 0.5f, "yalign", 0.5f, "justify", GTK_JUSTIFY_CENTER, NULL);

  self->scroller = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER,
                                 "width-request", MIN_WIDTH, "child", self->content, NULL);
  gtk_viewport_set_scroll_to_focus (GTK_VIEWPORT (gtk_widget_get_parent (self->content)), TRUE);
  gtk_widget_set_parent (self->scroller, GTK_WIDGET (self));
  gtk_widget_set_hexpand (GTK_WIDGET (self), FALSE);
  thr_widget_set_accessible_name (GTK_WIDGET (self), _ ("Details"));
  thr_widget_set_accessible_name (self->scroller, _ ("Details"));
}

GtkWidget *
thr_details_new (ThrDocument *document, ThrViewState *view_state)
{
  ThrDetails *self = g_object_new (THR_TYPE_DETAILS, NULL);

  self->document = g_object_ref (document);
  self->view_state = g_object_ref (view_state);
  g_signal_connect_object (view_state, "selection-changed", G_CALLBACK (queue_update), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "visibility-changed", G_CALLBACK (queue_update), self,
                           G_CONNECT_SWAPPED);
  thr_details_add_section (self, thr_span_details_new (document, view_state));
  return GTK_WIDGET (self);
}

void
thr_details_add_section (ThrDetails *self, GtkWidget *section)
{
  gtk_box_prepend (GTK_BOX (self->content), section);
  g_signal_connect_object (section, "notify::visible", G_CALLBACK (queue_update), self, G_CONNECT_SWAPPED);
  queue_update (self);
}
