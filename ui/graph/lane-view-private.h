/* What the files of the lane view share. */

#pragma once

#include "ui/graph/lane-painter.h"
#include "ui/graph/lane-view.h"

typedef enum
{
  THR_DRAG_NONE,
  THR_DRAG_PAN,
  THR_DRAG_ZOOM,
  THR_DRAG_MEASURE,
  THR_DRAG_MARKER,
  THR_DRAG_RESIZE,
  THR_DRAG_REORDER,
} ThrDragKind;

typedef struct
{
  ThrDragKind kind;
  gboolean has_moved; /* until it has, it may yet be a click */
  double start_x, start_y;
  ThrTime start_from; /* of the range on screen */
  double start_scroll;
  ThrRow row;      /* that it began on */
  ThrLane *target; /* whose place a reordered lane would take, or NULL */
  ThrMarkerId marker;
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

  gboolean has_pointer;
  double pointer_x, pointer_y;
  ThrDrag drag;
};

/* lane-view.c */
ThrTimeAxis thr_lane_view_get_axis (ThrLaneView *self);
ThrViewport thr_lane_view_get_viewport (ThrLaneView *self);

/* These are placed on screen. Their lane is NULL if there is no such row. */
ThrRow thr_lane_view_find_row (ThrLaneView *self, double y);
ThrRow thr_lane_view_get_row (ThrLaneView *self, const ThrLane *lane);

/* As thr_lane_view_set_current(), but without scrolling. */
void thr_lane_view_choose_lane (ThrLaneView *self, ThrLane *lane);

/* lane-items.c */
void thr_lane_view_update_items (ThrLaneView *self);

/* lane-keyboard.c. Of the current lane: the strip that the keyboard is on, and where on screen
 * something was picked. Each returns FALSE if there is none. */
gboolean thr_lane_view_get_strip (ThrLaneView *self, ThrStrip *strip);
gboolean thr_lane_view_get_picked_point (ThrLaneView *self, double *x, double *y);
void thr_lane_view_scroll_to_strip (ThrLaneView *self, const ThrStrip *strip);

/* lane-selection.c. The hit is never NULL, but its lane may be. */
ThrHit *thr_lane_view_probe (ThrLaneView *self, double x, double y);
ThrTime thr_lane_view_snap (ThrLaneView *self, double x, double y);
void thr_lane_view_select_point (ThrLaneView *self, double x, double y);
void thr_lane_view_select_on_strip (ThrLaneView *self, ThrTime time);

/* lane-overlay.c */
void thr_lane_view_draw_marks (ThrLaneView *self, GtkSnapshot *snapshot);

void thr_lane_view_draw_interval (ThrLaneView *self,
                                  GtkSnapshot *snapshot,
                                  double left,
                                  double right,
                                  guint8 alpha);
void thr_lane_view_outline_bar (ThrLaneView *self,
                                GtkSnapshot *snapshot,
                                const ThrHit *hit,
                                float width,
                                ThrColour colour);

/* Clips to where @lane can be seen: a scrolled one passes under the pinned ones and its heading. */
void thr_lane_view_push_lane_clip (ThrLaneView *self, GtkSnapshot *snapshot, const ThrLane *lane, int left);

/* lane-arrow.c */
gboolean thr_lane_view_has_arrow (ThrLaneView *self);
void thr_lane_view_draw_arrow (ThrLaneView *self, cairo_t *cr);

/* lane-feedback.c */
void thr_lane_view_draw_feedback (ThrLaneView *self, GtkSnapshot *snapshot);
ThrLaneButton thr_lane_view_find_button (const ThrRow *row, double x, double y);

/* lane-pointer.c */
void thr_lane_view_follow_pointer (ThrLaneView *self);

/* lane-menu.c */
void thr_lane_view_popup_menu_at (ThrLaneView *self, double x, double y);
