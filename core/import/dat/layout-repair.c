/* Checks what the tables of a trace.dat say against its pages, and makes up for what they lack. */

#include "core/base/error.h"
#include "core/base/order.h"
#include "core/import/dat/block.h"
#include "core/model/ids.h"

#include <glib/gi18n.h>

/* Learns the shape of ring-buffer pages from the kernel's header_page text. */

#define MIN_PAGE_SIZE 64
#define PAGE_TIME_SIZE 8
#define N_SAMPLED_PAGES 2

typedef struct
{
  guint64 offset;
  guint64 size;
} Field;

gboolean
thr_dat_page_size_is_valid (guint64 size)
{
  return size >= MIN_PAGE_SIZE && size <= THR_DAT_MAX_CHUNK_SIZE && (size & (size - 1)) == 0;
}

/* Reads a line such as "field: local_t commit; offset:8; size:8; signed:1;". Zeros if there is none. */
static Field
find_field (ThrText text, const char *name)
{
  g_autofree char *declaration = g_strdup_printf (" %s;", name);
  const char *start = memmem (text.data, text.length, declaration, strlen (declaration));
  Field field = { 0 };
  ThrText line;

  if (start == NULL)
    return field;

  text = thr_text_skip (text, start - text.data);
  line = thr_text_split (&text, '\n');
  while (line.length > 0)
    {
      ThrText value = thr_text_split (&line, ';');
      ThrText key = thr_text_trim (thr_text_split (&value, ':'));

      if (thr_text_equal (key, THR_TEXT ("offset")))
        thr_text_to_unsigned (value, &field.offset);
      else if (thr_text_equal (key, THR_TEXT ("size")))
        thr_text_to_unsigned (value, &field.size);
    }
  return field;
}

static ThrText
find_header_page (const ThrDatLayout *self, GBytes *section)
{
  ThrReader reader, text;
  const char *name;
  guint64 size;

  if (section == NULL)
    return THR_TEXT ("");

  reader = thr_dat_layout_make_reader (self, section);
  if (thr_reader_string (&reader, &name) && thr_reader_unsigned (&reader, 8, &size)
      && thr_reader_take (&reader, size, &text))
    return (ThrText){ (const char *) text.data, text.size };
  return THR_TEXT ("");
}

/* The header and the kernel's text both give a size, so one can stand in for the other. */
static gboolean
settle_page_size (ThrDatLayout *self, GError **error)
{
  guint32 stated = self->page_format.size;

  if (thr_dat_page_size_is_valid (stated))
    return TRUE;
  if (self->kernel_page_size == 0)
    return thr_fail (error, THR_ERROR_DAMAGED,
                     _ ("The page size at byte 14 is %u, which is not a power of two from %u to %u"), stated,
                     MIN_PAGE_SIZE, THR_DAT_MAX_CHUNK_SIZE);

  thr_dat_layout_warn (self, _ ("The page size at byte 14 is damaged, so the kernel’s own, %u, is used"),
                       self->kernel_page_size);
  self->page_format.size = self->kernel_page_size;
  return TRUE;
}

gboolean
thr_dat_layout_read_page_format (ThrDatLayout *self, GError **error)
{
  const ThrDatSection *section = &self->sections[THR_DAT_ID_HEADERS];
  g_autoptr (GBytes) contents = thr_dat_layout_read_section (self, section, NULL);
  ThrText text = find_header_page (self, contents);
  Field commit = find_field (text, "commit");
  Field data = find_field (text, "data");

  if (commit.size != 4 && commit.size != 8)
    {
      commit.size = self->user_long_size;
      thr_dat_layout_warn (
          self, _ ("The description of pages is missing or damaged, so a %u-bit kernel is assumed"),
          self->user_long_size * 8);
    }

  /* A 32-bit kernel may align the data to 8 bytes. */
  self->page_format.long_size = commit.size;
  self->page_format.data_offset = data.offset == 16 ? 16 : PAGE_TIME_SIZE + commit.size;
  if (thr_dat_page_size_is_valid (data.offset + data.size))
    self->kernel_page_size = data.offset + data.size;
  return settle_page_size (self, error);
}

