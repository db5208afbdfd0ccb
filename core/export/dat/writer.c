/* Gathers and compresses the parts of a trace.dat. */

#include "core/export/dat/writer.h"

#include "core/export/dat/bytes.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <glib/gi18n.h>
#include <unistd.h>
#include <zstd.h>

/* Holds many growing runs of bytes on disk until they can be written one after another.
 *
 * It sets room aside as it goes, so that whatever it has accepted can still be copied to
 * a file in the same directory once the disk is full. */

#define THR_SPOOL_BLOCK_SIZE ((gsize) 64 << 10)

typedef struct _ThrSpool ThrSpool;

typedef struct
{
  GArray *blocks; /* guint32: where its whole blocks are in the spool */
  GString *tail;  /* what follows them; append here, and then call spool_store() */
} ThrSpoolRun;

static inline guint64
spool_run_get_size (const ThrSpoolRun *self)
{
  return (guint64) self->blocks->len * THR_SPOOL_BLOCK_SIZE + self->tail->len;
}

struct _ThrSpool
{
  int fd;
  guint32 n_blocks;
  gboolean can_free_blocks;
  int ballast_fd;
  guint64 ballast_size;
};

static gboolean
fail (int number, GError **error)
{
  g_set_error_literal (error, G_IO_ERROR,
                       number == EDQUOT ? G_IO_ERROR_NO_SPACE : g_io_error_from_errno (number),
                       g_strerror (number));
  return FALSE;
}

static off_t
spool_get_offset (guint32 block)
{
  return (off_t) block * (off_t) THR_SPOOL_BLOCK_SIZE;
}

static gboolean
free_block (const ThrSpool *self, guint32 block)
{
  return fallocate (self->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, spool_get_offset (block),
                    THR_SPOOL_BLOCK_SIZE)
         == 0;
}

/* Gives back the room that was set aside. Call it before the copy begins. */
static void
spool_release (ThrSpool *self)
{
  if (self->ballast_fd >= 0)
    close (self->ballast_fd);
  self->ballast_fd = -1;
}

static void
spool_free (ThrSpool *self)
{
  spool_release (self);
  if (self->fd >= 0)
    close (self->fd);
  g_free (self);
}

static ThrSpool *
spool_new (const char *directory, GError **error)
{
  ThrSpool *self = g_new0 (ThrSpool, 1);

  self->fd = thr_open_scratch_file (directory);
  self->ballast_fd = self->fd >= 0 ? thr_open_scratch_file (directory) : -1;
  if (self->ballast_fd < 0)
    {
      fail (errno, error);
      spool_free (self);
      return NULL;
    }

  self->can_free_blocks = free_block (self, 0);
  return self;
}

/* Sets aside @size more bytes, for something that is in memory and will be in the copy. */
static gboolean
spool_reserve (ThrSpool *self, guint64 size, GError **error)
{
  int number;

  do
    number = posix_fallocate (self->ballast_fd, (off_t) self->ballast_size, (off_t) size);
  while (number == EINTR);

  /* A file system that cannot promise room is no reason not to write. Each says so in its own way:
   * a virtual machine's shared folder denies that a file with no name exists. */
  if (number == ENOSPC || number == EDQUOT || number == EFBIG)
    return fail (number, error);

  self->ballast_size += size;
  return TRUE;
}

static gboolean
write_block (ThrSpool *self, const char *bytes, GError **error)
{
  for (gsize done = 0; done < THR_SPOOL_BLOCK_SIZE;)
    {
      gssize count = pwrite (self->fd, bytes + done, THR_SPOOL_BLOCK_SIZE - done,
                             spool_get_offset (self->n_blocks) + (off_t) done);

      if (count < 0 && errno != EINTR)
        return fail (errno, error);
      done += MAX (count, 0);
    }
  return TRUE;
}

