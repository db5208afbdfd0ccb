/* The density of events over the whole trace, with a window around the range on screen. */

#include "ui/graph/overview.h"

#include "core/pixels/grid.h"
#include "ui/graph/canvas.h"
#include "ui/graph/time-axis.h"
#include "ui/signals.h"

#include <glib/gi18n.h>
#include <math.h>

#define HEIGHT 30
#define READOUT_MARGIN 10
#define PADDING 4
#define BIN_WIDTH 3
#define MATCH_HEIGHT 7
#define MIN_WINDOW_WIDTH 4
#define EDGE_REACH 4
#define DRAG_THRESHOLD 3

typedef enum
{
  GRIP_OUTSIDE,
  GRIP_WINDOW,
  GRIP_START,
  GRIP_END,
} Grip;

struct _ThrOverview
{
  GtkWidget parent_instance;

  ThrDocument *document;
  ThrViewState *state;

  GdkTexture *histogram; /* NULL when it must be drawn again */
  const ThrPalette *histogram_palette;

  Grip grip;
  gboolean has_moved;
  double drag_x;
  ThrTime drag_from, drag_to; /* the range when the drag began */
};

G_DEFINE_FINAL_TYPE (ThrOverview, thr_overview, GTK_TYPE_WIDGET)

static ThrTimeAxis
get_axis (ThrOverview *self)
{
  ThrTime from, to;

  thr_view_state_get_whole_range (self->state, &from, &to);
  return thr_time_axis_make (from, to, thr_view_state_get_name_width (self->state),
                             gtk_widget_get_width (GTK_WIDGET (self)));
}

/* On a square-root scale, so that one burst does not flatten the rest. */
static void
draw_bin (ThrCanvas *canvas, double x, guint32 count, guint32 most, ThrColour colour)
{
  double height = count == 0 ? 0 : ceil (sqrt ((double) count / most) * (HEIGHT - 2 * PADDING));

  thr_canvas_fill (canvas, (ThrBox){ x, HEIGHT - PADDING - height, BIN_WIDTH - 1, height }, colour);
}

static void
draw_bins (ThrCanvas *canvas,
           const ThrVisibility *visibility,
           const ThrTimeAxis *axis,
           const ThrPalette *palette)
{
  guint n_bins = MAX (axis->width / BIN_WIDTH, 1);
  g_autoptr (ThrPixelGrid) grid = thr_pixel_grid_new (visibility->trace, axis->from, axis->to, n_bins);
  guint32 most = 1;

  for (guint i = 0; i < n_bins; i++)
    most = MAX (most, grid->entries[i + 1] - grid->entries[i]);

  for (guint i = 0; i < n_bins; i++)
    {
      guint32 n_ticked = thr_bitmap_rank (visibility->ticked, grid->entries[i + 1])
                         - thr_bitmap_rank (visibility->ticked, grid->entries[i]);
      double x = axis->left + i * BIN_WIDTH;

      draw_bin (canvas, x, grid->entries[i + 1] - grid->entries[i], most,
                thr_colour_with_alpha (palette->tick, 0x30));
      draw_bin (canvas, x, n_ticked, most, thr_colour_with_alpha (palette->tick, 0x70));
    }
}

/* They hang from the top edge, so that their place tells them from the bins. */
static void
draw_matches (ThrCanvas *canvas,
              const ThrTrace *trace,
              const ThrBitmap *matches,
              const ThrTimeAxis *axis,
              ThrColour colour)
{
  g_autoptr (ThrPixelGrid) grid = thr_pixel_grid_new (trace, axis->from, axis->to, axis->width);

  for (int x = 0; x < axis->width; x++)
    if (thr_bitmap_rank (matches, grid->entries[x + 1]) > thr_bitmap_rank (matches, grid->entries[x]))
      thr_canvas_fill (canvas, (ThrBox){ axis->left + x, 0, 2, MATCH_HEIGHT }, colour);
}

