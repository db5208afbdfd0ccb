/* The table of formats, and the unpacking that comes before any of them. */

#include "core/import/formats.h"

#include "core/base/error.h"
#include "core/base/unpack.h"
#include "core/import/assemble/builder-private.h"

#include <glib/gi18n.h>

/* Recognises files that are often mistaken for traces. */

#define MAGIC(bytes)                                                                                         \
  {                                                                                                          \
    bytes, sizeof (bytes) - 1                                                                                \
  }

static const struct
{
  ThrText magic;
  const char *advice;
} signatures[] = {
  /* Translators: in messages about a file, "it" is that file, whose name comes first. */
  { MAGIC ("PK\x03\x04"), N_ ("It is a zip archive. Unpack it, and open the trace inside") },
  { MAGIC ("BZh"), N_ ("It is compressed with bzip2. Unpack it first; gzip, zstd and xz open directly") },
  { MAGIC ("\xc1\x1f\xfc\xc1"), N_ ("It is one stream of a CTF trace, as LTTng writes. Open its folder") },
  { MAGIC ("\x57\x1d\xd1\x75"), N_ ("It is the metadata of a CTF trace, as LTTng writes. Open its folder") },
  { MAGIC ("\x7f\x45LF"), N_ ("It is a program or a core dump, not a trace") },
  { MAGIC ("\x89PNG"), N_ ("It is a picture, not a trace") },
  { MAGIC ("\xff\xd8\xff"), N_ ("It is a picture, not a trace") },
  { MAGIC ("%PDF"), N_ ("It is a PDF document, not a trace") },
};

static gboolean
contains (ThrText head, const char *needle)
{
  return memmem (head.data, head.length, needle, strlen (needle)) != NULL;
}

static const char *
describe_text (ThrText text)
{
  if (text.length == 0)
    return _ ("It holds nothing but white space");
  if (contains (text, "# Overhead") && contains (text, "# Samples:"))
    return _ ("It is the output of “perf report”. Open the output of “perf script” instead");
  if (contains (text, "<html") || contains (text, "<!DOCTYPE html"))
    return _ ("It is a web page with no trace in it");
  return _ ("It is text, but its lines are not those of any trace that Thresher reads");
}

/* Whether it starts with eight characters of ASCII, each beside a NUL. */
static gboolean
has_wide_characters (ThrText head)
{
  gsize text = head.data[0] == '\0';

  for (gsize i = 0; i < 16; i += 2)
    if (i + 2 > head.length || head.data[i + !text] != '\0'
        || !(g_ascii_isprint (head.data[i + text]) || g_ascii_isspace (head.data[i + text])))
      return FALSE;
  return TRUE;
}

static const char *
describe (ThrText head)
{
  const gsize tar_magic_offset = 257;
  gsize mark_length;

  if (head.length == 0)
    return _ ("It is empty");

  for (gsize i = 0; i < G_N_ELEMENTS (signatures); i++)
    if (thr_text_has_prefix (head, signatures[i].magic))
      return _ (signatures[i].advice);

  if (thr_text_has_prefix (thr_text_skip (head, tar_magic_offset), THR_TEXT ("ustar")))
    return _ ("It is a tar archive. Unpack it, and open the trace inside");
  if (memchr (head.data, '\0', head.length) == NULL
      || thr_text_read_byte_order_mark (head, &mark_length) != NULL)
    return describe_text (thr_text_trim (head));
  if (has_wide_characters (head))
    return _ ("It seems to be UTF-16 with no byte order mark. Save it as UTF-8");
  return _ ("It is binary data, but neither a trace.dat, a perf.data nor a Perfetto trace");
}

/* Probed in order. Binary formats come first, as a text probe can match by accident. perf's lines without
 * tasks begin as a kernel log's do, so they come before ftrace text. */
static const ThrImporter *const importers[] = {
  &thr_dat_importer,      &thr_perf_data_importer, &thr_ctf_importer,
  &thr_perfetto_importer, &thr_chrome_importer,    &thr_perf_without_tasks_importer,
  &thr_text_importer,     &thr_perf_importer,      &thr_folded_importer,
};

static ThrText
read_head (const ThrInput *input, char *buffer)
{
  return (ThrText){ buffer, thr_input_read (input, 0, buffer, THR_PROBE_SIZE) };
}

static GConverter *
create_decompressor (ThrText head)
{
  if (thr_text_has_prefix (head, THR_TEXT ("\x1f\x8b")))
    return G_CONVERTER (g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP));

  /* A frame, or the skippable frame that pzstd writes first. */
  if (thr_text_has_prefix (head, THR_TEXT ("\x28\xb5\x2f\xfd"))
      || thr_text_has_prefix (head, THR_TEXT ("\x50\x2a\x4d\x18")))
    return thr_decompressor_new (THR_PACKING_ZSTD);
  if (thr_text_has_prefix (head, THR_TEXT ("\xfd\x37zXZ")))
    return thr_decompressor_new (THR_PACKING_XZ);
  return NULL;
}

static gboolean
unpack (ThrBuilder *builder, GConverter *decompressor, GCancellable *cancellable, GError **error)
{
  g_autoptr (GError) damage = NULL;
  g_autoptr (ThrInput) unpacked =
      thr_input_convert (builder->input, 0, decompressor, &damage, cancellable, error);

  if (unpacked == NULL)
    return FALSE;

  if (damage != NULL && thr_input_get_size (unpacked) == 0)
    return thr_fail (error, THR_ERROR_DAMAGED, _ ("It cannot be unpacked: %s"), damage->message);
  if (damage != NULL)
    thr_builder_warn (
        builder,
        ngettext ("It is cut short or damaged, and only its first %llu byte could be unpacked (%s)",
                  "It is cut short or damaged, and only its first %llu bytes could be unpacked (%s)",
                  thr_input_get_size (unpacked)),
        (unsigned long long) thr_input_get_size (unpacked), damage->message);

  thr_builder_replace_input (builder, unpacked);
  return TRUE;
}

const ThrImporter *
thr_format_detect (ThrText head, GError **error)
{
  for (gsize i = 0; head.length > 0 && i < G_N_ELEMENTS (importers); i++)
    if (importers[i]->probe (head))
      return importers[i];

  g_set_error_literal (error, THR_ERROR, THR_ERROR_UNKNOWN_FORMAT, describe (head));
  return NULL;
}

gboolean
thr_import (const ThrImporter *importer, ThrBuilder *builder, GCancellable *cancellable, GError **error)
{
  g_autofree char *buffer = g_malloc (THR_PROBE_SIZE);
  g_autoptr (GConverter) decompressor = create_decompressor (read_head (builder->input, buffer));

  if (decompressor == NULL
      || (thr_builder_require_whole (builder, error) && unpack (builder, decompressor, cancellable, error)))
    {
      if (importer == NULL)
        importer = thr_format_detect (read_head (builder->input, buffer), error);
      if (importer != NULL && importer->import (builder->input, builder, cancellable, error))
        return TRUE;
    }

  thr_builder_name_file_in_error (builder, error);
  return FALSE;
}
