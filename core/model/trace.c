/* A trace's storage, and searches in its tables. */

#include "core/model/trace.h"

#include "core/base/order.h"
#include "core/base/parallel.h"
#include "core/base/shared.h"

#include <glib/gi18n.h>
#include <stdlib.h>

static void
free_series (gpointer data)
{
  ThrSeries *series = data;

  g_array_unref (series->samples);
  g_free (series->name);
  g_free (series);
}

ThrTrace *
thr_trace_new (void)
{
  ThrTrace *self = g_atomic_rc_box_new0 (ThrTrace);

  self->share_read = 1;
  self->sources = g_ptr_array_new_with_free_func ((GDestroyNotify) thr_source_free);
  self->types = g_ptr_array_new_with_free_func ((GDestroyNotify) thr_event_type_free);
  self->processes = g_ptr_array_new_with_free_func (g_free);
  self->gaps = g_array_new (FALSE, FALSE, sizeof (ThrGap));
  self->series = g_ptr_array_new_with_free_func (free_series);
  self->warnings = g_ptr_array_new_with_free_func (g_free);
  self->notices = g_ptr_array_new_with_free_func (g_free);
  self->strings = thr_string_pool_new ();
  self->family_names = thr_string_pool_new ();
  self->task_names = g_array_new (FALSE, FALSE, sizeof (ThrTaskName));
  return self;
}

static void
trace_clear (gpointer data)
{
  ThrTrace *self = data;

  for (guint cpu = 0; cpu < self->n_cpus; cpu++)
    thr_cpu_runs_clear (&self->cpus[cpu].runs);

  thr_entries_clear (&self->entries);
  thr_region_clear (&self->run_memory);

  /* A type's importer data may point into its source. */
  g_ptr_array_unref (self->types);
  g_ptr_array_unref (self->sources);

  g_free (self->tasks);
  g_free (self->cpus);
  g_free (self->buffers);
  g_free (self->streams);
  g_ptr_array_unref (self->processes);
  g_array_unref (self->gaps);
  g_ptr_array_unref (self->series);
  g_ptr_array_unref (self->warnings);
  g_ptr_array_unref (self->notices);
  g_array_unref (self->task_names);
  thr_string_pool_unref (self->strings);
  thr_string_pool_unref (self->family_names);
  g_free (self->family_hues);
}

THR_DEFINE_SHARED (ThrTrace, thr_trace, trace_clear)

/* For keys of two parts. */
typedef struct
{
  const ThrTrace *trace;
  guint source;
  gint64 number;
} Wanted;

static gboolean
task_is_born_by (gconstpointer data, guint32 index, gint64 time)
{
  const Wanted *wanted = data;
  const ThrTask *task = &wanted->trace->tasks[index];

  if (task->source->index != wanted->source)
    return task->source->index < wanted->source;
  return task->key != wanted->number ? task->key < wanted->number : task->born <= time;
}

ThrTaskId
thr_trace_find_task (const ThrTrace *self, const ThrSource *source, gint32 pid, ThrTime time)
{
  ThrTaskId after =
      thr_bisect (&(Wanted){ self, source->machine->index, pid }, 0, self->n_tasks, time, task_is_born_by);

  /* The last born by then, or else the first to be born. */
  for (ThrTaskId task = after > 0 ? after - 1 : 0; task <= after && task < self->n_tasks; task++)
    if (self->tasks[task].source == source->machine && self->tasks[task].key == pid)
      return task;
  return THR_TASK_NONE;
}

const ThrEventType *
thr_trace_find_type (const ThrTrace *self, guint source, const char *name)
{
  for (guint id = 0; id < self->types->len; id++)
    {
      const ThrEventType *type = thr_trace_get_type (self, id);
      g_autofree char *own_name = type->n_entries > 0 ? thr_event_type_format_name (type) : NULL;

      if (type->source->index == source && g_strcmp0 (own_name, name) == 0)
        return type;
    }
  return NULL;
}

