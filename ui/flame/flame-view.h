/* Draws a flame graph, and lets the pointer and the keyboard zoom into it.
 *
 * Signals:
 *   selection-changed ()            the user chose a frame, or zoomed
 *   menu-wanted (double x, double y) for the selected frame */

#pragma once

#include "ui/flame/result.h"

#include <gtk/gtk.h>

#define THR_TYPE_FLAME_VIEW (thr_flame_view_get_type ())
G_DECLARE_FINAL_TYPE (ThrFlameView, thr_flame_view, THR, FLAME_VIEW, GtkWidget)

/* Takes a reference. The zoom and the selection stay, as far as the new tree has their frames. */
void thr_flame_view_set_result (ThrFlameView *self, ThrFlameResult *result);
void thr_flame_view_set_icicle (ThrFlameView *self, gboolean is_icicle);

/* What it shows. `tree` is NULL until there is a result. */
const ThrFlameScene *thr_flame_view_get_scene (ThrFlameView *self);

/* For a vertical scroll bar. */
GtkAdjustment *thr_flame_view_get_adjustment (ThrFlameView *self);

/* Makes @node fill the width, and selects it. */
void thr_flame_view_zoom (ThrFlameView *self, ThrNodeId node);

/* Either one node is selected, or one function wherever it is: then this is THR_NODE_NONE. */
ThrNodeId thr_flame_view_get_selected_node (ThrFlameView *self);
ThrFrameId thr_flame_view_get_selected_frame (ThrFlameView *self);
void thr_flame_view_select_function (ThrFlameView *self, ThrFrameId frame);
