/* The tables of colours, and those that follow from a name. */

#include "ui/graph/palette.h"

#include "ui/task-colour.h"

#include <adwaita.h>

/* What stays the same with high contrast. */
#define LIGHT_FILLS                                                                                          \
  .background = 0xffffffff, .group = 0xfff5f4f3, .on_accent = 0xffffffff, .filtered = 0xffefefef,            \
  .lost = 0xfffdeceb, .running = 0xff8be8a4, .runnable = 0xfff7e07a, .preempted = 0xffffbb72,                \
  .sleeping = 0xffc9cbd1, .blocked = 0xfff2938f, .irq = 0xffc01c28, .softirq = 0xff8a46b0,                   \
  .counter_fill = 0xffd5e5fa, .flag = 0xff1c71d8, .bookmark = 0xff9141ac

#define DARK_FILLS                                                                                           \
  .dark = TRUE, .background = 0xff1e1e1e, .group = 0xff2b2b2b, .on_accent = 0xff101820,                      \
  .filtered = 0xff2c2c2d, .lost = 0xff3a2223, .running = 0xff72cc8b, .runnable = 0xffdcc665,                 \
  .preempted = 0xffe6a35e, .sleeping = 0xff55575d, .blocked = 0xffde817d, .irq = 0xffd8424c,                 \
  .softirq = 0xff9c5cc4, .counter_fill = 0xff283c56, .flag = 0xff78aeed, .bookmark = 0xff9141ac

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
  .filtered_hatch = 0xffbcbcbf,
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
  .filtered_hatch = 0xff77777b,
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
  .filtered_hatch = 0xff5c5c60,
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
  .filtered_hatch = 0xff98989c,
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
  g_signal_connect_object (adw_style_manager_get_default (), "notify", G_CALLBACK (gtk_widget_queue_draw),
                           widget, G_CONNECT_SWAPPED);
}

static ThrColour
from_rgba (const GdkRGBA *rgba)
{
  return 0xff000000 | (guint32) (rgba->red * 255 + 0.5f) << 16 | (guint32) (rgba->green * 255 + 0.5f) << 8
         | (guint32) (rgba->blue * 255 + 0.5f);
}

ThrColour
thr_palette_get_task_colour (const ThrPalette *self, const ThrTask *task)
{
  GdkRGBA rgba;

  thr_task_get_colour (task, self->dark, &rgba);
  return from_rgba (&rgba);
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
