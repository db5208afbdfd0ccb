/* Indexes bundles by CPU, noting for each what file order tells: its symbols, its
 * descriptors, and whether events are missing before it. */

#include "core/import/perfetto/ftrace.h"

#include "core/base/compare.h"
#include "core/base/hash.h"
#include "core/import/perfetto/feed.h"
#include "core/import/perfetto/generic.h"

#include <glib/gi18n.h>

#define STATE_SAMPLE_SIZE ((gsize) 8 << 20)

typedef struct
{
  GArray *bundles;          /* ThrPerfettoBundle */
  gboolean has_pending_gap; /* told by a bundle with no events */
  ThrPerfettoFeed *feed;
} Cpu;

struct _ThrPerfettoFtrace
{
  ThrPerfettoFeedContext context;
  ThrPerfettoSource *source;
  ThrPerfettoClocks *clocks;
  GArray *cpus; /* Cpu by number; `bundles` is NULL in the holes */
  GHashTable *described;
  GString *signature;

  guint64 n_bytes;
  guint64 n_page_errors;
  ThrPerfettoStamp complete_from; /* its clock is NULL unless the recorder's buffer wrapped */
  ThrPerfettoDamage damage;
};

static void
cpu_clear (gpointer data)
{
  Cpu *cpu = data;

  g_clear_pointer (&cpu->feed, thr_perfetto_feed_free);
  g_clear_pointer (&cpu->bundles, g_array_unref);
}

ThrPerfettoFtrace *
thr_perfetto_ftrace_new (ThrBuilder *builder, ThrPerfettoSource *source, ThrPerfettoClocks *clocks)
{
  ThrPerfettoFtrace *self = g_new0 (ThrPerfettoFtrace, 1);

  self->context =
      (ThrPerfettoFeedContext){ builder, source->parent.input, thr_perfetto_schemas_new (builder) };
  self->source = source;
  self->clocks = clocks;
  self->cpus = g_array_new (FALSE, TRUE, sizeof (Cpu));
  g_array_set_clear_func (self->cpus, cpu_clear);
  self->described = g_hash_table_new (thr_direct_hash, NULL);
  self->signature = g_string_new (NULL);
  return self;
}

void
thr_perfetto_ftrace_free (ThrPerfettoFtrace *self)
{
  g_array_unref (self->cpus);
  thr_perfetto_schemas_free (self->context.schemas);
  g_hash_table_unref (self->described);
  g_string_free (self->signature, TRUE);
  g_free (self);
}

static Cpu *
get_cpu (ThrPerfettoFtrace *self, guint number)
{
  Cpu *cpu;

  if (number >= self->cpus->len)
    g_array_set_size (self->cpus, number + 1);

  cpu = &g_array_index (self->cpus, Cpu, number);
  if (cpu->bundles == NULL)
    {
      cpu->bundles = g_array_new (FALSE, FALSE, sizeof (ThrPerfettoBundle));
      g_array_set_clear_func (cpu->bundles, (GDestroyNotify) thr_perfetto_bundle_clear);
    }
  return cpu;
}

static gboolean
read_descriptors (ThrPerfettoFtrace *self, const ThrPerfettoPacket *packet, GHashTable *found, GError **error)
{
  ThrWire wire = thr_wire_make (packet->payload);
  ThrText descriptor;

  while (thr_wire_next_bytes (&wire, THR_PERFETTO_BUNDLE_DESCRIPTOR, &descriptor))
    {
      guint32 number = thr_perfetto_generic_describe (descriptor, self->signature);
      const ThrPerfettoSchema *schema;

      if (number < THR_PERFETTO_FIRST_DESCRIBED)
        {
          thr_perfetto_damage_add (&self->damage, packet->offset);
          continue;
        }

      schema = thr_perfetto_schemas_get_generic (self->context.schemas,
                                                 thr_text_from_buffer (self->signature), error);
      if (schema == NULL)
        return FALSE;
      g_hash_table_insert (found, GUINT_TO_POINTER (number), (gpointer) schema);
    }
  return TRUE;
}