/* Each pixel once, however many gaps cover it. */
static void
draw_gaps (ThrCanvas *canvas, const ThrTrace *trace, const ThrTimeAxis *axis, const ThrPalette *palette)
{
  g_autofree int *ends = g_new0 (int, axis->width + 1); /* of the longest gap that starts at each x */
  int end = 0;

  for (guint i = 0; i < trace->gaps->len; i++)
    {
      const ThrGap *gap = &g_array_index (trace->gaps, ThrGap, i);
      int left = (int) thr_time_axis_get_near_x (axis, gap->start, 0) - axis->left;
      int right = (int) thr_time_axis_get_near_x (axis, gap->end, 0) - axis->left;

      ends[left] = MAX (ends[left], MAX (right, left + 1));
    }

  for (int x = 0; x <= axis->width; x++)
    {
      end = MAX (end, ends[x]);
      if (x < end)
        thr_canvas_fill (canvas, (ThrBox){ axis->left + x, HEIGHT - PADDING + 1, 1, 2 }, palette->lost_hatch);
    }
}

static void
update_histogram (ThrOverview *self, const ThrTimeAxis *axis, const ThrPalette *palette)
{
  GtkWidget *widget = GTK_WIDGET (self);
  const ThrVisibility *visibility = thr_document_get_visibility (self->document);
  const ThrMatches *matches = thr_view_state_get_matches (self->state);
  int width = gtk_widget_get_width (widget), scale = gtk_widget_get_scale_factor (widget);
  g_autoptr (ThrCanvas) canvas = NULL;

  if (self->histogram != NULL && self->histogram_palette == palette
      && gdk_texture_get_width (self->histogram) == width * scale)
    return;

  canvas =
      thr_canvas_new_image (gtk_widget_get_pango_context (widget), width, HEIGHT, scale, palette->background);

  draw_bins (canvas, visibility, axis, palette);
  if (matches != NULL)
    draw_matches (canvas, visibility->trace, matches->listed, axis, palette->match);
  draw_gaps (canvas, visibility->trace, axis, palette);
  thr_canvas_fill (canvas, (ThrBox){ 0, HEIGHT - 1, width, 1 }, palette->separator);

  g_clear_object (&self->histogram);
  self->histogram = thr_canvas_to_texture (canvas);
  self->histogram_palette = palette;
}

static ThrBox
get_window (ThrOverview *self, const ThrTimeAxis *axis)
{
  ThrTime from, to;
  double left, width;

  thr_view_state_get_range (self->state, &from, &to);
  left = thr_time_axis_get_x (axis, from);
  width = thr_time_axis_get_x (axis, to) - left;
  if (width < MIN_WINDOW_WIDTH)
    left -= (MIN_WINDOW_WIDTH - width) / 2;
  return (ThrBox){ round (left), 1, round (MAX (width, MIN_WINDOW_WIDTH)), HEIGHT - 3 };
}

static void
draw_instant (GtkSnapshot *snapshot, const ThrTimeAxis *axis, ThrTime time, ThrColour colour)
{
  thr_snapshot_fill (snapshot, (ThrBox){ floor (thr_time_axis_get_x (axis, time)), 2, 1, HEIGHT - 5 },
                     colour);
}

/* It has a head, as on the lanes, which tells it from a marker. */
static void
draw_selected (GtkSnapshot *snapshot, const ThrTimeAxis *axis, ThrTime time, ThrColour colour)
{
  draw_instant (snapshot, axis, time, colour);
  thr_snapshot_fill_rounded (snapshot, (ThrBox){ floor (thr_time_axis_get_x (axis, time)) - 2, 1, 5, 5 }, 3,
                             colour);
}

