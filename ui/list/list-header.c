/* Places the column titles, and lets the pointer and the keys change columns. */

#include "ui/list/list-header.h"

#include "core/base/hash.h"
#include "ui/graph/canvas.h"
#include "ui/signals.h"
#include "ui/widgets/menus.h"

#include <glib/gi18n.h>

/* The context menu of the event list's header. */

enum
{
  MAX_TYPES = 16,
  MAX_FIELDS = 32,
  RESIZE_CHARS = 4,
};

static void
append_section (GMenu *menu, const char *title, GMenu *section)
{
  g_menu_append_section (menu, title, G_MENU_MODEL (section));
  g_object_unref (section);
}

static GMenu *
new_column_section (const ThrListColumn *column, guint index)
{
  GMenu *section = g_menu_new ();

  thr_menu_append_target (section, _ ("_Wider"), "win.resize-column", "(ui)", index, RESIZE_CHARS);
  thr_menu_append_target (section, _ ("_Narrower"), "win.resize-column", "(ui)", index, -RESIZE_CHARS);
  thr_menu_append_target (section, _ ("_Fit to Rows"), "win.fit-column", "u", index);
  if (column->values->field != NULL && g_utf8_validate (column->values->field, -1, NULL))
    thr_menu_append_target (section, _ ("_Remove Column"), "win.remove-column", "s", column->values->field);
  return section;
}

static GMenu *
new_time_section (void)
{
  static const char *const labels[THR_N_TIME_MODES] = {
    N_ ("As Re_corded"),
    N_ ("From the _Start"),
    N_ ("From Marker _A"),
    N_ ("From the _Previous Row"),
  };
  GMenu *section = g_menu_new ();

  for (ThrTimeMode mode = 0; mode < THR_N_TIME_MODES; mode++)
    thr_menu_append_target (section, _ (labels[mode]), "win.time-mode", "s", thr_time_mode_get_name (mode));
  return section;
}

static void
append_fields (GMenu *menu, ThrFieldIter fields)
{
  while (g_menu_model_get_n_items (G_MENU_MODEL (menu)) < MAX_FIELDS && thr_field_iter_next (&fields))
    if (fields.value.kind != THR_VALUE_NONE
        && g_utf8_validate_len (fields.name.data, fields.name.length, NULL))
      {
        g_autofree char *name = g_strndup (fields.name.data, fields.name.length);
        g_autofree char *label = thr_menu_label_new (name);

        thr_menu_append_target (menu, label, "win.add-column", "s", name);
      }
}

static void
append_type (GMenu *menu, ThrEntryCursor *cursor)
{
  g_autofree char *title = thr_menu_label_new (thr_trace_get_entry_type (cursor->trace, cursor->entry)->name);
  g_autoptr (GMenu) fields = g_menu_new ();

  append_fields (fields, thr_field_iter_over_keys (cursor));
  append_fields (fields, thr_field_iter_over_declared (cursor));
  if (g_menu_model_get_n_items (G_MENU_MODEL (fields)) > 0)
    g_menu_append_submenu (menu, title, G_MENU_MODEL (fields));
}

/* GTK tells submenus apart by their labels, so each name comes once. */
static GMenu *
new_fields_section (ThrEventGrid *grid)
{
  ThrTrace *trace = thr_event_grid_get_trace (grid);
  g_auto (ThrEntryCursor) cursor = thr_entry_cursor_make (trace, THR_ENTRY_NONE);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (thr_str_hash, g_str_equal, g_free, NULL);
  GMenu *section = g_menu_new ();

  for (GtkWidget *row = gtk_widget_get_first_child (GTK_WIDGET (grid));
       row != NULL && g_hash_table_size (seen) < MAX_TYPES; row = gtk_widget_get_next_sibling (row))
    {
      ThrEntryId entry = thr_event_row_get_entry (THR_EVENT_ROW (row));

      thr_entry_cursor_move (&cursor, entry);
      if (g_hash_table_add (seen, thr_menu_label_new (thr_trace_get_entry_type (trace, entry)->name)))
        append_type (section, &cursor);
    }
  return section;
}

