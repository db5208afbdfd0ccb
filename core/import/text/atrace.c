/* Finds the zlib stream, undoes what a terminal did to it, and inflates it. */

#include "core/import/text/atrace.h"

#include "core/base/error.h"
#include "core/base/reader.h"
#include "core/import/common/chunks.h"
#include "core/import/common/rewrite.h"
#include "core/import/common/scan.h"

#include <glib/gi18n.h>

#define MAX_PREAMBLE_SIZE 8192
#define MAX_RETURNS 4

typedef struct
{
  gsize start;
  gsize n_returns; /* that terminals have put before every newline, even in the stream */
} Stream;

/* Deflate with a 32 KiB window and no dictionary, and a check that makes it a multiple of 31. */
static gboolean
has_zlib_header (ThrText text)
{
  guint16 header = text.length >= 2 ? thr_load_u16 (text.data, TRUE) : 0;

  return (header & 0xff20) == 0x7800 && header % 31 == 0;
}

static gboolean
find_stream (ThrText head, Stream *stream)
{
  ThrText rest = { head.data, MIN (head.length, MAX_PREAMBLE_SIZE) };

  if (!thr_scan_past (&rest, THR_TEXT ("TRACE:"), NULL))
    return FALSE;

  stream->n_returns = 0;
  while (stream->n_returns < MAX_RETURNS && thr_scan_character (&rest, '\r'))
    stream->n_returns++;
  stream->start = rest.data + 1 - head.data;
  return thr_scan_character (&rest, '\n') && has_zlib_header (rest);
}

gboolean
thr_atrace_is_compressed (ThrText head)
{
  Stream stream;

  return find_stream (head, &stream);
}

static gboolean
remove_returns (ThrText *rest, gboolean at_end, GString *output, gpointer data)
{
  const Stream *stream = data;
  ThrText ending = thr_text_skip (THR_TEXT ("\r\r\r\r\n"), MAX_RETURNS - stream->n_returns);
  ThrText before;

  while (thr_scan_past (rest, ending, &before))
    {
      thr_string_append (output, before);
      g_string_append_c (output, '\n');
    }
  thr_string_append (output,
                     thr_scan_take (rest, rest->length - (at_end ? 0 : MIN (rest->length, MAX_RETURNS))));
  return TRUE;
}

static guint64
find_end_of_whole_lines (ThrInput *input)
{
  g_autoptr (GString) buffer = g_string_new (NULL);
  ThrTextRange all = thr_text_range_make (input, 0);
  guint64 start = all.end - MIN (all.end, THR_TEXT_MAX_RECORD);
  ThrText tail = thr_text_range_read (&all, start, THR_TEXT_MAX_RECORD, buffer);
  const char *newline = memrchr (tail.data, '\n', tail.length);

  return newline != NULL ? start + (newline + 1 - tail.data) : start;
}

ThrInput *
thr_atrace_inflate (const ThrTextRange *range,
                    ThrText head,
                    guint64 *end,
                    ThrBuilder *builder,
                    GCancellable *cancellable,
                    GError **error)
{
  g_autoptr (GZlibDecompressor) inflater = g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_ZLIB);
  g_autoptr (ThrInput) mended = NULL;
  g_autoptr (ThrInput) text = NULL;
  g_autoptr (GError) damage = NULL;
  Stream stream = { 0 };

  find_stream (head, &stream);
  if (stream.n_returns > 0
      && (mended = thr_text_rewrite (range->input, range->start + stream.start, remove_returns, &stream,
                                     cancellable, error))
             == NULL)
    return NULL;

  text = thr_input_convert (mended != NULL ? mended : range->input,
                            mended != NULL ? 0 : range->start + stream.start, G_CONVERTER (inflater), &damage,
                            cancellable, error);
  if (text == NULL)
    return NULL;

  *end = damage != NULL ? find_end_of_whole_lines (text) : thr_input_get_size (text);
  if (damage != NULL && *end == 0)
    {
      g_set_error (error, THR_ERROR, THR_ERROR_DAMAGED,
                   _ ("It is from “atrace -z”, but the data at byte %zu cannot be unpacked: %s"),
                   stream.start, damage->message);
      return NULL;
    }
  if (damage != NULL)
    thr_builder_warn (builder, _ ("Its compressed data is cut short or damaged after line %llu (%s)"),
                      (unsigned long long) thr_text_find_line_number (text, *end - 1, cancellable),
                      damage->message);
  return g_steal_pointer (&text);
}
