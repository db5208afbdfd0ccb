/* Draws the cells and marks of one entry. */

#include "ui/list/event-row.h"

#include "ui/short-text.h"
#include "ui/task-colour.h"
#include "ui/widget-colour.h"

#include <adwaita.h>

enum
{
  MAX_CELL_BYTES = 1000, /* Pango takes too long over the longest texts that a trace can hold */
  SWATCH_SIZE = 8,
  SWATCH_ROOM = 14,
  BADGE_HEIGHT = 15,
  MATCH_BAR_WIDTH = 3,
  MAX_HIGHLIGHTS = 16, /* in one cell */
};

static const GdkRGBA marker_colour = { 0.11f, 0.44f, 0.85f, 1 };
static const GdkRGBA selection_tint = { 0.21f, 0.52f, 0.89f, 0.2f };
static const GdkRGBA gap_colour = { 0.88f, 0.11f, 0.14f, 1 };
static const GdkRGBA bookmark_colour = { 0.57f, 0.25f, 0.67f, 1 };
static const GdkRGBA match_colour = { 0.90f, 0.65f, 0.04f, 1 };
static const GdkRGBA badge_text_colour = { 1, 1, 1, 1 };

struct _ThrEventRow
{
  GtkWidget parent_instance;

  ThrColumnLayout *layout;
  GPtrArray *cells; /* PangoLayout, by column */
  ThrEntryId entry;
  const ThrTask *task;
  guint32 position;
  ThrRowMarks marks;
};

G_DEFINE_FINAL_TYPE (ThrEventRow, thr_event_row, GTK_TYPE_WIDGET)

static int
get_indent (const ThrColumn *column)
{
  return THR_COLUMN_PADDING + (column->kind->flags & THR_COLUMN_TASK_COLOUR ? SWATCH_ROOM : 0);
}

static void
draw_rounded (GtkSnapshot *snapshot, const GdkRGBA *colour, const graphene_rect_t *bounds, float radius)
{
  GskRoundedRect shape;

  gtk_snapshot_push_rounded_clip (snapshot, gsk_rounded_rect_init_from_rect (&shape, bounds, radius));
  gtk_snapshot_append_color (snapshot, colour, bounds);
  gtk_snapshot_pop (snapshot);
}

/* Centred on the row's height. */
static void
draw_text (ThrEventRow *self, GtkSnapshot *snapshot, PangoLayout *text, int x, const GdkRGBA *colour)
{
  int height, top;

  pango_layout_get_pixel_size (text, NULL, &height);
  top = (gtk_widget_get_height (GTK_WIDGET (self)) - height) / 2;

  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT (x, top));
  gtk_snapshot_append_layout (snapshot, text, colour);
  gtk_snapshot_restore (snapshot);
}

static void
draw_swatch (ThrEventRow *self, GtkSnapshot *snapshot, int x)
{
  int top = (gtk_widget_get_height (GTK_WIDGET (self)) - SWATCH_SIZE) / 2;
  GdkRGBA colour;

  thr_task_get_colour (self->task, adw_style_manager_get_dark (adw_style_manager_get_default ()), &colour);
  draw_rounded (snapshot, &colour, &GRAPHENE_RECT_INIT (x, top, SWATCH_SIZE, SWATCH_SIZE), 2);
}

static void
draw_cell (ThrEventRow *self, GtkSnapshot *snapshot, guint index, GdkRGBA colour)
{
  const ThrColumn *column = thr_column_layout_get_column (self->layout, index);
  PangoLayout *text = g_ptr_array_index (self->cells, index);
  int room = column->width - get_indent (column) - THR_COLUMN_PADDING;

  if ((column->kind->flags & THR_COLUMN_TASK_COLOUR) && !thr_task_is_idle (self->task))
    draw_swatch (self, snapshot, column->x + THR_COLUMN_PADDING);
  if (room <= 0)
    return;

  if (column->kind->flags & THR_COLUMN_DIM)
    colour.alpha *= 0.7f;
  pango_layout_set_width (text, room * PANGO_SCALE);
  draw_text (self, snapshot, text, column->x + get_indent (column), &colour);
}

