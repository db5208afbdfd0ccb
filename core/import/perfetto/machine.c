/* Reads the packets of one machine: its clocks, tasks, polled values and events. */

#include "core/import/perfetto/machine.h"

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/import/builder.h"
#include "core/import/perfetto/android.h"
#include "core/import/perfetto/clocks.h"
#include "core/import/perfetto/ftrace.h"
#include "core/import/perfetto/packet.h"
#include "core/import/perfetto/polled.h"
#include "core/import/perfetto/schema.h"
#include "core/import/perfetto/source.h"
#include "core/import/perfetto/wire.h"

#include <glib/gi18n.h>

/* Turns PerfSample packets into entries, of a type perf/NAME for each sampled counter, and counts those that
 * the recorder could not take. */

typedef struct _ThrPerfettoSamples ThrPerfettoSamples;

enum
{
  CPU = 1,
  TGID,
  PID,
  CALLSTACK,
  CPU_MODE,
  TIMEBASE_COUNT,
  UNWIND_ERROR = 16,
  RECORDS_LOST,
  SKIPPED_REASON,
  PRODUCER_EVENT,
  N_FIELDS
};

/* The rest of a ThrPerfettoSample, until it is an entry. */
typedef struct
{
  ThrPerfettoStamp stamp;
  const ThrEventType *type;
  guint32 cpu;
  gint32 pid, tgid;
} Pending;

struct _ThrPerfettoSamples
{
  ThrBuilder *builder;
  ThrPerfettoSource *source;
  ThrStringPool *type_names;
  GPtrArray *types;
  GArray *pending;
  guint64 n_lost, n_skipped;
};

static const ThrField sample_fields[] = {
  THR_PERFETTO_FIELD ("timebase_count", THR_FIELD_INTEGER, ThrPerfettoSample, timebase_count),
  THR_PERFETTO_FIELD ("cpu_mode", THR_FIELD_INTEGER, ThrPerfettoSample, cpu_mode),
  THR_PERFETTO_FIELD ("unwind_error", THR_FIELD_INTEGER, ThrPerfettoSample, unwind_error),
};

static ThrPerfettoSamples *
perfetto_samples_new (ThrBuilder *builder, ThrPerfettoSource *source)
{
  ThrPerfettoSamples *self = g_new0 (ThrPerfettoSamples, 1);

  self->builder = builder;
  self->source = source;
  self->type_names = thr_string_pool_new ();
  self->types = g_ptr_array_new ();
  self->pending = g_array_new (FALSE, FALSE, sizeof (Pending));
  return self;
}

static void
perfetto_samples_free (ThrPerfettoSamples *self)
{
  thr_string_pool_unref (self->type_names);
  g_ptr_array_unref (self->types);
  g_array_unref (self->pending);
  g_free (self);
}

static const ThrEventType *
get_type (ThrPerfettoSamples *self, ThrText name, GError **error)
{
  guint32 id = thr_string_pool_intern (self->type_names, name);
  ThrEventType *type;

  if (id < self->types->len)
    return g_ptr_array_index (self->types, id);

  type = thr_event_type_new ("perf", thr_string_pool_get (self->type_names, id).data);
  type->is_sample = TRUE;
  type->role = THR_ROLE_NONE; /* whatever it is called, it has no tracepoint's fields */
  for (gsize i = 0; i < G_N_ELEMENTS (sample_fields); i++)
    thr_event_type_add_field (type, &sample_fields[i]);
  if (thr_perfetto_schema_add (self->builder, type, THR_PERFETTO_LAYOUT_SAMPLE, error) == NULL)
    return NULL;

  g_ptr_array_add (self->types, type);
  return type;
}

/* Counts a packet that reports trouble, or whose stack and clock were lost with earlier ones. */
static gboolean
count_if_missing (ThrPerfettoSamples *self, const ThrWireField *fields, gboolean lacks_state)
{
  if (fields[RECORDS_LOST].number != 0)
    self->n_lost += MIN (fields[RECORDS_LOST].value, G_MAXUINT32);
  else if (fields[SKIPPED_REASON].number != 0)
    self->n_skipped++;
  else if (fields[PRODUCER_EVENT].number != 0)
    return TRUE;
  else if (lacks_state)
    self->n_lost++;
  else
    return FALSE;
  return TRUE;
}

