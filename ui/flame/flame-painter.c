/* Paints the rows that are on screen into one picture, and the pointer's card above that. */

#include "ui/flame/flame-view-private.h"
#include "ui/graph/card.h"
#include "ui/graph/shapes.h"

#include <glib/gi18n.h>

#define RADIUS 2.5
#define MIN_ROUNDED_WIDTH 12
#define MIN_LABEL_WIDTH 26
#define TEXT_INSET 4
#define OPAQUE 0xff000000
#define DARK_STYLE_SHADE 0x26000000
#define CALLER_VEIL_ALPHA 0x60

static void
paint_label (ThrFlameView *self, ThrCanvas *canvas, ThrBox place, ThrNodeId node)
{
  g_autoptr (GString) label = g_string_new (NULL);

  thr_flame_append_label (&self->scene, node, label);
  thr_canvas_text (canvas,
                   (ThrBox){ place.x + TEXT_INSET, place.y, place.width - 2 * TEXT_INSET, place.height },
                   label->str, THR_TEXT_SMALL | (thr_flame_is_match (&self->scene, node) ? THR_TEXT_BOLD : 0),
                   OPAQUE | THR_FLAME_TEXT_COLOUR);
}

static void
paint_cue (ThrCanvas *canvas, ThrBox place, const ThrFlameCue *cue)
{
  if (cue->shape == THR_FLAME_HATCH)
    {
      thr_canvas_hatch (canvas, place, THR_HATCH_RISING, cue->colour);
      return;
    }

  if (cue->shape == THR_FLAME_BOTTOM_STRIPE)
    place.y += place.height - THR_FLAME_STRIPE_HEIGHT;
  place.height = THR_FLAME_STRIPE_HEIGHT;
  thr_canvas_fill (canvas, place, cue->colour);
}

static void
paint_frame (ThrFlameView *self, ThrCanvas *canvas, const ThrPalette *palette, const ThrFlameBox *box)
{
  ThrBox place = thr_flame_view_place (self, box);
  ThrColour colour = OPAQUE | thr_flame_get_colour (&self->scene, box->node);

  if (palette->dark)
    colour = thr_colour_over (DARK_STYLE_SHADE, colour);

  /* The callers of the frame that was zoomed to are wider than they look. Their ids are lower. */
  if (box->node < self->scene.focus)
    colour = thr_colour_over (thr_colour_with_alpha (0xffffff, CALLER_VEIL_ALPHA), colour);

  if (place.width >= MIN_ROUNDED_WIDTH)
    thr_canvas_fill_rounded (canvas, place, RADIUS, colour);
  else
    thr_canvas_fill (canvas, place, colour);

  for (guint i = 0; i < THR_N_FLAME_CUES; i++)
    if (thr_flame_cues[i].applies (&self->scene, box->node))
      paint_cue (canvas, place, &thr_flame_cues[i]);
  if (place.width >= MIN_LABEL_WIDTH)
    paint_label (self, canvas, place, box->node);
}

/* As positions in the layout's boxes. */
static void
find_boxes_on_screen (ThrFlameView *self, guint *first, guint *end)
{
  double height = gtk_widget_get_height (GTK_WIDGET (self));

  *first = thr_flame_layout_seek (
      self->layout, (guint32) (MAX (self->scroll - THR_FLAME_MARGIN, 0) / THR_FLAME_ROW_HEIGHT), -1);
  *end = thr_flame_layout_seek (self->layout, (guint32) ((self->scroll + height) / THR_FLAME_ROW_HEIGHT) + 1,
                                -1);
}

static GdkTexture *
paint_picture (ThrFlameView *self, const ThrPalette *palette, guint first, guint end)
{
  GtkWidget *widget = GTK_WIDGET (self);
  g_autoptr (ThrCanvas) canvas = thr_canvas_new_image (
      gtk_widget_get_pango_context (widget), gtk_widget_get_width (widget), gtk_widget_get_height (widget),
      gtk_widget_get_scale_factor (widget), palette->background);

  for (guint i = first; i < end; i++)
    paint_frame (self, canvas, palette, &g_array_index (self->layout->boxes, ThrFlameBox, i));
  return thr_canvas_to_texture (canvas);
}

static gboolean
is_selected (ThrFlameView *self, ThrNodeId node)
{
  if (self->selected_node == THR_NODE_NONE)
    return self->scene.tree->nodes[node].frame == self->selected_frame;
  return node == self->selected_node
         && (node != THR_NODE_ROOT || gtk_widget_has_visible_focus (GTK_WIDGET (self)));
}

static void
outline (ThrFlameView *self, GtkSnapshot *snapshot, const ThrFlameBox *box, float width, ThrColour colour)
{
  ThrBox place = thr_flame_view_place (self, box);

  thr_snapshot_outline (snapshot, (ThrBox){ place.x - 1, place.y - 1, place.width + 2, place.height + 2 },
                        RADIUS + 1, width, colour);
}

static void
draw_card (ThrFlameView *self, GtkSnapshot *snapshot, ThrNodeId node)
{
  const ThrFlameScene *scene = &self->scene;
  g_autoptr (ThrHit) hit = thr_hit_new (NULL, THR_UNIT_NANOSECONDS);
  GString *name = g_string_new (NULL);

  thr_flame_append_name (scene, node, name);
  hit->title = g_string_free (name, FALSE);
  hit->subtitle = g_strdup (thr_flame_describe_kind (scene, node));
  thr_hit_add_fact (hit, _ ("Total"), thr_flame_format_weight (scene, scene->tree->weights[node].total));
  /* Translators: the weight of a frame without what it calls. */
  thr_hit_add_fact (hit, _ ("Self"),
                    thr_flame_format_weight (scene, thr_flame_get_self_weight (scene, node)));
  if (scene->tree->baseline != NULL)
    thr_hit_add_fact (hit, _ ("Change"), thr_flame_format_change (scene, node));
  thr_card_draw (GTK_WIDGET (self), snapshot, NULL, hit, self->pointer_x, self->pointer_y);
}

void
thr_flame_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  ThrFlameView *self = THR_FLAME_VIEW (widget);
  const ThrPalette *palette = thr_palette_get ();
  gboolean has_focus = gtk_widget_has_visible_focus (widget);
  const ThrFlameBox *hovered;
  guint first, end;

  if (self->layout == NULL || gtk_widget_get_height (widget) <= 0)
    return;

  find_boxes_on_screen (self, &first, &end);
  if (self->picture == NULL || self->picture_palette != palette)
    {
      g_clear_object (&self->picture);
      self->picture = paint_picture (self, palette, first, end);
      self->picture_palette = palette;
    }
  gtk_snapshot_append_texture (
      snapshot, self->picture,
      &GRAPHENE_RECT_INIT (0, 0, gtk_widget_get_width (widget), gtk_widget_get_height (widget)));

  for (guint i = first; i < end; i++)
    {
      const ThrFlameBox *box = &g_array_index (self->layout->boxes, ThrFlameBox, i);

      if (is_selected (self, box->node))
        outline (self, snapshot, box, has_focus ? 3 : 2, has_focus ? palette->accent : palette->text);
    }

  hovered = self->has_pointer ? thr_flame_view_pick (self, self->pointer_x, self->pointer_y) : NULL;
  if (hovered != NULL)
    {
      outline (self, snapshot, hovered, 1, palette->text);
      draw_card (self, snapshot, hovered->node);
    }
}
