/* Writes network addresses and short hex dumps. */

#include "core/import/dat/format/pointee.h"

#include <arpa/inet.h>

#define MAC_SIZE 6
#define MAX_DUMP_SIZE 64

static gboolean
append_ipv4 (const ThrConversion *conversion, ThrText bytes, GString *string)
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
append_ipv6 (const ThrConversion *conversion, ThrText bytes, GString *string)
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
append_mac (const ThrConversion *conversion, ThrText bytes, GString *string)
{
  if (bytes.length < MAC_SIZE)
    return FALSE;

  thr_append_hex_bytes (string, (ThrText){ bytes.data, MAC_SIZE },
                        conversion->extension[0] == 'M' ? ':' : '\0');
  return TRUE;
}

/* Here the width is the number of bytes. */
static gboolean
append_dump (const ThrConversion *conversion, ThrText bytes, GString *string)
{
  gsize count = conversion->width < 0 ? 1 : MIN (conversion->width, MAX_DUMP_SIZE);
  char style = conversion->extension[1];

  bytes.length = MIN (bytes.length, count);
  thr_append_hex_bytes (string, bytes, style == 'C' ? ':' : style == 'D' ? '-' : style == 'N' ? '\0' : ' ');
  return TRUE;
}

static const struct
{
  const char *extension;
  ThrPointeeFunc func;
} pointees[] = {
  { "I4", append_ipv4 }, { "I6c", append_ipv6 }, { "M", append_mac },   { "m", append_mac },
  { "h", append_dump },  { "hC", append_dump },  { "hD", append_dump }, { "hN", append_dump },
};

ThrPointeeFunc
thr_pointee_find_func (const char *extension)
{
  for (gsize i = 0; i < G_N_ELEMENTS (pointees); i++)
    if (g_str_equal (extension, pointees[i].extension))
      return pointees[i].func;
  return NULL;
}