static void
draw_badge (ThrEventRow *self, GtkSnapshot *snapshot)
{
  static const char *const labels[] = { "!", "A", "B", "AB" };
  GtkWidget *widget = GTK_WIDGET (self);
  guint markers = self->marks & (THR_ROW_MARKER_A | THR_ROW_MARKER_B);
  gboolean shows_bookmark = markers == 0 && (self->marks & THR_ROW_BOOKMARK);
  const GdkRGBA *colour = markers != 0 ? &marker_colour : shows_bookmark ? &bookmark_colour : &gap_colour;
  g_autoptr (PangoLayout) label =
      gtk_widget_create_pango_layout (widget, shows_bookmark ? "★" : labels[markers]);
  int top = (gtk_widget_get_height (widget) - BADGE_HEIGHT) / 2;
  graphene_rect_t badge = GRAPHENE_RECT_INIT (3, top, THR_COLUMN_GUTTER - 3, BADGE_HEIGHT);

  if (self->marks & THR_ROW_AFTER_GAP)
    gtk_snapshot_append_color (snapshot, &gap_colour,
                               &GRAPHENE_RECT_INIT (0, 0, gtk_widget_get_width (widget), 1));

  draw_rounded (snapshot, colour, &badge, 4);
  pango_layout_set_width (label, badge.size.width * PANGO_SCALE);
  pango_layout_set_wrap (label, PANGO_WRAP_WORD);
  pango_layout_set_alignment (label, PANGO_ALIGN_CENTER);
  draw_text (self, snapshot, label, badge.origin.x, &badge_text_colour);
}

static void
thr_event_row_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  ThrEventRow *self = THR_EVENT_ROW (widget);
  GdkRGBA colour;

  /* The theme's own background for a selected row is a grey that is easy to miss. */
  if (gtk_widget_get_state_flags (widget) & GTK_STATE_FLAG_SELECTED)
    gtk_snapshot_append_color (
        snapshot, &selection_tint,
        &GRAPHENE_RECT_INIT (0, 0, gtk_widget_get_width (widget), gtk_widget_get_height (widget)));

  thr_widget_get_colour (widget, &colour);
  for (guint i = 0; i < self->cells->len; i++)
    draw_cell (self, snapshot, i, colour);
  if (self->marks & THR_ROW_MATCH)
    gtk_snapshot_append_color (
        snapshot, &match_colour,
        &GRAPHENE_RECT_INIT (0, 1, MATCH_BAR_WIDTH, gtk_widget_get_height (widget) - 2));
  if (self->marks & ~THR_ROW_MATCH)
    draw_badge (self, snapshot);
}

static gboolean
thr_event_row_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  ThrEventRow *self = THR_EVENT_ROW (widget);
  g_autoptr (GString) text = g_string_new (NULL);
  int column = thr_column_layout_find_column (self->layout, x);

  if (column < 0)
    thr_row_marks_describe (self->marks, "\n", text);
  else if (pango_layout_is_ellipsized (g_ptr_array_index (self->cells, column)))
    g_string_append (text, thr_event_row_get_text (self, column));

  gtk_tooltip_set_text (tooltip, text->str);
  return text->len > 0;
}

static void
thr_event_row_finalize (GObject *object)
{
  ThrEventRow *self = THR_EVENT_ROW (object);

  g_object_unref (self->layout);
  g_ptr_array_unref (self->cells);
  G_OBJECT_CLASS (thr_event_row_parent_class)->finalize (object);
}

static void
thr_event_row_class_init (ThrEventRowClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = thr_event_row_finalize;
  widget_class->snapshot = thr_event_row_snapshot;
  widget_class->query_tooltip = thr_event_row_query_tooltip;
  gtk_widget_class_set_css_name (widget_class, "row");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_ROW);
}

static void
thr_event_row_init (ThrEventRow *self)
{
  self->cells = g_ptr_array_new_with_free_func (g_object_unref);
  self->entry = THR_ENTRY_NONE;
  self->position = THR_BITMAP_NONE;
  gtk_widget_set_focusable (GTK_WIDGET (self), TRUE);
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
  gtk_accessible_update_state (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_STATE_SELECTED, FALSE, -1);
}

