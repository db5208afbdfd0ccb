/* Indexes bundles by CPU, noting for each what file order tells: its symbols, its
 * descriptors, and whether events are missing before it. */

#include "core/import/perfetto/ftrace.h"

#include "core/base/compare.h"
#include "core/base/hash.h"
#include "core/import/perfetto/feed.h"
#include "core/import/perfetto/generic.h"

#include <glib/gi18n.h>

#define STATE_SAMPLE_SIZE ((gsize) 8 << 20)

/* One ftrace source's share of a CPU. */
typedef struct
{
  const ThrPerfettoSequence *sequence;
  guint32 n_holes;       /* see count_holes(); as it was at its last bundle */
  gboolean states_start; /* its first bundle says whether there was one before */
} Writer;

typedef struct
{
  GArray *bundles;          /* ThrPerfettoBundle */
  GHashTable *writers;      /* from a sequence's id to its Writer */
  gboolean has_pending_gap; /* after the last bundle that has events */
  gboolean shows_overrun;   /* a bundle says that the kernel overwrote events */
  ThrPerfettoFeed *feed;
} Cpu;

struct _ThrPerfettoFtrace
{
  ThrPerfettoFeedContext context;
  ThrPerfettoSource *source;
  ThrPerfettoClocks *clocks;
  const ThrPerfettoLosses *losses;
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
  g_clear_pointer (&cpu->writers, g_hash_table_unref);
}

