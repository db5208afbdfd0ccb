/* Slice tracks drawn one under another, a row for each depth, in as much height as a
 * lane can spare. Thread, CPU and async lanes share this. */

#pragma once

#include "core/track/slice-track.h"
#include "ui/graph/lane.h"
#include "ui/graph/lanes/band.h"

typedef struct
{
  const ThrSliceTrack *const *tracks; /* borrowed */
  guint n_tracks;
} ThrSliceStack;

/* Enough for the first rows of each track. A taller lane shows more. */
int thr_slice_stack_get_natural_height (const ThrSliceStack *self);

/* What all its rows would take beyond that, up to the greatest height of a lane. */
int thr_slice_stack_get_extra_height (const ThrSliceStack *self);

void thr_slice_stack_draw (const ThrSliceStack *self, const ThrFrame *frame, ThrBox box);

/* For a stack that begins at @top in its lane, and is @height tall. */
void
thr_slice_stack_probe (const ThrSliceStack *self, const ThrProbe *probe, int top, int height, ThrHit *hit);

/* Likewise. Returns FALSE if it has no such strip. */
gboolean
thr_slice_stack_get_strip (const ThrSliceStack *self, int top, int height, guint index, ThrStrip *strip);

/* As a ThrLaneClass's `add_activity`: the time that its first row covers. */
void thr_slice_stack_add_activity (const ThrSliceStack *self, const ThrFrame *frame, double *columns);

/* For the class of a band whose data is a slice track, and whose intervals are a row of that. */
void thr_slice_band_describe (const ThrBand *band,
                              const ThrFrame *frame,
                              guint32 index,
                              ThrBar *bar,
                              GString *label);
char *thr_slice_band_name (const ThrBand *band, guint32 name_id);

/* Makes @hit what @probe finds in such a band, if anything. */
gboolean thr_slice_band_probe (const ThrBand *band, const ThrProbe *probe, ThrHit *hit);
