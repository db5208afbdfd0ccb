/* The integer types of the kernel's C, as formats name them. */

#pragma once

#include "core/base/text.h"

typedef struct
{
  guint8 size; /* 1, 2, 4 or 8 */
  guint8 is_signed;
} ThrCType;

#define THR_C_INT ((ThrCType){ 4, TRUE })

/* Reads a name such as "const unsigned long", "u8" or "struct page *", a pointer
 * being an unsigned long. Returns FALSE for a type whose size is not known. */
gboolean thr_c_type_parse (ThrText name, guint long_size, ThrCType *type);

/* The type in which C does arithmetic on operands of types @a and @b. */
ThrCType thr_c_type_get_common (ThrCType a, ThrCType b);

/* @value as a @type, extended to 64 bits again. */
static inline guint64
thr_c_type_convert (ThrCType type, guint64 value)
{
  guint unused_bits = 64 - 8 * type.size;

  value <<= unused_bits;
  return type.is_signed ? (guint64) ((gint64) value >> unused_bits) : value >> unused_bits;
}
