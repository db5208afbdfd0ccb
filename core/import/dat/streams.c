/* The producers of a trace.dat's streams. Each call takes a block of pages and adds all
 * its events, so memory for blocks grows with the threads, not with the CPUs traced. */

#include "core/import/dat/streams.h"

#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/import/dat/block.h"
#include "core/import/dat/cursor.h"
#include "core/import/dat/layout.h"
#include "core/import/dat/scanner.h"
#include "core/import/stream-writer.h"

#include <glib/gi18n.h>

/* Says where one CPU lost events, from its pages and its statistics together.
 *
 * A ring buffer loses events only between two pages, in one of three ways:
 *
 * - An overrun overwrites the oldest page. The next page to be read has a flag, and the count if it
 *   has room. An overrun that no flag accounts for lies before the file's first page, where another
 *   reader took the flag, or after its last.
 * - If it may not overwrite, it drops events from when its last page is full until a reader frees one.
 *   No page has a flag. Where nothing was read while recording, that is after the events that it held;
 *   otherwise it may be after any page.
 * - A commit overrun likewise leaves no flag, but needs no reader, so it may be after any page.
 *
 * Each place where events may be missing is a gap. Where the statistics count the events of several
 * gaps together, the last of them has the count. */

typedef struct
{
  ThrDatStatistics statistics; /* `n_overrun` is what no page has yet been seen to count */
  guint64 n_uncounted_flags;
  guint64 n_events; /* in the pages so far; the caller counts them */
} ThrDatLossFinder;

/* Until this is FALSE or the pages end, show them to loss_finder_survey(), before all else. */
static inline gboolean
loss_finder_needs_survey (const ThrDatLossFinder *self)
{
  return self->statistics.n_overrun > 0;
}

static void
loss_finder_survey (ThrDatLossFinder *self, ThrDatPage page)
{
  self->statistics.n_overrun -= MIN (page.n_lost, self->statistics.n_overrun);
  self->n_uncounted_flags += page.follows_loss && page.n_lost == 0;
}

static gboolean
has_unflagged_overrun (const ThrDatLossFinder *self)
{
  return self->statistics.n_overrun > 0 && self->n_uncounted_flags == 0;
}

/* Where nothing had been read, the pages hold the newest events, so an overrun was before them. */
static gboolean
was_read (const ThrDatLossFinder *self)
{
  return self->statistics.n_read > 0;
}

/* These add the gaps that lie before the first page, before @page, and after the last. */
static void
loss_finder_begin (const ThrDatLossFinder *self, ThrStreamWriter *stream)
{
  if (has_unflagged_overrun (self))
    thr_stream_writer_add_gap (stream, was_read (self) ? 0 : self->statistics.n_overrun);
}

static gboolean
may_have_refused_events (const ThrDatLossFinder *self)
{
  const ThrDatStatistics *statistics = &self->statistics;

  return statistics->n_commit_overruns > 0
         || (statistics->n_dropped > 0 && (was_read (self) || self->n_events >= statistics->n_entries));
}

static void
loss_finder_enter_page (ThrDatLossFinder *self, ThrDatPage page, ThrStreamWriter *stream)
{
  guint64 n_lost = page.n_lost;

  if (page.follows_loss && n_lost == 0 && self->n_uncounted_flags > 0 && --self->n_uncounted_flags == 0)
    {
      n_lost = self->statistics.n_overrun;
      self->statistics.n_overrun = 0;
    }

  if (page.follows_loss || (self->n_events > 0 && may_have_refused_events (self)))
    thr_stream_writer_add_gap (stream, n_lost);
}

static void
loss_finder_end (const ThrDatLossFinder *self, ThrStreamWriter *stream)
{
  guint64 n_lost = self->statistics.n_dropped + self->statistics.n_commit_overruns;

  if (has_unflagged_overrun (self) && was_read (self))
    n_lost += self->statistics.n_overrun;
  if (n_lost > 0)
    thr_stream_writer_add_gap (stream, n_lost);
}

/* Reads one CPU's data from start to end, a block at a time, stepping over damage. */

typedef struct
{
  const ThrDatLayout *layout;
  const ThrDatBuffer *buffer;
  const ThrDatCpu *cpu;
  guint64 position; /* in the file */
  guint64 end;
  guint64 n_chunks_left; /* by the file's count */
  guint64 n_unpacked;    /* bytes that its chunks have claimed so far */
} ThrDatPageFeed;

typedef enum
{
  THR_DAT_FEED_PAGES,   /* the block holds one or more whole pages, and nothing else */
  THR_DAT_FEED_DAMAGED, /* something unreadable was passed over */
  THR_DAT_FEED_END,
} ThrDatFeedResult;

