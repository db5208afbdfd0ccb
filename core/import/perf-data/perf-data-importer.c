/* Imports a perf.data in two passes. perf empties each CPU's buffer in turn, so the first pass notes where
 * each CPU's records are, and takes all that is not an event. Then the CPUs are read in parallel. */

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/base/order.h"
#include "core/import/dat/dat-source.h"
#include "core/import/importer.h"
#include "core/import/perf-data/header.h"
#include "core/import/perf-data/tasks.h"
#include "core/import/perf-data/unpacker.h"
#include "core/import/perf/lacks.h"
#include "core/import/perf/switches.h"

#include <glib/gi18n.h>
#include <time.h>

/* A stretch is read at once. It may hold some records of other CPUs, which saves reads. */
#define STRETCH_SIZE ((guint64) 128 << 10)
#define MAX_FOREIGN_SIZE 1024

/* In bytes, in arrays that may be about to double. */
#define ITEM_COST 128

/* Between samples that have no times. */
#define TIME_STEP 1000

typedef struct
{
  guint64 start, end; /* locators */
} Stretch;

typedef struct _Import Import;

typedef struct
{
  Import *import;
  guint32 number;
  GArray *stretches;
  guint n_done;
  ThrPerfSwitches switches;
  guint64 n_events, n_damaged;
} Cpu;

struct _Import
{
  ThrPerfDataHeader header;
  ThrPerfSource *source;
  ThrBuilder *builder;
  ThrPerfTasks *tasks;
  Cpu *cpus[THR_MAX_CPUS];
  GHashTable *last_counts; /* by id */
  guint64 first_packed;    /* its offset, or 0 */
  guint64 n_stretched;     /* bytes, for progress */
  guint64 n_damaged;
  guint64 n_placed_losses, n_losses; /* the second is perf's sum at the end */
  gboolean has_switches, has_stacks, has_fork_events, has_processor_trace;
};

static gboolean
is_switch (const ThrPerfDataRecord *record)
{
  return record->kind == PERF_RECORD_SWITCH || record->kind == PERF_RECORD_SWITCH_CPU_WIDE;
}

static gboolean
is_for_stream (const ThrPerfDataRecord *record)
{
  return record->kind == PERF_RECORD_SAMPLE || record->kind == PERF_RECORD_LOST || is_switch (record);
}

static guint64
count_lost (ThrPerfDataRecord record)
{
  if (record.kind == PERF_RECORD_LOST)
    thr_reader_take (&record.body, sizeof (guint64), NULL);
  return thr_perf_take (&record.body, sizeof (guint64));
}

/* The first pass */

static void
add_to_cpu (Import *self, guint32 number, Stretch record)
{
  Cpu *cpu = self->cpus[number];
  Stretch *last;

  if (G_UNLIKELY (cpu == NULL))
    {
      cpu = self->cpus[number] = g_new (Cpu, 1);
      *cpu = (Cpu){ self, number, g_array_new (FALSE, FALSE, sizeof (Stretch)) };
    }

  last = cpu->stretches->len > 0 ? &g_array_index (cpu->stretches, Stretch, cpu->stretches->len - 1) : NULL;
  if (last != NULL && record.start - last->end <= MAX_FOREIGN_SIZE
      && record.end - last->start <= STRETCH_SIZE)
    {
      record.start = last->end;
      last->end = record.end;
    }
  else if (thr_builder_claim_memory (self->builder, ITEM_COST))
    g_array_append_val (cpu->stretches, record);
  self->n_stretched += record.end - record.start;
}

static void
add_shares (Import *self, const ThrPerfDataRecord *record, const ThrPerfAttr *leader, guint64 locator)
{
  ThrPerfParts parts;
  ThrReader count;

  if (!thr_perf_parts_parse (&parts, &record->body, leader))
    return;

  while (thr_reader_take (&parts.counts, parts.count_size, &count)
         && thr_builder_claim_memory (self->builder, ITEM_COST))
    {
      guint64 value = thr_perf_take (&count, sizeof value), id = thr_perf_take (&count, sizeof id);
      const guint64 *last = g_hash_table_lookup (self->last_counts, GSIZE_TO_POINTER (id));
      ThrPerfShare share = { locator, value - (last != NULL ? *last : 0),
                             thr_perf_attrs_find (&self->source->attrs, id) };

      g_hash_table_insert (self->last_counts, GSIZE_TO_POINTER (id), g_memdup2 (&value, sizeof value));
      if (share.attr == NULL || share.attr->kind == PERF_TYPE_TRACEPOINT || share.period == 0)
        continue;
      share.attr->has_samples = TRUE;
      g_array_append_val (self->source->shares, share);
    }
}

