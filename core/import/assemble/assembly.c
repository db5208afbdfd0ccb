/* Owns the parts of a load, and runs its last steps in order. */

#include "core/import/assemble/assembly.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/base/parallel.h"
#include "core/import/assemble/builder-private.h"
#include "core/import/assemble/merge.h"
#include "core/import/assemble/stream-writer-private.h"
#include "core/import/assemble/task-table.h"

#include <glib/gi18n.h>

/* Describes the stream writers in the trace's tables. */

static ThrStreamWriter *
get_writer (const ThrAssembly *assembly, gsize stream)
{
  return g_ptr_array_index (assembly->writers, stream);
}

static void
list_cpus_of_source (ThrAssembly *assembly, const ThrSource *source)
{
  ThrTrace *trace = assembly->trace;
  guint first_cpu = trace->n_cpus;

  for (guint i = 0; i < trace->n_streams; i++)
    {
      guint32 number = get_writer (assembly, i)->cpu_number;

      if (trace->streams[i].source != source)
        continue;
      if (trace->n_cpus == first_cpu || trace->cpus[trace->n_cpus - 1].number != number)
        trace->cpus[trace->n_cpus++] = (ThrCpu){ .source = source, .number = number };
      trace->streams[i].cpu = trace->n_cpus - 1;
    }
}

static void
list_buffers_of_source (ThrAssembly *assembly, const ThrSource *source)
{
  ThrTrace *trace = assembly->trace;
  g_autoptr (ThrStringPool) names = thr_string_pool_new ();
  guint first_buffer = trace->n_buffers;

  for (guint i = 0; i < trace->n_streams; i++)
    if (trace->streams[i].source == source)
      {
        const char *name = get_writer (assembly, i)->buffer_name;

        trace->streams[i].buffer = first_buffer + thr_string_pool_intern (names, thr_text_from_string (name));
        trace->buffers[trace->streams[i].buffer] = (ThrBuffer){ .source = source, .name = name };
      }
  trace->n_buffers += thr_string_pool_count (names);
}

/* A file's sources stay together, however late one of them turned up. */
static int
compare_builders (gconstpointer a, gconstpointer b)
{
  return THR_COMPARE ((*(ThrBuilder *const *) a)->eldest->id, (*(ThrBuilder *const *) b)->eldest->id);
}

static void
sort_sources (ThrAssembly *assembly)
{
  g_autoptr (GPtrArray) builders = g_ptr_array_new ();

  g_ptr_array_extend (builders, assembly->builders, NULL, NULL);
  g_ptr_array_sort (builders, compare_builders);
  for (guint i = 0, index = 0; i < builders->len; i++)
    {
      ThrSource *source = ((ThrBuilder *) builders->pdata[i])->source;

      if (source != NULL)
        assembly->trace->sources->pdata[source->index = index++] = source;
    }
}

/* Gives the entries their streams' final ids, and counts those of each stream and type. */
static void
number_streams (ThrAssembly *assembly)
{
  ThrTrace *trace = assembly->trace;
  g_autofree ThrStreamId *ids = g_new (ThrStreamId, trace->n_streams);

  g_ptr_array_sort (assembly->writers, thr_stream_writers_compare);
  for (guint i = 0; i < trace->n_streams; i++)
    ids[get_writer (assembly, i)->id] = i;

  for (gsize block = 0; block < thr_entries_count_blocks (&trace->entries); block++)
    {
      const ThrBlockTables *tables = &trace->entries.tables[block];

      for (ThrEntryKind *kind = tables->kinds; kind < tables->kinds + tables->n_kinds; kind++)
        {
          kind->stream = ids[kind->stream];
          trace->streams[kind->stream].n_entries += kind->n_entries;
          ((ThrEventType *) trace->types->pdata[kind->type])->n_entries += kind->n_entries;
        }
    }
}

