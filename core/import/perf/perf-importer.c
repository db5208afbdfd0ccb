/* Turns the records of perf's text into entries. */

#include "core/import/importer.h"

#include "core/import/lines/chunks.h"
#include "core/import/lines/encoding.h"
#include "core/import/lines/lexer.h"
#include "core/import/lines/tally.h"
#include "core/import/lines/type-table.h"
#include "core/import/perf/lacks.h"
#include "core/import/perf/switches.h"
#include "core/model/record.h"

#include <glib/gi18n.h>

/* Answers questions about perf's samples. An entry's locator is the offset of its first
 * line, and it is parsed again when it is wanted. */

/* A record's payload is its parsed lines. */
static inline void
set_payload (ThrRecord *record, const ThrPerfRecord *sample)
{
  record->data = (const guint8 *) sample;
  record->size = sizeof *sample;
}

#define USUAL_SAMPLE_SIZE ((gsize) 4 << 10)
#define MAX_SAMPLE_SIZE ((gsize) 16 << 20)

typedef struct
{
  ThrSource parent;
  ThrInput *text;
  ThrPerfLayout layout;
} PerfSource;

typedef struct
{
  ThrWindowCache *cache;
  ThrPerfBlock block;
} Cursor;

static const ThrPerfRecord *
get_sample (const ThrRecord *record)
{
  return (gconstpointer) record->data;
}

/* Parses the record at @offset, reading more until a whole line after it shows that it has ended. */
static gboolean
parse_at (Cursor *cursor, guint64 offset, guint64 available)
{
  for (gsize size = USUAL_SAMPLE_SIZE;; size *= 4)
    {
      ThrText text, rest;

      if (!thr_window_cache_read (cursor->cache, offset, MIN (size, available), &text))
        return FALSE;

      rest = thr_perf_block_parse (&cursor->block, text, 1);
      if (size >= MIN (available, MAX_SAMPLE_SIZE) || thr_lex_contains (rest, THR_TEXT ("\n")))
        return cursor->block.records->len > 0;
    }
}

static gboolean
read_record (const ThrSource *source, gpointer *state, guint stream, guint64 locator, ThrRecord *record)
{
  const PerfSource *self = (const PerfSource *) source;
  Cursor *cursor = *state;

  if (cursor == NULL)
    {
      *state = cursor = g_new0 (Cursor, 1);
      cursor->cache = thr_window_cache_new (self->text);
      cursor->block.layout = self->layout;
    }

  if (!parse_at (cursor, locator, thr_input_get_size (self->text) - locator)
      || !thr_perf_record_is_event (&g_array_index (cursor->block.records, ThrPerfRecord, 0)))
    return FALSE;

  set_payload (record, &g_array_index (cursor->block.records, ThrPerfRecord, 0));
  return TRUE;
}

static void
free_cursor (gpointer data)
{
  Cursor *cursor = data;

  thr_perf_block_clear (&cursor->block);
  thr_window_cache_free (cursor->cache);
  g_free (cursor);
}

static ThrValue
get_value (const ThrRecord *record, const ThrField *field)
{
  return thr_text_find_value (get_sample (record)->fields, get_sample (record)->n_fields, field);
}

static void
foreach_frame (const ThrRecord *record, ThrFrameFunc func, gpointer data)
{
  g_autoptr (GString) scratch = NULL;
  ThrText stack = get_sample (record)->stack;
  ThrPerfFrame frame;

  for (ThrText rest = stack; thr_perf_stack_next (stack, &rest, &frame);)
    {
      gboolean in_kernel = thr_perf_frame_is_in_kernel (&frame);

      for (ThrText callee; (callee = thr_perf_frame_take_inlined (&frame)).length > 0;)
        func (callee, in_kernel, data);

      if (frame.symbol.length == 0 && scratch == NULL)
        scratch = g_string_new (NULL);
      func (thr_perf_frame_get_name (&frame, scratch), in_kernel, data);
    }
}

static ThrSampleFacts
describe_sample (const ThrRecord *record)
{
  return (ThrSampleFacts){ get_sample (record)->header.period, get_sample (record)->header.task_name };
}

/* A sample reads as a stack event does. */
static void
append_info (const ThrRecord *record, GString *string)
{
  const ThrPerfRecord *sample = get_sample (record);

  if (sample->event.is_tracepoint || sample->stack.length == 0)
    thr_string_append (string, sample->header.body);
  else
    thr_record_append_stack (record, string);
}