static void
survey_event (Import *self, const ThrPerfDataRecord *record, const ThrPerfStamp *stamp, guint64 locator)
{
  guint64 parts = stamp->attr->sample_parts;

  add_to_cpu (self, stamp->cpu, (Stretch){ locator, locator + record->size });
  if (record->kind == PERF_RECORD_LOST)
    {
      self->n_placed_losses += count_lost (*record);
      return;
    }

  self->source->parent.lacks_cpus |= !(parts & PERF_SAMPLE_CPU);
  self->source->parent.counts_ticks |= !(parts & PERF_SAMPLE_TIME);
  self->has_switches |= is_switch (record);
  if (record->kind != PERF_RECORD_SAMPLE)
    return;

  stamp->attr->has_samples = TRUE;
  if (parts & PERF_SAMPLE_READ)
    add_shares (self, record, stamp->attr, locator);
}

static gboolean
survey_record (Import *self, ThrPerfDataRecord *record, guint64 locator, GError **error)
{
  const guint16 was_filtered_out = 1 << 15;
  ThrPerfStamp stamp;

  if (record->kind >= THR_PERF_RECORD_ATTR)
    {
      self->has_processor_trace |= record->kind == THR_PERF_RECORD_PROCESSOR_TRACE;
      if (locator >= THR_PERF_UNPACKED)
        return TRUE;
      if (self->first_packed == 0
          && (record->kind == THR_PERF_RECORD_COMPRESSED
              || record->kind == THR_PERF_RECORD_PADDED_COMPRESSED))
        self->first_packed = locator;
      return thr_perf_data_header_read_record (&self->header, record, locator, error);
    }

  if (!thr_perf_stamp_parse (&stamp, record, &self->source->attrs)
      || (is_for_stream (record) && stamp.cpu >= THR_MAX_CPUS))
    self->n_damaged++;
  else if (is_for_stream (record))
    survey_event (self, record, &stamp, locator);
  else if (record->kind == PERF_RECORD_LOST_SAMPLES && !(record->misc & was_filtered_out))
    self->n_losses += count_lost (*record);
  else
    thr_perf_tasks_add (self->tasks, record, &stamp);
  return TRUE;
}

