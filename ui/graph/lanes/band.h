/* One line of intervals in a lane: a CPU's runs, a thread's states, or a row of slices.
 *
 * An interval that fills whole columns is a bar. Every other column shows the share of its time that
 * was in use. So the painted area is the true load at any zoom, and bars shrink into it smoothly. */

#pragma once

#include "core/track/usage.h"
#include "ui/graph/lane.h"

/* What is drawn in a column of a band, for text that is to go there later. */
typedef enum
{
  THR_GROUND_TAKEN,
  THR_GROUND_BLANK,
  THR_GROUND_BAR,
} ThrGround;

typedef struct _ThrBand ThrBand;

typedef struct
{
  /* Completes @bar, whose columns are set, for the interval at @index. A label may go into @label, which
   * is NULL if there is no room for one. */
  void (*describe) (const ThrBand *self, const ThrFrame *frame, guint32 index, ThrBar *bar, GString *label);

  /* Of the busy time of a column that @holder had most of. */
  ThrColour (*get_colour) (const ThrBand *self, const ThrFrame *frame, guint32 holder);

  /* For the summary of a column. Returns a new string. */
  char *(*name_holder) (const ThrBand *self, guint32 holder);
  const char *busy_label; /* untranslated */

  gboolean is_shaded;        /* a share is shown by the strength of the colour, and not by its height */
  gboolean obeys_time_rules; /* busy time that they hide counts as hidden */
} ThrBandClass;

struct _ThrBand
{
  const ThrBandClass *class;
  ThrIntervals intervals;
  gconstpointer data;
  ThrBox box;
  ThrBox labelled_box; /* of a bar that has room for a label, if that has a height */
};

/* A new array with the usage of each of the frame's columns, for each of @bands, which are of one class, in
 * turn. */
ThrUsage *thr_bands_measure (const ThrBand *bands, guint n_bands, const ThrFrame *frame);

/* @ground, unless it is NULL, has a ThrGround for each column, and is brought up to date. */
void thr_band_draw (const ThrBand *self, const ThrFrame *frame, const ThrUsage *columns, guint8 *ground);

/* The interval that @probe means, or THR_INTERVAL_NONE. If the probe asks for that and its column is
 * crowded, it instead gives @hit the title @name and a summary of the column. */
guint32 thr_band_probe (const ThrBand *self, const ThrProbe *probe, const char *name, ThrHit *hit);