static void
finalize (ThrSource *source)
{
  thr_input_unref (((PerfSource *) source)->text);
}

/* Holds a reference to @text, which is the file or what it was converted to. */
static ThrSource *
source_new (ThrInput *text, ThrPerfLayout layout)
{
  static const ThrSourceClass class = {
    .read = read_record,
    .append_info = append_info,
    .finalize = finalize,
    .free_cursor = free_cursor,
    .get_value = get_value,
    .foreach_frame = foreach_frame,
    .describe_sample = describe_sample,
  };
  PerfSource *self = thr_source_new (&class, sizeof *self, "perf script");

  self->text = thr_input_ref (text);
  self->layout = layout;
  return &self->parent;
}

/* Prompts and messages above the first sample. More count against the format. */
#define MAX_PREAMBLE_LINES 50

/* Enough to tell, even after the comments that describe a large machine. */
#define MAX_PROBED_RECORDS 2048

/* Between samples that have no times. */
#define TIME_STEP 1000

typedef struct
{
  ThrStreamWriter *stream;
  guint64 n_shared_losses; /* that it has been given a gap for */
} Cpu;

typedef struct
{
  ThrBuilder *builder;
  GCancellable *cancellable;
  ThrTextRange range;
  ThrChunkReader *reader;
  ThrSource *source;
  ThrPerfLayout layout;
  ThrTextTypeTable *types;
  Cpu *cpus;               /* by number */
  guint64 n_shared_losses; /* those that name no CPU, and so may be on any */
  ThrPerfSwitches switches;
  double progress_scale;
  ThrTime next_time;
  ThrTextTally unreadable;
  gboolean has_samples, has_placed_loss, has_unplaced_loss;
} Import;

/* Whether @sample is unlike anything in another format. "main 4" above " 17 2" is folded stacks. */
static gboolean
is_sure_sign (ThrPerfLayout layout, const ThrPerfRecord *sample)
{
  const ThrPerfHeader *header = &sample->header;
  gboolean has_time = header->time != THR_PERF_NO_TIME;
  gboolean has_event = header->event.length > 0;
  ThrText stack = sample->stack;
  guint64 count;

  if (stack.length == 0)
    return has_time || (has_event && (sample->event.is_tracepoint || header->period > 0));

  /* A frame on the sample's own line. */
  if (stack.data < sample->text.data + sample->text.length)
    return has_time || has_event || !thr_text_to_unsigned (thr_perf_take_last_word (&stack), &count);
  if (layout != THR_PERF_WITH_IDS)
    return thr_perf_is_padded_frame (stack);
  return has_time || has_event || stack.data[0] == '\t';
}

/* How many samples @head surely has in @layout, or 0 if more of its lines make no sense. */
static gsize
count_samples (ThrText head, ThrPerfLayout layout, gsize *n_strays)
{
  g_auto (ThrPerfBlock) block = { .layout = layout };
  gsize n_samples = 0;

  *n_strays = 0;
  thr_perf_block_parse (&block, head, MAX_PROBED_RECORDS);
  for (guint i = 0; i < block.records->len; i++)
    {
      const ThrPerfRecord *record = &g_array_index (block.records, ThrPerfRecord, i);

      if (record->kind == THR_PERF_STRAY && n_samples == 0
          && memchr (record->text.data, '\0', record->text.length))
        return 0;

      if (thr_perf_record_is_event (record))
        n_samples += record->kind != THR_PERF_SAMPLE || is_sure_sign (layout, record);
      else if (record->kind == THR_PERF_STRAY)
        *n_strays += n_samples > 0 || i >= MAX_PREAMBLE_LINES;
    }
  return n_samples >= *n_strays ? n_samples : 0;
}

/* Without ids, a sample has a colon or padding. Folded stacks seldom do, and need no more parsing. */
static gboolean
has_columns (ThrText head)
{
  return thr_lex_contains (head, THR_TEXT (": ")) || thr_lex_contains (head, THR_TEXT ("   "))
         || thr_lex_contains (head, THR_TEXT ("\n ")) || thr_lex_contains (head, THR_TEXT ("\n\t"));
}

/* Returns FALSE if no layout suits @head. Each asks less of a line than the one before, so it
 * wins only if it reads a good deal more. */