/* Moves *@offset up to @end, or to the first record that is not whole. */
static gboolean
survey (Import *self,
        gboolean is_unpacked,
        guint64 *offset,
        guint64 end,
        GCancellable *cancellable,
        GError **error)
{
  g_autofree char *buffer = g_malloc (STRETCH_SIZE);
  gboolean big_endian = self->source->big_endian;
  ThrText bytes = { buffer };
  ThrPerfDataRecord record;

  for (; *offset < end; *offset += record.length, bytes = thr_text_skip (bytes, record.length))
    {
      gboolean is_whole =
          thr_perf_data_record_parse (&record, bytes, big_endian) && record.size <= bytes.length;

      if (!is_whole)
        {
          if (g_cancellable_set_error_if_cancelled (cancellable, error))
            return FALSE;
          if (!is_unpacked && self->n_stretched > 0 && thr_builder_has_read_enough (self->builder, *offset))
            break;
          bytes = (ThrText){ buffer, thr_input_read (self->source->inputs[is_unpacked], *offset, buffer,
                                                     MIN (STRETCH_SIZE, end - *offset)) };
          is_whole = thr_perf_data_record_parse (&record, bytes, big_endian) && record.size <= bytes.length;
        }
      if (!is_whole || record.length > end - *offset)
        {
          thr_builder_warn (self->builder,
                            is_unpacked
                                ? _ ("Its compressed records are cut short or damaged after %llu bytes, "
                                     "so the rest were not read")
                                : _ ("It is cut short or damaged at byte %llu, so the rest was not read"),
                            (unsigned long long) *offset);
          self->header.is_cut = TRUE;
          break;
        }
      if (!survey_record (self, &record, *offset + is_unpacked * THR_PERF_UNPACKED, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
survey_packed (Import *self, guint64 end, GCancellable *cancellable, GError **error)
{
  g_autoptr (GConverter) unpacker =
      thr_perf_unpacker_new (end - self->first_packed, self->source->big_endian);
  g_autoptr (GError) damage = NULL;
  ThrInput **inputs = self->source->inputs;
  guint64 offset = 0;

  if (!thr_builder_require_whole (self->builder, error))
    return FALSE;
  inputs[1] = thr_input_convert (inputs[0], self->first_packed, unpacker, &damage, cancellable, error);

  /* Damage counts as one more record, which is not whole. */
  return inputs[1] != NULL
         && survey (self, TRUE, &offset, thr_input_get_size (inputs[1]) + (damage != NULL), cancellable,
                    error);
}

/* Types */

static char *
name_generic_event (const ThrPerfAttr *attr)
{
  static const char *const names[][8] = {
    [PERF_TYPE_HARDWARE] = { "cycles", "instructions", "cache-references", "cache-misses", "branches",
                             "branch-misses" },
    [PERF_TYPE_SOFTWARE] = { "cpu-clock", "task-clock", "page-faults", "context-switches", "cpu-migrations",
                             "minor-faults", "major-faults" },
  };

  if (attr->kind < G_N_ELEMENTS (names) && attr->config < G_N_ELEMENTS (names[0])
      && names[attr->kind][attr->config] != NULL)
    return g_strdup (names[attr->kind][attr->config]);
  return g_strdup_printf ("event_%u_%llx", attr->kind, (unsigned long long) attr->config);
}

static ThrEventType *
create_type (const ThrPerfSource *source, const ThrPerfAttr *attr)
{
  g_autofree char *spelling = attr->name != NULL ? g_strdup (attr->name) : name_generic_event (attr);
  ThrPerfEvent event = thr_perf_event_parse (thr_text_from_string (spelling));
  g_autofree char *system = g_strndup (event.system.data, event.system.length);
  g_autofree char *name = g_strndup (event.name.data, event.name.length);
  ThrEventType *type = NULL;

  if (!thr_perf_attr_has_payload (attr))
    return thr_perf_sample_type_new (system, name);
  if (source->catalog != NULL)
    type = thr_dat_catalog_create_type (source->catalog, attr->config);
  return type != NULL ? type : thr_dat_create_unknown_type (attr->config);
}

/* Events that differ only in their modifiers, as "cycles:u" and "cycles:k" do, are one type. */
static gboolean
add_type (Import *self, ThrPerfAttr *attr, GHashTable *types, GError **error)
{
  g_autoptr (ThrEventType) type = create_type (self->source, attr);
  g_autofree char *name = thr_event_type_format_name (type);
  char *key = g_strdup_printf ("%d %s", thr_perf_attr_has_payload (attr), name);
  ThrEventType *known = g_hash_table_lookup (types, key);
  ThrEventType *chosen = known != NULL ? known : type;

  chosen->is_sample |= !thr_perf_attr_has_payload (attr) || attr->sample_parts & PERF_SAMPLE_CALLCHAIN;
  attr->type = chosen;
  g_hash_table_insert (types, key, chosen);
  return known != NULL || thr_builder_add_type (self->builder, g_steal_pointer (&type), error);
}

static const char *
name_clock (gint32 clock)
{
  static const char *const names[] = {
    [CLOCK_REALTIME] = "realtime", [CLOCK_MONOTONIC] = "mono", [CLOCK_MONOTONIC_RAW] = "mono_raw",
    [CLOCK_BOOTTIME] = "boot",     [CLOCK_TAI] = "tai",
  };

  return (guint32) clock < G_N_ELEMENTS (names) && names[clock] != NULL ? names[clock] : "perf";
}

static gboolean
begins_task (const ThrEventType *type)
{
  return type->role == THR_ROLE_FORK || type->role == THR_ROLE_NEW_TASK;
}

static gboolean
add_types (Import *self, GError **error)
{
  g_autoptr (GHashTable) types = g_hash_table_new_full (thr_str_hash, g_str_equal, g_free, NULL);
  ThrPerfSource *source = self->source;

  if (source->catalog != NULL)
    thr_dat_catalog_get_state_letters (source->catalog, source->parent.state_letters);

  for (guint i = 0; i < source->attrs.all->len; i++)
    {
      ThrPerfAttr *attr = source->attrs.all->pdata[i];

      if (i == 0)
        source->parent.clock = g_strdup (name_clock (attr->clock));
      if (attr->has_samples && !add_type (self, attr, types, error))
        return FALSE;
      self->has_stacks |= attr->has_samples && attr->type->is_sample;
      self->has_fork_events |= attr->has_samples && begins_task (attr->type);
    }

  if (!self->has_switches)
    return TRUE;
  source->switch_type = thr_perf_switch_type_new ();
  return thr_builder_add_type (self->builder, (ThrEventType *) source->switch_type, error);
}

static gboolean
add_tasks_and_symbols (Import *self, GError **error)
{
  ThrPerfSource *source = self->source;
  GBytes *kallsyms;

  thr_perf_tasks_replay (self->tasks, self->has_fork_events);
  if (!thr_perf_symbols_finish (source->symbols, &source->parent, self->header.host, error))
    return FALSE;

  kallsyms = thr_perf_symbols_get_kallsyms (source->symbols);
  if (source->catalog != NULL && kallsyms != NULL)
    thr_dat_catalog_set_symbols (source->catalog,
                                 (ThrText){ g_bytes_get_data (kallsyms, NULL), g_bytes_get_size (kallsyms) });
  if (self->has_stacks)
    thr_perf_symbols_report (source->symbols, self->builder);
  return TRUE;
}

/* The second pass */

static gboolean
share_is_before (gconstpointer shares, guint32 index, gint64 locator)
{
  return ((const ThrPerfShare *) shares)[index].locator < (guint64) locator;
}

static void
produce_shares (const GArray *shares, ThrStreamWriter *stream, ThrRecord record, gint32 pid, guint64 locator)
{
  const ThrPerfShare *all = (gconstpointer) shares->data;

  for (guint32 i = thr_bisect (all, 0, shares->len, (gint64) locator, share_is_before);
       i < shares->len && all[i].locator == locator; i++)
    {
      record.type = all[i].attr->type;
      thr_stream_writer_add (stream, &record, pid, THR_PERF_SHARE + i);
    }
}

static void
produce_event (Cpu *self, ThrStreamWriter *stream, ThrPerfDataEvent *event, guint64 locator)
{
  const ThrPerfSource *source = self->import->source;
  const ThrPerfAttr *attr = event->stamp.attr;
  ThrPerfRecordKind kind = THR_PERF_SAMPLE;
  gint32 pid = event->stamp.tid;
  gboolean has_shares;
  ThrRecord record = { .time = (ThrTime) MIN (event->stamp.time, THR_TIME_MAX) };

  if (!thr_perf_source_decode (source, event, &record) || record.type == NULL)
    {
      self->n_damaged++;
      thr_stream_writer_add_gap (stream, 0);
      return;
    }

  if (!(attr->sample_parts & PERF_SAMPLE_TIME))
    record.time = (ThrTime) self->n_events++ * TIME_STEP;

  /* A payload has the pid that its fields go by, even in a container, or after the thread has exited. */
  if (is_switch (&event->record))
    {
      kind = event->record.misc & PERF_RECORD_MISC_SWITCH_OUT ? THR_PERF_SWITCH_OUT : THR_PERF_SWITCH_IN;
      pid = event->previous;
    }
  else if (thr_perf_attr_has_payload (attr))
    pid = thr_dat_event_get_pid (&(ThrDatEvent){ .data = record.data }, source->big_endian);

  if (self->import->has_switches && record.type->role == THR_ROLE_SWITCH
      && !thr_perf_switches_add (&self->switches, kind,
                                 source->parent.lacks_cpus ? THR_PERF_NO_CPU : self->number, &record, &pid))
    return;

  if (begins_task (record.type))
    thr_perf_tasks_release (self->import->tasks,
                            (gint32) thr_record_get_int (&record, record.type->keys[THR_KEY_SUBJECT_PID], 0),
                            record.time);

  has_shares = kind == THR_PERF_SAMPLE && event->parts.counts.size > 0;
  if (!has_shares || attr->kind == PERF_TYPE_TRACEPOINT)
    thr_stream_writer_add (stream, &record, pid, locator);
  if (has_shares)
    produce_shares (source->shares, stream, record, pid, locator);
}

static void
produce_stretch (Cpu *self, ThrStreamWriter *stream, Stretch stretch, char *buffer)
{
  const ThrPerfSource *source = self->import->source;
  ThrText rest = { buffer,
                   thr_input_read (source->inputs[stretch.start >= THR_PERF_UNPACKED],
                                   stretch.start % THR_PERF_UNPACKED, buffer, stretch.end - stretch.start) };

  for (ThrPerfDataEvent event; thr_perf_data_record_parse (&event.record, rest, source->big_endian);
       rest = thr_text_skip (rest, event.record.length))
    {
      if (!is_for_stream (&event.record)
          || !thr_perf_stamp_parse (&event.stamp, &event.record, &source->attrs)
          || event.stamp.cpu != self->number)
        continue;

      if (event.record.kind != PERF_RECORD_LOST)
        produce_event (self, stream, &event, stretch.start + (rest.data - buffer));
      else
        {
          self->switches.count = 0;
          thr_stream_writer_add_gap (stream, count_lost (event.record));
        }
    }
}

static ThrProducerStatus
produce (ThrStreamWriter *stream, gpointer data, GError **error)
{
  Cpu *self = data;
  const Import *import = self->import;
  g_autofree char *buffer = g_malloc (STRETCH_SIZE);
  guint64 size = 0;

  for (; size < STRETCH_SIZE / 2 && self->n_done < self->stretches->len; self->n_done++)
    {
      Stretch stretch = g_array_index (self->stretches, Stretch, self->n_done);

      produce_stretch (self, stream, stretch, buffer);
      size += stretch.end - stretch.start;
    }
  thr_builder_advance (import->builder,
                       (guint64) ((double) size / (double) import->n_stretched
                                  * (double) thr_builder_count_wanted_bytes (import->builder)));
  if (self->n_done < self->stretches->len)
    return THR_PRODUCER_MORE;

  /* The kernel reports a loss only when it has room for another record. */
  if (import->header.is_cut || import->n_losses > import->n_placed_losses)
    thr_stream_writer_add_gap (stream, 0);
  return THR_PRODUCER_DONE;
}

static gboolean
add_streams (Import *self, GError **error)
{
  for (guint number = 0; number < THR_MAX_CPUS; number++)
    if (self->cpus[number] != NULL)
      {
        ThrStreamWriter *stream = thr_builder_add_stream (self->builder, NULL, number, error);

        if (stream == NULL)
          return FALSE;
        thr_stream_writer_set_producer (stream, produce, self->cpus[number], NULL);
      }
  return TRUE;
}

static void
finish (gpointer data)
{
  Import *self = data;
  unsigned long long n_damaged = self->n_damaged;

  for (guint number = 0; number < THR_MAX_CPUS; number++)
    if (self->cpus[number] != NULL)
      {
        n_damaged += self->cpus[number]->n_damaged;
        g_array_unref (self->cpus[number]->stretches);
        g_free (self->cpus[number]);
      }
  if (n_damaged > 0)
    thr_builder_warn (
        self->builder,
        ngettext ("%llu damaged record was left out", "%llu damaged records were left out", n_damaged),
        n_damaged);

  thr_perf_tasks_free (self->tasks);
  g_hash_table_unref (self->last_counts);
  g_free (self->header.host);
  g_free (self);
}

static gboolean
read_all_but_events (Import *self, GCancellable *cancellable, GError **error)
{
  guint64 offset;

  if (!thr_perf_data_header_read (&self->header, error))
    return FALSE;
  offset = self->header.start;
  if (!survey (self, FALSE, &offset, self->header.end, cancellable, error)
      || (self->first_packed != 0 && !survey_packed (self, offset, cancellable, error)))
    return FALSE;
  return self->n_stretched > 0
         || thr_fail (error, THR_ERROR_UNSUPPORTED, _ ("It is a perf.data file with no samples"));
}

static gboolean
import (ThrInput *input, ThrBuilder *builder, GCancellable *cancellable, GError **error)
{
  Import *self = g_new0 (Import, 1);

  self->builder = builder;
  self->source = thr_perf_source_new (input, thr_builder_get_symbol_places (builder));
  self->header = (ThrPerfDataHeader){ self->source, builder };
  self->tasks = thr_perf_tasks_new (builder, self->source->symbols);
  self->last_counts = g_hash_table_new_full (thr_direct_hash, NULL, NULL, g_free);
  thr_builder_set_source (builder, &self->source->parent);
  thr_builder_call_at_end (builder, finish, self);
  if (!read_all_but_events (self, cancellable, error))
    return FALSE;

  /* Any of those may have been a switch or a wake-up, at any time. */
  if (self->n_damaged > 0)
    self->source->parent.narrowing |= THR_NARROWED_BY_FILTER;
  if (self->has_processor_trace)
    thr_builder_notice (builder, _ ("The file also holds data that Thresher does not show: %s"),
                        _ ("a trace of the processor"));
  thr_perf_report_lacks (builder);
  return add_types (self, error) && add_tasks_and_symbols (self, error) && add_streams (self, error);
}

const ThrImporter thr_perf_data_importer = { thr_perf_data_header_probe, import };
