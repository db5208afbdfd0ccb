/* Takes parsed lines in file order, and adds their events and losses to streams. */

#include "core/import/text/collector.h"

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/import/common/chunks.h"
#include "core/import/common/scan.h"
#include "core/import/common/type-table.h"
#include "core/import/text/block.h"
#include "core/import/text/graph-context.h"
#include "core/import/text/problems.h"
#include "core/import/text/systems.h"
#include "core/import/text/text-source.h"

#include <glib/gi18n.h>

typedef struct
{
  ThrBuilder *builder;
  GCancellable *cancellable;
  const ThrTextRange *range;
  ThrTextDialect dialect;
  double progress_scale;

  ThrTextTypeTable *types;
  GString *scratch;
  ThrGraphContext *graph; /* NULL until it is needed */
  ThrStringPool *instances;
  GHashTable *streams;           /* by the id of the instance and the CPU */
  ThrStreamWriter **top_streams; /* a shortcut to the top level's, by CPU */
  ThrTextProblems problems;

  ThrStreamWriter *losing_stream; /* whose loss was the line before, and its CPU */
  guint32 losing_cpu;
  guint32 n_cpus_declared;
  guint32 n_cpus_seen;
  gboolean in_trace; /* rather than in whatever surrounds it */
  gboolean has_events;
} Collector;

static ThrStreamWriter *
look_up_stream (Collector *self, ThrText instance, guint32 cpu, GError **error)
{
  /* The top level's empty name was interned first. */
  guint32 id = instance.length > 0 ? thr_string_pool_intern (self->instances, instance) : 0;
  gpointer key = GUINT_TO_POINTER (id * THR_MAX_CPUS + cpu);
  ThrStreamWriter *stream = g_hash_table_lookup (self->streams, key);

  if (G_LIKELY (stream != NULL))
    return stream;

  stream = thr_builder_add_stream (
      self->builder, id > 0 ? thr_string_pool_get (self->instances, id).data : NULL, cpu, error);
  g_hash_table_insert (self->streams, key, stream);
  self->n_cpus_seen = MAX (self->n_cpus_seen, cpu + 1);
  return stream;
}

static inline ThrStreamWriter *
get_stream (Collector *self, ThrText instance, guint32 cpu, GError **error)
{
  if (instance.length > 0)
    return look_up_stream (self, instance, cpu, error);

  if (G_UNLIKELY (self->top_streams[cpu] == NULL))
    self->top_streams[cpu] = look_up_stream (self, instance, cpu, error);
  return self->top_streams[cpu];
}

static ThrGraphContext *
get_graph (Collector *self)
{
  if (self->graph == NULL)
    self->graph = thr_graph_context_new (self->range, &self->dialect, self->cancellable);
  return self->graph;
}

/* Some exporters add this at time 0, which would stretch the timeline back to boot. */
static gboolean
is_false_clock_sync (const ThrTextLine *event)
{
  ThrText rest = event->info;
  ThrTime parent_time;

  return event->time == 0 && thr_scan_literal (&rest, THR_TEXT ("trace_event_clock_sync: parent_ts="))
         && thr_scan_time (&rest, THR_NS_PER_SECOND, &parent_time) && parent_time == 0;
}

static ThrEventType *
create_type (ThrText name)
{
  return thr_event_type_new (thr_text_find_system (name), name.data);
}

static ThrText
get_name (Collector *self, const ThrTextLine *event)
{
  if (!event->name_needs_prefix)
    return event->name;

  g_string_assign (self->scratch, event->body == THR_BODY_SYSCALL_ENTRY ? "sys_enter_" : "sys_exit_");
  thr_string_append (self->scratch, event->name);
  return thr_text_from_buffer (self->scratch);
}

static gboolean
collect_event (Collector *self, ThrTextLine *event, guint64 offset, GError **error)
{
  ThrStreamWriter *stream = g_steal_pointer (&self->losing_stream);
  ThrRecord record = { 0 };

  if (is_false_clock_sync (event))
    return TRUE;

  /* trace-cmd puts the instance's name on the line about a loss, and not on the event after it. */
  if (stream == NULL || event->instance.length > 0 || event->cpu != self->losing_cpu)
    stream = get_stream (self, event->instance, event->cpu, error);
  if (stream == NULL)
    return FALSE;

  record.type = thr_text_type_table_learn (self->types, get_name (self, event), event->fields,
                                           event->n_fields, event->shape, error);
  if (record.type == NULL)
    return FALSE;

  self->problems.lacks_times |= event->time == THR_TEXT_NO_TIME;
  if (G_UNLIKELY (event->time == THR_TEXT_NO_TIME || event->task.pid == THR_PID_UNKNOWN))
    thr_graph_context_complete (get_graph (self), event);
  if (G_UNLIKELY (event->is_cut))
    thr_text_tally_add (&self->problems.cut_events, offset, 1);

  record.time = event->time;
  thr_text_set_payload (&record, event);
  if (event->task.pid > 0)
    thr_stream_writer_add_task_hint (stream, event->time, event->task.pid, event->task.tgid,
                                     event->task.name);
  thr_stream_writer_add (stream, &record, event->task.pid, thr_text_locator_make (offset, event));
  self->in_trace = self->has_events = TRUE;
  return TRUE;
}

static gboolean
collect_loss (Collector *self, const ThrTextLine *line, GError **error)
{
  self->losing_stream = get_stream (self, line->instance, line->cpu, error);
  self->losing_cpu = line->cpu;
  if (self->losing_stream == NULL)
    return FALSE;

  thr_stream_writer_add_gap (self->losing_stream, line->count);
  return TRUE;
}

