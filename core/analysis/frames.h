/* The table of Android's actual frames. docs/applications.md defines its columns. */

#pragma once

#include "core/access/table.h"
#include "core/track/tracks.h"

/* In time order. @tracks have THR_TRACKS_ANDROID, and must outlive it. Fails if memory runs short. */
ThrTable *thr_frames_list (ThrTracks *tracks, GError **error);