/* Call it in file order, with a whole message as the payload. */
static gboolean
perfetto_samples_add (ThrPerfettoSamples *self,
                      const ThrPerfettoPacket *packet,
                      const ThrPerfettoSequence *sequence,
                      ThrPerfettoStamp stamp,
                      GError **error)
{
  const char *timebase = sequence->timebase != NULL ? sequence->timebase : "sample";
  ThrWireField fields[N_FIELDS];
  ThrPerfettoSample sample;
  Pending pending;

  thr_wire_unpack (packet->payload, fields, N_FIELDS);
  if (count_if_missing (self, fields, packet->needs_state && !sequence->has_state))
    return TRUE;

  pending = (Pending){ stamp, get_type (self, thr_text_from_string (timebase), error), fields[CPU].value,
                       thr_perfetto_get_pid (&fields[PID]), thr_perfetto_get_pid (&fields[TGID]) };
  if (pending.type == NULL)
    return FALSE;

  sample = (ThrPerfettoSample){
    .timebase_count = fields[TIMEBASE_COUNT].value,
    .stack = thr_perfetto_stacks_add (self->source->stacks, sequence, fields[CALLSTACK].value),
    .cpu_mode = fields[CPU_MODE].value,
    .unwind_error = fields[UNWIND_ERROR].value,
  };
  g_array_append_val (self->pending, pending);
  g_array_append_val (self->source->samples, sample);
  return TRUE;
}

static ThrStreamWriter *
get_stream (ThrPerfettoSamples *self, GHashTable *streams, guint32 cpu, GError **error)
{
  ThrStreamWriter *stream = g_hash_table_lookup (streams, GUINT_TO_POINTER (cpu));

  if (stream == NULL)
    {
      stream = thr_builder_add_stream (self->builder, NULL, cpu, error);
      g_hash_table_insert (streams, GUINT_TO_POINTER (cpu), stream);
    }
  return stream;
}

static void
report_missing (const ThrPerfettoSamples *self)
{
  if (self->n_lost > 0)
    thr_builder_warn (self->builder,
                      ngettext ("%llu perf sample was lost while recording",
                                "%llu perf samples were lost while recording", self->n_lost),
                      (unsigned long long) self->n_lost);
  if (self->n_skipped > 0)
    thr_builder_notice (
        self->builder,
        ngettext ("The recorder could not get the stack of %llu perf sample, which is not shown",
                  "The recorder could not get the stacks of %llu perf samples, which are not shown",
                  self->n_skipped),
        (unsigned long long) self->n_skipped);
}

/* Gives the samples to the builder, once clocks are resolved and ftrace has its streams. */
static gboolean
perfetto_samples_finish (ThrPerfettoSamples *self, GError **error)
{
  g_autoptr (GHashTable) streams = g_hash_table_new (thr_direct_hash, NULL);

  thr_perfetto_stacks_finish (self->source->stacks);
  report_missing (self);

  for (guint i = 0; i < self->pending->len; i++)
    {
      const Pending *pending = &g_array_index (self->pending, Pending, i);
      ThrStreamWriter *stream = get_stream (self, streams, pending->cpu, error);
      ThrRecord record = {
        .time = thr_perfetto_stamp_convert (pending->stamp),
        .type = pending->type,
        .data = (const guint8 *) &g_array_index (self->source->samples, ThrPerfettoSample, i),
        .size = sizeof (ThrPerfettoSample),
      };

      if (stream == NULL)
        return FALSE;
      thr_stream_writer_add_task_hint (stream, record.time, pending->pid, pending->tgid, THR_TEXT (""));
      thr_stream_writer_add (stream, &record, pending->pid, i);
    }
  return TRUE;
}

/* Reads a payload that needs only its time. FALSE if it is damaged. */
typedef gboolean (*TimedFunc) (ThrPerfettoMachine *self, ThrText payload, ThrTime time);

/* Such a payload, until clocks are resolved. */
typedef struct
{
  ThrPerfettoExtent extent;
  ThrPerfettoStamp stamp;
  TimedFunc read;
} Deferred;

