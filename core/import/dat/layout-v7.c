/* Reads the layout of version 7. Its options point to its sections, but the sections
 * also follow each other, so either way makes up for damage to the other. */

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/import/dat/layout.h"

#include <glib/gi18n.h>

#define SECTION_HEADER_SIZE 16
#define SECTION_IS_COMPRESSED 1
#define CPU_ROW_SIZE 20
#define MAX_SECTIONS (1u << 16)

/* Failing to decompress a section takes time too, so only a few such are tried. */
#define UNREADABLE_OPTIONS_COST (THR_DAT_MAX_OPTIONS_SIZE / 16)

typedef struct
{
  ThrDatLayout *layout;
  GCancellable *cancellable;
  ThrDatOptionTally tally;
  GHashTable *visited; /* the offsets of sections of options and events that were read */
  GPtrArray *tables;   /* GBytes: the values of BUFFER options */
  GArray *walked;      /* ThrDatSection, as they follow each other */
  GError *cut;         /* set if the file ends before its sections do */
  GError *damage;      /* the first fault in the options */
} Parser;

static void
parser_clear (Parser *self)
{
  g_hash_table_unref (self->visited);
  g_ptr_array_unref (self->tables);
  g_array_unref (self->walked);
  g_clear_error (&self->cut);
  g_clear_error (&self->damage);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Parser, parser_clear)

/* FALSE if it was visited before. */
static gboolean
visit (Parser *self, const ThrDatSection *section)
{
  return g_hash_table_add (self->visited, g_memdup2 (&section->offset, sizeof section->offset));
}

static void
note_damage (Parser *self, const ThrDatSection *options)
{
  ThrDatScanner place = thr_dat_layout_make_scanner (self->layout, options->offset,
                                                     thr_dat_describe_section (THR_DAT_ID_OPTIONS));

  if (self->damage == NULL)
    thr_dat_scanner_report_damage (&place, &self->damage);
}

static gboolean
is_metadata (guint id)
{
  return (id >= THR_DAT_ID_HEADERS && id <= THR_DAT_ID_COMMAND_LINES) || id == THR_DAT_ID_BTF
         || id == THR_DAT_ID_MODULES;
}

/* FALSE unless the header of a section is at @offset. */
static gboolean
read_section_header (Parser *self, guint64 offset, ThrDatSection *section, gboolean *is_described)
{
  ThrDatScanner scanner = thr_dat_layout_make_scanner (self->layout, offset, "");
  gboolean big_endian = self->layout->big_endian;
  guint8 header[SECTION_HEADER_SIZE];
  guint id;

  if (!thr_dat_scanner_read (&scanner, header, sizeof header, NULL))
    return FALSE;

  id = thr_load_u16 (header, big_endian);
  if (id >= THR_DAT_N_IDS)
    return FALSE;

  *section = (ThrDatSection){
    .id = id,
    .offset = scanner.position,
    .size = thr_load_u64 (header + 8, big_endian),
    .is_compressed = (thr_load_u16 (header + 2, big_endian) & SECTION_IS_COMPRESSED)
                     && self->layout->compression != THR_PACKING_NONE,
  };
  if (is_described != NULL)
    *is_described |= thr_load_u32 (header + 4, big_endian) != 0;
  return id != THR_DAT_ID_OPTIONS || section->size > 0;
}

static gboolean
follow (Parser *self, guint64 offset, ThrDatId id, ThrDatSection *section)
{
  ThrDatSection found;

  if (!read_section_header (self, offset, &found, NULL) || found.id != id)
    return FALSE;

  *section = found;
  return TRUE;
}

/* Lists the sections from @offset on, as far as they can be followed. */
static void
walk_sections (Parser *self, guint64 offset)
{
  guint64 file_size = thr_input_get_size (self->layout->input);
  ThrDatScanner scanner = thr_dat_layout_make_scanner (self->layout, offset, NULL);
  gboolean needs_strings = FALSE;
  gboolean has_strings = FALSE;
  ThrDatSection section;

  while (self->walked->len < MAX_SECTIONS
         && read_section_header (self, scanner.position, &section, &needs_strings))
    {
      g_array_append_val (self->walked, section);
      has_strings |= section.id == THR_DAT_ID_STRINGS;
      scanner =
          thr_dat_layout_make_scanner (self->layout, section.offset, thr_dat_describe_section (section.id));
      if (!thr_dat_scanner_skip (&scanner, section.size, &self->cut))
        return;
    }

  /* The descriptions come last, so they tell a whole file from one cut between sections. */
  scanner.what = _ ("section of the file");
  if (scanner.position < file_size || (needs_strings && !has_strings))
    thr_dat_scanner_skip (&scanner, SECTION_HEADER_SIZE, &self->cut);
}