static void
collect_banner (Collector *self, const ThrTextLine *line)
{
  thr_graph_context_switch (get_graph (self), line);
  thr_builder_add_fallback_name (self->builder, line->task.pid, line->task.name);
  thr_builder_add_fallback_name (self->builder, line->next_task.pid, line->next_task.name);
}

static void
collect_header (Collector *self, const ThrTextLine *line)
{
  self->in_trace = TRUE;
  self->n_cpus_declared = MAX (self->n_cpus_declared, line->n_cpus);
  self->problems.n_overwritten += MIN (line->count, G_MAXUINT64 - self->problems.n_overwritten);
}

static gboolean
collect_line (Collector *self, ThrTextLine *line, guint64 offset, GError **error)
{
  switch (line->kind)
    {
    case THR_LINE_EVENT:
      return collect_event (self, line, offset, error);
    case THR_LINE_LOST:
      return collect_loss (self, line, error);
    case THR_LINE_TASK_SWITCH:
      collect_banner (self, line);
      break;
    case THR_LINE_PROCESS:
      thr_builder_add_process (self->builder, THR_TIME_AT_END, line->task.pid, THR_PID_UNKNOWN,
                               line->task.name, THR_TEXT (""));
      break;
    case THR_LINE_TRACER:
    case THR_LINE_TOTALS:
    case THR_LINE_CPUS:
      collect_header (self, line);
      break;
    case THR_LINE_LATE_START:
      self->problems.has_late_start = TRUE;
      break;
    case THR_LINE_RULE:
      /* In a kernel log it ends the dump. */
      self->in_trace &= !self->dialect.is_log;
      break;
    case THR_LINE_STRAY:
    case THR_LINE_DAMAGED:
      if (self->in_trace || line->kind == THR_LINE_DAMAGED)
        thr_text_tally_add (&self->problems.unreadable_lines, offset, line->count);
      break;
    case THR_LINE_BLANK:
    case THR_LINE_COMMENT:
      break;
    }
  return TRUE;
}

static gboolean
collect_block (gpointer result, guint64 offset, gpointer data, GError **error)
{
  Collector *self = data;
  ThrTextBlock *block = result;

  for (gsize i = 0; i < block->n_lines; i++)
    if (!collect_line (self, &block->lines[i], offset + (block->lines[i].text.data - block->text.data),
                       error))
      return FALSE;

  thr_builder_advance (self->builder, (guint64) (self->progress_scale * block->text.length));
  return TRUE;
}

static gboolean
continues_record (ThrText text, gpointer data)
{
  const Collector *self = data;
  ThrTextLine line;

  thr_text_line_parse (&line, text, &self->dialect);
  return line.kind == THR_LINE_STRAY || line.kind == THR_LINE_BLANK;
}

static gpointer
new_block (void)
{
  return g_new0 (ThrTextBlock, 1);
}

static void
free_block (gpointer block)
{
  thr_text_block_clear (block);
  g_free (block);
}

static void
parse_block (gpointer block, ThrText text, gpointer data)
{
  const Collector *self = data;

  thr_text_block_parse (block, text, &self->dialect);
}

/* A CPU that logged nothing still has a lane. The header has only a count, which tells
 * their numbers unless there are holes among those. */
static gboolean
add_quiet_cpus (Collector *self, GError **error)
{
  for (guint32 cpu = 0; self->n_cpus_seen <= self->n_cpus_declared && cpu < self->n_cpus_declared; cpu++)
    if (get_stream (self, THR_TEXT (""), cpu, error) == NULL)
      return FALSE;
  return TRUE;
}

static void
collector_clear (Collector *self)
{
  thr_text_type_table_free (self->types);
  g_string_free (self->scratch, TRUE);
  g_clear_pointer (&self->graph, thr_graph_context_free);
  thr_string_pool_free (self->instances);
  g_hash_table_unref (self->streams);
  g_free (self->top_streams);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Collector, collector_clear)

gboolean
thr_text_collect (const ThrTextRange *ranges,
                  guint n_ranges,
                  const ThrTextSurvey *survey,
                  guint64 file_size,
                  ThrBuilder *builder,
                  GCancellable *cancellable,
                  GError **error)
{
  static const ThrChunkFuncs funcs = { continues_record, new_block, free_block, parse_block, collect_block };
  g_auto (Collector) self = {
    .builder = builder,
    .cancellable = cancellable,
    .dialect = survey->dialect,
    .progress_scale = (double) file_size / MAX (thr_input_get_size (ranges->input), 1),
    .types = thr_text_type_table_new (builder, create_type),
    .scratch = g_string_new (NULL),
    .instances = thr_string_pool_new (),
    .streams = g_hash_table_new (thr_direct_hash, NULL),
    .top_streams = g_new0 (ThrStreamWriter *, THR_MAX_CPUS),
  };

  thr_string_pool_intern (self.instances, THR_TEXT (""));
  for (self.range = ranges; self.range < ranges + n_ranges; self.range++)
    if (!thr_text_read_chunks (self.range, &funcs, &self, cancellable, error))
      return FALSE;

  if (!self.has_events && !survey->has_header && self.dialect.is_log)
    return thr_fail (error, THR_ERROR_UNKNOWN_FORMAT,
                     _ ("It is a kernel log with no dump of the ftrace buffer in it"));

  thr_text_type_table_report (self.types);
  thr_text_problems_report (&self.problems, ranges->input, builder, cancellable);
  return add_quiet_cpus (&self, error);
}
