/* What lanes draw on: an image written pixel by pixel, or a cairo context. */

#include "ui/graph/canvas.h"

#include "ui/signals.h"
#include "ui/widgets/short-text.h"

#include <adwaita.h>
#include <math.h>

/* The tables of colours, and those that follow from a name. */

/* What stays the same with high contrast. */
#define LIGHT_FILLS                                                                                          \
  .background = 0xffffffff, .group = 0xfff5f4f3, .on_accent = 0xffffffff, .lost = 0xfffdeceb,                \
  .alarm = 0xffc01c28, .running = 0xff82d39c, .runnable = 0xffff8a1f, .preempted = 0xfff56e14,               \
  .sleeping = 0xffc9cbd1, .blocked = 0xffdcc2d6, .migration = 0xff613583, .irq = 0xff9d7f86,                 \
  .softirq = 0xff9a94bd, .counter_fill = 0xffd5e5fa, .flag = 0xff1c71d8, .bookmark = 0xff9141ac

#define DARK_FILLS                                                                                           \
  .dark = TRUE, .background = 0xff1e1e1e, .group = 0xff2b2b2b, .on_accent = 0xff101820, .lost = 0xff3a2223,  \
  .alarm = 0xffd8424c, .running = 0xff5fb37b, .runnable = 0xffffa033, .preempted = 0xffff8526,               \
  .sleeping = 0xff55575d, .blocked = 0xff6f5670, .migration = 0xffdcb6f5, .irq = 0xffa98b92,                 \
  .softirq = 0xff8f89b5, .counter_fill = 0xff283c56, .flag = 0xff78aeed, .bookmark = 0xff9141ac

static const ThrPalette light = {
  LIGHT_FILLS,
  .grid = 0xfff0f0f0,
  .separator = 0xffe4e4e4,
  .text = 0xff2e3033,
  .dim_text = 0xff717276,
  .bar_text = 0xff23232a,
  .accent = 0xff1c71d8,
  .focus = 0xa01c71d8,
  .card = 0xf5303036,
  .tick = 0xff77767b,
  .idle = 0xffd2d2d4,
  .hidden = 0xffdfdfe2,
  .lost_hatch = 0xffec9a9a,
  .counter = 0xff3584e4,
  .match = 0xffdb8a00,
};

static const ThrPalette light_contrast = {
  LIGHT_FILLS,
  .grid = 0xffd8d8d8,
  .separator = 0xff8e8e8e,
  .text = 0xff000000,
  .dim_text = 0xff38393c,
  .bar_text = 0xff000000,
  .accent = 0xff1459ad,
  .focus = 0xff1459ad,
  .card = 0xff000000,
  .tick = 0xff2a2a2e,
  .idle = 0xff77777b,
  .hidden = 0xffbcbcc0,
  .lost_hatch = 0xffc01c28,
  .counter = 0xff1459ad,
  .match = 0xffa35f00,
  .bar_edge = 0x78000000,
};

static const ThrPalette dark = {
  DARK_FILLS,
  .grid = 0xff2a2a2a,
  .separator = 0xff363636,
  .text = 0xffececec,
  .dim_text = 0xffa2a2a5,
  .bar_text = 0xff17171b,
  .accent = 0xff62a0ea,
  .focus = 0xa062a0ea,
  .card = 0xf8434349,
  .tick = 0xff9a999e,
  .idle = 0xff48484b,
  .hidden = 0xff414145,
  .lost_hatch = 0xff96474a,
  .counter = 0xff78aeed,
  .match = 0xfff6d32d,
};

static const ThrPalette dark_contrast = {
  DARK_FILLS,
  .grid = 0xff404040,
  .separator = 0xff7a7a7a,
  .text = 0xffffffff,
  .dim_text = 0xffdcdcde,
  .bar_text = 0xff000000,
  .accent = 0xff99c1f1,
  .focus = 0xff99c1f1,
  .card = 0xff505056,
  .tick = 0xffe0e0e4,
  .idle = 0xff909094,
  .hidden = 0xff626266,
  .lost_hatch = 0xffe8797d,
  .counter = 0xff99c1f1,
  .match = 0xfff6d32d,
};

