/* What lanes draw on. On screen it is an image, and plain rectangles are written
 * straight into its pixels, which is ten times quicker than cairo for the many thin
 * ones of a busy trace. For export, the same calls go to a cairo context.
 *
 * Coordinates are the widget's logical pixels. */

#pragma once

#include "core/track/slice-track.h"
#include "core/track/thread-states.h"

#include <gtk/gtk.h>

/* The graph's colours, in the light and the dark style, each with or without high contrast. */

typedef guint32 ThrColour; /* 0xAARRGGBB, not premultiplied */

#define THR_COLOUR_WHITE 0xffffffff

typedef struct
{
  gboolean dark;
  ThrColour background, group, grid, separator;
  ThrColour text, dim_text, bar_text;
  ThrColour accent, on_accent, focus, card;
  ThrColour bar_edge; /* laid over the rim of a bar; 0 for none */
  ThrColour tick, idle, hidden, lost, lost_hatch, alarm;
  ThrColour running, runnable, preempted, sleeping, blocked, migration;
  ThrColour irq, softirq, counter, counter_fill, flag, match, bookmark;
} ThrPalette;

/* For the application's present style. */
const ThrPalette *thr_palette_get (void);

/* Redraws @widget whenever that changes. */
void thr_palette_follow (GtkWidget *widget);

/* A task's colour, on which `bar_text` is readable. */
ThrColour thr_palette_get_tint (const ThrPalette *self, ThrTint tint);

ThrColour thr_palette_get_state_colour (const ThrPalette *palette, ThrThreadState state);

/* Strong enough for a tick. It depends only on the name of @type. */
ThrColour thr_palette_get_type_colour (const ThrPalette *self, const ThrEventType *type);

/* A pastel that depends only on @name, and on which `bar_text` is readable. */
ThrColour thr_palette_get_name_colour (const ThrPalette *self, const char *name);

/* For a bar, likewise; or with @is_ink, strong enough for text or a line. @tone is not THR_TONE_NONE. */
ThrColour thr_palette_get_tone (const ThrPalette *self, ThrTone tone, gboolean is_ink);

static inline ThrColour
thr_colour_with_alpha (ThrColour colour, guint8 alpha)
{
  return (ThrColour) alpha << 24 | (colour & 0xffffff);
}

/* @colour laid over the opaque @base. */
static inline ThrColour
thr_colour_over (ThrColour colour, ThrColour base)
{
  guint32 weight = (colour >> 24) + (colour >> 31);
  guint32 red_blue = (colour & 0xff00ff) * weight + (base & 0xff00ff) * (256 - weight);
  guint32 green = (colour & 0xff00) * weight + (base & 0xff00) * (256 - weight);

  return 0xff000000 | (red_blue >> 8 & 0xff00ff) | (green >> 8 & 0xff00);
}

static inline GdkRGBA
thr_colour_to_rgba (ThrColour colour)
{
  return (GdkRGBA){ (colour >> 16 & 0xff) / 255.f, (colour >> 8 & 0xff) / 255.f, (colour & 0xff) / 255.f,
                    (colour >> 24) / 255.f };
}

typedef struct
{
  double x, y, width, height;
} ThrBox;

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

/* Crossed diagonal lines, which continue from one box into the next. */
void thr_canvas_hatch (ThrCanvas *self, ThrBox box, ThrColour colour);

/* One line of printable @text, centred in the height of @box and shortened to its
 * width. Returns the width that it took. */
double thr_canvas_text (ThrCanvas *self, ThrBox box, const char *text, ThrTextStyle style, ThrColour colour);
double thr_canvas_measure_text (ThrCanvas *self, const char *text, ThrTextStyle style);

/* A layout in the graph's font of that style, for drawing outside a canvas. */
PangoLayout *thr_text_layout_new (PangoContext *context, const char *text, ThrTextStyle style);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrCanvas, thr_canvas_free)

/* Small shapes as render nodes, for what is drawn above the cached lanes. */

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
