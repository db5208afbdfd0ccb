/* The window's commands that write files. */

#pragma once

#include "app/window/trace-page.h"

/* Saves a part of the open trace as a smaller one, and a workspace for it beside that:
 *
 *   crop-range   every event between the markers, or on screen unless both are set, with a margin
 *   crop-listed  the events that the filters leave in the list
 *
 * Each asks for a file. With "-to" at the end of its name, it takes a path instead.
 * One runs at a time, and cancel-crop stops it. */

void thr_crop_actions_add (ThrTracePage *page);

/* Adds export, which asks, and export-to((sss) subject, format, path), which does not. */
void thr_export_actions_add (ThrTracePage *page);
