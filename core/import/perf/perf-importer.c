/* Turns the records of perf's text into entries. */

#include "core/import/perf/perf-importer.h"

#include "core/import/common/chunks.h"
#include "core/import/common/encoding.h"
#include "core/import/common/scan.h"
#include "core/import/common/tally.h"
#include "core/import/common/type-table.h"
#include "core/import/perf/perf-source.h"

#include <glib/gi18n.h>

/* Prompts and messages above the first sample. More count against the format. */
#define MAX_PREAMBLE_LINES 50

/* Between samples that have no times. */
#define TIME_STEP 1000

typedef struct
{
  ThrBuilder *builder;
  ThrSource *source;
  ThrTextTypeTable *types;
  ThrStreamWriter **streams; /* by CPU */
  double progress_scale;
  ThrTime next_time;
  ThrTextTally unreadable;
  gboolean has_samples, lacks_times, lacks_cpus;
} Import;

static gboolean
probe (ThrText file_head)
{
  g_autoptr (GString) buffer = g_string_new (NULL);
  g_auto (ThrPerfBlock) block = { 0 };
  gsize n_samples = 0;
  gsize n_strays = 0;

  thr_perf_block_parse (&block, thr_text_decode_head (file_head, buffer), G_MAXUINT);
  for (guint i = 0; i < block.records->len; i++)
    {
      const ThrPerfRecord *record = &g_array_index (block.records, ThrPerfRecord, i);

      if (record->kind == THR_PERF_STRAY && n_samples == 0
          && memchr (record->text.data, '\0', record->text.length))
        return FALSE;

      /* "main 4" above " 17 2" is folded stacks, so only a time or an event is a sure sign. */
      if (record->kind == THR_PERF_SAMPLE)
        n_samples += record->header.time != THR_PERF_NO_TIME
                     || (record->stack.length > 0
                         && (record->header.event.length > 0 || record->stack.data[0] == '\t'));
      else if (record->kind == THR_PERF_STRAY)
        n_strays += n_samples > 0 || i >= MAX_PREAMBLE_LINES;
    }
  return n_samples > 0 && n_samples >= n_strays;
}

static ThrEventType *
create_type (ThrText spelling)
{
  ThrPerfEvent event = thr_perf_event_parse (spelling);
  g_autofree char *system = g_strndup (event.system.data, event.system.length);
  g_autofree char *name = g_strndup (event.name.data, event.name.length);
  ThrEventType *type = thr_event_type_new (system, name);

  if (!event.is_tracepoint)
    type->role = THR_ROLE_NONE;
  return type;
}

static ThrStreamWriter *
get_stream (Import *self, guint32 cpu, GError **error)
{
  if (cpu == THR_PERF_NO_CPU)
    {
      self->lacks_cpus = TRUE;
      cpu = 0;
    }

  if (self->streams[cpu] == NULL)
    self->streams[cpu] = thr_builder_add_stream (self->builder, NULL, cpu, error);
  return self->streams[cpu];
}

/* perf calls a task that it has no name for ":PID". */
static ThrText
get_known_name (const ThrPerfHeader *header)
{
  ThrText rest = header->task_name;
  guint64 pid;

  return thr_scan_character (&rest, ':') && thr_text_to_unsigned (rest, &pid) ? THR_TEXT ("")
                                                                              : header->task_name;
}

static gboolean
collect_sample (Import *self, const ThrPerfRecord *sample, guint64 offset, GError **error)
{
  const ThrPerfHeader *header = &sample->header;
  ThrStreamWriter *stream = get_stream (self, header->cpu, error);
  ThrRecord record = { .time = header->time != THR_PERF_NO_TIME ? header->time : self->next_time };
  ThrEventType *type;

  if (stream == NULL)
    return FALSE;

  type = thr_text_type_table_learn (self->types, sample->event.spelling, sample->fields, sample->n_fields,
                                    sample->shape, error);
  if (type == NULL)
    return FALSE;

  type->is_sample |= !sample->event.is_tracepoint || sample->stack.length > 0;
  record.type = type;
  thr_perf_set_payload (&record, sample);
  if (header->pid > 0)
    thr_stream_writer_add_task_hint (stream, record.time, header->pid, header->tgid, get_known_name (header));
  thr_stream_writer_add (stream, &record, header->pid, offset);

  self->next_time = MIN (record.time + TIME_STEP, THR_TIME_MAX);
  self->lacks_times |= header->time == THR_PERF_NO_TIME;
  self->has_samples = TRUE;
  return TRUE;
}

