/* Sorts a band's columns into bars and shares, and draws both. */

#include "ui/graph/lanes/band.h"

#include <glib/gi18n.h>
#include <math.h>

/* Something short with nothing else within this many pixels gets a mark of this height. */
#define LONE_REACH 4
#define LONE_HEIGHT 4

/* Elsewhere, the faintest that some use is drawn: in pixels of height, and in strength of colour. */
#define MIN_HEIGHT 0.5
#define MIN_STRENGTH 0.3

#define MIN_CROWD 4 /* intervals in a column, for it to be summed up */

static gboolean
is_outside_time_rules (const ThrFrame *frame, guint x)
{
  const ThrTime *times = frame->grid->times;

  return !(
      thr_filter_get_time_bits (frame->visibility->filter, MIN (times[x], times[x + 1] - 1), times[x + 1])
      & THR_VISIBLE_GRAPH);
}

ThrUsage *
thr_bands_measure (const ThrBand *bands, guint n_bands, const ThrFrame *frame)
{
  gsize width = frame->grid->width;
  ThrUsage *columns = g_new (ThrUsage, n_bands * width);
  g_autofree ThrIntervals *sequences = g_new (ThrIntervals, n_bands);

  for (guint i = 0; i < n_bands; i++)
    sequences[i] = bands[i].intervals;
  thr_usage_fill_all (sequences, n_bands, frame->grid->from, frame->grid->to, width, columns);

  for (guint x = 0; x < width && bands->class->obeys_time_rules; x++)
    if (is_outside_time_rules (frame, x))
      for (ThrUsage *column = columns + x; column < columns + n_bands * width; column += width)
        {
          column->share[THR_USE_HIDDEN] += column->share[THR_USE_BUSY];
          column->share[THR_USE_BUSY] = 0;
        }
  return columns;
}

static inline float
sum_shares (const ThrUsage *column)
{
  float sum = 0;

  for (guint use = 0; use < THR_N_USES; use++)
    sum += column->share[use];
  return sum;
}

/* The share of @column that is in the same use as all of @whole. */
static float
measure_likeness (const ThrUsage *column, const ThrUsage *whole)
{
  for (guint use = 0; use < THR_N_USES; use++)
    if (whole->share[use] > 0)
      return column->share[use];
  return 1 - sum_shares (column);
}

/* The interval whose bar has the column @x, or THR_INTERVAL_NONE. A column that holds nothing but the
 * ends of wider bars goes to the one that has more of it, which keeps their edges sharp. */
static guint32
find_bar (const ThrUsage *columns, guint x, guint width)
{
  const ThrUsage *column = &columns[x];
  gboolean ends_bar, starts_bar;

  if (column->is_whole)
    return column->last;
  ends_bar = x > 0 && columns[x - 1].is_whole && columns[x - 1].last == column->first;
  starts_bar = x + 1 < width && columns[x + 1].is_whole && columns[x + 1].first == column->last;
  if (column->first == column->last)
    return (ends_bar || starts_bar) && sum_shares (column) >= 0.5 ? column->last : THR_INTERVAL_NONE;
  if (!ends_bar || !starts_bar || column->last != column->first + 1)
    return THR_INTERVAL_NONE;
  return measure_likeness (column, &columns[x - 1]) > measure_likeness (column, &columns[x + 1])
             ? column->first
             : column->last;
}

static gboolean
is_lone (const ThrFrame *frame, const ThrUsage *columns, guint x)
{
  guint reach = LONE_REACH * frame->grid->width / frame->axis.width;

  for (guint i = x - MIN (x, reach); i <= x + reach && i < frame->grid->width; i++)
    if (i != x && sum_shares (&columns[i]) > 0)
      return FALSE;
  return TRUE;
}

static void
set_ground (guint8 *ground, guint first, guint end, ThrGround value)
{
  if (ground != NULL)
    memset (ground + first, (int) value, end - first);
}

static gboolean
is_hidden (const ThrUsage *column)
{
  return column->is_whole && column->share[THR_USE_HIDDEN] > 0;
}

