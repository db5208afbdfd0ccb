/* Parses printf conversions, and writes numbers, symbols and padding without printf. */

#include "core/import/dat/format/conversion.h"

/* Keeps a damaged width from making huge text. */
#define MAX_WIDTH 4096

/* Of a 64-bit number in octal. */
#define MAX_DIGITS 22

#define FIRST_INTERNAL_ERROR 512

static gboolean
take (ThrText *format, char expected)
{
  if (format->length == 0 || format->data[0] != expected)
    return FALSE;

  *format = thr_text_skip (*format, 1);
  return TRUE;
}

static void
parse_flags (ThrText *format, ThrConversion *self)
{
  for (;;)
    if (take (format, '-'))
      self->is_left = TRUE;
    else if (take (format, '0'))
      self->is_zero_filled = TRUE;
    else if (take (format, '#'))
      self->is_alternate = TRUE;
    else if (take (format, '+'))
      self->sign = '+';
    else if (take (format, ' '))
      self->sign = self->sign == '+' ? '+' : ' ';
    else
      return;
}

static int
parse_count (ThrText *format, int fallback)
{
  int count = fallback;

  if (take (format, '*'))
    return THR_CONVERSION_STAR;

  for (; format->length > 0 && g_ascii_isdigit (format->data[0]); *format = thr_text_skip (*format, 1))
    count = MIN (MAX (count, 0) * 10 + format->data[0] - '0', MAX_WIDTH);
  return count;
}

static guint
parse_size (ThrText *format, guint long_size)
{
  if (take (format, 'h'))
    return take (format, 'h') ? 1 : 2;
  if (take (format, 'l'))
    return take (format, 'l') ? 8 : long_size;
  if (take (format, 'L'))
    return 8;
  return take (format, 'z') || take (format, 'Z') || take (format, 't') ? long_size : 4;
}

/* The kernel takes every letter and digit after %p, whether it knows them or not. */
static void
parse_extension (ThrText *format, ThrConversion *self)
{
  for (gsize i = 0; format->length > 0 && g_ascii_isalnum (format->data[0]); i++)
    {
      if (i < sizeof self->extension - 1)
        self->extension[i] = format->data[0];
      *format = thr_text_skip (*format, 1);
    }
}

gboolean
thr_conversion_parse (ThrText *format, guint long_size, ThrConversion *conversion)
{
  *conversion = (ThrConversion){ 0 };
  parse_flags (format, conversion);
  conversion->width = parse_count (format, THR_CONVERSION_UNSET);
  conversion->precision = take (format, '.') ? parse_count (format, 0) : THR_CONVERSION_UNSET;
  conversion->type.size = parse_size (format, long_size);

  if (format->length == 0 || format->data[0] == '\0' || strchr ("diuoxXcsp%", format->data[0]) == NULL)
    return FALSE;

  conversion->letter = format->data[0];
  conversion->type.is_signed = conversion->letter == 'd' || conversion->letter == 'i';
  *format = thr_text_skip (*format, 1);

  if (conversion->letter == 'c')
    conversion->type.size = 1;
  if (conversion->letter == 's' || conversion->letter == 'p')
    conversion->type.size = long_size;
  if (conversion->letter == 'p')
    parse_extension (format, conversion);
  return TRUE;
}

void
thr_conversion_set_width (ThrConversion *self, guint64 argument)
{
  gint64 width = (gint32) argument;

  self->is_left |= width < 0;
  self->width = MIN (ABS (width), MAX_WIDTH);
}

void
thr_conversion_set_precision (ThrConversion *self, guint64 argument)
{
  self->precision = CLAMP ((gint32) argument, 0, MAX_WIDTH);
}

static void
append_filler (GString *string, char filler, gssize count)
{
  if (count > 0)
    memset (thr_string_extend (string, count), filler, count);
}

static void
pad (const ThrConversion *self, GString *string, gsize start)
{
  gsize length = string->len - start;
  gssize missing = (gssize) self->width - (gssize) length;

  append_filler (string, ' ', missing);
  if (missing > 0 && !self->is_left)
    {
      memmove (string->str + start + missing, string->str + start, length);
      memset (string->str + start, ' ', missing);
    }
}

void
thr_conversion_fit_text (const ThrConversion *self, GString *string, gsize start)
{
  if (self->precision >= 0)
    g_string_truncate (string, start + self->precision);
  pad (self, string, start);
}

/* Writes backwards from @end. */
static ThrText
write_digits (char *end, guint64 value, char letter)
{
  const char *digits = letter == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
  guint shift = letter == 'o' ? 3 : letter == 'x' || letter == 'X' ? 4 : 0;
  char *start = end;

  do
    {
      *--start = digits[shift > 0 ? value & ((1 << shift) - 1) : value % 10];
      value = shift > 0 ? value >> shift : value / 10;
    }
  while (value != 0);

  return (ThrText){ start, end - start };
}