/* Lists the streams, the CPUs and the buffers. */
static void
stream_table_create (ThrAssembly *assembly)
{
  ThrTrace *trace = assembly->trace;

  trace->n_streams = assembly->writers->len;

  /* They are never NULL, so that a loop can point to their ends. */
  trace->streams = g_new0 (ThrStream, trace->n_streams + 1);
  trace->cpus = g_new0 (ThrCpu, trace->n_streams + 1);
  trace->buffers = g_new0 (ThrBuffer, trace->n_streams + 1);
  sort_sources (assembly);
  number_streams (assembly);

  for (guint i = 0; i < trace->n_streams; i++)
    {
      trace->streams[i].source = get_writer (assembly, i)->builder->source;
      trace->streams[i].index_in_source = get_writer (assembly, i)->index_in_source;
    }
  for (guint i = 0; i < trace->sources->len; i++)
    {
      list_cpus_of_source (assembly, g_ptr_array_index (trace->sources, i));
      list_buffers_of_source (assembly, g_ptr_array_index (trace->sources, i));
    }
}

static void
add_gaps (ThrAssembly *assembly, ThrStreamId stream)
{
  ThrTrace *trace = assembly->trace;
  const ThrStreamWriter *writer = get_writer (assembly, stream);
  ThrTime end = MAX (writer->builder->source->end, trace->start);

  for (guint i = 0; i < writer->gaps->len; i++)
    {
      ThrGap gap = g_array_index (writer->gaps, ThrGap, i);

      if (gap.start >= assembly->to || (gap.end >= 0 && gap.end < assembly->from))
        continue;

      gap.stream = stream;
      gap.start = CLAMP (gap.start, trace->start, end);
      gap.end = gap.end < 0 ? end : CLAMP (gap.end, trace->start, end);
      g_array_append_val (trace->gaps, gap);
    }
}

static int
compare_gaps (gconstpointer a, gconstpointer b)
{
  return THR_COMPARE (((const ThrGap *) a)->end, ((const ThrGap *) b)->end);
}

static void
warn_about_gaps (const ThrTrace *trace, ThrBuilder *builder)
{
  g_autofree char *time = NULL;
  unsigned long long n_lost = 0;
  guint n_gaps = 0;
  guint n_uncounted = 0;
  guint cpu = 0;

  for (guint i = 0; i < trace->gaps->len; i++)
    {
      const ThrGap *gap = &g_array_index (trace->gaps, ThrGap, i);

      if (trace->streams[gap->stream].source != builder->source)
        continue;

      if (n_gaps++ == 0)
        {
          time = thr_time_format (trace->time_unit, gap->start);
          cpu = trace->cpus[trace->streams[gap->stream].cpu].number;
        }
      n_lost += MIN (gap->n_lost, G_MAXINT64 - n_lost);
      n_uncounted += gap->n_lost == 0;
    }

  if (n_gaps > 0 && n_lost == 0)
    thr_builder_warn (
        builder,
        /* Translators: here and in the next messages, %s is a time in seconds. */

        ngettext ("An unknown number of events was lost in %u gap, on CPU %u after %s",
                  "An unknown number of events was lost in %u gaps, the first on CPU %u after %s", n_gaps),
        n_gaps, cpu, time);
  else if (n_uncounted > 0)
    thr_builder_warn (builder,
                      ngettext ("At least %llu event was lost, first on CPU %u after %s (gaps: %u)",
                                "At least %llu events were lost, first on CPU %u after %s (gaps: %u)",
                                n_lost),
                      n_lost, cpu, time, n_gaps);
  else if (n_gaps == 1)
    thr_builder_warn (builder,
                      ngettext ("%llu event was lost in 1 gap, on CPU %u after %s",
                                "%llu events were lost in 1 gap, on CPU %u after %s", n_lost),
                      n_lost, cpu, time);
  else if (n_gaps > 1)
    thr_builder_warn (builder,
                      ngettext ("%llu event was lost, first on CPU %u after %s (gaps: %u)",
                                "%llu events were lost, first on CPU %u after %s (gaps: %u)", n_lost),
                      n_lost, cpu, time, n_gaps);
}