/* Moves whole blocks from @run's tail to disk. After a failure, the run has lost nothing. */
static gboolean
spool_store (ThrSpool *self, ThrSpoolRun *run, GError **error)
{
  while (run->tail->len >= THR_SPOOL_BLOCK_SIZE)
    {
      /* A block that cannot be freed will be on the disk twice. */
      if (!self->can_free_blocks && !spool_reserve (self, THR_SPOOL_BLOCK_SIZE, error))
        return FALSE;
      if (!write_block (self, run->tail->str, error))
        return FALSE;

      g_array_append_val (run->blocks, self->n_blocks);
      self->n_blocks++;
      g_string_erase (run->tail, 0, THR_SPOOL_BLOCK_SIZE);
    }
  return TRUE;
}

/* Writes @run to @stream, freeing its place on disk as it goes. */
static gboolean
spool_copy (ThrSpool *self,
            const ThrSpoolRun *run,
            GOutputStream *stream,
            GCancellable *cancellable,
            GError **error)
{
  g_autofree char *bytes = g_malloc (THR_SPOOL_BLOCK_SIZE);

  for (guint i = 0; i < run->blocks->len; i++)
    {
      guint32 block = g_array_index (run->blocks, guint32, i);
      gssize count = pread (self->fd, bytes, THR_SPOOL_BLOCK_SIZE, spool_get_offset (block));

      if (count != THR_SPOOL_BLOCK_SIZE)
        return fail (count < 0 ? errno : EIO, error);

      free_block (self, block);
      if (!g_output_stream_write_all (stream, bytes, THR_SPOOL_BLOCK_SIZE, NULL, cancellable, error))
        return FALSE;
    }
  return g_output_stream_write_all (stream, run->tail->str, run->tail->len, NULL, cancellable, error);
}

static void
spool_run_init (ThrSpoolRun *self)
{
  self->blocks = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->tail = g_string_new (NULL);
}

static void
spool_run_clear (ThrSpoolRun *self)
{
  g_array_unref (self->blocks);
  g_string_free (self->tail, TRUE);
}

typedef struct
{
  GString *pages; /* too few yet for a chunk */
  ThrSpoolRun chunks;
  guint32 n_chunks;
} ThrDatWriterCpu;

typedef struct
{
  char *name;
  char *clock; /* "" if unknown */
  guint32 page_size;
  GPtrArray *cpus; /* ThrDatWriterCpu by number; NULL for one with no pages */
} ThrDatWriterBuffer;

struct _ThrDatWriter
{
  ThrOutputFile *output;
  ThrDatMachine machine;
  ThrSpool *spool;
  ZSTD_CCtx *compressor;
  GString *sections[THR_DAT_N_IDS]; /* compressed */
  GString *options;                 /* as the file will have them */
  GPtrArray *buffers;               /* ThrDatWriterBuffer */
  guint64 size;
};

/* Lays out a version 7 trace.dat: the header, the metadata, each buffer's CPUs, the
 * options that point to them all, and the descriptions of the sections.
 *
 * The file is first planned in memory, but for the CPUs' chunks, so nothing needs a seek. */

#define SECTION_IS_COMPRESSED 1

/* A CPU's chunks, which go in the file before the byte at `position` of the plan. */
typedef struct
{
  gsize position;
  const ThrSpoolRun *chunks;
} Insertion;

typedef struct
{
  ThrDatWriter *writer;
  gboolean big_endian;
  GString *bytes;
  GArray *insertions;
  guint64 n_inserted; /* bytes */
  GString *descriptions;
} Plan;

static guint64
get_offset (const Plan *self)
{
  return self->bytes->len + self->n_inserted;
}

static void
add_integer (Plan *self, gsize width, guint64 value)
{
  thr_bytes_append_integer (self->bytes, width, value, self->big_endian);
}

/* Sets the 8 bytes that end at @position. */
static void
fill_in (Plan *self, gsize position, guint64 value)
{
  thr_store_integer (self->bytes->str + position - 8, 8, value, self->big_endian);
}

