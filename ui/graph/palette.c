/* The graph's colours, in the light and the dark style. */

#include "ui/graph/palette.h"

#include "ui/task-colour.h"

#include <adwaita.h>

static const ThrPalette light = {
  .background = 0xffffffff,
  .group = 0xfff5f4f3,
  .grid = 0xfff0f0f0,
  .separator = 0xffe4e4e4,
  .text = 0xff2e3033,
  .dim_text = 0xff717276,
  .bar_text = 0xff23232a,
  .accent = 0xff1c71d8,
  .on_accent = 0xffffffff,
  .card = 0xf5303036,
  .tick = 0xff77767b,
  .idle = 0xffd2d2d4,
  .filtered = 0xffefefef,
  .filtered_hatch = 0xffbcbcbf,
  .lost = 0xfffdeceb,
  .lost_hatch = 0xffec9a9a,
  .running = 0xff8be8a4,
  .runnable = 0xfff7e07a,
  .preempted = 0xffffbb72,
  .sleeping = 0xffc9cbd1,
  .blocked = 0xfff2938f,
  .irq = 0xffc01c28,
  .softirq = 0xff8a46b0,
  .counter = 0xff3584e4,
  .counter_fill = 0xffd5e5fa,
  .flag = 0xff1c71d8,
  .match = 0xffdb8a00,
};

static const ThrPalette dark = {
  .dark = TRUE,
  .background = 0xff1e1e1e,
  .group = 0xff2b2b2b,
  .grid = 0xff2a2a2a,
  .separator = 0xff363636,
  .text = 0xffececec,
  .dim_text = 0xffa2a2a5,
  .bar_text = 0xff17171b,
  .accent = 0xff62a0ea,
  .on_accent = 0xff101820,
  .card = 0xf8434349,
  .tick = 0xff9a999e,
  .idle = 0xff48484b,
  .filtered = 0xff2c2c2d,
  .filtered_hatch = 0xff5c5c60,
  .lost = 0xff3a2223,
  .lost_hatch = 0xff96474a,
  .running = 0xff72cc8b,
  .runnable = 0xffdcc665,
  .preempted = 0xffe6a35e,
  .sleeping = 0xff55575d,
  .blocked = 0xffde817d,
  .irq = 0xffd8424c,
  .softirq = 0xff9c5cc4,
  .counter = 0xff78aeed,
  .counter_fill = 0xff283c56,
  .flag = 0xff78aeed,
  .match = 0xfff6d32d,
};

const ThrPalette *
thr_palette_get (void)
{
  return adw_style_manager_get_dark (adw_style_manager_get_default ()) ? &dark : &light;
}

void
thr_palette_follow (GtkWidget *widget)
{
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark",
                           G_CALLBACK (gtk_widget_queue_draw), widget, G_CONNECT_SWAPPED);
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
