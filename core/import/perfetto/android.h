/* Android's own data sources: the frame timeline and the log, which become events; battery, power rails and
 * GPU counters, which become samples; and the list of packages. */

#pragma once

#include "core/import/perfetto/track-events.h"

typedef struct _ThrPerfettoAndroid ThrPerfettoAndroid;

ThrPerfettoAndroid *thr_perfetto_android_new (ThrAppBuilder *app, ThrPerfettoClocks *clocks);
void thr_perfetto_android_free (ThrPerfettoAndroid *self);

/* Takes a packet of any of those kinds, whose time is @stamp, in file order. */
gboolean thr_perfetto_android_add (ThrPerfettoAndroid *self,
                                   const ThrPerfettoPacket *packet,
                                   const ThrPerfettoSequence *sequence,
                                   ThrPerfettoStamp stamp,
                                   GError **error);

/* Labels a process with its package, if that has another name. Call it after the last packet. */
void thr_perfetto_android_find_package (ThrPerfettoAndroid *self, gint32 pid, guint64 uid, ThrText name);

/* Gives the builder the samples, once clocks are resolved. */
void thr_perfetto_android_finish (ThrPerfettoAndroid *self);
