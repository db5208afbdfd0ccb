/* Finds the CPUs in version 7 data whose table is lost, as it is when a file is cut. */

#include "core/import/dat/block.h"
#include "core/import/dat/layout-private.h"
#include "core/model/ids.h"

#include <glib/gi18n.h>

/* An interrupt can stamp a page a little before the last event of the page before. */
#define TIME_SLACK 100000

typedef struct
{
  ThrDatLayout *layout;
  GCancellable *cancellable;
  GArray *cpus; /* ThrDatCpu */
  guint64 end;
} Search;

static guint64
align_to_page (const Search *self, guint64 offset)
{
  guint64 page_size = self->layout->page_format.size;

  return (offset + page_size - 1) / page_size * page_size;
}

static gboolean
goes_on (const Search *self)
{
  return self->cpus->len < THR_MAX_CPUS && !g_cancellable_is_cancelled (self->cancellable);
}

static ThrDatCpu *
begin_cpu (Search *self, guint64 offset)
{
  ThrDatCpu cpu = { .number = self->cpus->len, .offset = offset };

  g_array_append_val (self->cpus, cpu);
  return &g_array_index (self->cpus, ThrDatCpu, cpu.number);
}

/* Each CPU starts on a page boundary, with its count of chunks. */
static void
find_compressed_cpus (Search *self, guint64 offset)
{
  ThrDatScanner scanner = { self->layout, offset, "" };
  guint64 n_chunks;

  while (goes_on (self) && scanner.position < self->end
         && thr_dat_scanner_read_number (&scanner, 4, &n_chunks, NULL))
    {
      ThrDatCpu *cpu = begin_cpu (self, scanner.position - THR_DAT_CHUNK_COUNT_SIZE);
      ThrDatChunk chunk;
      guint64 n_found = 0;

      /* The count stays 0 until the recorder has written all of them. */
      while ((n_found < n_chunks || n_chunks == 0) && !g_cancellable_is_cancelled (self->cancellable)
             && thr_dat_chunk_read_header (&chunk, self->layout, scanner.position) && chunk.end <= self->end)
        {
          scanner.position = chunk.end;
          n_found++;
        }

      cpu->size = scanner.position - cpu->offset;
      cpu->is_cut = n_found != n_chunks;
      if (cpu->is_cut)
        return;
      scanner.position = align_to_page (self, scanner.position);
    }
}

/* Nothing marks where a CPU starts, but time steps back there. */
static void
find_plain_cpus (Search *self, guint64 offset)
{
  const ThrDatPageFormat *format = &self->layout->page_format;
  g_auto (ThrDatBlock) block = { 0 };
  guint64 first_time = 0, last_time = 0;
  ThrDatCpu *cpu = NULL;

  for (; goes_on (self) && offset + format->size <= self->end; offset += format->size)
    {
      ThrDatEvent event;
      ThrDatPage page;

      thr_dat_block_read (&block, self->layout, offset, format->size);
      if (block.size < format->size)
        return;

      page = thr_dat_page_open (format, block.data);
      if (cpu == NULL || (!page.is_damaged && (page.time < first_time || page.time + TIME_SLACK < last_time)))
        cpu = begin_cpu (self, offset);
      cpu->size += format->size;

      if (!page.is_damaged)
        first_time = last_time = page.time;
      while (thr_dat_page_next (&page, &event))
        last_time = page.time;
    }
}

/* The top level is written first, and then the instances in the order of their statistics. */
static char *
guess_name (const ThrDatLayout *layout)
{
  if (thr_dat_layout_find_buffer (layout, THR_TEXT ("")) == NULL)
    return g_strdup ("");

  for (guint i = 0, n_tried = 0; i < layout->options->len && n_tried < THR_DAT_MAX_BUFFERS; i++)
    {
      const ThrDatOption *option = &g_array_index (layout->options, ThrDatOption, i);
      ThrText name;

      if (option->id != THR_DAT_ID_CPU_STATISTICS
          || !thr_dat_parse_statistics_heading (thr_dat_option_get_text (option), &name))
        continue;

      n_tried++;
      if (thr_dat_layout_find_buffer (layout, name) == NULL)
        return g_strndup (name.data, name.length);
    }
  return g_strdup_printf ("instance%u", layout->buffers->len);
}

static gboolean
add_buffer (Search *self, const ThrDatSection *data, GError **error)
{
  const ThrDatOption *clock = thr_dat_layout_find_option (self->layout, THR_DAT_ID_CLOCK);
  g_autofree char *name = guess_name (self->layout);
  ThrDatBuffer *buffer = thr_dat_layout_add_buffer (self->layout, name, error);
  const ThrDatCpu *last = &g_array_index (self->cpus, ThrDatCpu, self->cpus->len - 1);

  if (buffer == NULL)
    return FALSE;

  buffer->is_compressed = data->is_compressed;
  buffer->clock = clock != NULL ? thr_dat_parse_clock (thr_dat_option_get_text (clock)) : NULL;
  for (guint i = 0; i < self->cpus->len; i++)
    if (!thr_dat_layout_add_cpu (self->layout, buffer, &g_array_index (self->cpus, ThrDatCpu, i), error))
      return FALSE;

  thr_dat_layout_warn (
      self->layout,
      _ ("The table of CPUs for the events at byte %llu is lost. CPU numbers are inferred, and are too low after any CPU that logged nothing"),
      (unsigned long long) data->offset);
  if (last->is_cut)
    {
      g_autofree char *cpu = thr_dat_buffer_describe_cpu (buffer, last);

      thr_dat_layout_warn (self->layout,
                           /* Translators: %s is "CPU 3" or "CPU 3 of instance “irqs”". */
                           _ ("The later events of %s are missing, as are any CPUs after it"), cpu);
    }
  return TRUE;
}

gboolean
thr_dat_layout_salvage (ThrDatLayout *self,
                        const ThrDatSection *data,
                        GCancellable *cancellable,
                        GError **error)
{
  g_autoptr (GArray) cpus = g_array_new (FALSE, FALSE, sizeof (ThrDatCpu));
  guint64 room = thr_input_get_size (self->input) - data->offset;
  Search search = { self, cancellable, cpus, data->offset + MIN (data->size, room) };

  if (data->is_compressed)
    find_compressed_cpus (&search, align_to_page (&search, data->offset));
  else
    find_plain_cpus (&search, align_to_page (&search, data->offset));

  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;
  if (cpus->len == 0)
    return TRUE;

  /* The CPUs that came after the cut have no stream, and so no gap. */
  if (data->size > room)
    self->narrowing |= THR_NARROWED_BY_CPU;
  if (!data->is_compressed && data->size > room)
    g_array_index (cpus, ThrDatCpu, cpus->len - 1).is_cut = TRUE;
  return add_buffer (&search, data, error);
}