gboolean
thr_trace_has_event (const ThrTrace *self, const ThrSource *source, const char *pattern)
{
  for (guint i = 0; i < self->types->len; i++)
    {
      const ThrEventType *type = thr_trace_get_type (self, i);

      if (type->n_entries > 0 && type->source == source && g_pattern_match_simple (pattern, type->name))
        return TRUE;
    }
  return FALSE;
}

/* Far more than the other CPUs log between two steps of one. */
#define MAX_NEIGHBOUR_DISTANCE 8192

ThrEntryId
thr_trace_find_neighbour (const ThrTrace *self, ThrEntryId entry, int direction)
{
  ThrStreamId stream = thr_trace_get_entry_stream (self, entry);
  guint32 reach = MIN (direction < 0 ? entry : self->entries.length - 1 - entry, MAX_NEIGHBOUR_DISTANCE);

  for (ThrEntryId other = entry + direction; reach-- > 0; other += direction)
    if (thr_trace_get_entry_stream (self, other) == stream)
      return thr_trace_get_entry_detail (self, MAX (entry, other)) & THR_DETAIL_AFTER_GAP ? THR_ENTRY_NONE
                                                                                          : other;
  return THR_ENTRY_NONE;
}

guint
thr_trace_count_files (const ThrTrace *self)
{
  g_autoptr (GHashTable) inputs = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < self->sources->len; i++)
    g_hash_table_add (inputs, ((const ThrSource *) self->sources->pdata[i])->input);
  return g_hash_table_size (inputs);
}

ThrTime
thr_trace_find_file_start (const ThrTrace *self, const ThrSource *source)
{
  for (ThrEntryId entry = 0; entry < self->entries.length; entry++)
    if (self->streams[thr_trace_get_entry_stream (self, entry)].source->input == source->input)
      return thr_trace_get_entry_time (self, entry);
  return THR_TIME_MAX;
}

static gboolean
cpu_is_before (gconstpointer data, guint32 index, gint64 number)
{
  const Wanted *wanted = data;
  const ThrCpu *cpu = &wanted->trace->cpus[index];

  return cpu->source->index != wanted->source ? cpu->source->index < wanted->source : cpu->number < number;
}

const ThrCpu *
thr_trace_find_cpu (const ThrTrace *self, const ThrSource *source, guint32 number)
{
  guint32 index = thr_bisect (&(Wanted){ self, source->index }, 0, self->n_cpus, number, cpu_is_before);

  return index < self->n_cpus && self->cpus[index].source == source && self->cpus[index].number == number
             ? &self->cpus[index]
             : NULL;
}

guint
thr_trace_count_cpus (const ThrTrace *self)
{
  guint count = 0;

  for (guint cpu = 0; cpu < self->n_cpus; cpu++)
    count += thr_cpu_is_real (&self->cpus[cpu]);
  return count;
}

char *
thr_cpu_format (const ThrCpu *self)
{
  return thr_cpu_is_real (self) ? g_strdup_printf (_ ("CPU %u"), self->number) : g_strdup (_ ("No CPU"));
}

void
thr_trace_get_run_times (const ThrTrace *self, ThrCpuId cpu, guint32 run, ThrTime *start, ThrTime *end)
{
  const ThrCpuRuns *runs = &self->cpus[cpu].runs;

  *start = thr_trace_get_entry_time (self, runs->start[run]);
  *end = run + 1 < runs->length ? thr_trace_get_entry_time (self, runs->start[run + 1])
                                : MAX (self->cpus[cpu].source->end, *start);
}

