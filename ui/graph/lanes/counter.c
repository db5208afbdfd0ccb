/* The lane of a counter: a step plot, with its scale. */

#include "core/pixels/track-lanes.h"
#include "ui/graph/lanes/lanes.h"

#include <glib/gi18n.h>
#include <math.h>

#define NATURAL_HEIGHT 34
#define FREQUENCY_HEIGHT 20 /* since every CPU may have one */
#define PADDING 3
#define SCALE_WIDTH 50
#define SCALE_HEIGHT 14
#define LINE_WIDTH 1

typedef struct
{
  ThrLane lane;
  const ThrCounter *counter;
  ThrValueRange scale;
} CounterLane;

/* From zero, unless that would flatten the whole plot, as it does a temperature's. */
static ThrValueRange
choose_scale (ThrValueRange range)
{
  if (range.min != range.max && range.max / 2 - range.min / 2 < MAX (fabs (range.min), fabs (range.max)) / 8)
    return range;
  return (ThrValueRange){ MIN (range.min, 0), MAX (range.max, 0) };
}

/* From the top of a lane of @height. Halved, so that no difference overflows. */
static double
get_y (const CounterLane *self, double value, double height)
{
  double extent = self->scale.max / 2 - self->scale.min / 2;
  double fraction = extent > 0 ? (value / 2 - self->scale.min / 2) / extent : 0;

  return round (PADDING + (1 - fraction) * (height - 2 * PADDING));
}

static void
draw_step (const CounterLane *self, const ThrFrame *frame, ThrBox box, const ThrCounterPixel *pixel)
{
  double top = box.y + get_y (self, pixel->max, box.height);
  double bottom = box.y + get_y (self, pixel->min, box.height);
  double zero = box.y + get_y (self, CLAMP (0, self->scale.min, self->scale.max), box.height);

  thr_canvas_fill (frame->canvas,
                   (ThrBox){ box.x, MIN (bottom, zero), box.width, fabs (zero - bottom) + LINE_WIDTH },
                   frame->palette->counter_fill);
  thr_canvas_fill (frame->canvas, (ThrBox){ box.x, top, box.width, bottom - top + LINE_WIDTH },
                   frame->palette->counter);
}

static void
draw_scale (const CounterLane *self, const ThrFrame *frame, ThrBox box)
{
  g_autofree char *max = thr_counter_format_real (self->counter, self->scale.max);
  g_autofree char *min = thr_counter_format_real (self->counter, self->scale.min);
  ThrBox place = { box.x - 6 - self->lane.note_width - 8, box.y + 1, self->lane.note_width + 8,
                   SCALE_HEIGHT };
  gboolean is_tall = box.height >= NATURAL_HEIGHT - 4;

  if (!is_tall)
    place.height = box.height - 2;
  thr_canvas_text (frame->canvas, place, max, THR_TEXT_SMALL | THR_TEXT_RIGHT, frame->palette->dim_text);
  if (!is_tall)
    return;

  place.y = box.y + box.height - SCALE_HEIGHT - 1;
  thr_canvas_text (frame->canvas, place, min, THR_TEXT_SMALL | THR_TEXT_RIGHT, frame->palette->dim_text);
}

static gboolean
look_alike (const ThrCounterPixel *a, const ThrCounterPixel *b)
{
  return a->sample == b->sample && a->min == b->min && a->max == b->max;
}

static void
draw (const ThrLane *lane, const ThrFrame *frame, ThrBox box)
{
  const CounterLane *self = (const CounterLane *) lane;
  guint width = frame->grid->width;
  g_autofree ThrCounterPixel *pixels = g_new (ThrCounterPixel, width);

  thr_counter_lane_fill (self->counter, frame->grid, pixels);
  for (guint first = 0, end = 1; first < width; first = end++)
    {
      while (end < width && look_alike (&pixels[first], &pixels[end]))
        end++;
      if (pixels[first].sample != THR_SAMPLE_NONE)
        draw_step (self, frame, thr_frame_get_columns (frame, box, first, end), &pixels[first]);
    }
  draw_scale (self, frame, box);
}

