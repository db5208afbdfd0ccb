/* Puts what an importer reports in the assembly's tables. */

#include "core/import/assemble/builder-private.h"

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/import/assemble/stream-writer-private.h"

#include <glib/gi18n.h>

/* A program that puts a serial number in the name must not use up the type ids. */
#define MAX_MARKER_TYPES 4096

/* In bytes, with its name and its key. */
#define SERIES_COST 1024

/* Reading is most of a load; this leaves a part of the bar for the rest. */
#define READING_SHARE_DIVISOR 10

/* For its place in the pool's tables. */
#define STRING_OVERHEAD 64

void
thr_assembly_stop (ThrAssembly *self, const ThrBuilder *builder, GError *cause)
{
  thr_builder_name_file_in_error (builder != NULL ? builder : self->first_builder, &cause);
  if (!g_atomic_pointer_compare_and_exchange (&self->stop_cause, NULL, cause))
    g_error_free (cause);
  g_cancellable_cancel (self->cancellable);
}

gboolean
thr_assembly_claim_memory (ThrAssembly *self, guint64 size)
{
  GError *cause = NULL;

  if (g_atomic_pointer_get (&self->stop_cause) != NULL)
    return FALSE;
  if (thr_memory_meter_add (&self->memory, size, &cause))
    return TRUE;

  thr_assembly_stop (self, NULL, cause);
  return FALSE;
}

guint32
thr_assembly_intern (ThrAssembly *self, ThrText text)
{
  g_autofree char *printable = NULL;
  guint32 id;

  text = thr_text_cut (text, THR_MAX_SYMBOL_LENGTH);
  if (text.length == 0)
    return THR_STRING_NONE;

  if (thr_text_span_printable_ascii (text) < text.length)
    {
      printable = thr_text_to_printable (text);
      text = thr_text_from_string (printable);
    }

  g_mutex_lock (&self->lock);
  id = thr_string_pool_find (self->trace->strings, text);
  if (id == THR_STRING_NONE && thr_string_pool_count (self->trace->strings) == THR_MAX_STRINGS - 1)
    thr_assembly_stop (self, NULL,
                       g_error_new (THR_ERROR, THR_ERROR_LIMIT,
                                    _ ("Its tasks have more than %u different names"), THR_MAX_STRINGS - 1));
  else if (id == THR_STRING_NONE && thr_assembly_claim_memory (self, STRING_OVERHEAD + text.length))
    id = thr_string_pool_intern (self->trace->strings, text);
  g_mutex_unlock (&self->lock);
  return id;
}

ThrBuilder *
thr_builder_new (ThrAssembly *assembly, ThrInput *input, ThrTime time_offset)
{
  ThrBuilder *self = g_new0 (ThrBuilder, 1);

  self->assembly = assembly;
  self->id = self->machine_id = assembly->builders->len;
  self->eldest = self;
  self->writers = g_ptr_array_new ();
  self->names = thr_name_cache_new (assembly);
  self->input = thr_input_ref (input);
  self->time_offset = CLAMP (time_offset, -THR_TIME_MAX, THR_TIME_MAX);
  self->marker_types = g_hash_table_new_full (thr_str_hash, g_str_equal, g_free, NULL);
  self->series_by_key = g_hash_table_new_full (thr_str_hash, g_str_equal, g_free, NULL);
  g_ptr_array_add (assembly->builders, self);
  if (self->id == 0)
    assembly->first_builder = self;
  return self;
}

void
thr_builder_free (ThrBuilder *self)
{
  thr_input_unref (self->input);
  g_ptr_array_unref (self->writers);
  thr_numbering_clear (&self->hinted_pids);
  g_clear_pointer (&self->hints, g_array_unref);
  thr_name_cache_free (self->names);
  g_hash_table_unref (self->marker_types);
  g_hash_table_unref (self->series_by_key);
  g_free (self);
}

