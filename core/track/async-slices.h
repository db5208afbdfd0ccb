/* For trackers: slices that are matched by a cookie. They may overlap and end on any thread, so their
 * track has a lane of its own, and each takes the first row that is free. */

#pragma once

#include "core/track/tracker.h"

typedef struct _ThrAsyncSlices ThrAsyncSlices;
typedef struct _ThrAsyncTrack ThrAsyncTrack;

ThrAsyncSlices *thr_async_slices_new (ThrTracker *tracker, const ThrTrackClass *class);

/* Cuts the open slices whose ends may have been lost, and frees @self. */
void thr_async_slices_finish (ThrAsyncSlices *self);

ThrAsyncTrack *thr_async_slices_get_track (ThrAsyncSlices *self, const ThrOwner *owner, ThrText name);

/* A start with a cookie that is open is ignored, as is an end with one that is not. */
void thr_async_track_start (ThrAsyncTrack *self, gint64 cookie, ThrText name, ThrEntryId entry);
void thr_async_track_end (ThrAsyncTrack *self, gint64 cookie, ThrEntryId entry);
void thr_async_track_add_instant (ThrAsyncTrack *self, ThrText name, ThrEntryId entry);
