/* Reads the layout of version 6, where each part follows the one before. */

#include "core/base/error.h"
#include "core/import/dat/layout.h"
#include "core/model/ids.h"

#include <glib/gi18n.h>

/* One of these follows the count of CPUs. They are all of one length. */
#define OPTIONS_MARK "options  "
#define PAGES_MARK "flyrecord"
#define TEXT_MARK "latency  "
#define MARK_SIZE sizeof (PAGES_MARK)
#define CPU_COUNT_SIZE 4

#define SEARCH_BLOCK_SIZE (256u << 10)
#define SEARCH_LIMIT THR_DAT_MAX_SECTION_SIZE

typedef struct
{
  ThrDatLayout *layout;
  ThrDatScanner scanner;
  GCancellable *cancellable;
  guint64 n_formats;
  guint64 n_cpus;
  GPtrArray *instances; /* GBytes: the values of BUFFER options */
} Parser;

static gboolean
skip_sized (Parser *self, gsize width, GError **error)
{
  guint64 size;

  return thr_dat_scanner_read_number (&self->scanner, width, &size, error)
         && thr_dat_scanner_skip (&self->scanner, size, error);
}

static gboolean
skip_short_text (Parser *self, GError **error)
{
  return skip_sized (self, 4, error);
}

static gboolean
skip_long_text (Parser *self, GError **error)
{
  return skip_sized (self, 8, error);
}

static gboolean
skip_headers (Parser *self, GError **error)
{
  return thr_dat_scanner_expect (&self->scanner, "header_page", error) && skip_long_text (self, error)
         && thr_dat_scanner_expect (&self->scanner, "header_event", error) && skip_long_text (self, error);
}

/* Skips a count, and that many of something. */
static gboolean
skip_list (Parser *self, gboolean (*skip_item) (Parser *, GError **), GError **error)
{
  ThrDatScanner start = self->scanner;
  guint64 count;

  if (!thr_dat_scanner_read_number (&self->scanner, 4, &count, error))
    return FALSE;

  self->n_formats += count;
  if (self->n_formats > THR_DAT_MAX_FORMATS)
    {
      thr_dat_scanner_report_damage (&start, error);
      return FALSE;
    }

  for (guint64 i = 0; i < count; i++)
    if (!skip_item (self, error))
      return FALSE;
  return TRUE;
}

static gboolean
skip_formats (Parser *self, GError **error)
{
  return skip_list (self, skip_long_text, error);
}

static gboolean
skip_system (Parser *self, GError **error)
{
  char name[THR_DAT_MAX_NAME_SIZE];

  return thr_dat_scanner_read_name (&self->scanner, name, error) && skip_formats (self, error);
}

static gboolean
skip_systems (Parser *self, GError **error)
{
  return skip_list (self, skip_system, error);
}

static gboolean
is_at_mark (ThrDatScanner scanner)
{
  return thr_dat_scanner_accept (&scanner, OPTIONS_MARK) || thr_dat_scanner_accept (&scanner, TEXT_MARK)
         || thr_dat_scanner_accept (&scanner, PAGES_MARK);
}

/* Notes where each section is, and stops at the count of CPUs. */
static gboolean
find_sections (Parser *self, GError **error)
{
  static gboolean (*const skip[]) (Parser *, GError **) = {
    [THR_DAT_ID_HEADERS] = skip_headers,           [THR_DAT_ID_FTRACE_FORMATS] = skip_formats,
    [THR_DAT_ID_EVENT_FORMATS] = skip_systems,     [THR_DAT_ID_SYMBOLS] = skip_short_text,
    [THR_DAT_ID_PRINTK_FORMATS] = skip_short_text, [THR_DAT_ID_COMMAND_LINES] = skip_long_text,
  };
  ThrDatScanner ahead;

  for (ThrDatId id = THR_DAT_ID_HEADERS; id <= THR_DAT_ID_COMMAND_LINES; id++)
    {
      guint64 start = self->scanner.position;
      gboolean is_whole;

      self->scanner.what = thr_dat_describe_section (id);
      is_whole = skip[id](self, error);
      self->layout->sections[id] = (ThrDatSection){ id, start, self->scanner.position - start };
      if (!is_whole)
        return FALSE;
    }

  self->scanner.what = _ ("table of CPUs");
  ahead = self->scanner;
  return thr_dat_scanner_skip (&ahead, CPU_COUNT_SIZE, error)
         && (is_at_mark (ahead) || thr_dat_scanner_expect (&ahead, PAGES_MARK, error));
}

/* After a damaged size, moves to the count of CPUs by searching for the mark that follows it. */
static gboolean
search_for_mark (Parser *self, guint64 start)
{
  g_autofree char *block = g_malloc (SEARCH_BLOCK_SIZE);
  gsize size = SEARCH_BLOCK_SIZE;

  for (guint64 offset = start;
       size == SEARCH_BLOCK_SIZE && offset < SEARCH_LIMIT && !g_cancellable_is_cancelled (self->cancellable);
       offset += size - MARK_SIZE)
    {
      const char *mark;

      size = thr_input_read (self->layout->input, offset, block, SEARCH_BLOCK_SIZE);
      mark = memmem (block, size, OPTIONS_MARK, MARK_SIZE);
      if (mark == NULL)
        mark = memmem (block, size, PAGES_MARK, MARK_SIZE);
      if (mark != NULL)
        {
          self->scanner.position = offset + (mark - block) - CPU_COUNT_SIZE;
          return TRUE;
        }
    }
  return FALSE;
}

