/* The widget that shows the lanes: drawing, scrolling, selecting, pointer and keyboard. */

#include "ui/graph/lane-view.h"

#include "core/pixels/ticks.h"
#include "ui/graph/arrow.h"
#include "ui/graph/canvas.h"
#include "ui/graph/card.h"
#include "ui/graph/lane-painter.h"
#include "ui/graph/time-axis.h"
#include "ui/signals.h"
#include "ui/widgets/entry-menu.h"
#include "ui/widgets/list-models.h"
#include "ui/widgets/menus.h"
#include "ui/widgets/short-text.h"

#include <glib/gi18n.h>
#include <math.h>

typedef enum
{
  THR_DRAG_NONE,
  THR_DRAG_PAN,
  THR_DRAG_ZOOM,
  THR_DRAG_MEASURE,
  THR_DRAG_TIME_MARKER,
  THR_DRAG_RESIZE,
  THR_DRAG_REORDER,
  THR_DRAG_NAME_WIDTH,
} ThrDragKind;

typedef struct
{
  ThrDragKind kind;
  gboolean has_moved; /* until it has, it may yet be a click */
  double start_x, start_y;
  ThrTime start_from; /* of the range on screen */
  double start_scroll;
  ThrLaneRow row;  /* that it began on */
  ThrLane *target; /* whose place a reordered lane would take, or NULL */
  ThrTimeMarker marker;
} ThrDrag;

/* The buttons that appear in a lane's header under the pointer. */
typedef enum
{
  THR_LANE_BUTTON_REMOVE,
  THR_LANE_BUTTON_PIN,
  THR_LANE_BUTTON_NONE,
} ThrLaneButton;

struct _ThrLaneView
{
  GtkWidget parent_instance;

  ThrDocument *document;
  ThrViewState *state;
  ThrLaneCatalog *catalog;
  ThrLaneModel *model;
  GtkAdjustment *adjustment;

  GskRenderNode *picture; /* NULL when it must be drawn again */
  const ThrPalette *picture_palette;
  guint picture_font_serial;
  ThrTaskId picture_tasks[2]; /* that are lit in it */

  GHashTable *items;          /* the child of each ThrLane on screen */
  const ThrLane *stuck_group; /* whose heading was held at the top when the rows last changed, or NULL */
  ThrLane *awaited_top;       /* to scroll to once the view has a size, or NULL */

  /* Where the keyboard is. */
  ThrLane *current;
  guint strip;         /* of the current lane */
  ThrTime cursor_time; /* THR_TIME_NONE while the selected entry gives it */
  ThrHit *picked;      /* what was last selected here, or NULL */

  gboolean follows_selection;
  gboolean is_selecting; /* so the selection is already where the user is looking */

  gboolean is_measuring;
  gboolean has_pointer;
  double pointer_x, pointer_y;
  ThrDrag drag;
};

/* Gives each lane on screen a child widget that draws nothing, for a screen reader to find
 * and for the focus to rest on. */

#define MAX_PART_BYTES 200
#define NAME_KEY "thr-name"

/* @part may be NULL. */
static void
append_part (GString *name, const char *separator, const char *part)
{
  gsize limit = name->len + MAX_PART_BYTES;

  if (part == NULL)
    return;
  g_string_append_printf (name, "%s%s", separator, part);
  thr_string_shorten (name, limit);
}

static void
append_hit (GString *name, const ThrHit *hit)
{
  append_part (name, ": ", hit->title);
  append_part (name, ", ", hit->subtitle);
  for (guint i = 0; i < hit->facts->len; i++)
    {
      append_part (name, ", ", g_array_index (hit->facts, ThrHitFact, i).label);
      append_part (name, " ", g_array_index (hit->facts, ThrHitFact, i).value);
    }
}

/* GTK announces a name whenever it is set, and this runs at each step of scrolling. */
static void
set_name (GtkAccessible *item, const char *name)
{
  if (g_strcmp0 (g_object_get_data (G_OBJECT (item), NAME_KEY), name) == 0)
    return;

  g_object_set_data_full (G_OBJECT (item), NAME_KEY, g_strdup (name), g_free);
  gtk_accessible_update_property (item, GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

static void
describe_item (ThrLaneView *self, GtkAccessible *item, const ThrLane *lane)
{
  g_autoptr (GString) name = g_string_new (NULL);
  g_autofree char *summary = thr_lane_is_group (lane) ? thr_lane_summarize_group (lane) : NULL;

  append_part (name, "", lane->title);
  append_part (name, " ", lane->subtitle);
  append_part (name, ", ", summary);
  if (lane->pinned)
    /* Translators: said of a lane that stays at the top of the graph. */
    append_part (name, ", ", _ ("Pinned"));
  if (lane == self->current && self->picked != NULL)
    append_hit (name, self->picked);

  set_name (item, name->str);
  gtk_accessible_update_state (item, GTK_ACCESSIBLE_STATE_SELECTED, lane == self->current, -1);
  if (thr_lane_is_group (lane))
    gtk_accessible_update_state (item, GTK_ACCESSIBLE_STATE_EXPANDED, !lane->collapsed, -1);
}

static GtkWidget *
take_item (GHashTable *items, const ThrLane *lane)
{
  GtkWidget *item = g_hash_table_lookup (items, lane);

  if (g_hash_table_steal (items, lane))
    return item;

  item = thr_row_item_new (GTK_ACCESSIBLE_ROLE_LIST_ITEM);
  gtk_widget_set_focusable (item, TRUE);
  return item;
}

static ThrViewport
lane_view_get_viewport (ThrLaneView *self)
{
  return thr_viewport_make (self->model, gtk_widget_get_width (GTK_WIDGET (self)),
                            gtk_widget_get_height (GTK_WIDGET (self)),
                            (int) gtk_adjustment_get_value (self->adjustment));
}

/* These are placed on screen. Their lane is NULL if there is no such row. */
static ThrLaneRow
lane_view_find_row (ThrLaneView *self, double y)
{
  ThrViewport viewport = lane_view_get_viewport (self);

  return thr_viewport_find_row (&viewport, self->model, y);
}

static void
lane_view_update_items (ThrLaneView *self)
{
  GtkWidget *widget = GTK_WIDGET (self), *previous = NULL;
  g_autoptr (GHashTable) old_items = self->items;
  int height = gtk_widget_get_height (widget);
  ThrLaneRow row;

  self->items = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) gtk_widget_unparent);
  for (int y = 0; y < height && (row = lane_view_find_row (self, y)).lane != NULL; y = row.y + row.height)
    {
      GtkWidget *item = take_item (old_items, row.lane);

      describe_item (self, GTK_ACCESSIBLE (item), row.lane);
      if (gtk_widget_get_parent (item) == NULL || gtk_widget_get_prev_sibling (item) != previous)
        gtk_widget_insert_after (item, widget, previous);
      thr_row_item_place (item, (GtkAllocation){ 0, row.y, gtk_widget_get_width (widget), row.height });
      g_hash_table_insert (self->items, row.lane, item);
      previous = item;
    }

  /* Before the old items go, as one of them may have the focus. */
  if (thr_widget_holds_focus (widget))
    gtk_widget_grab_focus (widget);
  gtk_widget_queue_draw (widget);
}

/* Draws the arrows of the selected bar: the one from its waker, or its flows. */

#define FAR 1000 /* pixels beyond the edge, past which an arrow's end is not followed */
#define MAX_FLOW_ARROWS 64
#define MAX_FLOW_TAGS 4

/* The waker's own lane if that is on screen, else its CPU's if that is, else NULL. */
static const ThrLane *
find_waker_lane (ThrLaneView *self, const ThrHit *hit)
{
  const ThrTrace *trace = thr_document_get_trace (self->document);
  const ThrLane *thread = thr_lane_catalog_get_thread_lane (self->catalog, hit->waker);
  const ThrLane *cpu =
      thr_lane_catalog_get_cpu_lane (self->catalog, thr_trace_get_entry_cpu (trace, hit->wake_entry));

  if (hit->lane->cpu < 0 && thr_lane_view_shows_lane (self, thread))
    return thread;
  return thr_lane_view_shows_lane (self, cpu) ? cpu : NULL;
}

static const char *
get_waker_name (const ThrHit *hit)
{
  for (guint i = 0; i < hit->facts->len; i++)
    if (g_array_index (hit->facts, ThrHitFact, i).entry == hit->wake_entry)
      return g_array_index (hit->facts, ThrHitFact, i).value;
  return "";
}

static gboolean
lane_view_has_arrow (ThrLaneView *self)
{
  const ThrHit *span = thr_view_state_get_bar (self->state);

  return span != NULL && (span->wake_entry != THR_ENTRY_NONE || span->slice.track != NULL)
         && thr_lane_view_shows_lane (self, span->lane);
}

static ThrTimeAxis
lane_view_get_axis (ThrLaneView *self)
{
  return thr_time_axis_for_view (self->state, gtk_widget_get_width (GTK_WIDGET (self)));
}

static ThrLaneRow
lane_view_get_row (ThrLaneView *self, const ThrLane *lane)
{
  ThrViewport viewport = lane_view_get_viewport (self);
  const ThrLaneRow *row = thr_lane_model_get_row (self->model, lane);

  return row != NULL ? thr_viewport_place_row (&viewport, row) : (ThrLaneRow){ 0 };
}