void
thr_builder_replace_input (ThrBuilder *self, ThrInput *input)
{
  self->assembly->bytes_total += thr_input_get_size (input) - thr_input_get_size (self->input);
  thr_input_unref (self->input);
  self->input = thr_input_ref (input);
}

void
thr_builder_set_source (ThrBuilder *self, ThrSource *source)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->assembly->lock);

  source->index = self->assembly->trace->sources->len;
  source->input = thr_input_ref (self->input);
  source->time_offset = self->time_offset;
  g_ptr_array_add (self->assembly->trace->sources, source);
  self->source = source;
}

ThrSource *
thr_builder_get_source (const ThrBuilder *self)
{
  return self->source;
}

ThrBuilder *
thr_builder_add_sibling (ThrBuilder *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->assembly->lock);
  ThrBuilder *sibling = thr_builder_new (self->assembly, self->input, self->time_offset);

  sibling->eldest = self->eldest;
  return sibling;
}

static gboolean
add_type_locked (ThrBuilder *self, ThrEventType *type, GError **error)
{
  GPtrArray *types = self->assembly->trace->types;

  if (types->len >= THR_MAX_TYPES)
    {
      thr_event_type_free (type);
      return thr_fail (error, THR_ERROR_LIMIT, _ ("It has more than %u event types"), THR_MAX_TYPES);
    }

  type->id = types->len;
  type->source = self->source;
  g_ptr_array_add (types, type);
  return TRUE;
}

gboolean
thr_builder_add_type (ThrBuilder *self, ThrEventType *type, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->assembly->lock);

  return add_type_locked (self, type, error);
}

const ThrEventType *
thr_builder_get_marker_type (ThrBuilder *self, const ThrEventType *print, ThrText name)
{
  g_autofree char *key = g_strdup_printf ("%u/%.*s", print->id, (int) name.length, name.data);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->assembly->lock);
  ThrEventType *type = g_hash_table_lookup (self->marker_types, key);

  if (type != NULL)
    return type;
  if (g_hash_table_size (self->marker_types) >= MAX_MARKER_TYPES)
    return print;

  type = thr_event_type_new_marker (print, strchr (key, '/') + 1);
  if (!add_type_locked (self, type, NULL))
    return print;

  g_hash_table_insert (self->marker_types, g_steal_pointer (&key), type);
  return type;
}

void
thr_builder_set_producer (ThrBuilder *self, ThrFileProducerFunc func, gpointer data)
{
  self->eldest->produce = func;
  self->eldest->producer_data = data;
}

static ThrStreamWriter *
add_stream (ThrBuilder *self, const char *buffer, guint32 cpu, GError **error)
{
  guint32 name = thr_assembly_intern (self->assembly, thr_text_from_string (buffer != NULL ? buffer : ""));
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->assembly->lock);
  ThrStreamWriter *writer;

  if (self->assembly->writers->len >= THR_MAX_STREAMS)
    {
      g_set_error (error, THR_ERROR, THR_ERROR_LIMIT, _ ("It has more than %u per-CPU buffers"),
                   THR_MAX_STREAMS);
      return NULL;
    }

  writer = thr_stream_writer_new (
      self, name != THR_STRING_NONE ? thr_string_pool_get (self->assembly->trace->strings, name).data : "",
      cpu);
  writer->index_in_source = self->n_streams++;
  writer->id = self->assembly->writers->len;
  self->assembly->stream_builders[writer->id] = self->machine_id;
  g_ptr_array_add (self->assembly->writers, writer);
  g_ptr_array_add (self->eldest->writers, writer);
  return writer;
}

ThrStreamWriter *
thr_builder_add_stream (ThrBuilder *self, const char *buffer, guint64 cpu, GError **error)
{
  if (cpu >= THR_MAX_CPUS)
    {
      g_set_error (error, THR_ERROR, THR_ERROR_LIMIT,
                   _ ("It has a CPU numbered %llu, and the limit is %u CPUs"), (unsigned long long) cpu,
                   THR_MAX_CPUS);
      return NULL;
    }
  return add_stream (self, buffer, cpu, error);
}