static void
add_integer_option (Plan *self, ThrDatId id, gsize width, guint64 value)
{
  char bytes[8];

  thr_store_integer (bytes, width, value, self->big_endian);
  thr_dat_writer_add_option (self->writer, id, (ThrText){ bytes, width });
}

static void
add_section_header (Plan *self, ThrDatId id, guint flags, guint64 size)
{
  static const char *const descriptions[THR_DAT_N_IDS] = {
    [THR_DAT_ID_OPTIONS] = "options",
    [THR_DAT_ID_BUFFER] = "events",
    [THR_DAT_ID_STRINGS] = "strings",
    [THR_DAT_ID_HEADERS] = "page and event headers",
    [THR_DAT_ID_FTRACE_FORMATS] = "tracer formats",
    [THR_DAT_ID_EVENT_FORMATS] = "event formats",
    [THR_DAT_ID_SYMBOLS] = "symbols",
    [THR_DAT_ID_PRINTK_FORMATS] = "printk formats",
    [THR_DAT_ID_COMMAND_LINES] = "task names",
    [THR_DAT_ID_BTF] = "BTF",
    [THR_DAT_ID_MODULES] = "modules",
  };

  add_integer (self, 2, id);
  add_integer (self, 2, flags);
  add_integer (self, 4, self->descriptions->len);
  add_integer (self, 8, size);
  thr_bytes_append_string (self->descriptions, descriptions[id] != NULL ? descriptions[id] : "");
}

/* It ends with room for the offset of the options. */
static void
add_header (Plan *self)
{
  const ThrDatMachine *machine = &self->writer->machine;

  thr_bytes_append_string (self->bytes, THR_DAT_MAGIC "7");
  add_integer (self, 1, machine->big_endian);
  add_integer (self, 1, machine->user_long_size);
  add_integer (self, 4, machine->page_size);
  thr_bytes_append_string (self->bytes, "zstd");
  thr_bytes_append_string (self->bytes, ZSTD_versionString ());
  add_integer (self, 8, 0);
}

static void
add_metadata (Plan *self, ThrDatId id, const GString *section)
{
  add_integer_option (self, id, 8, get_offset (self));
  add_section_header (self, id, SECTION_IS_COMPRESSED, section->len);
  thr_string_append (self->bytes, thr_text_from_buffer (section));
}

/* Appends the CPU's row to @table. As in trace-cmd's files, its size leaves out the count of chunks. */
static void
add_cpu (Plan *self, const ThrDatWriterCpu *cpu, guint32 number, guint32 page_size, GString *table)
{
  gsize padding = (page_size - get_offset (self) % page_size) % page_size;
  guint64 size = spool_run_get_size (&cpu->chunks);

  memset (thr_string_extend (self->bytes, padding), 0, padding);
  thr_bytes_append_integer (table, 4, number, self->big_endian);
  thr_bytes_append_integer (table, 8, get_offset (self), self->big_endian);
  thr_bytes_append_integer (table, 8, size, self->big_endian);

  add_integer (self, 4, cpu->n_chunks);
  g_array_append_vals (self->insertions, &(Insertion){ self->bytes->len, &cpu->chunks }, 1);
  self->n_inserted += size;
}

static void
add_buffer (Plan *self, const ThrDatWriterBuffer *buffer)
{
  g_autoptr (GString) option = g_string_new (NULL);
  g_autoptr (GString) table = g_string_new (NULL);
  guint64 start;
  gsize header_end;
  guint n_cpus = 0;

  thr_bytes_append_integer (option, 8, get_offset (self), self->big_endian);
  add_section_header (self, THR_DAT_ID_BUFFER, SECTION_IS_COMPRESSED, 0);
  header_end = self->bytes->len;
  start = get_offset (self);

  for (guint32 number = 0; number < buffer->cpus->len; number++)
    if (g_ptr_array_index (buffer->cpus, number) != NULL)
      {
        add_cpu (self, g_ptr_array_index (buffer->cpus, number), number, buffer->page_size, table);
        n_cpus++;
      }
  fill_in (self, header_end, get_offset (self) - start);

  thr_bytes_append_string (option, buffer->name);
  thr_bytes_append_string (option, buffer->clock);
  thr_bytes_append_integer (option, 4, buffer->page_size, self->big_endian);
  thr_bytes_append_integer (option, 4, n_cpus, self->big_endian);
  thr_string_append (option, thr_text_from_buffer (table));
  thr_dat_writer_add_option (self->writer, THR_DAT_ID_BUFFER, thr_text_from_buffer (option));
}