/* For the column at @index, or for none if that is -1. It offers the fields of the rows on screen. */
static GMenu *
header_menu_new (ThrEventGrid *grid, ThrColumnLayout *layout, int index)
{
  g_autoptr (GMenu) fields = new_fields_section (grid);
  GMenu *menu = g_menu_new ();

  if (g_menu_model_get_n_items (G_MENU_MODEL (fields)) > 0)
    g_menu_append_submenu (menu, _ ("A_dd Column"), G_MENU_MODEL (fields));
  if (index >= 0)
    append_section (menu, NULL, new_column_section (thr_column_layout_get_column (layout, index), index));
  /* Translators: a heading over the ways to show the times of events. */
  append_section (menu, _ ("Times"), new_time_section ());
  return menu;
}

enum
{
  VERTICAL_PADDING = 5,
  CHARS_PER_KEY = 2,
};

struct _ThrListHeader
{
  GtkWidget parent_instance;

  ThrEventGrid *grid;
  ThrColumnLayout *layout;
  int dragged_column; /* or -1 */
  int width_before_drag;
  guint current; /* the column that keys act on */
};

G_DEFINE_FINAL_TYPE (ThrListHeader, thr_list_header, GTK_TYPE_WIDGET)

static int
get_scroll (ThrListHeader *self)
{
  return (int) gtk_adjustment_get_value (gtk_scrollable_get_hadjustment (GTK_SCROLLABLE (self->grid)));
}

static int
find_edge (ThrListHeader *self, double x)
{
  return thr_column_layout_find_edge (self->layout, x + get_scroll (self));
}

static void
on_motion (ThrListHeader *self, double x, double y)
{
  gboolean resizes = self->dragged_column >= 0 || find_edge (self, x) >= 0;

  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), resizes ? "col-resize" : NULL);
}

static void
on_drag_begin (ThrListHeader *self, double x, double y)
{
  self->dragged_column = find_edge (self, x);
  if (self->dragged_column >= 0)
    self->width_before_drag = thr_column_layout_get_column (self->layout, self->dragged_column)->width;
}

static void
on_drag_update (ThrListHeader *self, double dx, double dy)
{
  if (self->dragged_column >= 0 && dx != 0)
    thr_column_layout_resize (self->layout, self->dragged_column, self->width_before_drag + dx);
}

static void
on_drag_end (ThrListHeader *self)
{
  self->dragged_column = -1;
}

static void
on_released (ThrListHeader *self, int n_presses, double x, double y)
{
  int column = find_edge (self, x);

  if (column < 0)
    column = thr_column_layout_find_column (self->layout, x + get_scroll (self));
  if (n_presses == 2 && column >= 0)
    thr_event_grid_fit_column (self->grid, column);
}

static void
show_menu (ThrListHeader *self, int column, double x, double y)
{
  g_autoptr (GMenu) menu = header_menu_new (self->grid, self->layout, column);

  thr_menu_popup_at (G_MENU_MODEL (menu), GTK_WIDGET (self), x, y);
}

static void
on_secondary_pressed (ThrListHeader *self, int n_presses, double x, double y)
{
  show_menu (self, thr_column_layout_find_column (self->layout, x + get_scroll (self)), x, y);
}

static const ThrListColumn *
set_current (ThrListHeader *self, int index)
{
  int last = (int) thr_column_layout_get_n_columns (self->layout) - 1;
  const ThrListColumn *column =
      thr_column_layout_get_column (self->layout, self->current = CLAMP (index, 0, last));
  /* Translators: %s is the title of a column. */
  g_autofree char *name = g_strdup_printf (_ ("Column %s"), column->title);

  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  return column;
}

