/* Keeps a row widget for each entry on screen, in step with scrolling, the filter and
 * the selection. */

#include "ui/list/event-grid.h"

#include "ui/graph/canvas.h"
#include "ui/signals.h"
#include "ui/widgets/entry-menu.h"
#include "ui/widgets/list-models.h"
#include "ui/widgets/menus.h"

#include <glib/gi18n.h>
#include <math.h>

/* The arithmetic of scrolling by rows. */

static void
scroll_move (ThrRowScroll *self, double top)
{
  self->top = MAX (MIN (top, self->listed->n_set - self->page), 0);
}

void
thr_row_scroll_set_top (ThrRowScroll *self, double top)
{
  double old_top = self->top;

  scroll_move (self, top);
  if (self->top != old_top && self->top < self->listed->n_set)
    {
      self->anchor = thr_bitmap_select (self->listed, (guint32) self->top);
      self->anchor_offset = floor (self->top) - self->top;
    }
}

static void
row_scroll_set_page (ThrRowScroll *self, double page)
{
  self->page = page;
  scroll_move (self, self->top);
}

void
thr_row_scroll_reveal (ThrRowScroll *self, guint32 row)
{
  double above = self->top - row;
  double below = row + 1.0 - (self->top + self->page);

  if (MAX (above, below) > self->page)
    thr_row_scroll_set_top (self, row - floor (self->page / 2));
  else if (above > 0)
    thr_row_scroll_set_top (self, row);
  else if (below > 0)
    thr_row_scroll_set_top (self, self->top + below);
}

void
thr_row_scroll_set_listed (ThrRowScroll *self, const ThrBitmap *listed, guint32 cursor)
{
  if (cursor != THR_BITMAP_NONE && thr_bitmap_get (self->listed, cursor))
    {
      double offset = thr_bitmap_rank (self->listed, cursor) - self->top;

      if (offset > -1 && offset < self->page)
        {
          self->anchor = cursor;
          self->anchor_offset = offset;
        }
    }

  self->listed = listed;
  scroll_move (self, thr_bitmap_rank (listed, self->anchor) - self->anchor_offset);
}

guint32
thr_row_scroll_get_rows (const ThrRowScroll *self, guint32 *first)
{
  *first = (guint32) self->top;
  return (guint32) MIN (ceil (self->top + self->page), self->listed->n_set) - *first;
}

enum
{
  ROW_PADDING = 3,
  NATURAL_ROWS = 12,
};

enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY,
};

struct _ThrEventGrid
{
  GtkWidget parent_instance;

  ThrViewState *view_state;
  ThrColumnLayout *layout;
  ThrVisibility *visibility;
  ThrEntryCursor cursor;

  GtkAdjustment *adjustments[2]; /* by GtkOrientation */
  GtkScrollablePolicy policies[2];
  ThrRowScroll scroll;
  GPtrArray *rows; /* the children, from top to bottom */
  int row_height;
  double char_width;

  double drag_start_y, drag_y;
  double top_before_swipe;
  guint edge_scroll_source;
};

