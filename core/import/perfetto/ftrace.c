/* Indexes bundles by CPU, noting for each what file order tells: its symbols, its
 * descriptors, and whether events are missing before it. */

#include "core/import/perfetto/ftrace.h"

#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/import/perfetto/decoder.h"
#include "core/import/perfetto/schema.h"

#include <glib/gi18n.h>

/* Produces the events of one CPU in time order, from the bundles of all ftrace sources,
 * and restores what compact scheduling leaves out. */

typedef struct _ThrPerfettoFeed ThrPerfettoFeed;

/* What the feeds of one machine share. */
typedef struct
{
  ThrBuilder *builder;
  ThrInput *input;
  ThrPerfettoSchemas *schemas;
  ThrTime recording_start;  /* older events were left in the kernel's buffer; 0 if unknown */
  double progress_per_byte; /* of a bundle */
} ThrPerfettoFeedContext;

#define EVENTS_PER_CALL 4096

/* Up to these, memory is not worth the time that a check takes. */
#define USUAL_BUNDLE_SIZE (1 << 20)
#define USUAL_HEAP_LENGTH 16

/* The most memory that decoding takes, when every few bytes are an event about a new task. */
#define COST_PER_BYTE 32

/* A list, and how far it has been taken. */
typedef struct
{
  ThrTime time;  /* of `next` */
  guint64 order; /* at equal times */
  const ThrPerfettoEvent *next, *end;
  ThrPerfettoEvent *events;
} Run;

struct _ThrPerfettoFeed
{
  const ThrPerfettoFeedContext *context;
  GArray *bundles;
  guint n_decoded;
  gboolean ends_with_gap;
  ThrPerfettoDecoder decoder;
  GString *buffer;
  GArray *heap; /* Run, earliest first */

  guint32 running;                     /* the mention of the task on the CPU, if it is known */
  ThrTime previous_time;               /* -1 before the first event */
  ThrTime skipped_from, skipped_until; /* see ThrPerfettoStretch */
};

/* @bundles are ThrPerfettoBundle, ordered by `start`. The feed clears each once it is
 * decoded. All arguments must outlive it. */
static ThrPerfettoFeed *
feed_new (const ThrPerfettoFeedContext *context,
          GArray *bundles,
          ThrPerfettoStore *store,
          gboolean ends_with_gap)
{
  ThrPerfettoFeed *self = g_new (ThrPerfettoFeed, 1);

  *self = (ThrPerfettoFeed){
    .context = context,
    .bundles = bundles,
    .ends_with_gap = ends_with_gap,
    .buffer = g_string_new (NULL),
    .heap = g_array_new (FALSE, FALSE, sizeof (Run)),
    .running = THR_PERFETTO_MENTION_NONE,
    .previous_time = -1,
    .skipped_until = -1,
  };
  thr_perfetto_decoder_init (&self->decoder, context->schemas, store);
  return self;
}

static void
feed_free (ThrPerfettoFeed *self)
{
  for (guint i = 0; i < self->heap->len; i++)
    g_free (g_array_index (self->heap, Run, i).events);
  g_array_unref (self->heap);
  g_string_free (self->buffer, TRUE);
  thr_perfetto_decoder_clear (&self->decoder);
  g_free (self);
}

static ThrPerfettoDamage
feed_get_damage (const ThrPerfettoFeed *self)
{
  return self->decoder.damage;
}

static inline gboolean
run_precedes (const Run *a, const Run *b)
{
  return a->time < b->time || (a->time == b->time && a->order < b->order);
}

static void
heap_push (GArray *heap, Run run)
{
  Run *runs = &g_array_index (g_array_append_val (heap, run), Run, 0);
  guint hole = heap->len - 1;

  for (; hole > 0 && run_precedes (&run, &runs[(hole - 1) / 2]); hole = (hole - 1) / 2)
    runs[hole] = runs[(hole - 1) / 2];
  runs[hole] = run;
}

static inline void
heap_replace_first (GArray *heap, Run run)
{
  Run *runs = &g_array_index (heap, Run, 0);
  guint hole = 0;

  for (guint child = 1; child < heap->len; child = 2 * hole + 1)
    {
      child += child + 1 < heap->len && run_precedes (&runs[child + 1], &runs[child]);
      if (!run_precedes (&runs[child], &run))
        break;
      runs[hole] = runs[child];
      hole = child;
    }
  runs[hole] = run;
}

