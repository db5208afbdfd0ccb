/* Turns clicks, drags, the wheel and keys into selection and scrolling. */

#include "ui/list/grid-input.h"

#include "ui/entry-menu.h"
#include "ui/menus.h"

#include <glib/gi18n.h>

#define INPUT_KEY "thr-grid-input"
#define WHOLE_LIST ((gint64) G_MAXUINT32)

enum
{
  ROWS_PER_NOTCH = 3,
  EDGE_SCROLL_MS = 40,
};

typedef struct
{
  ThrEventGrid *grid; /* which owns this */
  ThrDocument *document;
  ThrViewState *view_state;
  double drag_start_y, drag_y;
  double top_before_swipe;
  guint edge_scroll_source;
} Input;

static void
input_free (gpointer data)
{
  Input *self = data;

  g_clear_handle_id (&self->edge_scroll_source, g_source_remove);
  g_object_unref (self->document);
  g_object_unref (self->view_state);
  g_free (self);
}

static GtkAdjustment *
get_vertical (Input *self)
{
  return gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->grid));
}

static GtkAdjustment *
get_horizontal (Input *self)
{
  return gtk_scrollable_get_hadjustment (GTK_SCROLLABLE (self->grid));
}

static void
scroll_by (GtkAdjustment *adjustment, double n_steps)
{
  gtk_adjustment_set_value (adjustment, gtk_adjustment_get_value (adjustment)
                                            + n_steps * gtk_adjustment_get_step_increment (adjustment));
}

static void
choose (Input *self, ThrEntryId entry, gboolean extend)
{
  if (entry == THR_ENTRY_NONE)
    return;

  if (extend)
    thr_view_state_extend_selection (self->view_state, entry);
  else
    thr_view_state_select (self->view_state, entry);
}

static void
move (Input *self, gint64 n_rows, gboolean extend)
{
  const ThrBitmap *listed = thr_document_get_visibility (self->document)->listed;
  ThrEntryId cursor = thr_view_state_get_selected (self->view_state);
  gint64 row;

  if (listed->n_set == 0)
    return;

  if (cursor == THR_ENTRY_NONE)
    row = (gint64) (gtk_adjustment_get_value (get_vertical (self)) + 0.5) + (ABS (n_rows) > 1 ? n_rows : 0);
  else
    row = thr_bitmap_rank (listed, cursor) + n_rows - (n_rows > 0 && !thr_bitmap_get (listed, cursor));

  choose (self, thr_bitmap_select (listed, CLAMP (row, 0, listed->n_set - 1)), extend);
  thr_event_grid_reveal_selected (self->grid);
}

static GMenu *
new_step_menu (void)
{
  GMenu *menu = g_menu_new ();

  g_menu_append (menu, _ ("Next of This _Task"), "win.next-of-task");
  g_menu_append (menu, _ ("Previous of This Task"), "win.previous-of-task");
  g_menu_append (menu, _ ("Next on This _CPU"), "win.next-of-cpu");
  g_menu_append (menu, _ ("Previous on This CPU"), "win.previous-of-cpu");
  g_menu_append (menu, _ ("Next of This Kin_d"), "win.next-of-type");
  g_menu_append (menu, _ ("Previous of This Kind"), "win.previous-of-type");
  g_menu_append (menu, _ ("Next _Run of the Task"), "win.next-run");
  g_menu_append (menu, _ ("Previous Run of the Task"), "win.previous-run");
  g_menu_append (menu, _ ("The Task’s Wa_ker"), "win.go-to-waker");
  return menu;
}

