/* Unpacks the arguments of a trace_printk() call, and formats them. */

#include "core/import/dat/format/printk.h"

#include "core/import/dat/format/conversion.h"

#define MAX_LENGTH (1 << 16)

/* Numbers are aligned to their size, but to no more than four bytes. */
static gboolean
read_number (ThrReader *arguments, guint size, guint64 *value)
{
  return thr_reader_take (arguments, -arguments->position % MIN (size, 4), NULL)
         && thr_reader_unsigned (arguments, size, value);
}

static gboolean
read_stars (ThrConversion *conversion, ThrReader *arguments)
{
  guint64 value;

  if (conversion->width == THR_CONVERSION_STAR)
    {
      if (!read_number (arguments, 4, &value))
        return FALSE;
      thr_conversion_set_width (conversion, value);
    }

  if (conversion->precision == THR_CONVERSION_STAR)
    {
      if (!read_number (arguments, 4, &value))
        return FALSE;
      thr_conversion_set_precision (conversion, value);
    }
  return TRUE;
}

/* A %p that reads through its pointer is formatted at once, and stored as text. */
static gboolean
is_stored_as_text (const ThrConversion *conversion)
{
  const char *extension = conversion->extension;

  if (conversion->letter != 'p')
    return conversion->letter == 's';
  return extension[0] != '\0'
         && (strchr ("sSfFxKe", extension[0]) == NULL || g_str_has_prefix (extension, "fw"));
}

static gboolean
append_argument (ThrKernel *kernel, ThrConversion *conversion, ThrReader *arguments, GString *string)
{
  gsize start = string->len;
  const char *text;
  guint64 value;

  if (!read_stars (conversion, arguments))
    return FALSE;

  if (is_stored_as_text (conversion))
    {
      if (!thr_reader_string (arguments, &text))
        return FALSE;
      g_string_append (string, text);
      if (conversion->letter == 's')
        thr_conversion_fit_text (conversion, string, start);
      return TRUE;
    }

  if (!read_number (arguments, conversion->type.size, &value))
    return FALSE;
  thr_conversion_append_number (conversion, kernel, value, string);
  return TRUE;
}

gboolean
thr_printk_append (ThrKernel *kernel, ThrText format, ThrReader arguments, GString *string)
{
  gsize start = string->len;

  while (format.length > 0 && string->len - start < MAX_LENGTH)
    {
      gsize length = format.length;
      ThrText literal = thr_text_split (&format, '%');
      ThrConversion conversion;

      thr_string_append (string, literal);
      if (literal.length == length)
        break;

      if (!thr_conversion_parse (&format, kernel->long_size, &conversion))
        return FALSE;

      if (conversion.letter == '%')
        g_string_append_c (string, '%');
      else if (!append_argument (kernel, &conversion, &arguments, string))
        return FALSE;
    }
  return format.length == 0;
}
