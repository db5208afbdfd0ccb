/* All events in time order, by ThrEntryId. At equal times the lower CPU is first, then file order.
 *
 * An entry takes 14 bytes. Its time and its locator are each a distance from a base that it shares with
 * its neighbours. Its task, its subject and its kind are codes, which the tables of its block explain.
 * Those tables also say at a glance what a block holds, so that a scan can pass it by. */

#pragma once

#include "core/base/storage.h"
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
#define THR_DETAIL_AFTER_GAP 0x80       /* its stream lost events just before it */

/* The most entries whose tasks and subjects are sure to fit 16-bit codes. */
#define THR_BLOCK_LENGTH (1u << 15)
#define THR_MAX_CODES (2 * THR_BLOCK_LENGTH)
#define THR_GROUP_LENGTH 256u

/* 64-bit values, in groups. */
typedef struct
{
  /* For each group, the base to which its `low` is added. If its values are too far apart for that, it is
   * negative, and its complement says which group of `high` has their upper halves. */
  gint64 *heads;
  guint32 *low;
  guint32 *high;
  gsize n_high_groups;
  gboolean is_sorted; /* and then a base is the first value of its group */
  ThrRegion memory[3];
} ThrWideColumn;

static inline guint64
thr_wide_column_get (const ThrWideColumn *self, gsize index)
{
  gint64 head = self->heads[index / THR_GROUP_LENGTH];

  if (G_UNLIKELY (head < 0))
    return (guint64) self->high[~head * THR_GROUP_LENGTH + index % THR_GROUP_LENGTH] << 32 | self->low[index];
  return head + (guint64) self->low[index];
}

/* What some entries of a block have in common. */
typedef struct
{
  ThrTypeId type;
  ThrStreamId stream;
  guint8 detail;
  guint16 n_entries;
} ThrEntryKind;

/* What the codes of one block stand for. */
typedef struct
{
  ThrEntryKind *kinds; /* in the order of their first entries */
  ThrTaskId *tasks;    /* a subject may be THR_TASK_NONE */
  guint32 n_kinds, n_tasks;
} ThrBlockTables;

typedef struct
{
  guint32 length;

  ThrWideColumn time;
  ThrWideColumn locator; /* where the payload is; only the importer understands it */
  guint16 *task;         /* who logged it */
  guint16 *subject;      /* whom it is about (see THR_KEY_SUBJECT_PID) */
  guint16 *kind;
  ThrBlockTables *tables; /* by block */

  ThrRegion memory[4];
} ThrEntries;

void thr_entries_clear (ThrEntries *self);

static inline ThrTime
thr_entries_get_time (const ThrEntries *self, gsize entry)
{
  return (ThrTime) thr_wide_column_get (&self->time, entry);
}

/* Has the processor fetch what tells the tasks, or else the kinds, of a few entries from @first on. */
static inline void
thr_entries_prefetch (const ThrEntries *self, gsize first, gsize count, gboolean is_for_tasks)
{
  const guint16 *codes = (is_for_tasks ? self->task : self->kind) + first;

  __builtin_prefetch (codes);
  __builtin_prefetch (codes + count - 1);
  __builtin_prefetch (&self->tables[first / THR_BLOCK_LENGTH]);
}

static inline guint64
thr_entries_get_locator (const ThrEntries *self, gsize entry)
{
  return thr_wide_column_get (&self->locator, entry);
}

static inline const ThrEntryKind *
thr_entries_get_kind (const ThrEntries *self, gsize entry)
{
  return &self->tables[entry / THR_BLOCK_LENGTH].kinds[self->kind[entry]];
}

static inline ThrTaskId
thr_entries_get_task (const ThrEntries *self, gsize entry)
{
  return self->tables[entry / THR_BLOCK_LENGTH].tasks[self->task[entry]];
}

static inline ThrTaskId
thr_entries_get_subject (const ThrEntries *self, gsize entry)
{
  return self->tables[entry / THR_BLOCK_LENGTH].tasks[self->subject[entry]];
}

/* One block, for a scan that settles what it can for each code rather than for each entry. */
typedef struct
{
  ThrEntryId first;
  guint32 length;
  const guint16 *task, *subject, *kind; /* from `first` on */
  const ThrTaskId *tasks;               /* by code */
  const ThrEntryKind *kinds;
  guint32 n_tasks, n_kinds;
} ThrEntryBlock;

static inline gsize
thr_entries_count_blocks (const ThrEntries *self)
{
  return ((guint64) self->length + THR_BLOCK_LENGTH - 1) / THR_BLOCK_LENGTH;
}

static inline ThrEntryBlock
thr_entries_get_block (const ThrEntries *self, gsize index)
{
  const ThrBlockTables *tables = &self->tables[index];
  ThrEntryId first = index * THR_BLOCK_LENGTH;

  return (ThrEntryBlock){
    first,
    MIN (self->length - first, THR_BLOCK_LENGTH),
    self->task + first,
    self->subject + first,
    self->kind + first,
    tables->tasks,
    tables->kinds,
    tables->n_tasks,
    tables->n_kinds,
  };
}

/* Lists, as places in the block, the entries of the kinds whose code is not 0 in @is_wanted. Returns
 * their number. */
guint thr_entry_block_select (const ThrEntryBlock *self, const guint8 *is_wanted, guint16 *places);

/* The first entry at or after @time, or `length` if there is none. */
ThrEntryId thr_entries_find_time (const ThrEntries *self, ThrTime time);

/* The same for each of @n_times @times, which are in order. It is much quicker than one by one. */
void thr_entries_find_times (const ThrEntries *self, const ThrTime *times, guint n_times, ThrEntryId *found);

/* Whichever of two entries on either side of @time is closer to it; @after in a tie.
 * Either may be THR_ENTRY_NONE. */
ThrEntryId
thr_entries_pick_closer (const ThrEntries *self, ThrTime time, ThrEntryId before, ThrEntryId after);

/* For the loader, which fills the columns and then raises `length`. It may move them. */
gboolean thr_entries_reserve (ThrEntries *self, guint64 capacity, GError **error);

/* Fills the group that starts at @first. */
gboolean
thr_wide_column_put (ThrWideColumn *self, gsize first, const guint64 *values, guint count, GError **error);