struct _ThrPerfettoMachine
{
  ThrBuilder *builder;
  ThrPerfettoSource *source;
  ThrPerfettoUnshown *unshown;
  ThrPerfettoLosses *losses;
  ThrPerfettoClocks *clocks;
  ThrPerfettoFtrace *ftrace;
  ThrPerfettoSamples *samples;
  ThrAppBuilder *app;
  ThrPerfettoTrackEvents *track_events;
  ThrPerfettoAndroid *android;
  ThrPerfettoRecording recording;
  GHashTable *sequences;
  ThrPerfettoSequence *recent_sequence;
  GArray *deferred;

  ThrPerfettoStamp latest; /* for packets without a time */
  GHashTable *used_clocks; /* those that time something that is shown */
  const ThrPerfettoClock *recently_used_clock;
  guint64 unclaimed; /* bytes of memory */
  guint64 n_progress_bytes;
  gboolean has_ftrace;
  ThrPerfettoDamage damage;
};

/* ProcessTree packets: what the recorder found in /proc. */

#define KTHREADD_PID 2

enum
{
  TREE_PROCESSES = 1,
  TREE_THREADS = 2,
};

enum
{
  PROCESS_PID = 1,
  PROCESS_PARENT = 2,
  PROCESS_COMMAND_LINE = 3,
  PROCESS_UID = 5,

  PROCESS_IS_KERNEL_THREAD = 8,
  PROCESS_COMMAND_IS_COMM = 9,
  N_PROCESS_FIELDS
};

enum
{
  THREAD_PID = 1,
  THREAD_NAME,
  THREAD_TGID,
  THREAD_INNER_PIDS,
  N_THREAD_FIELDS
};

/* /proc adds the workqueue that a worker last served: "kworker/1:0-events". */
static ThrText
cut_workqueue (ThrText name)
{
  if (thr_text_has_prefix (name, THR_TEXT ("kworker/")))
    for (gsize i = 0; i < name.length; i++)
      if (name.data[i] == '-' || name.data[i] == '+')
        return (ThrText){ name.data, i };
  return name;
}

/* Joins the elements in @command_line, and returns the name that they give the process. */
static ThrText
read_command_line (ThrText process, GString *command_line)
{
  ThrWire wire = thr_wire_make (process);
  ThrText first = THR_TEXT (""), element;
  gsize n_elements = 0;

  g_string_truncate (command_line, 0);
  for (; thr_wire_next_bytes (&wire, PROCESS_COMMAND_LINE, &element); n_elements++)
    {
      if (n_elements == 0)
        first = element;
      else
        g_string_append_c (command_line, ' ');
      thr_string_append (command_line, element);
    }

  /* A program that rewrites its arguments leaves them all in one element. */
  return n_elements == 1 ? thr_text_split (&first, ' ') : first;
}

static gboolean
read_process (ThrPerfettoMachine *self, ThrText process, ThrTime time, GString *command_line)
{
  ThrBuilder *builder = self->builder;
  ThrWireField fields[N_PROCESS_FIELDS];
  gboolean is_whole = thr_wire_unpack (process, fields, N_PROCESS_FIELDS);
  gint32 pid = thr_perfetto_get_pid (&fields[PROCESS_PID]),
         parent = thr_perfetto_get_pid (&fields[PROCESS_PARENT]);
  ThrText name = read_command_line (process, command_line);
  ThrText comm = thr_text_from_buffer (command_line);

  if (!is_whole || pid <= 0)
    return is_whole;

  if (parent == KTHREADD_PID)
    {
      name = cut_workqueue (name);
      comm = cut_workqueue (comm);
    }

  thr_builder_add_process (builder, time, pid, parent, name, thr_text_from_buffer (command_line));
  if (fields[PROCESS_UID].number != 0)
    thr_perfetto_android_find_package (self->android, pid, fields[PROCESS_UID].value, name);
  if (fields[PROCESS_COMMAND_IS_COMM].value != 0 || fields[PROCESS_IS_KERNEL_THREAD].value != 0)
    thr_builder_add_thread (builder, time, pid, pid, comm);
  return TRUE;
}

static gboolean
read_thread (ThrPerfettoMachine *self, ThrText thread, ThrTime time)
{
  ThrWireField fields[N_THREAD_FIELDS];
  gboolean is_whole = thr_wire_unpack (thread, fields, N_THREAD_FIELDS);
  gint32 pid = thr_perfetto_get_pid (&fields[THREAD_PID]), tgid = thr_perfetto_get_pid (&fields[THREAD_TGID]);
  ThrText name = fields[THREAD_NAME].bytes;

  if (is_whole && pid > 0)
    thr_builder_add_thread (self->builder, time, pid, tgid, pid == tgid ? cut_workqueue (name) : name);
  /* The last is that of the innermost namespace, which is the one that the thread knows. */
  thr_app_threads_add_translation (self->app->threads, tgid,
                                   thr_perfetto_get_pid (&fields[THREAD_INNER_PIDS]), pid);
  return is_whole;
}

