/* The start of a trace.dat, and the layout's storage and look-ups. */

#include "core/import/dat/layout.h"

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/model/ids.h"

#include <glib/gi18n.h>

static void
clear_option (gpointer data)
{
  ThrDatOption *option = data;

  g_bytes_unref (option->value);
}

static void
free_buffer (gpointer data)
{
  ThrDatBuffer *buffer = data;

  g_free (buffer->name);
  g_free (buffer->clock);
  g_array_unref (buffer->cpus);
  g_free (buffer);
}

static ThrDatLayout *
layout_new (ThrInput *input)
{
  ThrDatLayout *self = g_new0 (ThrDatLayout, 1);

  self->input = thr_input_ref (input);
  self->options = g_array_new (FALSE, FALSE, sizeof (ThrDatOption));
  g_array_set_clear_func (self->options, clear_option);
  self->buffers = g_ptr_array_new_with_free_func (free_buffer);
  self->buffers_by_name = g_hash_table_new (thr_str_hash, g_str_equal);
  self->warnings = g_ptr_array_new_with_free_func (g_free);
  return self;
}

void
thr_dat_layout_free (ThrDatLayout *self)
{
  thr_input_unref (self->input);
  g_array_unref (self->options);
  g_hash_table_unref (self->buffers_by_name);
  g_ptr_array_unref (self->buffers);
  g_ptr_array_unref (self->warnings);
  g_free (self);
}

static gboolean
read_version (ThrDatLayout *self, ThrDatScanner *scanner, GError **error)
{
  char version[THR_DAT_MAX_NAME_SIZE];

  if (!thr_dat_scanner_read_name (scanner, version, error))
    return FALSE;

  if (!g_str_equal (version, "6") && !g_str_equal (version, "7"))
    return thr_fail (error, THR_ERROR_UNSUPPORTED,
                     _ ("The trace.dat version at byte %zu is “%.16s”, but only 6 and 7 can be read"),
                     strlen (THR_DAT_MAGIC), version);

  self->version = version[0] - '0';
  return TRUE;
}

static gboolean
read_machine (ThrDatLayout *self, ThrDatScanner *scanner, GError **error)
{
  ThrDatScanner start = *scanner;
  guint8 bytes[6];

  if (!thr_dat_scanner_read (scanner, bytes, sizeof bytes, error))
    return FALSE;

  if (bytes[0] > 1)
    {
      thr_dat_scanner_report_damage (&start, error);
      return FALSE;
    }

  self->big_endian = scanner->big_endian = bytes[0];
  self->user_long_size = bytes[1] == 4 ? 4 : 8;
  self->page_format.big_endian = self->big_endian;
  self->page_format.size = thr_load_u32 (bytes + 2, self->big_endian);
  return TRUE;
}

static gboolean layout_read_statistics (ThrDatLayout *self, GError **error);

ThrDatLayout *
thr_dat_layout_read (ThrInput *input, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrDatLayout) self = layout_new (input);
  ThrDatScanner scanner = thr_dat_layout_make_scanner (self, strlen (THR_DAT_MAGIC), _ ("file header"));

  if (thr_input_get_size (input) > THR_DAT_MAX_FILE_SIZE)
    {
      g_set_error (error, THR_ERROR, THR_ERROR_LIMIT, _ ("The file is larger than the limit of %u TiB"),
                   (guint) (THR_DAT_MAX_FILE_SIZE >> 40));
      return NULL;
    }

  if (!read_version (self, &scanner, error) || !read_machine (self, &scanner, error))
    return NULL;
  if (self->version == 6 ? !thr_dat_layout_read_v6 (self, scanner.position, cancellable, error)
                         : !thr_dat_layout_read_v7 (self, scanner.position, cancellable, error))
    return NULL;

  thr_dat_layout_check_cpus (self);
  thr_dat_layout_check_page_sizes (self);
  return layout_read_statistics (self, error) ? g_steal_pointer (&self) : NULL;
}

guint64
thr_dat_layout_get_growth_limit (const ThrDatLayout *self)
{
  return thr_growth_get_limit (thr_input_get_stored_size (self->input));
}