static void
move_current (ThrListHeader *self, int direction)
{
  const ThrListColumn *column = set_current (self, (int) self->current + direction);

  gtk_adjustment_clamp_page (gtk_scrollable_get_hadjustment (GTK_SCROLLABLE (self->grid)),
                             column->x - THR_COLUMN_GUTTER, column->x + column->width);
}

static gboolean
on_key_pressed (ThrListHeader *self, guint key, guint code, GdkModifierType modifiers)
{
  const ThrListColumn *column = thr_column_layout_get_column (self->layout, self->current);
  int direction = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
  gboolean shift = (modifiers & GDK_SHIFT_MASK) != 0;

  if (modifiers & GDK_ALT_MASK)
    return FALSE;

  if (direction != 0 && shift)
    thr_column_layout_widen (self->layout, self->current, direction * CHARS_PER_KEY);
  else if (direction != 0)
    move_current (self, direction);
  else if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
    thr_event_grid_fit_column (self->grid, self->current);
  else if (key == GDK_KEY_Menu || (key == GDK_KEY_F10 && shift))
    show_menu (self, self->current, column->x - get_scroll (self), gtk_widget_get_height (GTK_WIDGET (self)));
  else
    return FALSE;
  return TRUE;
}

static void
draw_focus (ThrListHeader *self, GtkSnapshot *snapshot)
{
  const ThrListColumn *column = thr_column_layout_get_column (self->layout, self->current);
  ThrBox box = { column->x - get_scroll (self), 0, column->width + 1,
                 gtk_widget_get_height (GTK_WIDGET (self)) - 1 };

  thr_snapshot_outline (snapshot, box, 5, 2, thr_palette_get ()->focus);
}

static void
thr_list_header_measure (GtkWidget *widget,
                         GtkOrientation orientation,
                         int for_size,
                         int *minimum,
                         int *natural,
                         int *minimum_baseline,
                         int *natural_baseline)
{
  *minimum = *natural = 0;
  if (orientation == GTK_ORIENTATION_VERTICAL)
    {
      gtk_widget_measure (gtk_widget_get_first_child (widget), orientation, -1, minimum, NULL, NULL, NULL);
      *natural = *minimum += 2 * VERTICAL_PADDING;
    }
}

static void
thr_list_header_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  ThrListHeader *self = THR_LIST_HEADER (widget);
  guint index = 0;

  thr_event_grid_place_columns (self->grid, width);
  for (GtkWidget *title = gtk_widget_get_first_child (widget); title;
       title = gtk_widget_get_next_sibling (title))
    {
      const ThrListColumn *column = thr_column_layout_get_column (self->layout, index++);
      GtkAllocation place = { column->x + THR_COLUMN_PADDING - get_scroll (self), 0, 0, height };

      gtk_widget_measure (title, GTK_ORIENTATION_HORIZONTAL, -1, &place.width, NULL, NULL, NULL);
      place.width = MAX (place.width, column->width - 2 * THR_COLUMN_PADDING);
      gtk_widget_size_allocate (title, &place, -1);
    }
}

static void
thr_list_header_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  ThrListHeader *self = THR_LIST_HEADER (widget);
  int height = gtk_widget_get_height (widget);
  ThrColour line = thr_palette_get ()->separator;

  thr_snapshot_fill (snapshot, (ThrBox){ 0, height - 1, gtk_widget_get_width (widget), 1 }, line);

  for (guint i = 1; i < thr_column_layout_get_n_columns (self->layout); i++)
    {
      int x = thr_column_layout_get_column (self->layout, i)->x - get_scroll (self);

      thr_snapshot_fill (snapshot, (ThrBox){ x, VERTICAL_PADDING, 1, height - 2 * VERTICAL_PADDING }, line);
    }

  GTK_WIDGET_CLASS (thr_list_header_parent_class)->snapshot (widget, snapshot);
  if (gtk_widget_has_focus (widget))
    draw_focus (self, snapshot);
}

