/* The start of a trace.dat, and the layout's storage and look-ups. */

#include "core/import/dat/layout-private.h"

#include "core/base/error.h"
#include "core/base/growth.h"
#include "core/base/hash.h"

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

  self->big_endian = bytes[0];
  self->user_long_size = bytes[1] == 4 ? 4 : 8;
  self->page_format.big_endian = self->big_endian;
  self->page_format.size = thr_load_u32 (bytes + 2, self->big_endian);
  return TRUE;
}

ThrDatLayout *
thr_dat_layout_read (ThrInput *input, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrDatLayout) self = layout_new (input);
  ThrDatScanner scanner = { self, strlen (THR_DAT_MAGIC), _ ("file header") };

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
  return thr_dat_layout_read_statistics (self, error) ? g_steal_pointer (&self) : NULL;
}

guint64
thr_dat_layout_get_growth_limit (const ThrDatLayout *self)
{
  return thr_growth_get_limit (thr_input_get_stored_size (self->input));
}

static GBytes *
unpack_section (const ThrDatLayout *self, const ThrDatScanner *start, GBytes *contents, GError **error)
{
  g_auto (ThrDatCodec) codec = { 0 };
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
          || thr_dat_codec_unpack (&codec, self->compression, packed.data, packed.size, bytes, size))
        return g_bytes_new_take (g_steal_pointer (&bytes), size);
    }

  thr_dat_scanner_report_damage (start, error);
  return NULL;
}

GBytes *
thr_dat_layout_read_section (const ThrDatLayout *self, const ThrDatSection *section, GError **error)
{
  const ThrDatScanner start = { self, section->offset, thr_dat_describe_section (section->id) };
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