static ThrText
get_prefix (const ThrConversion *self, guint64 value)
{
  if (self->type.is_signed)
    return (gint64) value < 0 ? THR_TEXT ("-") : (ThrText){ &self->sign, self->sign != 0 };
  if (!self->is_alternate || value == 0 || self->letter == 'u')
    return THR_TEXT ("");
  return self->letter == 'o' ? THR_TEXT ("0") : self->letter == 'x' ? THR_TEXT ("0x") : THR_TEXT ("0X");
}

static void
append_integer (const ThrConversion *self, guint64 value, GString *string)
{
  char buffer[MAX_DIGITS];
  gboolean is_negative = self->type.is_signed && (gint64) value < 0;
  ThrText digits = write_digits (buffer + sizeof buffer, is_negative ? -value : value, self->letter);
  ThrText prefix = get_prefix (self, value);
  gssize n_digits = self->precision;

  if (self->is_zero_filled && !self->is_left)
    n_digits = MAX (n_digits, self->width - (gssize) prefix.length);

  thr_string_append (string, prefix);
  append_filler (string, '0', n_digits - (gssize) digits.length);
  thr_string_append (string, digits);
}

static void
append_symbol (GString *string, ThrKernel *kernel, guint64 address, gboolean with_offset)
{
  const ThrAddressEntry *symbol = thr_kernel_find_symbol (kernel, address);

  if (symbol == NULL)
    {
      thr_string_append_address (string, address);
      return;
    }

  thr_string_append (string, thr_text_from_string (symbol->text));
  if (with_offset)
    {
      g_string_append_c (string, '+');
      thr_string_append_address (string, address - symbol->address);
    }
}

void
thr_append_symbol (GString *string, ThrKernel *kernel, guint64 address)
{
  append_symbol (string, kernel, address, FALSE);
}

static void
append_error_code (GString *string, int code)
{
  /* These never leave the kernel, so the C library does not know them. */
  static const char *const internal_names[] = {
    "ERESTARTSYS",
    "ERESTARTNOINTR",
    "ERESTARTNOHAND",
    "ENOIOCTLCMD",
    "ERESTART_RESTARTBLOCK",
    "EPROBE_DEFER",
    "EOPENSTALE",
    "ENOPARAM",
    NULL,
    "EBADHANDLE",
    "ENOTSYNC",
    "EBADCOOKIE",
    "ENOTSUPP",
    "ETOOSMALL",
    "ESERVERFAULT",
    "EBADTYPE",
    "EJUKEBOX",
    "EIOCBQUEUED",
    "ERECALLCONFLICT",
  };
  guint position = -code - FIRST_INTERNAL_ERROR;
  const char *name =
      position < G_N_ELEMENTS (internal_names) ? internal_names[position] : strerrorname_np (-code);

  if (name != NULL)
    g_string_append_printf (string, "-%s", name);
  else
    thr_string_append_signed (string, code);
}

static void
append_pointer (const ThrConversion *self, ThrKernel *kernel, guint64 address, GString *string)
{
  char kind = self->extension[0];
  gint64 code = (gint64) thr_c_type_convert ((ThrCType){ kernel->long_size, TRUE }, address);

  if (kind != '\0' && strchr ("sSfFB", kind) != NULL)
    append_symbol (string, kernel, address, g_ascii_isupper (kind));
  else if (kind == 'e' && thr_is_error_code (code))
    append_error_code (string, (int) code);
  else if (address == 0)
    thr_string_append (string, THR_TEXT ("(nil)"));
  else
    thr_string_append_address (string, address);
}

void
thr_append_constant_string (GString *string, ThrKernel *kernel, guint64 address)
{
  const char *text = address != 0 ? thr_kernel_find_string (kernel, address) : "(null)";

  if (text != NULL)
    g_string_append (string, text);
  else
    thr_string_append_hex (string, address, 1);
}

void
thr_append_hex_bytes (GString *string, ThrText bytes, char separator)
{
  for (gsize i = 0; i < bytes.length; i++)
    {
      if (i > 0 && separator != '\0')
        g_string_append_c (string, separator);
      thr_string_append_hex (string, (guint8) bytes.data[i], 2);
    }
}

void
thr_conversion_append_number (const ThrConversion *self, ThrKernel *kernel, guint64 value, GString *string)
{
  gsize start = string->len;

  value = thr_c_type_convert (self->type, value);

  if (self->letter == 'p')
    append_pointer (self, kernel, value, string);
  else if (self->letter != 'c')
    append_integer (self, value, string);
  else if (value != 0)
    g_string_append_c (string, (char) value);

  pad (self, string, start);
}
