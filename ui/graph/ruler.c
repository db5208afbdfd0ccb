/* The time scale above the lanes, with the markers' handles and the bookmarks. */

#include "ui/graph/ruler.h"

#include "ui/graph/canvas.h"
#include "ui/graph/time-axis.h"
#include "ui/signals.h"
#include "ui/widgets/short-text.h"

#include <glib/gi18n.h>
#include <math.h>

/* The bookmarks on the ruler, each as a flag with its name. */

typedef struct
{
  const ThrBookmark *bookmark;
  PangoLayout *label;
  ThrBox box;
} ThrBookmarkFlag;

#define TOP 3
#define FLAGS_HEIGHT 17
#define PADDING 5
#define MIN_WIDTH 5
#define MAX_WIDTH 150
#define MIN_LABEL_WIDTH 16

static void
flag_clear (gpointer flag)
{
  g_clear_object (&((ThrBookmarkFlag *) flag)->label);
}

static void
add_label (ThrBookmarkFlag *flag, double room, PangoContext *context)
{
  int text_room = (int) MIN (room, MAX_WIDTH) - 2 * PADDING;
  int width;

  if (text_room < MIN_LABEL_WIDTH)
    return;

  flag->label = thr_text_layout_new (context, flag->bookmark->name, THR_TEXT_SMALL);
  pango_layout_set_width (flag->label, text_room * PANGO_SCALE);
  pango_layout_get_pixel_size (flag->label, &width, NULL);
  flag->box.width = width + 2 * PADDING;
}

/* An array of ThrBookmarkFlag for those on @axis. A flag ends where the next begins, and of
 * bookmarks within a few pixels only the first gets one. It lasts until @bookmarks changes. */
static GArray *
bookmark_flags_place (ThrBookmarks *bookmarks, const ThrTimeAxis *axis, PangoContext *context)
{
  GArray *flags = g_array_new (FALSE, FALSE, sizeof (ThrBookmarkFlag));
  guint end = thr_bookmarks_count_before (bookmarks, axis->to + 1);
  double edge = axis->left + axis->width + THR_SCROLLBAR_WIDTH;
  double taken = -G_MAXDOUBLE;

  g_array_set_clear_func (flags, flag_clear);
  for (guint i = thr_bookmarks_count_before (bookmarks, axis->from); i < end; i++)
    {
      const ThrBookmark *bookmark = thr_bookmarks_get (bookmarks, i);
      ThrBookmarkFlag flag = {
        bookmark, NULL, { floor (thr_time_axis_get_x (axis, bookmark->time)), TOP, MIN_WIDTH, FLAGS_HEIGHT }
      };

      if (flag.box.x > taken)
        {
          g_array_append_val (flags, flag);
          taken = flag.box.x + MIN_WIDTH;
        }
    }

  for (guint i = flags->len; i-- > 0;)
    {
      ThrBookmarkFlag *flag = &g_array_index (flags, ThrBookmarkFlag, i);

      add_label (flag, edge - flag->box.x - 1, context);
      edge = flag->box.x;
    }
  return flags;
}

/* Their poles reach down to @bottom. */
static void
bookmark_flags_draw (const GArray *flags, GtkSnapshot *snapshot, double bottom)
{
  ThrColour ground = thr_palette_get ()->bookmark;

  for (guint i = 0; i < flags->len; i++)
    {
      const ThrBookmarkFlag *flag = &g_array_index (flags, ThrBookmarkFlag, i);
      int height;

      thr_snapshot_fill (snapshot, (ThrBox){ flag->box.x, TOP, 2, bottom - TOP }, ground);
      thr_snapshot_fill_rounded (snapshot, flag->box, 2, ground);
      if (flag->label == NULL)
        continue;

      pango_layout_get_pixel_size (flag->label, NULL, &height);
      thr_snapshot_layout (snapshot, flag->label, flag->box.x + PADDING, TOP + (FLAGS_HEIGHT - height) / 2.0,
                           THR_COLOUR_WHITE);
    }
}

/* The bookmark of the first flag that reaches in between @left and @right, or NULL. */
static const ThrBookmark *
bookmark_flags_find (const GArray *flags, double left, double right)
{
  for (guint i = 0; i < flags->len; i++)
    {
      const ThrBookmarkFlag *flag = &g_array_index (flags, ThrBookmarkFlag, i);

      if (left <= flag->box.x + flag->box.width && right >= flag->box.x)
        return flag->bookmark;
    }
  return NULL;
}

