/* Draws the cells and marks of one entry. */

#include "ui/list/event-row.h"

#include "core/base/order.h"
#include "ui/graph/canvas.h"
#include "ui/signals.h"
#include "ui/widgets/list-models.h"
#include "ui/widgets/short-text.h"

#include <glib/gi18n.h>

/* Finds the markers, bookmarks and gaps that lie between a row and the one before it. */

static gboolean
gap_ends_by (gconstpointer gaps, guint32 index, gint64 time)
{
  return ((const ThrGap *) gaps)[index].end <= time;
}

static gboolean
has_gap_ending_between (const ThrTrace *trace, ThrTime after, ThrTime before)
{
  guint next = thr_bisect (trace->gaps->data, 0, trace->gaps->len, after, gap_ends_by);

  return next < trace->gaps->len && g_array_index (trace->gaps, ThrGap, next).end < before;
}

ThrRowMarks
thr_row_marks_find (const ThrVisibility *visibility, ThrViewState *view_state, ThrEntryId entry)
{
  const ThrTrace *trace = visibility->trace;
  ThrEntryId previous = thr_bitmap_previous (visibility->listed, entry);
  ThrTime previous_time =
      previous == THR_BITMAP_NONE ? G_MININT64 : thr_trace_get_entry_time (trace, previous);
  const ThrMatches *matches = thr_view_state_get_matches (view_state);
  ThrBookmarks *bookmarks = thr_view_state_get_bookmarks (view_state);
  ThrRowMarks marks = 0;

  for (ThrTimeMarker marker = 0; marker < THR_N_TIME_MARKERS; marker++)
    {
      ThrTime time;

      if (thr_view_state_get_time_marker (view_state, marker, &time) && time > previous_time
          && time <= thr_trace_get_entry_time (trace, entry))
        marks |= 1 << marker;
    }

  if ((thr_trace_get_entry_detail (trace, entry) & THR_DETAIL_AFTER_GAP)
      || has_gap_ending_between (visibility->trace, previous_time, thr_trace_get_entry_time (trace, entry)))
    marks |= THR_ROW_AFTER_GAP;
  if (thr_bookmarks_count_before (bookmarks, thr_trace_get_entry_time (trace, entry) + 1)
      > thr_bookmarks_count_before (bookmarks, previous_time + 1))
    marks |= THR_ROW_BOOKMARK;
  if (matches != NULL && thr_bitmap_get (matches->found, entry))
    marks |= THR_ROW_MATCH;
  return marks;
}

/* Appends the marks in words, with @separator before each unless @text is empty. */
static void
row_marks_describe (ThrRowMarks marks, const char *separator, GString *text)
{
  static const struct
  {
    ThrRowMarks mark;
    const char *words;
  } descriptions[] = {
    { THR_ROW_AFTER_GAP, N_ ("Events were lost before this one") },
    { THR_ROW_TIME_MARKER_A, N_ ("Marker A") },
    { THR_ROW_TIME_MARKER_B, N_ ("Marker B") },
    { THR_ROW_BOOKMARK, N_ ("Bookmark") },
    { THR_ROW_MATCH, N_ ("Matches the search") },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (descriptions); i++)
    if (marks & descriptions[i].mark)
      g_string_append_printf (text, "%s%s", text->len > 0 ? separator : "", _ (descriptions[i].words));
}

enum
{
  MAX_CELL_BYTES = 1000, /* Pango takes too long over the longest texts that a trace can hold */
  SWATCH_SIZE = 8,
  SWATCH_ROOM = 14,
  BADGE_HEIGHT = 15,
  MATCH_BAR_WIDTH = 3,
  SELECTION_ALPHA = 0x33,
  MAX_HIGHLIGHTS = 16, /* in one cell */
};

struct _ThrEventRow
{
  GtkWidget parent_instance;

  ThrColumnLayout *layout;
  GPtrArray *cells;      /* PangoLayout, by column */
  GPtrArray *cell_items; /* likewise, the children that stand for them */
  ThrEntryId entry;
  const ThrTask *task;
  ThrTone tone; /* of a line of a log */
  guint32 position;
  ThrRowMarks marks;
};

G_DEFINE_FINAL_TYPE (ThrEventRow, thr_event_row, GTK_TYPE_WIDGET)

static int
get_indent (const ThrListColumn *column)
{
  return THR_COLUMN_PADDING + (column->flags & THR_LIST_COLUMN_TASK_COLOUR ? SWATCH_ROOM : 0);
}

/* A box of @height that is centred on the row's. */
static ThrBox
centre (ThrEventRow *self, int x, int width, int height)
{
  int top = (gtk_widget_get_height (GTK_WIDGET (self)) - height) / 2;

  return (ThrBox){ x, top, width, height };
}