G_DEFINE_FINAL_TYPE_WITH_CODE (ThrEventGrid,
                               thr_event_grid,
                               GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

/* The selected row takes the focus, so that a screen reader follows it. The grid holds
 * it while that row is off screen. */
static gboolean
thr_event_grid_grab_focus (GtkWidget *widget)
{
  ThrEventGrid *self = THR_EVENT_GRID (widget);
  ThrEventRow *row = thr_event_grid_find_row (self, thr_view_state_get_selected (self->view_state));

  if (row != NULL)
    return gtk_widget_grab_focus (GTK_WIDGET (row));
  return GTK_WIDGET_CLASS (thr_event_grid_parent_class)->grab_focus (widget);
}

/* Removes and returns the rows whose entries are not among the @count from @first. */
static GPtrArray *
take_spare_rows (ThrEventGrid *self, guint32 first, guint32 count)
{
  const ThrBitmap *listed = self->visibility->listed;
  GPtrArray *spare = g_ptr_array_new_with_free_func ((GDestroyNotify) gtk_widget_unparent);

  for (guint i = self->rows->len; i-- > 0;)
    {
      ThrEntryId entry = thr_event_row_get_entry (g_ptr_array_index (self->rows, i));
      guint32 position = thr_bitmap_rank (listed, entry);

      if (!thr_bitmap_get (listed, entry) || position < first || position - first >= count)
        g_ptr_array_add (spare, g_ptr_array_steal_index (self->rows, i));
    }
  return spare;
}

static void
fill_row (ThrEventGrid *self, ThrEventRow *row, ThrEntryId entry)
{
  self->cursor.rows = self->visibility->listed;
  thr_entry_cursor_move (&self->cursor, entry);
  thr_event_row_set_entry (row, &self->cursor, thr_view_state_get_matches (self->view_state));
}

/* Makes the row at @index that of @entry. Rows before it are right already. */
static ThrEventRow *
ensure_row (ThrEventGrid *self, guint index, ThrEntryId entry, GPtrArray *spare)
{
  ThrEventRow *row = index < self->rows->len ? g_ptr_array_index (self->rows, index) : NULL;

  if (row != NULL && thr_event_row_get_entry (row) == entry)
    return row;

  row = spare->len > 0 ? g_ptr_array_steal_index (spare, spare->len - 1) : thr_event_row_new (self->layout);
  gtk_widget_insert_after (GTK_WIDGET (row), GTK_WIDGET (self),
                           index > 0 ? g_ptr_array_index (self->rows, index - 1) : NULL);
  g_ptr_array_insert (self->rows, index, row);
  fill_row (self, row, entry);
  return row;
}

static void
update_rows (ThrEventGrid *self)
{
  guint32 first, count = thr_row_scroll_get_rows (&self->scroll, &first);
  g_autoptr (GPtrArray) spare = take_spare_rows (self, first, count);
  ThrEntryId first_selected, last_selected;
  gboolean has_selection = thr_view_state_get_selection (self->view_state, &first_selected, &last_selected);

  for (guint32 i = 0; i < count; i++)
    {
      ThrEntryId entry = thr_bitmap_select (self->visibility->listed, first + i);

      thr_event_row_set_state (ensure_row (self, i, entry, spare), first + i,
                               has_selection && entry >= first_selected && entry <= last_selected,
                               thr_row_marks_find (self->visibility, self->view_state, entry));
    }

  /* Before the spare rows go, as one of them may have the focus. */
  if (thr_widget_holds_focus (GTK_WIDGET (self)))
    gtk_widget_grab_focus (GTK_WIDGET (self));
}

static void
refill_rows (ThrEventGrid *self)
{
  for (guint i = 0; i < self->rows->len; i++)
    fill_row (self, self->rows->pdata[i], thr_event_row_get_entry (self->rows->pdata[i]));
  update_rows (self);
}

static void
on_scrolled (ThrEventGrid *self)
{
  thr_row_scroll_set_top (&self->scroll,
                          gtk_adjustment_get_value (self->adjustments[GTK_ORIENTATION_VERTICAL]));
  update_rows (self);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

static void
configure_adjustment (ThrEventGrid *self, GtkOrientation orientation, double value, double size, double page)
{
  GtkAdjustment *adjustment = self->adjustments[orientation];
  double step = orientation == GTK_ORIENTATION_VERTICAL ? 1 : 4 * self->char_width;

  g_signal_handlers_block_by_func (adjustment, on_scrolled, self);
  gtk_adjustment_configure (adjustment, value, 0, MAX (size, page), step, MAX (floor (page) - step, step),
                            page);
  g_signal_handlers_unblock_by_func (adjustment, on_scrolled, self);
}

static void
apply_scroll (ThrEventGrid *self)
{
  configure_adjustment (self, GTK_ORIENTATION_VERTICAL, self->scroll.top, self->visibility->listed->n_set,
                        self->scroll.page);
  update_rows (self);
}

/* The cursor of a range stays within it, if any of the range is still listed. */
static void
move_hidden_selection (ThrEventGrid *self)
{
  ThrEntryId cursor = thr_view_state_get_selected (self->view_state);
  ThrEntryId first, last, nearest;
  guint32 n_before, n_through;

  if (!thr_view_state_get_selection (self->view_state, &first, &last))
    return;
  nearest = thr_visibility_find_nearest_listed (self->visibility, cursor);
  if (nearest == cursor || nearest == THR_ENTRY_NONE)
    return;

  n_before = thr_bitmap_rank (self->visibility->listed, first);
  n_through = thr_bitmap_rank (self->visibility->listed, last + 1);
  if (n_before == n_through)
    thr_view_state_select (self->view_state, nearest);
  else
    thr_view_state_extend_selection (
        self->view_state,
        thr_bitmap_select (self->visibility->listed, cursor == first ? n_before : n_through - 1));
}

/* Scrolls to the selected entry, or to where it would be if it were listed. */
static void
reveal_selected (ThrEventGrid *self)
{
  ThrEntryId entry = thr_view_state_get_selected (self->view_state);

  if (entry != THR_ENTRY_NONE)
    thr_row_scroll_reveal (&self->scroll, thr_bitmap_rank (self->visibility->listed, entry));
  apply_scroll (self);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

static void
on_visibility_changed (ThrEventGrid *self, ThrDocument *document)
{
  g_autoptr (ThrVisibility) old_visibility = self->visibility;
  gboolean cursor_was_shown =
      thr_event_grid_find_row (self, thr_view_state_get_selected (self->view_state)) != NULL;

  self->visibility = thr_visibility_ref (thr_document_get_visibility (document));
  thr_row_scroll_set_listed (&self->scroll, self->visibility->listed,
                             thr_view_state_get_selected (self->view_state));

  g_signal_handlers_block_by_func (self->view_state, reveal_selected, self);
  move_hidden_selection (self);
  g_signal_handlers_unblock_by_func (self->view_state, reveal_selected, self);

  apply_scroll (self);
  refill_rows (self); /* times may count from the previous row */
  gtk_widget_queue_allocate (GTK_WIDGET (self));
  if (cursor_was_shown
      && thr_event_grid_find_row (self, thr_view_state_get_selected (self->view_state)) == NULL)
    reveal_selected (self);
}

static void
measure_font (ThrEventGrid *self)
{
  static const char sample[] = "0123456789";
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), sample);
  int width, height;

  pango_layout_get_size (layout, &width, &height);
  self->char_width = MAX (pango_units_to_double (width) / strlen (sample), 1);
  self->row_height = PANGO_PIXELS_CEIL (height) + 2 * ROW_PADDING;
}

static void
thr_event_grid_measure (GtkWidget *widget,
                        GtkOrientation orientation,
                        int for_size,
                        int *minimum,
                        int *natural,
                        int *minimum_baseline,
                        int *natural_baseline)
{
  ThrEventGrid *self = THR_EVENT_GRID (widget);

  measure_font (self);
  *minimum = *natural = self->row_height;
  if (orientation == GTK_ORIENTATION_VERTICAL)
    *natural *= NATURAL_ROWS;
}

void
thr_event_grid_place_columns (ThrEventGrid *self, int width)
{
  double scroll = gtk_adjustment_get_value (self->adjustments[GTK_ORIENTATION_HORIZONTAL]);

  thr_column_layout_allocate (self->layout, self->char_width, width);
  configure_adjustment (self, GTK_ORIENTATION_HORIZONTAL, scroll, thr_column_layout_get_width (self->layout),
                        width);
}

static void
thr_event_grid_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  ThrEventGrid *self = THR_EVENT_GRID (widget);
  GtkAdjustment *horizontal = self->adjustments[GTK_ORIENTATION_HORIZONTAL];
  GtkAllocation place = { .height = self->row_height };

  thr_event_grid_place_columns (self, width);
  place.width = thr_column_layout_get_width (self->layout);
  row_scroll_set_page (&self->scroll, (double) height / self->row_height);
  apply_scroll (self);

  place.x = -(int) gtk_adjustment_get_value (horizontal);
  place.y = (int) round ((floor (self->scroll.top) - self->scroll.top) * self->row_height);
  for (guint i = 0; i < self->rows->len; i++, place.y += self->row_height)
    thr_row_item_place (self->rows->pdata[i], place);
}

