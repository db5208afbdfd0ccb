/* Packs the chosen records into new pages, and gives them the old file's metadata. */

#include "core/export/dat/repack.h"

#include "core/base/error.h"
#include "core/export/dat/bytes.h"
#include "core/export/dat/page-builder.h"
#include "core/export/dat/symbol-sieve.h"
#include "core/export/dat/writer.h"
#include "core/model/record-reader.h"

#include <glib/gi18n.h>

#define CHECK_INTERVAL (1u << 16)

typedef struct
{
  ThrDatPageBuilder builder; /* it has no page until the stream's first entry */
  guint buffer;              /* the writer's */
  guint32 cpu;
  gboolean has_lost; /* since its last entry that was kept */
  guint64 n_lost;
} Stream;

typedef struct
{
  ThrTrace *trace;
  const ThrSource *source;
  ThrDatOrigin origin;
  ThrDatWriter *writer;
  ThrRecordReader *reader;
  ThrSymbolSieve *symbols; /* NULL if the file has none */
  Stream *streams;         /* by ThrStreamId */
  ThrEntryId *last_entry;  /* by ThrTaskId: 1 more than the last kept that involves it or a thread that it
                              leads, or 0 */
  guint next_gap;
} Job;

static void
job_clear (Job *self)
{
  for (guint i = 0; i < self->trace->n_streams; i++)
    thr_dat_page_builder_clear (&self->streams[i].builder);

  g_clear_pointer (&self->writer, thr_dat_writer_free);
  g_clear_pointer (&self->symbols, thr_symbol_sieve_free);
  thr_record_reader_free (self->reader);
  thr_dat_origin_clear (&self->origin);
  g_free (self->streams);
  g_free (self->last_entry);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Job, job_clear)

gboolean
thr_fail_as_changed (GError **error)
{
  return thr_fail (error, THR_ERROR_DAMAGED, _ ("The trace’s file has changed since it was opened"));
}

static Stream *
get_stream (Job *self, ThrStreamId id)
{
  const ThrStream *original = &self->trace->streams[id];
  const ThrDatOriginStream *origin = &self->origin.streams[original->index_in_source];
  Stream *stream = &self->streams[id];

  if (stream->builder.page == NULL)
    {
      thr_dat_page_builder_init (&stream->builder, &origin->page_format);
      stream->buffer =
          thr_dat_writer_add_buffer (self->writer, origin->buffer, origin->clock, origin->page_format.size);
      stream->cpu = self->trace->cpus[original->cpu].number;
    }
  return stream;
}

static gboolean
flush (Job *self, Stream *stream, GError **error)
{
  return stream->builder.length == 0
         || thr_dat_writer_add_pages (self->writer, stream->buffer, stream->cpu,
                                      thr_dat_page_builder_take (&stream->builder), error);
}

/* A loss is kept even if the entry just after it is not. */
static void
note_gaps (Job *self, ThrTime from, ThrTime until)
{
  for (; self->next_gap < self->trace->gaps->len; self->next_gap++)
    {
      const ThrGap *gap = &g_array_index (self->trace->gaps, ThrGap, self->next_gap);

      if (gap->end > until)
        break;
      if (gap->end >= from)
        {
          self->streams[gap->stream].has_lost = TRUE;
          self->streams[gap->stream].n_lost += gap->n_lost;
        }
    }
}

static gboolean
add_event (Job *self, Stream *stream, const ThrRecord *record, GError **error)
{
  ThrText event = { (const char *) record->data, record->size };
  guint64 time = (guint64) record->time - (guint64) self->source->time_offset;

  if (stream->has_lost || !thr_dat_page_builder_add (&stream->builder, time, event))
    {
      if (!flush (self, stream, error))
        return FALSE;

      stream->builder.follows_loss = stream->has_lost;
      stream->builder.n_lost = stream->n_lost;
      stream->has_lost = FALSE;
      stream->n_lost = 0;
      return thr_dat_page_builder_add (&stream->builder, time, event) || thr_fail_as_changed (error);
    }
  return TRUE;
}

/* A process has its name from its main thread. */
static void
note_task (Job *self, ThrTaskId task, ThrEntryId entry)
{
  const ThrProcess *process = self->trace->tasks[task].process;

  self->last_entry[task] = entry + 1;
  if (process != NULL)
    self->last_entry[process->main_thread] = entry + 1;
}