/* Where a tag goes that stands in for the other end of an arrow at @y. */
static double
place_tag (ThrLaneView *self, double y, guint n_earlier)
{
  double distance = THR_ARROW_TAG_DISTANCE + n_earlier * (THR_ARROW_TAG_HEIGHT + 2);

  return y + distance + THR_ARROW_TAG_HEIGHT < gtk_widget_get_height (GTK_WIDGET (self)) ? y + distance
                                                                                         : y - distance;
}

/* It stays out of the pinned lanes above, unless it has an end there. @other may be NULL. */
static void
draw_arrow (ThrLaneView *self, cairo_t *cr, const ThrArrow *arrow, const ThrLane *own, const ThrLane *other)
{
  ThrTimeAxis axis = lane_view_get_axis (self);
  ThrViewport viewport = lane_view_get_viewport (self);
  int top = thr_viewport_get_top (&viewport, own);

  if (other != NULL)
    top = MIN (top, thr_viewport_get_top (&viewport, other));
  else if ((arrow->from_tag != NULL) == (arrow->from_y < arrow->to_y))
    top = 0;
  thr_arrow_draw (arrow, cr, gtk_widget_get_pango_context (GTK_WIDGET (self)),
                  (ThrBox){ axis.left, top, axis.width, viewport.height - top });
}

static void
draw_wake_arrow (ThrLaneView *self, cairo_t *cr, const ThrHit *hit, double y)
{
  ThrTimeAxis axis = lane_view_get_axis (self);
  ThrTime woken = thr_trace_get_entry_time (thr_document_get_trace (self->document), hit->wake_entry);
  ThrLaneRow from = lane_view_get_row (self, find_waker_lane (self, hit));
  ThrArrow arrow = {
    floor (thr_time_axis_get_near_x (&axis, woken, FAR)) + 0.5,
    from.lane != NULL ? from.y + MIN (from.height, from.lane->title_height) / 2.0 : place_tag (self, y, 0),
    floor (thr_time_axis_get_near_x (&axis, hit->wake_target, FAR)),
    y,
    from.lane != NULL ? NULL : get_waker_name (hit),
  };

  draw_arrow (self, cr, &arrow, hit->lane, from.lane);
}

/* The lane in which @slice is on screen, with @y set to its middle; or NULL. */
static const ThrLane *
find_slice_on_screen (ThrLaneView *self, ThrSliceRef slice, double *y)
{
  int height = gtk_widget_get_height (GTK_WIDGET (self));
  ThrLaneRow row;
  ThrStrip strip;

  for (int top = 0; top < height && (row = lane_view_find_row (self, top)).lane != NULL;
       top = row.y + row.height)
    for (guint i = 0; !thr_lane_is_group (row.lane) && thr_lane_get_strip (row.lane, row.height, i, &strip);
         i++)
      if (strip.track == slice.track && strip.depth == slice.depth && strip.top >= row.covered
          && row.y + strip.top < height)
        {
          *y = row.y + strip.top + strip.height / 2.0;
          return row.lane;
        }
  return NULL;
}

/* An arrow leaves its slice when the other starts, or as near to that as it can. */
static void
draw_flow_arrows (ThrLaneView *self, cairo_t *cr, const ThrHit *hit, double y)
{
  ThrTimeAxis axis = lane_view_get_axis (self);
  guint n_tags = 0;

  for (guint i = 0; i < MIN (hit->flows->len, MAX_FLOW_ARROWS); i++)
    {
      const ThrFlow *flow = &g_array_index (hit->flows, ThrFlow, i);
      gboolean leaves = thr_slice_ref_equal (flow->from, hit->slice);
      ThrSliceRef other = leaves ? flow->to : flow->from;
      ThrSlice from = thr_slice_ref_get (flow->from), to = thr_slice_ref_get (flow->to);
      double other_y = place_tag (self, y, n_tags);
      const ThrLane *lane = find_slice_on_screen (self, other, &other_y);
      g_autofree char *owner = thr_owner_format (&other.track->owner, other.track->trace);
      g_autofree char *tag =
          lane == NULL ? g_strdup_printf ("%s · %s", leaves ? to.name : from.name, owner) : NULL;
      ThrTime departure = CLAMP (to.start, from.start, from.end);
      ThrArrow arrow = {
        floor (thr_time_axis_get_near_x (&axis, departure, FAR)) + 0.5,
        leaves ? y : other_y,
        floor (thr_time_axis_get_near_x (&axis, CLAMP (departure, to.start, to.end), FAR)),
        leaves ? other_y : y,
        leaves ? NULL : tag,
        leaves ? tag : NULL,
      };

      if (lane != NULL || n_tags++ < MAX_FLOW_TAGS)
        draw_arrow (self, cr, &arrow, hit->lane, lane);
    }
}

static void
lane_view_draw_arrow (ThrLaneView *self, cairo_t *cr)
{
  const ThrHit *hit = thr_view_state_get_bar (self->state);
  double y = lane_view_get_row (self, hit->lane).y + hit->top + hit->height / 2;

  if (hit->wake_entry != THR_ENTRY_NONE)
    draw_wake_arrow (self, cr, hit, y);
  if (thr_hit_list_flows (hit, thr_document_get_tracks (self->document)) != NULL)
    draw_flow_arrows (self, cr, hit, y);
}

/* Draws what stays above the lanes: the markers and the selection. */

/* Clips to where @lane can be seen: a scrolled one passes under the pinned ones and its heading. */
static void
lane_view_push_lane_clip (ThrLaneView *self, GtkSnapshot *snapshot, const ThrLane *lane, int left)
{
  ThrViewport viewport = lane_view_get_viewport (self);
  int top = thr_viewport_get_top (&viewport, lane);

  thr_snapshot_push_clip (snapshot, (ThrBox){ left, top, viewport.width - THR_SCROLLBAR_WIDTH + 1 - left,
                                              viewport.height - top });
}

static void
lane_view_draw_interval (ThrLaneView *self, GtkSnapshot *snapshot, double left, double right, guint8 alpha)
{
  thr_snapshot_fill (snapshot, (ThrBox){ left, 0, right - left, gtk_widget_get_height (GTK_WIDGET (self)) },
                     thr_colour_with_alpha (thr_palette_get ()->accent, alpha));
}

static void
draw_markers (ThrLaneView *self, GtkSnapshot *snapshot, const ThrTimeAxis *axis)
{
  ThrTime time, end;

  if (thr_view_state_get_marked_interval (self->state, &time, &end))
    lane_view_draw_interval (self, snapshot, thr_time_axis_get_near_x (axis, time, 0),
                             thr_time_axis_get_near_x (axis, end, 0), 0x12);

  for (ThrTimeMarker marker = 0; marker < THR_N_TIME_MARKERS; marker++)
    if (thr_view_state_get_time_marker (self->state, marker, &time) && thr_time_axis_shows (axis, time))
      {
        double x = floor (thr_time_axis_get_x (axis, time));

        lane_view_draw_interval (self, snapshot, x, x + 1, 0xff);
      }
}

static void
draw_entry_on_lane (ThrLaneView *self, GtkSnapshot *snapshot, const ThrLane *lane, double x)
{
  const ThrPalette *palette = thr_palette_get ();
  ThrLaneRow row = lane_view_get_row (self, lane);

  if (row.lane == NULL)
    return;

  lane_view_push_lane_clip (self, snapshot, lane, 0);
  thr_snapshot_fill (snapshot, (ThrBox){ x, row.y, 1, row.height - 1 }, palette->text);
  thr_snapshot_fill_rounded (snapshot, (ThrBox){ x - 5, row.y - 1, 11, 11 }, 6, palette->background);
  thr_snapshot_outline (snapshot, (ThrBox){ x - 4, row.y, 9, 9 }, 5, 2, palette->text);
  gtk_snapshot_pop (snapshot);
}

static void
draw_selected_entry (ThrLaneView *self, GtkSnapshot *snapshot, const ThrTimeAxis *axis)
{
  const ThrTrace *trace = thr_document_get_trace (self->document);
  ThrEntryId entry = thr_view_state_get_selected (self->state);
  double x;

  if (entry == THR_ENTRY_NONE || !thr_time_axis_shows (axis, thr_trace_get_entry_time (trace, entry)))
    return;

  x = floor (thr_time_axis_get_x (axis, thr_trace_get_entry_time (trace, entry)));
  thr_snapshot_fill (snapshot, (ThrBox){ x, 0, 1, gtk_widget_get_height (GTK_WIDGET (self)) },
                     thr_colour_with_alpha (thr_palette_get ()->text, 0x38));
  draw_entry_on_lane (self, snapshot,
                      thr_lane_catalog_get_cpu_lane (self->catalog, thr_trace_get_entry_cpu (trace, entry)),
                      x);
  draw_entry_on_lane (
      self, snapshot,
      thr_lane_catalog_get_thread_lane (self->catalog, thr_trace_get_entry_task_id (trace, entry)), x);
}