void
thr_trace_add_up_runs (const ThrTrace *self,
                       ThrTime from,
                       ThrTime to,
                       ThrTime *by_task,
                       GCancellable *cancellable)
{
  ThrEntryId first_entry = thr_entries_find_time (&self->entries, from);
  ThrEntryId end_entry = thr_entries_find_time (&self->entries, to);

  for (ThrCpuId cpu = 0; cpu < self->n_cpus; cpu++)
    {
      const ThrCpuRuns *runs = &self->cpus[cpu].runs;
      guint32 first, end;

      if (runs->inferred || runs->length == 0)
        continue;
      first = thr_cpu_runs_count_before (runs, first_entry);
      end = thr_cpu_runs_count_before (runs, end_entry);
      for (guint32 i = first > 0 ? first - 1 : 0; i < end && !thr_should_stop (i, cancellable); i++)
        {
          ThrTaskId task = thr_cpu_runs_get_task (runs, i);
          ThrTime start, stop;

          thr_trace_get_run_times (self, cpu, i, &start, &stop);
          if (task < self->n_tasks)
            thr_total_add (&by_task[task], MAX (MIN (stop, to) - MAX (start, from), 0));
        }
    }
}

static gboolean
gap_is_before (gconstpointer data, guint32 index, gint64 time)
{
  const Wanted *stream = data;
  const ThrGap *gap = &g_array_index (stream->trace->gaps, ThrGap, index);

  return gap->end != time ? gap->end < time : gap->stream < stream->number;
}

const ThrGap *
thr_trace_find_gap_before (const ThrTrace *self, ThrEntryId entry)
{
  const ThrGap *gaps = (gconstpointer) self->gaps->data;
  ThrTime time = thr_trace_get_entry_time (self, entry);
  guint32 index;

  if (!(thr_trace_get_entry_detail (self, entry) & THR_DETAIL_AFTER_GAP))
    return NULL;

  index = thr_bisect (&(Wanted){ self, .number = thr_trace_get_entry_stream (self, entry) }, 0,
                      self->gaps->len, time, gap_is_before);
  return index < self->gaps->len && gaps[index].end == time ? &gaps[index] : NULL;
}

guint64
thr_trace_count_lost_events (const ThrTrace *self)
{
  guint64 total = 0;

  for (guint i = 0; i < self->gaps->len; i++)
    total += MIN (g_array_index (self->gaps, ThrGap, i).n_lost, G_MAXINT64 - total);
  return total;
}

void
thr_trace_add_inputs (const ThrTrace *self, ThrInputSet *inputs)
{
  for (guint i = 0; i < self->sources->len; i++)
    {
      const ThrSource *source = g_ptr_array_index (self->sources, i);

      thr_input_set_add (inputs, source->input);
    }
}

ThrInputSet *
thr_trace_list_inputs (const ThrTrace *self)
{
  ThrInputSet *inputs = thr_input_set_new ();

  thr_trace_add_inputs (self, inputs);
  return inputs;
}

gboolean
thr_trace_has_changed_files (const ThrTrace *self)
{
  for (guint i = 0; i < self->sources->len; i++)
    {
      const ThrSource *source = g_ptr_array_index (self->sources, i);

      if (thr_input_has_changed (source->input))
        return TRUE;
    }
  return FALSE;
}

/* The last @n_parts of its path. */
static const char *
get_tail (const ThrSource *source, guint n_parts)
{
  const char *path = thr_input_get_path (source->input);
  const char *tail = path + strlen (path);

  while (tail > path && (tail[-1] != '/' || --n_parts > 0))
    tail--;
  return tail;
}

static gboolean
is_unique (const ThrSource *self, const ThrTrace *trace, guint n_parts)
{
  for (guint i = 0; i < trace->sources->len; i++)
    if (i != self->index
        && g_str_equal (get_tail (g_ptr_array_index (trace->sources, i), n_parts), get_tail (self, n_parts)))
      return FALSE;
  return TRUE;
}

char *
thr_source_format_name (const ThrSource *self, const ThrTrace *trace)
{
  g_autofree char *numbered = NULL;

  for (guint n_parts = 1; n_parts <= 2; n_parts++)
    if (is_unique (self, trace, n_parts))
      return thr_text_to_printable (thr_text_from_string (get_tail (self, n_parts)));

  numbered = g_strdup_printf ("%s (%u)", get_tail (self, 1), self->index + 1);
  return thr_text_to_printable (thr_text_from_string (numbered));
}