static void
warn_about_times (const ThrAssembly *assembly, ThrBuilder *builder)
{
  unsigned long count = 0;

  for (guint i = 0; i < assembly->writers->len; i++)
    if (get_writer (assembly, i)->builder == builder)
      count += get_writer (assembly, i)->n_times_out_of_range;

  if (count > 0)
    thr_builder_warn (
        builder,
        ngettext ("%lu event has a time below zero or above 146 years, and is shown at that limit",
                  "%lu events have times below zero or above 146 years, and are shown at that limit", count),
        count);
}

/* Once the trace's time range is known: adds counts and gaps, and warns about losses. */
static void
stream_table_complete (ThrAssembly *assembly)
{
  ThrTrace *trace = assembly->trace;

  for (guint i = 0; i < trace->n_streams; i++)
    {
      ThrStream *stream = &trace->streams[i];

      stream->has_switches = get_writer (assembly, i)->has_switches;
      trace->cpus[stream->cpu].n_entries += stream->n_entries;
      trace->buffers[stream->buffer].has_switches |= stream->has_switches;
      trace->buffers[stream->buffer].n_entries += stream->n_entries;
      add_gaps (assembly, i);
    }
  g_array_sort (trace->gaps, compare_gaps);

  for (guint i = 0; i < assembly->builders->len; i++)
    {
      warn_about_gaps (trace, g_ptr_array_index (assembly->builders, i));
      warn_about_times (assembly, g_ptr_array_index (assembly->builders, i));
    }
}

static void
pass_on_cancellation (GCancellable *cancellable, gpointer own)
{
  g_cancellable_cancel (own);
}

ThrAssembly *
thr_assembly_new (ThrTime from, ThrTime to, ThrProgress *progress, GCancellable *cancellable)
{
  ThrAssembly *self = g_new0 (ThrAssembly, 1);

  self->trace = thr_trace_new ();
  self->from = from;
  self->to = to;
  self->progress = progress;
  g_mutex_init (&self->lock);
  self->builders = g_ptr_array_new_with_free_func ((GDestroyNotify) thr_builder_free);
  self->writers = g_ptr_array_new_with_free_func ((GDestroyNotify) thr_stream_writer_free);
  self->facts = g_array_new (FALSE, FALSE, sizeof (ThrGivenFact));
  self->stream_builders = g_new (guint32, THR_MAX_STREAMS);
  self->byte_limit = G_MAXUINT64;
  self->end_calls = g_array_new (FALSE, FALSE, sizeof (ThrEndCall));
  self->late_calls = g_array_new (FALSE, FALSE, sizeof (ThrLateCall));
  self->labels = g_array_new (FALSE, FALSE, sizeof (ThrGivenFact));
  self->stood_in_for = g_array_new (FALSE, FALSE, sizeof (gint32));

  self->cancellable = g_cancellable_new ();
  self->caller_cancellable = cancellable;
  if (cancellable != NULL)
    self->cancel_handler =
        g_cancellable_connect (cancellable, G_CALLBACK (pass_on_cancellation), self->cancellable, NULL);
  return self;
}

static void
end_importing (ThrAssembly *self)
{
  for (guint i = 0; i < self->writers->len; i++)
    thr_stream_writer_stop_producer (g_ptr_array_index (self->writers, i));

  for (guint i = 0; i < self->end_calls->len; i++)
    {
      ThrEndCall call = g_array_index (self->end_calls, ThrEndCall, i);

      call.func (call.data);
    }
  g_array_set_size (self->end_calls, 0);
}