static gboolean
add_entry (Job *self, ThrEntryId entry, GError **error)
{
  const ThrEntries *entries = &self->trace->entries;
  const ThrRecord *record = thr_record_reader_read (self->reader, entry);

  if (record->data == NULL)
    return thr_fail_as_changed (error);

  note_task (self, entries->task[entry], entry);
  if (entries->subject[entry] != THR_TASK_NONE)
    note_task (self, entries->subject[entry], entry);
  if (self->symbols != NULL)
    thr_symbol_sieve_add (self->symbols, record);
  return add_event (self, get_stream (self, entries->stream[entry]), record, error);
}

static gboolean
add_entries (Job *self, const ThrCrop *crop, ThrProgress *progress, GCancellable *cancellable, GError **error)
{
  const ThrEntries *entries = &self->trace->entries;
  ThrEntryId first = thr_entries_find_time (entries, crop->from);
  ThrEntryId end = thr_entries_find_time (entries, crop->to);
  ThrTime start = entries->time[crop->entries != NULL ? thr_bitmap_next (crop->entries, first) : first];

  for (ThrEntryId entry = first; entry < end; entry++)
    {
      if (entry % CHECK_INTERVAL == 0)
        {
          thr_progress_set (progress, entry - first, end - first);
          if (g_cancellable_set_error_if_cancelled (cancellable, error))
            return FALSE;
        }
      if (crop->entries != NULL && !thr_bitmap_get (crop->entries, entry))
        continue;

      note_gaps (self, start, entries->time[entry]);
      if (!add_entry (self, entry, error))
        return FALSE;
    }

  for (guint i = 0; i < self->trace->n_streams; i++)
    if (!flush (self, &self->streams[i], error))
      return FALSE;
  return TRUE;
}

/* The events that told a task's name may be among those left out. */
static GString *
make_task_names (const Job *self)
{
  g_autoptr (GString) lines = g_string_new (NULL);
  GString *section = g_string_new (NULL);

  for (ThrTaskId id = 0; id < self->trace->n_tasks; id++)
    {
      const ThrTask *task = &self->trace->tasks[id];
      const char *name;

      if (self->last_entry[id] == 0 || task->pid <= 0)
        continue;

      name = thr_task_get_name_at (task, self->trace->entries.time[self->last_entry[id] - 1]);
      if (name[0] != '\0' && !g_str_equal (name, THR_TASK_NO_NAME))
        g_string_append_printf (lines, "%d %s\n", task->pid, name);
    }

  thr_bytes_append_sized (section, 8, thr_text_from_buffer (lines), self->origin.machine.big_endian);
  return section;
}

static void
replace_section (Job *self, ThrDatId id, GString *contents)
{
  g_clear_pointer (&self->origin.sections[id], g_bytes_unref);
  self->origin.sections[id] = g_string_free_to_bytes (contents);
}

static gboolean
add_metadata (Job *self, GError **error)
{
  replace_section (self, THR_DAT_ID_COMMAND_LINES, make_task_names (self));
  if (self->symbols != NULL)
    replace_section (self, THR_DAT_ID_SYMBOLS, thr_symbol_sieve_make_section (self->symbols));

  for (guint i = 0; i < self->origin.options->len; i++)
    {
      const ThrDatOption *option = &g_array_index (self->origin.options, ThrDatOption, i);

      thr_dat_writer_add_option (self->writer, option->id, thr_text_from_bytes (option->value));
    }

  for (guint id = 0; id < THR_DAT_N_IDS; id++)
    if (self->origin.sections[id] != NULL
        && !thr_dat_writer_set_section (self->writer, id, thr_text_from_bytes (self->origin.sections[id]),
                                        error))
      return FALSE;
  return TRUE;
}

gboolean
thr_dat_repack (const ThrCrop *crop,
                ThrTrace *trace,
                ThrOutputFile *output,
                ThrProgress *progress,
                GCancellable *cancellable,
                GError **error)
{
  g_auto (Job) job = {
    .trace = trace,
    .source = g_ptr_array_index (trace->sources, 0),
    .reader = thr_record_reader_new (trace),
    .streams = g_new0 (Stream, trace->n_streams),
    .last_entry = g_new0 (ThrEntryId, trace->n_tasks),
  };

  job.source->class->get_dat_origin (job.source, &job.origin);
  if (job.origin.sections[THR_DAT_ID_SYMBOLS] != NULL)
    job.symbols = thr_symbol_sieve_new (thr_text_from_bytes (job.origin.sections[THR_DAT_ID_SYMBOLS]),
                                        &job.origin.streams[0].page_format);

  job.writer = thr_dat_writer_new (output, &job.origin.machine, error);
  return job.writer != NULL && add_entries (&job, crop, progress, cancellable, error)
         && add_metadata (&job, error) && thr_dat_writer_finish (job.writer, cancellable, error);
}