static gboolean
find_layout (ThrText head, ThrPerfLayout *best)
{
  gsize most = 0;

  *best = THR_PERF_WITH_IDS;
  for (ThrPerfLayout layout = 0; layout < THR_PERF_N_LAYOUTS; layout++)
    {
      gsize n_strays;
      gsize n_samples = count_samples (head, layout, &n_strays);

      if (n_samples > most + most / 2)
        {
          most = n_samples;
          *best = layout;
        }

      if ((n_samples > 0 && n_strays == 0) || !has_columns (head))
        break;
    }
  return most > 0;
}

static gboolean
probe (ThrText file_head)
{
  g_autoptr (GString) buffer = g_string_new (NULL);
  ThrPerfLayout layout;

  return find_layout (thr_text_decode_head (file_head, buffer), &layout);
}

/* Whether its first line is a sample that begins with its CPU or its date. */
static gboolean
probe_without_tasks (ThrText file_head)
{
  g_autoptr (GString) buffer = g_string_new (NULL);
  ThrText rest = thr_text_decode_head (file_head, buffer);
  ThrPerfHeader header;
  ThrText line;

  do
    line = thr_lex_line (&rest);
  while (thr_lex_peek (line, 0) == '#');

  return (thr_perf_header_parse (&header, THR_PERF_WITHOUT_IDS, line)
          || thr_perf_header_parse_bare (&header, THR_PERF_WITHOUT_IDS, line))
         && header.task_name.length == 0 && (header.cpu != THR_PERF_NO_CPU || header.time != THR_PERF_NO_TIME)
         && probe (file_head);
}

static ThrEventType *
create_type (ThrText spelling)
{
  gboolean is_switch = thr_text_equal (spelling, THR_TEXT (THR_PERF_SWITCH_EVENT));
  ThrPerfEvent event = thr_perf_event_parse (is_switch ? THR_TEXT ("context_switch") : spelling);
  g_autofree char *system = g_strndup (event.system.data, event.system.length);
  g_autofree char *name = g_strndup (event.name.data, event.name.length);
  ThrEventType *type = thr_event_type_new (system, name);

  if (!event.is_tracepoint)
    type->role = is_switch ? THR_ROLE_SWITCH : THR_ROLE_NONE;
  return type;
}

static void
catch_up_with_losses (const Import *self, Cpu *cpu)
{
  if (cpu->n_shared_losses != self->n_shared_losses)
    thr_stream_writer_add_gap (cpu->stream, 0);
  cpu->n_shared_losses = self->n_shared_losses;
}

static ThrStreamWriter *
get_stream (Import *self, guint32 number, GError **error)
{
  Cpu *cpu = &self->cpus[number != THR_PERF_NO_CPU ? number : 0];

  if (cpu->stream == NULL)
    cpu->stream = thr_builder_add_stream (self->builder, NULL, cpu - self->cpus, error);
  if (cpu->stream != NULL)
    catch_up_with_losses (self, cpu);
  return cpu->stream;
}

static gboolean
collect_event (Import *self, const ThrPerfRecord *event, guint64 offset, GError **error)
{
  const ThrPerfHeader *header = &event->header;
  ThrStreamWriter *stream = get_stream (self, header->cpu, error);
  ThrRecord record = { .time = header->time != THR_PERF_NO_TIME ? header->time : self->next_time };
  gint32 pid = event->kind != THR_PERF_SWITCH_IN ? header->pid : THR_PID_UNKNOWN;
  ThrEventType *type;

  if (stream == NULL)
    return FALSE;

  type = thr_text_type_table_learn (self->types, event->event.spelling, event->fields, event->n_fields,
                                    event->shape, error);
  if (type == NULL)
    return FALSE;

  type->is_sample |=
      event->kind == THR_PERF_SAMPLE && (!event->event.is_tracepoint || event->stack.length > 0);
  record.type = type;
  set_payload (&record, event);
  if (header->pid > 0)
    thr_stream_writer_add_task_hint (stream, record.time, header->pid, header->tgid,
                                     thr_perf_record_get_known_name (event));

  /* The header has -1 for a thread that has exited, and under -F pid the id of its process. */
  if (type->role == THR_ROLE_SWITCH
      && !thr_perf_switches_add (&self->switches, event->kind, header->cpu, &record, &pid))
    return TRUE;
  thr_stream_writer_add (stream, &record, pid, offset);

  self->next_time = MIN (record.time + TIME_STEP, THR_TIME_MAX);
  self->source->counts_ticks |= header->time == THR_PERF_NO_TIME;
  self->source->lacks_cpus |= header->cpu == THR_PERF_NO_CPU;
  self->has_samples = TRUE;
  return TRUE;
}

