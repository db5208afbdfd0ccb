/* Keeps a picture of the lanes on screen, and scrolls them. */

#include "ui/graph/lane-view-private.h"

#include "ui/graph/navigation.h"
#include "ui/graph/shapes.h"
#include "ui/row-items.h"

#include <glib/gi18n.h>

#define MIN_HEIGHT 42
#define NATURAL_HEIGHT 380
#define SCROLL_STEP 42

G_DEFINE_FINAL_TYPE (ThrLaneView, thr_lane_view, GTK_TYPE_WIDGET)

ThrTimeAxis
thr_lane_view_get_axis (ThrLaneView *self)
{
  return thr_time_axis_for_view (self->state, gtk_widget_get_width (GTK_WIDGET (self)));
}

ThrViewport
thr_lane_view_get_viewport (ThrLaneView *self)
{
  return thr_viewport_make (self->model, gtk_widget_get_width (GTK_WIDGET (self)),
                            gtk_widget_get_height (GTK_WIDGET (self)),
                            (int) gtk_adjustment_get_value (self->adjustment));
}

ThrRow
thr_lane_view_find_row (ThrLaneView *self, double y)
{
  ThrViewport viewport = thr_lane_view_get_viewport (self);

  return thr_viewport_find_row (&viewport, self->model, y);
}

ThrRow
thr_lane_view_get_row (ThrLaneView *self, const ThrLane *lane)
{
  ThrViewport viewport = thr_lane_view_get_viewport (self);
  const ThrRow *row = thr_lane_model_get_row (self->model, lane);

  return row != NULL ? thr_viewport_place_row (&viewport, row) : (ThrRow){ 0 };
}

static void
paint (ThrLaneView *self, ThrCanvas *canvas, int scale)
{
  ThrViewport viewport = thr_lane_view_get_viewport (self);
  ThrTimeAxis axis = thr_lane_view_get_axis (self);
  g_autoptr (ThrPixelGrid) grid =
      thr_pixel_grid_new (thr_document_get_trace (self->document), axis.from, axis.to, axis.width * scale);
  ThrFrame frame = { thr_document_get_visibility (self->document), thr_palette_get (), axis, grid, canvas };

  thr_lanes_paint (self->model, &viewport, &frame);
}

static void
update_picture (ThrLaneView *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  PangoContext *context = gtk_widget_get_pango_context (widget);
  int width = gtk_widget_get_width (widget), height = gtk_widget_get_height (widget);
  int scale = gtk_widget_get_scale_factor (widget);
  g_autoptr (ThrCanvas) canvas = NULL;
  g_autoptr (GdkTexture) texture = NULL;

  if (self->picture != NULL && self->picture_palette == thr_palette_get ()
      && self->picture_font_serial == pango_context_get_serial (context))
    return;

  canvas = thr_canvas_new_image (context, width, height, scale, thr_palette_get ()->background);
  paint (self, canvas, scale);
  texture = thr_canvas_to_texture (canvas);

  g_clear_pointer (&self->picture, gsk_render_node_unref);
  if (texture != NULL)
    self->picture = gsk_texture_node_new (texture, &GRAPHENE_RECT_INIT (0, 0, width, height));
  self->picture_palette = thr_palette_get ();
  self->picture_font_serial = pango_context_get_serial (context);
}

static void
thr_lane_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  ThrLaneView *self = THR_LANE_VIEW (widget);

  update_picture (self);
  if (self->picture != NULL)
    gtk_snapshot_append_node (snapshot, self->picture);
  thr_lane_view_draw_marks (self, snapshot);
  if (thr_lane_view_has_arrow (self))
    {
      ThrBox all = { 0, 0, gtk_widget_get_width (widget), gtk_widget_get_height (widget) };
      cairo_t *cr = thr_snapshot_begin_cairo (snapshot, all, 0);

      thr_lane_view_draw_arrow (self, cr);
      cairo_destroy (cr);
    }
  thr_lane_view_draw_feedback (self, snapshot);

  thr_document_build_tracks (self->document);
}

