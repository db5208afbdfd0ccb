/* The commands that change the event list's columns. */

#pragma once

#include "ui/list/event-grid.h"

/* Keeps @layout in step with the list options and marker A. */
void thr_column_layout_follow (ThrColumnLayout *layout, ThrViewState *view_state);

/* Adds time-mode(s), add-column(s field) and remove-column(s field). */
void thr_column_actions_add (ThrListOptions *options, GActionMap *map);