static void
show_menu (Input *self, ThrEntryId entry, double x, double y)
{
  const ThrTrace *trace = thr_document_get_trace (self->document);
  g_autoptr (GMenu) menu = thr_entry_menu_new (trace, trace->entries.task[entry], trace->entries.type[entry],
                                               thr_trace_get_entry_cpu (trace, entry));
  g_autoptr (GMenu) section = g_menu_new ();

  g_menu_append (section, _ ("_Copy"), "win.copy-rows");
  if (entry == thr_view_state_get_selected (self->view_state))
    {
      g_autoptr (GMenu) steps = new_step_menu ();

      g_menu_append (section, _ ("Set Marker _A Here"), "win.mark-row(0)");
      g_menu_append (section, _ ("Set Marker _B Here"), "win.mark-row(1)");
      g_menu_append (section, _ ("Book_mark…"), "win.add-bookmark");
      g_menu_append_submenu (section, _ ("_Go To"), G_MENU_MODEL (steps));
    }
  g_menu_prepend_section (menu, NULL, G_MENU_MODEL (section));
  thr_menu_popup_at (G_MENU_MODEL (menu), GTK_WIDGET (self->grid), x, y);
}

static void
show_menu_at_point (Input *self, double x, double y)
{
  ThrEntryId entry = thr_event_grid_find_entry (self->grid, y);
  ThrEntryId first, last;

  if (entry == THR_ENTRY_NONE)
    return;

  if (!thr_view_state_get_selection (self->view_state, &first, &last) || entry < first || entry > last)
    choose (self, entry, FALSE);
  gtk_widget_grab_focus (GTK_WIDGET (self->grid));
  show_menu (self, entry, x, y);
}

static void
show_menu_at_cursor (Input *self)
{
  GtkWidget *grid = GTK_WIDGET (self->grid);
  const ThrBitmap *listed = thr_document_get_visibility (self->document)->listed;
  ThrEntryId entry = thr_view_state_get_selected (self->view_state);
  double rows_down;

  if (entry == THR_ENTRY_NONE || !thr_bitmap_get (listed, entry))
    return;

  thr_event_grid_reveal_selected (self->grid);
  rows_down = thr_bitmap_rank (listed, entry) + 1.0 - gtk_adjustment_get_value (get_vertical (self));
  show_menu (self, entry, gtk_widget_get_width (grid) / 3.0,
             rows_down * thr_event_grid_get_row_height (self->grid));
}

static void
on_secondary_pressed (Input *self, int n_presses, double x, double y)
{
  show_menu_at_point (self, x, y);
}

static gboolean
on_key_pressed (Input *self, guint key, guint code, GdkModifierType modifiers)
{
  gint64 page = (gint64) gtk_adjustment_get_page_increment (get_vertical (self));
  gboolean shift = (modifiers & GDK_SHIFT_MASK) != 0;
  const struct
  {
    guint key, keypad_key;
    gint64 n_rows;
    int n_steps_sideways;
  } moves[] = {
    { GDK_KEY_Up, GDK_KEY_KP_Up, -1 },
    { GDK_KEY_Down, GDK_KEY_KP_Down, 1 },
    { GDK_KEY_Page_Up, GDK_KEY_KP_Page_Up, -page },
    { GDK_KEY_Page_Down, GDK_KEY_KP_Page_Down, page },
    { GDK_KEY_Home, GDK_KEY_KP_Home, -WHOLE_LIST },
    { GDK_KEY_End, GDK_KEY_KP_End, WHOLE_LIST },
    { GDK_KEY_Left, GDK_KEY_KP_Left, 0, -1 },
    { GDK_KEY_Right, GDK_KEY_KP_Right, 0, 1 },
  };

  if (modifiers & GDK_ALT_MASK)
    return FALSE;

  if (key == GDK_KEY_Menu || (key == GDK_KEY_F10 && shift))
    {
      show_menu_at_cursor (self);
      return TRUE;
    }

  for (gsize i = 0; i < G_N_ELEMENTS (moves); i++)
    if (key == moves[i].key || key == moves[i].keypad_key)
      {
        if (moves[i].n_rows != 0)
          move (self, moves[i].n_rows, shift);
        else
          scroll_by (get_horizontal (self), moves[i].n_steps_sideways);
        return TRUE;
      }
  return FALSE;
}

static gboolean
on_scroll (Input *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  GdkModifierType modifiers =
      gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller));
  double steps = gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL
                     ? ROWS_PER_NOTCH
                     : 2.0 / thr_event_grid_get_row_height (self->grid);

  scroll_by (get_horizontal (self), steps * (modifiers & GDK_SHIFT_MASK ? dy : dx));
  scroll_by (get_vertical (self), steps * (modifiers & GDK_SHIFT_MASK ? dx : dy));
  return TRUE;
}