void
thr_lane_view_export (ThrLaneView *self, cairo_t *cr)
{
  GtkWidget *widget = GTK_WIDGET (self);
  ThrBox all = { 0, 0, gtk_widget_get_width (widget), gtk_widget_get_height (widget) };
  GtkSnapshot *marks = gtk_snapshot_new ();
  ThrCanvas *canvas;

  cairo_rectangle (cr, all.x, all.y, all.width, all.height);
  cairo_clip (cr);
  canvas = thr_canvas_new_for_cairo (gtk_widget_get_pango_context (widget), cr);
  thr_canvas_fill (canvas, all, thr_palette_get ()->background);
  paint (self, canvas, 1);
  thr_canvas_free (canvas);

  thr_lane_view_draw_marks (self, marks);
  thr_snapshot_free_to_cairo (marks, cr);
  if (thr_lane_view_has_arrow (self))
    thr_lane_view_draw_arrow (self, cr);
}

static void
invalidate (ThrLaneView *self)
{
  g_clear_pointer (&self->picture, gsk_render_node_unref);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_rows_changed (ThrLaneView *self)
{
  self->stuck_group = thr_lane_view_get_viewport (self).heading.lane;
  thr_lane_view_update_items (self);
  invalidate (self);
}

static void
update_extent (ThrLaneView *self)
{
  ThrViewport viewport = thr_lane_view_get_viewport (self);
  int height = viewport.height;
  int page = MAX (height - viewport.fixed_height - THR_GROUP_HEIGHT, THR_LANE_MIN_HEIGHT);

  gtk_adjustment_configure (self->adjustment, gtk_adjustment_get_value (self->adjustment), 0,
                            MAX (thr_lane_model_get_rows (self->model)->height, height), SCROLL_STEP, page,
                            height);
  on_rows_changed (self);
}

static void
scroll_to_top (ThrLaneView *self, const ThrLane *lane)
{
  ThrViewport viewport = thr_lane_view_get_viewport (self);
  const ThrRow *row = thr_lane_model_get_row (self->model, lane);

  if (row != NULL)
    gtk_adjustment_set_value (self->adjustment, thr_viewport_get_scroll_for (&viewport, row));
}

static void
on_lanes_changed (ThrLaneView *self)
{
  const ThrLane *stuck_group = self->stuck_group;
  const ThrHit *span = thr_view_state_get_span (self->state);
  const ThrRow *row = span != NULL ? thr_lane_model_get_row (self->model, span->lane) : NULL;

  /* In a resized lane, the selected bar is no longer where it was. */
  if (row != NULL && row->height != span->lane_height)
    thr_view_state_set_span (self->state, NULL);
  update_extent (self);

  /* A heading that is collapsed while it sticks stays where it is. */
  if (stuck_group != NULL && stuck_group->collapsed)
    scroll_to_top (self, stuck_group);
}

static void
scroll_to (ThrLaneView *self, const ThrLane *lane)
{
  ThrViewport viewport = thr_lane_view_get_viewport (self);
  const ThrRow *row = thr_lane_model_get_row (self->model, lane);

  if (row != NULL && row->y >= viewport.fixed_height && viewport.height > 0)
    gtk_adjustment_clamp_page (self->adjustment, thr_viewport_get_scroll_for (&viewport, row),
                               row->y + row->height);
}

gboolean
thr_lane_view_shows_lane (ThrLaneView *self, const ThrLane *lane)
{
  ThrViewport viewport = thr_lane_view_get_viewport (self);
  ThrRow row = thr_lane_view_get_row (self, lane);

  return row.lane != NULL && row.y < viewport.height
         && row.y + row.height > thr_viewport_get_top (&viewport, lane);
}

static void
drop_picked (ThrLaneView *self)
{
  g_clear_pointer (&self->picked, thr_hit_unref);
  thr_lane_view_update_items (self);
}

static void
on_selection_changed (ThrLaneView *self)
{
  const ThrTrace *trace = thr_document_get_trace (self->document);
  ThrEntryId entry = thr_view_state_get_selected (self->state);

  if (self->is_selecting)
    return;

  self->cursor_time = THR_TIME_NONE;
  drop_picked (self);
  if (entry == THR_ENTRY_NONE || !self->follows_selection)
    return;

  thr_view_state_reveal (self->state, trace->entries.time[entry]);

  /* The entry is marked on its thread's lane too, which is enough if that is in sight. */
  if (!thr_lane_view_shows_lane (
          self, thr_lane_catalog_get_thread_lane (self->catalog, trace->entries.task[entry])))
    scroll_to (self, thr_lane_catalog_get_cpu_lane (self->catalog, thr_trace_get_entry_cpu (trace, entry)));
}

ThrLane *
thr_lane_view_get_current (ThrLaneView *self)
{
  return thr_lane_model_get_row (self->model, self->current) != NULL ? self->current : NULL;
}

void
thr_lane_view_choose_lane (ThrLaneView *self, ThrLane *lane)
{
  if (lane == self->current)
    return;

  self->current = lane;
  self->strip = 0;
  drop_picked (self);
}

void
thr_lane_view_set_current (ThrLaneView *self, ThrLane *lane)
{
  scroll_to (self, lane);
  thr_lane_view_choose_lane (self, lane);
}

ThrLane *
thr_lane_view_get_top_lane (ThrLaneView *self)
{
  ThrViewport viewport = thr_lane_view_get_viewport (self);
  ThrRow row = thr_lane_view_find_row (self, thr_viewport_get_top (&viewport, NULL));
  ThrLane *next = thr_lane_view_find_row (self, row.y + row.height).lane;

  if (self->awaited_top != NULL)
    return self->awaited_top;

  /* To show all of a tall lane that is mostly covered would push the others out of sight. */
  return row.covered > row.height / 2 && row.lane != self->current && thr_lane_view_shows_lane (self, next)
             ? next
             : row.lane;
}

/* Whether the selected bar's lane ends below the view, but starts within another view's height. */
static gboolean
is_bar_just_below (ThrLaneView *self)
{
  const ThrHit *span = thr_view_state_get_span (self->state);
  ThrRow row = thr_lane_view_get_row (self, self->current);
  int height = gtk_widget_get_height (GTK_WIDGET (self));

  return span != NULL && span->lane == row.lane && row.y + row.height > height && row.y < 2 * height;
}

void
thr_lane_view_set_top_lane (ThrLaneView *self, ThrLane *lane)
{
  /* What covers the top depends on the view's height. */
  self->awaited_top = gtk_widget_get_height (GTK_WIDGET (self)) == 0 ? lane : NULL;
  if (self->awaited_top != NULL)
    return;

  /* A frozen model has not told of its new rows yet. */
  update_extent (self);
  scroll_to_top (self, lane);
  if (is_bar_just_below (self))
    thr_lane_view_frame_current (self);
}

/* Scrolls to @lane, unless some of @kept would then be out of sight. */
static void
scroll_to_as_well (ThrLaneView *self, const ThrLane *lane, const ThrLane *kept)
{
  ThrViewport viewport = thr_lane_view_get_viewport (self);
  const ThrRow *row = thr_lane_model_get_row (self->model, kept);
  double scroll;

  scroll_to (self, lane);
  scroll = gtk_adjustment_get_value (self->adjustment);
  if (scroll > thr_viewport_get_scroll_for (&viewport, row)
      || row->y + row->height > scroll + viewport.height)
    gtk_adjustment_set_value (self->adjustment, viewport.scroll);
}

void
thr_lane_view_frame_current (ThrLaneView *self)
{
  const ThrHit *span = thr_view_state_get_span (self->state);
  const ThrRow *row = thr_lane_model_get_row (self->model, self->current);

  if (row == NULL || row->y < thr_lane_view_get_viewport (self).fixed_height)
    return;

  self->awaited_top = NULL;
  scroll_to_top (self, self->current);
  scroll_to_as_well (self, self->current->parent, self->current);
  if (span != NULL)
    scroll_to_as_well (self, thr_lane_catalog_get_thread_lane (self->catalog, span->waker), self->current);
}

void
thr_lane_view_set_follows_selection (ThrLaneView *self, gboolean follows)
{
  self->follows_selection = follows;
}

gboolean
thr_lane_view_get_follows_selection (ThrLaneView *self)
{
  return self->follows_selection;
}

GtkAdjustment *
thr_lane_view_get_adjustment (ThrLaneView *self)
{
  return self->adjustment;
}

static void
thr_lane_view_measure (GtkWidget *widget,
                       GtkOrientation orientation,
                       int for_size,
                       int *minimum,
                       int *natural,
                       int *minimum_baseline,
                       int *natural_baseline)
{
  gboolean vertical = orientation == GTK_ORIENTATION_VERTICAL;

  *minimum = vertical ? MIN_HEIGHT : 2 * THR_HEADER_WIDTH;
  *natural = vertical ? NATURAL_HEIGHT : *minimum;
}

static void
thr_lane_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  ThrLaneView *self = THR_LANE_VIEW (widget);

  if (self->awaited_top != NULL)
    thr_lane_view_set_top_lane (self, self->awaited_top);
  else
    update_extent (self);
}