/* Moves past the earliest event. */
static inline void
heap_advance (GArray *heap)
{
  Run run = g_array_index (heap, Run, 0);

  if (G_LIKELY (++run.next < run.end))
    run.time = run.next->time;
  else
    {
      g_free (run.events);
      run = g_array_index (heap, Run, heap->len - 1);
      if (g_array_set_size (heap, heap->len - 1)->len == 0)
        return;
    }
  heap_replace_first (heap, run);
}

static guint64
get_order (const ThrPerfettoBundle *bundle, ThrPerfettoListKind kind)
{
  return (guint64) bundle->position << 32 | kind;
}

static ThrPerfettoListKind
run_get_kind (const Run *run)
{
  return (guint32) run->order;
}

static void
add_gap (ThrPerfettoFeed *self, ThrStreamWriter *stream)
{
  thr_stream_writer_add_gap (stream, 0);
  self->running = THR_PERFETTO_MENTION_NONE;
}

static gboolean
decode (ThrPerfettoFeed *self, const ThrPerfettoBundle *bundle, ThrPerfettoList *lists, GError **error)
{
  const ThrPerfettoFeedContext *context = self->context;
  const ThrPerfettoMentions *mentions = self->decoder.store->mentions;
  gsize size_before = thr_perfetto_mentions_get_size (mentions);

  if ((bundle->extent.size > USUAL_BUNDLE_SIZE
       && !thr_memory_check (COST_PER_BYTE * (guint64) bundle->extent.size, error))
      || !thr_perfetto_decoder_run (&self->decoder, bundle,
                                    thr_perfetto_extent_load (&bundle->extent, context->input, self->buffer),
                                    lists, error))
    return FALSE;

  thr_builder_claim_memory (context->builder, thr_perfetto_mentions_get_size (mentions) - size_before);
  return TRUE;
}

/* Call it with the bundle's lists, so that a stretch ends with its events at the latest. */
static void
note_skipped (ThrPerfettoFeed *self, const ThrPerfettoBundle *bundle, const ThrPerfettoList *lists)
{
  const ThrPerfettoClock *clock = bundle->first.clock;
  ThrTime from = thr_perfetto_stamp_convert ((ThrPerfettoStamp){ clock, bundle->skipped.from });
  ThrTime until = 0;

  if (bundle->skipped.until != G_MAXUINT64)
    until = thr_perfetto_stamp_convert ((ThrPerfettoStamp){ clock, bundle->skipped.until });
  else
    for (ThrPerfettoListKind kind = 0; kind < THR_PERFETTO_N_LISTS; kind++)
      if (lists[kind].length > 0)
        until = MAX (until, lists[kind].events[lists[kind].length - 1].time);

  self->skipped_from = self->previous_time < self->skipped_until ? MIN (self->skipped_from, from) : from;
  self->skipped_until = MAX (self->skipped_until, until);
}

static gboolean
decode_next_bundle (ThrPerfettoFeed *self, ThrStreamWriter *stream, GError **error)
{
  ThrPerfettoBundle *bundle = &g_array_index (self->bundles, ThrPerfettoBundle, self->n_decoded++);
  ThrPerfettoList lists[THR_PERFETTO_N_LISTS] = { 0 };
  gboolean success = decode (self, bundle, lists, error);

  if (bundle->skipped.until != 0)
    note_skipped (self, bundle, lists);

  for (ThrPerfettoListKind kind = 0; kind < THR_PERFETTO_N_LISTS; kind++)
    {
      ThrPerfettoEvent *events = lists[kind].events;

      if (lists[kind].length > 0)
        heap_push (self->heap, (Run){ events->time, get_order (bundle, kind), events,
                                      events + lists[kind].length, events });
      else
        g_free (events);
    }

  /* Bundles that overlap in time pile up. */
  if (self->heap->len > USUAL_HEAP_LENGTH)
    thr_builder_claim_memory (self->context->builder, COST_PER_BYTE * (guint64) bundle->extent.size);

  if (bundle->follows_gap)
    add_gap (self, stream);
  thr_builder_advance (self->context->builder,
                       (guint64) (bundle->extent.size * self->context->progress_per_byte));
  thr_perfetto_bundle_clear (bundle);
  return success;
}

static inline gboolean
next_bundle_is_due (const ThrPerfettoFeed *self)
{
  const ThrPerfettoBundle *bundle;

  if (self->n_decoded == self->bundles->len)
    return FALSE;

  bundle = &g_array_index (self->bundles, ThrPerfettoBundle, self->n_decoded);
  return self->heap->len == 0
         || run_precedes (&(Run){ bundle->start, get_order (bundle, 0) },
                          &g_array_index (self->heap, Run, 0));
}