/* Reports the processes and threads of @tree as facts at @time. FALSE if it is damaged. */
static gboolean
read_process_tree (ThrPerfettoMachine *self, ThrText tree, ThrTime time)
{
  g_autoptr (GString) command_line = g_string_new (NULL);
  ThrWire wire = thr_wire_make (tree);
  gboolean is_sound = TRUE;
  ThrWireField field;

  while (thr_wire_next (&wire, &field))
    if (field.number == TREE_PROCESSES)
      is_sound &= read_process (self, field.bytes, time, command_line);
    else if (field.number == TREE_THREADS)
      is_sound &= read_thread (self, field.bytes, time);
  return is_sound && thr_wire_is_at_end (&wire);
}

/* Lists of field numbers end with 0. */

static const guint32 bookkeeping[] = {
  33, /* the trace's configuration */
  36, /* the sync marker */

  48, 51, /* Chrome's metadata */
  78,     /* the display's first state */
  67,     /* CPU models */
  72,     /* protobuf extensions */
  89,     /* the trace's UUID */
  90,     /* where Chrome's ring buffer is whole from */
  0,
};

static const struct
{
  const char *name;
  guint32 kinds[5];
} groups[THR_PERFETTO_N_UNSHOWN_KINDS] = {
  /* Translators: these are kinds of data in a Perfetto trace, for a list. */
  { N_ ("Chrome events"), { 5 } },
  { N_ ("heap profiles"), { 37, 56 } },
  { N_ ("GPU render stages"), { 53 } },
  { N_ ("stack samples in other formats"), { 54, 135 } },
  { N_ ("scheduling without ftrace"), { 117, 118, 120, 122 } },
  { N_ ("statsd atoms"), { 84 } },
  { N_ ("other data") },
};

static gboolean
list_contains (const guint32 *list, guint32 kind)
{
  while (*list != 0 && *list != kind)
    list++;
  return *list != 0;
}

/* @kind is the field number of a payload. Those that are only bookkeeping do not count. */
static void
unshown_add (ThrPerfettoUnshown *self, guint32 kind)
{
  gsize group = 0;

  if (kind == 0 || list_contains (bookkeeping, kind))
    return;

  while (group < G_N_ELEMENTS (groups) - 1 && !list_contains (groups[group].kinds, kind))
    group++;
  self->n_packets[group]++;
}

void
thr_perfetto_unshown_report (const ThrPerfettoUnshown *self, ThrBuilder *builder)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (gsize group = 0; group < G_N_ELEMENTS (groups); group++)
    {
      unsigned long long count = self->n_packets[group];

      if (count == 0)
        continue;
      if (list->len > 0)
        g_string_append (list, ", ");
      /* Translators: %s is a kind of data, such as "heap profiles". */
      g_string_append_printf (list, ngettext ("%s (%llu packet)", "%s (%llu packets)", count),
                              _ (groups[group].name), count);
    }

  if (list->len > 0)
    thr_builder_notice (builder, _ ("The file also holds data that Thresher does not show: %s"), list->str);
}

/* The recorder reads one CPU after another for the last time, while the kernel goes on logging. */
#define LONGEST_LAST_READ (THR_NS_PER_SECOND / 4)

#define MAX_SEQUENCES 1000000

/* The most memory that a packet can leave taken: for itself, and for each byte that goes into tables. */
#define COST_PER_PACKET 256

#define COST_PER_TABLE_BYTE 32
#define CLAIM_STEP (64 << 10)

/* A packet with what its sequence adds to it. */
typedef struct
{
  const ThrPerfettoPacket *packet;
  ThrPerfettoSequence *sequence;
  ThrPerfettoStamp stamp;
} Visit;

static void
deferred_clear (gpointer data)
{
  thr_perfetto_extent_clear (&((Deferred *) data)->extent);
}

