/* The card beside the pointer that says what is under it. */

#include "ui/graph/card.h"

#include "ui/graph/canvas.h"
#include "ui/widgets/short-text.h"

#include <glib/gi18n.h>

#define MAX_FACTS 3
#define MAX_LINE_BYTES 240
#define MAX_TEXT_WIDTH 460
#define PADDING 9
#define DISTANCE 16
#define DIM_ALPHA 0xb000

static void
add_attribute (PangoAttrList *attributes, PangoAttribute *attribute, guint start, guint end)
{
  attribute->start_index = start;
  attribute->end_index = end;
  pango_attr_list_insert (attributes, attribute);
}

static void
add_line (GString *text, PangoAttrList *attributes, const char *label, const char *value)
{
  guint start = text->len;

  g_string_append_printf (text, "\n%s", label);
  add_attribute (attributes, pango_attr_foreground_alpha_new (DIM_ALPHA), start, text->len);
  if (value != NULL)
    g_string_append_printf (text, "  %s", value);
  thr_string_shorten (text, start + MAX_LINE_BYTES);
}

/* A bar's times and bounding events are left to the details pane. */
static gboolean
is_worth_a_line (const ThrHit *hit, const ThrHitFact *fact)
{
  return !thr_hit_has_bar (hit)
         || (fact->time == THR_TIME_NONE
             && (fact->entry == THR_ENTRY_NONE || fact->entry == hit->wake_entry));
}

static PangoLayout *
lay_out (GtkWidget *widget, const ThrTrace *trace, const ThrHit *hit)
{
  PangoLayout *layout = thr_text_layout_new (gtk_widget_get_pango_context (widget), "", THR_TEXT_NORMAL);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_copy (pango_layout_get_attributes (layout));
  g_autoptr (GString) text = g_string_new (hit->title);
  guint n_facts = 0;

  thr_string_shorten (text, MAX_LINE_BYTES);
  add_attribute (attributes, pango_attr_weight_new (PANGO_WEIGHT_BOLD), 0, text->len);
  if (hit->subtitle != NULL)
    add_line (text, attributes, hit->subtitle, NULL);

  for (guint i = 0; i < hit->facts->len && (n_facts < MAX_FACTS || hit->is_summary); i++)
    {
      const ThrHitFact *fact = &g_array_index (hit->facts, ThrHitFact, i);

      if (!is_worth_a_line (hit, fact))
        continue;
      add_line (text, attributes, fact->label, fact->value);
      n_facts++;
    }

  if (hit->nearby_entry != THR_ENTRY_NONE)
    {
      g_autofree char *event =
          thr_event_type_format_name (thr_trace_get_entry_type (trace, hit->nearby_entry));

      add_line (text, attributes, _ ("Event"), event);
    }

  pango_layout_set_text (layout, text->str, -1);
  pango_layout_set_attributes (layout, attributes);
  pango_layout_set_width (layout, MAX_TEXT_WIDTH * PANGO_SCALE);
  return layout;
}

void
thr_card_draw (GtkWidget *widget,
               GtkSnapshot *snapshot,
               const ThrTrace *trace,
               const ThrHit *hit,
               double x,
               double y)
{
  g_autoptr (PangoLayout) layout = lay_out (widget, trace, hit);
  int width, height;
  ThrBox box;

  pango_layout_get_pixel_size (layout, &width, &height);
  box = (ThrBox){ (int) x + DISTANCE, (int) y + DISTANCE, width + 2 * PADDING, height + 2 * PADDING - 4 };
  if (box.x + box.width > gtk_widget_get_width (widget) - PADDING)
    box.x = MAX ((int) x - DISTANCE - box.width, 0);
  if (box.y + box.height > gtk_widget_get_height (widget))
    box.y = MAX ((int) y - DISTANCE - box.height, 0);

  thr_snapshot_fill_rounded (snapshot, box, 7, thr_palette_get ()->card);
  thr_snapshot_layout (snapshot, layout, box.x + PADDING, box.y + PADDING - 2, THR_COLOUR_WHITE);
}
