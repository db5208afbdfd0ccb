/* One conversion of a printf format, such as %-8s or %pI4, and how it writes a value. */

#pragma once

#include "core/import/dat/format/c-type.h"
#include "core/import/dat/format/kernel.h"

/* A width or precision that is absent, or given by an argument. */
#define THR_CONVERSION_UNSET (-1)
#define THR_CONVERSION_STAR (-2)

typedef struct
{
  char letter;       /* one of "diuoxXcsp%" */
  char extension[8]; /* what follows %p */
  ThrCType type;     /* of a numeric argument */
  int width;
  int precision;
  guint8 is_left;
  guint8 is_zero_filled;
  guint8 is_alternate;
  char sign; /* '+' or ' ' for what precedes a positive number, or 0 */
} ThrConversion;

/* Removes a conversion from the start of @format, which is what follows a '%'.
 * Returns FALSE if the kernel knows no such conversion. */
gboolean thr_conversion_parse (ThrText *format, guint long_size, ThrConversion *conversion);

/* These take the argument of a '*'. */
void thr_conversion_set_width (ThrConversion *self, guint64 argument);
void thr_conversion_set_precision (ThrConversion *self, guint64 argument);

/* For every letter but 's' and '%'. */
void
thr_conversion_append_number (const ThrConversion *self, ThrKernel *kernel, guint64 value, GString *string);

/* Cuts and pads what @string holds from @start on, as %s does. */
void thr_conversion_fit_text (const ThrConversion *self, GString *string, gsize start);

/* Whether the kernel takes @value for a failure, when it is returned or is a pointer. */
static inline gboolean
thr_is_error_code (gint64 value)
{
  return value < 0 && value >= -4095;
}

/* As far as the first NUL, if there is one. */
static inline void
thr_append_c_string (GString *string, ThrText bytes)
{
  if (bytes.length > 0)
    thr_string_append (string, (ThrText){ bytes.data, strnlen (bytes.data, bytes.length) });
}

/* Two digits a byte, with @separator between bytes unless it is 0. */
void thr_append_hex_bytes (GString *string, ThrText bytes, char separator);

/* As %s does with a pointer to one of the kernel's constant strings: it, or else the address. */
void thr_append_constant_string (GString *string, ThrKernel *kernel, guint64 address);

/* As %ps does: the symbol, or else the address. */
void thr_append_symbol (GString *string, ThrKernel *kernel, guint64 address);