void
thr_assembly_free (ThrAssembly *self)
{
  end_importing (self);
  g_ptr_array_unref (self->writers);
  g_ptr_array_unref (self->builders);
  g_array_unref (self->facts);
  g_free (self->stream_builders);
  g_array_unref (self->end_calls);
  g_array_unref (self->late_calls);
  g_array_unref (self->labels);
  g_array_unref (self->stood_in_for);
  g_mutex_clear (&self->lock);
  g_cancellable_disconnect (self->caller_cancellable, self->cancel_handler);
  g_object_unref (self->cancellable);
  g_clear_error (&self->stop_cause);
  thr_trace_unref (self->trace);
  g_free (self);
}

ThrBuilder *
thr_assembly_add_builder (ThrAssembly *self, ThrInput *input, ThrTime time_offset)
{
  self->bytes_total += thr_input_get_size (input);
  return thr_builder_new (self, input, time_offset);
}

void
thr_assembly_explain_stop (ThrAssembly *self, GError **error)
{
  if (self->stop_cause == NULL)
    return;

  g_clear_error (error);
  g_propagate_error (error, g_error_copy (self->stop_cause));
}

static int
compare_samples (gconstpointer a, gconstpointer b)
{
  return THR_COMPARE (((const ThrSample *) a)->time, ((const ThrSample *) b)->time);
}

static void
extend_range (ThrTrace *trace, const ThrSource *source, ThrTime first, ThrTime last)
{
  ThrSource *own = g_ptr_array_index (trace->sources, source->index);

  own->end = MAX (own->end, last);
  trace->end = MAX (trace->end, last);
  trace->start = MIN (trace->start, first);
}

static void
sort_samples_and_set_ranges (ThrAssembly *self)
{
  ThrTrace *trace = self->trace;

  trace->start = THR_TIME_MAX;
  for (guint i = 0; i < trace->n_streams; i++)
    if (trace->streams[i].n_entries > 0)
      extend_range (trace, trace->streams[i].source, thr_trace_get_entry_time (trace, 0),
                    ((ThrStreamWriter *) g_ptr_array_index (self->writers, i))->latest_entry_time);

  for (guint i = 0; i < self->builders->len && trace->entries.length > 0; i++)
    {
      const ThrBuilder *builder = self->builders->pdata[i];

      extend_range (trace, builder->source, THR_TIME_MAX, MIN (builder->end, self->to - 1));
    }

  for (guint i = trace->series->len; i-- > 0;)
    {
      const ThrSeries *series = g_ptr_array_index (trace->series, i);

      g_array_sort (series->samples, compare_samples);
      while (series->samples->len > 0
             && g_array_index (series->samples, ThrSample, series->samples->len - 1).time >= self->to)
        g_array_set_size (series->samples, series->samples->len - 1);
      if (series->samples->len == 0)
        {
          g_ptr_array_remove_index (trace->series, i);
          continue;
        }

      extend_range (trace, series->source, g_array_index (series->samples, ThrSample, 0).time,
                    g_array_index (series->samples, ThrSample, series->samples->len - 1).time);
    }
  trace->start = MIN (trace->start, trace->end);
}

static void
note_scheduler_events (ThrAssembly *self)
{
  ThrTrace *trace = self->trace;

  for (guint id = 0; id < trace->types->len; id++)
    {
      const ThrEventType *type = thr_trace_get_type (trace, id);
      ThrSource *source = g_ptr_array_index (trace->sources, type->source->index);
      ThrRole role = type->n_entries > 0 ? type->role : THR_ROLE_NONE;

      source->scheduler.has_switches |= role == THR_ROLE_SWITCH;
      source->scheduler.has_wakes |= role == THR_ROLE_WAKING || role == THR_ROLE_WAKEUP;
      source->scheduler.has_wakings |= role == THR_ROLE_WAKING;
    }

  for (guint i = 0; i < trace->n_streams; i++)
    {
      const ThrStreamWriter *writer = g_ptr_array_index (self->writers, i);
      ThrSchedulerEvents *events = &writer->builder->source->scheduler;

      if (trace->buffers[trace->streams[i].buffer].has_switches)
        events->end = MAX (events->end, writer->latest_entry_time);
    }
}

