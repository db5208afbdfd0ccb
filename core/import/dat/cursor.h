/* Finds events again after loading, with a cached block for each stream. For one thread. */

#pragma once

#include "core/base/timestamp.h"
#include "core/import/dat/layout.h"

/* A locator counts the words from the start of a CPU's pages to an event's entry. If they are compressed, it
 * counts them as they are once unpacked, and the stream's `chunks` say where that is. */

typedef struct _ThrDatCursor ThrDatCursor;

ThrDatCursor *thr_dat_cursor_new (const ThrDatLayout *layout);
void thr_dat_cursor_free (ThrDatCursor *self);

/* @stream is below the layout's `n_cpus`, and lies at @place. @time is the entry's.
 * @event lasts until the next call. FALSE if the file no longer has an event there. */
gboolean thr_dat_cursor_read (ThrDatCursor *self,
                              guint stream,
                              const ThrDatStream *place,
                              guint64 locator,
                              ThrTime time,
                              ThrDatEvent *event);