/* An option that points to a section holds only its offset, and has its id. */
static gboolean
take_section (Parser *self, guint id, ThrReader value)
{
  guint64 offset;

  return id < THR_DAT_N_IDS && thr_reader_unsigned (&value, 8, &offset)
         && follow (self, offset, id, &self->layout->sections[id]);
}

static void
take_option (Parser *self, guint id, ThrReader value)
{
  if (id == THR_DAT_ID_BUFFER)
    g_ptr_array_add (self->tables, g_bytes_new (value.data, value.size));
  else if (id == THR_DAT_ID_TEXT_BUFFER)
    self->layout->has_text = TRUE;
  else if (is_metadata (id))
    take_section (self, id, value);
  else if (id < THR_DAT_FIRST_UNKNOWN_ID || value.size != 8 || !take_section (self, id, value))
    g_array_append_vals (self->layout->options, &(ThrDatOption){ id, g_bytes_new (value.data, value.size) },
                         1);
}

/* Sets @next to the offset of the next section of options, or 0. Only a limit is an error. */
static gboolean
read_options (Parser *self, const ThrDatSection *section, guint64 *next, GError **error)
{
  g_autoptr (GBytes) contents = thr_dat_layout_read_section (self->layout, section, NULL);
  ThrReader reader = { 0 }, value;
  guint64 cost, id, size;

  *next = 0;
  if (contents != NULL)
    reader = thr_dat_layout_make_reader (self->layout, contents);

  cost = contents != NULL ? MAX (reader.size, section->size) : UNREADABLE_OPTIONS_COST;
  if (!thr_dat_option_tally_add (&self->tally, section->offset, cost, error))
    return FALSE;

  while (thr_reader_unsigned (&reader, 2, &id) && thr_reader_unsigned (&reader, 4, &size)
         && thr_reader_take (&reader, size, &value))
    {
      if (id == THR_DAT_ID_OPTIONS && thr_reader_unsigned (&value, 8, next))
        return TRUE;
      if (id == THR_DAT_ID_OPTIONS)
        break;
      if (!thr_dat_option_tally_add (&self->tally, section->offset, 0, error))
        return FALSE;
      take_option (self, id, value);
    }

  note_damage (self, section);
  return TRUE;
}

static gboolean
follow_options (Parser *self, guint64 offset, GError **error)
{
  do
    {
      ThrDatSection section = { .offset = offset };

      if (!follow (self, offset, THR_DAT_ID_OPTIONS, &section) || !visit (self, &section))
        {
          note_damage (self, &section);
          return TRUE;
        }
      if (!read_options (self, &section, &offset, error))
        return FALSE;
    }
  while (offset != 0);

  return TRUE;
}

/* Takes up the options and metadata that nothing pointed to. */
static gboolean
adopt_walked_sections (Parser *self, GError **error)
{
  for (guint i = 0; i < self->walked->len; i++)
    {
      const ThrDatSection *section = &g_array_index (self->walked, ThrDatSection, i);
      guint64 next;

      if (is_metadata (section->id) && self->layout->sections[section->id].offset == 0)
        self->layout->sections[section->id] = *section;
      else if (section->id == THR_DAT_ID_TEXT_BUFFER)
        self->layout->has_text = TRUE;
      else if (section->id == THR_DAT_ID_OPTIONS && visit (self, section)
               && !read_options (self, section, &next, error))
        return FALSE;
    }
  return TRUE;
}