static gboolean
is_touch (GtkGestureDrag *gesture)
{
  return gtk_gesture_single_get_current_sequence (GTK_GESTURE_SINGLE (gesture)) != NULL;
}

/* Selecting a row beyond the edge scrolls to it, so the further out, the faster. */
static gboolean
extend_to_pointer (gpointer data)
{
  Input *self = data;
  const ThrBitmap *listed = thr_document_get_visibility (self->document)->listed;
  ThrEntryId entry = thr_event_grid_find_entry (self->grid, self->drag_y);

  if (entry == THR_ENTRY_NONE && listed->n_set > 0)
    entry = thr_bitmap_select (listed, self->drag_y < 0 ? 0 : listed->n_set - 1);
  choose (self, entry, TRUE);
  return G_SOURCE_CONTINUE;
}

static void
on_drag_begin (Input *self, double x, double y, GtkGestureDrag *gesture)
{
  GdkModifierType modifiers = gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (gesture));

  self->drag_start_y = y;
  self->top_before_swipe = gtk_adjustment_get_value (get_vertical (self));
  choose (self, thr_event_grid_find_entry (self->grid, y), (modifiers & GDK_SHIFT_MASK) != 0);
  gtk_widget_grab_focus (GTK_WIDGET (self->grid));
}

static void
on_drag_end (Input *self)
{
  g_clear_handle_id (&self->edge_scroll_source, g_source_remove);
}

static void
on_drag_update (Input *self, double dx, double dy, GtkGestureDrag *gesture)
{
  GtkWidget *grid = GTK_WIDGET (self->grid);

  self->drag_y = self->drag_start_y + dy;
  if (is_touch (gesture))
    gtk_adjustment_set_value (get_vertical (self),
                              self->top_before_swipe - dy / thr_event_grid_get_row_height (self->grid));
  else if (self->drag_y >= 0 && self->drag_y < gtk_widget_get_height (grid))
    {
      on_drag_end (self);
      if (gtk_drag_check_threshold (grid, 0, 0, 0, (int) dy))
        extend_to_pointer (self);
    }
  else if (self->edge_scroll_source == 0)
    self->edge_scroll_source = g_timeout_add (EDGE_SCROLL_MS, extend_to_pointer, self);
}

static gpointer
add_controller (Input *self, gpointer controller, const char *signal, GCallback handler)
{
  g_signal_connect_swapped (controller, signal, handler, self);
  gtk_widget_add_controller (GTK_WIDGET (self->grid), controller);
  return controller;
}

void
thr_grid_input_attach (ThrEventGrid *grid, ThrDocument *document, ThrViewState *view_state)
{
  Input *self = g_new0 (Input, 1);
  GtkGestureSingle *drag, *click, *long_press;

  *self = (Input){ grid, g_object_ref (document), g_object_ref (view_state) };
  g_object_set_data_full (G_OBJECT (grid), INPUT_KEY, self, input_free);

  add_controller (self, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (on_key_pressed));
  add_controller (self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES), "scroll",
                  G_CALLBACK (on_scroll));

  drag = add_controller (self, gtk_gesture_drag_new (), "drag-begin", G_CALLBACK (on_drag_begin));
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_drag_update), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (on_drag_end), self);

  click = add_controller (self, gtk_gesture_click_new (), "pressed", G_CALLBACK (on_secondary_pressed));
  gtk_gesture_single_set_button (click, GDK_BUTTON_SECONDARY);
  long_press =
      add_controller (self, gtk_gesture_long_press_new (), "pressed", G_CALLBACK (show_menu_at_point));
  gtk_gesture_single_set_touch_only (long_press, TRUE);
}

void
thr_grid_input_move (ThrEventGrid *grid, gint64 n_rows, gboolean extend)
{
  move (g_object_get_data (G_OBJECT (grid), INPUT_KEY), n_rows, extend);
}
