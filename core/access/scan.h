/* Visits the entries of some types on all cores, and reads a payload only when asked for it. */

#pragma once

#include "core/model/record.h"
#include "core/model/trace.h"

#include <gio/gio.h>

/* Set `trace` and `reader`, then move it with thr_entry_cursor_move(). */
typedef struct
{
  const ThrTrace *trace;
  ThrRecordReader *reader;
  ThrEntryId entry;
  const ThrRecord *record; /* NULL until it is needed */
} ThrEntryCursor;

static inline void
thr_entry_cursor_move (ThrEntryCursor *self, ThrEntryId entry)
{
  self->entry = entry;
  self->record = NULL;
}

static inline const ThrRecord *
thr_entry_cursor_read (ThrEntryCursor *self)
{
  if (self->record == NULL)
    self->record = thr_record_reader_read (self->reader, self->entry);
  return self->record;
}

/* @worker is as for thr_parallel_for(). Entries that share a word of a ThrBitmap go to the same one. */
typedef void (*ThrScanFunc) (ThrEntryCursor *cursor, guint worker, gpointer data);

/* Calls @func for each entry whose type is set in @wanted, which is indexed by ThrTypeId. */
gboolean thr_scan_entries (ThrTrace *trace,
                           const guint8 *wanted,
                           ThrScanFunc func,
                           gpointer data,
                           GCancellable *cancellable,
                           GError **error);
