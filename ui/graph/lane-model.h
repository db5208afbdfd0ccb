/* All the lanes that a trace offers, in groups, and which of them are shown, where
 * and how tall. It knows no kind of lane, and needs no display.
 *
 * Signals:
 *   changed ()   the rows are different
 *   clearing ()  all lanes are about to go */

#pragma once

#include "core/session/workspace.h"
#include "ui/graph/lane.h"

/* Of the lanes that one command pins, or brings into sight. */
#define THR_MAX_LANES_AT_ONCE 64

#define THR_TYPE_LANE_MODEL (thr_lane_model_get_type ())
G_DECLARE_FINAL_TYPE (ThrLaneModel, thr_lane_model, THR, LANE_MODEL, GObject)

ThrLaneModel *thr_lane_model_new (void);

void thr_lane_model_clear (ThrLaneModel *self);

/* Lanes that its rules hide have no rows, though they count as shown. The heading of a group that has no
 * others goes to the bottom. It takes a reference to @visibility, which lasts until it is cleared. */
void thr_lane_model_set_visibility (ThrLaneModel *self, ThrVisibility *visibility);

/* Call it when a lane has something new to draw. */
void thr_lane_model_announce_change (ThrLaneModel *self);

/* Takes @lane, which then lasts until the model is cleared, and returns it. It goes into
 * @group, or to the top level, after its sibling @after, or else last. Groups hold no
 * groups. A key that is already taken gets a suffix. */
ThrLane *thr_lane_model_add (ThrLaneModel *self, ThrLane *group, ThrLane *after, ThrLane *lane);

/* Moves the lanes of @other, which has none pinned, to the end. It is quick if @self has few. */
void thr_lane_model_absorb (ThrLaneModel *self, ThrLaneModel *other);

/* The top-level lanes and groups, in order. */
GPtrArray *thr_lane_model_get_lanes (ThrLaneModel *self);

/* Of all lanes and groups, shown or not. */
guint thr_lane_model_count (ThrLaneModel *self);

/* The pinned lanes, in order. */
GPtrArray *thr_lane_model_get_pinned (ThrLaneModel *self);

/* NULL if there is none. */
ThrLane *thr_lane_model_find (ThrLaneModel *self, const char *key);

/* Between these, any number of changes make one signal. They nest. */
void thr_lane_model_freeze (ThrLaneModel *self);
void thr_lane_model_thaw (ThrLaneModel *self);

/* A group is shown when any of its lanes is; setting it sets them all. */
gboolean thr_lane_model_is_shown (ThrLaneModel *self, const ThrLane *lane);
void thr_lane_model_set_shown (ThrLaneModel *self, ThrLane *lane, gboolean shown);

/* Shows @lane, and expands its group. */
void thr_lane_model_expose (ThrLaneModel *self, ThrLane *lane);

void thr_lane_model_set_collapsed (ThrLaneModel *self, ThrLane *group, gboolean collapsed);

/* A pinned lane leaves its group for the top of the graph. Groups cannot be pinned. */
void thr_lane_model_set_pinned (ThrLaneModel *self, ThrLane *lane, gboolean pinned);

/* 0 restores its natural height. */
void thr_lane_model_set_height (ThrLaneModel *self, ThrLane *lane, int height);

/* Gives a resized lane its natural height again, and any other the height for all its rows. */
void thr_lane_model_toggle_height (ThrLaneModel *self, ThrLane *lane);

/* Puts @lane in the place of @target, which makes way. Returns FALSE, and does nothing,
 * unless both are pinned, or both are in the same group or at the top level. */
gboolean thr_lane_model_move (ThrLaneModel *self, ThrLane *lane, ThrLane *target);

/* The next shown lane that @lane could change places with, downwards if @direction is
 * 1 and upwards if -1; or NULL. */
ThrLane *thr_lane_model_get_neighbour (ThrLaneModel *self, ThrLane *lane, int direction);

/* Adds the shown lanes and groups to @workspace: the pinned ones, then the rest, in order. */
void thr_lane_model_save (ThrLaneModel *self, ThrWorkspace *workspace);

/* Shows just the lanes of @workspace. A key that the model lacks stands for a lane whose key
 * differs only after the last #, as when a thread has a new pid; else it is skipped. */
void thr_lane_model_restore (ThrLaneModel *self, const ThrWorkspace *workspace);

/* What is to be drawn, from the top: pinned lanes, then the rest. */
typedef struct
{
  const ThrLaneRow *rows;
  guint n_rows, n_pinned;
  int height, pinned_height;
} ThrRows;

/* These last until the next change. */
const ThrRows *thr_lane_model_get_rows (ThrLaneModel *self);
const ThrLaneRow *thr_lane_model_get_row (ThrLaneModel *self, const ThrLane *lane); /* or NULL */
const ThrLaneRow *thr_lane_model_get_row_at (ThrLaneModel *self, int y);            /* or NULL */