/* A CPU that falls silent just before the end may only have been read no further. */
static void
allow_for_uneven_ends (ThrAssembly *self)
{
  const ThrTrace *trace = self->trace;
  g_autofree ThrTime *cpu_ends = g_new0 (ThrTime, trace->n_cpus);
  g_autofree ThrTime *earliest = g_new0 (ThrTime, trace->sources->len);

  for (guint i = 0; i < trace->n_streams; i++)
    {
      const ThrStream *stream = &trace->streams[i];
      const ThrStreamWriter *writer = g_ptr_array_index (self->writers, i);

      earliest[stream->source->index] = stream->source->scheduler.end - stream->source->end_spread;
      if (stream->has_switches)
        cpu_ends[stream->cpu] = MAX (cpu_ends[stream->cpu], writer->latest_entry_time);
    }

  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    {
      ThrSource *source = g_ptr_array_index (trace->sources, trace->cpus[cpu].source->index);

      if (cpu_ends[cpu] > 0)
        source->scheduler.end = CLAMP (cpu_ends[cpu], earliest[source->index], source->scheduler.end);
    }
}

/* Gives the trace its unit, and warns of files that do not share a clock. */
static void
compare_clocks (ThrAssembly *self)
{
  const ThrSource *first = NULL;

  for (guint i = 0; i < self->builders->len; i++)
    {
      ThrBuilder *builder = g_ptr_array_index (self->builders, i);
      const ThrSource *source = builder->source;

      if (source->counts_ticks)
        self->trace->time_unit = THR_UNIT_TICKS;

      if (first == NULL || source->input == first->input)
        first = source;
      else if (source->counts_ticks != first->counts_ticks)
        thr_builder_warn (
            builder,
            _ ("Of this file and %s, one counts nanoseconds and the other ticks, so they are out of step and times have no unit"),
            thr_input_get_path (first->input));
      else if (source->clock != NULL && first->clock != NULL && !g_str_equal (source->clock, first->clock))
        thr_builder_warn (builder,
                          _ ("It has the “%s” clock and %s has “%s”, so their events may be out of step"),
                          source->clock, thr_input_get_path (first->input), first->clock);
      else if (first->clock == NULL)
        first = source;
    }
}

static void
mark_partial (ThrAssembly *self)
{
  double share = (double) atomic_load (&self->bytes_read) / (double) MAX (self->bytes_total, 1);

  self->trace->share_read = MIN (share, 0.99);
  for (guint i = 0; i < self->builders->len; i++)
    thr_input_mark_partial (((ThrBuilder *) self->builders->pdata[i])->input);
}

static gboolean
make_late_calls (ThrAssembly *self, GError **error)
{
  for (guint i = 0; i < self->late_calls->len; i++)
    {
      ThrLateCall call = g_array_index (self->late_calls, ThrLateCall, i);

      if (!call.func (call.data, self->cancellable, error))
        {
          thr_builder_name_file_in_error (call.builder, error);
          return FALSE;
        }
    }
  return TRUE;
}

static gboolean
make_entries_and_tasks (ThrAssembly *self, ThrSightings *sightings, GError **error)
{
  if (!make_late_calls (self, error) || !thr_merge_streams (self, sightings, error))
    return FALSE;

  compare_clocks (self);
  end_importing (self);
  stream_table_create (self);
  sort_samples_and_set_ranges (self);
  stream_table_complete (self);
  thr_sightings_finish (sightings);
  return thr_task_table_build (sightings, error);
}

ThrTrace *
thr_assembly_finish (ThrAssembly *self, GError **error)
{
  ThrSightings sightings;
  gboolean is_made;

  thr_sightings_init (&sightings, self);
  is_made = make_entries_and_tasks (self, &sightings, error);
  thr_sightings_clear (&sightings);
  if (!is_made)
    return NULL;

  note_scheduler_events (self);
  allow_for_uneven_ends (self);
  if (self->is_cut_short)
    mark_partial (self);
  return thr_trace_ref (self->trace);
}
