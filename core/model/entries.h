/* All events in time order, as columns indexed by ThrEntryId. At equal times the
 * lower CPU is first, then file order. */

#pragma once

#include "core/base/memory.h"
#include "core/base/timestamp.h"
#include "core/model/ids.h"

/* An entry's `detail`. The low bits hold what scheduling analysis needs, so that
 * it reads no payload: a ThrLeaveState for a switch, a ThrContext for a wake-up,
 * and THR_DETAIL_MARKER for a `print` that was written to trace_marker. */
#define THR_DETAIL_VALUE_MASK 0x07
#define THR_DETAIL_MARKER 0x01

/* Of the task that a switch takes off the CPU, or that is woken: it has neither a real-time nor a
 * deadline priority. */
#define THR_DETAIL_NORMAL_PRIORITY 0x10
#define THR_DETAIL_TO_REAL_TIME 0x08    /* the switch is to a task that has either */
#define THR_DETAIL_FROM_DEADLINE 0x20   /* the switch takes a deadline task off the CPU */
#define THR_DETAIL_TO_TOP_PRIORITY 0x40 /* it is to a task that may preempt a deadline task */

#define THR_DETAIL_AFTER_GAP 0x80 /* its stream lost events just before it */

#define THR_N_ENTRY_COLUMNS 8

typedef struct
{
  guint32 length;
  ThrTime *time;
  ThrTaskId *task;    /* who logged it */
  ThrTaskId *subject; /* whom it is about (see THR_KEY_SUBJECT_PID), or THR_TASK_NONE */
  ThrTypeId *type;
  ThrStreamId *stream;
  guint8 *detail;

  /* Where the payload is; only the importer understands it. In halves, because the
   * high ones cost no memory while they are all zero. */
  guint32 *locator_low;
  guint32 *locator_high;

  ThrRegion memory[THR_N_ENTRY_COLUMNS];
} ThrEntries;

/* Of the items in each region of `memory`. */
extern const gsize thr_entry_item_sizes[THR_N_ENTRY_COLUMNS];

/* Makes room for @capacity entries, which may move the columns. */
gboolean thr_entries_reserve (ThrEntries *self, guint64 capacity, GError **error);
void thr_entries_clear (ThrEntries *self);

static inline guint64
thr_entries_get_locator (const ThrEntries *self, gsize entry)
{
  return (guint64) self->locator_high[entry] << 32 | self->locator_low[entry];
}

static inline void
thr_entries_set_locator (const ThrEntries *self, gsize entry, guint64 locator)
{
  guint32 high = locator >> 32;

  self->locator_low[entry] = (guint32) locator;
  if (high != 0 || self->locator_high[entry] != 0)
    self->locator_high[entry] = high;
}

/* The first entry at or after @time, or `length` if there is none. */
ThrEntryId thr_entries_find_time (const ThrEntries *self, ThrTime time);

/* Whichever of two entries on either side of @time is closer to it; @after in a tie.
 * Either may be THR_ENTRY_NONE. */
ThrEntryId
thr_entries_pick_closer (const ThrEntries *self, ThrTime time, ThrEntryId before, ThrEntryId after);