#define HEIGHT 25
#define HANDLE_SIZE 17
#define HANDLE_TOP 3
#define PILL_PADDING 10
#define SNAP_REACH 4
#define MIN_RANGE_WIDTH 4
#define MAX_TOOLTIP_BYTES 1000

struct _ThrRuler
{
  GtkWidget parent_instance;

  ThrDocument *document;
  ThrViewState *state;

  ThrTimeMarker dragged_marker; /* or THR_N_TIME_MARKERS, for a range */
  double drag_start_x, drag_x;  /* equal unless a range is being dragged */
};

/* A label on a coloured ground, which hides the marks' labels that it would touch. */
typedef struct
{
  PangoLayout *layout;
  ThrBox box;
  float radius;
  double pole_x; /* 0 if it has no pole */
} Badge;

G_DEFINE_FINAL_TYPE (ThrRuler, thr_ruler, GTK_TYPE_WIDGET)

static ThrTimeUnit
get_unit (ThrRuler *self)
{
  return thr_document_get_trace (self->document)->time_unit;
}

static ThrTimeAxis
get_axis (ThrRuler *self)
{
  return thr_time_axis_for_view (self->state, gtk_widget_get_width (GTK_WIDGET (self)));
}

static PangoLayout *
new_layout (ThrRuler *self, const char *text, ThrTextStyle style, int *width, int *height)
{
  PangoLayout *layout = thr_text_layout_new (gtk_widget_get_pango_context (GTK_WIDGET (self)), text, style);

  pango_layout_get_pixel_size (layout, width, height);
  return layout;
}

static GArray *
place_flags (ThrRuler *self, const ThrTimeAxis *axis)
{
  return bookmark_flags_place (thr_view_state_get_bookmarks (self->state), axis,
                               gtk_widget_get_pango_context (GTK_WIDGET (self)));
}

/* How far each handle must give way, so that the other does not hide it. */
static double
get_handle_shift (ThrRuler *self, const ThrTimeAxis *axis)
{
  ThrTime start, end;

  if (!thr_view_state_get_marked_interval (self->state, &start, &end))
    return 0;
  return MAX (ceil ((HANDLE_SIZE - thr_time_axis_get_x (axis, end) + thr_time_axis_get_x (axis, start)) / 2),
              0);
}

static Badge
make_handle (ThrRuler *self, const ThrTimeAxis *axis, ThrTimeMarker marker, ThrTime time)
{
  double x = floor (thr_time_axis_get_x (axis, time)), shift = get_handle_shift (self, axis);
  gboolean is_a = marker == THR_TIME_MARKER_A;
  ThrTime other;

  if (thr_view_state_get_time_marker (self->state, is_a ? THR_TIME_MARKER_B : THR_TIME_MARKER_A, &other)
      && (time < other || (time == other && is_a)))
    shift = -shift;

  return (Badge){
    .layout = new_layout (self, is_a ? "A" : "B", THR_TEXT_SMALL | THR_TEXT_BOLD, NULL, NULL),
    .box = { x + shift - (HANDLE_SIZE - 1) / 2.0, HANDLE_TOP, HANDLE_SIZE, HANDLE_SIZE },
    .radius = 5,
    .pole_x = x,
  };
}

/* Between the two times if it fits there, else beside them; always on screen. */
static Badge
make_distance (ThrRuler *self, const ThrTimeAxis *axis, ThrTime start, ThrTime end)
{
  g_autofree char *text = thr_time_format_duration (get_unit (self), end - start);
  double left = thr_time_axis_get_near_x (axis, start, 0), right = thr_time_axis_get_near_x (axis, end, 0);
  Badge badge = { .box = { 0, HANDLE_TOP, 0, HANDLE_SIZE }, .radius = HANDLE_SIZE };
  double room = HANDLE_SIZE - 4 + get_handle_shift (self, axis);
  int width;

  badge.layout = new_layout (self, text, THR_TEXT_SMALL | THR_TEXT_BOLD, &width, NULL);
  badge.box.width = width + 2 * PILL_PADDING;
  if (right - left >= badge.box.width + HANDLE_SIZE + 4)
    badge.box.x = round ((left + right - badge.box.width) / 2);
  else if (right + room + badge.box.width <= axis->left + axis->width)
    badge.box.x = round (right + room);
  else
    badge.box.x = round (left - room - badge.box.width);
  return badge;
}

