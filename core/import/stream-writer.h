/* Takes the events of one CPU of one buffer.
 *
 * An importer sets a producer for each stream or for its whole file, which is asked for events bit by bit
 * while streams are merged. Or it adds them all before it returns, and they are held twice. Producers of
 * different streams run in parallel. A builder's other streams are for one thread at a time. */

#pragma once

#include "core/model/record.h"

typedef struct _ThrStreamWriter ThrStreamWriter;

typedef enum
{
  THR_PRODUCER_MORE,
  THR_PRODUCER_DONE,
  THR_PRODUCER_FAILED, /* with the error set; the whole load fails */
} ThrProducerStatus;

/* Adds the next few hundred or thousand events. Merging is quickest if they come
 * in time order, but they need not. */
typedef ThrProducerStatus (*ThrProducerFunc) (ThrStreamWriter *stream, gpointer data, GError **error);

void thr_stream_writer_set_producer (ThrStreamWriter *self,
                                     ThrProducerFunc func,
                                     gpointer data,
                                     GDestroyNotify destroy);

/* Adds an event logged by @pid. @record has its time, type and payload; the fields
 * of a type with a role are read from it now, and it is not kept. @locator is what
 * ThrSourceClass.read will be given. */
void thr_stream_writer_add (ThrStreamWriter *self, const ThrRecord *record, gint32 pid, guint64 locator);

/* Events were lost before the next one added. @n_lost is 0 if the count is unknown. */
void thr_stream_writer_add_gap (ThrStreamWriter *self, guint64 n_lost);

/* For formats that print a task's name or tgid beside each event. Cheap enough to
 * call before adding every one, but not for a stream with a producer of its own. Names from scheduler and
 * task events rank above @name. */
void
thr_stream_writer_add_task_hint (ThrStreamWriter *self, ThrTime time, gint32 pid, gint32 tgid, ThrText name);
