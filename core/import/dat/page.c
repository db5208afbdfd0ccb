/* Walks the events of one page of the kernel's ring buffer. The bytes are untrusted.
 * It is all inline, because loading spends much of its time here. */

#include "core/import/dat/page.h"

#include "core/base/error.h"
#include "core/import/dat/block.h"
#include "core/import/dat/layout.h"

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