/* Where it changes. */
static void
add_activity (const ThrLane *lane, const ThrFrame *frame, double *columns)
{
  g_autofree ThrCounterPixel *pixels = g_new (ThrCounterPixel, frame->grid->width);

  thr_counter_lane_fill (((const CounterLane *) lane)->counter, frame->grid, pixels);
  for (guint x = 0; x < frame->grid->width; x++)
    columns[x] += pixels[x].min != pixels[x].max;
}

static void
probe_lane (const ThrLane *lane, const ThrProbe *probe, ThrHit *hit)
{
  const CounterLane *self = (const CounterLane *) lane;
  const ThrCounter *counter = self->counter;
  ThrCounterPixel pixel;
  guint32 n_samples;

  thr_counter_lane_fill (counter, probe->column, &pixel);
  if (pixel.sample == THR_SAMPLE_NONE)
    return;

  hit->title = thr_counter_format_sample (counter, pixel.sample);
  hit->subtitle = g_strdup (counter->name);
  hit->entry = thr_counter_get_entry (counter, pixel.sample);
  hit->has_point = TRUE;
  hit->point_y = get_y (self, pixel.last, probe->height);

  n_samples = pixel.sample + 1 - thr_counter_count_before (counter, probe->column->from, 0);
  if (n_samples > 1)
    {
      thr_hit_add_fact (hit, _ ("Highest here"), thr_counter_format_real (counter, pixel.max));
      thr_hit_add_fact (hit, _ ("Lowest here"), thr_counter_format_real (counter, pixel.min));
    }
  /* Translators: before the time at which a counter took its value. */
  thr_hit_add_time (hit, _ ("Since"), thr_counter_get_time (counter, pixel.sample));
}

static ThrTime
step (const ThrLane *lane, const ThrTrace *trace, ThrTime time, int direction)
{
  const ThrCounter *counter = ((const CounterLane *) lane)->counter;
  guint32 sample = thr_counter_count_before (counter, time + (direction > 0), 0) - (direction < 0);

  return sample < counter->length ? thr_counter_get_time (counter, sample) : THR_TIME_NONE;
}

ThrLane *
thr_counter_lane_new (const ThrCounter *counter)
{
  static const ThrLaneClass class = {
    .draw = draw, .add_activity = add_activity, .probe = probe_lane, .step = step
  };
  const ThrOwner *owner = &counter->owner;
  gboolean has_pid = owner->kind == THR_OWNER_PROCESS || owner->kind == THR_OWNER_THREAD;
  char *key = thr_lane_make_key (owner->source, owner->kind == THR_OWNER_PLOTS ? "plot" : "counter",
                                 counter->name, has_pid ? owner->number : -1);
  CounterLane *self = thr_lane_new (&class, sizeof (CounterLane), key, g_strdup (counter->name));

  self->counter = counter;
  self->scale = choose_scale (counter->range);
  self->lane.note_width = SCALE_WIDTH;
  self->lane.task = owner->process != NULL ? owner->process->main_thread : THR_TASK_NONE;
  if (owner->cpu != NULL)
    thr_lane_add_cpu (&self->lane, owner->cpu - counter->trace->cpus);
  self->lane.natural_height = counter->kind == THR_COUNTER_CPU_FREQUENCY ? FREQUENCY_HEIGHT : NATURAL_HEIGHT;
  return &self->lane;
}

void
thr_counter_lane_set_scale (ThrLane *lane, ThrValueRange scale)
{
  ((CounterLane *) lane)->scale = scale;
}

const ThrCounter *
thr_lane_get_counter (const ThrLane *lane)
{
  return lane->class->draw == draw ? ((const CounterLane *) lane)->counter : NULL;
}