ThrPerfettoFtrace *
thr_perfetto_ftrace_new (ThrBuilder *builder,
                         ThrPerfettoSource *source,
                         ThrPerfettoClocks *clocks,
                         const ThrPerfettoLosses *losses)
{
  ThrPerfettoFtrace *self = g_new0 (ThrPerfettoFtrace, 1);

  self->context =
      (ThrPerfettoFeedContext){ builder, source->parent.input, thr_perfetto_schemas_new (builder) };
  self->source = source;
  self->clocks = clocks;
  self->losses = losses;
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
      cpu->writers = g_hash_table_new_full (thr_direct_hash, NULL, NULL, g_free);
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

/* How often packets of @sequence may have gone missing, up to this place in the file. */
static guint32
count_holes (const ThrPerfettoFtrace *self, const ThrPerfettoSequence *sequence)
{
  return sequence->n_drops + thr_perfetto_losses_count_breaks (self->losses);
}

/* Whether packets that may have held this CPU's events are missing before this bundle:
 * dropped since its last one, or overwritten in the recorder's ring buffer. */
static gboolean
follows_missing_packets (ThrPerfettoFtrace *self,
                         Cpu *cpu,
                         const ThrPerfettoBundleHeader *header,
                         const ThrPerfettoClock *clock,
                         const ThrPerfettoSequence *sequence)
{
  Writer *writer = g_hash_table_lookup (cpu->writers, GUINT_TO_POINTER (sequence->id));
  guint32 n_holes = count_holes (self, sequence);

  if (writer != NULL)
    {
      gboolean follows_hole = writer->n_holes != n_holes;

      writer->n_holes = n_holes;
      return follows_hole;
    }

  writer = g_new (Writer, 1);
  *writer = (Writer){ sequence, n_holes, header->has_previous_end };
  g_hash_table_insert (cpu->writers, GUINT_TO_POINTER (sequence->id), writer);

  if (header->previous_end > self->complete_from.nanoseconds)
    self->complete_from = (ThrPerfettoStamp){ clock, header->previous_end };
  return header->has_previous_end ? header->previous_end != 0 : n_holes > 0;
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
  gboolean is_whole = thr_perfetto_bundle_header_parse (&header, packet->payload);
  Cpu *cpu;

  if (!is_whole || header.cpu >= THR_MAX_CPUS)
    thr_perfetto_damage_add (&self->damage, packet->offset);
  if (header.cpu >= THR_MAX_CPUS)
    return TRUE;
  if (header.has_descriptors && !add_descriptors (self, packet, error))
    return FALSE;

  clock = thr_perfetto_clocks_get_ftrace (self->clocks, header.ftrace_clock, header.ftrace_time,
                                          header.boot_time);
  cpu = get_cpu (self, header.cpu);
  cpu->has_pending_gap |=
      follows_missing_packets (self, cpu, &header, clock, sequence) || header.follows_loss;
  cpu->shows_overrun |= header.follows_loss;
  self->n_page_errors += header.n_errors;

  if (!header.is_empty)
    {
      keep_bundle (self, cpu, packet, sequence,
                   (ThrPerfettoBundle){ .first = { clock, header.first_time },
                                        .skipped = header.skipped,
                                        .n_events = header.n_events });
      *late = (ThrPerfettoStamp){ clock, header.late_time };
    }

  cpu->has_pending_gap |= !is_whole || header.skipped.until == G_MAXUINT64;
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

static ThrPerfettoLostEnds
find_lost_ends (const ThrPerfettoFtrace *self, const Cpu *cpu)
{
  ThrPerfettoLostEnds ends = 0;
  GHashTableIter iter;
  gpointer value;

  g_hash_table_iter_init (&iter, cpu->writers);
  while (g_hash_table_iter_next (&iter, NULL, &value))
    {
      const Writer *writer = value;
      ThrPerfettoLostEnds of_buffer = thr_perfetto_losses_get_ends (self->losses, writer->sequence->id);

      ends |= writer->states_start ? of_buffer & ~THR_PERFETTO_LOST_FIRST : of_buffer;
      if (writer->n_holes != count_holes (self, writer->sequence))
        ends |= THR_PERFETTO_LOST_LAST;
    }
  return ends;
}

/* Places the losses that no bundle tells of, once the bundles are in time order. */
static void
add_counted_losses (const ThrPerfettoFtrace *self, Cpu *cpu, ThrPerfettoKernelLosses in_kernel)
{
  ThrPerfettoLostEnds ends = find_lost_ends (self, cpu);

  if ((ends & THR_PERFETTO_LOST_FIRST) && cpu->bundles->len > 0)
    g_array_index (cpu->bundles, ThrPerfettoBundle, 0).follows_gap = TRUE;

  /* A full buffer drops events until the recorder reads it, so any bundle may end at a loss. */
  for (guint i = 1; in_kernel.dropped > 0 && i < cpu->bundles->len; i++)
    g_array_index (cpu->bundles, ThrPerfettoBundle, i).follows_gap = TRUE;

  /* An overrun that no page tells of came after the last that was read. */
  cpu->has_pending_gap |= (ends & THR_PERFETTO_LOST_LAST) || in_kernel.dropped > 0
                          || (in_kernel.overwritten > 0 && !cpu->shows_overrun);
}

static gboolean
start_cpu (ThrPerfettoFtrace *self, guint number, ThrPerfettoKernelLosses in_kernel, GError **error)
{
  ThrStreamWriter *stream = thr_builder_add_stream (self->context.builder, NULL, number, error);
  Cpu *cpu = get_cpu (self, number);
  ThrPerfettoStore *store;

  if (stream == NULL)
    return FALSE;

  for (guint i = 0; i < cpu->bundles->len; i++)
    {
      ThrPerfettoBundle *bundle = &g_array_index (cpu->bundles, ThrPerfettoBundle, i);

      bundle->start = thr_perfetto_stamp_convert (bundle->first);
    }
  g_array_sort (cpu->bundles, compare_bundles);
  add_counted_losses (self, cpu, in_kernel);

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
      g_autofree char *time =
          thr_time_format (THR_UNIT_NANOSECONDS, thr_perfetto_stamp_convert (self->complete_from));

      thr_builder_warn (
          self->context.builder,

          /* Translators: %s is a time in seconds. */
          _ ("The recorder’s ring buffer wrapped, so only from %s on do all CPUs have their events"), time);
    }
}

gboolean
thr_perfetto_ftrace_start (ThrPerfettoFtrace *self,
                           const ThrPerfettoRecording *recording,
                           guint64 n_progress_bytes,
                           GError **error)
{
  self->context.recording_start = thr_perfetto_recording_get_start (recording);
  self->context.progress_per_byte = (double) n_progress_bytes / MAX (self->n_bytes, 1);
  warn_about_recording (self);

  for (guint number = 0; number < MAX (self->cpus->len, thr_perfetto_recording_count_cpus (recording));
       number++)
    {
      ThrPerfettoKernelLosses in_kernel = thr_perfetto_recording_get_losses (recording, number);
      gboolean has_bundles =
          number < self->cpus->len && g_array_index (self->cpus, Cpu, number).bundles != NULL;

      if ((has_bundles || in_kernel.overwritten > 0 || in_kernel.dropped > 0)
          && !start_cpu (self, number, in_kernel, error))
        return FALSE;
    }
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
