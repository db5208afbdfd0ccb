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
  guint64 ns_per_tick;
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
      stream->ns_per_tick = origin->ns_per_tick;
    }
  return stream;
}

static gboolean
flush (Job *self, Stream *stream, GError **error)
{
  return (stream->builder.length == 0 && !stream->builder.follows_loss)
         || thr_dat_writer_add_pages (self->writer, stream->buffer, stream->cpu,
                                      thr_dat_page_builder_take (&stream->builder), error);
}

static void
note_gap (Job *self, const ThrGap *gap)
{
  Stream *stream = &self->streams[gap->stream];

  stream->has_lost = TRUE;
  stream->n_lost += MIN (gap->n_lost, G_MAXINT64 - stream->n_lost);
}

static guint64
make_stamp (const Job *self, const Stream *stream, ThrTime time)
{
  return ((guint64) time - (guint64) self->source->time_offset) / stream->ns_per_tick;
}

/* The next page says what was lost before it. */
static gboolean
start_page (Job *self, Stream *stream, GError **error)
{
  if (!flush (self, stream, error))
    return FALSE;

  stream->builder.follows_loss = stream->has_lost;
  stream->builder.n_lost = stream->n_lost;
  stream->has_lost = FALSE;
  stream->n_lost = 0;
  return TRUE;
}

static gboolean
add_event (Job *self, Stream *stream, const ThrRecord *record, GError **error)
{
  ThrText event = { (const char *) record->data, record->size };
  guint64 stamp = make_stamp (self, stream, record->time);

  if (!stream->has_lost && thr_dat_page_builder_add (&stream->builder, stamp, event))
    return TRUE;
  return start_page (self, stream, error)
         && (thr_dat_page_builder_add (&stream->builder, stamp, event) || thr_fail_as_changed (error));
}

/* A loss that no event follows gets an empty page. */
static gboolean
finish_stream (Job *self, ThrStreamId id, ThrTime end, GError **error)
{
  Stream *stream = &self->streams[id];

  if (stream->has_lost)
    {
      if (!start_page (self, get_stream (self, id), error))
        return FALSE;
      thr_dat_page_builder_set_time (&stream->builder, make_stamp (self, stream, end));
    }
  return flush (self, stream, error);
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
add_entries (Job *self, const ThrPart *part, ThrProgress *progress, GCancellable *cancellable, GError **error)
{
  for (ThrEntryId entry = part->first; entry <= part->last; entry++)
    {
      const ThrGap *gap = thr_part_find_gap_before (part, entry);

      if (entry % CHECK_INTERVAL == 0)
        {
          thr_progress_set (progress, entry - part->first, part->last + 1 - part->first);
          if (g_cancellable_set_error_if_cancelled (cancellable, error))
            return FALSE;
        }

      if (gap != NULL)
        note_gap (self, gap);
      if (thr_bitmap_get (part->entries, entry) && !add_entry (self, entry, error))
        return FALSE;
    }

  for (guint i = 0; i < part->open_gaps->len; i++)
    note_gap (self, &g_array_index (part->open_gaps, ThrGap, i));
  for (guint i = 0; i < self->trace->n_streams; i++)
    if (!finish_stream (self, i, self->trace->entries.time[part->last], error))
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

static void
add_narrowing (Job *self, ThrNarrowing narrowing)
{
  g_autofree char *line = thr_narrowing_format_line (narrowing);

  thr_dat_writer_add_option (self->writer, THR_DAT_ID_CPU_STATISTICS, (ThrText){ line, strlen (line) + 1 });
}

static gboolean
add_metadata (Job *self, const ThrPart *part, GError **error)
{
  if (part->narrowing != 0)
    add_narrowing (self, part->narrowing);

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
thr_dat_repack (const ThrPart *part,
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
  return job.writer != NULL && add_entries (&job, part, progress, cancellable, error)
         && add_metadata (&job, part, error) && thr_dat_writer_finish (job.writer, cancellable, error);
}