/* The current lane's item takes the focus, so that a screen reader follows it. The view holds
 * it while that lane is off screen. */
static gboolean
thr_lane_view_grab_focus (GtkWidget *widget)
{
  GtkWidget *item = g_hash_table_lookup (THR_LANE_VIEW (widget)->items, THR_LANE_VIEW (widget)->current);

  if (item != NULL)
    return gtk_widget_grab_focus (item);
  return GTK_WIDGET_CLASS (thr_lane_view_parent_class)->grab_focus (widget);
}

static void
thr_lane_view_dispose (GObject *object)
{
  g_hash_table_remove_all (THR_LANE_VIEW (object)->items);

  G_OBJECT_CLASS (thr_lane_view_parent_class)->dispose (object);
}

static void
thr_lane_view_finalize (GObject *object)
{
  ThrLaneView *self = THR_LANE_VIEW (object);

  g_clear_pointer (&self->picture, gsk_render_node_unref);
  g_clear_pointer (&self->picked, thr_hit_unref);
  g_hash_table_unref (self->items);
  g_object_unref (self->adjustment);
  g_object_unref (self->catalog);
  g_object_unref (self->state);
  g_object_unref (self->document);

  G_OBJECT_CLASS (thr_lane_view_parent_class)->finalize (object);
}