static gboolean
get_dragged_range (ThrRuler *self, const ThrTimeAxis *axis, ThrTime *start, ThrTime *end)
{
  *start = thr_time_axis_get_time (axis, MIN (self->drag_start_x, self->drag_x));
  *end = thr_time_axis_get_time (axis, MAX (self->drag_start_x, self->drag_x));
  return fabs (self->drag_x - self->drag_start_x) >= MIN_RANGE_WIDTH;
}

static gboolean
get_measured_range (ThrRuler *self, const ThrTimeAxis *axis, ThrTime *start, ThrTime *end)
{
  return get_dragged_range (self, axis, start, end)
         || thr_view_state_get_marked_interval (self->state, start, end);
}

static guint
make_badges (ThrRuler *self, const ThrTimeAxis *axis, Badge *badges)
{
  guint n_badges = 0;
  ThrTime time, end;

  if (get_measured_range (self, axis, &time, &end))
    badges[n_badges++] = make_distance (self, axis, time, end);
  for (ThrTimeMarker marker = 0; marker < THR_N_TIME_MARKERS; marker++)
    if (thr_view_state_get_time_marker (self->state, marker, &time) && thr_time_axis_shows (axis, time))
      badges[n_badges++] = make_handle (self, axis, marker, time);
  return n_badges;
}

static gboolean
is_covered (double left, double right, const Badge *badges, guint n_badges)
{
  for (guint i = 0; i < n_badges; i++)
    if (left < badges[i].box.x + badges[i].box.width + 2 && right > badges[i].box.x - 2)
      return TRUE;
  return FALSE;
}

static void
draw_marks (ThrRuler *self,
            GtkSnapshot *snapshot,
            const ThrTimeAxis *axis,
            const Badge *badges,
            guint n_badges)
{
  const ThrPalette *palette = thr_palette_get ();
  ThrRulerSteps steps = thr_ruler_steps_choose (axis);
  g_autoptr (GArray) flags = place_flags (self, axis);

  for (guint i = 0; i < steps.n_marks; i++)
    {
      ThrTime mark = thr_ruler_steps_get_mark (&steps, i);
      g_autofree char *text = thr_ruler_steps_format_mark (&steps, get_unit (self), mark);
      int width, height;
      g_autoptr (PangoLayout) layout = new_layout (self, text, THR_TEXT_SMALL, &width, &height);
      double x = floor (thr_time_axis_get_x (axis, mark)) + 5;

      if (mark >= axis->from && x + width <= axis->left + axis->width + THR_SCROLLBAR_WIDTH
          && !is_covered (x, x + width, badges, n_badges)
          && bookmark_flags_find (flags, x - 2, x + width + 2) == NULL)
        thr_snapshot_layout (snapshot, layout, x, (HEIGHT - 3 - height) / 2.0, palette->dim_text);

      for (guint part = 0; part < steps.n_parts; part++)
        {
          ThrTime time = mark + steps.step / steps.n_parts * part;
          int length = part == 0 ? HEIGHT - 6 : 4;

          if (thr_time_axis_shows (axis, time))
            thr_snapshot_fill (
                snapshot, (ThrBox){ floor (thr_time_axis_get_x (axis, time)), HEIGHT - length, 1, length },
                palette->idle);
        }
    }
  bookmark_flags_draw (flags, snapshot, HEIGHT);
}

static void
draw_base (ThrRuler *self, GtkSnapshot *snapshot, const ThrTimeAxis *axis)
{
  ThrRulerSteps steps = thr_ruler_steps_choose (axis);
  g_autofree char *text = thr_ruler_steps_format_base (&steps, get_unit (self));
  g_autoptr (PangoLayout) layout = NULL;
  int width, height;

  if (text == NULL)
    return;
  layout = new_layout (self, text, THR_TEXT_SMALL, &width, &height);
  thr_snapshot_layout (snapshot, layout, axis->left - 12 - width, (HEIGHT - 3 - height) / 2.0,
                       thr_palette_get ()->text);
}

static void
draw_badge (GtkSnapshot *snapshot, const Badge *badge)
{
  const ThrPalette *palette = thr_palette_get ();
  ThrBox box = badge->box;
  int width, height;

  if (badge->pole_x > 0)
    thr_snapshot_fill (snapshot, (ThrBox){ badge->pole_x, HANDLE_TOP, 1, HEIGHT - HANDLE_TOP },
                       palette->accent);
  pango_layout_get_pixel_size (badge->layout, &width, &height);
  thr_snapshot_fill_rounded (snapshot, box, badge->radius, palette->accent);
  thr_snapshot_layout (snapshot, badge->layout, box.x + (box.width - width) / 2,
                       box.y + (box.height - height) / 2, palette->on_accent);
}