ThrEventRow *
thr_event_row_new (ThrColumnLayout *layout)
{
  ThrEventRow *self = g_object_new (THR_TYPE_EVENT_ROW, NULL);

  self->layout = g_object_ref (layout);
  g_signal_connect_object (layout, "changed", G_CALLBACK (gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
  return self;
}

static void
update_accessible_name (ThrEventRow *self)
{
  g_autoptr (GString) name = g_string_new (NULL);

  thr_row_marks_describe (self->marks, ", ", name);
  for (guint i = 0; i < self->cells->len; i++)
    if (*thr_event_row_get_text (self, i) != '\0')
      g_string_append_printf (name, "%s%s %s", name->len > 0 ? ", " : "",
                              thr_column_layout_get_column (self->layout, i)->title,
                              thr_event_row_get_text (self, i));

  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, name->str, -1);
}

static PangoLayout *
create_cell (ThrEventRow *self, const ThrColumn *column, GString *text)
{
  PangoLayout *cell;

  thr_string_shorten (text, MAX_CELL_BYTES);
  cell = gtk_widget_create_pango_layout (GTK_WIDGET (self), text->str);
  pango_layout_set_auto_dir (cell, FALSE);
  pango_layout_set_single_paragraph_mode (cell, TRUE);
  pango_layout_set_ellipsize (cell, PANGO_ELLIPSIZE_END);
  if (column->kind->flags & THR_COLUMN_RIGHT_ALIGNED)
    pango_layout_set_alignment (cell, PANGO_ALIGN_RIGHT);
  return cell;
}

static void
highlight (PangoLayout *cell, const ThrSearch *search)
{
  g_autoptr (PangoAttrList) list = pango_attr_list_new ();
  int start, end = 0;

  for (guint n = 0;
       n < MAX_HIGHLIGHTS && thr_search_locate (search, pango_layout_get_text (cell), end, &start, &end); n++)
    {
      PangoAttribute *attributes[] = { pango_attr_background_new (0xf8f8, 0xe4e4, 0x5c5c),
                                       pango_attr_foreground_new (0, 0, 0),
                                       pango_attr_weight_new (PANGO_WEIGHT_BOLD) };

      for (gsize i = 0; i < G_N_ELEMENTS (attributes); i++)
        {
          attributes[i]->start_index = start;
          attributes[i]->end_index = end;
          pango_attr_list_insert (list, attributes[i]);
        }
    }

  if (end > 0)
    pango_layout_set_attributes (cell, list);
}

void
thr_event_row_set_record (ThrEventRow *self,
                          const ThrVisibility *visibility,
                          const ThrMatches *matches,
                          const ThrRecord *record)
{
  gboolean is_match = matches != NULL && thr_bitmap_get (matches->found, record->entry);
  g_autoptr (GString) text = g_string_new (NULL);

  self->entry = record->entry;
  self->task = thr_trace_get_entry_task (visibility->trace, record->entry);

  g_ptr_array_set_size (self->cells, 0);
  for (guint i = 0; i < thr_column_layout_get_n_columns (self->layout); i++)
    {
      const ThrColumn *column = thr_column_layout_get_column (self->layout, i);

      thr_column_append (column, visibility, record, g_string_truncate (text, 0));
      g_ptr_array_add (self->cells, create_cell (self, column, text));
      if (is_match && thr_search_looks_in (matches->search, column->kind->searched_as, column->field))
        highlight (g_ptr_array_index (self->cells, i), matches->search);
    }

  update_accessible_name (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
thr_event_row_set_state (ThrEventRow *self, guint32 position, gboolean selected, ThrRowMarks marks)
{
  GtkWidget *widget = GTK_WIDGET (self);
  gboolean was_selected = (gtk_widget_get_state_flags (widget) & GTK_STATE_FLAG_SELECTED) != 0;

  if (position != self->position)
    {
      self->position = position;
      gtk_accessible_update_relation (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_RELATION_ROW_INDEX,
                                      (int) MIN (position + 1, G_MAXINT), -1);
    }

  if (selected != was_selected)
    {
      if (selected)
        gtk_widget_set_state_flags (widget, GTK_STATE_FLAG_SELECTED, FALSE);
      else
        gtk_widget_unset_state_flags (widget, GTK_STATE_FLAG_SELECTED);
      gtk_accessible_update_state (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_STATE_SELECTED, selected, -1);
      gtk_widget_queue_draw (widget);
    }

  if (marks != self->marks)
    {
      self->marks = marks;
      update_accessible_name (self);
      gtk_widget_queue_draw (widget);
    }
}

ThrEntryId
thr_event_row_get_entry (ThrEventRow *self)
{
  return self->entry;
}

ThrRowMarks
thr_event_row_get_marks (ThrEventRow *self)
{
  return self->marks;
}

const char *
thr_event_row_get_text (ThrEventRow *self, guint column)
{
  return pango_layout_get_text (g_ptr_array_index (self->cells, column));
}

gboolean
thr_event_row_is_highlighted (ThrEventRow *self, guint column)
{
  return pango_layout_get_attributes (g_ptr_array_index (self->cells, column)) != NULL;
}

int
thr_event_row_measure_cell (ThrEventRow *self, guint column)
{
  g_autoptr (PangoLayout) whole = pango_layout_copy (g_ptr_array_index (self->cells, column));
  int width;

  pango_layout_set_width (whole, -1);
  pango_layout_get_pixel_size (whole, &width, NULL);
  return get_indent (thr_column_layout_get_column (self->layout, column)) + width + THR_COLUMN_PADDING;
}