static void
add_top_level (Plan *self, const ThrDatWriterBuffer *buffer)
{
  g_autofree char *clock = g_strdup_printf ("[%s]", buffer->clock);

  if (buffer->clock[0] != '\0')
    thr_dat_writer_add_option (self->writer, THR_DAT_ID_CLOCK, (ThrText){ clock, strlen (clock) + 1 });
  add_buffer (self, buffer);
}

/* The top level comes first, and instances with no pages are left out. */
static void
add_buffers (Plan *self)
{
  const GPtrArray *buffers = self->writer->buffers;

  for (guint i = 0; i < buffers->len; i++)
    if (((const ThrDatWriterBuffer *) g_ptr_array_index (buffers, i))->name[0] == '\0')
      add_top_level (self, g_ptr_array_index (buffers, i));

  for (guint i = 0; i < buffers->len; i++)
    {
      const ThrDatWriterBuffer *buffer = g_ptr_array_index (buffers, i);

      if (buffer->name[0] != '\0' && buffer->cpus->len > 0)
        add_buffer (self, buffer);
    }
}

static void
make_plan (Plan *self)
{
  ThrDatWriter *writer = self->writer;
  gsize header_end;

  add_header (self);
  header_end = self->bytes->len;

  add_integer_option (self, THR_DAT_ID_CPU_COUNT, 4, writer->machine.n_cpus);
  for (guint id = 0; id < THR_DAT_N_IDS; id++)
    if (writer->sections[id] != NULL)
      add_metadata (self, id, writer->sections[id]);
  add_buffers (self);

  add_integer_option (self, THR_DAT_ID_OPTIONS, 8, 0);
  fill_in (self, header_end, get_offset (self));
  add_section_header (self, THR_DAT_ID_OPTIONS, 0, writer->options->len);
  thr_string_append (self->bytes, thr_text_from_buffer (writer->options));

  add_section_header (self, THR_DAT_ID_STRINGS, 0, 0);
  fill_in (self, self->bytes->len, self->descriptions->len);
  thr_string_append (self->bytes, thr_text_from_buffer (self->descriptions));
}

/* Writes everything out, and sets `size`. No CPU may have pages outside its chunks. */
static gboolean
write_container (ThrDatWriter *self, GCancellable *cancellable, GError **error)
{
  GOutputStream *stream = thr_output_file_get_stream (self->output);
  g_autoptr (GString) bytes = g_string_new (NULL);
  g_autoptr (GString) descriptions = g_string_new (NULL);
  g_autoptr (GArray) insertions = g_array_new (FALSE, FALSE, sizeof (Insertion));
  Plan plan = { self, self->machine.big_endian, bytes, insertions, 0, descriptions };
  gsize done = 0;

  make_plan (&plan);
  self->size = get_offset (&plan);

  for (guint i = 0; i < insertions->len; i++)
    {
      const Insertion *next = &g_array_index (insertions, Insertion, i);

      if (!g_output_stream_write_all (stream, bytes->str + done, next->position - done, NULL, cancellable,
                                      error)
          || !spool_copy (self->spool, next->chunks, stream, cancellable, error))
        return FALSE;
      done = next->position;
    }
  return g_output_stream_write_all (stream, bytes->str + done, bytes->len - done, NULL, cancellable, error);
}

/* A reader decompresses a whole chunk to show one event. */
#define CHUNK_SIZE ((gsize) 64 << 10)
#define CHUNK_HEADER_SIZE 8