/* A table that makes no sense is passed over, and its section is left to be salvaged. */
static gboolean
read_table (Parser *self, GBytes *table, GError **error)
{
  ThrReader reader = thr_dat_layout_make_reader (self->layout, table);
  guint64 offset, page_size, n_cpus, number;
  const char *name, *clock;
  ThrDatSection section;
  ThrDatBuffer *buffer;
  ThrDatCpu cpu = { 0 };

  if (!thr_reader_unsigned (&reader, 8, &offset) || !thr_reader_string (&reader, &name)
      || !thr_reader_string (&reader, &clock) || !thr_reader_unsigned (&reader, 4, &page_size)
      || !thr_reader_unsigned (&reader, 4, &n_cpus) || !thr_dat_page_size_is_valid (page_size)
      || n_cpus != thr_reader_remaining (&reader) / CPU_ROW_SIZE)
    {
      thr_dat_layout_warn (self->layout, _ ("A buffer’s table of CPUs is damaged"));
      return TRUE;
    }

  buffer = thr_dat_layout_add_buffer (self->layout, name, error);
  if (buffer == NULL)
    return FALSE;

  buffer->clock = clock[0] != '\0' ? g_strdup (clock) : NULL;
  buffer->page_format.size = page_size;
  buffer->is_compressed = follow (self, offset, THR_DAT_ID_BUFFER, &section)
                              ? section.is_compressed
                              : self->layout->compression != THR_PACKING_NONE;

  while (thr_reader_unsigned (&reader, 4, &number) && thr_reader_unsigned (&reader, 8, &cpu.offset)
         && thr_reader_unsigned (&reader, 8, &cpu.size))
    {
      cpu.number = number;
      if (!thr_dat_layout_add_cpu (self->layout, buffer, &cpu, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
is_in_a_table (const ThrDatLayout *layout, const ThrDatSection *data)
{
  for (guint i = 0; i < layout->buffers->len; i++)
    {
      const ThrDatBuffer *buffer = g_ptr_array_index (layout->buffers, i);

      for (guint j = 0; j < buffer->cpus->len; j++)
        if (g_array_index (buffer->cpus, ThrDatCpu, j).offset - data->offset < data->size)
          return TRUE;
    }
  return FALSE;
}

static gboolean
read_buffers (Parser *self, GError **error)
{
  guint n_sections = 0;

  for (guint i = 0; i < self->tables->len; i++)
    if (!read_table (self, g_ptr_array_index (self->tables, i), error))
      return FALSE;

  for (guint i = 0; i < self->walked->len && n_sections <= THR_DAT_MAX_BUFFERS; i++)
    {
      ThrDatSection data = g_array_index (self->walked, ThrDatSection, i);

      if (data.id != THR_DAT_ID_BUFFER)
        continue;

      /* A recorder that was killed had not yet gone back to fill in the size. */
      if (data.size == 0 && i == self->walked->len - 1)
        data.size = G_MAXUINT64;

      n_sections++;
      if (!is_in_a_table (self->layout, &data)
          && !thr_dat_layout_salvage (self->layout, &data, self->cancellable, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
read_compression (ThrDatLayout *self, ThrDatScanner *scanner, GError **error)
{
  static const char *const names[] = {
    [THR_PACKING_NONE] = "none",
    [THR_PACKING_ZSTD] = "zstd",
    [THR_PACKING_ZLIB] = "zlib",
  };
  char name[THR_DAT_MAX_NAME_SIZE], version[THR_DAT_MAX_NAME_SIZE];
  guint64 offset = scanner->position;

  if (!thr_dat_scanner_read_name (scanner, name, error)
      || !thr_dat_scanner_read_name (scanner, version, error))
    return FALSE;

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    if (g_str_equal (name, names[i]))
      {
        self->compression = i;
        return TRUE;
      }

  return thr_fail (error, THR_ERROR_UNSUPPORTED,
                   _ ("The compression named at byte %llu is “%.16s”, but only zstd and zlib can be read"),
                   (unsigned long long) offset, name);
}

/* A fault with no buffer left is an error. Otherwise it is the first warning. */
static gboolean
report_faults (Parser *self, GError **error)
{
  GError **fault = self->cut != NULL ? &self->cut : &self->damage;

  if (*fault == NULL && self->layout->buffers->len == 0 && !self->layout->has_text)
    thr_dat_layout_warn (self->layout, _ ("The file names no buffer of events"));
  if (*fault == NULL)
    return TRUE;

  if (self->layout->buffers->len == 0)
    {
      g_propagate_error (error, g_steal_pointer (fault));
      return FALSE;
    }

  g_ptr_array_insert (self->layout->warnings, 0,
                      g_strdup_printf ("%s. %s", (*fault)->message,
                                       self->cut != NULL
                                           ? _ ("Whatever came after that is missing")
                                           : _ ("Instances or corrections to times may be missing")));
  return TRUE;
}

gboolean
thr_dat_layout_read_v7 (ThrDatLayout *self, guint64 offset, GCancellable *cancellable, GError **error)
{
  ThrDatScanner scanner = thr_dat_layout_make_scanner (self, offset, _ ("file header"));
  guint64 first_options;
  g_auto (Parser) parser = {
    .layout = self,
    .cancellable = cancellable,
    .visited = g_hash_table_new_full (thr_int64_hash, g_int64_equal, g_free, NULL),
    .tables = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref),
    .walked = g_array_new (FALSE, FALSE, sizeof (ThrDatSection)),
  };

  if (!read_compression (self, &scanner, error)
      || !thr_dat_scanner_read_number (&scanner, 8, &first_options, error))
    return FALSE;

  walk_sections (&parser, scanner.position);
  return follow_options (&parser, first_options, error) && adopt_walked_sections (&parser, error)
         && thr_dat_layout_read_page_format (self, error) && read_buffers (&parser, error)
         && report_faults (&parser, error);
}
