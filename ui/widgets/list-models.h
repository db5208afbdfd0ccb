/* Help with lists whose length and text a file chooses. */

#pragma once

#include <gtk/gtk.h>

/* A GtkSelectionModel whose items hold nothing. A row finds what to show by its position, so a long
 * list costs no object for each item, as it would with GtkMultiSelection. */

#define THR_TYPE_POSITIONS (thr_positions_get_type ())
G_DECLARE_FINAL_TYPE (ThrPositions, thr_positions, THR, POSITIONS, GObject)

struct _ThrPositions
{
  GObject parent_instance;

  guint length;
  guint n_announced, announcer; /* how many GTK knows of, and the idle source that tells it of more */
  GtkBitset *selected;
};

/* Unselects all. Rows that stay are not bound again, so refill them. Reset it to 0 before dropping it. */
void thr_positions_reset (ThrPositions *self, guint length);

/* Call it before selecting or scrolling to @position. */
void thr_positions_reach (ThrPositions *self, guint position);

/* For a widget that draws its own rows or cells, and has children that stand for them. */

/* A child that draws nothing, for a screen reader to find. */
static inline GtkWidget *
thr_row_item_new (GtkAccessibleRole role)
{
  return g_object_new (GTK_TYPE_BOX, "accessible-role", role, "can-target", FALSE, NULL);
}

static inline void
thr_row_item_place (GtkWidget *item, GtkAllocation place)
{
  /* GTK wants every widget measured before it is placed. */
  gtk_widget_measure (item, GTK_ORIENTATION_VERTICAL, -1, NULL, NULL, NULL, NULL);
  gtk_widget_size_allocate (item, &place, -1);
}

/* Whether @widget or a child has the focus, also while the window is not active. */
static inline gboolean
thr_widget_holds_focus (GtkWidget *widget)
{
  return gtk_widget_is_focus (widget) || gtk_widget_get_focus_child (widget) != NULL;
}

/* Whether it should also be drawn, because the keyboard is in use. */
static inline gboolean
thr_widget_shows_focus (GtkWidget *widget)
{
  GtkWidget *child = gtk_widget_get_focus_child (widget);

  return gtk_widget_has_visible_focus (child != NULL ? child : widget);
}

/* For a class's `focus`: the widget and its children are one stop for Tab. */
static inline gboolean
thr_widget_focus_as_one (GtkWidget *widget, GtkDirectionType direction)
{
  return !thr_widget_holds_focus (widget) && gtk_widget_grab_focus (widget);
}

/* Makes a drop-down of GtkStringObject ellipsize long ones, where it would ask for their whole width. */
void thr_drop_down_shorten_choices (GtkDropDown *drop_down);