static void
page_feed_init (ThrDatPageFeed *self,
                const ThrDatLayout *layout,
                const ThrDatBuffer *buffer,
                const ThrDatCpu *cpu)
{
  ThrDatScanner scanner = thr_dat_layout_make_scanner (layout, cpu->offset, "");

  *self = (ThrDatPageFeed){ layout, buffer, cpu, cpu->offset, cpu->offset + cpu->size };
  if (buffer->is_compressed && cpu->size > 0)
    {
      thr_dat_scanner_read_number (&scanner, THR_DAT_CHUNK_COUNT_SIZE, &self->n_chunks_left, NULL);
      self->position += THR_DAT_CHUNK_COUNT_SIZE;
      self->end += THR_DAT_CHUNK_COUNT_SIZE;
    }
}

/* Gives up on what is left. The ragged end of a cut CPU has had its warning. */
static ThrDatFeedResult
stop (ThrDatPageFeed *self)
{
  self->position = self->end;
  self->n_chunks_left = 0;
  return self->cpu->is_cut ? THR_DAT_FEED_END : THR_DAT_FEED_DAMAGED;
}

static ThrDatFeedResult
next_plain (ThrDatPageFeed *self, gsize size, ThrDatBlock *block)
{
  gsize page_size = self->buffer->page_format.size;

  if (self->position == self->end)
    return THR_DAT_FEED_END;

  size = MAX (size / page_size, 1) * page_size;
  thr_dat_block_read (block, self->layout, self->position, MIN (size, self->end - self->position));
  block->size -= block->size % page_size;
  self->position += block->size;
  return block->size > 0 ? THR_DAT_FEED_PAGES : stop (self);
}

/* The CPU's size decides where its chunks end, and their count is a check on it. */
static ThrDatFeedResult
next_chunk (ThrDatPageFeed *self, ThrDatBlock *block, ThrDatChunkReader *unpacker)
{
  ThrDatChunk chunk;

  if (self->end - self->position <= THR_DAT_CHUNK_COUNT_SIZE && self->n_chunks_left == 0)
    return THR_DAT_FEED_END;
  if (!thr_dat_chunk_read_header (&chunk, self->layout, self->position) || chunk.end > self->end)
    return stop (self);

  self->position = chunk.end;
  self->n_chunks_left -= self->n_chunks_left > 0;
  if (chunk.size > THR_DAT_MAX_CHUNK_SIZE || chunk.size % self->buffer->page_format.size != 0)
    return THR_DAT_FEED_DAMAGED;

  self->n_unpacked += chunk.size;
  thr_dat_block_unpack (block, self->layout, &chunk, unpacker);
  return block->size > 0 ? THR_DAT_FEED_PAGES : THR_DAT_FEED_DAMAGED;
}

/* Plain pages come about @size bytes at a time, and compressed ones a chunk at a time. */
static ThrDatFeedResult
page_feed_next (ThrDatPageFeed *self, gsize size, ThrDatBlock *block, ThrDatChunkReader *unpacker)
{
  return self->buffer->is_compressed ? next_chunk (self, block, unpacker) : next_plain (self, size, block);
}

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
  ThrDatChunkReader unpacker;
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
  thr_dat_chunk_reader_clear (&scratch->unpacker);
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

  loss_finder_enter_page (&self->losses, page, stream);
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
      page_feed_next (&self->feed, self->load->block_size, &scratch->block, &scratch->unpacker);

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

  loss_finder_end (&self->losses, stream);
  return THR_PRODUCER_DONE;
}

/* Takes a block for the loss finder alone. When that has seen enough, the feed starts again. */
static ThrProducerStatus
survey_with (Producer *self, ThrStreamWriter *stream, Scratch *scratch, GError **error)
{
  const ThrDatPageFeed before = self->feed;
  const ThrDatPageFormat *format = &before.buffer->page_format;
  ThrDatFeedResult result =
      page_feed_next (&self->feed, self->load->block_size, &scratch->block, &scratch->unpacker);

  if (!check_growth (self->load, &self->load->n_surveyed, self->feed.n_unpacked - before.n_unpacked,
                     before.position, error))
    return THR_PRODUCER_FAILED;

  for (gsize start = 0; result == THR_DAT_FEED_PAGES && start < scratch->block.size; start += format->size)
    loss_finder_survey (&self->losses, thr_dat_page_open (format, scratch->block.data + start));

  if (result == THR_DAT_FEED_END || !loss_finder_needs_survey (&self->losses))
    {
      self->is_surveying = FALSE;
      page_feed_init (&self->feed, before.layout, before.buffer, before.cpu);
      loss_finder_begin (&self->losses, stream);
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
      producer->is_surveying = loss_finder_needs_survey (&producer->losses);
      page_feed_init (&producer->feed, source->layout, buffer, cpu);
      thr_stream_writer_set_producer (stream, produce, producer, NULL);
    }
  return TRUE;
}
