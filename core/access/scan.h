/* The scan: a cancellable visit of a trace's entries, on all cores or in order. Payloads are read
 * only when they are asked for. */

#pragma once

#include "core/base/bitmap.h"
#include "core/base/parallel.h"
#include "core/model/record.h"
#include "core/model/trace.h"

#include <gio/gio.h>

/* Points at one entry, and holds what it takes to read it. Each thread needs its own. */
typedef struct
{
  const ThrTrace *trace;
  ThrEntryId entry;
  const ThrBitmap *rows; /* the entries among which this one is a row, or NULL for all; borrowed */

  ThrRecordReader *reader;
  const ThrRecord *record; /* NULL until it is needed */
  GString *scratch;        /* for values that have to be formatted */
} ThrEntryCursor;

/* Holds a reference to @trace until it is cleared. */
ThrEntryCursor thr_entry_cursor_make (ThrTrace *trace, ThrEntryId entry);
void thr_entry_cursor_clear (ThrEntryCursor *self);

static inline void
thr_entry_cursor_move (ThrEntryCursor *self, ThrEntryId entry)
{
  self->entry = entry;
  self->record = NULL;
}

/* The record lasts until the cursor moves. */
static inline const ThrRecord *
thr_entry_cursor_read (ThrEntryCursor *self)
{
  if (self->record == NULL)
    self->record = thr_record_reader_read (self->reader, self->entry);
  return self->record;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ThrEntryCursor, thr_entry_cursor_clear)

/* Which entries to visit, and what to do with them. Only `trace` and `visit` must be set. */
typedef struct
{
  ThrTrace *trace;
  const guint8 *types;      /* by ThrTypeId: only those that are set */
  const ThrBitmap *entries; /* only these, which become the cursor's `rows` */
  ThrEntryId first, end;    /* only from `first` up to, but not including, `end`; see `has_range` */
  gboolean has_range;
  gboolean in_order; /* on the calling thread alone, from first to last */
  ThrProgress *progress;

  /* Makes one worker's state from the scan's data. Without it, the state is the data. */
  gpointer (*new_state) (gpointer data);

  /* Returning FALSE, with or without an error, ends the scan. Entries that share a word of a
   * ThrBitmap go to the same worker, so it may set their bits. */
  gboolean (*visit) (ThrEntryCursor *cursor, gpointer state, GError **error);

  /* Hands on what a worker has gathered from a run of entries. Workers take turns at this, in
   * the order of the entries. */
  gboolean (*flush) (gpointer state, GError **error);

  /* On the calling thread once all workers have stopped, so it may also merge their results. */
  GDestroyNotify free_state;
} ThrScan;

/* Blocks. Returns FALSE if it was cancelled or a function returned FALSE. */
gboolean thr_scan_run (const ThrScan *self, gpointer data, GCancellable *cancellable, GError **error);

/* For a `visit` whose state has grown too large: waits for its turn, and calls `flush` early. */
gboolean thr_scan_flush (ThrEntryCursor *cursor, GError **error);
