/* The widget that shows the lanes. It keeps a picture of them, and draws the markers,
 * the selection and what is under the pointer above that. */

#pragma once

#include "ui/graph/lane-catalog.h"
#include "ui/view-state.h"

#define THR_TYPE_LANE_VIEW (thr_lane_view_get_type ())
G_DECLARE_FINAL_TYPE (ThrLaneView, thr_lane_view, THR, LANE_VIEW, GtkWidget)

GtkWidget *thr_lane_view_new (ThrDocument *document, ThrViewState *view_state, ThrLaneCatalog *catalog);

/* Whether any of its row can be seen. @lane may be NULL. */
gboolean thr_lane_view_shows_lane (ThrLaneView *self, const ThrLane *lane);

/* Of its vertical scrolling. */
GtkAdjustment *thr_lane_view_get_adjustment (ThrLaneView *self);

/* The lane that the keyboard and the context menu act on, or NULL. Setting it scrolls to it. */
ThrLane *thr_lane_view_get_current (ThrLaneView *self);
void thr_lane_view_set_current (ThrLaneView *self, ThrLane *lane);

/* Makes the row below, for a @direction of 1, or above, for -1, the current one. */
void thr_lane_view_step_lane (ThrLaneView *self, int direction);

/* Likewise among the strips of the current lane, and selects what that has at the same time. */
void thr_lane_view_step_strip (ThrLaneView *self, int direction);

/* Selects the bar, flag or sample of the current strip after or before the selected one, likewise. */
void thr_lane_view_step_bar (ThrLaneView *self, int direction);

/* Selects what the current strip has at the time of the selection, or zooms to that if it is selected. */
void thr_lane_view_activate_bar (ThrLaneView *self);

/* Selects what the first strip of @lane has at @time, as a click there would. */
void thr_lane_view_select_at (ThrLaneView *self, ThrLane *lane, ThrTime time);

/* Selects the current lane's bar from @start to @end, and leaves the selected entry alone; of
 * several, the one that this begins. Returns FALSE if the lane shows none. */
gboolean thr_lane_view_pick_bar (ThrLaneView *self, ThrTime start, ThrTime end);

/* Likewise whatever @lane has at @time and at @y from its top. Each may be anything, or NULL. */
void thr_lane_view_pick_point (ThrLaneView *self, ThrLane *lane, ThrTime time, int y);

/* The first lane or group that mostly shows below the pinned ones and any heading that sticks, or
 * NULL. The view may be smaller when it is set, so a selected bar that just fails to fit comes first. */
ThrLane *thr_lane_view_get_top_lane (ThrLaneView *self);
void thr_lane_view_set_top_lane (ThrLaneView *self, ThrLane *lane);

/* Scrolls the current lane to the top. Its group's heading and the lane of the selected bar's
 * waker come into view too, as far as they fit. */
void thr_lane_view_frame_current (ThrLaneView *self);

/* The time that a key acts on: that under the pointer, moved to an event or a bar's
 * edge if one is close and @snap is set; else the selection's; else the middle. */
ThrTime thr_lane_view_get_focus_time (ThrLaneView *self, gboolean snap);

/* Whether selecting an entry elsewhere brings it into view. It does at first. */
void thr_lane_view_set_follows_selection (ThrLaneView *self, gboolean follows);
gboolean thr_lane_view_get_follows_selection (ThrLaneView *self);

/* The context menu of what is selected in the current lane, or else of the lane. */
void thr_lane_view_popup_menu (ThrLaneView *self);

/* What is on screen, as shapes rather than pixels, and without the pointer's doings.
 * It clips @cr to the view. */
void thr_lane_view_export (ThrLaneView *self, cairo_t *cr);

/* No further than it takes to have @lane in sight. */
void thr_lane_view_scroll_to (ThrLaneView *self, const ThrLane *lane);

/* Whether a plain drag measures, where it would pan. */
void thr_lane_view_set_measuring (ThrLaneView *self, gboolean is_measuring);