static gboolean
collect_loss (Import *self, const ThrPerfRecord *loss, GError **error)
{
  ThrStreamWriter *stream = get_stream (self, loss->header.cpu, error);

  if (stream != NULL)
    thr_stream_writer_add_gap (stream, loss->n_lost);
  return stream != NULL;
}

/* From the comments that --header prints. */
static void
collect_fact (ThrText comment, ThrText key, char **fact)
{
  if (*fact == NULL && thr_scan_literal (&comment, key))
    *fact = thr_text_to_printable (thr_text_trim (comment));
}

static gboolean
collect_record (Import *self, const ThrPerfRecord *record, guint64 offset, GError **error)
{
  switch (record->kind)
    {
    case THR_PERF_SAMPLE:
      return collect_sample (self, record, offset, error);
    case THR_PERF_LOSS:
      return collect_loss (self, record, error);
    case THR_PERF_COMMENT:
      collect_fact (record->text, THR_TEXT ("os release :"), &self->source->kernel_release);
      collect_fact (record->text, THR_TEXT ("arch :"), &self->source->architecture);
      break;
    case THR_PERF_STRAY:
      if (self->has_samples)
        thr_text_tally_add (&self->unreadable, offset, 1);
      break;
    }
  return TRUE;
}

static gboolean
collect_block (gpointer result, guint64 offset, gpointer data, GError **error)
{
  const ThrPerfBlock *block = result;
  Import *self = data;

  for (guint i = 0; i < block->records->len; i++)
    {
      const ThrPerfRecord *record = &g_array_index (block->records, ThrPerfRecord, i);

      if (!collect_record (self, record, offset + (record->text.data - block->text.data), error))
        return FALSE;
    }

  thr_builder_advance (self->builder, (guint64) (self->progress_scale * (double) block->text.length));
  return TRUE;
}

static gboolean
continues_record (ThrText line, gpointer data)
{
  return thr_perf_line_continues (line);
}

static gpointer
new_block (void)
{
  return g_new0 (ThrPerfBlock, 1);
}

static void
free_block (gpointer block)
{
  thr_perf_block_clear (block);
  g_free (block);
}

static void
parse_block (gpointer block, ThrText text, gpointer data)
{
  thr_perf_block_parse (block, text, G_MAXUINT);
}

static void
report (const Import *self, ThrInput *text, GCancellable *cancellable)
{
  thr_text_type_table_report (self->types);
  thr_text_tally_report_unreadable (&self->unreadable, text, self->builder, cancellable);
  if (self->lacks_times)
    thr_builder_notice (self->builder,
                        _ ("It has no times, so samples are placed 1 µs apart, in file order"));
  if (self->lacks_cpus)
    thr_builder_notice (self->builder, _ ("It has no CPU numbers, so samples are shown on CPU 0. Record with "
                                          "“perf record --sample-cpu” to have them"));
}

static gboolean
import (ThrInput *input, ThrBuilder *builder, GCancellable *cancellable, GError **error)
{
  static const ThrChunkFuncs funcs = { continues_record, new_block, free_block, parse_block, collect_block };
  guint64 start;
  g_autoptr (ThrInput) text = thr_text_decode (input, &start, cancellable, error);
  g_autofree ThrStreamWriter **streams = g_new0 (ThrStreamWriter *, THR_MAX_CPUS);
  Import self = { .builder = builder, .streams = streams };
  ThrTextRange range;
  gboolean is_read;

  if (text == NULL)
    return FALSE;

  range = thr_text_range_make (text, start);
  self.source = thr_perf_source_new (text);
  self.types = thr_text_type_table_new (builder, create_type);
  self.progress_scale = (double) thr_input_get_size (input) / (double) MAX (range.end, 1);
  thr_builder_set_source (builder, self.source);

  is_read = thr_text_read_chunks (&range, &funcs, &self, cancellable, error);
  if (is_read)
    report (&self, text, cancellable);
  thr_text_type_table_free (self.types);
  return is_read;
}

const ThrImporter thr_perf_importer = { .probe = probe, .import = import };