ThrPerfettoMachine *
thr_perfetto_machine_new (ThrBuilder *builder, ThrPerfettoUnshown *unshown, ThrPerfettoLosses *losses)
{
  ThrPerfettoMachine *self = g_new0 (ThrPerfettoMachine, 1);

  self->builder = builder;
  self->source = thr_perfetto_source_new ();
  thr_builder_set_source (builder, &self->source->parent);
  self->unshown = unshown;
  self->losses = losses;
  self->clocks = thr_perfetto_clocks_new ();
  self->ftrace = thr_perfetto_ftrace_new (builder, self->source, self->clocks, losses);
  self->samples = perfetto_samples_new (builder, self->source);
  self->app = thr_app_builder_new (builder);
  self->track_events = thr_perfetto_track_events_new (self->app, self->clocks);
  self->android = thr_perfetto_android_new (self->app, self->clocks);
  self->sequences =
      g_hash_table_new_full (thr_direct_hash, NULL, NULL, (GDestroyNotify) thr_perfetto_sequence_free);
  self->deferred = g_array_new (FALSE, FALSE, sizeof (Deferred));
  g_array_set_clear_func (self->deferred, deferred_clear);
  self->latest = thr_perfetto_clocks_stamp (self->clocks, 0, THR_PERFETTO_BOOTTIME, 0);
  self->used_clocks = g_hash_table_new (thr_direct_hash, NULL);
  return self;
}

void
thr_perfetto_machine_free (ThrPerfettoMachine *self)
{
  thr_perfetto_ftrace_free (self->ftrace);
  perfetto_samples_free (self->samples);
  thr_perfetto_track_events_free (self->track_events);
  thr_perfetto_android_free (self->android);
  thr_app_builder_free (self->app);
  thr_perfetto_clocks_free (self->clocks);
  thr_perfetto_recording_clear (&self->recording);
  g_hash_table_unref (self->sequences);
  g_array_unref (self->deferred);
  g_hash_table_unref (self->used_clocks);
  g_free (self);
}

static void
note_damage_unless (ThrPerfettoMachine *self, gboolean is_sound, guint64 offset)
{
  if (!is_sound)
    thr_perfetto_damage_add (&self->damage, offset);
}

/* Clocks cannot be compared yet, so of two on different ones the later in the file wins. */
static void
note_time (ThrPerfettoMachine *self, ThrPerfettoStamp stamp)
{
  if (stamp.clock != self->latest.clock || stamp.nanoseconds > self->latest.nanoseconds)
    self->latest = stamp;
}

static void
note_shown_time (ThrPerfettoMachine *self, ThrPerfettoStamp stamp)
{
  note_time (self, stamp);
  if (stamp.clock != self->recently_used_clock)
    g_hash_table_add (self->used_clocks, (gpointer) stamp.clock);
  self->recently_used_clock = stamp.clock;
}

static gboolean
on_ftrace_events (ThrPerfettoMachine *self, const Visit *visit, GError **error)
{
  ThrPerfettoStamp late = self->latest;

  self->has_ftrace = TRUE;

  if (!thr_perfetto_ftrace_add_bundle (self->ftrace, visit->packet, visit->sequence, &late, error))
    return FALSE;
  note_shown_time (self, late);
  return TRUE;
}

static gboolean
has_whole_payload (ThrPerfettoMachine *self, const Visit *visit)
{
  gboolean is_sound = thr_wire_is_whole (visit->packet->payload);

  note_damage_unless (self, is_sound, visit->packet->offset);
  return is_sound;
}

static gboolean
on_perf_sample (ThrPerfettoMachine *self, const Visit *visit, GError **error)
{
  if (!has_whole_payload (self, visit))
    return TRUE;

  note_shown_time (self, visit->stamp);
  return perfetto_samples_add (self->samples, visit->packet, visit->sequence, visit->stamp, error);
}

static gboolean
on_track_event (ThrPerfettoMachine *self, const Visit *visit, GError **error)
{
  ThrPerfettoStamp stamp = visit->stamp;
  gboolean is_sound;

  if (!thr_perfetto_track_events_add (self->track_events, visit->packet, visit->sequence, &stamp, &is_sound,
                                      error))
    return FALSE;
  note_damage_unless (self, is_sound, visit->packet->offset);
  note_shown_time (self, stamp);
  return TRUE;
}