static void
lane_view_outline_bar (ThrLaneView *self,
                       GtkSnapshot *snapshot,
                       const ThrHit *hit,
                       float width,
                       ThrColour colour)
{
  ThrTimeAxis axis = lane_view_get_axis (self);
  ThrLaneRow row = lane_view_get_row (self, hit->lane);
  double left = floor (thr_time_axis_get_near_x (&axis, hit->start, 20));
  double right = floor (thr_time_axis_get_near_x (&axis, hit->end, 20));

  if (row.lane == NULL)
    return;

  lane_view_push_lane_clip (self, snapshot, row.lane, axis.left - 1);
  thr_snapshot_outline (
      snapshot, (ThrBox){ left - 1, row.y + hit->top - 1, MAX (right - left, 2) + 1, hit->height + 2 }, 4,
      width, colour);
  gtk_snapshot_pop (snapshot);
}

static void
lane_view_draw_marks (ThrLaneView *self, GtkSnapshot *snapshot)
{
  const ThrHit *span = thr_view_state_get_bar (self->state);
  ThrTimeAxis axis = lane_view_get_axis (self);

  draw_markers (self, snapshot, &axis);
  draw_selected_entry (self, snapshot, &axis);

  if (span != NULL)
    lane_view_outline_bar (self, snapshot, span, 2, thr_palette_get ()->text);
}

/* Finds what is at a point of the lane view, and selects it. */

/* Asks @row about the column from @from up to @to. */
static ThrHit *
probe_row (ThrLaneView *self, const ThrLaneRow *row, ThrProbe probe, ThrTime from, ThrTime to)
{
  ThrHit *hit = thr_hit_new (row->lane, thr_document_get_trace (self->document)->time_unit);
  g_autoptr (ThrPixelGrid) column = NULL;

  probe.visibility = thr_document_get_visibility (self->document);
  if (row->lane == NULL || row->lane->class->probe == NULL)
    return hit;

  probe.column = column = thr_pixel_grid_new (probe.visibility->trace, from, MAX (to, from + 1), 1);
  probe.height = hit->lane_height = row->height;
  row->lane->class->probe (row->lane, &probe, hit);
  return hit;
}

static ThrHit *
probe_point (ThrLaneView *self, double x, double y, gboolean sums_up)
{
  ThrTimeAxis axis = lane_view_get_axis (self);
  ThrLaneRow row = lane_view_find_row (self, y);
  ThrProbe probe = {
    .time = thr_time_axis_get_time (&axis, x),
    .reach = thr_time_axis_get_duration (&axis, THR_PROBE_REACH),
    .y = y - row.y,
    .sums_up = sums_up,
  };

  if (x < axis.left || x >= axis.left + axis.width)
    return thr_hit_new (row.lane, thr_document_get_trace (self->document)->time_unit);
  return probe_row (self, &row, probe, thr_time_axis_get_time (&axis, floor (x)),
                    thr_time_axis_get_time (&axis, floor (x) + 1));
}

/* What a click there means. */
static ThrHit *
lane_view_probe (ThrLaneView *self, double x, double y)
{
  return probe_point (self, x, y, FALSE);
}

static ThrTime
lane_view_snap (ThrLaneView *self, double x, double y)
{
  const ThrTrace *trace = thr_document_get_trace (self->document);
  g_autoptr (ThrHit) hit = lane_view_probe (self, x, y);
  ThrTimeAxis axis = lane_view_get_axis (self);
  ThrTime time = thr_time_axis_get_time (&axis, x);
  ThrTime reach = thr_time_axis_get_duration (&axis, THR_PROBE_REACH + 1);
  const ThrTime candidates[] = {
    thr_hit_has_bar (hit) && time - hit->start < hit->end - time ? hit->start : THR_TIME_NONE,
    thr_hit_has_bar (hit) ? hit->end : THR_TIME_NONE,
    hit->entry != THR_ENTRY_NONE ? thr_trace_get_entry_time (trace, hit->entry) : THR_TIME_NONE,
    hit->nearby_entry != THR_ENTRY_NONE ? thr_trace_get_entry_time (trace, hit->nearby_entry) : THR_TIME_NONE,
  };

  for (guint i = 0; i < G_N_ELEMENTS (candidates); i++)
    if (candidates[i] != THR_TIME_NONE && ABS (candidates[i] - time) <= reach)
      return candidates[i];
  return time;
}

/* The listed entry that a click on @hit at @time means, or THR_ENTRY_NONE. */
static ThrEntryId
choose_entry (const ThrVisibility *visibility, const ThrHit *hit, ThrTime time)
{
  const ThrTrace *trace = visibility->trace;
  ThrEntryId entry = hit->entry;

  if (hit->lane != NULL && hit->lane->cpu >= 0
      && (entry == THR_ENTRY_NONE || !thr_bitmap_get (visibility->listed, entry)))
    entry = thr_ticks_find_listed (visibility, hit->lane->cpu, time);

  if (entry == THR_ENTRY_NONE && trace->entries.length > 0)
    {
      entry = thr_entries_find_time (&trace->entries, time);
      if (entry == trace->entries.length
          || (entry > 0
              && time - thr_trace_get_entry_time (trace, entry - 1)
                     < thr_trace_get_entry_time (trace, entry) - time))
        entry--;
    }
  return entry != THR_ENTRY_NONE ? thr_visibility_find_nearest_listed (visibility, entry) : entry;
}

static void
pick (ThrLaneView *self, ThrHit *hit, ThrTime time)
{
  thr_view_state_set_bar (self->state, thr_hit_has_bar (hit) ? hit : NULL);
  g_clear_pointer (&self->picked, thr_hit_unref);
  self->picked = hit->title != NULL ? thr_hit_ref (hit) : NULL;
  self->cursor_time = time;
  lane_view_update_items (self);
}

static void
select_hit (ThrLaneView *self, ThrHit *hit, ThrTime time)
{
  ThrEntryId entry = choose_entry (thr_document_get_visibility (self->document), hit, time);

  self->is_selecting = TRUE;
  if (entry != THR_ENTRY_NONE)
    thr_view_state_select (self->state, entry);
  self->is_selecting = FALSE;
  pick (self, hit, time);
}

/* The first that reaches down to @y. */
static guint
find_strip (const ThrLaneRow *row, double y)
{
  ThrStrip strip;

  for (guint index = 0; thr_lane_get_strip (row->lane, row->height, index, &strip); index++)
    if (y <= row->y + strip.top + strip.height)
      return index;
  return 0;
}

static void
drop_picked (ThrLaneView *self)
{
  g_clear_pointer (&self->picked, thr_hit_unref);
  lane_view_update_items (self);
}

/* As thr_lane_view_set_current(), but without scrolling. */
static void
lane_view_choose_lane (ThrLaneView *self, ThrLane *lane)
{
  if (lane == self->current)
    return;

  self->current = lane;
  self->strip = 0;
  drop_picked (self);
}

static void
lane_view_select_point (ThrLaneView *self, double x, double y)
{
  g_autoptr (ThrHit) hit = lane_view_probe (self, x, y);
  ThrTimeAxis axis = lane_view_get_axis (self);
  ThrLaneRow row = lane_view_find_row (self, y);

  lane_view_choose_lane (self, row.lane);
  self->strip = row.lane != NULL ? find_strip (&row, y) : 0;
  select_hit (self, hit, thr_time_axis_get_time (&axis, x));
}

static gboolean
is_in_trace (ThrLaneView *self, ThrTime time)
{
  ThrTime from, to;

  thr_view_state_get_whole_range (self->state, &from, &to);
  return time >= from && time < to;
}

static ThrHit *
probe_strip (ThrLaneView *self, const ThrStrip *strip, ThrTime time)
{
  ThrLaneRow row = lane_view_get_row (self, self->current);
  ThrProbe probe = { .time = time, .y = strip->top + strip->height / 2.0 };
  g_autoptr (ThrHit) hit = probe_row (self, &row, probe, time, time + 1);

  /* Between a CPU's interrupts a probe finds the run, which is on another strip. */
  if (strip->track != NULL && thr_hit_has_bar (hit) && hit->slice.track == NULL)
    return thr_hit_new (row.lane, thr_document_get_trace (self->document)->time_unit);
  return g_steal_pointer (&hit);
}

static gboolean
lane_view_get_strip (ThrLaneView *self, ThrStrip *strip)
{
  const ThrLaneRow *row = thr_lane_model_get_row (self->model, self->current);

  if (row == NULL || thr_lane_is_group (row->lane))
    return FALSE;

  /* The lane may have shrunk. */
  while (self->strip > 0 && !thr_lane_get_strip (row->lane, row->height, self->strip, strip))
    self->strip--;
  return thr_lane_get_strip (row->lane, row->height, self->strip, strip);
}

static void
lane_view_select_on_strip (ThrLaneView *self, ThrTime time)
{
  g_autoptr (ThrHit) hit = NULL;
  ThrStrip strip;

  if (!lane_view_get_strip (self, &strip) || !is_in_trace (self, time))
    return;

  hit = probe_strip (self, &strip, time);
  select_hit (self, hit, time);
  thr_view_state_reveal (self->state, time);
}