static void
thr_event_grid_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  GTK_WIDGET_CLASS (thr_event_grid_parent_class)->snapshot (widget, snapshot);
  if (gtk_widget_has_visible_focus (widget))
    thr_snapshot_outline (snapshot,
                          (ThrBox){ 0, 0, gtk_widget_get_width (widget), gtk_widget_get_height (widget) }, 0,
                          2, thr_palette_get ()->focus);
}

static void
set_adjustment (ThrEventGrid *self, GtkOrientation orientation, GtkAdjustment *adjustment)
{
  GtkAdjustment **slot = &self->adjustments[orientation];
  g_autoptr (GtkAdjustment) old_adjustment = *slot;

  if (old_adjustment != NULL)
    g_signal_handlers_disconnect_by_data (old_adjustment, self);
  *slot = g_object_ref_sink (adjustment != NULL ? adjustment : gtk_adjustment_new (0, 0, 0, 0, 0, 0));
  thr_follow (self, *slot, "value-changed", on_scrolled);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

static void
thr_event_grid_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  ThrEventGrid *self = THR_EVENT_GRID (object);

  if (id <= PROP_VADJUSTMENT)
    set_adjustment (self, id - PROP_HADJUSTMENT, g_value_get_object (value));
  else
    self->policies[id - PROP_HSCROLL_POLICY] = g_value_get_enum (value);
}