ThrStreamWriter *
thr_builder_add_stream_without_cpu (ThrBuilder *self, const char *buffer, GError **error)
{
  return add_stream (self, buffer, THR_NO_CPU_NUMBER, error);
}

static void
add_fact (ThrBuilder *self,
          ThrTaskFactKind kind,
          ThrTime time,
          gint32 pid,
          gint32 other_pid,
          ThrText name,
          ThrText command_line)
{
  ThrGivenFact given = { self->machine_id, pid };

  /* The array may be half empty. */
  if (pid <= 0 || !thr_builder_claim_memory (self, 2 * sizeof given))
    return;

  if (time != THR_TIME_AT_END)
    thr_builder_shift_time (self, time, &time);
  given.fact = thr_task_fact_make (kind, time, thr_pid_from_integer (other_pid),
                                   thr_assembly_intern (self->assembly, name));
  given.fact.command_line = thr_assembly_intern (self->assembly, command_line);

  g_mutex_lock (&self->assembly->lock);
  g_array_append_val (self->assembly->facts, given);
  g_mutex_unlock (&self->assembly->lock);
}

void
thr_builder_add_thread (ThrBuilder *self, ThrTime time, gint32 pid, gint32 tgid, ThrText name)
{
  add_fact (self, THR_FACT_THREAD, time, pid, tgid, name, THR_TEXT (""));
}

void
thr_builder_add_process (ThrBuilder *self,
                         ThrTime time,
                         gint32 pid,
                         gint32 parent_pid,
                         ThrText name,
                         ThrText command_line)
{
  add_fact (self, THR_FACT_PROCESS, time, pid, parent_pid, name, command_line);
}

void
thr_builder_add_fallback_name (ThrBuilder *self, gint32 pid, ThrText name)
{
  add_fact (self, THR_FACT_FALLBACK_NAME, THR_TIME_AT_END, pid, THR_PID_UNKNOWN, name, THR_TEXT (""));
}

void
thr_builder_add_process_label (ThrBuilder *self, gint32 pid, ThrText label)
{
  ThrGivenFact given = { self->machine_id, pid, { .name = thr_assembly_intern (self->assembly, label) } };
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->assembly->lock);

  if (given.fact.name != THR_STRING_NONE)
    g_array_append_val (self->assembly->labels, given);
}

gint32
thr_builder_add_stand_in (ThrBuilder *self, gint32 pid)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->assembly->lock);
  GArray *pids = self->assembly->stood_in_for;

  if (pids->len == G_MAXINT32 - THR_FIRST_STAND_IN)
    return THR_PID_UNKNOWN;
  g_array_append_val (pids, pid);
  return THR_FIRST_STAND_IN + (gint32) pids->len - 1;
}

void
thr_builder_extend (ThrBuilder *self, ThrTime time)
{
  thr_builder_shift_time (self, time, &time);
  self->end = MAX (self->end, time);
}

void
thr_builder_call_before_merge (ThrBuilder *self, ThrLateFunc func, gpointer data)
{
  g_array_append_vals (self->assembly->late_calls, &(ThrLateCall){ self, func, data }, 1);
}

const ThrSource *
thr_builder_join_kernel (ThrBuilder *self)
{
  const ThrBuilder *kernel = NULL;

  for (guint i = 0; i < self->assembly->builders->len; i++)
    {
      const ThrBuilder *other = self->assembly->builders->pdata[i];

      if (other->source == NULL || other->source->lacks_kernel || other->source->stacks != NULL)
        continue;
      if (kernel != NULL || other->eldest == self->eldest)
        return NULL;
      kernel = other;
    }
  if (kernel == NULL)
    return NULL;

  self->machine_id = kernel->id;
  return self->source->machine = kernel->source;
}