void
thr_lane_view_pick_point (ThrLaneView *self, ThrLane *lane, ThrTime time, int y)
{
  ThrLaneRow row = lane_view_get_row (self, lane);
  g_autoptr (ThrHit) hit = NULL;

  if (row.lane == NULL || y < 0 || y >= row.height || !is_in_trace (self, time))
    return;

  hit = probe_row (self, &row, (ThrProbe){ .time = time, .y = y }, time, time + 1);
  lane_view_choose_lane (self, lane);
  self->strip = find_strip (&row, row.y + y);
  pick (self, hit, time);
}

static void
lane_view_scroll_to_strip (ThrLaneView *self, const ThrStrip *strip)
{
  const ThrLaneRow *row = thr_lane_model_get_row (self->model, self->current);
  ThrViewport viewport = lane_view_get_viewport (self);

  if (row->y >= viewport.fixed_height)
    gtk_adjustment_clamp_page (self->adjustment, thr_viewport_get_scroll_for (&viewport, row) + strip->top,
                               row->y + strip->top + strip->height);
}

gboolean
thr_lane_view_pick_bar (ThrLaneView *self, ThrTime start, ThrTime end)
{
  const ThrLaneRow *row = thr_lane_model_get_row (self->model, self->current);
  g_autoptr (ThrHit) best = NULL;
  ThrStrip strip;

  for (guint index = 0; row != NULL && thr_lane_get_strip (row->lane, row->height, index, &strip); index++)
    {
      g_autoptr (ThrHit) hit = probe_strip (self, &strip, start);

      if (thr_hit_has_bar (hit) && hit->start == start && hit->end == end
          && (best == NULL || hit->entry == thr_view_state_get_selected (self->state)))
        {
          g_clear_pointer (&best, thr_hit_unref);
          best = g_steal_pointer (&hit);
          self->strip = index;
        }
    }

  if (best == NULL || !lane_view_get_strip (self, &strip))
    return FALSE;
  lane_view_scroll_to_strip (self, &strip);
  pick (self, best, start);
  return TRUE;
}

void
thr_lane_view_select_at (ThrLaneView *self, ThrLane *lane, ThrTime time)
{
  lane_view_choose_lane (self, lane);
  self->strip = 0;
  lane_view_select_on_strip (self, time);
}

/* Draws the lane view's answers to the pointer and the keyboard. */

#define BUTTON_SIZE 20

static ThrBox
get_button_box (const ThrLaneRow *row, ThrTimeAxis axis, ThrLaneButton button)
{
  ThrBox title = thr_row_get_title_box (row, &axis);

  /* The pin is in the margin, where it can stay while the lane is pinned. */
  return (ThrBox){ button == THR_LANE_BUTTON_PIN ? 2 : axis.left - BUTTON_SIZE - 4,
                   title.y + (int) ((title.height - BUTTON_SIZE) / 2.0), BUTTON_SIZE, BUTTON_SIZE };
}

static ThrLaneButton
lane_view_find_button (ThrLaneView *self, const ThrLaneRow *row, double x, double y)
{
  if (row->lane == NULL || thr_lane_is_group (row->lane))
    return THR_LANE_BUTTON_NONE;

  for (ThrLaneButton button = 0; button < THR_LANE_BUTTON_NONE; button++)
    {
      ThrBox box = get_button_box (row, lane_view_get_axis (self), button);

      if (x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height)
        return button;
    }
  return THR_LANE_BUTTON_NONE;
}

static void
trace_pin (cairo_t *cr, gboolean filled)
{
  cairo_move_to (cr, -2.5, -5);
  cairo_line_to (cr, 2.5, -5);
  cairo_line_to (cr, 2.5, -1);
  cairo_line_to (cr, 4, 1.5);
  cairo_line_to (cr, -4, 1.5);
  cairo_line_to (cr, -2.5, -1);
  cairo_close_path (cr);
  if (filled)
    cairo_fill_preserve (cr);
  cairo_move_to (cr, 0, 1.5);
  cairo_line_to (cr, 0, 6);
}

static void
draw_button (ThrLaneView *self,
             GtkSnapshot *snapshot,
             const ThrLaneRow *row,
             ThrLaneButton button,
             gboolean lit)
{
  const ThrPalette *palette = thr_palette_get ();
  ThrBox box = get_button_box (row, lane_view_get_axis (self), button);
  cairo_t *cr;

  thr_snapshot_fill_rounded (snapshot, box, 5, lit ? palette->separator : palette->background);
  cr = thr_snapshot_begin_cairo (snapshot, box, lit ? palette->text : palette->dim_text);
  cairo_translate (cr, box.x + BUTTON_SIZE / 2.0, box.y + BUTTON_SIZE / 2.0);
  if (button == THR_LANE_BUTTON_PIN)
    trace_pin (cr, row->lane->pinned);
  else
    for (int side = -1; side <= 1; side += 2)
      {
        cairo_move_to (cr, -3.5, 3.5 * side);
        cairo_line_to (cr, 3.5, -3.5 * side);
      }
  cairo_set_line_width (cr, 1.3);
  cairo_stroke (cr);
  cairo_destroy (cr);
}

static void
draw_pins (ThrLaneView *self, GtkSnapshot *snapshot)
{
  GPtrArray *pinned = thr_lane_model_get_pinned (self->model);

  for (guint i = 0; i < pinned->len; i++)
    {
      ThrLaneRow row = lane_view_get_row (self, pinned->pdata[i]);

      if (row.lane != NULL && row.y + row.height > 0 && row.y < gtk_widget_get_height (GTK_WIDGET (self)))
        draw_button (self, snapshot, &row, THR_LANE_BUTTON_PIN, FALSE);
    }
}

/* Spells out a name that the header has cut short. */
static void
draw_full_name (ThrLaneView *self, GtkSnapshot *snapshot, ThrLane *lane, double x, double y)
{
  g_autoptr (ThrHit) hit = thr_hit_new (lane, thr_document_get_trace (self->document)->time_unit);
  g_autoptr (GString) names = g_string_new (lane->title);
  g_autoptr (PangoLayout) layout = NULL;
  int width;

  g_string_append_printf (names, " %s", lane->subtitle != NULL ? lane->subtitle : "");
  thr_string_shorten (names, MAX_PART_BYTES);
  layout =
      thr_text_layout_new (gtk_widget_get_pango_context (GTK_WIDGET (self)), names->str, THR_TEXT_NORMAL);
  pango_layout_get_pixel_size (layout, &width, NULL);
  if (THR_LANE_INDENT + width <= lane_view_get_axis (self).left - MAX (BUTTON_SIZE, lane->note_width + 6))
    return;

  hit->title = g_strdup (lane->title);
  hit->subtitle = g_strdup (lane->subtitle);
  thr_card_draw (GTK_WIDGET (self), snapshot, NULL, hit, x, y);
}

static void
draw_header_hover (ThrLaneView *self, GtkSnapshot *snapshot)
{
  ThrLaneRow row = lane_view_find_row (self, self->pointer_y);
  ThrLaneButton lit = lane_view_find_button (self, &row, self->pointer_x, self->pointer_y);

  if (row.lane != NULL && thr_lane_is_group (row.lane) && row.lane->collapsed)
    draw_full_name (self, snapshot, row.lane, self->pointer_x, self->pointer_y);
  if (row.lane == NULL || thr_lane_is_group (row.lane))
    return;

  lane_view_push_lane_clip (self, snapshot, row.lane, 0);
  for (ThrLaneButton button = 0; button < THR_LANE_BUTTON_NONE; button++)
    draw_button (self, snapshot, &row, button, button == lit);
  gtk_snapshot_pop (snapshot);
  draw_full_name (self, snapshot, row.lane, self->pointer_x, self->pointer_y);
}

static void
draw_hover (ThrLaneView *self, GtkSnapshot *snapshot, const ThrHit *hit)
{
  const ThrPalette *palette = thr_palette_get ();

  if (hit->title == NULL)
    return;

  if (thr_hit_has_bar (hit))
    lane_view_outline_bar (self, snapshot, hit, 1, thr_colour_with_alpha (palette->text, 0x90));
  if (hit->has_point)
    thr_snapshot_fill_rounded (snapshot,
                               (ThrBox){ floor (self->pointer_x) - 3,
                                         lane_view_get_row (self, hit->lane).y + hit->point_y - 3, 7, 7 },
                               4, palette->counter);
  thr_card_draw (GTK_WIDGET (self), snapshot, thr_document_get_trace (self->document), hit, self->pointer_x,
                 self->pointer_y);
}

static void
draw_zoom_range (ThrLaneView *self, GtkSnapshot *snapshot)
{
  ThrTimeAxis axis = lane_view_get_axis (self);
  double left = MAX (MIN (self->drag.start_x, self->pointer_x), axis.left);
  double right = CLAMP (MAX (self->drag.start_x, self->pointer_x), left, axis.left + axis.width);
  g_autoptr (ThrHit) hit = thr_hit_new (NULL, thr_document_get_trace (self->document)->time_unit);

  lane_view_draw_interval (self, snapshot, left, right, 0x38);
  hit->title = thr_time_format_duration (hit->time_unit, thr_time_axis_get_duration (&axis, right - left));
  thr_card_draw (GTK_WIDGET (self), snapshot, NULL, hit, self->pointer_x, self->pointer_y);
}

