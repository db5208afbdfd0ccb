/* Collects perf samples, and counts those that the recorder could not take. */

#include "core/import/perfetto/samples.h"

#include "core/base/hash.h"
#include "core/import/perfetto/packet.h"
#include "core/import/perfetto/schema.h"

#include <glib/gi18n.h>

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

ThrPerfettoSamples *
thr_perfetto_samples_new (ThrBuilder *builder, ThrPerfettoSource *source)
{
  ThrPerfettoSamples *self = g_new0 (ThrPerfettoSamples, 1);

  self->builder = builder;
  self->source = source;
  self->type_names = thr_string_pool_new ();
  self->types = g_ptr_array_new ();
  self->pending = g_array_new (FALSE, FALSE, sizeof (Pending));
  return self;
}

void
thr_perfetto_samples_free (ThrPerfettoSamples *self)
{
  thr_string_pool_free (self->type_names);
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

gboolean
thr_perfetto_samples_add (ThrPerfettoSamples *self,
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

gboolean
thr_perfetto_samples_finish (ThrPerfettoSamples *self, GError **error)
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
