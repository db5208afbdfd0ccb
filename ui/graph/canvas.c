/* What lanes draw on: an image written pixel by pixel, or a cairo context. */

#include "ui/graph/canvas.h"

#include "ui/short-text.h"

#include <math.h>

#define HATCH_PERIOD 6
#define MAX_TEXT_BYTES 240
#define FONT_STYLES (THR_TEXT_SMALL | THR_TEXT_BOLD)

typedef struct
{
  int left, top, right, bottom;
} PixelBox;

struct _ThrCanvas
{
  cairo_t *cr;
  PangoContext *context;
  PangoLayout *layouts[FONT_STYLES + 1];

  /* For an image only. */
  cairo_surface_t *surface;
  guint32 *pixels;
  gsize stride; /* in pixels */
  int scale;
  PixelBox bounds, clip;
};

ThrCanvas *
thr_canvas_new_for_cairo (PangoContext *context, cairo_t *cr)
{
  ThrCanvas *self = g_new0 (ThrCanvas, 1);

  self->context = g_object_ref (context);
  self->cr = cairo_reference (cr);
  cairo_save (cr);
  return self;
}

ThrCanvas *
thr_canvas_new_image (PangoContext *context, int width, int height, int scale, ThrColour background)
{
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, width * scale, height * scale);
  ThrCanvas *self;
  cairo_t *cr;

  cairo_surface_set_device_scale (surface, scale, scale);
  cr = cairo_create (surface);
  self = thr_canvas_new_for_cairo (context, cr);
  cairo_destroy (cr);

  self->surface = surface;
  self->pixels = (gpointer) cairo_image_surface_get_data (surface);
  self->stride = cairo_image_surface_get_stride (surface) / sizeof (guint32);
  self->scale = scale;
  self->bounds.right = cairo_image_surface_get_width (surface);
  self->bounds.bottom = cairo_image_surface_get_height (surface);
  self->clip = self->bounds;
  cairo_paint (thr_canvas_get_cairo (self, background));
  return self;
}

void
thr_canvas_free (ThrCanvas *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (self->layouts); i++)
    g_clear_object (&self->layouts[i]);
  cairo_restore (self->cr);
  cairo_destroy (self->cr);
  g_clear_pointer (&self->surface, cairo_surface_destroy);
  g_object_unref (self->context);
  g_free (self);
}

GdkTexture *
thr_canvas_to_texture (ThrCanvas *self)
{
  gsize stride = self->stride * sizeof (guint32);
  g_autoptr (GBytes) bytes = NULL;

  if (self->pixels == NULL)
    return NULL;

  cairo_surface_flush (self->surface);
  bytes = g_bytes_new_with_free_func (self->pixels, stride * self->bounds.bottom,
                                      (GDestroyNotify) cairo_surface_destroy,
                                      cairo_surface_reference (self->surface));
  return gdk_memory_texture_new (self->bounds.right, self->bounds.bottom, GDK_MEMORY_DEFAULT, bytes, stride);
}

static inline int
to_pixel (const ThrCanvas *self, double position, int low, int high)
{
  double pixel = position * self->scale + 0.5;

  return (int) CLAMP (pixel, low, high);
}

static inline PixelBox
to_pixels (const ThrCanvas *self, ThrBox box, const PixelBox *within)
{
  return (PixelBox){
    to_pixel (self, box.x, within->left, within->right),
    to_pixel (self, box.y, within->top, within->bottom),
    to_pixel (self, box.x + box.width, within->left, within->right),
    to_pixel (self, box.y + box.height, within->top, within->bottom),
  };
}

void
thr_canvas_set_clip (ThrCanvas *self, ThrBox box)
{
  cairo_restore (self->cr);
  cairo_save (self->cr);
  cairo_rectangle (self->cr, box.x, box.y, box.width, box.height);
  cairo_clip (self->cr);
  self->clip = to_pixels (self, box, &self->bounds);
}

gboolean
thr_canvas_shows (const ThrCanvas *self, ThrBox box)
{
  double left, top, right, bottom;

  cairo_clip_extents (self->cr, &left, &top, &right, &bottom);
  return box.y < bottom && box.y + box.height > top;
}

cairo_t *
thr_canvas_get_cairo (ThrCanvas *self, ThrColour colour)
{
  GdkRGBA rgba = thr_colour_to_rgba (colour);

  gdk_cairo_set_source_rgba (self->cr, &rgba);
  return self->cr;
}

static inline void
paint_pixel (guint32 *pixel, ThrColour colour)
{
  *pixel = colour >> 24 == 0xff ? colour : thr_colour_over (colour, *pixel);
}

void
thr_canvas_fill (ThrCanvas *self, ThrBox box, ThrColour colour)
{
  PixelBox area;

  if (self->pixels == NULL)
    {
      cairo_rectangle (thr_canvas_get_cairo (self, colour), box.x, box.y, box.width, box.height);
      cairo_fill (self->cr);
      return;
    }

  area = to_pixels (self, box, &self->clip);
  for (int y = area.top; y < area.bottom; y++)
    for (int x = area.left; x < area.right; x++)
      paint_pixel (&self->pixels[y * self->stride + x], colour);
}