/* A line where the dragged lane would land. */
static void
draw_drop_place (ThrLaneView *self, GtkSnapshot *snapshot)
{
  const ThrPalette *palette = thr_palette_get ();
  int width = gtk_widget_get_width (GTK_WIDGET (self));
  ThrLaneRow source = lane_view_get_row (self, self->drag.row.lane);
  ThrLaneRow target = lane_view_get_row (self, self->drag.target);
  int y = target.y;

  thr_snapshot_fill (snapshot, (ThrBox){ 0, source.y, width, source.height },
                     thr_colour_with_alpha (palette->accent, 0x28));
  if (target.lane == NULL)
    return;

  if (target.y > source.y)
    for (ThrLaneRow row = target;
         row.lane != NULL && (row.lane == target.lane || row.lane->parent == target.lane);
         row = lane_view_find_row (self, y))
      y = row.y + row.height;
  thr_snapshot_fill (snapshot, (ThrBox){ 0, y - 1, width, 2 }, palette->accent);
}

static void
draw_focus (ThrLaneView *self, GtkSnapshot *snapshot)
{
  ThrColour colour = thr_palette_get ()->focus;
  ThrViewport viewport = lane_view_get_viewport (self);
  ThrLaneRow row = lane_view_get_row (self, self->current);
  ThrStrip strip;

  if (!thr_lane_view_shows_lane (self, row.lane))
    {
      thr_snapshot_outline (snapshot, (ThrBox){ 0, 0, viewport.width, viewport.height }, 0, 2, colour);
      return;
    }
  lane_view_push_lane_clip (self, snapshot, row.lane, 0);
  thr_snapshot_outline (snapshot, (ThrBox){ 1, row.y, lane_view_get_axis (self).left - 3, row.height - 1 }, 5,
                        2, colour);
  if (lane_view_get_strip (self, &strip) && row.lane->class->get_strip != NULL)
    thr_snapshot_fill (
        snapshot, (ThrBox){ lane_view_get_axis (self).left - 8, row.y + strip.top, 6, strip.height }, colour);
  gtk_snapshot_pop (snapshot);
}

static gboolean
lane_view_get_picked_point (ThrLaneView *self, double *x, double *y)
{
  ThrTimeAxis axis = lane_view_get_axis (self);
  ThrStrip strip;

  if (self->picked == NULL || !thr_time_axis_shows (&axis, self->cursor_time)
      || !thr_lane_view_shows_lane (self, self->current) || !lane_view_get_strip (self, &strip))
    return FALSE;

  *x = thr_time_axis_get_x (&axis, self->cursor_time);
  *y = lane_view_get_row (self, self->current).y + strip.top + strip.height / 2.0;
  return TRUE;
}

/* What hovering would tell, unless the details pane tells it. */
static void
draw_keyboard_card (ThrLaneView *self, GtkSnapshot *snapshot)
{
  ThrLaneRow row = lane_view_get_row (self, self->current);
  double x, y;

  if (lane_view_get_picked_point (self, &x, &y))
    {
      if (!thr_hit_has_bar (self->picked))
        thr_card_draw (GTK_WIDGET (self), snapshot, thr_document_get_trace (self->document), self->picked, x,
                       y);
    }
  else if (thr_lane_view_shows_lane (self, row.lane) && !thr_lane_is_group (row.lane))
    draw_full_name (self, snapshot, row.lane, THR_LANE_INDENT, row.y + row.height - THR_LANE_MIN_HEIGHT);
}

static void
lane_view_draw_feedback (ThrLaneView *self, GtkSnapshot *snapshot, const ThrHit *hovered)
{
  draw_pins (self, snapshot);
  /* GTK stops showing the focus after a few seconds, but Delete would still remove that lane. */
  if (thr_widget_shows_focus (GTK_WIDGET (self))
      || (thr_widget_holds_focus (GTK_WIDGET (self)) && !self->has_pointer
          && thr_lane_view_shows_lane (self, self->current)))
    draw_focus (self, snapshot);

  if (self->drag.has_moved)
    {
      if (self->drag.kind == THR_DRAG_ZOOM)
        draw_zoom_range (self, snapshot);
      else if (self->drag.kind == THR_DRAG_REORDER)
        draw_drop_place (self, snapshot);
    }
  else if (self->has_pointer && self->pointer_x < lane_view_get_axis (self).left)
    draw_header_hover (self, snapshot);
  else if (self->has_pointer)
    draw_hover (self, snapshot, hovered);
  else if (thr_widget_shows_focus (GTK_WIDGET (self)))
    draw_keyboard_card (self, snapshot);
}

/* The context menu of the lane view. */

static void
add_marker_section (GMenu *menu, ThrTime time)
{
  const char *labels[THR_N_TIME_MARKERS] = { _ ("Set Marker _A Here"), _ ("Set Marker _B Here") };
  g_autoptr (GMenu) section = g_menu_new ();

  for (ThrTimeMarker marker = 0; marker < THR_N_TIME_MARKERS; marker++)
    thr_menu_append_target (section, labels[marker], "win.place-marker", "(ux)", marker, time);
  g_menu_append (section, _ ("_Clear Markers"), "win.clear-markers");
  thr_menu_append_target (section, _ ("Book_mark Here…"), "win.edit-bookmark", "x", time);
  g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
}

static GMenu *
new_lane_section (ThrLaneModel *model, ThrLane *lane)
{
  GMenu *section = g_menu_new ();

  if (thr_lane_is_group (lane))
    {
      g_menu_append (section, lane->collapsed ? _ ("_Expand") : _ ("C_ollapse"), "win.activate-lane");
      g_menu_append (section, _ ("_Show All Its Lanes"), "win.fill-group");
      if (lane->n_hidden > 0)
        g_menu_append (section, _ ("Show _Hidden Lanes Again"), "win.show-hidden-lanes");
    }
  else
    g_menu_append (section, lane->pinned ? _ ("Un_pin") : _ ("_Pin to Top"), "win.pin-lane");

  if (thr_lane_model_get_neighbour (model, lane, -1) != NULL)
    g_menu_append (section, _ ("Move _Up"), "win.move-lane-up");
  if (thr_lane_model_get_neighbour (model, lane, 1) != NULL)
    g_menu_append (section, _ ("Move _Down"), "win.move-lane-down");
  if (!thr_lane_is_group (lane))
    {
      g_menu_append (section, _ ("Make _Taller"), "win.grow-lane");
      g_menu_append (section, _ ("Make Short_er"), "win.shrink-lane");
    }
  if (lane->height != 0 || lane->extra_height > 0)
    g_menu_append (section, lane->height != 0 ? _ ("Reset _Height") : _ ("Show All Ro_ws"),
                   "win.toggle-lane-height");
  g_menu_append (section, _ ("_Remove"), "win.remove-lane");
  return section;
}

static GMenu *
new_rule_menu (ThrLaneView *self, const ThrHit *hit)
{
  const ThrVisibility *visibility = thr_document_get_visibility (self->document);
  const ThrLane *lane = hit->lane;
  ThrTaskId task = hit->task == THR_TASK_NONE && lane != NULL ? lane->task : hit->task;
  ThrEntryId tick = thr_hit_has_bar (hit) ? hit->nearby_entry : hit->entry;
  int type = tick != THR_ENTRY_NONE ? thr_trace_get_entry_type_id (visibility->trace, tick) : -1;

  if (lane == NULL)
    return g_menu_new ();
  if (lane->process != NULL)
    return thr_entry_menu_new_for_process (visibility, lane->process);
  if (lane == thr_lane_catalog_get_thread_lane (self->catalog, task))
    return thr_entry_menu_new_for_task_lane (visibility, task, type);
  return thr_entry_menu_new (visibility, task, type >= 0 ? type : lane->type, lane->cpu);
}

/* For the CPU on which a bar began. A wait begins on its waker's, which tells nothing of it. */
static void
add_cpu_item (ThrLaneView *self, GMenu *menu, const ThrHit *hit)
{
  const ThrTrace *trace = thr_document_get_trace (self->document);
  g_autofree char *label = NULL;
  int cpu = hit->lane->cpu;

  if (cpu < 0 && thr_hit_has_bar (hit) && hit->entry != THR_ENTRY_NONE && hit->entry != hit->wake_entry)
    cpu = thr_trace_get_entry_cpu (trace, hit->entry);
  if (cpu < 0 || !thr_cpu_is_real (&trace->cpus[cpu]))
    return;

  label = g_strdup_printf (thr_lane_catalog_get_frequency_lane (self->catalog, cpu) != NULL
                               ? _ ("Pin CPU %u and Its Frequency")
                               : _ ("Pin CPU %u"),
                           trace->cpus[cpu].number);
  thr_menu_append_target (menu, label, "win.pin-cpu", "u", cpu);
}

static void
add_explain_section (ThrLaneView *self, GMenu *menu, const ThrHit *hit)
{
  const ThrTracks *tracks = thr_document_get_tracks (self->document);
  g_autoptr (GMenu) section = g_menu_new ();
  ThrSubject subject;

  if (thr_hit_get_subject (hit, tracks, &subject))
    thr_menu_append_target (section, _ ("E_xplain"), "win.explain-range", "(uxx)", subject.task, subject.from,
                            subject.to);
  if (hit->lane != NULL && hit->lane == thr_lane_catalog_get_thread_lane (self->catalog, hit->lane->task)
      && thr_view_state_get_marked_interval (self->state, &subject.from, &subject.to))
    thr_menu_append_target (section, _ ("Explain Between the Markers"), "win.explain-range", "(uxx)",
                            hit->lane->task, subject.from, subject.to);
  g_menu_prepend_section (menu, NULL, G_MENU_MODEL (section));
}