static void
thr_ruler_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  ThrRuler *self = THR_RULER (widget);
  const ThrPalette *palette = thr_palette_get ();
  ThrTimeAxis axis = get_axis (self);
  int width = gtk_widget_get_width (widget);
  Badge badges[THR_N_TIME_MARKERS + 1];
  guint n_badges = make_badges (self, &axis, badges);
  ThrTime start, end;

  thr_snapshot_fill (snapshot, (ThrBox){ 0, 0, width, HEIGHT }, palette->background);
  if (get_measured_range (self, &axis, &start, &end))
    {
      double left = thr_time_axis_get_near_x (&axis, start, 0),
             right = thr_time_axis_get_near_x (&axis, end, 0);

      thr_snapshot_fill (snapshot, (ThrBox){ left, 0, right - left, HEIGHT },
                         thr_colour_with_alpha (palette->accent, 0x22));
    }
  draw_base (self, snapshot, &axis);
  draw_marks (self, snapshot, &axis, badges, n_badges);
  thr_snapshot_fill (snapshot, (ThrBox){ 0, HEIGHT - 1, width, 1 }, palette->idle);

  for (guint i = 0; i < n_badges; i++)
    {
      draw_badge (snapshot, &badges[i]);
      g_object_unref (badges[i].layout);
    }
}

/* The time of a tick close to @x, since that is what one measures between; else that of @x. */
static ThrTime
snap (ThrRuler *self, const ThrTimeAxis *axis, double x)
{
  const ThrVisibility *visibility = thr_document_get_visibility (self->document);
  const ThrTrace *trace = visibility->trace;
  ThrTime time = thr_time_axis_get_time (axis, x), best = time;
  ThrTime reach = thr_time_axis_get_duration (axis, SNAP_REACH);
  ThrEntryId next = thr_entries_find_time (&trace->entries, time);
  ThrEntryId sides[] = { thr_bitmap_previous (visibility->ticked, next),
                         thr_bitmap_next (visibility->ticked, next) };

  for (guint i = 0; i < G_N_ELEMENTS (sides); i++)
    if (sides[i] != THR_BITMAP_NONE && ABS (thr_trace_get_entry_time (trace, sides[i]) - time) <= reach)
      {
        best = thr_trace_get_entry_time (trace, sides[i]);
        reach = ABS (best - time);
      }
  return best;
}

static ThrTimeMarker
find_handle (ThrRuler *self, double x)
{
  ThrTimeAxis axis = get_axis (self);

  return thr_time_markers_find (self->state, &axis, x, HANDLE_SIZE / 2.0 + get_handle_shift (self, &axis));
}

static const ThrBookmark *
find_bookmark (ThrRuler *self, double x)
{
  ThrTimeAxis axis = get_axis (self);
  g_autoptr (GArray) flags = place_flags (self, &axis);

  return bookmark_flags_find (flags, x, x);
}

static gboolean
thr_ruler_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  const ThrBookmark *bookmark = find_bookmark (THR_RULER (widget), x);
  g_autoptr (GString) text = NULL;

  if (bookmark == NULL)
    return FALSE;
  text = g_string_new (bookmark->name);
  if (*bookmark->note != '\0')
    g_string_append_printf (text, "\n%s", bookmark->note);
  thr_string_shorten (text, MAX_TOOLTIP_BYTES);
  gtk_tooltip_set_text (tooltip, text->str);
  return TRUE;
}

static void
on_drag_begun (ThrRuler *self, double x, double y)
{
  self->dragged_marker = find_handle (self, x);
  self->drag_start_x = self->drag_x = x;
}