void
thr_canvas_fill_rounded (ThrCanvas *self, ThrBox box, double radius, ThrColour colour)
{
  cairo_t *cr = thr_canvas_get_cairo (self, colour);
  double left = box.x + radius, right = box.x + box.width - radius;
  double top = box.y + radius, bottom = box.y + box.height - radius;

  cairo_new_sub_path (cr);
  cairo_arc (cr, right, top, radius, -G_PI_2, 0);
  cairo_arc (cr, right, bottom, radius, 0, G_PI_2);
  cairo_arc (cr, left, bottom, radius, G_PI_2, G_PI);
  cairo_arc (cr, left, top, radius, G_PI, 3 * G_PI_2);
  cairo_fill (cr);
}

static void
stroke_hatch (cairo_t *cr, ThrBox box, ThrHatch hatch)
{
  int first = (int) floor ((box.x - box.height) / HATCH_PERIOD);
  int last = (int) ceil ((box.x + box.width) / HATCH_PERIOD);

  cairo_save (cr);
  cairo_rectangle (cr, box.x, box.y, box.width, box.height);
  cairo_clip (cr);
  for (int line = first; line <= last; line++)
    {
      cairo_move_to (cr, line * HATCH_PERIOD, box.y + box.height);
      cairo_rel_line_to (cr, box.height, -box.height);
      if (hatch == THR_HATCH_CROSSED)
        {
          cairo_move_to (cr, line * HATCH_PERIOD, box.y);
          cairo_rel_line_to (cr, box.height, box.height);
        }
    }
  cairo_set_line_width (cr, 0.75);
  cairo_stroke (cr);
  cairo_restore (cr);
}

void
thr_canvas_hatch (ThrCanvas *self, ThrBox box, ThrHatch hatch, ThrColour colour)
{
  int period = HATCH_PERIOD * self->scale;
  PixelBox area;

  if (self->pixels == NULL)
    {
      stroke_hatch (thr_canvas_get_cairo (self, colour), box, hatch);
      return;
    }

  area = to_pixels (self, box, &self->clip);
  for (int y = area.top; y < area.bottom; y++)
    for (int x = area.left; x < area.right; x++)
      if ((x + y) % period < self->scale
          || (hatch == THR_HATCH_CROSSED && (x + period - y % period) % period < self->scale))
        paint_pixel (&self->pixels[y * self->stride + x], colour);
}

PangoLayout *
thr_text_layout_new (PangoContext *context, const char *text, ThrTextStyle style)
{
  PangoLayout *layout = pango_layout_new (context);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  pango_attr_list_insert (attributes, pango_attr_scale_new (style & THR_TEXT_SMALL ? 0.8 : 0.9));
  pango_attr_list_insert (attributes, pango_attr_font_features_new ("tnum"));
  if (style & THR_TEXT_BOLD)
    pango_attr_list_insert (attributes, pango_attr_weight_new (PANGO_WEIGHT_BOLD));
  pango_layout_set_attributes (layout, attributes);
  pango_layout_set_auto_dir (layout, FALSE);
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_text (layout, text, -1);
  return layout;
}

static PangoLayout *
lay_out (ThrCanvas *self, const char *text, ThrTextStyle style, int width)
{
  PangoLayout **layout = &self->layouts[style & FONT_STYLES];
  g_autoptr (GString) shortened = NULL;

  if (strnlen (text, MAX_TEXT_BYTES + 1) > MAX_TEXT_BYTES)
    {
      shortened = g_string_new_len (text, MAX_TEXT_BYTES + 1);
      thr_string_shorten (shortened, MAX_TEXT_BYTES);
      text = shortened->str;
    }

  if (*layout == NULL)
    *layout = thr_text_layout_new (self->context, text, style);
  else if (!g_str_equal (pango_layout_get_text (*layout), text))
    pango_layout_set_text (*layout, text, -1);
  pango_layout_set_width (*layout, width);
  return *layout;
}

double
thr_canvas_measure_text (ThrCanvas *self, const char *text, ThrTextStyle style)
{
  int width;

  pango_layout_get_pixel_size (lay_out (self, text, style, -1), &width, NULL);
  return width;
}

double
thr_canvas_text (ThrCanvas *self, ThrBox box, const char *text, ThrTextStyle style, ThrColour colour)
{
  PangoLayout *layout;
  PangoRectangle extents;
  double x;

  if (box.width < 8)
    return 0;

  layout = lay_out (self, text, style, (int) (box.width * PANGO_SCALE));
  pango_layout_get_pixel_extents (layout, NULL, &extents);
  x = style & THR_TEXT_RIGHT ? box.x + box.width - extents.width : box.x;
  cairo_move_to (thr_canvas_get_cairo (self, colour), round (x) - extents.x,
                 round (box.y + (box.height - extents.height) / 2));
  pango_cairo_show_layout (self->cr, layout);
  cairo_new_path (self->cr);
  return extents.width;
}