static void
thr_event_grid_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  ThrEventGrid *self = THR_EVENT_GRID (object);

  if (id <= PROP_VADJUSTMENT)
    g_value_set_object (value, self->adjustments[id - PROP_HADJUSTMENT]);
  else
    g_value_set_enum (value, self->policies[id - PROP_HSCROLL_POLICY]);
}

/* The pointer and the keys */

#define WHOLE_LIST ((gint64) G_MAXUINT32)

enum
{
  ROWS_PER_NOTCH = 3,
  EDGE_SCROLL_MS = 40,
};

static GtkAdjustment *
get_vertical (ThrEventGrid *self)
{
  return gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self));
}

static GtkAdjustment *
get_horizontal (ThrEventGrid *self)
{
  return gtk_scrollable_get_hadjustment (GTK_SCROLLABLE (self));
}

static void
scroll_by (GtkAdjustment *adjustment, double n_steps)
{
  gtk_adjustment_set_value (adjustment, gtk_adjustment_get_value (adjustment)
                                            + n_steps * gtk_adjustment_get_step_increment (adjustment));
}

static void
choose (ThrEventGrid *self, ThrEntryId entry, gboolean extend)
{
  if (entry == THR_ENTRY_NONE)
    return;

  if (extend)
    thr_view_state_extend_selection (self->view_state, entry);
  else
    thr_view_state_select (self->view_state, entry);
}

static void
move (ThrEventGrid *self, gint64 n_rows, gboolean extend)
{
  const ThrBitmap *listed = self->visibility->listed;
  ThrEntryId cursor = thr_view_state_get_selected (self->view_state);
  gint64 row;

  if (listed->n_set == 0)
    return;

  if (cursor == THR_ENTRY_NONE)
    row = (gint64) (gtk_adjustment_get_value (get_vertical (self)) + 0.5) + (ABS (n_rows) > 1 ? n_rows : 0);
  else
    row = thr_bitmap_rank (listed, cursor) + n_rows - (n_rows > 0 && !thr_bitmap_get (listed, cursor));

  choose (self, thr_bitmap_select (listed, CLAMP (row, 0, listed->n_set - 1)), extend);
  reveal_selected (self);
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
show_menu (ThrEventGrid *self, ThrEntryId entry, double x, double y)
{
  const ThrTrace *trace = self->visibility->trace;
  g_autoptr (GMenu) menu =
      thr_entry_menu_new (self->visibility, thr_trace_get_entry_task_id (trace, entry),
                          thr_trace_get_entry_type_id (trace, entry), thr_trace_get_entry_cpu (trace, entry));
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
  thr_menu_popup_at (G_MENU_MODEL (menu), GTK_WIDGET (self), x, y);
}

static void
show_menu_at_point (ThrEventGrid *self, double x, double y)
{
  ThrEntryId entry = thr_event_grid_find_entry (self, y);
  ThrEntryId first, last;

  if (entry == THR_ENTRY_NONE)
    return;

  if (!thr_view_state_get_selection (self->view_state, &first, &last) || entry < first || entry > last)
    choose (self, entry, FALSE);
  gtk_widget_grab_focus (GTK_WIDGET (self));
  show_menu (self, entry, x, y);
}

static void
show_menu_at_cursor (ThrEventGrid *self)
{
  GtkWidget *grid = GTK_WIDGET (self);
  const ThrBitmap *listed = self->visibility->listed;
  ThrEntryId entry = thr_view_state_get_selected (self->view_state);
  double rows_down;

  if (entry == THR_ENTRY_NONE || !thr_bitmap_get (listed, entry))
    return;

  reveal_selected (self);
  rows_down = thr_bitmap_rank (listed, entry) + 1.0 - gtk_adjustment_get_value (get_vertical (self));
  show_menu (self, entry, gtk_widget_get_width (grid) / 3.0, rows_down * self->row_height);
}

static void
on_secondary_pressed (ThrEventGrid *self, int n_presses, double x, double y)
{
  show_menu_at_point (self, x, y);
}

static gboolean
on_key_pressed (ThrEventGrid *self, guint key, guint code, GdkModifierType modifiers)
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
on_scroll (ThrEventGrid *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  GdkModifierType modifiers =
      gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller));
  double steps = gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL
                     ? ROWS_PER_NOTCH
                     : 2.0 / self->row_height;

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
  ThrEventGrid *self = data;
  const ThrBitmap *listed = self->visibility->listed;
  ThrEntryId entry = thr_event_grid_find_entry (self, self->drag_y);

  if (entry == THR_ENTRY_NONE && listed->n_set > 0)
    entry = thr_bitmap_select (listed, self->drag_y < 0 ? 0 : listed->n_set - 1);
  choose (self, entry, TRUE);
  return G_SOURCE_CONTINUE;
}