static void
draw_readout_line (ThrOverview *self, GtkSnapshot *snapshot, int line, const char *text, ThrColour colour)
{
  g_autoptr (PangoLayout) layout =
      thr_text_layout_new (gtk_widget_get_pango_context (GTK_WIDGET (self)), text, THR_TEXT_SMALL);
  int height;

  pango_layout_set_width (layout, (get_axis (self).left - READOUT_MARGIN - 2) * PANGO_SCALE);
  pango_layout_get_pixel_size (layout, NULL, &height);
  thr_snapshot_layout (snapshot, layout, READOUT_MARGIN,
                       line * (HEIGHT - 2) / 2.0 + (HEIGHT / 2.0 - height) / 2, colour);
}

/* The visible span, and the pointer's time or else where the span starts, as the list counts time. */
static void
draw_readout (ThrOverview *self, GtkSnapshot *snapshot)
{
  ThrTimeUnit unit = thr_document_get_trace (self->document)->time_unit;
  ThrTime pointer = thr_view_state_get_pointer (self->state);
  g_autofree char *duration = NULL, *time = NULL, *span = NULL, *place = NULL;
  ThrTime from, to, origin;

  thr_view_state_get_range (self->state, &from, &to);
  thr_view_state_get_time_origin (self->state, &origin);
  duration = thr_time_format_duration (unit, to - from);
  time = thr_time_format (unit, (pointer != THR_TIME_NONE ? pointer : from) - origin);

  /* Translators: a duration, the width of the graph. */
  span = g_strdup_printf (_ ("%s shown"), duration);
  /* Translators: a time: where the pointer is, or where the graph starts. */
  place = g_strdup_printf (pointer != THR_TIME_NONE ? _ ("Pointer at %s") : _ ("From %s"), time);
  draw_readout_line (self, snapshot, 0, span, thr_palette_get ()->text);
  draw_readout_line (self, snapshot, 1, place, thr_palette_get ()->dim_text);
}

static void
thr_overview_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  ThrOverview *self = THR_OVERVIEW (widget);
  const ThrPalette *palette = thr_palette_get ();
  ThrEntryId selected = thr_view_state_get_selected (self->state);
  ThrTimeAxis axis = get_axis (self);
  ThrBox window = get_window (self, &axis);
  ThrTime time;

  update_histogram (self, &axis, palette);
  if (self->histogram != NULL)
    gtk_snapshot_append_texture (snapshot, self->histogram,
                                 &GRAPHENE_RECT_INIT (0, 0, gtk_widget_get_width (widget), HEIGHT));

  draw_readout (self, snapshot);
  for (ThrTimeMarker marker = 0; marker < THR_N_TIME_MARKERS; marker++)
    if (thr_view_state_get_time_marker (self->state, marker, &time))
      draw_instant (snapshot, &axis, time, palette->accent);
  if (selected != THR_ENTRY_NONE)
    draw_selected (snapshot, &axis,
                   thr_trace_get_entry_time (thr_document_get_trace (self->document), selected),
                   palette->text);

  if (window.width < axis.width)
    {
      thr_snapshot_fill_rounded (snapshot, window, 3, thr_colour_with_alpha (palette->accent, 0x38));
      thr_snapshot_outline (snapshot, window, 3, 1, palette->accent);
    }
}

static Grip
find_grip (ThrOverview *self, double x)
{
  ThrTimeAxis axis = get_axis (self);
  ThrBox window = get_window (self, &axis);
  gboolean has_edges = window.width > 4 * EDGE_REACH;

  if (has_edges && fabs (x - window.x) <= EDGE_REACH)
    return GRIP_START;
  if (has_edges && fabs (x - window.x - window.width) <= EDGE_REACH)
    return GRIP_END;

  /* A window on the whole trace has nowhere to go, so a drag in it draws a new one. */
  if (window.width < axis.width && x >= window.x - EDGE_REACH && x <= window.x + window.width + EDGE_REACH)
    return GRIP_WINDOW;
  return GRIP_OUTSIDE;
}

