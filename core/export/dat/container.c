/* Lays out a version 7 trace.dat: the header, the metadata, each buffer's CPUs, the
 * options that point to them all, and the descriptions of the sections.
 *
 * The file is first planned in memory, but for the CPUs' chunks, so nothing needs a seek. */

#include "core/export/dat/bytes.h"
#include "core/export/dat/writer-private.h"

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
  guint64 size = thr_spool_run_get_size (&cpu->chunks);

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

gboolean
thr_dat_write_container (ThrDatWriter *self, GCancellable *cancellable, GError **error)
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
          || !thr_spool_copy (self->spool, next->chunks, stream, cancellable, error))
        return FALSE;
      done = next->position;
    }
  return g_output_stream_write_all (stream, bytes->str + done, bytes->len - done, NULL, cancellable, error);
}