static GBytes *
unpack_section (const ThrDatLayout *self, const ThrDatScanner *start, GBytes *contents, GError **error)
{
  g_auto (ThrUnpacker) unpacker = { 0 };
  g_autofree guint8 *bytes = NULL;
  ThrReader reader = thr_dat_layout_make_reader (self, contents);
  ThrReader packed;
  guint64 packed_size, size;

  if (thr_reader_unsigned (&reader, 4, &packed_size) && thr_reader_unsigned (&reader, 4, &size)
      && thr_reader_take (&reader, packed_size, &packed))
    {
      if (size <= MIN (THR_DAT_MAX_SECTION_SIZE, thr_dat_layout_get_growth_limit (self)))
        bytes = g_try_malloc (MAX (size, 1));
      if (bytes == NULL)
        {
          thr_dat_scanner_report_excess (start, size, error);
          return NULL;
        }

      if (size == 0
          || thr_unpack_exactly (&unpacker, self->compression,
                                 (ThrText){ (const char *) packed.data, packed.size }, bytes, size))
        return g_bytes_new_take (g_steal_pointer (&bytes), size);
    }

  thr_dat_scanner_report_damage (start, error);
  return NULL;
}

GBytes *
thr_dat_layout_read_section (const ThrDatLayout *self, const ThrDatSection *section, GError **error)
{
  const ThrDatScanner start =
      thr_dat_layout_make_scanner (self, section->offset, thr_dat_describe_section (section->id));
  ThrDatScanner scanner = start;
  g_autoptr (GBytes) contents = thr_dat_scanner_read_bytes (&scanner, section->size, error);

  if (contents == NULL || !section->is_compressed)
    return g_steal_pointer (&contents);
  return unpack_section (self, &start, contents, error);
}

const char *
thr_dat_describe_section (ThrDatId id)
{
  static const char *const names[THR_DAT_N_IDS] = {
    /* Translators: these name parts of a trace.dat, in brackets after a message. */
    [THR_DAT_ID_OPTIONS] = N_ ("list of options"),
    [THR_DAT_ID_BUFFER] = N_ ("pages of events"),
    [THR_DAT_ID_HEADERS] = N_ ("description of pages"),
    [THR_DAT_ID_FTRACE_FORMATS] = N_ ("tracers’ event formats"),
    [THR_DAT_ID_EVENT_FORMATS] = N_ ("event formats"),
    [THR_DAT_ID_SYMBOLS] = N_ ("symbol table"),
    [THR_DAT_ID_PRINTK_FORMATS] = N_ ("trace_printk formats"),
    [THR_DAT_ID_COMMAND_LINES] = N_ ("saved task names"),
  };

  return id < THR_DAT_N_IDS && names[id] != NULL ? _ (names[id]) : _ ("section of the file");
}

ThrText
thr_dat_option_get_text (const ThrDatOption *self)
{
  gsize size;
  const char *text = g_bytes_get_data (self->value, &size);

  return size > 0 ? (ThrText){ text, strnlen (text, size) } : THR_TEXT ("");
}

const ThrDatOption *
thr_dat_layout_find_option (const ThrDatLayout *self, ThrDatId id)
{
  for (guint i = 0; i < self->options->len; i++)
    if (g_array_index (self->options, ThrDatOption, i).id == id)
      return &g_array_index (self->options, ThrDatOption, i);
  return NULL;
}

ThrDatBuffer *
thr_dat_layout_find_buffer (const ThrDatLayout *self, ThrText name)
{
  g_autofree char *key = g_strndup (name.data, MIN (name.length, THR_DAT_MAX_NAME_SIZE));

  return g_hash_table_lookup (self->buffers_by_name, key);
}

gboolean
thr_dat_option_tally_add (ThrDatOptionTally *self, guint64 offset, guint64 size, GError **error)
{
  self->count++;
  self->size += size;
  if (self->count <= THR_DAT_MAX_OPTIONS && self->size <= THR_DAT_MAX_OPTIONS_SIZE)
    return TRUE;

  return thr_fail (error, THR_ERROR_LIMIT,
                   _ ("At byte %llu the options pass the limit of %u options or %u MiB"),
                   (unsigned long long) offset, THR_DAT_MAX_OPTIONS, THR_DAT_MAX_OPTIONS_SIZE >> 20);
}

char *
thr_dat_parse_clock (ThrText text)
{
  ThrText name;

  thr_text_split (&text, '[');
  name = thr_text_split (&text, ']');
  return name.length > 0 && name.length < THR_DAT_MAX_NAME_SIZE ? g_strndup (name.data, name.length) : NULL;
}

