/* Small shapes as render nodes, for what is drawn above the cached lanes. */

#pragma once

#include "ui/graph/canvas.h"

void thr_snapshot_fill (GtkSnapshot *snapshot, ThrBox box, ThrColour colour);
void thr_snapshot_fill_rounded (GtkSnapshot *snapshot, ThrBox box, float radius, ThrColour colour);
void thr_snapshot_outline (GtkSnapshot *snapshot, ThrBox box, float radius, float width, ThrColour colour);
void thr_snapshot_layout (GtkSnapshot *snapshot, PangoLayout *layout, double x, double y, ThrColour colour);
void thr_snapshot_push_clip (GtkSnapshot *snapshot, ThrBox box);

/* A context that draws in @box, with @colour as its source. The caller destroys it. */
cairo_t *thr_snapshot_begin_cairo (GtkSnapshot *snapshot, ThrBox box, ThrColour colour);

/* Draws @snapshot on @cr, and frees it. It should hold no cairo node: an SVG surface
 * leaks its copy of one. */
void thr_snapshot_free_to_cairo (GtkSnapshot *snapshot, cairo_t *cr);
