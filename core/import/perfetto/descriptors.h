/* What a file says of its tracks, threads and processes. A descriptor may be repeated, and may follow its
 * events and its children. */

#pragma once

#include "core/base/numbering.h"
#include "core/import/app/app-builder.h"

typedef enum
{
  THR_PERFETTO_NO_COUNTER,
  THR_PERFETTO_COUNTER,
  THR_PERFETTO_CPU_TIME, /* these two are of a thread, and come with nearly every event of Chrome's */
  THR_PERFETTO_INSTRUCTIONS,
} ThrPerfettoCounterKind;

typedef struct
{
  guint32 track; /* the store's */
  gboolean is_described;
  ThrPerfettoCounterKind counter;
  gboolean is_incremental;
  gint64 multiplier;
} ThrPerfettoTrack;

typedef struct
{
  ThrAppBuilder *app;
  ThrNumbering uuids;
  GArray *tracks; /* ThrPerfettoTrack for each of those */
} ThrPerfettoDescriptors;

void thr_perfetto_descriptors_init (ThrPerfettoDescriptors *self, ThrAppBuilder *app);
void thr_perfetto_descriptors_clear (ThrPerfettoDescriptors *self);

/* It may be new, and lasts until the next call. */
ThrPerfettoTrack *thr_perfetto_descriptors_find (ThrPerfettoDescriptors *self, guint64 uuid);

/* Each takes the message that it is named for, which the process @writer_pid wrote, if that is not 0.
 * They return the thread that it describes, or THR_APP_NONE. */
guint32 thr_perfetto_descriptors_add_track (ThrPerfettoDescriptors *self, ThrText message, gint32 writer_pid);
guint32
thr_perfetto_descriptors_add_thread (ThrPerfettoDescriptors *self, ThrText message, gint32 writer_pid);
void thr_perfetto_descriptors_add_process (ThrPerfettoDescriptors *self, ThrText message);

/* A tid or a pid of 64 bits as one that a thread can have. */
static inline gint32
thr_perfetto_make_task_number (guint64 number)
{
  return (gint32) (number < THR_APP_FIRST_MADE_UP ? number : THR_APP_FIRST_MADE_UP + number % 0x7fffff);
}