static void
thr_lane_view_class_init (ThrLaneViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = thr_lane_view_dispose;
  G_OBJECT_CLASS (class)->finalize = thr_lane_view_finalize;
  widget_class->measure = thr_lane_view_measure;
  widget_class->size_allocate = thr_lane_view_size_allocate;
  widget_class->snapshot = thr_lane_view_snapshot;
  widget_class->focus = thr_widget_focus_as_one;
  widget_class->grab_focus = thr_lane_view_grab_focus;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_LIST);
}

static void
thr_lane_view_init (ThrLaneView *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  self->follows_selection = TRUE;
  self->cursor_time = THR_TIME_NONE;
  self->items = g_hash_table_new (NULL, NULL);
  self->adjustment = g_object_ref_sink (gtk_adjustment_new (0, 0, 0, 0, 0, 0));

  gtk_widget_set_focusable (widget, TRUE);
  gtk_widget_set_overflow (widget, GTK_OVERFLOW_HIDDEN);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Lanes"), -1);
  g_signal_connect (self, "notify::scale-factor", G_CALLBACK (invalidate), NULL);
  g_signal_connect (self, "state-flags-changed", G_CALLBACK (gtk_widget_queue_draw), NULL);
  thr_palette_follow (widget);
}

static void
follow (ThrLaneView *self, gpointer object, const char *signal, void (*handler) (ThrLaneView *))
{
  g_signal_connect_object (object, signal, G_CALLBACK (handler), self, G_CONNECT_SWAPPED);
}

GtkWidget *
thr_lane_view_new (ThrDocument *document, ThrViewState *view_state, ThrLaneCatalog *catalog)
{
  ThrLaneView *self = g_object_new (THR_TYPE_LANE_VIEW, NULL);

  self->document = g_object_ref (document);
  self->state = g_object_ref (view_state);
  self->catalog = g_object_ref (catalog);
  self->model = thr_lane_catalog_get_model (catalog);

  follow (self, document, "visibility-changed", on_rows_changed);
  follow (self, self->adjustment, "value-changed", on_rows_changed);
  follow (self, self->model, "changed", on_lanes_changed);
  follow (self, view_state, "range-changed", invalidate);
  follow (self, view_state, "selection-changed", on_selection_changed);
  follow (self, view_state, "span-changed", drop_picked);
  g_signal_connect_object (view_state, "markers-changed", G_CALLBACK (gtk_widget_queue_draw), self,
                           G_CONNECT_SWAPPED);

  thr_navigation_attach (GTK_WIDGET (self), view_state, self->adjustment);
  thr_lane_view_follow_pointer (self);
  return GTK_WIDGET (self);
}