static void
on_drag_begin (ThrEventGrid *self, double x, double y, GtkGestureDrag *gesture)
{
  GdkModifierType modifiers = gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (gesture));

  self->drag_start_y = y;
  self->top_before_swipe = gtk_adjustment_get_value (get_vertical (self));
  choose (self, thr_event_grid_find_entry (self, y), (modifiers & GDK_SHIFT_MASK) != 0);
  gtk_widget_grab_focus (GTK_WIDGET (self));
}

static void
on_drag_end (ThrEventGrid *self)
{
  g_clear_handle_id (&self->edge_scroll_source, g_source_remove);
}

static void
on_drag_update (ThrEventGrid *self, double dx, double dy, GtkGestureDrag *gesture)
{
  GtkWidget *grid = GTK_WIDGET (self);

  self->drag_y = self->drag_start_y + dy;
  if (is_touch (gesture))
    gtk_adjustment_set_value (get_vertical (self), self->top_before_swipe - dy / self->row_height);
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
add_controller (ThrEventGrid *self, gpointer controller, const char *signal, GCallback handler)
{
  g_signal_connect_swapped (controller, signal, handler, self);
  gtk_widget_add_controller (GTK_WIDGET (self), controller);
  return controller;
}

static void
add_controllers (ThrEventGrid *self)
{
  GtkGestureSingle *drag, *click, *long_press;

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
thr_event_grid_move_cursor (ThrEventGrid *self, gint64 n_rows)
{
  move (self, n_rows, FALSE);
}

/* Life */

static void
thr_event_grid_dispose (GObject *object)
{
  on_drag_end (THR_EVENT_GRID (object));
  g_ptr_array_set_size (THR_EVENT_GRID (object)->rows, 0);
  G_OBJECT_CLASS (thr_event_grid_parent_class)->dispose (object);
}

static void
thr_event_grid_finalize (GObject *object)
{
  ThrEventGrid *self = THR_EVENT_GRID (object);

  g_ptr_array_unref (self->rows);
  g_object_unref (self->adjustments[GTK_ORIENTATION_HORIZONTAL]);
  g_object_unref (self->adjustments[GTK_ORIENTATION_VERTICAL]);
  thr_entry_cursor_clear (&self->cursor);
  thr_visibility_unref (self->visibility);
  g_object_unref (self->layout);
  g_object_unref (self->view_state);
  G_OBJECT_CLASS (thr_event_grid_parent_class)->finalize (object);
}

static void
thr_event_grid_class_init (ThrEventGridClass *class)
{
  GObjectClass *object_class = G_OBJECT_CLASS (class);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  object_class->set_property = thr_event_grid_set_property;
  object_class->get_property = thr_event_grid_get_property;
  object_class->dispose = thr_event_grid_dispose;
  object_class->finalize = thr_event_grid_finalize;
  widget_class->measure = thr_event_grid_measure;
  widget_class->size_allocate = thr_event_grid_size_allocate;
  widget_class->focus = thr_widget_focus_as_one;
  widget_class->snapshot = thr_event_grid_snapshot;
  widget_class->grab_focus = thr_event_grid_grab_focus;

  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_ROW_GROUP);
}

static void
thr_event_grid_init (ThrEventGrid *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  self->rows = g_ptr_array_new_with_free_func ((GDestroyNotify) gtk_widget_unparent);
  self->row_height = 1;
  self->char_width = 1;

  add_controllers (self);
  gtk_widget_set_focusable (widget, TRUE);
  g_signal_connect (self, "state-flags-changed", G_CALLBACK (gtk_widget_queue_draw), NULL);
  gtk_widget_set_overflow (widget, GTK_OVERFLOW_HIDDEN);
  gtk_widget_add_css_class (widget, "monospace");
  gtk_widget_add_css_class (widget, "caption");
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Events"), -1);
}

static void
take_trace (ThrEventGrid *self, ThrDocument *document)
{
  /* A row that has the focus must hand it on before it goes. */
  if (thr_widget_holds_focus (GTK_WIDGET (self)))
    GTK_WIDGET_CLASS (thr_event_grid_parent_class)->grab_focus (GTK_WIDGET (self));
  g_ptr_array_set_size (self->rows, 0);
  thr_entry_cursor_clear (&self->cursor);
  g_clear_pointer (&self->visibility, thr_visibility_unref);

  self->visibility = thr_visibility_ref (thr_document_get_visibility (document));
  self->cursor = thr_entry_cursor_make (self->visibility->trace, THR_ENTRY_NONE);
  self->scroll = (ThrRowScroll){ self->visibility->listed, .page = self->scroll.page };
  thr_column_layout_set_trace (self->layout, self->visibility->trace);
  reveal_selected (self);
}

ThrEventGrid *
thr_event_grid_new (ThrDocument *document, ThrViewState *view_state, ThrColumnLayout *layout)
{
  ThrEventGrid *self = g_object_new (THR_TYPE_EVENT_GRID, NULL);

  self->view_state = g_object_ref (view_state);
  self->layout = g_object_ref (layout);
  take_trace (self, document);

  thr_follow (self, document, "trace-changed", take_trace);
  thr_follow (self, document, "visibility-changed", on_visibility_changed);
  thr_follow (self, view_state, "selection-changed", reveal_selected);
  thr_follow (self, view_state, "markers-changed", update_rows);
  thr_follow (self, thr_view_state_get_bookmarks (view_state), "changed", update_rows);
  thr_follow (self, view_state, "matches-changed", refill_rows);
  thr_follow (self, layout, "content-changed", refill_rows);
  thr_follow (self, layout, "changed", gtk_widget_queue_allocate);
  return self;
}

ThrTrace *
thr_event_grid_get_trace (ThrEventGrid *self)
{
  return self->visibility->trace;
}

ThrEntryId
thr_event_grid_find_entry (ThrEventGrid *self, double y)
{
  double position = floor (self->scroll.top + y / self->row_height);

  if (position < 0 || position >= self->visibility->listed->n_set)
    return THR_ENTRY_NONE;
  return thr_bitmap_select (self->visibility->listed, (guint32) position);
}

ThrEventRow *
thr_event_grid_find_row (ThrEventGrid *self, ThrEntryId entry)
{
  for (guint i = 0; i < self->rows->len; i++)
    if (thr_event_row_get_entry (g_ptr_array_index (self->rows, i)) == entry)
      return g_ptr_array_index (self->rows, i);
  return NULL;
}

void
thr_event_grid_fit_column (ThrEventGrid *self, guint column)
{
  int width = 0;

  for (guint i = 0; i < self->rows->len; i++)
    {
      int cell_width = thr_event_row_measure_cell (g_ptr_array_index (self->rows, i), column);

      width = MAX (width, cell_width);
    }
  if (width > 0)
    thr_column_layout_resize (self->layout, column, width);
}