/* Whether the first pages of @buffer are sound if taken to have @size bytes. */
static gboolean
has_pages_of_size (const ThrDatLayout *self, const ThrDatBuffer *buffer, guint32 size)
{
  const ThrDatCpu *cpu = &g_array_index (buffer->cpus, ThrDatCpu, 0);
  ThrDatPageFormat format = buffer->page_format;
  g_auto (ThrDatBlock) block = { 0 };

  format.size = size;
  thr_dat_block_read (&block, self, cpu->offset, MIN (cpu->size, N_SAMPLED_PAGES * size));
  for (gsize start = 0; start + size <= block.size; start += size)
    {
      ThrDatPage page = thr_dat_page_open (&format, block.data + start);
      ThrDatEvent event;

      while (thr_dat_page_next (&page, &event))
        continue;
      if (page.is_damaged)
        return FALSE;
    }
  return block.size >= size;
}

/* An instance may rightly differ. But small pages pass for large ones, hiding events
 * without a sign, so the smaller size wins if both fit. */
void
thr_dat_layout_check_page_sizes (ThrDatLayout *self)
{
  for (guint i = 0; i < self->buffers->len && self->kernel_page_size != 0; i++)
    {
      ThrDatBuffer *buffer = g_ptr_array_index (self->buffers, i);
      guint32 stated = buffer->page_format.size;

      if (stated == self->kernel_page_size || buffer->is_compressed || buffer->cpus->len == 0)
        continue;

      if (has_pages_of_size (self, buffer, self->kernel_page_size)
          && (stated > self->kernel_page_size || !has_pages_of_size (self, buffer, stated)))
        {
          thr_dat_layout_warn (self,
                               _ ("The page size is given as %u, but the pages have the kernel’s own, %u"),
                               stated, self->kernel_page_size);
          buffer->page_format.size = self->kernel_page_size;
        }
    }
}

/* Checks what a file's tables say about where each CPU's pages are. */

/* Recorders align each CPU's data to a page of memory, which is at least this. */
#define MIN_ALIGNMENT 4096

typedef struct
{
  const ThrDatBuffer *buffer;
  ThrDatCpu *cpu;
} Place;

static int
compare_places (gconstpointer a, gconstpointer b)
{
  return THR_COMPARE (((const Place *) a)->cpu->offset, ((const Place *) b)->cpu->offset);
}

static GArray *
list_in_file_order (const ThrDatLayout *self)
{
  GArray *places = g_array_new (FALSE, FALSE, sizeof (Place));

  for (guint i = 0; i < self->buffers->len; i++)
    {
      const ThrDatBuffer *buffer = g_ptr_array_index (self->buffers, i);

      for (guint j = 0; j < buffer->cpus->len; j++)
        g_array_append_vals (places, &(Place){ buffer, &g_array_index (buffer->cpus, ThrDatCpu, j) }, 1);
    }

  g_array_sort (places, compare_places);
  return places;
}

static void
shorten (ThrDatCpu *cpu, guint64 size)
{
  cpu->size = size;
  cpu->is_cut = TRUE;
}