ThrDatBuffer *
thr_dat_layout_add_buffer (ThrDatLayout *self, const char *name, GError **error)
{
  ThrDatBuffer *buffer;

  if (self->buffers->len == THR_DAT_MAX_BUFFERS)
    {
      g_set_error (error, THR_ERROR, THR_ERROR_LIMIT, _ ("The file has more than the limit of %u buffers"),
                   THR_DAT_MAX_BUFFERS);
      return NULL;
    }

  buffer = g_new0 (ThrDatBuffer, 1);
  buffer->name = g_strndup (name, strnlen (name, THR_DAT_MAX_NAME_SIZE - 1));
  buffer->page_format = self->page_format;
  buffer->cpus = g_array_new (FALSE, FALSE, sizeof (ThrDatCpu));
  g_ptr_array_add (self->buffers, buffer);
  g_hash_table_replace (self->buffers_by_name, buffer->name, buffer);
  return buffer;
}

char *
thr_dat_buffer_describe_cpu (const ThrDatBuffer *self, const ThrDatCpu *cpu)
{
  if (self->name[0] == '\0')
    return g_strdup_printf (_ ("CPU %u"), cpu->number);
  /* Translators: this, or "CPU %u", is put in messages about damage. An instance is a named buffer. */
  return g_strdup_printf (_ ("CPU %u of instance “%s”"), cpu->number, self->name);
}

void
thr_dat_layout_warn (ThrDatLayout *self, const char *format, ...)
{
  va_list arguments;

  if (self->warnings->len == THR_DAT_MAX_WARNINGS)
    g_ptr_array_add (self->warnings, g_strdup (_ ("The file’s tables have more damage than is listed here")));
  if (self->warnings->len > THR_DAT_MAX_WARNINGS)
    return;

  va_start (arguments, format);
  g_ptr_array_add (self->warnings, g_strdup_vprintf (format, arguments));
  va_end (arguments);
}

gboolean
thr_dat_layout_forgive (ThrDatLayout *self, const GError *cause, const char *consequence, GError **error)
{
  if (cause->domain != THR_ERROR || cause->code == THR_ERROR_LIMIT)
    {
      g_propagate_error (error, g_error_copy (cause));
      return FALSE;
    }

  thr_dat_layout_warn (self, "%s. %s", cause->message, consequence);
  return TRUE;
}

gboolean
thr_dat_layout_add_cpu (ThrDatLayout *self, ThrDatBuffer *buffer, const ThrDatCpu *cpu, GError **error)
{
  if (cpu->size == 0 && thr_dat_statistics_count_lost (&cpu->statistics) == 0)
    return TRUE;

  if (cpu->number >= THR_MAX_CPUS)
    return thr_fail (error, THR_ERROR_LIMIT,
                     _ ("The events at byte %llu are of CPU %u, but the limit is %u CPUs"),
                     (unsigned long long) cpu->offset, cpu->number, THR_MAX_CPUS);
  if (self->n_cpus == THR_MAX_STREAMS)
    return thr_fail (error, THR_ERROR_LIMIT, _ ("The buffers together have more than the limit of %u CPUs"),
                     THR_MAX_STREAMS);

  g_array_append_vals (buffer->cpus, cpu, 1);
  self->n_cpus++;
  return TRUE;
}

/* Reads the options of CPU statistics. Together they are one text: for each CPU a line "CPU: 0"
 * and its per_cpu/cpu0/stats, first for the top level, then under "Buffer: NAME" for each instance. */

/* A CPU has nine, so this is enough for the most streams that a trace may have. */
#define MAX_LINES (1u << 20)

/* Far more than a kernel can count, and low enough to add up. */
#define MAX_COUNT (G_GUINT64_CONSTANT (1) << 60)

typedef struct
{
  ThrDatLayout *layout;
  ThrDatBuffer *buffer;         /* that the text is now about; NULL if the file lacks it */
  ThrDatStatistics *statistics; /* likewise, of the CPU */
  GHashTable *tables;           /* for each ThrDatBuffer, a table of ThrDatStatistics by CPU number */
} Parser;

gboolean
thr_dat_parse_statistics_heading (ThrText line, ThrText *name)
{
  ThrText label = thr_text_trim (thr_text_split (&line, ':'));

  *name = thr_text_trim (line);
  return thr_text_equal (label, THR_TEXT ("Buffer"));
}