static inline gint32
get_pid (const ThrPerfettoFeed *self, guint32 mention, gint32 fallback)
{
  return mention != THR_PERFETTO_MENTION_NONE
             ? thr_perfetto_mentions_get (self->decoder.store->mentions, mention)->pid
             : fallback;
}

/* So that the switch away from a task that has renamed itself gives the new name. */
static void
follow_rename (ThrPerfettoFeed *self, const ThrRecord *record, gint32 pid)
{
  ThrPerfettoMentions *mentions = self->decoder.store->mentions;
  const ThrPerfettoMention *task;

  if (self->running == THR_PERFETTO_MENTION_NONE)
    return;

  task = thr_perfetto_mentions_get (mentions, self->running);
  if (thr_record_get_int (record, record->type->keys[THR_KEY_SUBJECT_PID], pid) == task->pid)
    self->running =
        thr_perfetto_mentions_add (mentions, task->pid, task->priority, 0,
                                   thr_record_get_string (record, record->type->keys[THR_KEY_SUBJECT_NAME]));
}

static inline void
emit (ThrPerfettoFeed *self, ThrStreamWriter *stream, ThrPerfettoEvent event, ThrPerfettoListKind kind)
{
  ThrRecord record = { .time = event.time, .type = event.type };
  gboolean is_switch = thr_perfetto_record_get_schema (&record)->layout == THR_PERFETTO_LAYOUT_SWITCH;
  ThrTime recording_start = self->context->recording_start;
  ThrPerfettoSchedulingRecord space;

  /* Nothing was recorded between what was left in the kernel's buffer and the start. */
  if (G_UNLIKELY (self->previous_time < recording_start && self->previous_time >= 0
                  && event.time >= recording_start))
    add_gap (self, stream);
  if (G_UNLIKELY (self->previous_time < self->skipped_until && event.time > self->skipped_from))
    add_gap (self, stream);
  self->previous_time = event.time;

  if (kind != THR_PERFETTO_FULL_EVENTS)
    event.pid = get_pid (self, self->running, THR_PID_UNKNOWN);
  else if (is_switch)
    event.pid = get_pid (self, thr_perfetto_switch_get_previous (event.locator), event.pid);

  if (kind == THR_PERFETTO_COMPACT_SWITCHES)
    event.locator =
        thr_perfetto_switch_make_locator (self->running, thr_perfetto_switch_get_next (event.locator));
  thr_perfetto_store_read (self->decoder.store, event.locator, &space, &record);

  /* A restored name is no evidence: another task may have changed it meanwhile. */
  if (kind == THR_PERFETTO_COMPACT_SWITCHES)
    memset (space.as_switch.previous.name, 0, sizeof space.as_switch.previous.name);
  thr_stream_writer_add (stream, &record, event.pid, event.locator);

  if (is_switch)
    self->running = thr_perfetto_switch_get_next (event.locator);
  else if (G_UNLIKELY (event.type->role == THR_ROLE_RENAME))
    follow_rename (self, &record, event.pid);
}

/* A ThrProducerFunc, for which @data is a feed. */
static ThrProducerStatus
feed_produce (ThrStreamWriter *stream, gpointer data, GError **error)
{
  ThrPerfettoFeed *self = data;

  for (guint i = 0; i < EVENTS_PER_CALL; i++)
    if (G_UNLIKELY (next_bundle_is_due (self)))
      return decode_next_bundle (self, stream, error) ? THR_PRODUCER_MORE : THR_PRODUCER_FAILED;
    else if (G_LIKELY (self->heap->len > 0))
      {
        const Run *run = &g_array_index (self->heap, Run, 0);

        emit (self, stream, *run->next, run_get_kind (run));
        heap_advance (self->heap);
      }
    else
      {
        if (self->ends_with_gap)
          add_gap (self, stream);
        return THR_PRODUCER_DONE;
      }
  return THR_PRODUCER_MORE;
}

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

  g_clear_pointer (&cpu->feed, feed_free);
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
  cpu->feed = feed_new (&self->context, cpu->bundles, store, cpu->has_pending_gap);
  thr_stream_writer_set_producer (stream, feed_produce, cpu->feed, NULL);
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
        thr_perfetto_damage_merge (&damage, feed_get_damage (feed));
    }
  return damage;
}