static gboolean
on_descriptor (ThrPerfettoMachine *self, const Visit *visit, GError **error)
{
  if (has_whole_payload (self, visit))
    thr_perfetto_track_events_describe (self->track_events, visit->packet, visit->sequence);
  return TRUE;
}

static gboolean
on_android_data (ThrPerfettoMachine *self, const Visit *visit, GError **error)
{
  enum
  {
    LOG_LINES = 1
  };

  if (!has_whole_payload (self, visit))
    return TRUE;

  note_shown_time (self, visit->stamp);
  if (visit->packet->kind == THR_PERFETTO_LOG
      && thr_wire_find (visit->packet->payload, LOG_LINES).number != 0)
    g_hash_table_add (self->used_clocks,
                      (gpointer) thr_perfetto_clocks_read (self->clocks, THR_PERFETTO_REALTIME, 0).clock);
  return thr_perfetto_android_add (self->android, visit->packet, visit->sequence, visit->stamp, error);
}

static gboolean
read_system_stats (ThrPerfettoMachine *self, ThrText stats, ThrTime time)
{
  return thr_perfetto_read_system_stats (self->builder, stats, time);
}

static gboolean
read_process_stats (ThrPerfettoMachine *self, ThrText stats, ThrTime time)
{
  return thr_perfetto_read_process_stats (self->builder, stats, time);
}

static gboolean
on_clock_snapshot (ThrPerfettoMachine *self, const Visit *visit, GError **error)
{
  const ThrPerfettoPacket *packet = visit->packet;

  note_damage_unless (self,
                      thr_perfetto_clocks_add_snapshot (self->clocks, packet->sequence_id, packet->payload),
                      packet->offset);
  return TRUE;
}

static gboolean
on_module_symbols (ThrPerfettoMachine *self, const Visit *visit, GError **error)
{
  note_damage_unless (self, thr_perfetto_stacks_add_symbols (self->source->stacks, visit->packet->payload),
                      visit->packet->offset);
  return TRUE;
}

static gboolean
on_system_info (ThrPerfettoMachine *self, const Visit *visit, GError **error)
{
  thr_perfetto_read_system_info (&self->source->parent, visit->packet->payload);
  return TRUE;
}

static gboolean
on_ftrace_stats (ThrPerfettoMachine *self, const Visit *visit, GError **error)
{
  thr_perfetto_recording_read_ftrace_stats (&self->recording, visit->packet->payload);
  return TRUE;
}

static gboolean
on_trace_stats (ThrPerfettoMachine *self, const Visit *visit, GError **error)
{
  thr_perfetto_losses_read_trace_stats (self->losses, visit->packet->payload);
  return TRUE;
}

static gboolean
on_service_event (ThrPerfettoMachine *self, const Visit *visit, GError **error)
{
  if (visit->packet->has_timestamp)
    thr_perfetto_recording_read_service_event (&self->recording, visit->packet->payload, visit->stamp);
  return TRUE;
}

static const struct
{
  ThrPerfettoPayloadKind kind;
  gboolean (*read_now) (ThrPerfettoMachine *self, const Visit *visit, GError **error);
  TimedFunc read_later;
} readers[] = {
  { THR_PERFETTO_TRACK_EVENT, on_track_event },
  { THR_PERFETTO_FTRACE_EVENTS, on_ftrace_events },
  { THR_PERFETTO_PERF_SAMPLE, on_perf_sample },
  { THR_PERFETTO_CLOCK_SNAPSHOT, on_clock_snapshot },
  { THR_PERFETTO_MODULE_SYMBOLS, on_module_symbols },
  { THR_PERFETTO_SYSTEM_INFO, on_system_info },
  { THR_PERFETTO_FTRACE_STATS, on_ftrace_stats },
  { THR_PERFETTO_TRACE_STATS, on_trace_stats },
  { THR_PERFETTO_SERVICE_EVENT, on_service_event },
  { THR_PERFETTO_TRACK_DESCRIPTOR, on_descriptor },
  { THR_PERFETTO_THREAD_DESCRIPTOR, on_descriptor },
  { THR_PERFETTO_PROCESS_DESCRIPTOR, on_descriptor },
  { THR_PERFETTO_FRAME_TIMELINE, on_android_data },
  { THR_PERFETTO_LOG, on_android_data },
  { THR_PERFETTO_BATTERY, on_android_data },
  { THR_PERFETTO_POWER_RAILS, on_android_data },
  { THR_PERFETTO_GPU_COUNTERS, on_android_data },
  { THR_PERFETTO_PACKAGES, on_android_data },
  { THR_PERFETTO_PROCESS_TREE, .read_later = read_process_tree },
  { THR_PERFETTO_SYSTEM_STATS, .read_later = read_system_stats },
  { THR_PERFETTO_PROCESS_STATS, .read_later = read_process_stats },
};

