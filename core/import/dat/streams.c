/* The producers of a trace.dat's streams. Each call takes a block of pages and adds all
 * its events, so memory for blocks grows with the threads, not with the CPUs traced. */

#include "core/import/dat/streams.h"

#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/import/dat/cursor.h"
#include "core/import/dat/loss-finder.h"
#include "core/import/dat/page-feed.h"

#include <glib/gi18n.h>

/* A block fits a core's cache. With many streams it is smaller, since the merge holds a block's events for
 * each. */
#define MAX_BLOCK_SIZE (128u << 10)
#define BLOCK_BUDGET (8u << 20)

/* A reader drops its blocks unless as much again is free, and there may be two of them. */
#define READER_HEADROOM 4

typedef struct _Load Load;

/* How often something went wrong in a stream, and where it first did. */
typedef struct
{
  guint64 count;
  guint64 offset;
} Fault;

typedef struct
{
  Load *load;
  ThrDatPageFeed feed;
  ThrDatClock clock;
  ThrDatLossFinder losses;
  gboolean is_surveying;
  guint64 page_time;
  gsize largest_block;
  Fault damage;
  Fault wrong_time;
} Producer;

typedef struct
{
  ThrDatBlock block;
  ThrDatUnpacker unpacker;
} Scratch;

struct _Load
{
  ThrDatSource *source;
  ThrBuilder *builder;
  gsize block_size;
  Producer *producers; /* by stream */

  GMutex lock;        /* for the rest */
  GPtrArray *scratch; /* Scratch that is not in use */
  guint64 n_unpacked, n_surveyed;
  guint64 reader_size, checked_reader_size; /* the sum of each stream's largest block */
  guint n_unknown_types;
  const char *first_unknown_type;
};

static void
note_fault (Fault *fault, guint64 offset)
{
  if (fault->count++ == 0)
    fault->offset = offset;
}

static void
free_scratch (gpointer data)
{
  Scratch *scratch = data;

  thr_dat_block_clear (&scratch->block);
  thr_dat_unpacker_clear (&scratch->unpacker);
  g_free (scratch);
}

static Scratch *
borrow_scratch (Load *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->scratch->len > 0 ? g_ptr_array_steal_index (self->scratch, self->scratch->len - 1)
                                : g_new0 (Scratch, 1);
}

static void
return_scratch (Load *self, Scratch *scratch)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  g_ptr_array_add (self->scratch, scratch);
}

/* Adds @n_unpacked to @total, which is one of the load's. */
static gboolean
check_growth (Load *self, guint64 *total, guint64 n_unpacked, guint64 offset, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  guint64 limit = thr_dat_layout_get_growth_limit (self->source->layout);

  *total += n_unpacked;
  if (*total <= limit)
    return TRUE;

  return thr_fail (
      error, THR_ERROR_LIMIT,
      _ ("At byte %llu the events decompress to more than %llu bytes, the limit for a file of this size"),
      (unsigned long long) offset, (unsigned long long) limit);
}

/* After loading, a reader keeps a block for each stream, or else is too slow to use. */
static gboolean
check_reader_size (Producer *self, gsize block_size, GError **error)
{
  Load *load = self->load;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&load->lock);

  load->reader_size += block_size - self->largest_block;
  self->largest_block = block_size;
  if (load->reader_size < load->checked_reader_size + load->checked_reader_size / 8)
    return TRUE;

  load->checked_reader_size = load->reader_size;
  return thr_memory_check (READER_HEADROOM * load->reader_size, error);
}

static G_GNUC_NO_INLINE const ThrEventType *
add_type (Load *self, guint kernel_id, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  ThrEventType *type;
  gboolean is_known;

  /* Another stream may have got here first. */
  if (self->source->types[kernel_id] != NULL)
    return self->source->types[kernel_id];

  type = thr_dat_catalog_create_type (self->source->catalog, kernel_id);
  is_known = type != NULL;
  if (!is_known)
    type = thr_dat_create_unknown_type (kernel_id);
  if (!thr_builder_add_type (self->builder, type, error))
    return NULL;

  if (!is_known && self->n_unknown_types++ == 0)
    self->first_unknown_type = type->name;
  g_atomic_pointer_set (&self->source->types[kernel_id], type);
  return type;
}