static void
begin_cpu (Parser *self, guint64 number)
{
  GHashTable *table = g_hash_table_lookup (self->tables, self->buffer);

  self->statistics = NULL;
  if (self->buffer == NULL || number >= THR_MAX_CPUS)
    return;

  if (table == NULL)
    {
      table = g_hash_table_new_full (NULL, NULL, NULL, g_free);
      g_hash_table_insert (self->tables, self->buffer, table);
    }
  self->statistics = g_new0 (ThrDatStatistics, 1);
  g_hash_table_insert (table, GUINT_TO_POINTER (number), self->statistics);
}

static void
set_count (ThrDatStatistics *statistics, ThrText label, guint64 count)
{
  const struct
  {
    ThrText label;
    guint64 *count;
  } counts[] = {
    { THR_TEXT ("entries"), &statistics->n_entries },
    { THR_TEXT ("read events"), &statistics->n_read },
    { THR_TEXT ("overrun"), &statistics->n_overrun },
    { THR_TEXT ("dropped events"), &statistics->n_dropped },
    { THR_TEXT ("commit overrun"), &statistics->n_commit_overruns },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (counts); i++)
    if (thr_text_equal (label, counts[i].label))
      *counts[i].count = MIN (count, MAX_COUNT);
}

static void
parse_line (Parser *self, ThrText line)
{
  ThrText value = line, name;
  ThrText label = thr_text_split (&value, ':');
  guint64 number;

  self->layout->narrowing |= thr_narrowing_parse_line (line);
  if (thr_dat_parse_statistics_heading (line, &name))
    {
      self->buffer = thr_dat_layout_find_buffer (self->layout, name);
      self->statistics = NULL;
    }
  else if (!thr_text_to_unsigned (thr_text_trim (value), &number))
    return;
  else if (thr_text_equal (label, THR_TEXT ("CPU")))
    begin_cpu (self, number);
  else if (self->statistics != NULL)
    set_count (self->statistics, label, number);
}

/* A CPU that has no pages is added if it lost events. */
static gboolean
hand_out (ThrDatLayout *layout, ThrDatBuffer *buffer, GHashTable *table, GError **error)
{
  for (guint i = 0; i < buffer->cpus->len; i++)
    {
      ThrDatCpu *cpu = &g_array_index (buffer->cpus, ThrDatCpu, i);
      const ThrDatStatistics *statistics = g_hash_table_lookup (table, GUINT_TO_POINTER (cpu->number));

      if (statistics != NULL)
        cpu->statistics = *statistics;
      g_hash_table_remove (table, GUINT_TO_POINTER (cpu->number));
    }

  for (guint number = 0; g_hash_table_size (table) > 0; number++)
    {
      g_autofree ThrDatStatistics *statistics = NULL;

      if (g_hash_table_steal_extended (table, GUINT_TO_POINTER (number), NULL, (gpointer *) &statistics)
          && !thr_dat_layout_add_cpu (layout, buffer, &(ThrDatCpu){ number, .statistics = *statistics },
                                      error))
        return FALSE;
    }
  return TRUE;
}

/* Gives each CPU its statistics, and the layout its narrowing. */
static gboolean
layout_read_statistics (ThrDatLayout *self, GError **error)
{
  g_autoptr (GHashTable) tables =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_hash_table_unref);
  Parser parser = { self, thr_dat_layout_find_buffer (self, THR_TEXT ("")), NULL, tables };
  guint n_lines = 0;

  for (guint i = 0; i < self->options->len; i++)
    {
      const ThrDatOption *option = &g_array_index (self->options, ThrDatOption, i);
      ThrText text = thr_dat_option_get_text (option);

      while (option->id == THR_DAT_ID_CPU_STATISTICS && text.length > 0)
        {
          if (++n_lines > MAX_LINES)
            return thr_fail (error, THR_ERROR_LIMIT,
                             _ ("The CPU statistics have more than the limit of %u lines"), MAX_LINES);
          parse_line (&parser, thr_text_split (&text, '\n'));
        }
    }

  for (guint i = 0; i < self->buffers->len; i++)
    {
      ThrDatBuffer *buffer = g_ptr_array_index (self->buffers, i);
      GHashTable *table = g_hash_table_lookup (tables, buffer);

      if (table != NULL && !hand_out (self, buffer, table, error))
        return FALSE;
    }
  return TRUE;
}
