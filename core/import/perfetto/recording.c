/* Reads SystemInfo, FtraceStats and TracingServiceEvent. */

#include "core/import/perfetto/recording.h"

#include "core/base/hash.h"
#include "core/import/perfetto/wire.h"

#include <glib/gi18n.h>

/* Reads the loss counters of TraceStats. They only grow, so any above zero is a loss. */

/* A recording has two or three. Any past these count as one. */
#define MAX_BUFFERS 64

enum
{
  STATS_BUFFERS = 1,
  STATS_INVALID_PACKETS = 10,
  STATS_FINAL_FLUSH = 15,
  STATS_WRITERS = 18,
};

enum
{
  FINAL_FLUSH_FAILED = 2
};

struct _ThrPerfettoLosses
{
  guint32 n_breaks;
  guint8 buffers[MAX_BUFFERS]; /* ThrPerfettoLostEnds */
  GHashTable *writers;         /* from a sequence's id to its place in `buffers` */
  ThrPerfettoLostEnds of_any_buffer, of_every_buffer;
};

/* The counters of BufferStats. One that says nothing of time counts as a loss at the end. */
static const guint8 buffer_counters[] = {
  [3] = THR_PERFETTO_LOST_FIRST,  /* chunks_overwritten: a ring wrapped */
  [13] = THR_PERFETTO_LOST_FIRST, /* bytes_overwritten */
  [27] = THR_PERFETTO_LOST_FIRST, /* data_loss_overwrite */
  [18] = THR_PERFETTO_LOST_LAST,  /* chunks_discarded: it filled, and took no more */
  [6] = THR_PERFETTO_LOST_LAST,   /* patches_failed */
  [9] = THR_PERFETTO_LOST_LAST,   /* abi_violations */
  [19] = THR_PERFETTO_LOST_LAST,  /* trace_writer_packet_loss */
  [22] = THR_PERFETTO_LOST_LAST,  /* data_loss_read_gap */
  [23] = THR_PERFETTO_LOST_LAST,  /* data_loss_chunk_corrupted */
  [24] = THR_PERFETTO_LOST_LAST,  /* data_loss_orphan_continuation */
  [25] = THR_PERFETTO_LOST_LAST,  /* data_loss_reassembly_gap */
  [26] = THR_PERFETTO_LOST_LAST,  /* data_loss_reassembly_broken_chain */
  [28] = THR_PERFETTO_LOST_LAST,  /* data_loss_missing_chunks */
};

ThrPerfettoLosses *
thr_perfetto_losses_new (void)
{
  ThrPerfettoLosses *self = g_new0 (ThrPerfettoLosses, 1);

  self->writers = g_hash_table_new (thr_direct_hash, NULL);
  return self;
}

void
thr_perfetto_losses_free (ThrPerfettoLosses *self)
{
  g_hash_table_unref (self->writers);
  g_free (self);
}

void
thr_perfetto_losses_add_break (ThrPerfettoLosses *self)
{
  self->n_breaks++;
}

guint32
thr_perfetto_losses_count_breaks (const ThrPerfettoLosses *self)
{
  return self->n_breaks;
}

static void
read_buffer (ThrPerfettoLosses *self, guint index, ThrText stats)
{
  ThrWire wire = thr_wire_make (stats);
  ThrWireField field;

  while (thr_wire_next (&wire, &field))
    if (field.number < G_N_ELEMENTS (buffer_counters) && field.value > 0)
      self->buffers[index] |= buffer_counters[field.number];
  self->of_any_buffer |= self->buffers[index];
}

static void
read_writer (ThrPerfettoLosses *self, ThrText stats)
{
  enum
  {
    SEQUENCE_ID = 1,
    BUFFER = 4
  };
  ThrWireField buffer = thr_wire_find (stats, BUFFER);

  if (buffer.number != 0)
    g_hash_table_insert (self->writers, GUINT_TO_POINTER (thr_wire_find (stats, SEQUENCE_ID).value),
                         &self->buffers[MIN (buffer.value, MAX_BUFFERS - 1)]);
}

/* Its own chunks_discarded and patches_discarded count writes to buffers that are gone, and are
 * above zero in whole recordings. */
void
thr_perfetto_losses_read_trace_stats (ThrPerfettoLosses *self, ThrText stats)
{
  ThrWire wire = thr_wire_make (stats);
  ThrWireField field;
  guint n_buffers = 0;

  while (thr_wire_next (&wire, &field))
    if (field.number == STATS_BUFFERS)
      {
        read_buffer (self, MIN (n_buffers, MAX_BUFFERS - 1), field.bytes);
        n_buffers++;
      }
    else if (field.number == STATS_WRITERS)
      read_writer (self, field.bytes);
    else if ((field.number == STATS_INVALID_PACKETS && field.value > 0)
             || (field.number == STATS_FINAL_FLUSH && field.value == FINAL_FLUSH_FAILED))
      self->of_every_buffer |= THR_PERFETTO_LOST_LAST;
}

