/* Rows of the event list as text, for the clipboard. */

#pragma once

#include "core/query/visibility.h"
#include "ui/list/column.h"

/* A clipboard is no place for more: it is held in memory, and sent whole to whoever pastes. */
#define THR_COPY_MAX_ROWS 100000
#define THR_COPY_MAX_BYTES (64 << 20)

typedef struct
{
  GString *text; /* a line a row, with tabs between its cells */
  guint32 n_copied;
  guint32 n_asked;
} ThrCopiedRows;

/* Formats the listed entries from @first to @last on a worker, as far as the limits
 * allow. It takes a reference to @columns, an array of ThrColumn that must not change. */
void thr_copy_rows_async (ThrVisibility *visibility,
                          GArray *columns,
                          ThrEntryId first,
                          ThrEntryId last,
                          GCancellable *cancellable,
                          GAsyncReadyCallback callback,
                          gpointer data);

/* NULL if it was cancelled. */
ThrCopiedRows *thr_copy_rows_finish (GAsyncResult *result);

void thr_copied_rows_free (ThrCopiedRows *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrCopiedRows, thr_copied_rows_free)
