/* What lanes draw on. On screen it is an image, and plain rectangles are written
 * straight into its pixels, which is ten times quicker than cairo for the many thin
 * ones of a busy trace. For export, the same calls go to a cairo context.
 *
 * Coordinates are the widget's logical pixels. */

#pragma once

#include "ui/graph/palette.h"

typedef struct
{
  double x, y, width, height;
} ThrBox;

typedef enum
{
  THR_HATCH_RISING,
  THR_HATCH_CROSSED,
} ThrHatch;

typedef enum
{
  THR_TEXT_NORMAL = 0,
  THR_TEXT_SMALL = 1 << 0,
  THR_TEXT_BOLD = 1 << 1,
  THR_TEXT_RIGHT = 1 << 2,
} ThrTextStyle;

typedef struct _ThrCanvas ThrCanvas;

/* The fonts are those of @context. An image has @scale pixels to each logical one,
 * and starts out all @background. */
ThrCanvas *
thr_canvas_new_image (PangoContext *context, int width, int height, int scale, ThrColour background);
ThrCanvas *thr_canvas_new_for_cairo (PangoContext *context, cairo_t *cr);
void thr_canvas_free (ThrCanvas *self);

/* What was drawn on an image. Draw no more afterwards. */
GdkTexture *thr_canvas_to_texture (ThrCanvas *self);

/* Replaces the clip. */
void thr_canvas_set_clip (ThrCanvas *self, ThrBox box);

/* Whether any of the height of @box is inside the clip. */
gboolean thr_canvas_shows (const ThrCanvas *self, ThrBox box);

/* For shapes that have no function here. Its source is set to @colour. */
cairo_t *thr_canvas_get_cairo (ThrCanvas *self, ThrColour colour);

void thr_canvas_fill (ThrCanvas *self, ThrBox box, ThrColour colour);
void thr_canvas_fill_rounded (ThrCanvas *self, ThrBox box, double radius, ThrColour colour);

/* Diagonal lines, which continue from one box into the next. */
void thr_canvas_hatch (ThrCanvas *self, ThrBox box, ThrHatch hatch, ThrColour colour);

/* One line of printable @text, centred in the height of @box and shortened to its
 * width. Returns the width that it took. */
double thr_canvas_text (ThrCanvas *self, ThrBox box, const char *text, ThrTextStyle style, ThrColour colour);
double thr_canvas_measure_text (ThrCanvas *self, const char *text, ThrTextStyle style);

/* A layout in the graph's font of that style, for drawing outside a canvas. */
PangoLayout *thr_text_layout_new (PangoContext *context, const char *text, ThrTextStyle style);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrCanvas, thr_canvas_free)