/* @bytes are the page at @offset in the file, or in the chunk there. @locator is that of their start. */
static gboolean
add_page (Producer *self,
          ThrStreamWriter *stream,
          const guint8 *bytes,
          guint64 offset,
          guint64 locator,
          GError **error)
{
  ThrDatPage page = thr_dat_page_open (&self->feed.buffer->page_format, bytes);
  const ThrEventType **types = self->load->source->types;
  const ThrDatClock clock = self->clock;
  const guint32 cpu = self->feed.cpu->number;
  ThrRecord record = { 0 };
  guint n_events = 0;
  ThrDatEvent event;

  thr_dat_loss_finder_enter_page (&self->losses, page, stream);
  if (page.next != page.end)
    {
      if (page.time < self->page_time)
        note_fault (&self->wrong_time, offset);
      self->page_time = page.time;
    }

  for (; thr_dat_page_next (&page, &event); n_events++)
    {
      guint kernel_id = thr_dat_event_get_kernel_id (&event, page.big_endian);

      record.type = g_atomic_pointer_get (&types[kernel_id]);
      if (G_UNLIKELY (record.type == NULL) && (record.type = add_type (self->load, kernel_id, error)) == NULL)
        return FALSE;

      record.time = thr_dat_clock_convert (&clock, cpu, page.time);
      if (G_UNLIKELY (record.time < 0 || record.time > THR_TIME_MAX))
        {
          record.time = CLAMP (record.time, 0, THR_TIME_MAX);
          note_fault (&self->wrong_time, offset);
        }

      record.data = event.data;
      record.size = event.size;
      thr_stream_writer_add (stream, &record, thr_dat_event_get_pid (&event, page.big_endian),
                             locator + (gsize) (event.entry - bytes) / 4);
    }

  self->losses.n_events += n_events;
  if (page.is_damaged)
    {
      note_fault (&self->damage, offset);
      thr_stream_writer_add_gap (stream, 0);
    }
  return TRUE;
}

static gboolean
add_block (Producer *self, ThrStreamWriter *stream, const ThrDatBlock *block, GError **error)
{
  const ThrDatBuffer *buffer = self->feed.buffer;
  guint64 locator = thr_dat_locator_make (buffer, self->feed.cpu, block->offset);

  for (gsize start = 0; start < block->size; start += buffer->page_format.size)
    {
      guint64 offset = block->offset + (buffer->is_compressed ? 0 : start);

      if (!add_page (self, stream, block->data + start, offset, locator + start / 4, error))
        return FALSE;
    }
  return TRUE;
}

static ThrProducerStatus
produce_with (Producer *self, ThrStreamWriter *stream, Scratch *scratch, GError **error)
{
  const ThrDatPageFeed before = self->feed;
  ThrDatFeedResult result =
      thr_dat_page_feed_next (&self->feed, self->load->block_size, &scratch->block, &scratch->unpacker);

  thr_builder_advance (self->load->builder, self->feed.position - before.position);
  if (self->feed.buffer->is_compressed
      && !check_growth (self->load, &self->load->n_unpacked, self->feed.n_unpacked - before.n_unpacked,
                        before.position, error))
    return THR_PRODUCER_FAILED;

  if (result == THR_DAT_FEED_PAGES && scratch->block.size > self->largest_block
      && !check_reader_size (self, scratch->block.size, error))
    return THR_PRODUCER_FAILED;

  if (result == THR_DAT_FEED_PAGES)
    return add_block (self, stream, &scratch->block, error) ? THR_PRODUCER_MORE : THR_PRODUCER_FAILED;

  if (result == THR_DAT_FEED_DAMAGED)
    note_fault (&self->damage, before.position);
  if (result == THR_DAT_FEED_DAMAGED || self->feed.cpu->is_cut)
    thr_stream_writer_add_gap (stream, 0);
  if (result != THR_DAT_FEED_END)
    return THR_PRODUCER_MORE;

  thr_dat_loss_finder_end (&self->losses, stream);
  return THR_PRODUCER_DONE;
}

/* Takes a block for the loss finder alone. When that has seen enough, the feed starts again. */
static ThrProducerStatus
survey_with (Producer *self, ThrStreamWriter *stream, Scratch *scratch, GError **error)
{
  const ThrDatPageFeed before = self->feed;
  const ThrDatPageFormat *format = &before.buffer->page_format;
  ThrDatFeedResult result =
      thr_dat_page_feed_next (&self->feed, self->load->block_size, &scratch->block, &scratch->unpacker);

  if (!check_growth (self->load, &self->load->n_surveyed, self->feed.n_unpacked - before.n_unpacked,
                     before.position, error))
    return THR_PRODUCER_FAILED;

  for (gsize start = 0; result == THR_DAT_FEED_PAGES && start < scratch->block.size; start += format->size)
    thr_dat_loss_finder_survey (&self->losses, thr_dat_page_open (format, scratch->block.data + start));

  if (result == THR_DAT_FEED_END || !thr_dat_loss_finder_needs_survey (&self->losses))
    {
      self->is_surveying = FALSE;
      thr_dat_page_feed_init (&self->feed, before.layout, before.buffer, before.cpu);
      thr_dat_loss_finder_begin (&self->losses, stream);
    }
  return THR_PRODUCER_MORE;
}