static void
draw_bar (const ThrBand *self,
          const ThrFrame *frame,
          const ThrUsage *columns,
          guint32 index,
          ThrBar bar,
          guint8 *ground)
{
  g_autoptr (GString) label = thr_frame_has_room_for_label (frame, &bar) ? g_string_new (NULL) : NULL;
  gboolean is_overlay = self->labelled_box.height > 0;
  guint label_end;

  if (self->class->is_shaded && sum_shares (&columns[bar.first]) == 0)
    return;
  self->class->describe (self, frame, index, &bar, label);
  if (label != NULL && label->len > 0)
    bar.label = label->str;
  if (is_hidden (&columns[(bar.first + bar.end) / 2]))
    bar.fill = THR_FILL_HIDDEN;
  bar.is_followed = bar.end + 1 < frame->grid->width && columns[bar.end + 1].is_whole
                    && sum_shares (&columns[bar.end + 1]) > 0;
  label_end = thr_frame_draw_bar (frame, is_overlay && label != NULL ? self->labelled_box : self->box, &bar);

  if (is_overlay && label == NULL)
    return;
  set_ground (ground, bar.first, bar.end,
              is_overlay || bar.fill == THR_FILL_LOST ? THR_GROUND_TAKEN
              : bar.fill == THR_FILL_SOLID            ? THR_GROUND_BAR
                                                      : THR_GROUND_BLANK);
  set_ground (ground, bar.first, label_end, THR_GROUND_TAKEN);
}

/* From the bottom up. Each part's last pixel is as strong as it is full, which keeps the area true. */
static void
draw_stack (const ThrBand *self, const ThrFrame *frame, ThrBox box, const ThrUsage *column, double min_height)
{
  static const ThrUse order[] = { THR_USE_BUSY, THR_USE_WAITING, THR_USE_HIDDEN, THR_USE_BLOCKED };
  const ThrPalette *palette = frame->palette;
  ThrColour colours[THR_N_USES] = { [THR_USE_HIDDEN] = palette->hidden,
                                    [THR_USE_WAITING] = palette->runnable,
                                    [THR_USE_BLOCKED] = palette->blocked };
  double bottom = box.y + box.height, heights[G_N_ELEMENTS (order)], level = 0;

  if (column->share[THR_USE_BUSY] > 0)
    colours[THR_USE_BUSY] = self->class->get_colour (self, frame, column->holder);
  for (guint i = 0; i < G_N_ELEMENTS (order); i++)
    {
      double height = column->share[order[i]] * box.height;

      /* A task that is shown stays in sight among hidden ones. */
      if (height > 0 && level == 0)
        height =
            MAX (height, order[i] == THR_USE_BUSY && column->share[THR_USE_HIDDEN] > 0 ? MAX (min_height, 1)
                                                                                       : min_height);
      level += height;
      heights[i] = height > 0 ? MIN (level, box.height) : 0;
    }

  for (guint i = G_N_ELEMENTS (order); i-- > 0;)
    if (heights[i] > 0)
      {
        double whole = floor (heights[i]);

        thr_canvas_fill (frame->canvas, (ThrBox){ box.x, bottom - whole, box.width, whole },
                         colours[order[i]]);
        thr_canvas_fill (frame->canvas, (ThrBox){ box.x, bottom - whole - 1, box.width, 1 },
                         thr_colour_with_alpha (colours[order[i]], (guint8) (0xff * (heights[i] - whole))));
      }

  if (column->share[THR_USE_UNKNOWN] > 0)
    thr_canvas_fill (
        frame->canvas,
        (ThrBox){ box.x, box.y, box.width, MAX (column->share[THR_USE_UNKNOWN] * box.height, 2) },
        palette->lost_hatch);
}