ThrPerfettoLostEnds
thr_perfetto_losses_get_ends (const ThrPerfettoLosses *self, guint32 sequence_id)
{
  const guint8 *buffer = g_hash_table_lookup (self->writers, GUINT_TO_POINTER (sequence_id));

  /* Older recorders do not say which buffer a writer has. */
  return self->of_every_buffer | (buffer != NULL ? *buffer : self->of_any_buffer);
}

void
thr_perfetto_losses_report (const ThrPerfettoLosses *self, ThrBuilder *builder)
{
  if (self->of_any_buffer & THR_PERFETTO_LOST_FIRST)
    thr_builder_warn (builder, _ ("A buffer of the recorder overwrote its oldest packets"));
  if ((self->of_any_buffer | self->of_every_buffer) & THR_PERFETTO_LOST_LAST)
    thr_builder_warn (builder, _ ("The recorder lost packets, as a buffer was full or a data source failed"));
}

#define MAX_LIST_LENGTH 300

enum
{
  STATS_PHASE = 1,
  STATS_CPUS = 2,
  STATS_UNKNOWN_EVENTS = 6,
  STATS_FAILED_EVENTS = 7,
  STATS_PRESERVE_BUFFER = 8,
};

typedef struct
{
  ThrPerfettoKernelLosses at_start, at_end;
} Cpu;

void
thr_perfetto_recording_clear (ThrPerfettoRecording *self)
{
  g_clear_pointer (&self->cpus, g_array_unref);
  if (self->absent_events != NULL)
    g_string_free (self->absent_events, TRUE);
}

void
thr_perfetto_recording_read_service_event (ThrPerfettoRecording *self, ThrText event, ThrPerfettoStamp stamp)
{
  enum
  {
    TRACING_STARTED = 2
  };

  if (thr_wire_find (event, TRACING_STARTED).value != 0 && self->start.clock == NULL)
    self->start = stamp;
}

static void
read_cpu_stats (ThrPerfettoRecording *self, ThrText stats, gboolean is_start)
{
  enum
  {
    NUMBER = 1,
    OVERRUN = 3,
    COMMIT_OVERRUN = 4,
    DROPPED = 8,
    N_FIELDS
  };
  ThrWire wire = thr_wire_make (stats);
  ThrWireField fields[N_FIELDS];
  ThrText message;

  if (self->cpus == NULL)
    self->cpus = g_array_new (FALSE, TRUE, sizeof (Cpu));

  while (thr_wire_next_bytes (&wire, STATS_CPUS, &message))
    if (thr_wire_unpack (message, fields, N_FIELDS) && fields[NUMBER].value < THR_MAX_CPUS)
      {
        Cpu *cpu;

        g_array_set_size (self->cpus, MAX (self->cpus->len, fields[NUMBER].value + 1));
        cpu = &g_array_index (self->cpus, Cpu, fields[NUMBER].value);
        *(is_start ? &cpu->at_start : &cpu->at_end) =
            (ThrPerfettoKernelLosses){ fields[OVERRUN].value,
                                       fields[COMMIT_OVERRUN].value + fields[DROPPED].value };
      }
}

static void
note_absent_event (ThrPerfettoRecording *self, ThrText name)
{
  if (self->absent_events == NULL)
    self->absent_events = g_string_new (NULL);
  else if (self->absent_events->len < MAX_LIST_LENGTH)
    g_string_append (self->absent_events, ", ");
  else
    return;

  thr_string_append_printable (self->absent_events,
                               (ThrText){ name.data, MIN (name.length, MAX_LIST_LENGTH) });
  if (self->absent_events->len >= MAX_LIST_LENGTH)
    g_string_append (self->absent_events, "…");
}

void
thr_perfetto_recording_read_ftrace_stats (ThrPerfettoRecording *self, ThrText stats)
{
  enum
  {
    PHASE_START = 1,
    PHASE_END = 2
  };
  guint64 phase = thr_wire_find (stats, STATS_PHASE).value;
  ThrWire wire = thr_wire_make (stats);
  ThrWireField field;

  self->keeps_old_events |= thr_wire_find (stats, STATS_PRESERVE_BUFFER).value != 0;
  if (phase == PHASE_END)
    read_cpu_stats (self, stats, FALSE);

  /* A recording that is flushed as it goes repeats its statistics. */
  if (phase != PHASE_START || self->has_start_stats)
    return;

  self->has_start_stats = TRUE;
  read_cpu_stats (self, stats, TRUE);
  while (thr_wire_next (&wire, &field))
    if (field.number == STATS_UNKNOWN_EVENTS || field.number == STATS_FAILED_EVENTS)
      note_absent_event (self, field.bytes);
}