static gboolean
read_sections (Parser *self, GError **error)
{
  g_autoptr (GError) damage = NULL;
  guint64 start = self->scanner.position;

  if (find_sections (self, &damage))
    return TRUE;
  if (search_for_mark (self, start))
    return thr_dat_layout_forgive (self->layout, damage,
                                   _ ("The formats, symbols and task names after it are missing"), error);

  g_propagate_error (error, g_steal_pointer (&damage));
  return FALSE;
}

static gboolean
read_options (Parser *self, GError **error)
{
  ThrDatOptionTally tally = { 0 };
  guint64 id, size;

  self->scanner.what = thr_dat_describe_section (THR_DAT_ID_OPTIONS);
  while (thr_dat_scanner_read_number (&self->scanner, 2, &id, error))
    {
      g_autoptr (GBytes) value = NULL;

      if (id == THR_DAT_ID_OPTIONS)
        return TRUE;
      if (!thr_dat_scanner_read_number (&self->scanner, 4, &size, error))
        return FALSE;

      value = thr_dat_scanner_read_bytes (&self->scanner, size, error);
      if (value == NULL || !thr_dat_option_tally_add (&tally, self->scanner.position, size, error))
        return FALSE;

      if (id == THR_DAT_ID_BUFFER)
        g_ptr_array_add (self->instances, g_steal_pointer (&value));
      else
        g_array_append_vals (self->layout->options, &(ThrDatOption){ id, g_steal_pointer (&value) }, 1);
    }
  return FALSE;
}

/* With a CLOCK option, the text of trace_clock follows each table. */
static void
read_clock (Parser *self, ThrDatBuffer *buffer)
{
  g_autoptr (GError) damage = NULL;
  char text[THR_DAT_MAX_NAME_SIZE];
  guint64 size;

  if (thr_dat_layout_find_option (self->layout, THR_DAT_ID_CLOCK) == NULL)
    return;

  if (thr_dat_scanner_read_number (&self->scanner, 8, &size, &damage)
      && thr_dat_scanner_read (&self->scanner, text, MIN (size, sizeof text), &damage))
    buffer->clock = thr_dat_parse_clock ((ThrText){ text, MIN (size, sizeof text) });
  else
    thr_dat_layout_forgive (self->layout, damage, _ ("The clock is unknown"), NULL);
}

static gboolean
read_buffer (Parser *self, const char *name, GError **error)
{
  g_autoptr (GBytes) table = NULL;
  ThrDatBuffer *buffer;
  ThrReader reader;

  self->scanner.what = _ ("table of CPUs");
  if (!thr_dat_scanner_expect (&self->scanner, PAGES_MARK, error))
    return FALSE;

  table = thr_dat_scanner_read_bytes (&self->scanner, self->n_cpus * 16, error);
  buffer = table != NULL ? thr_dat_layout_add_buffer (self->layout, name, error) : NULL;
  if (buffer == NULL)
    return FALSE;

  reader = thr_dat_layout_make_reader (self->layout, table);
  for (ThrDatCpu cpu = { 0 };
       thr_reader_unsigned (&reader, 8, &cpu.offset) && thr_reader_unsigned (&reader, 8, &cpu.size);
       cpu.number++)
    if (!thr_dat_layout_add_cpu (self->layout, buffer, &cpu, error))
      return FALSE;

  read_clock (self, buffer);
  return TRUE;
}

static gboolean
read_instance (Parser *self, GBytes *option, GError **error)
{
  ThrReader reader = thr_dat_layout_make_reader (self->layout, option);
  g_autofree char *consequence = NULL;
  g_autoptr (GError) damage = NULL;
  const char *name;

  if (!thr_reader_unsigned (&reader, 8, &self->scanner.position) || !thr_reader_string (&reader, &name))
    {
      thr_dat_layout_warn (self->layout,
                           _ ("The option for an instance is damaged, so its events are missing"));
      return TRUE;
    }

  if (read_buffer (self, name, &damage))
    return TRUE;

  consequence = g_strdup_printf (_ ("The events of instance “%.255s” are missing"), name);
  return thr_dat_layout_forgive (self->layout, damage, consequence, error);
}

static gboolean
read_cpu_count (Parser *self, GError **error)
{
  guint64 offset = self->scanner.position;

  if (!thr_dat_scanner_read_number (&self->scanner, CPU_COUNT_SIZE, &self->n_cpus, error))
    return FALSE;
  if (self->n_cpus > THR_MAX_CPUS)
    return thr_fail (error, THR_ERROR_LIMIT,
                     _ ("The count of CPUs at byte %llu is %llu, but the limit is %u"),
                     (unsigned long long) offset, (unsigned long long) self->n_cpus, THR_MAX_CPUS);
  return TRUE;
}

gboolean
thr_dat_layout_read_v6 (ThrDatLayout *self, guint64 offset, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) instances = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  Parser parser = { self, thr_dat_layout_make_scanner (self, offset, NULL), cancellable,
                    .instances = instances };

  if (!read_sections (&parser, error) || !thr_dat_layout_read_page_format (self, error)
      || !read_cpu_count (&parser, error))
    return FALSE;
  if (thr_dat_scanner_accept (&parser.scanner, OPTIONS_MARK) && !read_options (&parser, error))
    return FALSE;

  self->has_text = thr_dat_scanner_accept (&parser.scanner, TEXT_MARK);
  if (!self->has_text && !read_buffer (&parser, "", error))
    return FALSE;

  for (guint i = 0; i < instances->len; i++)
    if (!read_instance (&parser, g_ptr_array_index (instances, i), error))
      return FALSE;
  return TRUE;
}
