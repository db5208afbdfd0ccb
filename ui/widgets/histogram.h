/* Draws how durations are spread. Both scales are logarithmic, so that one outlier
 * shows beside a million ordinary cases.
 *
 * Signals:
 *   bucket-activated (guint bucket)  the user clicked a bar, or pressed Enter on it */

#pragma once

#include "core/analysis/histogram.h"

#include <gtk/gtk.h>

#define THR_BUCKET_NONE G_MAXUINT

#define THR_TYPE_HISTOGRAM_VIEW (thr_histogram_view_get_type ())
G_DECLARE_FINAL_TYPE (ThrHistogramView, thr_histogram_view, THR, HISTOGRAM_VIEW, GtkWidget)

/* @label is its accessible name. */
ThrHistogramView *thr_histogram_view_new (const char *label);

/* Copies @histogram. NULL shows nothing. */
void thr_histogram_view_set (ThrHistogramView *self, const ThrHistogram *histogram, ThrTimeUnit unit);

/* Outlines the bars after @bucket instead of filling them. THR_BUCKET_NONE fills all. */
void thr_histogram_view_set_last_filled (ThrHistogramView *self, guint bucket);
