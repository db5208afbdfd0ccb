/* What programs write through the Perfetto SDK, what Chrome writes, and what most converters produce. */

#pragma once

#include "core/import/app/app-builder.h"
#include "core/import/perfetto/clocks.h"
#include "core/import/perfetto/sequence.h"

typedef struct _ThrPerfettoTrackEvents ThrPerfettoTrackEvents;

ThrPerfettoTrackEvents *thr_perfetto_track_events_new (ThrAppBuilder *app, ThrPerfettoClocks *clocks);
void thr_perfetto_track_events_free (ThrPerfettoTrackEvents *self);

/* These are called in file order, with a whole message as the payload. */

/* For a descriptor of a track, a thread or a process. */
void thr_perfetto_track_events_describe (ThrPerfettoTrackEvents *self,
                                         const ThrPerfettoPacket *packet,
                                         ThrPerfettoSequence *sequence);

/* @stamp is the packet's time, and becomes the event's. Sets @is_sound to whether the message is whole. */
gboolean thr_perfetto_track_events_add (ThrPerfettoTrackEvents *self,
                                        const ThrPerfettoPacket *packet,
                                        ThrPerfettoSequence *sequence,
                                        ThrPerfettoStamp *stamp,
                                        gboolean *is_sound,
                                        GError **error);

/* Warns of what was lost. */
void thr_perfetto_track_events_report (const ThrPerfettoTrackEvents *self);

static inline ThrAppTime
thr_perfetto_stamp_to_app_time (ThrPerfettoStamp stamp)
{
  return (ThrAppTime){ stamp.clock, (ThrTime) stamp.nanoseconds };
}

static inline ThrTime
thr_perfetto_convert_app_time (ThrAppTime time, guint64 *reach)
{
  return thr_perfetto_stamp_convert_with_reach ((ThrPerfettoStamp){ time.clock, time.reading }, reach);
}