const ThrPalette *
thr_palette_get (void)
{
  AdwStyleManager *style = adw_style_manager_get_default ();

  if (adw_style_manager_get_high_contrast (style))
    return adw_style_manager_get_dark (style) ? &dark_contrast : &light_contrast;
  return adw_style_manager_get_dark (style) ? &dark : &light;
}

void
thr_palette_follow (GtkWidget *widget)
{
  thr_follow (widget, adw_style_manager_get_default (), "notify", gtk_widget_queue_draw);
}

static ThrColour
from_rgba (const GdkRGBA *rgba)
{
  return 0xff000000 | (guint32) (rgba->red * 255 + 0.5f) << 16 | (guint32) (rgba->green * 255 + 0.5f) << 8
         | (guint32) (rgba->blue * 255 + 0.5f);
}

/* None is orange or red, which stand for waiting and for lost events. */
static const ThrColour hues[THR_N_HUES + 1] = {
  0xff62a0ea,
  0xffcb78d4,
  0xff3fbdb4,
  0xffc09470,
  0xff9d90f2,
  0xffaab84c,
  0xfff08fb4,
  0xff58bd79,
  0xff7ccfee,
  0xff8499b5,
  0xffdcc057,
  0xffb583a0,
  [THR_HUE_GREY] = 0xffc4c4c8,
};

ThrColour
thr_palette_get_tint (const ThrPalette *self, ThrTint tint)
{
  static const ThrColour shades[THR_N_SHADES] = { 0, 0x26ffffff, 0x12000000, 0x48ffffff };

  return thr_colour_over (self->dark ? 0x14000000 : 0, thr_colour_over (shades[tint.shade], hues[tint.hue]));
}

ThrColour
thr_palette_get_state_colour (const ThrPalette *palette, ThrThreadState state)
{
  const ThrColour colours[THR_N_THREAD_STATES] = {
    [THR_THREAD_RUNNING] = palette->running,     [THR_THREAD_RUNNABLE] = palette->runnable,
    [THR_THREAD_PREEMPTED] = palette->preempted, [THR_THREAD_SLEEPING] = palette->sleeping,
    [THR_THREAD_BLOCKED] = palette->blocked,     [THR_THREAD_STOPPED] = palette->sleeping,
    [THR_THREAD_THROTTLED] = palette->sleeping,  [THR_THREAD_UNKNOWN] = palette->lost_hatch,
  };

  return colours[state];
}

ThrColour
thr_palette_get_type_colour (const ThrPalette *self, const ThrEventType *type)
{
  return thr_colour_over (self->dark ? 0x20ffffff : 0x40000000, hues[g_str_hash (type->name) % THR_N_HUES]);
}

ThrColour
thr_palette_get_name_colour (const ThrPalette *self, const char *name)
{
  guint32 hash = 0;
  GdkRGBA rgba;

  /* Without digits, so that "frame 88" and "frame 89" look alike. */
  for (const char *c = name; *c != '\0'; c++)
    if (!g_ascii_isdigit (*c))
      hash = (hash + (guchar) *c) * 2654435769u;

  /* From teal to pink, which keeps clear of the colours of thread states. */
  gtk_hsv_to_rgb (0.46f + (float) (hash >> 24) / 255 * 0.44f, 0.2f + (float) (hash >> 20 & 3) * 0.045f,
                  self->dark ? 0.82f : 0.91f, &rgba.red, &rgba.green, &rgba.blue);
  return from_rgba (&rgba);
}

ThrColour
thr_palette_get_tone (const ThrPalette *self, ThrTone tone, gboolean is_ink)
{
  static const struct
  {
    ThrColour bar, light_ink, dark_ink;
  } tones[] = {
    [THR_TONE_QUIET] = { 0xffc9cbd1, 0xff6a6b70, 0xffa2a2a5 },
    [THR_TONE_GOOD] = { 0xff82d39c, 0xff1b7a47, 0xff8ff0a4 },
    [THR_TONE_FAIR] = { 0xffcfe8a0, 0xff5c7413, 0xffcfe8a0 },
    [THR_TONE_NOTE] = { 0xff99c1f1, 0xff1a5fb4, 0xff99c1f1 },
    [THR_TONE_WARNING] = { 0xfff8d54b, 0xff8f5b00, 0xfff8d54b },
    [THR_TONE_BAD] = { 0xffc01c28, 0xffc01c28, 0xffff8f85 },
  };

  return !is_ink ? tones[tone].bar : self->dark ? tones[tone].dark_ink : tones[tone].light_ink;
}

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
stroke_hatch (cairo_t *cr, ThrBox box)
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
      cairo_move_to (cr, line * HATCH_PERIOD, box.y);
      cairo_rel_line_to (cr, box.height, box.height);
    }
  cairo_set_line_width (cr, 0.75);
  cairo_stroke (cr);
  cairo_restore (cr);
}

