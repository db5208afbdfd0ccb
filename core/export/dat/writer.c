/* Gathers and compresses the parts of a trace.dat. */

#include "core/export/dat/bytes.h"
#include "core/export/dat/writer-private.h"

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
  thr_spool_run_clear (&cpu->chunks);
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
  self->spool = thr_spool_new (directory != NULL ? directory : g_get_tmp_dir (), error);
  if (self->spool == NULL || !thr_spool_reserve (self->spool, SPARE_ROOM, error))
    return NULL;
  return g_steal_pointer (&self);
}

void
thr_dat_writer_free (ThrDatWriter *self)
{
  for (guint id = 0; id < THR_DAT_N_IDS; id++)
    if (self->sections[id] != NULL)
      g_string_free (self->sections[id], TRUE);

  g_clear_pointer (&self->spool, thr_spool_free);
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
  fits = section->len <= older_size || thr_spool_reserve (self->spool, section->len - older_size, error);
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
  if (!thr_spool_reserve (self->spool, room, error))
    return NULL;

  cpu = g_new0 (ThrDatWriterCpu, 1);
  cpu->pages = g_string_new (NULL);
  thr_spool_run_init (&cpu->chunks);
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

      if (target == NULL || !thr_spool_store (self->spool, &target->chunks, error))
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

  thr_spool_release (self->spool);
  return thr_dat_write_container (self, cancellable, error);
}