static void
defer (ThrPerfettoMachine *self, const Visit *visit, TimedFunc read)
{
  Deferred deferred = { thr_perfetto_packet_keep_payload (visit->packet), visit->stamp, read };

  note_shown_time (self, visit->stamp);
  g_array_append_val (self->deferred, deferred);
}

static gboolean
is_chrome_metadata (const ThrPerfettoPacket *packet)
{
  enum
  {
    CHROME_EVENTS = 5,
    METADATA = 2
  };
  ThrWire wire = thr_wire_make (packet->payload);
  ThrWireField field;

  while (packet->kind == CHROME_EVENTS && thr_wire_next (&wire, &field))
    if (field.number != METADATA)
      return FALSE;
  return packet->kind == CHROME_EVENTS;
}

static gboolean
read_payload (ThrPerfettoMachine *self, const Visit *visit, GError **error)
{
  for (gsize i = 0; i < G_N_ELEMENTS (readers); i++)
    if (readers[i].kind == visit->packet->kind)
      {
        if (readers[i].read_now != NULL)
          return readers[i].read_now (self, visit, error);
        defer (self, visit, readers[i].read_later);
        return TRUE;
      }

  if (!is_chrome_metadata (visit->packet))
    unshown_add (self->unshown, visit->packet->kind);
  return TRUE;
}

static ThrPerfettoSequence *
get_sequence (ThrPerfettoMachine *self, guint32 id)
{
  ThrPerfettoSequence *sequence = self->recent_sequence != NULL && self->recent_sequence->id == id
                                      ? self->recent_sequence
                                      : g_hash_table_lookup (self->sequences, GUINT_TO_POINTER (id));

  if (sequence == NULL && g_hash_table_size (self->sequences) < MAX_SEQUENCES)
    {
      self->unclaimed += COST_PER_PACKET;
      sequence = thr_perfetto_sequence_new (id);
      g_hash_table_insert (self->sequences, GUINT_TO_POINTER (id), sequence);
    }
  return self->recent_sequence = sequence;
}

static ThrPerfettoStamp
stamp_packet (ThrPerfettoMachine *self, const ThrPerfettoPacket *packet, const ThrPerfettoSequence *sequence)
{
  guint32 clock_id = packet->clock_id != 0 ? packet->clock_id : sequence->default_clock;

  if (!packet->has_timestamp)
    return self->latest;
  return thr_perfetto_clocks_stamp (self->clocks, packet->sequence_id,
                                    clock_id != 0 ? clock_id : thr_perfetto_clocks_get_default (self->clocks),
                                    packet->timestamp);
}

/* Track events and their descriptors look after themselves, and so does interned data. */
static guint64
estimate_cost (const ThrPerfettoPacket *packet)
{
  gboolean fills_tables = packet->kind == THR_PERFETTO_CLOCK_SNAPSHOT
                          || packet->kind == THR_PERFETTO_MODULE_SYMBOLS
                          || packet->kind == THR_PERFETTO_TRACE_STATS;

  if (packet->kind == THR_PERFETTO_TRACK_EVENT || packet->kind == THR_PERFETTO_TRACK_DESCRIPTOR)
    return 0;
  return COST_PER_PACKET + (fills_tables ? COST_PER_TABLE_BYTE * packet->payload.length : 0);
}

