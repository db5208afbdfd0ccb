/* Fetches the payloads of a trace's entries. Each thread needs its own reader;
 * reading in entry order is by far the quickest. */

#pragma once

#include "core/model/record.h"

typedef struct _ThrRecordReader ThrRecordReader;

/* Holds a reference to @trace. */
ThrRecordReader *thr_record_reader_new (ThrTrace *trace);
void thr_record_reader_free (ThrRecordReader *self);

/* The record lasts until the next call. If the file has changed so that the
 * payload is gone, the record has no data, and so no values. Check the
 * trace's inputs before relying on what was read. */
const ThrRecord *thr_record_reader_read (ThrRecordReader *self, ThrEntryId entry);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrRecordReader, thr_record_reader_free)
