/* A protobuf writer that shares no code with the reader under test. */

#include "tests/core/perfetto/proto.h"

#include "core/model/record.h"

#include <zstd.h>

static void
put_varint (GByteArray *bytes, guint64 value, guint min_size)
{
  for (guint size = 1; value >= 0x80 || size < min_size; size++, value >>= 7)
    g_byte_array_append (bytes, &(guint8){ (value & 0x7f) | 0x80 }, 1);
  g_byte_array_append (bytes, &(guint8){ value }, 1);
}

/* Returns FALSE, having moved past it, if the next token is @closer. */
static gboolean
has_token_before (const char **text, char closer)
{
  *text += strspn (*text, " \n");
  if (**text != closer)
    return TRUE;

  *text += closer != '\0';
  return FALSE;
}

static guint64
take_number (const char **text, guint base)
{
  const char *start = *text;
  guint64 number = g_ascii_strtoull (start, (char **) text, base);

  g_assert_true (*text > start);
  return number;
}

static gboolean
take_word (const char **text, const char *word)
{
  gboolean found = g_str_has_prefix (*text, word);

  *text += found ? strlen (word) : 0;
  return found;
}

static void
take_string (const char **text, GByteArray *bytes)
{
  for (; **text != '\''; (*text)++)
    g_byte_array_append (bytes, (const guint8 *) *text, 1);
  (*text)++;
}

static void
deflate_in_place (GByteArray *bytes, GZlibCompressorFormat format)
{
  g_autoptr (GZlibCompressor) compressor = g_zlib_compressor_new (format, 1);
  gsize capacity = bytes->len + bytes->len / 8 + 128, n_read, n_written;
  g_autofree guint8 *packed = g_malloc (capacity);

  g_assert_cmpint (g_converter_convert (G_CONVERTER (compressor), bytes->data, bytes->len, packed, capacity,
                                        G_CONVERTER_INPUT_AT_END, &n_read, &n_written, NULL),
                   ==, G_CONVERTER_FINISHED);
  g_byte_array_append (g_byte_array_set_size (bytes, 0), packed, n_written);
}

static void
zstd_in_place (GByteArray *bytes)
{
  gsize capacity = ZSTD_compressBound (bytes->len);
  g_autofree guint8 *packed = g_malloc (capacity);
  gsize size = ZSTD_compress (packed, capacity, bytes->data, bytes->len, 1);

  g_byte_array_append (g_byte_array_set_size (bytes, 0), packed, size);
}

static void take_message (const char **text, char closer, gboolean padded, GByteArray *bytes);

static void
take_contents (const char **text, gboolean padded, GByteArray *bytes)
{
  gboolean is_zlib = take_word (text, "zlib"), is_gzip = take_word (text, "gzip"),
           is_zstd = take_word (text, "zstd");

  if (take_word (text, ":'"))
    take_string (text, bytes);
  else if (take_word (text, "["))
    while (has_token_before (text, ']'))
      put_varint (bytes, take_number (text, 0), 1);
  else if (take_word (text, "{"))
    take_message (text, '}', padded, bytes);
  else
    g_error ("Bad notation at: %s", *text);

  if (is_zlib || is_gzip)
    deflate_in_place (bytes, is_zlib ? G_ZLIB_COMPRESSOR_FORMAT_ZLIB : G_ZLIB_COMPRESSOR_FORMAT_GZIP);
  if (is_zstd)
    zstd_in_place (bytes);
}

static void
take_field (const char **text, gboolean padded, GByteArray *bytes)
{
  g_autoptr (GByteArray) contents = g_byte_array_new ();
  guint64 number = take_number (text, 10);

  if (!g_str_has_prefix (*text, ":'") && take_word (text, ":"))
    {
      put_varint (bytes, number << 3, 1);
      put_varint (bytes, take_number (text, 0), 1);
      return;
    }

  take_contents (text, padded, contents);
  put_varint (bytes, number << 3 | 2, 1);
  put_varint (bytes, contents->len, padded ? 4 : 1);
  g_byte_array_append (bytes, contents->data, contents->len);
}

static void
take_message (const char **text, char closer, gboolean padded, GByteArray *bytes)
{
  while (has_token_before (text, closer))
    if (take_word (text, "<"))
      while (has_token_before (text, '>'))
        g_byte_array_append (bytes, &(guint8){ take_number (text, 16) }, 1);
    else
      take_field (text, padded, bytes);
}

GBytes *
proto_encode (const char *text, gboolean padded)
{
  GByteArray *bytes = g_byte_array_new ();

  take_message (&text, '\0', padded, bytes);
  return g_byte_array_free_to_bytes (bytes);
}

ThrTrace *
proto_load_bytes (GBytes *bytes, GError **error)
{
  g_autoptr (ThrInput) input = thr_input_new_from_bytes ("test.pftrace", bytes);
  g_autoptr (ThrLoader) loader = thr_loader_new ();

  thr_loader_add_input (loader, input, 0);
  return thr_loader_run (loader, NULL, error);
}

static ThrTrace *
load (const char *text, gboolean padded)
{
  g_autoptr (GBytes) bytes = proto_encode (text, padded);
  g_autoptr (GError) error = NULL;
  ThrTrace *trace = proto_load_bytes (bytes, &error);

  g_assert_no_error (error);
  return trace;
}

ThrTrace *
proto_load (const char *text)
{
  g_autoptr (ThrTrace) padded = load (text, TRUE);
  g_autofree char *entries = proto_list_entries (padded);
  ThrTrace *trace = load (text, FALSE);

  proto_assert_entries (trace, entries);
  return trace;
}

char *
proto_list_entries (ThrTrace *trace)
{
  g_autoptr (ThrRecordReader) reader = thr_record_reader_new (trace);
  GString *lines = g_string_new (NULL);

  for (ThrEntryId entry = 0; entry < trace->entries.length; entry++)
    {
      const ThrRecord *record = thr_record_reader_read (reader, entry);

      g_string_append_printf (lines, "%" G_GINT64_FORMAT " %u %d %s: ", record->time,
                              trace->cpus[record->cpu].number, trace->tasks[record->task].pid,
                              record->type->name);
      thr_record_append_info (record, lines);
      g_string_append_c (lines, '\n');
    }
  return g_string_free (lines, FALSE);
}

void
proto_assert_entries (ThrTrace *trace, const char *expected)
{
  g_autofree char *entries = proto_list_entries (trace);

  g_assert_cmpstr (entries, ==, expected);
}

void
proto_assert_message (GPtrArray *messages, const char *part)
{
  guint n_found = 0;

  for (guint i = 0; i < messages->len; i++)
    n_found += strstr (g_ptr_array_index (messages, i), part) != NULL;
  g_assert_cmpuint (n_found, ==, 1);
}