static ThrProducerStatus
produce (ThrStreamWriter *stream, gpointer data, GError **error)
{
  Producer *self = data;
  Scratch *scratch = borrow_scratch (self->load);
  ThrProducerStatus status = (self->is_surveying ? survey_with : produce_with) (self, stream, scratch, error);

  return_scratch (self->load, scratch);
  return status;
}

static void
warn_of_faults (const Producer *self)
{
  g_autofree char *cpu = thr_dat_buffer_describe_cpu (self->feed.buffer, self->feed.cpu);

  if (self->damage.count > 0)
    thr_builder_warn (
        self->load->builder,

        /* Translators: %s is "CPU 3" or "CPU 3 of instance “irqs”". */
        ngettext ("Events of %s are missing because of damage in %llu place, at byte %llu",
                  "Events of %s are missing because of damage in %llu places, the first at byte %llu",
                  self->damage.count),
        cpu, (unsigned long long) self->damage.count, (unsigned long long) self->damage.offset);
  if (self->wrong_time.count > 0)
    thr_builder_warn (self->load->builder,

                      /* Translators: %s is "CPU 3" or "CPU 3 of instance “irqs”". */
                      _ ("Times on %s run backwards or out of range, first at byte %llu"), cpu,
                      (unsigned long long) self->wrong_time.offset);
}

static void
warn (const Load *self)
{
  guint n_faulty = 0;

  for (guint i = 0; i < self->source->layout->n_cpus; i++)
    {
      const Producer *producer = &self->producers[i];

      if ((producer->damage.count > 0 || producer->wrong_time.count > 0) && n_faulty++ < THR_DAT_MAX_WARNINGS)
        warn_of_faults (producer);
    }

  if (n_faulty > THR_DAT_MAX_WARNINGS)
    thr_builder_warn (self->builder,
                      ngettext ("%u more CPU has such faults", "%u more CPUs have such faults",
                                n_faulty - THR_DAT_MAX_WARNINGS),
                      n_faulty - THR_DAT_MAX_WARNINGS);
  if (self->n_unknown_types > 0)
    thr_builder_warn (
        self->builder,
        ngettext (
            "The file has no format for %u type of event, which is shown as bytes under the name %s",
            "The file has no format for %u types of event, which are shown as bytes under names such as %s",
            self->n_unknown_types),
        self->n_unknown_types, self->first_unknown_type);
}

static void
finish_load (gpointer data)
{
  Load *self = data;

  warn (self);
  g_ptr_array_unref (self->scratch);
  g_mutex_clear (&self->lock);
  g_free (self->producers);
  g_free (self);
}

static Load *
start_load (ThrDatSource *source, ThrBuilder *builder)
{
  guint n_streams = source->layout->n_cpus;
  Load *self = g_new0 (Load, 1);

  self->source = source;
  self->builder = builder;
  self->block_size = MIN (MAX_BLOCK_SIZE, BLOCK_BUDGET / MAX (n_streams, 1));
  self->producers = g_new0 (Producer, n_streams);
  g_mutex_init (&self->lock);
  self->scratch = g_ptr_array_new_with_free_func (free_scratch);
  thr_builder_call_at_end (builder, finish_load, self);
  return self;
}

gboolean
thr_dat_add_streams (ThrDatSource *source, ThrBuilder *builder, GError **error)
{
  Load *load = start_load (source, builder);

  for (guint i = 0; i < source->layout->n_cpus; i++)
    {
      const ThrDatBuffer *buffer = source->streams[i].buffer;
      const ThrDatCpu *cpu = source->streams[i].cpu;
      ThrStreamWriter *stream =
          thr_builder_add_stream (builder, buffer->name[0] != '\0' ? buffer->name : NULL, cpu->number, error);
      Producer *producer = &load->producers[i];

      if (stream == NULL)
        return FALSE;

      producer->load = load;
      producer->clock = thr_dat_clock_for_buffer (&source->clock, buffer);
      producer->losses.statistics = cpu->statistics;
      producer->is_surveying = thr_dat_loss_finder_needs_survey (&producer->losses);
      thr_dat_page_feed_init (&producer->feed, source->layout, buffer, cpu);
      thr_stream_writer_set_producer (stream, produce, producer, NULL);
    }
  return TRUE;
}