static void
on_motion (ThrOverview *self, double x, double y)
{
  static const char *const cursors[] = {
    [GRIP_WINDOW] = "grab", [GRIP_START] = "ew-resize", [GRIP_END] = "ew-resize"
  };

  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), cursors[find_grip (self, x)]);
}

static void
on_drag_begun (ThrOverview *self, double x, double y)
{
  self->grip = find_grip (self, x);
  self->has_moved = FALSE;
  self->drag_x = x;
  thr_view_state_get_range (self->state, &self->drag_from, &self->drag_to);
}

static void
on_dragged (ThrOverview *self, double dx, double dy)
{
  ThrTimeAxis axis = get_axis (self);
  ThrTime time = thr_time_axis_get_time (&axis, self->drag_x + dx);
  ThrTime held = thr_time_axis_get_time (&axis, self->drag_x);
  ThrTime from, to;

  self->has_moved |= fabs (dx) >= DRAG_THRESHOLD;
  if (!self->has_moved)
    return;

  if (self->grip == GRIP_WINDOW)
    {
      thr_view_state_get_range (self->state, &from, &to);
      thr_view_state_pan (self->state, self->drag_from - from + (time - held));
      return;
    }

  if (self->grip != GRIP_OUTSIDE)
    held = self->grip == GRIP_START ? self->drag_to : self->drag_from;
  if (time != held)
    thr_view_state_set_range (self->state, MIN (time, held), MAX (time, held));
}

static void
on_drag_ended (ThrOverview *self)
{
  ThrTimeAxis axis = get_axis (self);
  ThrTime middle = self->drag_from + (self->drag_to - self->drag_from) / 2;

  if (!self->has_moved && self->drag_x >= axis.left)
    thr_view_state_pan (self->state, thr_time_axis_get_time (&axis, self->drag_x) - middle);
}

static void
drop_histogram (ThrOverview *self)
{
  g_clear_object (&self->histogram);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
thr_overview_finalize (GObject *object)
{
  ThrOverview *self = THR_OVERVIEW (object);

  g_clear_object (&self->histogram);
  g_object_unref (self->document);
  g_object_unref (self->state);

  G_OBJECT_CLASS (thr_overview_parent_class)->finalize (object);
}

static void
thr_overview_class_init (ThrOverviewClass *class)
{
  G_OBJECT_CLASS (class)->finalize = thr_overview_finalize;
  GTK_WIDGET_CLASS (class)->snapshot = thr_overview_snapshot;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (class), GTK_ACCESSIBLE_ROLE_IMG);
}

static void
thr_overview_init (ThrOverview *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  GtkGesture *drag = gtk_gesture_drag_new ();
  GtkEventController *motion = gtk_event_controller_motion_new ();

  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  gtk_widget_add_controller (widget, motion);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (on_drag_ended), self);
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (on_drag_begun), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_dragged), self);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (drag));

  thr_palette_follow (widget);
  gtk_widget_set_size_request (widget, -1, HEIGHT);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Overview of the whole trace"), -1);
}

GtkWidget *
thr_overview_new (ThrDocument *document, ThrViewState *view_state)
{
  static const char *const signals[] = { "range-changed", "selection-changed", "markers-changed" };
  ThrOverview *self = g_object_new (THR_TYPE_OVERVIEW, NULL);

  self->document = g_object_ref (document);
  self->state = g_object_ref (view_state);
  thr_follow (self, document, "visibility-changed", drop_histogram);
  thr_follow (self, view_state, "matches-changed", drop_histogram);
  thr_follow (self, view_state, "name-width-changed", drop_histogram);
  thr_follow (self, view_state, "pointer-changed", gtk_widget_queue_draw);
  thr_follow (self, thr_view_state_get_list_options (view_state), "changed", gtk_widget_queue_draw);
  for (guint i = 0; i < G_N_ELEMENTS (signals); i++)
    thr_follow (self, view_state, signals[i], gtk_widget_queue_draw);
  return GTK_WIDGET (self);
}
