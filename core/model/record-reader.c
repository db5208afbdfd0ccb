/* Keeps a cursor for each source, and asks that source for payloads. */

#include "core/model/record-reader.h"

#include "core/model/trace.h"

struct _ThrRecordReader
{
  ThrTrace *trace;
  ThrRecord record;
  gpointer cursors[]; /* one for each source */
};

ThrRecordReader *
thr_record_reader_new (ThrTrace *trace)
{
  ThrRecordReader *self = g_malloc0 (sizeof *self + trace->sources->len * sizeof (gpointer));

  self->trace = thr_trace_ref (trace);
  return self;
}

void
thr_record_reader_free (ThrRecordReader *self)
{
  for (guint i = 0; i < self->trace->sources->len; i++)
    {
      const ThrSource *source = g_ptr_array_index (self->trace->sources, i);

      if (self->cursors[i] != NULL && source->class->free_cursor != NULL)
        source->class->free_cursor (self->cursors[i]);
    }
  thr_trace_unref (self->trace);
  g_free (self);
}

const ThrRecord *
thr_record_reader_read (ThrRecordReader *self, ThrEntryId entry)
{
  const ThrEntries *entries = &self->trace->entries;
  const ThrStream *stream = &self->trace->streams[entries->stream[entry]];
  const ThrSource *source = stream->source;

  self->record = (ThrRecord){
    .time = entries->time[entry],
    .type = thr_trace_get_entry_type (self->trace, entry)->recorded_as,
    .entry = entry,
    .task = entries->task[entry],
    .cpu = stream->cpu,
  };

  if (!source->class->read (source, &self->cursors[source->index], stream->index_in_source,
                            thr_entries_get_locator (entries, entry), &self->record))
    {
      self->record.data = NULL;
      self->record.size = 0;
      thr_input_note_failure (source->input);
    }
  return &self->record;
}