void
thr_builder_add_sample (ThrBuilder *self,
                        ThrOwnerKind owner_kind,
                        gint32 owner,
                        ThrCounterKind kind,
                        ThrText name,
                        ThrSample sample)
{
  g_autofree char *printable = thr_text_to_printable (thr_text_cut (name, THR_MAX_NAME_LENGTH));
  g_autofree char *key = g_strdup_printf ("%u/%d/%u/%s", owner_kind, owner, kind, printable);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->assembly->lock);
  ThrSeries *series = g_hash_table_lookup (self->series_by_key, key);

  thr_builder_shift_time (self, sample.time, &sample.time);
  if (sample.time < self->assembly->from || sample.time >= self->assembly->to
      || !thr_builder_claim_memory (self, series != NULL ? 2 * sizeof sample : SERIES_COST))
    return;

  if (series == NULL)
    {
      series = g_new (ThrSeries, 1);
      *series = (ThrSeries){
        .source = self->source,
        .kind = kind,
        .name = g_steal_pointer (&printable),
        .owner = owner,
        .owner_kind = owner_kind,
        .samples = g_array_new (FALSE, FALSE, sizeof sample),
      };
      g_ptr_array_add (self->assembly->trace->series, series);
      g_hash_table_insert (self->series_by_key, g_steal_pointer (&key), series);
    }
  g_array_append_val (series->samples, sample);
}

void
thr_builder_name_file_in_error (const ThrBuilder *self, GError **error)
{
  thr_error_name_file (error, thr_input_get_path (self->input));
}

G_GNUC_PRINTF (3, 0)
static void
add_message (ThrBuilder *self, GPtrArray *messages, const char *format, va_list arguments)
{
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->assembly->lock);

  g_ptr_array_add (messages, thr_format_file_message (thr_input_get_path (self->input), text));
}

void
thr_builder_warn (ThrBuilder *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  add_message (self, self->assembly->trace->warnings, format, arguments);
  va_end (arguments);
}

void
thr_builder_notice (ThrBuilder *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  add_message (self, self->assembly->trace->notices, format, arguments);
  va_end (arguments);
}

gboolean
thr_builder_claim_memory (ThrBuilder *self, guint64 size)
{
  return thr_assembly_claim_memory (self->assembly, size);
}

void
thr_builder_advance (ThrBuilder *self, guint64 n_bytes)
{
  ThrAssembly *assembly = self->assembly;
  guint64 bytes_read = atomic_fetch_add (&assembly->bytes_read, n_bytes) + n_bytes;

  thr_progress_set (assembly->progress, MIN (bytes_read, assembly->bytes_total),
                    assembly->bytes_total + assembly->bytes_total / READING_SHARE_DIVISOR);
}

/* More than the merge will take, as the streams of a file are not in step. */
guint64
thr_builder_count_wanted_bytes (const ThrBuilder *self)
{
  guint64 size = thr_input_get_size (self->input);

  return MIN (size / 2, self->assembly->byte_limit) < size / 2 ? 2 * self->assembly->byte_limit : size;
}

const ThrSymbolPlaces *
thr_builder_get_symbol_places (const ThrBuilder *self)
{
  return &self->assembly->symbol_places;
}

gboolean
thr_builder_has_read_enough (ThrBuilder *self, guint64 n_bytes)
{
  gboolean has_enough = n_bytes > thr_builder_count_wanted_bytes (self);

  self->assembly->is_cut_short |= has_enough;
  return has_enough;
}

gboolean
thr_builder_require_whole (const ThrBuilder *self, GError **error)
{
  return self->assembly->byte_limit == G_MAXUINT64
         || thr_fail (error, THR_ERROR_UNSUPPORTED, _ ("It can only be read whole"));
}

void
thr_builder_call_at_end (ThrBuilder *self, GDestroyNotify func, gpointer data)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->assembly->lock);
  ThrEndCall call = { func, data };

  g_array_append_val (self->assembly->end_calls, call);
}