/* The fastest ordinary level, since a recording has to keep up with the kernel. */
#define COMPRESSION_LEVEL 1

/* For the header and options, and for the file system's own needs. */
#define SPARE_ROOM ((gsize) 256 << 10)

static void
free_cpu (gpointer data)
{
  ThrDatWriterCpu *cpu = data;

  if (cpu == NULL)
    return;
  g_string_free (cpu->pages, TRUE);
  spool_run_clear (&cpu->chunks);
  g_free (cpu);
}

static void
free_buffer (gpointer data)
{
  ThrDatWriterBuffer *buffer = data;

  g_free (buffer->name);
  g_free (buffer->clock);
  g_ptr_array_unref (buffer->cpus);
  g_free (buffer);
}

ThrDatWriter *
thr_dat_writer_new (ThrOutputFile *output, const ThrDatMachine *machine, GError **error)
{
  const char *directory = thr_output_file_get_directory (output);
  g_autoptr (ThrDatWriter) self = g_new0 (ThrDatWriter, 1);

  self->output = output;
  self->machine = *machine;
  self->compressor = ZSTD_createCCtx ();
  self->options = g_string_new (NULL);
  self->buffers = g_ptr_array_new_with_free_func (free_buffer);
  self->spool = spool_new (directory != NULL ? directory : g_get_tmp_dir (), error);
  if (self->spool == NULL || !spool_reserve (self->spool, SPARE_ROOM, error))
    return NULL;
  return g_steal_pointer (&self);
}

void
thr_dat_writer_free (ThrDatWriter *self)
{
  for (guint id = 0; id < THR_DAT_N_IDS; id++)
    if (self->sections[id] != NULL)
      g_string_free (self->sections[id], TRUE);

  g_clear_pointer (&self->spool, spool_free);
  ZSTD_freeCCtx (self->compressor);
  g_string_free (self->options, TRUE);
  g_ptr_array_unref (self->buffers);
  g_free (self);
}

/* Chunks and sections are alike: both sizes, and then the compressed bytes. */
static void
append_compressed (ThrDatWriter *self, GString *bytes, ThrText contents)
{
  gsize start = bytes->len;
  gsize room = ZSTD_compressBound (contents.length);
  char *header = thr_string_extend (bytes, CHUNK_HEADER_SIZE + room);
  gsize size = ZSTD_compressCCtx (self->compressor, header + CHUNK_HEADER_SIZE, room, contents.data,
                                  contents.length, COMPRESSION_LEVEL);

  /* With that much room it can only lack a little memory, which is fatal throughout GLib. */
  if (ZSTD_isError (size))
    g_error ("zstd: %s", ZSTD_getErrorName (size));

  thr_store_integer (header, 4, size, self->machine.big_endian);
  thr_store_integer (header + 4, 4, contents.length, self->machine.big_endian);
  g_string_truncate (bytes, start + CHUNK_HEADER_SIZE + size);
  self->size += CHUNK_HEADER_SIZE + size;
}

gboolean
thr_dat_writer_set_section (ThrDatWriter *self, ThrDatId id, ThrText contents, GError **error)
{
  g_autoptr (GString) section = g_string_new (NULL);
  g_autoptr (GString) older = g_steal_pointer (&self->sections[id]);
  gsize older_size = older != NULL ? older->len : 0;
  gboolean fits;

  append_compressed (self, section, contents);
  fits = section->len <= older_size || spool_reserve (self->spool, section->len - older_size, error);
  self->size -= fits ? older_size : section->len;
  self->sections[id] = fits ? g_steal_pointer (&section) : g_steal_pointer (&older);
  return fits;
}

void
thr_dat_writer_add_option (ThrDatWriter *self, guint16 id, ThrText value)
{
  thr_bytes_append_integer (self->options, 2, id, self->machine.big_endian);
  thr_bytes_append_sized (self->options, 4, value, self->machine.big_endian);
}

