/* Chooses round times to mark on the ruler, and short labels for them. A label is
 * an offset from a base, so that it stays short at any zoom: "11.277 s +" "40 µs". */

#pragma once

#include "ui/graph/time-axis.h"

#define THR_RULER_MIN_SPACING 88 /* pixels between labelled marks */

typedef struct
{
  ThrTime step;  /* 1, 2 or 5 times a power of ten */
  ThrTime first; /* the last multiple of `step` at or before the axis's start */
  ThrTime base;  /* 0 when labels are whole timestamps */
  ThrTime unit;  /* of the labels, in nanoseconds */
  guint n_marks; /* from `first` to the axis's end */
  guint n_parts; /* that unlabelled marks cut a step into */
} ThrRulerSteps;

ThrRulerSteps thr_ruler_steps_choose (const ThrTimeAxis *axis);

static inline ThrTime
thr_ruler_steps_get_mark (const ThrRulerSteps *self, guint index)
{
  return self->first + index * self->step;
}

char *thr_ruler_steps_format_mark (const ThrRulerSteps *self, ThrTimeUnit time_unit, ThrTime mark);

/* NULL when labels are whole timestamps. */
char *thr_ruler_steps_format_base (const ThrRulerSteps *self, ThrTimeUnit time_unit);
