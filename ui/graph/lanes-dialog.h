/* Lists every lane of a trace, to search and to tick. The graph changes at once.
 *
 * Signals:
 *   lane-chosen (ThrLane *lane)  the user wants to see it; it is no group */

#pragma once

#include "ui/graph/lane-model.h"

#include <adwaita.h>

/* The lanes of a model that match a search, as a list for a GtkListView. An item is
 * made only when a row asks for it, so 50,000 lanes cost one array of pointers. */

#define THR_TYPE_LANE_SEARCH (thr_lane_search_get_type ())
G_DECLARE_FINAL_TYPE (ThrLaneSearch, thr_lane_search, THR, LANE_SEARCH, GObject)

/* It follows lanes that are added to @model. */
ThrLaneSearch *thr_lane_search_new (ThrLaneModel *model);

/* A lane matches if each word of @text is in its names or its group's, in any letter
 * case. A group is listed above its lanes that match. */
void thr_lane_search_set_text (ThrLaneSearch *self, const char *text);

/* Shows or hides the lane at @position, or the matches in the group there, or for
 * G_MAXUINT all matches. */
void thr_lane_search_set_shown (ThrLaneSearch *self, guint position, gboolean shown);

/* Counts the same matches, groups apart, and those of them that are shown. */
guint thr_lane_search_count (ThrLaneSearch *self, guint position, guint *n_shown);

#define THR_TYPE_LANES_DIALOG (thr_lanes_dialog_get_type ())
G_DECLARE_FINAL_TYPE (ThrLanesDialog, thr_lanes_dialog, THR, LANES_DIALOG, AdwWindow)

GtkWindow *thr_lanes_dialog_new (ThrLaneModel *model);