static void
remove_titles (ThrListHeader *self)
{
  GtkWidget *title;

  while ((title = gtk_widget_get_first_child (GTK_WIDGET (self))) != NULL)
    gtk_widget_unparent (title);
}

static void
thr_list_header_dispose (GObject *object)
{
  ThrListHeader *self = THR_LIST_HEADER (object);

  remove_titles (self);
  g_clear_object (&self->grid);
  g_clear_object (&self->layout);
  G_OBJECT_CLASS (thr_list_header_parent_class)->dispose (object);
}

static void
thr_list_header_class_init (ThrListHeaderClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = thr_list_header_dispose;
  widget_class->measure = thr_list_header_measure;
  widget_class->size_allocate = thr_list_header_size_allocate;
  widget_class->snapshot = thr_list_header_snapshot;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_ROW);
}

static void
thr_list_header_init (ThrListHeader *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkGesture *drag = gtk_gesture_drag_new ();
  GtkGesture *click = gtk_gesture_click_new ();
  GtkGesture *secondary = gtk_gesture_click_new ();
  GtkEventController *keys = gtk_event_controller_key_new ();

  self->dragged_column = -1;
  gtk_widget_set_overflow (widget, GTK_OVERFLOW_HIDDEN);
  gtk_widget_set_focusable (widget, TRUE);
  thr_palette_follow (widget);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  _ ("Left and Right choose a column, and with Shift resize it"), -1);
  g_signal_connect (self, "notify::has-focus", G_CALLBACK (gtk_widget_queue_draw), NULL);

  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (on_drag_begin), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_drag_update), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (on_drag_end), self);
  g_signal_connect_swapped (click, "released", G_CALLBACK (on_released), self);
  g_signal_connect_swapped (secondary, "pressed", G_CALLBACK (on_secondary_pressed), self);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (secondary), GDK_BUTTON_SECONDARY);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (secondary));
  gtk_widget_add_controller (widget, keys);
  gtk_widget_add_controller (widget, motion);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (drag));
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (click));
}

static GtkWidget *
create_title (const ThrListColumn *column)
{
  GtkWidget *title =
      g_object_new (GTK_TYPE_LABEL, "accessible-role", GTK_ACCESSIBLE_ROLE_COLUMN_HEADER, NULL);

  gtk_label_set_text (GTK_LABEL (title), column->title);
  gtk_label_set_xalign (GTK_LABEL (title), column->flags & THR_LIST_COLUMN_RIGHT_ALIGNED ? 1 : 0);
  gtk_label_set_ellipsize (GTK_LABEL (title), PANGO_ELLIPSIZE_END);
  gtk_widget_set_direction (title, GTK_TEXT_DIR_LTR);
  gtk_widget_add_css_class (title, "caption-heading");
  gtk_widget_add_css_class (title, "dim-label");
  return title;
}

static void
update_titles (ThrListHeader *self)
{
  remove_titles (self);
  for (guint i = 0; i < thr_column_layout_get_n_columns (self->layout); i++)
    gtk_widget_set_parent (create_title (thr_column_layout_get_column (self->layout, i)), GTK_WIDGET (self));
  self->dragged_column = -1;
  set_current (self, (int) self->current);
}

GtkWidget *
thr_list_header_new (ThrEventGrid *grid, ThrColumnLayout *layout)
{
  ThrListHeader *self = g_object_new (THR_TYPE_LIST_HEADER, NULL);

  self->grid = g_object_ref (grid);
  self->layout = g_object_ref (layout);
  update_titles (self);

  thr_follow (self, layout, "content-changed", update_titles);
  thr_follow (self, layout, "changed", gtk_widget_queue_allocate);
  thr_follow (self, gtk_scrollable_get_hadjustment (GTK_SCROLLABLE (grid)), "value-changed",
              gtk_widget_queue_allocate);
  return GTK_WIDGET (self);
}
