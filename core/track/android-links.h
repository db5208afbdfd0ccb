/* The flows that Android's names imply: from the slices in which a frame was made to that frame, from an
 * app's frame to the display's, and from the launch of an app to its first work. */

#pragma once

#include "core/track/slice-track.h"

/* Adds them to @flows. @tracks are ThrSliceTrack. */
void thr_android_link (ThrTrace *trace, const GPtrArray *tracks, GArray *flows);

/* The package that the slices of @track are launches of, or NULL if they are none. */
const char *thr_track_get_launched_package (const ThrSliceTrack *track);

/* Whether it is the main one of @package. */
gboolean thr_process_is_of_package (const ThrProcess *process, const char *package);