static void
draw_text (ThrEventRow *self, GtkSnapshot *snapshot, PangoLayout *text, int x, ThrColour colour)
{
  int height;

  pango_layout_get_pixel_size (text, NULL, &height);
  thr_snapshot_layout (snapshot, text, x, centre (self, x, 0, height).y, colour);
}

static void
draw_cell (ThrEventRow *self, GtkSnapshot *snapshot, guint index)
{
  const ThrPalette *palette = thr_palette_get ();
  const ThrListColumn *column = thr_column_layout_get_column (self->layout, index);
  PangoLayout *text = g_ptr_array_index (self->cells, index);
  int room = column->width - get_indent (column) - THR_COLUMN_PADDING;

  if ((column->flags & THR_LIST_COLUMN_TASK_COLOUR) && !thr_task_is_idle (self->task))
    thr_snapshot_fill_rounded (snapshot,
                               centre (self, column->x + THR_COLUMN_PADDING, SWATCH_SIZE, SWATCH_SIZE), 2,
                               thr_palette_get_tint (palette, self->task->tint));
  if (room <= 0)
    return;

  pango_layout_set_width (text, room * PANGO_SCALE);
  draw_text (self, snapshot, text, column->x + get_indent (column),
             column->flags & THR_LIST_COLUMN_DIM ? palette->dim_text
             : self->tone != THR_TONE_NONE       ? thr_palette_get_tone (palette, self->tone, TRUE)
                                                 : palette->text);
}

static void
draw_badge (ThrEventRow *self, GtkSnapshot *snapshot, const char *text, ThrColour ground, ThrColour ink)
{
  g_autoptr (PangoLayout) label = gtk_widget_create_pango_layout (GTK_WIDGET (self), text);
  ThrBox box = centre (self, MATCH_BAR_WIDTH, THR_COLUMN_GUTTER - MATCH_BAR_WIDTH, BADGE_HEIGHT);
  int width;

  pango_layout_get_pixel_size (label, &width, NULL);
  thr_snapshot_fill_rounded (snapshot, box, 4, ground);
  draw_text (self, snapshot, label, (int) (box.x + (box.width - width) / 2), ink);
}

/* There is room for one badge. */
static void
draw_marks (ThrEventRow *self, GtkSnapshot *snapshot, ThrBox all)
{
  static const char *const marker_names[] = { NULL, "A", "B", "AB" };
  const char *markers = marker_names[self->marks & (THR_ROW_TIME_MARKER_A | THR_ROW_TIME_MARKER_B)];
  const ThrPalette *palette = thr_palette_get ();

  if (self->marks & THR_ROW_MATCH)
    thr_snapshot_fill (snapshot, (ThrBox){ 0, 1, MATCH_BAR_WIDTH, all.height - 2 }, palette->match);
  if (self->marks & THR_ROW_AFTER_GAP)
    thr_snapshot_fill (snapshot, (ThrBox){ 0, 0, all.width, 1 }, palette->alarm);

  if (markers != NULL)
    draw_badge (self, snapshot, markers, palette->accent, palette->on_accent);
  else if (self->marks & THR_ROW_BOOKMARK)
    draw_badge (self, snapshot, "★", palette->bookmark, THR_COLOUR_WHITE);
  else if (self->marks & THR_ROW_AFTER_GAP)
    draw_badge (self, snapshot, "!", palette->alarm, THR_COLOUR_WHITE);
}

static void
thr_event_row_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  ThrEventRow *self = THR_EVENT_ROW (widget);
  ThrBox all = { 0, 0, gtk_widget_get_width (widget), gtk_widget_get_height (widget) };

  /* The theme's own background for a selected row is a grey that is easy to miss. */
  if (gtk_widget_get_state_flags (widget) & GTK_STATE_FLAG_SELECTED)
    thr_snapshot_fill (snapshot, all, thr_colour_with_alpha (thr_palette_get ()->accent, SELECTION_ALPHA));

  for (guint i = 0; i < self->cells->len; i++)
    draw_cell (self, snapshot, i);
  draw_marks (self, snapshot, all);
}

static void
thr_event_row_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  ThrEventRow *self = THR_EVENT_ROW (widget);

  for (guint i = 0; i < self->cell_items->len; i++)
    {
      const ThrListColumn *column = thr_column_layout_get_column (self->layout, i);

      thr_row_item_place (self->cell_items->pdata[i], (GtkAllocation){ column->x, 0, column->width, height });
    }
}

static gboolean
thr_event_row_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  ThrEventRow *self = THR_EVENT_ROW (widget);
  g_autoptr (GString) text = g_string_new (NULL);
  int column = thr_column_layout_find_column (self->layout, x);

  if (column < 0)
    row_marks_describe (self->marks, "\n", text);
  else if (pango_layout_is_ellipsized (g_ptr_array_index (self->cells, column)))
    g_string_append (text, thr_event_row_get_text (self, column));

  gtk_tooltip_set_text (tooltip, text->str);
  return text->len > 0;
}

