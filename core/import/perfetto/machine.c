/* Follows each packet's envelope, and hands its payload to whoever reads that kind. */

#include "core/import/perfetto/machine.h"

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/import/perfetto/ftrace.h"
#include "core/import/perfetto/polled.h"
#include "core/import/perfetto/processes.h"
#include "core/import/perfetto/recording.h"
#include "core/import/perfetto/samples.h"

#include <glib/gi18n.h>

/* The recorder reads one CPU after another for the last time, while the kernel goes on logging. */
#define LONGEST_LAST_READ (THR_NS_PER_SECOND / 4)

#define MAX_SEQUENCES 1000000

/* The most memory that a packet can leave taken: for itself, and for each byte that goes into tables. */
#define COST_PER_PACKET 256
#define COST_PER_TABLE_BYTE 32

/* Reads a payload that needs only its time. FALSE if it is damaged. */
typedef gboolean (*TimedFunc) (ThrBuilder *builder, ThrText payload, ThrTime time);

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
  ThrPerfettoRecording recording;
  GHashTable *sequences;
  GArray *deferred;

  ThrPerfettoStamp latest; /* for packets without a time */
  GHashTable *used_clocks; /* those that time something that is shown */
  ThrPerfettoDamage damage;
};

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
  self->samples = thr_perfetto_samples_new (builder, self->source);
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
  thr_perfetto_samples_free (self->samples);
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
  g_hash_table_add (self->used_clocks, (gpointer) stamp.clock);
}

static gboolean
on_ftrace_events (ThrPerfettoMachine *self, const Visit *visit, GError **error)
{
  ThrPerfettoStamp late = self->latest;

  if (!thr_perfetto_ftrace_add_bundle (self->ftrace, visit->packet, visit->sequence, &late, error))
    return FALSE;
  note_shown_time (self, late);
  return TRUE;
}

static gboolean
on_perf_sample (ThrPerfettoMachine *self, const Visit *visit, GError **error)
{
  if (!thr_wire_is_whole (visit->packet->payload))
    {
      thr_perfetto_damage_add (&self->damage, visit->packet->offset);
      return TRUE;
    }

  note_shown_time (self, visit->stamp);
  return thr_perfetto_samples_add (self->samples, visit->packet, visit->sequence, visit->stamp, error);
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
  { THR_PERFETTO_FTRACE_EVENTS, on_ftrace_events },
  { THR_PERFETTO_PERF_SAMPLE, on_perf_sample },
  { THR_PERFETTO_CLOCK_SNAPSHOT, on_clock_snapshot },
  { THR_PERFETTO_MODULE_SYMBOLS, on_module_symbols },
  { THR_PERFETTO_SYSTEM_INFO, on_system_info },
  { THR_PERFETTO_FTRACE_STATS, on_ftrace_stats },
  { THR_PERFETTO_TRACE_STATS, on_trace_stats },
  { THR_PERFETTO_SERVICE_EVENT, on_service_event },
  { THR_PERFETTO_PROCESS_TREE, .read_later = thr_perfetto_read_process_tree },
  { THR_PERFETTO_SYSTEM_STATS, .read_later = thr_perfetto_read_system_stats },
  { THR_PERFETTO_PROCESS_STATS, .read_later = thr_perfetto_read_process_stats },
};

static void
defer (ThrPerfettoMachine *self, const Visit *visit, TimedFunc read)
{
  Deferred deferred = { thr_perfetto_packet_keep_payload (visit->packet), visit->stamp, read };

  note_shown_time (self, visit->stamp);
  g_array_append_val (self->deferred, deferred);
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

  thr_perfetto_unshown_add (self->unshown, visit->packet->kind);
  return TRUE;
}

static ThrPerfettoSequence *
get_sequence (ThrPerfettoMachine *self, guint32 id)
{
  ThrPerfettoSequence *sequence = g_hash_table_lookup (self->sequences, GUINT_TO_POINTER (id));

  if (sequence == NULL && g_hash_table_size (self->sequences) < MAX_SEQUENCES)
    {
      sequence = thr_perfetto_sequence_new (id);
      g_hash_table_insert (self->sequences, GUINT_TO_POINTER (id), sequence);
    }
  return sequence;
}

static ThrPerfettoStamp
stamp_packet (ThrPerfettoMachine *self, const ThrPerfettoPacket *packet, const ThrPerfettoSequence *sequence)
{
  guint32 clock_id = packet->clock_id != 0 ? packet->clock_id : sequence->default_clock;

  if (!packet->has_timestamp)
    return self->latest;
  return thr_perfetto_clocks_stamp (self->clocks, packet->sequence_id,
                                    clock_id != 0 ? clock_id : THR_PERFETTO_BOOTTIME, packet->timestamp);
}

static guint64
estimate_cost (const ThrPerfettoPacket *packet)
{
  gboolean fills_tables = packet->has_interned_data || packet->kind == THR_PERFETTO_CLOCK_SNAPSHOT
                          || packet->kind == THR_PERFETTO_MODULE_SYMBOLS
                          || packet->kind == THR_PERFETTO_TRACE_STATS;
  guint64 n_table_bytes =
      packet->bytes.length - (packet->kind == THR_PERFETTO_FTRACE_EVENTS ? packet->payload.length : 0);

  return COST_PER_PACKET + (fills_tables ? COST_PER_TABLE_BYTE * n_table_bytes : 0);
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
  if (!thr_builder_claim_memory (self->builder, estimate_cost (packet)))
    return TRUE; /* the walk is cancelled */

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
  thr_perfetto_clocks_resolve (self->clocks);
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
      note_damage_unless (
          self, deferred->read (self->builder, payload, thr_perfetto_stamp_convert (deferred->stamp)),
          deferred->extent.offset);
      deferred_clear (deferred);
    }
  return TRUE;
}

gboolean
thr_perfetto_machine_finish (ThrPerfettoMachine *self,
                             guint64 n_progress_bytes,
                             GCancellable *cancellable,
                             GError **error)
{
  resolve_clocks (self);
  choose_state_letters (self);
  thr_perfetto_recording_report (&self->recording, self->builder);

  return read_deferred (self, cancellable, error)
         && thr_perfetto_ftrace_start (self->ftrace, &self->recording, n_progress_bytes, error)
         && thr_perfetto_samples_finish (self->samples, error);
}

ThrPerfettoDamage
thr_perfetto_machine_get_damage (const ThrPerfettoMachine *self)
{
  ThrPerfettoDamage damage = self->damage;

  thr_perfetto_damage_merge (&damage, thr_perfetto_ftrace_get_damage (self->ftrace));
  return damage;
}
