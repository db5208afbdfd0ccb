/* Writes network addresses, bitmaps, short hex dumps and the like. */

#include "core/import/dat/format/pointee.h"

#include <arpa/inet.h>

#define MAC_SIZE 6
#define MAX_DUMP_SIZE 64

static gboolean
append_ipv4 (const ThrConversion *conversion, const ThrKernel *kernel, ThrText bytes, GString *string)
{
  gsize start = string->len;

  if (bytes.length < sizeof (struct in_addr))
    return FALSE;

  for (gsize i = 0; i < sizeof (struct in_addr); i++)
    {
      if (i > 0)
        g_string_append_c (string, '.');
      thr_string_append_unsigned (string, (guint8) bytes.data[i]);
    }
  thr_conversion_fit_text (conversion, string, start);
  return TRUE;
}

static gboolean
append_ipv6 (const ThrConversion *conversion, const ThrKernel *kernel, ThrText bytes, GString *string)
{
  gsize start = string->len;
  char text[INET6_ADDRSTRLEN];

  if (bytes.length < sizeof (struct in6_addr) || inet_ntop (AF_INET6, bytes.data, text, sizeof text) == NULL)
    return FALSE;

  g_string_append (string, text);
  thr_conversion_fit_text (conversion, string, start);
  return TRUE;
}

static gboolean
append_mac (const ThrConversion *conversion, const ThrKernel *kernel, ThrText bytes, GString *string)
{
  if (bytes.length < MAC_SIZE)
    return FALSE;

  thr_append_hex_bytes (string, (ThrText){ bytes.data, MAC_SIZE },
                        conversion->extension[0] == 'M' ? ':' : '\0');
  return TRUE;
}

/* Here the width is the number of bytes. */
static gboolean
append_dump (const ThrConversion *conversion, const ThrKernel *kernel, ThrText bytes, GString *string)
{
  gsize count = conversion->width < 0 ? 1 : MIN (conversion->width, MAX_DUMP_SIZE);
  char style = conversion->extension[1];

  bytes.length = MIN (bytes.length, count);
  thr_append_hex_bytes (string, bytes, style == 'C' ? ':' : style == 'D' ? '-' : style == 'N' ? '\0' : ' ');
  return TRUE;
}

static gsize
count_bits (const ThrKernel *kernel, ThrText bytes, gsize limit)
{
  return MIN (limit, 8 * (bytes.length - bytes.length % kernel->long_size));
}

/* The 32 bits from 32 * @index on, of an array of longs. */
static guint32
get_bit_group (const ThrKernel *kernel, ThrText bytes, gsize index)
{
  gsize swap_halves = kernel->big_endian && kernel->long_size == 8;

  return thr_load_u32 (bytes.data + 4 * (index ^ swap_halves), kernel->big_endian);
}

void
thr_append_bitmap (GString *string, const ThrKernel *kernel, ThrText bytes, gsize n_bits)
{
  n_bits = count_bits (kernel, bytes, n_bits);
  while (n_bits > 0)
    {
      guint width = (n_bits - 1) % 32 + 1;

      n_bits -= width;
      thr_string_append_hex (string, get_bit_group (kernel, bytes, n_bits / 32) & G_MAXUINT32 >> (32 - width),
                             (width + 3) / 4);
      if (n_bits > 0)
        g_string_append_c (string, ',');
    }
}

/* For bitmaps the width is the number of bits. */
static gsize
get_bit_limit (const ThrConversion *conversion)
{
  return conversion->width < 0 ? G_MAXSIZE : (gsize) conversion->width;
}

static gboolean
append_bitmap (const ThrConversion *conversion, const ThrKernel *kernel, ThrText bytes, GString *string)
{
  thr_append_bitmap (string, kernel, bytes, get_bit_limit (conversion));
  return TRUE;
}

static gboolean
has_bit (const ThrKernel *kernel, ThrText bytes, gsize bit)
{
  return get_bit_group (kernel, bytes, bit / 32) >> bit % 32 & 1;
}

/* "0,2-3" */
static gboolean
append_bit_list (const ThrConversion *conversion, const ThrKernel *kernel, ThrText bytes, GString *string)
{
  gsize n_bits = count_bits (kernel, bytes, get_bit_limit (conversion));
  const char *separator = "";

  for (gsize bit = 0; bit < n_bits; bit++)
    if (has_bit (kernel, bytes, bit))
      {
        gsize first = bit;

        while (bit + 1 < n_bits && has_bit (kernel, bytes, bit + 1))
          bit++;
        g_string_append_printf (string, "%s%zu", separator, first);
        if (bit > first)
          g_string_append_printf (string, "-%zu", bit);
        separator = ",";
      }
  return TRUE;
}

/* A physical address or a set of features, with all the digits of its field. */
static gboolean
append_whole_number (const ThrConversion *conversion, const ThrKernel *kernel, ThrText bytes, GString *string)
{
  if (!thr_is_integer_size (bytes.length))
    return FALSE;

  thr_string_append (string, THR_TEXT ("0x"));
  thr_string_append_hex (string, thr_load_integer (bytes.data, bytes.length, FALSE, kernel->big_endian),
                         2 * bytes.length);
  return TRUE;
}

/* "NV12 little-endian (0x3231564e)". The highest bit says which it is. */
static gboolean
append_four_characters (const ThrConversion *conversion,
                        const ThrKernel *kernel,
                        ThrText bytes,
                        GString *string)
{
  guint32 code;

  if (bytes.length < sizeof code)
    return FALSE;

  code = thr_load_u32 (bytes.data, kernel->big_endian);
  for (guint shift = 0; shift < 32; shift += 8)
    {
      char character = (char) ((code & G_MAXINT32) >> shift);

      g_string_append_c (string, g_ascii_isprint (character) ? character : '.');
    }
  g_string_append_printf (string, " %s-endian (0x%08x)", code > G_MAXINT32 ? "big" : "little", code);
  return TRUE;
}

/* The width is the number of bytes. Whatever shows an event's text escapes it. */
static gboolean
append_raw_text (const ThrConversion *conversion, const ThrKernel *kernel, ThrText bytes, GString *string)
{
  thr_append_c_string (string, thr_text_cut (bytes, conversion->width < 0 ? 1 : conversion->width));
  return TRUE;
}

static const struct
{
  const char *extension;
  ThrPointeeFunc func;
} pointees[] = {
  { "I4", append_ipv4 },         { "I6c", append_ipv6 },        { "M", append_mac },
  { "m", append_mac },           { "h", append_dump },          { "hC", append_dump },
  { "hD", append_dump },         { "hN", append_dump },         { "b", append_bitmap },
  { "bl", append_bit_list },     { "a", append_whole_number },  { "ap", append_whole_number },
  { "ad", append_whole_number }, { "NF", append_whole_number }, { "4cc", append_four_characters },
  { "E", append_raw_text },      { "Ehp", append_raw_text },
};

ThrPointeeFunc
thr_pointee_find_func (const char *extension)
{
  for (gsize i = 0; i < G_N_ELEMENTS (pointees); i++)
    if (g_str_equal (extension, pointees[i].extension))
      return pointees[i].func;
  return NULL;
}