/* Pages that were read twice would show events twice, and let a small file take any time. */
static void
part_overlaps (ThrDatLayout *self, GArray *places)
{
  const Place *earlier = NULL;

  for (guint i = 0; i < places->len; i++)
    {
      const Place *place = &g_array_index (places, Place, i);
      guint64 distance = earlier != NULL ? place->cpu->offset - earlier->cpu->offset : 0;

      if (earlier != NULL && distance < earlier->cpu->size)
        {
          g_autofree char *first = thr_dat_buffer_describe_cpu (earlier->buffer, earlier->cpu);
          g_autofree char *second = thr_dat_buffer_describe_cpu (place->buffer, place->cpu);

          thr_dat_layout_warn (
              self,

              /* Translators: %s is "CPU 3" or "CPU 3 of instance “irqs”". */
              _ ("The table of CPUs puts both %s and %s at byte %llu, so events may be missing or on the wrong CPU"),
              first, second, (unsigned long long) place->cpu->offset);
          if (distance == 0 || distance % MIN (MIN_ALIGNMENT, place->buffer->page_format.size) != 0)
            {
              shorten (place->cpu, 0);
              continue;
            }
          earlier->cpu->size = distance;
        }
      earlier = place;
    }
}

static void
stop_at_end_of_file (ThrDatLayout *self, GArray *places)
{
  guint64 file_size = thr_input_get_size (self->input);
  guint n_absent = 0;
  g_autofree char *first_absent = NULL;

  for (guint i = 0; i < places->len; i++)
    {
      const Place *place = &g_array_index (places, Place, i);
      ThrDatCpu *cpu = place->cpu;
      guint64 room = file_size - MIN (cpu->offset, file_size);
      g_autofree char *name = NULL;

      if (cpu->size <= room)
        continue;

      name = thr_dat_buffer_describe_cpu (place->buffer, cpu);
      if (room > 0)
        thr_dat_layout_warn (
            self,
            /* Translators: %s is "CPU 3" or "CPU 3 of instance “irqs”". */
            ngettext ("The file ends at byte %llu, so the last %llu byte of the events of %s is missing",
                      "The file ends at byte %llu, so the last %llu bytes of the events of %s are missing",
                      cpu->size - room),
            (unsigned long long) file_size, (unsigned long long) (cpu->size - room), name);
      else if (n_absent++ == 0)
        first_absent = g_steal_pointer (&name);

      cpu->offset = MIN (cpu->offset, file_size);
      shorten (cpu, room);
    }

  if (n_absent == 1)
    thr_dat_layout_warn (self,
                         /* Translators: %s is "CPU 3" or "CPU 3 of instance “irqs”". */
                         _ ("The file ends at byte %llu, so all events of %s are missing"),
                         (unsigned long long) file_size, first_absent);
  else if (n_absent > 1)
    thr_dat_layout_warn (
        self,

        /* Translators: %s is "CPU 3" or "CPU 3 of instance “irqs”". */
        ngettext ("The file ends at byte %llu, so all events of %s and %u more CPU are missing",
                  "The file ends at byte %llu, so all events of %s and %u more CPUs are missing",
                  n_absent - 1),
        (unsigned long long) file_size, first_absent, n_absent - 1);
}

void
thr_dat_layout_check_cpus (ThrDatLayout *self)
{
  g_autoptr (GArray) places = list_in_file_order (self);

  part_overlaps (self, places);
  stop_at_end_of_file (self, places);
}

/* Finds the CPUs in version 7 data whose table is lost, as it is when a file is cut. */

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
salvage_begin_cpu (Search *self, guint64 offset)
{
  ThrDatCpu cpu = { .number = self->cpus->len, .offset = offset };

  g_array_append_val (self->cpus, cpu);
  return &g_array_index (self->cpus, ThrDatCpu, cpu.number);
}

/* Each CPU starts on a page boundary, with its count of chunks. */
static void
find_compressed_cpus (Search *self, guint64 offset)
{
  ThrDatScanner scanner = thr_dat_layout_make_scanner (self->layout, offset, "");
  guint64 n_chunks;

  while (goes_on (self) && scanner.position < self->end
         && thr_dat_scanner_read_number (&scanner, 4, &n_chunks, NULL))
    {
      ThrDatCpu *cpu = salvage_begin_cpu (self, scanner.position - THR_DAT_CHUNK_COUNT_SIZE);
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
        cpu = salvage_begin_cpu (self, offset);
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
