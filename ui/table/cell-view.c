/* Shows a cell. */

#include "ui/table/cell-view.h"

#include "ui/graph/shapes.h"
#include "ui/short-text.h"

enum
{
  SWATCH_SIZE = 9,
  SWATCH_ROOM = 15,
  MAX_TEXT_BYTES = 300,
  TEXT_CHARACTERS = 12,
};

struct _ThrCellView
{
  GtkWidget parent_instance;

  GtkWidget *label;
  ThrCellKind kind;
  guint row;
  gboolean has_task;
  ThrTask task; /* only what its colour needs, as the widget may outlive the trace */
};

G_DEFINE_FINAL_TYPE (ThrCellView, thr_cell_view, GTK_TYPE_WIDGET)

static void
thr_cell_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  ThrCellView *self = THR_CELL_VIEW (widget);
  gboolean is_rtl = gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL;
  int x = is_rtl ? gtk_widget_get_width (widget) - SWATCH_SIZE : 0;
  int y = (gtk_widget_get_height (widget) - SWATCH_SIZE) / 2;

  if (self->has_task)
    thr_snapshot_fill_rounded (snapshot, (ThrBox){ x, y, SWATCH_SIZE, SWATCH_SIZE }, 2,
                               thr_palette_get_task_colour (thr_palette_get (), &self->task));
  gtk_widget_snapshot_child (widget, self->label, snapshot);
}

/* Only for text that does not fit. */
static gboolean
thr_cell_view_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  GtkLabel *label = GTK_LABEL (THR_CELL_VIEW (widget)->label);

  gtk_tooltip_set_text (tooltip, gtk_label_get_text (label));
  return pango_layout_is_ellipsized (gtk_label_get_layout (label));
}

static void
thr_cell_view_dispose (GObject *object)
{
  g_clear_pointer (&THR_CELL_VIEW (object)->label, gtk_widget_unparent);
  G_OBJECT_CLASS (thr_cell_view_parent_class)->dispose (object);
}

static void
thr_cell_view_class_init (ThrCellViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = thr_cell_view_dispose;
  widget_class->snapshot = thr_cell_view_snapshot;
  widget_class->query_tooltip = thr_cell_view_query_tooltip;
  gtk_widget_class_set_layout_manager_type (widget_class, GTK_TYPE_BIN_LAYOUT);
}

static void
thr_cell_view_init (ThrCellView *self)
{
  self->label = gtk_label_new (NULL);
  gtk_widget_set_parent (self->label, GTK_WIDGET (self));
}

GtkWidget *
thr_cell_view_new (ThrCellKind kind)
{
  ThrCellView *self = g_object_new (THR_TYPE_CELL_VIEW, "has-tooltip", kind == THR_CELL_TEXT, NULL);

  self->kind = kind;
  if (kind == THR_CELL_TEXT)
    {
      g_object_set (self->label, "xalign", 0.0f, "ellipsize", PANGO_ELLIPSIZE_END, "width-chars",
                    TEXT_CHARACTERS, "max-width-chars", TEXT_CHARACTERS, NULL);
      thr_palette_follow (GTK_WIDGET (self));
    }
  else
    gtk_label_set_xalign (GTK_LABEL (self->label), 1);
  return GTK_WIDGET (self);
}

void
thr_cell_view_show (ThrCellView *self, const ThrCell *cell, guint row)
{
  g_autoptr (GString) text = g_string_new (NULL);

  thr_cell_append (cell, self->kind, text);
  thr_string_shorten (text, MAX_TEXT_BYTES);
  gtk_label_set_text (GTK_LABEL (self->label), text->str);

  self->row = row;
  self->has_task = cell->task != NULL;
  if (self->has_task)
    self->task.pid = cell->task->pid;
  gtk_widget_set_margin_start (self->label, self->has_task ? SWATCH_ROOM : 0);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

guint
thr_cell_view_get_row (ThrCellView *self)
{
  return self->row;
}
