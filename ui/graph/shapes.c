/* Small shapes as render nodes. */

#include "ui/graph/shapes.h"

#include <math.h>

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
