/* Fills in a trace's streams, CPUs, buffers and gaps. */

#include "core/import/assemble/stream-table.h"

#include "core/base/compare.h"
#include "core/import/assemble/stream-writer-private.h"

#include <glib/gi18n.h>

static ThrStreamWriter *
get_writer (const ThrAssembly *assembly, guint index)
{
  return g_ptr_array_index (assembly->writers, index);
}

static int
compare_by_cpu (gconstpointer a, gconstpointer b)
{
  return THR_COMPARE ((*(ThrStreamWriter *const *) a)->cpu_number,
                      (*(ThrStreamWriter *const *) b)->cpu_number);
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

void
thr_stream_table_create (ThrAssembly *assembly)
{
  ThrTrace *trace = assembly->trace;

  /* The order of streams is the order of entries at equal times. */
  g_ptr_array_sort (assembly->writers, compare_by_cpu);

  trace->n_streams = assembly->writers->len;
  trace->streams = g_new0 (ThrStream, trace->n_streams);
  trace->cpus = g_new0 (ThrCpu, trace->n_streams);
  trace->buffers = g_new0 (ThrBuffer, trace->n_streams);
  for (guint i = 0; i < trace->n_streams; i++)
    {
      ThrStreamWriter *writer = get_writer (assembly, i);

      writer->id = i;
      trace->streams[i].source = writer->builder->source;
      trace->streams[i].index_in_source = writer->index_in_source;
    }

  for (guint i = 0; i < trace->sources->len; i++)
    {
      list_cpus_of_source (assembly, g_ptr_array_index (trace->sources, i));
      list_buffers_of_source (assembly, g_ptr_array_index (trace->sources, i));
    }
}

static void
add_gaps (ThrAssembly *assembly, const ThrStreamWriter *writer)
{
  ThrTrace *trace = assembly->trace;
  ThrTime end = MAX (writer->builder->source->end, trace->start);

  for (guint i = 0; i < writer->gaps->len; i++)
    {
      ThrGap gap = g_array_index (writer->gaps, ThrGap, i);

      if (gap.start >= assembly->to || (gap.end >= 0 && gap.end < assembly->from))
        continue;

      gap.stream = writer->id;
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

void
thr_stream_table_complete (ThrAssembly *assembly)
{
  ThrTrace *trace = assembly->trace;

  for (guint i = 0; i < trace->n_streams; i++)
    {
      ThrStream *stream = &trace->streams[i];

      stream->has_switches = get_writer (assembly, i)->has_switches;
      trace->cpus[stream->cpu].n_entries += stream->n_entries;
      trace->buffers[stream->buffer].has_switches |= stream->has_switches;
      trace->buffers[stream->buffer].n_entries += stream->n_entries;
      add_gaps (assembly, get_writer (assembly, i));
    }
  g_array_sort (trace->gaps, compare_gaps);

  for (guint i = 0; i < assembly->builders->len; i++)
    {
      warn_about_gaps (trace, g_ptr_array_index (assembly->builders, i));
      warn_about_times (assembly, g_ptr_array_index (assembly->builders, i));
    }
}