static gboolean
collect_loss (Import *self, const ThrPerfRecord *loss, GError **error)
{
  ThrStreamWriter *stream;

  self->n_shared_losses += loss->header.cpu == THR_PERF_NO_CPU;
  self->switches.count = 0;
  self->has_placed_loss |= loss->n_lost > 0;

  stream = get_stream (self, loss->header.cpu, error);
  if (stream != NULL)
    thr_stream_writer_add_gap (stream, loss->n_lost);
  return stream != NULL;
}

/* From the comments that --header prints. */
static void
collect_fact (ThrText comment, ThrText key, char **fact)
{
  if (*fact == NULL && thr_lex_literal (&comment, key))
    *fact = thr_text_to_printable (thr_text_trim (comment));
}

static gboolean
collect_record (Import *self, const ThrPerfRecord *record, guint64 offset, GError **error)
{
  switch (record->kind)
    {
    case THR_PERF_SAMPLE:
    case THR_PERF_SWITCH_OUT:
    case THR_PERF_SWITCH_IN:
      return collect_event (self, record, offset, error);
    case THR_PERF_UNPLACED_LOSS:
      self->has_unplaced_loss = TRUE;
      break;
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
  return thr_perf_line_continues (((const Import *) data)->layout, line);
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
parse_block (gpointer result, ThrText text, gpointer data)
{
  ThrPerfBlock *block = result;

  block->layout = ((const Import *) data)->layout;
  thr_perf_block_parse (block, text, G_MAXUINT);
}

static void
finish_losses (Import *self)
{
  /* Any stretch may lack switches and wake-ups, just as if a filter had chosen among them. */
  if (self->has_unplaced_loss && !self->has_placed_loss)
    {
      self->source->narrowing |= THR_NARROWED_BY_FILTER;
      thr_builder_warn (self->builder, _ ("perf lost events, and the text does not say when. Run "
                                          "“perf script --show-lost-events” to have that"));
    }

  for (guint number = 0; number < THR_MAX_CPUS; number++)
    if (self->cpus[number].stream != NULL)
      catch_up_with_losses (self, &self->cpus[number]);
}

static void
report (const Import *self)
{
  thr_text_type_table_report (self->types);
  thr_text_tally_report_unreadable (&self->unreadable, self->range.input, self->builder, self->cancellable);
  thr_perf_report_lacks (self->builder);
}

static ThrProducerStatus
produce (gpointer data, GError **error)
{
  Import *self = data;
  ThrProducerStatus status = thr_chunk_reader_step (self->reader, self->cancellable, error);

  if (status == THR_PRODUCER_DONE)
    {
      finish_losses (self);
      report (self);
    }
  return status;
}

static void
import_free (gpointer data)
{
  Import *self = data;

  thr_chunk_reader_free (self->reader);
  thr_text_type_table_free (self->types);
  g_free (self->cpus);
  g_free (self);
}

static gboolean
import (ThrInput *input, ThrBuilder *builder, GCancellable *cancellable, GError **error)
{
  static const ThrChunkFuncs funcs = { continues_record, new_block, free_block, parse_block, collect_block };
  guint64 start;
  g_autoptr (ThrInput) text = thr_text_decode (input, &start, cancellable, error);
  g_autoptr (GString) head = g_string_new (NULL);
  Import *self;

  if (text == NULL)
    return FALSE;

  self = g_new (Import, 1);
  *self =
      (Import){ builder, cancellable, thr_text_range_make (text, start), .cpus = g_new0 (Cpu, THR_MAX_CPUS) };
  find_layout (thr_text_range_read (&self->range, start, THR_PROBE_SIZE, head), &self->layout);
  self->reader = thr_chunk_reader_new (&self->range, &funcs, self);
  self->source = source_new (text, self->layout);
  self->types = thr_text_type_table_new (builder, create_type);
  self->progress_scale = (double) thr_input_get_size (input) / (double) MAX (self->range.end, 1);
  thr_builder_set_source (builder, self->source);
  thr_builder_set_producer (builder, produce, self);
  thr_builder_call_at_end (builder, import_free, self);
  return TRUE;
}

const ThrImporter thr_perf_importer = { .probe = probe, .import = import };
const ThrImporter thr_perf_without_tasks_importer = { .probe = probe_without_tasks, .import = import };