static void
on_dragged (ThrRuler *self, double dx, double dy)
{
  ThrTimeAxis axis = get_axis (self);

  if (self->dragged_marker != THR_N_TIME_MARKERS)
    thr_view_state_set_time_marker (self->state, self->dragged_marker,
                                    snap (self, &axis, self->drag_start_x + dx));
  else
    self->drag_x = self->drag_start_x + dx;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* A click goes to a bookmark, or else puts down A, and with Shift, B. */
static void
on_drag_ended (ThrRuler *self, double dx, double dy, GtkEventController *gesture)
{
  ThrTimeAxis axis = get_axis (self);
  gboolean shifted = (gtk_event_controller_get_current_event_state (gesture) & GDK_SHIFT_MASK) != 0;
  const ThrBookmark *bookmark = find_bookmark (self, self->drag_x);
  ThrTime start, end;

  if (get_dragged_range (self, &axis, &start, &end))
    {
      if (start < end)
        thr_view_state_set_range (self->state, start, end);
    }
  else if (self->dragged_marker == THR_N_TIME_MARKERS && bookmark != NULL)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.go-to-time", "x", bookmark->time);
  else if (self->dragged_marker == THR_N_TIME_MARKERS && self->drag_x >= axis.left)
    thr_view_state_set_time_marker (self->state, shifted ? THR_TIME_MARKER_B : THR_TIME_MARKER_A,
                                    snap (self, &axis, self->drag_x));

  self->drag_x = self->drag_start_x;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_motion (ThrRuler *self, double x, double y)
{
  ThrTimeAxis axis = get_axis (self);

  thr_view_state_set_pointer (self->state,
                              x >= axis.left ? thr_time_axis_get_time (&axis, x) : THR_TIME_NONE);
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self),
                                   find_handle (self, x) != THR_N_TIME_MARKERS ? "ew-resize" : NULL);
}

static void
on_leave (ThrRuler *self)
{
  thr_view_state_set_pointer (self->state, THR_TIME_NONE);
}

static void
thr_ruler_finalize (GObject *object)
{
  g_object_unref (THR_RULER (object)->document);
  g_object_unref (THR_RULER (object)->state);

  G_OBJECT_CLASS (thr_ruler_parent_class)->finalize (object);
}

static void
thr_ruler_class_init (ThrRulerClass *class)
{
  G_OBJECT_CLASS (class)->finalize = thr_ruler_finalize;
  GTK_WIDGET_CLASS (class)->snapshot = thr_ruler_snapshot;
  GTK_WIDGET_CLASS (class)->query_tooltip = thr_ruler_query_tooltip;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (class), GTK_ACCESSIBLE_ROLE_IMG);
}

static void
thr_ruler_init (ThrRuler *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  GtkGesture *drag = gtk_gesture_drag_new ();
  GtkEventController *motion = gtk_event_controller_motion_new ();

  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (on_drag_begun), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_dragged), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (on_drag_ended), self);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (on_leave), self);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (drag));
  gtk_widget_add_controller (widget, motion);

  gtk_widget_set_has_tooltip (widget, TRUE);
  gtk_widget_set_size_request (widget, -1, HEIGHT);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Time ruler"), -1);
  thr_palette_follow (widget);
}

static void
describe_markers (ThrRuler *self, GString *text)
{
  ThrTime time, end;

  for (ThrTimeMarker marker = 0; marker < THR_N_TIME_MARKERS; marker++)
    if (thr_view_state_get_time_marker (self->state, marker, &time))
      {
        g_autofree char *seconds = thr_time_format (get_unit (self), time);

        g_string_append (text, ". ");
        /* Translators: A or B, and a time in seconds. */
        g_string_append_printf (text, _ ("Marker %c is at %s"), 'A' + marker, seconds);
      }

  if (thr_view_state_get_marked_interval (self->state, &time, &end))
    {
      g_autofree char *distance = thr_time_format_duration (get_unit (self), end - time);

      g_string_append (text, ". ");
      /* Translators: %s is a duration. */
      g_string_append_printf (text, _ ("Markers A and B are %s apart"), distance);
    }
}

static void
update (ThrRuler *self)
{
  ThrTimeAxis axis = get_axis (self);
  g_autofree char *from = thr_time_format (get_unit (self), axis.from);
  g_autofree char *to = thr_time_format (get_unit (self), axis.to);
  g_autoptr (GString) text = g_string_new (NULL);

  /* Translators: the times at the two edges of the graph. */
  g_string_printf (
      text, get_unit (self) == THR_UNIT_TICKS ? _ ("From %s to %s") : _ ("From %s to %s seconds"), from, to);
  describe_markers (self, text);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text->str, -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

GtkWidget *
thr_ruler_new (ThrDocument *document, ThrViewState *view_state)
{
  ThrRuler *self = g_object_new (THR_TYPE_RULER, NULL);

  self->document = g_object_ref (document);
  self->state = g_object_ref (view_state);
  thr_follow (self, view_state, "range-changed", update);
  thr_follow (self, view_state, "markers-changed", update);
  thr_follow (self, view_state, "name-width-changed", gtk_widget_queue_draw);
  thr_follow (self, thr_view_state_get_bookmarks (view_state), "changed", gtk_widget_queue_draw);
  thr_navigation_attach (GTK_WIDGET (self), view_state, NULL);
  update (self);
  return GTK_WIDGET (self);
}
