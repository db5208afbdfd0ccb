/* Recognises files that are often mistaken for traces. */

#include "core/import/refusal.h"

#include "core/base/error.h"

#include <glib/gi18n.h>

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
  { MAGIC ("PERFILE2"), N_ ("It is a perf.data file. Run “perf script” on it, and open what that prints") },
  { MAGIC ("2ELIFREP"), N_ ("It is a perf.data file. Run “perf script” on it, and open what that prints") },
  { MAGIC ("PK\x03\x04"), N_ ("It is a zip archive. Unpack it, and open the trace inside") },
  { MAGIC ("\xfd\x37zXZ"), N_ ("It is compressed with xz. Unpack it first; gzip and zstd open directly") },
  { MAGIC ("BZh"), N_ ("It is compressed with bzip2. Unpack it first; gzip and zstd open directly") },
  { MAGIC ("\xc1\x1f\xfc\xc1"), N_ ("It is a CTF stream, as LTTng writes, which Thresher does not read") },
  { MAGIC ("\x57\x1d\xd1\x75"), N_ ("It is CTF metadata, as LTTng writes, which Thresher does not read") },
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
  if (text.data[0] == '{' || thr_text_has_prefix (text, THR_TEXT ("[{"))
      || contains (text, "\"traceEvents\""))
    return _ ("It is JSON with no ftrace text in it. Thresher does not read Chrome’s trace events");
  return _ ("It is text, but its lines are not those of any trace that Thresher reads");
}

static const char *
describe (ThrText head)
{
  const gsize tar_magic_offset = 257;

  if (head.length == 0)
    return _ ("It is empty");

  for (gsize i = 0; i < G_N_ELEMENTS (signatures); i++)
    if (thr_text_has_prefix (head, signatures[i].magic))
      return _ (signatures[i].advice);

  if (thr_text_has_prefix (thr_text_skip (head, tar_magic_offset), THR_TEXT ("ustar")))
    return _ ("It is a tar archive. Unpack it, and open the trace inside");
  if (memchr (head.data, '\0', head.length) == NULL || thr_text_has_prefix (head, THR_TEXT ("\xff\xfe"))
      || thr_text_has_prefix (head, THR_TEXT ("\xfe\xff")))
    return describe_text (thr_text_trim (head));
  return _ ("It is binary data, but neither a trace.dat nor a Perfetto trace");
}

void
thr_refuse_file (ThrText head, GError **error)
{
  g_set_error_literal (error, THR_ERROR, THR_ERROR_UNKNOWN_FORMAT, describe (head));
}