static void
draw_share (const ThrBand *self, const ThrFrame *frame, const ThrUsage *columns, guint x)
{
  const ThrUsage *column = &columns[x];
  ThrBox box = thr_frame_get_columns (frame, self->box, x, x + 1);
  ThrBar bar = { x, x + 1 };
  double strength;

  if (!self->class->is_shaded)
    {
      thr_frame_draw_bar (frame, self->box, &(ThrBar){ x, x + 1, THR_FILL_QUIET, frame->palette->idle });
      if (sum_shares (column) > 0)
        draw_stack (self, frame, box, column, is_lone (frame, columns, x) ? LONE_HEIGHT : MIN_HEIGHT);
      return;
    }

  if (column->share[THR_USE_BUSY] == 0)
    return;
  if (column->first == column->last)
    self->class->describe (self, frame, column->first, &bar, NULL);
  strength = is_lone (frame, columns, x)
                 ? 1
                 : MIN_STRENGTH + (1 - MIN_STRENGTH) * MIN (column->share[THR_USE_BUSY], 1);
  if (bar.fill == THR_FILL_INSTANT)
    thr_frame_draw_bar (frame, self->box, &bar);
  else
    thr_canvas_fill (frame->canvas, box,
                     thr_colour_with_alpha (self->class->get_colour (self, frame, column->holder),
                                            (guint8) (0xff * strength)));
}

void
thr_band_draw (const ThrBand *self, const ThrFrame *frame, const ThrUsage *columns, guint8 *ground)
{
  guint width = frame->grid->width;

  for (guint first = 0, end = 1; first < width; first = end++)
    {
      guint32 index = find_bar (columns, first, width);

      if (index != THR_INTERVAL_NONE)
        {
          /* A time rule may hide a part of a bar. */
          while (end < width && find_bar (columns, end, width) == index
                 && !(columns[end].is_whole && columns[end - 1].is_whole
                      && is_hidden (&columns[end]) != is_hidden (&columns[end - 1])))
            end++;
          draw_bar (self, frame, columns, index, (ThrBar){ first, end }, ground);
        }
      else if (columns[first].first != THR_INTERVAL_NONE)
        draw_share (self, frame, columns, first);
    }
}

static void
add_share (ThrHit *hit, const char *label, double share)
{
  if (share > 0)
    thr_hit_add_fact (hit, label, thr_share_format (share));
}

static void
sum_up (const ThrBand *self, const ThrUsageSummary *summary, ThrHit *hit)
{
  const ThrUsage *usage = &summary->usage;

  thr_hit_add_fact (hit, _ (self->class->busy_label),
                    thr_share_format (usage->share[THR_USE_BUSY] + usage->share[THR_USE_HIDDEN]));
  for (const ThrLeader *leader = summary->leaders;
       leader < summary->leaders + THR_N_LEADERS && leader->amount > 0; leader++)
    {
      g_autofree char *name = self->class->name_holder (self, leader->holder);
      g_autofree char *share = thr_share_format (leader->amount);

      thr_hit_add_fact (hit, "", g_strdup_printf ("%s  %s", share, name));
    }
  add_share (hit, _ ("Hidden by a rule"), usage->share[THR_USE_HIDDEN]);
  add_share (hit, _ ("Waiting for a CPU"), usage->share[THR_USE_WAITING]);
  add_share (hit, _ ("Blocked"), usage->share[THR_USE_BLOCKED]);
  add_share (hit, _ ("Unknown"), usage->share[THR_USE_UNKNOWN]);
  if (usage->n_moves > 0)
    thr_hit_add_fact (hit, _ ("Migrations"), g_strdup_printf ("%'.0f", usage->n_moves));
}

guint32
thr_band_probe (const ThrBand *self, const ThrProbe *probe, const char *name, ThrHit *hit)
{
  ThrUsageSummary summary = thr_usage_summarize (&self->intervals, probe->column->from, probe->column->to);

  if (self->class->is_shaded && summary.usage.share[THR_USE_BUSY] == 0)
    return THR_INTERVAL_NONE;
  if (!probe->sums_up || summary.usage.last - summary.usage.first < MIN_CROWD - 1)
    return summary.chosen;

  thr_hit_begin_summary (hit, name, probe->column->to - probe->column->from);
  sum_up (self, &summary, hit);
  return THR_INTERVAL_NONE;
}
