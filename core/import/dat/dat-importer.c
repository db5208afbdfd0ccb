/* Imports a trace.dat: its layout and metadata at once, and its events as they are merged. */

#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/import/builder.h"
#include "core/import/dat/block.h"
#include "core/import/dat/dat-source.h"
#include "core/import/dat/last-boot.h"
#include "core/import/dat/layout.h"
#include "core/import/dat/scanner.h"
#include "core/import/importer.h"
#include "core/import/stream-writer.h"

#include <glib/gi18n.h>

/* Turns the pages of each CPU into a stream of events. Each call of a producer takes a block of pages and
 * adds all its events, so memory for blocks grows with the threads, not with the CPUs traced. */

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
#define BLOCK_BUDGET (2u << 20)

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
  GArray *chunks; /* the source's */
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

/* @bytes are the page at @offset in the file, or in the chunk there. @locator is that of their start. It is
 * compiled twice: for the usual pages, which are little-endian and count nanoseconds, and for any. */
G_ALWAYS_INLINE static inline gboolean
add_page (Producer *self,
          gboolean is_usual,
          ThrStreamWriter *stream,
          const guint8 *bytes,
          guint64 offset,
          guint64 locator,
          GError **error)
{
  ThrDatPage page = thr_dat_page_open (&self->feed.buffer->page_format, bytes);
  const ThrEventType **types = self->load->source->types;
  const guint64 offset_of_clock = self->clock.offset;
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

  page.big_endian = !is_usual && page.big_endian;
  for (; thr_dat_page_next (&page, &event); n_events++)
    {
      guint kernel_id = thr_dat_event_get_kernel_id (&event, page.big_endian);

      record.type = g_atomic_pointer_get (&types[kernel_id]);
      if (G_UNLIKELY (record.type == NULL) && (record.type = add_type (self->load, kernel_id, error)) == NULL)
        return FALSE;

      record.time = is_usual ? (ThrTime) (page.time + offset_of_clock)
                             : thr_dat_clock_convert (&self->clock, cpu, page.time);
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

G_GNUC_NO_INLINE static gboolean
add_block (Producer *self, ThrStreamWriter *stream, const ThrDatBlock *block, GError **error)
{
  const ThrDatBuffer *buffer = self->feed.buffer;
  gboolean is_usual = !buffer->page_format.big_endian && !thr_dat_clock_is_scaled (&self->clock);
  guint64 first =
      buffer->is_compressed ? self->feed.n_unpacked - block->size : block->offset - self->feed.cpu->offset;

  if (buffer->is_compressed && thr_builder_claim_memory (self->load->builder, 2 * sizeof (ThrDatChunkPlace)))
    g_array_append_vals (self->chunks, &(ThrDatChunkPlace){ first, block->offset }, 1);

  for (gsize start = 0; start < block->size; start += buffer->page_format.size)
    {
      guint64 offset = block->offset + (buffer->is_compressed ? 0 : start);

      if (is_usual ? !add_page (self, TRUE, stream, block->data + start, offset, (first + start) / 4, error)
                   : !add_page (self, FALSE, stream, block->data + start, offset, (first + start) / 4, error))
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

/* Gives @builder a stream with a producer for each of the source's. */
static gboolean
dat_add_streams (ThrDatSource *source, ThrBuilder *builder, GError **error)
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
      producer->chunks = source->streams[i].chunks;
      producer->clock = thr_dat_clock_for_buffer (&source->clock, buffer);
      producer->losses.statistics = cpu->statistics;
      producer->is_surveying = loss_finder_needs_survey (&producer->losses);
      page_feed_init (&producer->feed, source->layout, buffer, cpu);
      thr_stream_writer_set_producer (stream, produce, producer, NULL);
    }
  return TRUE;
}

/* Hands what a trace.dat says about its machine and kernel to the source and the builder. */

/* The kernel keeps at most as many names as there can be pids. */
#define MAX_TASK_NAMES (1u << 22)

typedef struct
{
  ThrDatCatalog *catalog;
  ThrBuilder *builder;
  guint n_formats;
} Context;

static gboolean
read_ftrace_formats (Context *self, ThrReader *reader)
{
  return thr_dat_read_system (self->catalog, reader, "ftrace", &self->n_formats);
}

static gboolean
read_event_formats (Context *self, ThrReader *reader)
{
  return thr_dat_read_systems (self->catalog, reader, &self->n_formats);
}

static gboolean
read_symbols (Context *self, ThrReader *reader)
{
  ThrText symbols;

  if (!thr_dat_take_text (reader, 4, &symbols))
    return FALSE;

  thr_dat_catalog_set_symbols (self->catalog, symbols);
  return TRUE;
}

static gboolean
read_printk_formats (Context *self, ThrReader *reader)
{
  ThrText formats;

  if (!thr_dat_take_text (reader, 4, &formats))
    return FALSE;

  thr_dat_catalog_set_printk_formats (self->catalog, formats);
  return TRUE;
}

/* Lines of "PID NAME". */
static gboolean
read_command_lines (Context *self, ThrReader *reader)
{
  ThrText lines;

  if (!thr_dat_take_text (reader, 8, &lines))
    return FALSE;

  for (guint i = 0; i < MAX_TASK_NAMES && lines.length > 0; i++)
    {
      ThrText name = thr_text_split (&lines, '\n');
      guint64 pid;

      if (thr_text_to_unsigned (thr_text_split (&name, ' '), &pid) && pid > 0 && pid <= G_MAXINT32
          && name.length > 0 && !thr_text_equal (name, THR_TEXT ("<...>")))
        thr_builder_add_fallback_name (self->builder, pid, name);
    }
  return TRUE;
}

static void
read_sections (ThrDatSource *source, ThrBuilder *builder)
{
  static const struct
  {
    ThrDatId id;
    gboolean (*read) (Context *self, ThrReader *reader);
    const char *consequence;
  } handlers[] = {
    { THR_DAT_ID_FTRACE_FORMATS, read_ftrace_formats, N_ ("Events may lack their names and fields") },
    { THR_DAT_ID_EVENT_FORMATS, read_event_formats, N_ ("Events may lack their names and fields") },
    { THR_DAT_ID_SYMBOLS, read_symbols, N_ ("Functions are shown by their addresses") },
    { THR_DAT_ID_PRINTK_FORMATS, read_printk_formats, N_ ("Events may lack their text") },
    { THR_DAT_ID_COMMAND_LINES, read_command_lines, N_ ("Tasks may lack their names") },
  };
  const ThrDatLayout *layout = source->layout;
  Context context = { source->catalog, builder };

  for (guint i = 0; i < G_N_ELEMENTS (handlers); i++)
    {
      const ThrDatSection *section = &layout->sections[handlers[i].id];
      g_autoptr (GBytes) contents = NULL;
      g_autoptr (GError) damage = NULL;

      if (section->size == 0)
        continue;

      contents = thr_dat_read_section_for_boot (layout, handlers[i].id, &damage);

      /* The catalog copies it, and later makes tables of it. */
      if (contents != NULL && !thr_builder_claim_memory (builder, 2 * (guint64) g_bytes_get_size (contents)))
        return;

      if (contents != NULL)
        {
          ThrReader reader = thr_dat_layout_make_reader (layout, contents);
          ThrDatScanner place =
              thr_dat_layout_make_scanner (layout, section->offset, thr_dat_describe_section (section->id));

          if (handlers[i].read (&context, &reader))
            continue;

          place.position += section->is_compressed ? 0 : reader.position;
          thr_dat_scanner_report_damage (&place, &damage);
        }
      thr_builder_warn (builder, "%s. %s", damage->message, _ (handlers[i].consequence));
    }
}

static GBytes *
read_btf (gconstpointer data)
{
  const ThrDatLayout *layout = data;

  return thr_dat_layout_read_section (layout, &layout->sections[THR_DAT_ID_BTF], NULL);
}

/* "Linux HOST RELEASE MACHINE", where the host's name may be empty or have spaces. */
static void
read_uname (ThrSource *source, ThrText text)
{
  g_autofree char *line = g_strndup (text.data, MIN (text.length, 4 * THR_DAT_MAX_NAME_SIZE));
  g_auto (GStrv) words = g_strsplit (g_strchomp (line), " ", 0);
  guint n_words = g_strv_length (words);

  if (n_words >= 4)
    {
      source->kernel_release = g_strdup (words[n_words - 2]);
      source->architecture = g_strdup (words[n_words - 1]);
    }
}

/* Fills the catalog and the ThrSource, and adds the saved task names. Damage gets a warning. */
static void
read_metadata (ThrDatSource *source, ThrBuilder *builder)
{
  ThrDatLayout *layout = source->layout;
  const ThrDatOption *uname = thr_dat_layout_find_option (layout, THR_DAT_ID_UNAME);

  if (uname != NULL)
    read_uname (&source->parent, thr_dat_option_get_text (uname));
  if (layout->n_cpus > 0)
    source->parent.clock = g_strdup (source->streams[0].buffer->clock);
  source->parent.narrowing = layout->narrowing;

  read_sections (source, builder);
  if (layout->sections[THR_DAT_ID_BTF].size > 0)
    thr_dat_catalog_set_btf_reader (source->catalog, read_btf, layout);
  thr_dat_catalog_get_state_letters (source->catalog, source->parent.state_letters);
}

static gboolean
probe (ThrText head)
{
  return thr_text_has_prefix (head, THR_TEXT (THR_DAT_MAGIC));
}

/* The file does not say how far apart two clocks are, so only their units can be made to agree. */
static void
set_up_clocks (ThrDatSource *source, ThrBuilder *builder)
{
  const ThrDatLayout *layout = source->layout;
  const char *main_clock = source->parent.clock;
  guint n_out_of_step = 0;

  thr_dat_clock_init (&source->clock, main_clock, layout, builder);
  for (guint i = 0; i < layout->buffers->len; i++)
    {
      const ThrDatBuffer *buffer = g_ptr_array_index (layout->buffers, i);
      ThrDatClock clock = thr_dat_clock_for_buffer (&source->clock, buffer);

      if (buffer->cpus->len == 0)
        continue;

      if (clock.counts_ticks && !source->parent.counts_ticks)
        thr_builder_notice (
            builder,
            _ ("The “%s” clock does not count nanoseconds, so times and durations are in its own units"),
            clock.name);
      source->parent.counts_ticks |= clock.counts_ticks;

      if (main_clock != NULL && !g_str_equal (clock.name, main_clock)
          && n_out_of_step++ < THR_DAT_MAX_WARNINGS)
        thr_builder_warn (
            builder, _ ("Instance “%s” has the “%s” clock and not “%s”, so its events may be out of step"),
            buffer->name, clock.name, main_clock);
    }
}

/* Takes @layout. */
static gboolean
import_boot (ThrDatLayout *layout, ThrBuilder *builder, GError **error)
{
  ThrDatSource *source = thr_dat_source_new (layout);

  thr_builder_set_source (builder, &source->parent);
  read_metadata (source, builder);
  set_up_clocks (source, builder);
  return dat_add_streams (source, builder, error);
}

static gboolean
import (ThrInput *input, ThrBuilder *builder, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrDatLayout) layout = thr_dat_layout_read (input, cancellable, error);
  g_autoptr (ThrDatLayout) last_boot = NULL;

  if (layout == NULL)
    return FALSE;
  if (layout->has_text && layout->n_cpus == 0)
    return thr_fail (
        error, THR_ERROR_UNSUPPORTED,
        _ ("The file holds a latency tracer’s report as text, and no events. “trace-cmd report” prints it"));

  for (guint i = 0; i < layout->warnings->len; i++)
    thr_builder_warn (builder, "%s", (const char *) g_ptr_array_index (layout->warnings, i));
  if (layout->has_text)
    thr_builder_notice (
        builder,
        _ ("The file also holds a latency tracer’s report as text, which “trace-cmd report” prints"));

  thr_dat_mark_last_boot (layout);
  if (!thr_dat_has_two_boots (layout))
    return import_boot (g_steal_pointer (&layout), builder, error);

  /* Each boot has its own times, pids and addresses, so each is a source. */
  last_boot = thr_dat_layout_read (input, cancellable, error);
  if (last_boot == NULL)
    return FALSE;

  thr_dat_mark_last_boot (last_boot);
  thr_dat_keep_one_boot (layout, FALSE);
  thr_dat_keep_one_boot (last_boot, TRUE);
  return import_boot (g_steal_pointer (&layout), builder, error)
         && import_boot (g_steal_pointer (&last_boot), thr_builder_add_sibling (builder), error);
}

const ThrImporter thr_dat_importer = { .probe = probe, .import = import };