gboolean
thr_perfetto_machine_add_packet (ThrPerfettoMachine *self, const ThrPerfettoPacket *packet, GError **error)
{
  Visit visit = { packet, get_sequence (self, packet->sequence_id) };

  if (visit.sequence == NULL)
    return thr_fail (error, THR_ERROR_LIMIT,
                     /* Translators: a writer is a thread or data source that wrote packets. */
                     _ ("The packet at byte %llu passes the limit of %u writers"),
                     (unsigned long long) packet->offset, MAX_SEQUENCES);
  self->unclaimed += estimate_cost (packet) + thr_perfetto_sequence_reserve (visit.sequence, packet);
  if (self->unclaimed >= CLAIM_STEP && !thr_builder_claim_memory (self->builder, self->unclaimed))
    return TRUE; /* the walk is cancelled */
  self->unclaimed %= CLAIM_STEP;

  note_damage_unless (self, thr_perfetto_sequence_update (visit.sequence, packet, self->source->symbol_names),
                      packet->offset);
  visit.stamp = stamp_packet (self, packet, visit.sequence);
  if (visit.stamp.clock == self->latest.clock)
    note_time (self, visit.stamp);
  return read_payload (self, &visit, error);
}

static gboolean
is_adrift (gpointer clock, gpointer value, gpointer data)
{
  return thr_perfetto_clock_is_adrift (clock);
}

static void
resolve_clocks (ThrPerfettoMachine *self)
{
  const ThrSource *kernel =
      self->source->parent.lacks_kernel ? thr_builder_join_kernel (self->builder) : NULL;

  thr_perfetto_clocks_resolve (self->clocks, kernel != NULL ? kernel->clock : NULL);
  self->source->parent.clock = g_strdup (thr_perfetto_clocks_get_timeline_name (self->clocks));
  self->source->parent.end_spread = LONGEST_LAST_READ;
  self->source->parent.counts_ticks = g_strcmp0 (self->source->parent.clock, "x86-tsc") == 0;

  if (g_hash_table_find (self->used_clocks, is_adrift, NULL) != NULL)
    thr_builder_warn (
        self->builder,
        _ ("Some times are on a clock that the file does not relate to its timeline, and are shown unchanged"));
}

static void
choose_state_letters (ThrPerfettoMachine *self)
{
  ThrSource *source = &self->source->parent;
  const char *letters = thr_perfetto_get_state_letters (source->kernel_release);

  if (letters == NULL)
    letters = thr_perfetto_guess_state_letters (thr_perfetto_ftrace_sample_states (self->ftrace));
  g_strlcpy (source->state_letters, letters, sizeof source->state_letters);
}

static gboolean
read_deferred (ThrPerfettoMachine *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (GString) buffer = g_string_new (NULL);

  for (guint i = 0; i < self->deferred->len; i++)
    {
      Deferred *deferred = &g_array_index (self->deferred, Deferred, i);
      ThrText payload = thr_perfetto_extent_load (&deferred->extent, self->source->parent.input, buffer);

      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      note_damage_unless (self, deferred->read (self, payload, thr_perfetto_stamp_convert (deferred->stamp)),
                          deferred->extent.offset);
      deferred_clear (deferred);
    }
  return TRUE;
}

static gboolean
start_streams (gpointer data, GCancellable *cancellable, GError **error)
{
  ThrPerfettoMachine *self = data;

  resolve_clocks (self);
  choose_state_letters (self);
  thr_perfetto_recording_report (&self->recording, self->builder);
  thr_perfetto_track_events_report (self->track_events);
  thr_perfetto_android_finish (self->android);

  return read_deferred (self, cancellable, error)
         && thr_perfetto_ftrace_start (self->ftrace, &self->recording, self->n_progress_bytes, error)
         && perfetto_samples_finish (self->samples, error)
         && thr_app_builder_start (self->app, thr_perfetto_convert_app_time,
                                   self->has_ftrace ? 0 : self->n_progress_bytes, error);
}

gboolean
thr_perfetto_machine_finish (ThrPerfettoMachine *self,
                             guint64 n_progress_bytes,
                             GCancellable *cancellable,
                             GError **error)
{
  self->n_progress_bytes = n_progress_bytes;
  self->source->parent.lacks_kernel =
      !self->has_ftrace && self->source->samples->len == 0 && self->app->n_events > 0;
  if (!self->source->parent.lacks_kernel)
    return start_streams (self, cancellable, error);

  /* Its threads and its clock may become those of a file that is still to be read. */
  thr_builder_call_before_merge (self->builder, start_streams, self);
  return TRUE;
}

ThrPerfettoDamage
thr_perfetto_machine_get_damage (const ThrPerfettoMachine *self)
{
  ThrPerfettoDamage damage = self->damage;

  thr_perfetto_damage_merge (&damage, thr_perfetto_ftrace_get_damage (self->ftrace));
  return damage;
}