guint
thr_dat_writer_add_buffer (ThrDatWriter *self, const char *name, const char *clock, guint32 page_size)
{
  ThrDatWriterBuffer *buffer;

  for (guint i = 0; i < self->buffers->len; i++)
    {
      buffer = g_ptr_array_index (self->buffers, i);
      if (g_str_equal (buffer->name, name) && buffer->page_size == page_size)
        return i;
    }

  buffer = g_new0 (ThrDatWriterBuffer, 1);
  buffer->name = g_strdup (name);
  buffer->clock = g_strdup (clock != NULL ? clock : "");
  buffer->page_size = page_size;
  buffer->cpus = g_ptr_array_new_with_free_func (free_cpu);
  g_ptr_array_add (self->buffers, buffer);
  return self->buffers->len - 1;
}

static ThrDatWriterCpu *
get_cpu (ThrDatWriter *self, ThrDatWriterBuffer *buffer, guint32 number, GError **error)
{
  /* The most that it holds in memory, and the padding before it. */
  gsize room =
      THR_SPOOL_BLOCK_SIZE + ZSTD_compressBound (MAX (CHUNK_SIZE, buffer->page_size)) + buffer->page_size;
  ThrDatWriterCpu *cpu;

  if (number >= buffer->cpus->len)
    g_ptr_array_set_size (buffer->cpus, (int) number + 1);
  if (g_ptr_array_index (buffer->cpus, number) != NULL)
    return g_ptr_array_index (buffer->cpus, number);
  if (!spool_reserve (self->spool, room, error))
    return NULL;

  cpu = g_new0 (ThrDatWriterCpu, 1);
  cpu->pages = g_string_new (NULL);
  spool_run_init (&cpu->chunks);
  g_ptr_array_index (buffer->cpus, number) = cpu;
  return cpu;
}

static void
close_chunk (ThrDatWriter *self, ThrDatWriterCpu *cpu)
{
  append_compressed (self, cpu->chunks.tail, thr_text_from_buffer (cpu->pages));
  g_string_truncate (cpu->pages, 0);
  cpu->n_chunks++;
}

gboolean
thr_dat_writer_add_pages (ThrDatWriter *self, guint buffer, guint32 cpu, ThrText pages, GError **error)
{
  ThrDatWriterBuffer *owner = g_ptr_array_index (self->buffers, buffer);

  for (; pages.length >= owner->page_size; pages = thr_text_skip (pages, owner->page_size))
    {
      ThrDatWriterCpu *target = get_cpu (self, owner, cpu, error);

      if (target == NULL || !spool_store (self->spool, &target->chunks, error))
        return FALSE;

      thr_string_append (target->pages, (ThrText){ pages.data, owner->page_size });
      if (target->pages->len >= CHUNK_SIZE)
        close_chunk (self, target);
    }
  return TRUE;
}

guint64
thr_dat_writer_get_size (const ThrDatWriter *self)
{
  return self->size;
}

gboolean
thr_dat_writer_finish (ThrDatWriter *self, GCancellable *cancellable, GError **error)
{
  const ThrDatWriterBuffer *first = self->buffers->len > 0 ? g_ptr_array_index (self->buffers, 0) : NULL;
  gboolean has_top_level = FALSE;

  for (guint i = 0; i < self->buffers->len; i++)
    {
      const ThrDatWriterBuffer *buffer = g_ptr_array_index (self->buffers, i);

      has_top_level |= buffer->name[0] == '\0';
      for (guint number = 0; number < buffer->cpus->len; number++)
        {
          ThrDatWriterCpu *cpu = g_ptr_array_index (buffer->cpus, number);

          if (cpu != NULL && cpu->pages->len > 0)
            close_chunk (self, cpu);
        }
    }

  /* trace-cmd opens no file without one. */
  if (!has_top_level)
    thr_dat_writer_add_buffer (self, "", first != NULL ? first->clock : NULL, self->machine.page_size);

  spool_release (self->spool);
  return write_container (self, cancellable, error);
}