/* For @hit at @time, shown at a point. */
static void
show_menu (ThrLaneView *self, const ThrHit *hit, ThrTime time, double x, double y)
{
  ThrLane *lane = hit->lane;
  gboolean on_header = lane != NULL && (x < lane_view_get_axis (self).left || thr_lane_is_group (lane));
  g_autoptr (GMenu) menu = new_rule_menu (self, hit);
  g_autoptr (GMenu) lane_section = lane != NULL ? new_lane_section (self->model, lane) : NULL;

  self->has_pointer = FALSE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
  lane_view_choose_lane (self, lane);
  if (on_header)
    g_menu_prepend_section (menu, NULL, G_MENU_MODEL (lane_section));
  else
    add_marker_section (menu, time);

  if (!on_header && lane != NULL)
    {
      add_cpu_item (self, menu, hit);
      g_menu_append_submenu (menu, _ ("This _Lane"), G_MENU_MODEL (lane_section));
    }
  else
    g_menu_append (menu, _ ("Choose _Lanes…"), "win.lanes");
  add_explain_section (self, menu, hit);
  thr_menu_popup_at (G_MENU_MODEL (menu), GTK_WIDGET (self), x, y);
}

static void
lane_view_popup_menu_at (ThrLaneView *self, double x, double y)
{
  g_autoptr (ThrHit) hit = lane_view_probe (self, x, y);

  show_menu (self, hit, lane_view_snap (self, x, y), x, y);
}

void
thr_lane_view_popup_menu (ThrLaneView *self)
{
  double x, y;

  if (lane_view_get_picked_point (self, &x, &y))
    {
      show_menu (self, self->picked, self->cursor_time, x, y);
      return;
    }

  if (thr_lane_view_get_current (self) == NULL)
    thr_lane_view_step_lane (self, 1);
  thr_lane_view_set_current (self, self->current);
  y = lane_view_get_row (self, self->current).y + THR_LANE_MIN_HEIGHT - 1;
  lane_view_popup_menu_at (self, lane_view_get_axis (self).left / 2.0, y);
}

/* Moves the keyboard's place in the lane view: a lane, a strip in it, and a time on that. */

/* The last place that was selected if that is on screen, else the middle of the screen. */
static ThrTime
get_keyboard_time (ThrLaneView *self)
{
  ThrEntryId entry = thr_view_state_get_selected (self->state);
  ThrTimeAxis axis = lane_view_get_axis (self);
  ThrTime time = self->cursor_time;

  if (time == THR_TIME_NONE && entry != THR_ENTRY_NONE)
    time = thr_trace_get_entry_time (thr_document_get_trace (self->document), entry);
  return thr_time_axis_shows (&axis, time) ? time : axis.from + (axis.to - axis.from) / 2;
}

ThrTime
thr_lane_view_get_focus_time (ThrLaneView *self, gboolean snap)
{
  ThrTimeAxis axis = lane_view_get_axis (self);

  if (!self->has_pointer || self->pointer_x < axis.left)
    return get_keyboard_time (self);
  return snap ? lane_view_snap (self, self->pointer_x, self->pointer_y)
              : thr_time_axis_get_time (&axis, self->pointer_x);
}

static const ThrHit *
get_picked_bar (ThrLaneView *self)
{
  return self->picked != NULL && thr_hit_has_bar (self->picked) ? self->picked : NULL;
}

/* A resting pointer gives up its card and its say over the markers, until it moves again. */
static void
select_by_key (ThrLaneView *self, const ThrStrip *strip, ThrTime time)
{
  self->has_pointer = FALSE;
  lane_view_scroll_to_strip (self, strip);
  lane_view_select_on_strip (self, time);
}

static ThrTime
find_neighbour (ThrLaneView *self, const ThrStrip *strip, ThrTime time, int direction)
{
  return thr_lane_step (self->current, strip, thr_document_get_trace (self->document), time, direction);
}

void
thr_lane_view_step_lane (ThrLaneView *self, int direction)
{
  const ThrLaneRow *row = thr_lane_model_get_row (self->model, self->current);
  ThrViewport viewport = lane_view_get_viewport (self);
  int y = viewport.scroll > 0 ? viewport.scroll + thr_viewport_get_top (&viewport, NULL) : 0;

  if (row != NULL)
    y = direction > 0 ? row->y + row->height : row->y - 1;
  row = thr_lane_model_get_row_at (self->model, y);
  self->has_pointer = FALSE;
  if (row != NULL)
    thr_lane_view_set_current (self, row->lane);
}

void
thr_lane_view_step_strip (ThrLaneView *self, int direction)
{
  const ThrLaneRow *row = thr_lane_model_get_row (self->model, self->current);
  ThrTime time = get_keyboard_time (self);
  ThrTime end = get_picked_bar (self) != NULL ? self->picked->end : time;
  ThrStrip strip;

  if (!lane_view_get_strip (self, &strip) || (direction < 0 && self->strip == 0)
      || !thr_lane_get_strip (row->lane, row->height, self->strip + direction, &strip))
    return;

  self->strip += direction;
  select_by_key (self, &strip, time);

  /* What a bar encloses seldom starts with it. */
  time = find_neighbour (self, &strip, time, 1);
  if (self->picked == NULL && time != THR_TIME_NONE && time < end)
    select_by_key (self, &strip, time);
}

void
thr_lane_view_step_bar (ThrLaneView *self, int direction)
{
  const ThrHit *bar;
  ThrStrip strip;
  ThrTime time;

  if (thr_lane_view_get_current (self) == NULL)
    thr_lane_view_step_lane (self, 1);
  if (!lane_view_get_strip (self, &strip))
    return;

  bar = get_picked_bar (self);
  time = find_neighbour (self, &strip, bar != NULL ? bar->start : get_keyboard_time (self), direction);
  if (time != THR_TIME_NONE)
    select_by_key (self, &strip, time);
}

void
thr_lane_view_activate_bar (ThrLaneView *self)
{
  const ThrHit *bar = get_picked_bar (self);
  ThrStrip strip;

  if (bar != NULL)
    thr_view_state_frame (self->state, bar->start, bar->end);
  else if (lane_view_get_strip (self, &strip))
    select_by_key (self, &strip, get_keyboard_time (self));
}

/* Turns the pointer's clicks and drags on the lane view into changes. */

#define DRAG_THRESHOLD 4
#define GRIP_REACH 3

static ThrDragKind
choose_drag (ThrLaneView *self, double x, double y, GdkModifierType modifiers, ThrDrag *drag)
{
  ThrTimeAxis axis = lane_view_get_axis (self);

  drag->row = lane_view_find_row (self, y);
  drag->marker = thr_time_markers_find (self->state, &axis, x, GRIP_REACH);

  if (x >= axis.left - GRIP_REACH - 1 && x < axis.left)
    return THR_DRAG_NAME_WIDTH;
  if (x < axis.left && drag->row.lane != NULL)
    {
      gboolean on_edge = y >= drag->row.y + drag->row.height - GRIP_REACH - 1;

      return on_edge && !thr_lane_is_group (drag->row.lane) ? THR_DRAG_RESIZE : THR_DRAG_REORDER;
    }
  if (modifiers & GDK_SHIFT_MASK)
    return THR_DRAG_ZOOM;
  if (modifiers & GDK_CONTROL_MASK)
    return THR_DRAG_MEASURE;
  if (drag->marker != THR_N_TIME_MARKERS)
    return THR_DRAG_TIME_MARKER;
  return self->is_measuring ? THR_DRAG_MEASURE : THR_DRAG_PAN;
}

static void
drag_pan (ThrLaneView *self, double x, double y)
{
  ThrTimeAxis axis = lane_view_get_axis (self);

  thr_view_state_pan (self->state, self->drag.start_from - axis.from
                                       + thr_time_axis_get_duration (&axis, self->drag.start_x - x));
  gtk_adjustment_set_value (self->adjustment, self->drag.start_scroll + self->drag.start_y - y);
}

static void
drag_measure (ThrLaneView *self, double x, double y)
{
  thr_view_state_mark_interval (self->state, lane_view_snap (self, self->drag.start_x, self->drag.start_y),
                                lane_view_snap (self, x, y));
}

static void
drag_marker (ThrLaneView *self, double x, double y)
{
  thr_view_state_set_time_marker (self->state, self->drag.marker, lane_view_snap (self, x, y));
}

static void
drag_resize (ThrLaneView *self, double x, double y)
{
  int height = self->drag.row.height + (int) (y - self->drag.start_y);

  thr_lane_model_set_height (self->model, self->drag.row.lane, MAX (height, THR_LANE_MIN_HEIGHT));
}

static void
drag_name_width (ThrLaneView *self, double x, double y)
{
  thr_view_state_set_name_width (self->state, (int) x + GRIP_REACH);
}

