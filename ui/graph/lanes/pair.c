/* The lane of some event pairs. */

#include "ui/graph/lanes/lanes.h"
#include "ui/graph/lanes/slice-stack.h"

#include <glib/gi18n.h>

#define PADDING 2

typedef struct
{
  ThrLane lane;
  ThrPairs *pairs;
  ThrSliceStack stack;
} PairLane;

static void
draw (const ThrLane *lane, const ThrFrame *frame, ThrBox box)
{
  box.y += PADDING;
  box.height -= PADDING;
  thr_slice_stack_draw (&((const PairLane *) lane)->stack, frame, box);
}

static void
add_activity (const ThrLane *lane, const ThrFrame *frame, double *columns)
{
  thr_slice_stack_add_activity (&((const PairLane *) lane)->stack, frame, columns);
}

/* A slice is named by its value alone, and belongs to no one. */
static void
rename_hit (const ThrLane *lane, ThrHit *hit)
{
  g_autofree char *value = g_steal_pointer (&hit->title);
  const char *field = ((const PairLane *) lane)->pairs->spec->start.field;

  hit->title = field != NULL ? g_strdup_printf ("%s %s", field, value) : g_strdup (_ ("Event pair"));
  g_free (hit->subtitle);
  hit->subtitle = g_strdup (lane->title);
}

static void
probe_lane (const ThrLane *lane, const ThrProbe *probe, ThrHit *hit)
{
  thr_slice_stack_probe (&((const PairLane *) lane)->stack, probe, PADDING, probe->height - PADDING, hit);
  if (hit->title != NULL && !hit->is_summary)
    rename_hit (lane, hit);
}

static gboolean
get_strip (const ThrLane *lane, int height, guint index, ThrStrip *strip)
{
  return thr_slice_stack_get_strip (&((const PairLane *) lane)->stack, PADDING, height - PADDING, index,
                                    strip);
}

static void
finalize (ThrLane *lane)
{
  thr_pairs_unref (((PairLane *) lane)->pairs);
}

static const ThrLaneClass lane_class = { .draw = draw,
                                         .add_activity = add_activity,
                                         .probe = probe_lane,
                                         .get_strip = get_strip,
                                         .finalize = finalize };

ThrPairs *
thr_lane_get_pairs (const ThrLane *lane)
{
  return lane->class == &lane_class ? ((const PairLane *) lane)->pairs : NULL;
}

ThrLane *
thr_pair_lane_new (ThrPairs *pairs, char *key)
{
  PairLane *self =
      thr_lane_new (&lane_class, sizeof (PairLane), key, thr_pair_spec_format_events (pairs->spec));

  self->pairs = thr_pairs_ref (pairs);
  self->stack = (ThrSliceStack){ (const ThrSliceTrack *const *) &pairs->track, pairs->track != NULL };
  self->lane.natural_height = thr_slice_stack_get_natural_height (&self->stack) + 2 * PADDING;
  self->lane.extra_height = thr_slice_stack_get_extra_height (&self->stack);
  self->lane.title_height = 21;
  return &self->lane;
}
