/* Counts the ticks of all lanes at once, and draws them lane by lane. */

#include "ui/graph/lanes/tick-rows.h"

#include "ui/graph/lanes/band.h"

#include <glib/gi18n.h>
#include <math.h>

#define MIN_STRENGTH 0.2
#define MIN_SPACING 6 /* pixels for each tick of a lane, for them to have colours */
#define MIN_NAME_ROOM 40
#define NAME_PADDING 3
#define MATCH_SIZE 7

struct _ThrTickRows
{
  const ThrFrame *frame;
  ThrTicks *ticks;   /* a column after another, for a lane after another */
  ThrTicks *matches; /* likewise, or NULL */
  gboolean is_exact;
  float most;
};

static ThrTickRows *
tick_rows_new (const ThrFrame *frame, guint n_rows)
{
  gsize n_columns = (gsize) n_rows * frame->grid->width;

  return g_memdup2 (&(ThrTickRows){ frame, g_new0 (ThrTicks, n_columns),
                                    frame->matches != NULL ? g_new0 (ThrTicks, n_columns) : NULL, TRUE },
                    sizeof (ThrTickRows));
}

static ThrTickRows *
find_most (ThrTickRows *self, guint n_rows)
{
  for (gsize i = 0; i < (gsize) n_rows * self->frame->grid->width; i++)
    self->most = MAX (self->most, self->ticks[i].count);
  return self;
}

ThrTickRows *
thr_tick_rows_new (const ThrFrame *frame, ThrRuleKind kind, const ThrLaneRow *rows, guint n_rows)
{
  const ThrVisibility *visibility = frame->visibility;
  const ThrPixelGrid *grid = frame->grid;
  ThrTickRows *self = tick_rows_new (frame, n_rows);
  g_autofree guint32 *ids = g_new (guint32, n_rows);

  for (guint i = 0; i < n_rows; i++)
    ids[i] = kind == THR_RULE_CPU ? (guint32) rows[i].lane->cpu : rows[i].lane->task;

  /* No index leads from a thread to its entries, and an estimate could show none where there are some. */
  if (kind == THR_RULE_CPU)
    self->is_exact = thr_ticks_count_on_cpus (visibility, grid, ids, n_rows, self->ticks);
  else if (thr_ticks_can_be_counted (visibility->ticked, grid))
    thr_ticks_count (visibility->trace, visibility->ticked, grid, kind, ids, n_rows, self->ticks);
  if (self->matches != NULL)
    thr_ticks_count (visibility->trace, frame->matches, grid, kind, ids, n_rows, self->matches);
  return find_most (self, n_rows);
}

ThrTickRows *
thr_tick_rows_new_for_entries (const ThrFrame *frame, const ThrBitmap *ticked)
{
  ThrTickRows *self = tick_rows_new (frame, 1);

  thr_ticks_count_all (ticked, frame->grid, self->ticks);
  for (guint x = 0; x < frame->grid->width && self->matches != NULL; x++)
    self->matches[x].count = (float) thr_ticks_have_any (ticked, frame->matches, frame->grid, x);
  return find_most (self, 1);
}

void
thr_tick_rows_free (ThrTickRows *self)
{
  g_free (self->ticks);
  g_free (self->matches);
  g_free (self);
}

guint8
thr_tick_rows_get_strength (const ThrTickRows *self, guint index, guint x)
{
  float count = self->ticks[(gsize) index * self->frame->grid->width + x].count;

  return count > 0 ? (guint8) (0xff * (MIN_STRENGTH + (1 - MIN_STRENGTH) * sqrtf (count / self->most))) : 0;
}

static gboolean
is_sparse (const ThrTickRows *self, const ThrTicks *ticks)
{
  double count = 0;

  for (guint x = 0; x < self->frame->grid->width; x++)
    count += ticks[x].count;
  return self->is_exact && count * MIN_SPACING <= self->frame->axis.width;
}

static void
draw_name (const ThrFrame *frame, const ThrTicks *ticks, guint x, ThrBox band, const guint8 *ground)
{
  const ThrEventType *type = thr_trace_get_entry_type (frame->visibility->trace, ticks[x].entry);
  guint end = x + 1;
  ThrBox room;

  while (end < frame->grid->width && ticks[end].count == 0 && ground[end] == ground[x + 1])
    end++;
  room = thr_frame_get_columns (frame, band, x, end);

  /* A switch is named by the bars that it parts. */
  if (type->role == THR_ROLE_SWITCH || room.width < MIN_NAME_ROOM || ground[x + 1] == THR_GROUND_TAKEN
      || thr_canvas_measure_text (frame->canvas, type->name, THR_TEXT_SMALL) + 2 * NAME_PADDING > room.width)
    return;

  thr_canvas_fill (frame->canvas, (ThrBox){ room.x, band.y - 1, 1, band.height / 2 },
                   thr_palette_get_type_colour (frame->palette, type));
  room.x += NAME_PADDING;
  thr_canvas_text (frame->canvas, room, type->name, THR_TEXT_SMALL,
                   ground[x + 1] == THR_GROUND_BAR ? thr_colour_with_alpha (frame->palette->bar_text, 0xb0)
                                                   : frame->palette->dim_text);
}

static void
draw_match (const ThrFrame *frame, ThrBox box)
{
  for (int row = 0; row < MATCH_SIZE; row++)
    {
      int reach = (MATCH_SIZE - row) / 2;
      double left = MAX (box.x - reach, frame->axis.left);

      thr_canvas_fill (frame->canvas, (ThrBox){ left, box.y + row, box.x + reach + 1 - left, 1 },
                       frame->palette->match);
    }
}

void
thr_tick_rows_draw (const ThrTickRows *self, guint index, ThrBox box, ThrBox band, const guint8 *ground)
{
  const ThrFrame *frame = self->frame;
  gsize width = frame->grid->width;
  const ThrTicks *ticks = self->ticks + index * width;
  gboolean has_colours = is_sparse (self, ticks);

  for (guint x = 0; x < width; x++)
    {
      ThrBox place = thr_frame_get_columns (frame, box, x, x + 1);

      if (ticks[x].count == 0)
        continue;
      if (!has_colours)
        {
          thr_canvas_fill (
              frame->canvas, place,
              thr_colour_with_alpha (frame->palette->tick, thr_tick_rows_get_strength (self, index, x)));
          continue;
        }
      place.width = 2;
      thr_canvas_fill (
          frame->canvas, place,
          thr_palette_get_type_colour (frame->palette,
                                       thr_trace_get_entry_type (frame->visibility->trace, ticks[x].entry)));
      if (ground != NULL && ticks[x].count == 1 && x + 1 < width)
        draw_name (frame, ticks, x, band, ground);
    }

  for (guint x = 0; x < width && self->matches != NULL; x++)
    if (self->matches[index * width + x].count > 0)
      draw_match (frame, thr_frame_get_columns (frame, box, x, x + 1));
}

void
thr_ticks_sum_up (const ThrProbe *probe, ThrRuleKind kind, guint32 id, ThrHit *hit)
{
  ThrTicks ticks;

  if (thr_ticks_count (probe->visibility->trace, probe->visibility->ticked, probe->column, kind, &id, 1,
                       &ticks))
    thr_hit_add_fact (hit, _ ("Events"), g_strdup_printf ("%'.0f", ticks.count));
}