static gboolean
contradicts (gpointer number, gpointer schema, gpointer described)
{
  gconstpointer known = g_hash_table_lookup (described, number);

  return known != NULL && known != schema;
}

static void
insert_into (gpointer number, gpointer schema, gpointer described)
{
  g_hash_table_insert (described, number, schema);
}

/* Descriptors hold for earlier bundles too. A number that changes its meaning shows that
 * another recording has been appended, which then gets a table of its own. */
static gboolean
add_descriptors (ThrPerfettoFtrace *self, const ThrPerfettoPacket *packet, GError **error)
{
  g_autoptr (GHashTable) found = g_hash_table_new (thr_direct_hash, NULL);

  if (!read_descriptors (self, packet, found, error))
    return FALSE;

  if (g_hash_table_find (found, contradicts, self->described) != NULL)
    {
      g_hash_table_unref (self->described);
      self->described = g_steal_pointer (&found);
    }
  else
    g_hash_table_foreach (found, insert_into, self->described);
  return TRUE;
}

/* Whether packets that may have held this CPU's events are missing before this bundle:
 * dropped since its last one, or overwritten in the recorder's ring buffer. */
static gboolean
follows_missing_packets (ThrPerfettoFtrace *self,
                         const ThrPerfettoBundleHeader *header,
                         const ThrPerfettoClock *clock,
                         ThrPerfettoSequence *sequence)
{
  gpointer cpu = GUINT_TO_POINTER (header->cpu);
  gpointer n_drops_then;
  gboolean is_first;

  if (sequence->cpus == NULL)
    sequence->cpus = g_hash_table_new (thr_direct_hash, NULL);
  is_first = !g_hash_table_lookup_extended (sequence->cpus, cpu, NULL, &n_drops_then);
  g_hash_table_insert (sequence->cpus, cpu, GUINT_TO_POINTER (sequence->n_drops));

  if (!is_first)
    return GPOINTER_TO_UINT (n_drops_then) != sequence->n_drops;

  if (header->previous_end > self->complete_from.nanoseconds)
    self->complete_from = (ThrPerfettoStamp){ clock, header->previous_end };
  return header->previous_end != 0;
}

static void
keep_bundle (ThrPerfettoFtrace *self,
             Cpu *cpu,
             const ThrPerfettoPacket *packet,
             const ThrPerfettoSequence *sequence,
             ThrPerfettoBundle bundle)
{
  bundle.extent = thr_perfetto_packet_keep_payload (packet);
  bundle.symbols = sequence->kernel_symbols != NULL ? g_hash_table_ref (sequence->kernel_symbols) : NULL;
  bundle.described = g_hash_table_ref (self->described);
  bundle.position = cpu->bundles->len;
  bundle.follows_gap = cpu->has_pending_gap;
  g_array_append_val (cpu->bundles, bundle);

  cpu->has_pending_gap = FALSE;
  self->n_bytes += bundle.extent.size;
}

gboolean
thr_perfetto_ftrace_add_bundle (ThrPerfettoFtrace *self,
                                const ThrPerfettoPacket *packet,
                                ThrPerfettoSequence *sequence,
                                ThrPerfettoStamp *late,
                                GError **error)
{
  ThrPerfettoBundleHeader header;
  const ThrPerfettoClock *clock;
  Cpu *cpu;

  if (!thr_perfetto_bundle_header_parse (&header, packet->payload) || header.cpu >= THR_MAX_CPUS)
    thr_perfetto_damage_add (&self->damage, packet->offset);
  if (header.cpu >= THR_MAX_CPUS)
    return TRUE;
  if (header.has_descriptors && !add_descriptors (self, packet, error))
    return FALSE;

  clock = thr_perfetto_clocks_get_ftrace (self->clocks, header.ftrace_clock, header.ftrace_time,
                                          header.boot_time);
  cpu = get_cpu (self, header.cpu);
  cpu->has_pending_gap |= follows_missing_packets (self, &header, clock, sequence) || header.follows_loss;
  self->n_page_errors += header.n_errors;
  if (header.is_empty)
    return TRUE;

  keep_bundle (self, cpu, packet, sequence,
               (ThrPerfettoBundle){ .first = { clock, header.first_time }, .n_events = header.n_events });
  *late = (ThrPerfettoStamp){ clock, header.late_time };
  return TRUE;
}

