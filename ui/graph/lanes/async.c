/* The lane of a process's async slices. */

#include "ui/graph/lanes/lanes.h"
#include "ui/graph/lanes/slice-stack.h"

#include <glib/gi18n.h>

#define PADDING 4

typedef struct
{
  ThrLane lane;
  ThrSliceStack stack;
} AsyncLane;

static void
draw (const ThrLane *lane, const ThrFrame *frame, ThrBox box)
{
  box.y += PADDING;
  box.height -= PADDING;
  thr_slice_stack_draw (&((const AsyncLane *) lane)->stack, frame, box);
}

static void
probe_lane (const ThrLane *lane, const ThrProbe *probe, ThrHit *hit)
{
  thr_slice_stack_probe (&((const AsyncLane *) lane)->stack, probe, PADDING, probe->height - PADDING, hit);
}

ThrLane *
thr_async_lane_new (const ThrSliceTrack *track)
{
  static const ThrLaneClass class = { .draw = draw, .probe = probe_lane };
  const ThrOwner *owner = &track->owner;
  AsyncLane *self = thr_lane_new (&class, sizeof (AsyncLane),
                                  thr_lane_make_key (owner->source, "async", track->name, owner->number),
                                  g_strdup (track->name));

  thr_slice_stack_add (&self->stack, track);
  self->lane.subtitle = g_strdup (_ ("async"));
  self->lane.task = owner->process != NULL ? owner->process->main_thread : THR_TASK_NONE;
  self->lane.natural_height = thr_slice_stack_get_natural_height (&self->stack) + 2 * PADDING;
  self->lane.extra_height = thr_slice_stack_get_extra_height (&self->stack);
  self->lane.title_height = 25;
  return &self->lane;
}
