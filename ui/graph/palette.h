/* The graph's colours, in the light and the dark style, each with or without high contrast. */

#pragma once

#include "core/model/trace.h"

#include <gtk/gtk.h>

typedef guint32 ThrColour; /* 0xAARRGGBB, not premultiplied */

#define THR_COLOUR_WHITE 0xffffffff

typedef struct
{
  gboolean dark;
  ThrColour background, group, grid, separator;
  ThrColour text, dim_text, bar_text;
  ThrColour accent, on_accent, focus, card;
  ThrColour bar_edge; /* laid over the rim of a bar; 0 for none */
  ThrColour tick, idle, filtered, filtered_hatch, lost, lost_hatch;
  ThrColour running, runnable, preempted, sleeping, blocked;
  ThrColour irq, softirq, counter, counter_fill, flag, match, bookmark;
} ThrPalette;

/* For the application's present style. */
const ThrPalette *thr_palette_get (void);

/* Redraws @widget whenever that changes. */
void thr_palette_follow (GtkWidget *widget);

ThrColour thr_palette_get_task_colour (const ThrPalette *self, const ThrTask *task);

/* A pastel that depends only on @name, and on which `bar_text` is readable. */
ThrColour thr_palette_get_name_colour (const ThrPalette *self, const char *name);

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
