/* A label, with shapes drawn behind it. */

#include "ui/widgets/cell-view.h"

#include "ui/graph/canvas.h"
#include "ui/widgets/short-text.h"

enum
{
  SWATCH_SIZE = 9,
  SWATCH_ROOM = 15,
  MAX_TEXT_BYTES = 300,
  TEXT_CHARACTERS = 12,
  BAR_ALPHA = 0x38,
};

struct _ThrCellView
{
  GtkWidget parent_instance;

  GtkWidget *label;
  double share;
  gboolean has_task;
  ThrTint tint;
};

G_DEFINE_FINAL_TYPE (ThrCellView, thr_cell_view, GTK_TYPE_WIDGET)

static void
thr_cell_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  ThrCellView *self = THR_CELL_VIEW (widget);
  gboolean is_rtl = gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL;
  int x = is_rtl ? gtk_widget_get_width (widget) - SWATCH_SIZE : 0;
  int y = (gtk_widget_get_height (widget) - SWATCH_SIZE) / 2;

  if (self->share > 0)
    {
      double width = MAX (MIN (self->share, 1) * gtk_widget_get_width (widget), 1);

      thr_snapshot_fill_rounded (snapshot,
                                 (ThrBox){ is_rtl ? gtk_widget_get_width (widget) - width : 0, 0, width,
                                           gtk_widget_get_height (widget) },
                                 2, thr_colour_with_alpha (thr_palette_get ()->accent, BAR_ALPHA));
    }
  if (self->has_task)
    thr_snapshot_fill_rounded (snapshot, (ThrBox){ x, y, SWATCH_SIZE, SWATCH_SIZE }, 2,
                               thr_palette_get_tint (thr_palette_get (), self->tint));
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
thr_cell_view_new (gboolean is_text)
{
  ThrCellView *self = g_object_new (THR_TYPE_CELL_VIEW, "has-tooltip", is_text, NULL);

  if (is_text)
    g_object_set (self->label, "xalign", 0.0f, "ellipsize", PANGO_ELLIPSIZE_END, "width-chars",
                  TEXT_CHARACTERS, "max-width-chars", TEXT_CHARACTERS, NULL);

  else
    gtk_label_set_xalign (GTK_LABEL (self->label), 1);
  thr_palette_follow (GTK_WIDGET (self));
  return GTK_WIDGET (self);
}

void
thr_cell_view_set (ThrCellView *self, const char *text, const ThrTint *tint, double share)
{
  g_autofree char *shortened = thr_short_text_new (text, MAX_TEXT_BYTES);

  self->has_task = tint != NULL;
  self->tint = tint != NULL ? *tint : self->tint;
  self->share = share;
  gtk_label_set_text (GTK_LABEL (self->label), shortened);
  gtk_widget_set_margin_start (self->label, self->has_task ? SWATCH_ROOM : 0);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}
