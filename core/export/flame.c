/* Draws a flame graph in SVG. */

#include "core/export/flame.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/base/output-file.h"

#include <glib/gi18n.h>
#include <math.h>

/* Writes lines in sorted order as it walks the tree, so that it never holds them all. */

/* Each node has two: its own line, and all the lines that go on from it. They need not be
 * neighbours, since "main 4" < "main.cold 6" < "main;walk 7". */
typedef struct
{
  ThrNodeId node;
  gboolean is_line;
  gsize prefix_length; /* of the frames before it */
} Step;

typedef struct
{
  const ThrCallTree *tree;
  GArray *steps; /* still to take; the next is last */
  GString *keys[2];
} Walk;

static ThrFrameId
intern_spelling (ThrCallTree *spelt, const ThrCallFrame *frame, GString *scratch)
{
  g_string_truncate (scratch, 0);
  thr_string_append_printable (scratch, frame->name);
  g_strdelimit (scratch->str, ";", ':');
  if (frame->kind == THR_FRAME_TASK)
    g_strdelimit (scratch->str, " ", '_');
  if (scratch->len == 0)
    g_string_assign (scratch, "[unknown]");
  return thr_call_tree_intern (spelt, thr_text_from_buffer (scratch), THR_FRAME_USER);
}

/* The same stacks with their names as they are written, in which those that read the same are one. */
static ThrCallTree *
respell (const ThrCallTree *tree, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrCallTree) spelt = thr_call_tree_new (FALSE);
  g_autofree ThrFrameId *frames = NULL;
  g_autofree ThrNodeId *nodes = NULL;
  g_autoptr (GString) scratch = g_string_new (NULL);

  if (!thr_memory_check (
          (guint64) tree->frames->len * sizeof *frames + (guint64) tree->n_nodes * sizeof *nodes, error))
    return NULL;

  frames = g_new (ThrFrameId, tree->frames->len);
  nodes = g_new0 (ThrNodeId, tree->n_nodes);
  for (ThrFrameId id = 0; id < tree->frames->len; id++)
    frames[id] = intern_spelling (spelt, &g_array_index (tree->frames, ThrCallFrame, id), scratch);

  for (ThrNodeId id = THR_NODE_ROOT + 1; id < tree->n_nodes; id++)
    {
      nodes[id] = thr_call_tree_descend (spelt, nodes[tree->nodes[id].parent], frames[tree->nodes[id].frame]);
      thr_call_tree_add_weight (spelt, nodes[id], tree->weights[id].self);
    }
  return thr_call_tree_finish (spelt, cancellable, error) ? g_steal_pointer (&spelt) : NULL;
}

static void
append_step (const ThrCallTree *tree, const Step *step, GString *string)
{
  thr_string_append (string, thr_call_tree_get_frame (tree, step->node)->name);
  thr_string_append (string, step->is_line ? THR_TEXT (" ") : THR_TEXT (";"));
  if (step->is_line)
    thr_weight_append (tree->weights[step->node].self, string);
}

static int
compare_last_first (gconstpointer a, gconstpointer b, gpointer data)
{
  const Walk *self = data;

  append_step (self->tree, a, g_string_truncate (self->keys[0], 0));
  append_step (self->tree, b, g_string_truncate (self->keys[1], 0));
  return strcmp (self->keys[1]->str, self->keys[0]->str);
}

static void
push_children (Walk *self, ThrNodeId parent, gsize prefix_length)
{
  const ThrCallTree *tree = self->tree;
  guint start = self->steps->len;

  for (ThrNodeId child = tree->nodes[parent].first_child; child != THR_NODE_NONE;
       child = tree->nodes[child].next_sibling)
    {
      if (!thr_weight_is_zero (tree->weights[child].self))
        g_array_append_vals (self->steps, &(Step){ child, TRUE, prefix_length }, 1);
      if (tree->nodes[child].first_child != THR_NODE_NONE)
        g_array_append_vals (self->steps, &(Step){ child, FALSE, prefix_length }, 1);
    }

  if (self->steps->len - start > 1)
    thr_sort_stable (&g_array_index (self->steps, Step, start), self->steps->len - start, sizeof (Step),
                     compare_last_first, self);
}

