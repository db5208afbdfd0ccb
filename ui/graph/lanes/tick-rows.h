/* The ticks and search matches of the lanes of one kind that are on screen. Crowded ticks are shaded by
 * how many there are. Those that stand apart have the colour of their type, and its name if that fits. */

#pragma once

#include "core/pixels/ticks.h"
#include "ui/graph/lane.h"

/* Of the strip that they take, at the top of a lane. */
#define THR_TICKS_HEIGHT 4

typedef struct _ThrTickRows ThrTickRows;

/* For @rows that are all of CPUs, or all of tasks, as @kind says. @frame must outlive it. */
ThrTickRows *
thr_tick_rows_new (const ThrFrame *frame, ThrRuleKind kind, const ThrLaneRow *rows, guint n_rows);

/* For one lane that has all of @ticked. */
ThrTickRows *thr_tick_rows_new_for_entries (const ThrFrame *frame, const ThrBitmap *ticked);
void thr_tick_rows_free (ThrTickRows *self);

/* How strongly the ticks in column @x of the lane at @index are drawn, from 0 to 255. */
guint8 thr_tick_rows_get_strength (const ThrTickRows *self, guint index, guint x);

/* Draws those of the lane at @index in @box. Names go into @band, where its @ground leaves room;
 * there are none if that is NULL. */
void thr_tick_rows_draw (const ThrTickRows *self, guint index, ThrBox box, ThrBox band, const guint8 *ground);

/* Adds to the summary of a column how many ticks it has on the lane of @id, if that can be counted. */
void thr_ticks_sum_up (const ThrProbe *probe, ThrRuleKind kind, guint32 id, ThrHit *hit);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrTickRows, thr_tick_rows_free)