static void
set_once (char **string, ThrText text)
{
  if (*string == NULL && text.length > 0)
    *string = thr_text_to_printable (text);
}

void
thr_perfetto_read_system_info (ThrSource *source, ThrText info)
{
  enum
  {
    UTSNAME = 1,
    RELEASE = 3,
    MACHINE = 4
  };
  ThrText utsname = thr_wire_find (info, UTSNAME).bytes;

  set_once (&source->kernel_release, thr_wire_find (utsname, RELEASE).bytes);
  set_once (&source->architecture, thr_wire_find (utsname, MACHINE).bytes);
}

ThrTime
thr_perfetto_recording_get_start (const ThrPerfettoRecording *self)
{
  return self->start.clock != NULL && !self->keeps_old_events ? thr_perfetto_stamp_convert (self->start) : 0;
}

guint
thr_perfetto_recording_count_cpus (const ThrPerfettoRecording *self)
{
  return self->cpus != NULL ? self->cpus->len : 0;
}

ThrPerfettoKernelLosses
thr_perfetto_recording_get_losses (const ThrPerfettoRecording *self, guint cpu)
{
  Cpu counters =
      cpu < thr_perfetto_recording_count_cpus (self) ? g_array_index (self->cpus, Cpu, cpu) : (Cpu){ 0 };

  return (ThrPerfettoKernelLosses){
    counters.at_end.overwritten - MIN (counters.at_start.overwritten, counters.at_end.overwritten),
    counters.at_end.dropped - MIN (counters.at_start.dropped, counters.at_end.dropped),
  };
}

void
thr_perfetto_recording_report (const ThrPerfettoRecording *self, ThrBuilder *builder)
{
  unsigned long long n_overwritten = 0, n_dropped = 0;

  for (guint cpu = 0; cpu < thr_perfetto_recording_count_cpus (self); cpu++)
    {
      ThrPerfettoKernelLosses losses = thr_perfetto_recording_get_losses (self, cpu);

      n_overwritten += losses.overwritten;
      n_dropped += losses.dropped;
    }

  if (n_overwritten > 0)
    thr_builder_warn (builder,
                      ngettext ("The kernel overwrote %llu event before the recorder could read it",
                                "The kernel overwrote %llu events before the recorder could read them",
                                n_overwritten),
                      n_overwritten);
  if (n_dropped > 0)
    thr_builder_warn (builder,
                      ngettext ("The kernel dropped %llu event, as its buffer was full",
                                "The kernel dropped %llu events, as its buffer was full", n_dropped),
                      n_dropped);

  if (self->absent_events != NULL)
    thr_builder_notice (builder, _ ("The recorder could not enable these events: %s"),
                        self->absent_events->str);
}

const char *
thr_perfetto_get_state_letters (const char *release)
{
  char *rest;
  guint64 major, minor;

  if (release == NULL || !g_ascii_isdigit (release[0]))
    return NULL;

  major = g_ascii_strtoull (release, &rest, 10);
  minor = *rest == '.' ? g_ascii_strtoull (rest + 1, NULL, 10) : 0;
  if (major != 4)
    return major > 4 ? THR_STATE_LETTERS_SINCE_4_14 : THR_STATE_LETTERS_BEFORE_4_8;
  if (minor == 14)
    return NULL; /* some builds kept the old layout */
  if (minor > 14)
    return THR_STATE_LETTERS_SINCE_4_14;
  return minor >= 8 ? THR_STATE_LETTERS_SINCE_4_8 : THR_STATE_LETTERS_BEFORE_4_8;
}

const char *
thr_perfetto_guess_state_letters (guint64 states)
{
  enum
  {
    PREEMPTED_SINCE_4_14 = 0x100,
    PREEMPTED_BEFORE_4_8 = 0x800,
    PREEMPTED_SINCE_4_8 = 0x1000,
  };

  if (states < (guint64) PREEMPTED_SINCE_4_14 << 1)
    return THR_STATE_LETTERS_SINCE_4_14;
  if ((states & PREEMPTED_BEFORE_4_8) && !(states & PREEMPTED_SINCE_4_8))
    return THR_STATE_LETTERS_BEFORE_4_8;
  return THR_STATE_LETTERS_SINCE_4_8;
}