static gboolean
write_lines (Walk *self, GOutputStream *stream, GCancellable *cancellable, GError **error)
{
  g_autoptr (GString) line = g_string_new (NULL);
  g_autoptr (GString) output = g_string_new (NULL);

  push_children (self, THR_NODE_ROOT, 0);
  while (self->steps->len > 0)
    {
      Step step = g_array_index (self->steps, Step, self->steps->len - 1);

      g_array_set_size (self->steps, self->steps->len - 1);
      append_step (self->tree, &step, g_string_truncate (line, step.prefix_length));
      if (step.is_line)
        thr_string_append (output, thr_text_from_buffer (g_string_append_c (line, '\n')));
      else
        push_children (self, step.node, line->len);

      if ((output->len >= THR_OUTPUT_BLOCK_SIZE || self->steps->len == 0)
          && !thr_string_write_out (output, stream, cancellable, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
thr_folded_write (const ThrCallTree *tree, GOutputStream *stream, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrCallTree) spelt = respell (tree, cancellable, error);
  g_autoptr (GArray) steps = g_array_new (FALSE, FALSE, sizeof (Step));
  g_autoptr (GString) first_key = g_string_new (NULL);
  g_autoptr (GString) second_key = g_string_new (NULL);
  Walk self = { spelt, steps, { first_key, second_key } };

  return spelt != NULL && write_lines (&self, stream, cancellable, error);
}

#define MARGIN 10
#define HEADING_HEIGHT 54
#define ROW_HEIGHT 17
#define FRAME_HEIGHT (ROW_HEIGHT - 1)
#define BASELINE 11 /* so that an underscore clears the stripe */
#define TEXT_INSET 3
#define CHARACTER_WIDTH 6.7 /* of a monospace font of 11 pixels */
#define MIN_LABEL_CELLS 3
#define MIN_FRAME_WIDTH 0.3
#define FRAME_GAP 0.6
#define FLUSH_SIZE ((gsize) 256 << 10)

typedef struct
{
  const ThrFlameScene *scene;
  guint32 n_rows;
  GString *svg;                        /* that is yet to be written */
  GString *outlines[THR_N_FLAME_CUES]; /* for its frames: one path is far shorter than an element for each */
} Picture;

static const char style[] = "<style>\n"
                            "text { font: 11px monospace; fill: #1e1a22; pointer-events: none }\n"
                            "path { pointer-events: none }\n"
                            ".kernel { font-style: italic }\n"
                            ".match { font-weight: bold }\n"
                            ".page { fill: #ffffff }\n"
                            ".heading { font: bold 16px sans-serif; fill: #2e3436 }\n"
                            ".summary { font: 12px sans-serif; fill: #5e5c64 }\n"
                            "g:hover rect { stroke: #1e1a22 }\n"
                            "@media (prefers-color-scheme: dark) {\n"
                            "  .page { fill: #1e1e1e }\n"
                            "  .heading { fill: #ffffff }\n"
                            "  .summary { fill: #c0bfbc }\n"
                            "  g:hover rect { stroke: #ffffff }\n"
                            "}\n"
                            "</style>\n";

static const char hatch[] = "<pattern id=\"hatch\" width=\"6\" height=\"6\" patternUnits=\"userSpaceOnUse\">"
                            "<path d=\"M0 0h1L0 1zM6 0v1L1 6H0z\"/></pattern>\n";

/* @text is printable but for newlines, which leaves only two characters that XML forbids. */
static void
append_escaped (GString *svg, const char *text)
{
  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      gunichar character = g_utf8_get_char (text);

      if (character == '<')
        g_string_append (svg, "&lt;");
      else if (character == '>')
        g_string_append (svg, "&gt;");
      else if (character == '&')
        g_string_append (svg, "&amp;");
      else if (character == 0xfffe || character == 0xffff)
        g_string_append (svg, THR_REPLACEMENT_CHARACTER);
      else
        g_string_append_unichar (svg, character);
    }
}

/* Not with printf(), whose decimal point follows the locale. */
static void
append_number (GString *svg, double number)
{
  guint64 hundredths = llround (number * 100);

  thr_string_append_unsigned (svg, hundredths / 100);
  thr_string_append_padded (g_string_append_c (svg, '.'), hundredths % 100, 2, '0');
}

static void
append_length (GString *svg, const char *name, double length)
{
  g_string_append_printf (svg, " %s=\"", name);
  append_number (svg, length);
  g_string_append_c (svg, '"');
}

static void
cut_to_cells (GString *label, guint n_cells)
{
  gsize fitting_length = 0;
  guint n_used = 0;

  for (const char *next = label->str; *next != '\0'; next = g_utf8_next_char (next))
    {
      if (n_used < n_cells)
        fitting_length = next - label->str;

      n_used += g_unichar_iswide (g_utf8_get_char (next)) ? 2 : 1;
      if (n_used > n_cells)
        {
          g_string_append (g_string_truncate (label, fitting_length), "…");
          return;
        }
    }
}

static void
append_label (GString *svg, const ThrFlameScene *scene, const ThrFlameBox *box, guint64 top)
{
  double n_cells = (box->width - 2 * TEXT_INSET) / CHARACTER_WIDTH;
  gboolean in_kernel = thr_flame_cues[THR_FLAME_CUE_KERNEL].applies (scene, box->node);
  gboolean is_match = thr_flame_is_match (scene, box->node);
  g_autoptr (GString) label = NULL;

  if (n_cells < MIN_LABEL_CELLS)
    return;

  label = g_string_new (NULL);
  thr_flame_append_label (scene, box->node, label);
  cut_to_cells (label, (guint) n_cells);

  g_string_append (svg, "<text");
  append_length (svg, "x", MARGIN + box->x + TEXT_INSET);
  g_string_append_printf (svg, " y=\"%" G_GUINT64_FORMAT "\"", top + BASELINE);
  if (in_kernel || is_match)
    g_string_append_printf (svg, " class=\"%s%s\"", in_kernel ? "kernel " : "", is_match ? "match" : "");
  g_string_append_c (svg, '>');
  append_escaped (svg, label->str);
  g_string_append (svg, "</text>");
}

static void
append_outline (GString *path, const ThrFlameCue *cue, double left, guint64 top, double width)
{
  int height = cue->shape == THR_FLAME_HATCH ? FRAME_HEIGHT : THR_FLAME_STRIPE_HEIGHT;

  if (cue->shape == THR_FLAME_BOTTOM_STRIPE)
    top += FRAME_HEIGHT - height;
  append_number (g_string_append_c (path, 'M'), left);
  g_string_append_printf (path, " %" G_GUINT64_FORMAT "v%dh", top, height);
  append_number (path, width);
  g_string_append_printf (path, "v-%d", height);
}

static void
append_frame (Picture *self, const ThrFlameBox *box)
{
  const ThrFlameScene *scene = self->scene;
  guint32 row = scene->is_icicle ? box->row : self->n_rows - 1 - box->row;
  guint64 top = HEADING_HEIGHT + (guint64) ROW_HEIGHT * row;
  double width = MAX (box->width - FRAME_GAP, box->width / 2);
  g_autofree char *description = thr_flame_describe (scene, box->node);
  GString *svg = self->svg;

  g_string_append (svg, "<g><title>");
  append_escaped (svg, description);
  g_string_append (svg, "</title><rect");
  append_length (svg, "x", MARGIN + box->x);
  append_length (svg, "width", width);
  g_string_append_printf (svg, " y=\"%" G_GUINT64_FORMAT "\" height=\"%d\" rx=\"2\" fill=\"#%06x\"/>", top,
                          FRAME_HEIGHT, thr_flame_get_colour (scene, box->node));
  append_label (svg, scene, box, top);
  g_string_append (svg, "</g>\n");

  for (guint i = 0; i < THR_N_FLAME_CUES; i++)
    if (thr_flame_cues[i].applies (scene, box->node))
      append_outline (self->outlines[i], &thr_flame_cues[i], MARGIN + box->x, top, width);
}

static void
append_cue (GString *svg, const ThrFlameCue *cue, const char *outline)
{
  if (cue->shape == THR_FLAME_HATCH)
    g_string_append (svg, "<path fill=\"url(#hatch)\"");
  else
    g_string_append_printf (svg, "<path fill=\"#%06x\"", cue->colour & 0xffffff);
  append_length (svg, "fill-opacity", (cue->colour >> 24) / 255.0);
  g_string_append_printf (svg, " d=\"%s\"/>\n", outline);
}

/* Writes the frames so far, their cues, and then @ending. */
static gboolean
flush (Picture *self, const char *ending, GOutputStream *stream, GCancellable *cancellable, GError **error)
{
  gboolean is_written;

  for (guint i = 0; i < THR_N_FLAME_CUES; i++)
    if (self->outlines[i]->len > 0)
      {
        append_cue (self->svg, &thr_flame_cues[i], self->outlines[i]->str);
        g_string_truncate (self->outlines[i], 0);
      }

  g_string_append (self->svg, ending);
  is_written = g_output_stream_write_all (stream, self->svg->str, self->svg->len, NULL, cancellable, error);
  g_string_truncate (self->svg, 0);
  return is_written;
}

static void
append_line (GString *svg, const char *class, int baseline, const char *text)
{
  g_string_append_printf (svg, "<text class=\"%s\" x=\"%d\" y=\"%d\">", class, MARGIN, baseline);
  append_escaped (svg, text);
  g_string_append (svg, "</text>\n");
}

static void
append_heading (GString *svg, const ThrFlameScene *scene, const char *title, guint width, guint32 n_rows)
{
  guint64 height = HEADING_HEIGHT + (guint64) ROW_HEIGHT * n_rows + MARGIN;
  g_autofree char *printable_title = thr_text_to_printable (thr_text_from_string (title));
  g_autofree char *total = thr_flame_format_weight (scene, scene->tree->weights[scene->focus].total);
  g_autoptr (GString) summary = g_string_new (NULL);

  g_string_printf (summary, _ ("Total: %s"), total);
  if (scene->matches != NULL)
    {
      g_autofree char *matched = thr_flame_format_weight (scene, scene->matches->weight);

      g_string_append_printf (g_string_append (summary, " · "), _ ("Matched: %s"), matched);
    }
  if (scene->tree->baseline != NULL)
    g_string_append_printf (summary, " · %s", _ ("Red has grown, hatched blue has shrunk"));

  g_string_append_printf (svg,
                          "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                          "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%u\" height=\"%" G_GUINT64_FORMAT
                          "\" viewBox=\"0 0 %u %" G_GUINT64_FORMAT "\">\n%s"
                          "<rect class=\"page\" width=\"100%%\" height=\"100%%\"/>\n",
                          width, height, width, height, style);
  if (scene->tree->baseline != NULL)
    g_string_append (svg, hatch);
  append_line (svg, "heading", 24, printable_title);
  append_line (svg, "summary", 43, summary->str);
}

gboolean
thr_flame_svg_write (const ThrFlameScene *scene,
                     const char *title,
                     guint width,
                     GOutputStream *stream,
                     GCancellable *cancellable,
                     GError **error)
{
  g_autoptr (ThrFlameLayout) layout =
      thr_flame_layout_new (scene, MAX ((double) width - 2 * MARGIN, 1), MIN_FRAME_WIDTH);
  Picture self = { scene, layout->n_rows, g_string_new (NULL) };
  gboolean is_written = TRUE;

  for (guint i = 0; i < THR_N_FLAME_CUES; i++)
    self.outlines[i] = g_string_new (NULL);

  append_heading (self.svg, scene, title, width, layout->n_rows);
  for (guint i = 0; is_written && i < layout->boxes->len; i++)
    {
      append_frame (&self, &g_array_index (layout->boxes, ThrFlameBox, i));
      if (self.svg->len >= FLUSH_SIZE)
        is_written = flush (&self, "", stream, cancellable, error);
    }
  is_written = is_written && flush (&self, "</svg>\n", stream, cancellable, error);

  for (guint i = 0; i < THR_N_FLAME_CUES; i++)
    g_string_free (self.outlines[i], TRUE);
  g_string_free (self.svg, TRUE);
  return is_written;
}