static void
drag_reorder (ThrLaneView *self, double x, double y)
{
  const ThrLane *lane = self->drag.row.lane;
  ThrLane *target = lane_view_find_row (self, y).lane;

  /* To a top-level lane or a group, a lane in a group stands for that group. */
  if (target != NULL && !target->pinned && lane->parent == NULL && target->parent != NULL)
    target = target->parent;

  if (target == lane)
    self->drag.target = NULL;
  else if (target != NULL && target->pinned == lane->pinned
           && (lane->pinned || target->parent == lane->parent))
    self->drag.target = target;
}

static void
finish_zoom (ThrLaneView *self, double x, double y)
{
  ThrTimeAxis axis = lane_view_get_axis (self);
  ThrTime from = thr_time_axis_get_time (&axis, MIN (self->drag.start_x, x));
  ThrTime to = thr_time_axis_get_time (&axis, MAX (self->drag.start_x, x));

  if (from < to)
    thr_view_state_set_range (self->state, from, to);
}

static void
finish_reorder (ThrLaneView *self, double x, double y)
{
  if (self->drag.target != NULL)
    thr_lane_model_move (self->model, self->drag.row.lane, self->drag.target);
}

static const struct
{
  const char *resting_cursor, *moving_cursor;
  void (*update) (ThrLaneView *self, double x, double y);
  void (*finish) (ThrLaneView *self, double x, double y);
} drags[] = {
  [THR_DRAG_PAN] = { NULL, "grabbing", drag_pan },
  [THR_DRAG_ZOOM] = { NULL, "crosshair", NULL, finish_zoom },
  [THR_DRAG_MEASURE] = { "crosshair", "crosshair", drag_measure },
  [THR_DRAG_TIME_MARKER] = { "ew-resize", "ew-resize", drag_marker },
  [THR_DRAG_RESIZE] = { "ns-resize", "ns-resize", drag_resize },
  [THR_DRAG_REORDER] = { NULL, "grabbing", drag_reorder, finish_reorder },
  [THR_DRAG_NAME_WIDTH] = { "col-resize", "col-resize", drag_name_width },
};

static void
click (ThrLaneView *self, double x, double y)
{
  ThrLaneRow row = lane_view_find_row (self, y);
  ThrLaneButton button = lane_view_find_button (self, &row, x, y);

  lane_view_choose_lane (self, row.lane);
  if (button == THR_LANE_BUTTON_REMOVE)
    thr_lane_model_set_shown (self->model, row.lane, FALSE);
  else if (button == THR_LANE_BUTTON_PIN)
    thr_lane_model_set_pinned (self->model, row.lane, !row.lane->pinned);
  else if (row.lane != NULL && thr_lane_is_group (row.lane))
    thr_lane_model_set_collapsed (self->model, row.lane, !row.lane->collapsed);
  else if (x >= lane_view_get_axis (self).left)
    lane_view_select_point (self, x, y);
}

static void
on_drag_begun (ThrLaneView *self, double x, double y, GtkEventController *gesture)
{
  ThrDrag *drag = &self->drag;

  gtk_widget_grab_focus (GTK_WIDGET (self));
  *drag = (ThrDrag){
    .start_x = x,
    .start_y = y,
    .start_from = lane_view_get_axis (self).from,
    .start_scroll = gtk_adjustment_get_value (self->adjustment),
  };
  drag->kind = choose_drag (self, x, y, gtk_event_controller_get_current_event_state (gesture), drag);
}

static void
publish_pointer (ThrLaneView *self)
{
  ThrTimeAxis axis = lane_view_get_axis (self);

  thr_view_state_set_pointer (self->state, self->has_pointer && self->pointer_x >= axis.left
                                               ? thr_time_axis_get_time (&axis, self->pointer_x)
                                               : THR_TIME_NONE);
}

static void
on_dragged (ThrLaneView *self, double dx, double dy)
{
  ThrDrag *drag = &self->drag;

  self->pointer_x = drag->start_x + dx;
  self->pointer_y = drag->start_y + dy;
  publish_pointer (self);
  if (drag->kind == THR_DRAG_NONE || (!drag->has_moved && hypot (dx, dy) < DRAG_THRESHOLD))
    return;

  if (!drag->has_moved)
    gtk_widget_set_cursor_from_name (GTK_WIDGET (self), drags[drag->kind].moving_cursor);
  drag->has_moved = TRUE;
  if (drags[drag->kind].update != NULL)
    drags[drag->kind].update (self, self->pointer_x, self->pointer_y);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
stop_drag (ThrLaneView *self)
{
  self->drag = (ThrDrag){ THR_DRAG_NONE };
  gtk_widget_set_cursor (GTK_WIDGET (self), NULL);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_drag_ended (ThrLaneView *self, double dx, double dy)
{
  const ThrDrag *drag = &self->drag;

  if (drag->kind != THR_DRAG_NONE && !drag->has_moved)
    click (self, drag->start_x, drag->start_y);
  else if (drags[drag->kind].finish != NULL)
    drags[drag->kind].finish (self, drag->start_x + dx, drag->start_y + dy);
  stop_drag (self);
}

static void
double_click (ThrLaneView *self, double x, double y)
{
  g_autoptr (ThrHit) hit = lane_view_probe (self, x, y);

  if (x < lane_view_get_axis (self).left && hit->lane != NULL && hit->lane == self->current
      && !thr_lane_is_group (hit->lane))
    thr_lane_model_toggle_height (self->model, hit->lane);
  else if (thr_hit_has_bar (hit))
    thr_view_state_frame (self->state, hit->start, hit->end);
  else
    return;

  /* Else the release would be a click on whatever has moved under the pointer. */
  stop_drag (self);
}

static void
open_menu (ThrLaneView *self, double x, double y, GtkGesture *gesture)
{
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  stop_drag (self);
  gtk_widget_grab_focus (GTK_WIDGET (self));
  lane_view_popup_menu_at (self, x, y);
}

static void
on_pressed (ThrLaneView *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  guint button = gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture));

  if (button == GDK_BUTTON_SECONDARY)
    open_menu (self, x, y, gesture);
  else if (button == GDK_BUTTON_PRIMARY && n_presses == 2)
    double_click (self, x, y);
}

static void
on_motion (ThrLaneView *self, double x, double y)
{
  ThrDrag drag;

  /* GTK repeats the last motion after a layout, which would undo a key's taking over. */
  if (x == self->pointer_x && y == self->pointer_y)
    return;

  self->has_pointer = TRUE;
  self->pointer_x = x;
  self->pointer_y = y;
  publish_pointer (self);
  if (!self->drag.has_moved)
    gtk_widget_set_cursor_from_name (GTK_WIDGET (self),
                                     drags[choose_drag (self, x, y, 0, &drag)].resting_cursor);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_leave (ThrLaneView *self)
{
  self->has_pointer = FALSE;
  self->pointer_x = -1;
  publish_pointer (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
lane_view_follow_pointer (ThrLaneView *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkGesture *press = gtk_gesture_click_new ();
  GtkGesture *hold = gtk_gesture_long_press_new ();
  GtkGesture *drag = gtk_gesture_drag_new ();

  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (press), 0);
  gtk_gesture_single_set_touch_only (GTK_GESTURE_SINGLE (hold), TRUE);

  g_signal_connect_swapped (motion, "enter", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (on_leave), self);
  g_signal_connect_swapped (press, "pressed", G_CALLBACK (on_pressed), self);
  g_signal_connect_swapped (hold, "pressed", G_CALLBACK (open_menu), self);
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (on_drag_begun), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_dragged), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (on_drag_ended), self);
  g_signal_connect_swapped (drag, "cancel", G_CALLBACK (stop_drag), self);

  /* The last added is the first to run, and a double click must follow the drag's start. */
  gtk_widget_add_controller (widget, motion);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (press));
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (hold));
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (drag));
}

#define MIN_HEIGHT 42
#define NATURAL_HEIGHT 380
#define SCROLL_STEP 42

G_DEFINE_FINAL_TYPE (ThrLaneView, thr_lane_view, GTK_TYPE_WIDGET)

static ThrTaskId
get_selected_task (ThrLaneView *self)
{
  const ThrHit *bar = thr_view_state_get_bar (self->state);

  if (bar != NULL)
    return bar->task;
  return self->current != NULL && self->current->tint != NULL ? self->current->task : THR_TASK_NONE;
}

/* That of a thread's lane, or of a run that is wide enough to aim at. */
static ThrTaskId
get_hovered_task (ThrLaneView *self, const ThrHit *hit)
{
  ThrTimeAxis axis = lane_view_get_axis (self);

  if (hit == NULL || hit->lane == NULL)
    return THR_TASK_NONE;
  if (hit->lane->tint != NULL)
    return hit->lane->task;
  return hit->lane->cpu >= 0 && hit->end - hit->start >= thr_time_axis_get_duration (&axis, 2)
             ? hit->task
             : THR_TASK_NONE;
}