void
thr_canvas_hatch (ThrCanvas *self, ThrBox box, ThrColour colour)
{
  int period = HATCH_PERIOD * self->scale;
  PixelBox area;

  if (self->pixels == NULL)
    {
      stroke_hatch (thr_canvas_get_cairo (self, colour), box);
      return;
    }

  area = to_pixels (self, box, &self->clip);
  for (int y = area.top; y < area.bottom; y++)
    for (int x = area.left; x < area.right; x++)
      if ((x + y) % period < self->scale || (x + period - y % period) % period < self->scale)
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

/* Small shapes as render nodes. */

static graphene_rect_t
to_rect (ThrBox box)
{
  return GRAPHENE_RECT_INIT (box.x, box.y, box.width, box.height);
}

static GskRoundedRect
to_rounded (ThrBox box, float radius)
{
  graphene_rect_t rect = to_rect (box);
  GskRoundedRect rounded;

  gsk_rounded_rect_init_from_rect (&rounded, &rect, MIN (radius, MIN (box.width, box.height) / 2));
  return rounded;
}

void
thr_snapshot_fill (GtkSnapshot *snapshot, ThrBox box, ThrColour colour)
{
  GdkRGBA rgba = thr_colour_to_rgba (colour);
  graphene_rect_t rect = to_rect (box);

  gtk_snapshot_append_color (snapshot, &rgba, &rect);
}

void
thr_snapshot_fill_rounded (GtkSnapshot *snapshot, ThrBox box, float radius, ThrColour colour)
{
  GskRoundedRect rounded = to_rounded (box, radius);

  gtk_snapshot_push_rounded_clip (snapshot, &rounded);
  thr_snapshot_fill (snapshot, box, colour);
  gtk_snapshot_pop (snapshot);
}

void
thr_snapshot_outline (GtkSnapshot *snapshot, ThrBox box, float radius, float width, ThrColour colour)
{
  GskRoundedRect rounded = to_rounded (box, radius);
  GdkRGBA rgba = thr_colour_to_rgba (colour);

  gtk_snapshot_append_border (snapshot, &rounded, (float[4]){ width, width, width, width },
                              (GdkRGBA[4]){ rgba, rgba, rgba, rgba });
}

void
thr_snapshot_layout (GtkSnapshot *snapshot, PangoLayout *layout, double x, double y, ThrColour colour)
{
  GdkRGBA rgba = thr_colour_to_rgba (colour);

  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT (round (x), round (y)));
  gtk_snapshot_append_layout (snapshot, layout, &rgba);
  gtk_snapshot_restore (snapshot);
}

void
thr_snapshot_push_clip (GtkSnapshot *snapshot, ThrBox box)
{
  graphene_rect_t rect = to_rect (box);

  gtk_snapshot_push_clip (snapshot, &rect);
}

cairo_t *
thr_snapshot_begin_cairo (GtkSnapshot *snapshot, ThrBox box, ThrColour colour)
{
  graphene_rect_t rect = to_rect (box);
  GdkRGBA rgba = thr_colour_to_rgba (colour);
  cairo_t *cr = gtk_snapshot_append_cairo (snapshot, &rect);

  gdk_cairo_set_source_rgba (cr, &rgba);
  cairo_set_line_cap (cr, CAIRO_LINE_CAP_ROUND);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
  return cr;
}

void
thr_snapshot_free_to_cairo (GtkSnapshot *snapshot, cairo_t *cr)
{
  GskRenderNode *node = gtk_snapshot_free_to_node (snapshot);

  if (node == NULL)
    return;
  gsk_render_node_draw (node, cr);
  gsk_render_node_unref (node);
}