static void
thr_event_row_dispose (GObject *object)
{
  g_ptr_array_set_size (THR_EVENT_ROW (object)->cell_items, 0);

  G_OBJECT_CLASS (thr_event_row_parent_class)->dispose (object);
}

static void
thr_event_row_finalize (GObject *object)
{
  ThrEventRow *self = THR_EVENT_ROW (object);

  g_object_unref (self->layout);
  g_ptr_array_unref (self->cells);
  g_ptr_array_unref (self->cell_items);
  G_OBJECT_CLASS (thr_event_row_parent_class)->finalize (object);
}

static void
thr_event_row_class_init (ThrEventRowClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = thr_event_row_dispose;
  G_OBJECT_CLASS (class)->finalize = thr_event_row_finalize;
  widget_class->size_allocate = thr_event_row_size_allocate;
  widget_class->snapshot = thr_event_row_snapshot;
  widget_class->query_tooltip = thr_event_row_query_tooltip;
  gtk_widget_class_set_css_name (widget_class, "row");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_ROW);
}

static void
thr_event_row_init (ThrEventRow *self)
{
  self->cells = g_ptr_array_new_with_free_func (g_object_unref);
  self->cell_items = g_ptr_array_new_with_free_func ((GDestroyNotify) gtk_widget_unparent);
  self->entry = THR_ENTRY_NONE;
  self->position = THR_BITMAP_NONE;
  gtk_widget_set_focusable (GTK_WIDGET (self), TRUE);
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
  thr_palette_follow (GTK_WIDGET (self));
  gtk_accessible_update_state (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_STATE_SELECTED, FALSE, -1);
}

ThrEventRow *
thr_event_row_new (ThrColumnLayout *layout)
{
  ThrEventRow *self = g_object_new (THR_TYPE_EVENT_ROW, NULL);

  self->layout = g_object_ref (layout);
  thr_follow (self, layout, "changed", gtk_widget_queue_allocate);
  return self;
}

static void
update_accessible_name (ThrEventRow *self)
{
  g_autoptr (GString) name = g_string_new (NULL);

  row_marks_describe (self->marks, ", ", name);
  for (guint i = 0; i < self->cells->len; i++)
    if (*thr_event_row_get_text (self, i) != '\0')
      g_string_append_printf (name, "%s%s %s", name->len > 0 ? ", " : "",
                              thr_column_layout_get_column (self->layout, i)->title,
                              thr_event_row_get_text (self, i));

  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, name->str, -1);
}

static void
update_cell_items (ThrEventRow *self)
{
  g_ptr_array_set_size (self->cell_items, (int) MIN (self->cell_items->len, self->cells->len));
  while (self->cell_items->len < self->cells->len)
    {
      GtkWidget *item = thr_row_item_new (GTK_ACCESSIBLE_ROLE_GRID_CELL);

      gtk_widget_set_parent (item, GTK_WIDGET (self));
      g_ptr_array_add (self->cell_items, item);
    }

  for (guint i = 0; i < self->cells->len; i++)
    gtk_accessible_update_property (self->cell_items->pdata[i], GTK_ACCESSIBLE_PROPERTY_LABEL,
                                    thr_event_row_get_text (self, i), -1);
}

static PangoLayout *
create_cell (ThrEventRow *self, const ThrListColumn *column, GString *text)
{
  PangoLayout *cell;

  thr_string_shorten (text, MAX_CELL_BYTES);
  cell = gtk_widget_create_pango_layout (GTK_WIDGET (self), text->str);
  pango_layout_set_auto_dir (cell, FALSE);
  pango_layout_set_single_paragraph_mode (cell, TRUE);
  pango_layout_set_ellipsize (cell, PANGO_ELLIPSIZE_END);
  if (column->flags & THR_LIST_COLUMN_RIGHT_ALIGNED)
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
thr_event_row_set_entry (ThrEventRow *self, ThrEntryCursor *cursor, const ThrMatches *matches)
{
  gboolean is_match = matches != NULL && thr_bitmap_get (matches->found, cursor->entry);
  g_autoptr (GString) text = g_string_new (NULL);

  self->entry = cursor->entry;
  self->task = thr_trace_get_entry_task (cursor->trace, cursor->entry);
  self->tone = thr_tone_from_log_priority (thr_record_get_log_priority (thr_entry_cursor_read (cursor)));

  g_ptr_array_set_size (self->cells, 0);
  for (guint i = 0; i < thr_column_layout_get_n_columns (self->layout); i++)
    {
      const ThrListColumn *column = thr_column_layout_get_column (self->layout, i);

      thr_column_append_text (column->values, cursor, g_string_truncate (text, 0));
      g_ptr_array_add (self->cells, create_cell (self, column, text));
      if (is_match && thr_search_looks_in (matches->search, column->values))
        highlight (g_ptr_array_index (self->cells, i), matches->search);
    }

  update_accessible_name (self);
  update_cell_items (self);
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
