/* The lane of a slice track that belongs to no thread. */

#include "ui/graph/lanes/lanes.h"
#include "ui/graph/lanes/slice-stack.h"

#include <glib/gi18n.h>

#define PADDING 2

typedef struct
{
  ThrLane lane;
  const ThrSliceTrack *track;
  ThrSliceStack stack;
} SlicesLane;

static void
draw (const ThrLane *lane, const ThrFrame *frame, ThrBox box)
{
  box.y += PADDING;
  box.height -= PADDING;
  thr_slice_stack_draw (&((const SlicesLane *) lane)->stack, frame, box);
}

static void
add_activity (const ThrLane *lane, const ThrFrame *frame, double *columns)
{
  thr_slice_stack_add_activity (&((const SlicesLane *) lane)->stack, frame, columns);
}

static void
probe_lane (const ThrLane *lane, const ThrProbe *probe, ThrHit *hit)
{
  thr_slice_stack_probe (&((const SlicesLane *) lane)->stack, probe, PADDING, probe->height - PADDING, hit);
}

static gboolean
get_strip (const ThrLane *lane, int height, guint index, ThrStrip *strip)
{
  return thr_slice_stack_get_strip (&((const SlicesLane *) lane)->stack, PADDING, height - PADDING, index,
                                    strip);
}

static const char *
get_title (const ThrSliceTrack *track)
{
  if (track->class == &thr_expected_frame_track)
    return _ ("Expected frames");
  if (track->class == &thr_actual_frame_track)
    return _ ("Actual frames");
  return track->class->placement == THR_IN_OWN_LANE ? track->name : _ (track->class->label);
}

ThrLane *
thr_slices_lane_new (const ThrSliceTrack *track)
{
  static const ThrLaneClass class = {
    .draw = draw, .add_activity = add_activity, .probe = probe_lane, .get_strip = get_strip
  };
  const ThrOwner *owner = &track->owner;
  gboolean is_named = track->class->placement == THR_IN_OWN_LANE;
  g_autofree char *cpu_kind = g_strdup_printf ("%" G_GINT64_FORMAT "/%s", owner->number, track->class->key);
  char *key = is_named ? thr_lane_make_key (owner->source, track->class->key, track->name, owner->number)
                       : thr_lane_make_key (owner->source, "cpu", cpu_kind, -1);
  SlicesLane *self = thr_lane_new (&class, sizeof (SlicesLane), key, g_strdup (get_title (track)));

  self->track = track;
  self->stack = (ThrSliceStack){ &self->track, 1 };
  if (!is_named)
    self->lane.subtitle = thr_owner_format (owner, track->trace);
  else if (track->class->is_annotation && track->class != &thr_actual_frame_track)
    /* Translators: after the name of a lane of slices that belong to no thread. */
    self->lane.subtitle = g_strdup (_ ("async"));
  self->lane.task = owner->process != NULL ? owner->process->main_thread : THR_TASK_NONE;
  if (owner->cpu != NULL)
    thr_lane_add_cpu (&self->lane, owner->cpu - track->trace->cpus);
  self->lane.natural_height = thr_slice_stack_get_natural_height (&self->stack) + 2 * PADDING;
  self->lane.extra_height = thr_slice_stack_get_extra_height (&self->stack);
  self->lane.title_height = 21;
  return &self->lane;
}

const ThrSliceTrack *
thr_lane_get_slice_track (const ThrLane *lane)
{
  return lane->class->draw == draw ? ((const SlicesLane *) lane)->track : NULL;
}