guint64
thr_perfetto_ftrace_sample_states (const ThrPerfettoFtrace *self)
{
  g_autoptr (GString) buffer = g_string_new (NULL);
  guint64 states = 0;

  for (guint number = 0; number < self->cpus->len; number++)
    {
      const GArray *bundles = g_array_index (self->cpus, Cpu, number).bundles;
      gsize n_bytes = 0;

      for (guint i = 0; bundles != NULL && i < bundles->len && n_bytes < STATE_SAMPLE_SIZE / self->cpus->len;
           i++)
        {
          const ThrPerfettoExtent *extent = &g_array_index (bundles, ThrPerfettoBundle, i).extent;

          states |= thr_perfetto_bundle_collect_states (
              thr_perfetto_extent_load (extent, self->context.input, buffer));
          n_bytes += extent->size;
        }
    }
  return states;
}

static int
compare_bundles (gconstpointer a, gconstpointer b)
{
  return THR_COMPARE (((const ThrPerfettoBundle *) a)->start, ((const ThrPerfettoBundle *) b)->start);
}

static gboolean
start_cpu (ThrPerfettoFtrace *self, guint number, GError **error)
{
  ThrStreamWriter *stream = thr_builder_add_stream (self->context.builder, NULL, number, error);
  Cpu *cpu = &g_array_index (self->cpus, Cpu, number);
  ThrPerfettoStore *store;

  if (stream == NULL)
    return FALSE;

  for (guint i = 0; i < cpu->bundles->len; i++)
    {
      ThrPerfettoBundle *bundle = &g_array_index (cpu->bundles, ThrPerfettoBundle, i);

      bundle->start = thr_perfetto_stamp_convert (bundle->first);
    }
  g_array_sort (cpu->bundles, compare_bundles);

  store = thr_perfetto_store_new ();
  g_ptr_array_add (self->source->stores, store);
  cpu->feed = thr_perfetto_feed_new (&self->context, cpu->bundles, store, cpu->has_pending_gap);
  thr_stream_writer_set_producer (stream, thr_perfetto_feed_produce, cpu->feed, NULL);
  return TRUE;
}

static void
warn_about_recording (const ThrPerfettoFtrace *self)
{
  if (self->n_page_errors > 0)
    thr_builder_warn (self->context.builder,
                      ngettext ("The recorder could not parse %llu page of the kernel’s buffer",
                                "The recorder could not parse %llu pages of the kernel’s buffer",
                                self->n_page_errors),
                      (unsigned long long) self->n_page_errors);

  if (self->complete_from.clock != NULL)
    {
      g_autofree char *time = thr_time_format_seconds (thr_perfetto_stamp_convert (self->complete_from));

      thr_builder_warn (
          self->context.builder,

          /* Translators: %s is a time in seconds. */
          _ ("The recorder’s ring buffer wrapped, so only from %s on do all CPUs have their events"), time);
    }
}

gboolean
thr_perfetto_ftrace_start (ThrPerfettoFtrace *self,
                           ThrTime recording_start,
                           guint64 n_progress_bytes,
                           GError **error)
{
  self->context.recording_start = recording_start;
  self->context.progress_per_byte = (double) n_progress_bytes / MAX (self->n_bytes, 1);
  warn_about_recording (self);

  for (guint number = 0; number < self->cpus->len; number++)
    if (g_array_index (self->cpus, Cpu, number).bundles != NULL && !start_cpu (self, number, error))
      return FALSE;
  return TRUE;
}

ThrPerfettoDamage
thr_perfetto_ftrace_get_damage (const ThrPerfettoFtrace *self)
{
  ThrPerfettoDamage damage = self->damage;

  for (guint number = 0; number < self->cpus->len; number++)
    {
      const ThrPerfettoFeed *feed = g_array_index (self->cpus, Cpu, number).feed;

      if (feed != NULL)
        thr_perfetto_damage_merge (&damage, thr_perfetto_feed_get_damage (feed));
    }
  return damage;
}
