/* What one sleep of a thread was for, from whatever was recorded around it. */

#pragma once

#include "core/track/waker.h"

#define THR_MAX_FRAME_SIZE 80

/* Its strings are printable, and last as long as the tracks. Each is NULL if it does not apply. */
typedef struct
{
  ThrWaker waker;
  const char *syscall;
  const char *lock;     /* a kernel lock: its name, or else its kind */
  const char *app_lock; /* what Android's runtime says that it contended for, and then perhaps its owner */
  const char *reclaim;  /* the kind of it that the thread was doing */
  char frame[THR_MAX_FRAME_SIZE]; /* the first function of its stack that says anything, or empty */

  gboolean is_binder_call;

  gboolean is_futex;
  guint64 futex; /* its address, or 0 */

  gboolean is_block_io;
  ThrEntryId request; /* the event that gave the next two, or THR_ENTRY_NONE */
  guint32 device;
  guint64 sector;

  gboolean is_timer;
  ThrTime timer_delay; /* from its expiry to the wake-up, or -1 if that is not known */
} ThrReason;

/* @span is one in which @task is asleep. It reads only a few events. */
ThrReason thr_reason_find (const ThrTracks *tracks, ThrRecordReader *reader, ThrTaskId task, guint32 span);

/* To follow "waited": "on a futex", "for block I/O on device 8,0 at sector 296, in pread64". NULL if nothing
 * is known, beside that a thread woke it. */
char *thr_reason_format (const ThrReason *self, const ThrTrace *trace);