static void
paint (ThrLaneView *self, ThrCanvas *canvas, int scale, ThrTaskId hovered_task)
{
  ThrViewport viewport = lane_view_get_viewport (self);
  ThrTimeAxis axis = lane_view_get_axis (self);
  g_autoptr (ThrPixelGrid) grid =
      thr_pixel_grid_new (thr_document_get_trace (self->document), axis.from, axis.to, axis.width * scale);
  const ThrMatches *matches = thr_view_state_get_matches (self->state);
  ThrFrame frame = { thr_document_get_visibility (self->document),
                     thr_palette_get (),
                     axis,
                     grid,
                     canvas,
                     matches != NULL ? matches->listed : NULL,
                     { get_selected_task (self), hovered_task } };

  thr_lanes_paint (self->model, &viewport, &frame);
}

static void
update_picture (ThrLaneView *self, ThrTaskId hovered_task)
{
  GtkWidget *widget = GTK_WIDGET (self);
  PangoContext *context = gtk_widget_get_pango_context (widget);
  int width = gtk_widget_get_width (widget), height = gtk_widget_get_height (widget);
  int scale = gtk_widget_get_scale_factor (widget);
  g_autoptr (ThrCanvas) canvas = NULL;
  g_autoptr (GdkTexture) texture = NULL;

  if (self->picture != NULL && self->picture_palette == thr_palette_get ()
      && self->picture_font_serial == pango_context_get_serial (context)
      && self->picture_tasks[0] == get_selected_task (self) && self->picture_tasks[1] == hovered_task)
    return;

  canvas = thr_canvas_new_image (context, width, height, scale, thr_palette_get ()->background);
  paint (self, canvas, scale, hovered_task);
  texture = thr_canvas_to_texture (canvas);

  g_clear_pointer (&self->picture, gsk_render_node_unref);
  if (texture != NULL)
    self->picture = gsk_texture_node_new (texture, &GRAPHENE_RECT_INIT (0, 0, width, height));
  self->picture_palette = thr_palette_get ();
  self->picture_tasks[0] = get_selected_task (self);
  self->picture_tasks[1] = hovered_task;
  self->picture_font_serial = pango_context_get_serial (context);
}

static void
thr_lane_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  ThrLaneView *self = THR_LANE_VIEW (widget);
  g_autoptr (ThrHit) hovered = self->has_pointer && !self->drag.has_moved
                                   ? probe_point (self, self->pointer_x, self->pointer_y, TRUE)
                                   : NULL;

  update_picture (self, get_hovered_task (self, hovered));
  if (self->picture != NULL)
    gtk_snapshot_append_node (snapshot, self->picture);
  lane_view_draw_marks (self, snapshot);
  if (lane_view_has_arrow (self))
    {
      ThrBox all = { 0, 0, gtk_widget_get_width (widget), gtk_widget_get_height (widget) };
      cairo_t *cr = thr_snapshot_begin_cairo (snapshot, all, 0);

      lane_view_draw_arrow (self, cr);
      cairo_destroy (cr);
    }
  lane_view_draw_feedback (self, snapshot, hovered);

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
  paint (self, canvas, 1, THR_TASK_NONE);
  thr_canvas_free (canvas);

  lane_view_draw_marks (self, marks);
  thr_snapshot_free_to_cairo (marks, cr);
  if (lane_view_has_arrow (self))
    lane_view_draw_arrow (self, cr);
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
  self->stuck_group = lane_view_get_viewport (self).heading.lane;
  lane_view_update_items (self);
  invalidate (self);
}

static void
update_extent (ThrLaneView *self)
{
  ThrViewport viewport = lane_view_get_viewport (self);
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
  ThrViewport viewport = lane_view_get_viewport (self);
  const ThrLaneRow *row = thr_lane_model_get_row (self->model, lane);

  if (row != NULL)
    gtk_adjustment_set_value (self->adjustment, thr_viewport_get_scroll_for (&viewport, row));
}

static void
on_lanes_changed (ThrLaneView *self)
{
  const ThrLane *stuck_group = self->stuck_group;
  const ThrHit *span = thr_view_state_get_bar (self->state);
  const ThrLaneRow *row = span != NULL ? thr_lane_model_get_row (self->model, span->lane) : NULL;

  /* In a resized lane, the selected bar is no longer where it was. */
  if (row != NULL && row->height != span->lane_height)
    thr_view_state_set_bar (self->state, NULL);
  update_extent (self);

  /* A heading that is collapsed while it sticks stays where it is. */
  if (stuck_group != NULL && stuck_group->collapsed)
    scroll_to_top (self, stuck_group);
}

void
thr_lane_view_scroll_to (ThrLaneView *self, const ThrLane *lane)
{
  ThrViewport viewport = lane_view_get_viewport (self);
  const ThrLaneRow *row = thr_lane_model_get_row (self->model, lane);

  if (row != NULL && row->y >= viewport.fixed_height && viewport.height > 0)
    gtk_adjustment_clamp_page (self->adjustment, thr_viewport_get_scroll_for (&viewport, row),
                               row->y + row->height);
}

gboolean
thr_lane_view_shows_lane (ThrLaneView *self, const ThrLane *lane)
{
  ThrViewport viewport = lane_view_get_viewport (self);
  ThrLaneRow row = lane_view_get_row (self, lane);

  return row.lane != NULL && row.y < viewport.height
         && row.y + row.height > thr_viewport_get_top (&viewport, lane);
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

  thr_view_state_reveal (self->state, thr_trace_get_entry_time (trace, entry));

  /* The entry is marked on its thread's lane too, which is enough if that is in sight. */
  if (!thr_lane_view_shows_lane (
          self, thr_lane_catalog_get_thread_lane (self->catalog, thr_trace_get_entry_task_id (trace, entry))))
    thr_lane_view_scroll_to (
        self, thr_lane_catalog_get_cpu_lane (self->catalog, thr_trace_get_entry_cpu (trace, entry)));
}

ThrLane *
thr_lane_view_get_current (ThrLaneView *self)
{
  return thr_lane_model_get_row (self->model, self->current) != NULL ? self->current : NULL;
}

void
thr_lane_view_set_current (ThrLaneView *self, ThrLane *lane)
{
  thr_lane_view_scroll_to (self, lane);
  lane_view_choose_lane (self, lane);
}

ThrLane *
thr_lane_view_get_top_lane (ThrLaneView *self)
{
  ThrViewport viewport = lane_view_get_viewport (self);
  ThrLaneRow row = lane_view_find_row (self, thr_viewport_get_top (&viewport, NULL));
  ThrLane *next = lane_view_find_row (self, row.y + row.height).lane;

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
  const ThrHit *span = thr_view_state_get_bar (self->state);
  ThrLaneRow row = lane_view_get_row (self, self->current);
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
  ThrViewport viewport = lane_view_get_viewport (self);
  const ThrLaneRow *row = thr_lane_model_get_row (self->model, kept);
  double scroll;

  thr_lane_view_scroll_to (self, lane);
  scroll = gtk_adjustment_get_value (self->adjustment);
  if (scroll > thr_viewport_get_scroll_for (&viewport, row)
      || row->y + row->height > scroll + viewport.height)
    gtk_adjustment_set_value (self->adjustment, viewport.scroll);
}

void
thr_lane_view_frame_current (ThrLaneView *self)
{
  const ThrHit *span = thr_view_state_get_bar (self->state);
  const ThrLaneRow *row = thr_lane_model_get_row (self->model, self->current);

  if (row == NULL || row->y < lane_view_get_viewport (self).fixed_height)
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

void
thr_lane_view_set_measuring (ThrLaneView *self, gboolean is_measuring)
{
  self->is_measuring = is_measuring;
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

  *minimum = vertical ? MIN_HEIGHT : 2 * THR_DEFAULT_NAME_WIDTH;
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
forget_lanes (ThrLaneView *self)
{
  gtk_adjustment_set_value (self->adjustment, 0);
  self->stuck_group = self->awaited_top = self->current = NULL;
  self->strip = 0;
  self->cursor_time = THR_TIME_NONE;
  self->drag = (ThrDrag){ THR_DRAG_NONE };
  g_clear_pointer (&self->picked, thr_hit_unref);
}

GtkWidget *
thr_lane_view_new (ThrDocument *document, ThrViewState *view_state, ThrLaneCatalog *catalog)
{
  ThrLaneView *self = g_object_new (THR_TYPE_LANE_VIEW, NULL);

  self->document = g_object_ref (document);
  self->state = g_object_ref (view_state);
  self->catalog = g_object_ref (catalog);
  self->model = thr_lane_catalog_get_model (catalog);

  thr_follow (self, self->adjustment, "value-changed", on_rows_changed);
  thr_follow (self, self->model, "clearing", forget_lanes);
  thr_follow (self, self->model, "changed", on_lanes_changed);
  thr_follow (self, view_state, "range-changed", invalidate);
  thr_follow (self, view_state, "range-changed", publish_pointer);
  thr_follow (self, view_state, "name-width-changed", invalidate);
  thr_follow (self, view_state, "matches-changed", invalidate);
  thr_follow (self, view_state, "selection-changed", on_selection_changed);
  thr_follow (self, view_state, "bar-changed", drop_picked);
  thr_follow (self, view_state, "markers-changed", gtk_widget_queue_draw);

  thr_navigation_attach (GTK_WIDGET (self), view_state, self->adjustment);
  lane_view_follow_pointer (self);
  return GTK_WIDGET (self);
}
