/* The lane of a critical path: each step in the colour of its state, and named by its cause. */

#include "ui/graph/lanes/band.h"
#include "ui/graph/lanes/lanes.h"

#include <glib/gi18n.h>

#define PADDING 3
#define BAND_HEIGHT 17

typedef struct
{
  ThrLane lane;
  ThrAccount *account;
} PathLane;

static const ThrExplanation *
get_explanation (const ThrBand *band)
{
  return ((const ThrAccount *) band->data)->explanation;
}

static char *
name_cause (const ThrBand *band, guint32 index)
{
  const ThrCause *cause = thr_explanation_get_cause (get_explanation (band), index);
  g_autofree char *task = NULL;

  if (index < THR_MAX_DETAILED_CAUSES)
    return thr_phrase_to_text (((const ThrAccount *) band->data)->clauses[index]);
  task = thr_hit_name_task (&get_explanation (band)->tracks->trace->tasks[cause->task], cause->longest.from);
  return g_strconcat (task, " · ", _ (thr_cause_kind_get_label (cause->kind)), NULL);
}

static ThrColour
get_colour (const ThrBand *band, const ThrFrame *frame, guint32 cause)
{
  return thr_palette_get_state_colour (frame->palette,
                                       thr_explanation_get_cause (get_explanation (band), cause)->state);
}

static void
describe_step (const ThrBand *band, const ThrFrame *frame, guint32 index, ThrBar *bar, GString *label)
{
  ThrInterval step = thr_intervals_get (&band->intervals, index);
  g_autofree char *name = label != NULL ? name_cause (band, step.holder) : NULL;

  bar->colour = get_colour (band, frame, step.holder);
  if (step.use == THR_USE_UNKNOWN)
    bar->fill = THR_FILL_LOST;
  if (label != NULL)
    g_string_assign (label, name);
}

static ThrBand
get_band (const PathLane *self, ThrBox box)
{
  static const ThrBandClass class = { describe_step, get_colour, name_cause, N_ ("On the path") };

  return (ThrBand){ &class, thr_explanation_get_intervals (self->account->explanation), self->account, box };
}

static void
draw (const ThrLane *lane, const ThrFrame *frame, ThrBox box)
{
  const PathLane *self = (const PathLane *) lane;
  g_autofree ThrUsage *columns = NULL;
  ThrBand band;

  if (self->account == NULL)
    return;

  band = get_band (self, (ThrBox){ box.x, box.y + PADDING, box.width, box.height - 2 * PADDING });
  columns = thr_bands_measure (&band, 1, frame);
  thr_band_draw (&band, frame, columns, NULL);
}

static void
probe_lane (const ThrLane *lane, const ThrProbe *probe, ThrHit *hit)
{
  const PathLane *self = (const PathLane *) lane;
  const ThrCause *cause;
  ThrInterval step;
  ThrBand band;
  guint32 index;

  if (self->account == NULL)
    return;

  band = get_band (self, (ThrBox){ 0 });
  index = thr_band_probe (&band, probe, lane->title, hit);
  if (index == THR_INTERVAL_NONE)
    return;

  step = thr_intervals_get (&band.intervals, index);
  cause = thr_explanation_get_cause (self->account->explanation, step.holder);
  hit->title = g_strdup (_ (thr_cause_kind_get_label (cause->kind)));
  hit->subtitle = name_cause (&band, step.holder);
  hit->task = cause->task;
  hit->is_on_path = TRUE;
  thr_hit_set_bar (hit, step.start, step.end, FALSE, PADDING, probe->height - 2 * PADDING);
}

static gboolean
step_starts_before (gconstpointer steps, guint32 index, gint64 time)
{
  return ((const ThrCauseStep *) steps)[index].from < time;
}

static ThrTime
step_along (const ThrLane *lane, const ThrTrace *trace, ThrTime time, int direction)
{
  const ThrAccount *account = ((const PathLane *) lane)->account;
  const GArray *steps = account != NULL ? account->explanation->steps : NULL;
  guint32 index = steps != NULL
                      ? thr_bisect (steps->data, 0, steps->len, time + (direction > 0), step_starts_before)
                            - (direction < 0)
                      : 0;

  return steps != NULL && index < steps->len ? g_array_index (steps, ThrCauseStep, index).from
                                             : THR_TIME_NONE;
}

void
thr_path_lane_set_account (ThrLane *lane, ThrAccount *account)
{
  PathLane *self = (PathLane *) lane;
  g_autoptr (ThrAccount) old = self->account;

  self->account = account != NULL ? thr_account_ref (account) : NULL;
}

static void
finalize (ThrLane *lane)
{
  thr_path_lane_set_account (lane, NULL);
}

ThrLane *
thr_path_lane_new (void)
{
  static const ThrLaneClass class = {
    .draw = draw, .probe = probe_lane, .step = step_along, .finalize = finalize
  };
  ThrLane *lane = thr_lane_new (&class, sizeof (PathLane), g_strdup ("path"), g_strdup (_ ("Critical path")));

  lane->natural_height = BAND_HEIGHT + 2 * PADDING;
  return lane;
}
