/* The value of one field of one event. */

#pragma once

#include "core/base/text.h"

typedef enum
{
  THR_VALUE_NONE, /* the input does not give it */
  THR_VALUE_SIGNED,
  THR_VALUE_UNSIGNED,
  THR_VALUE_REAL,
  THR_VALUE_STRING,
  THR_VALUE_ARRAY,
} ThrValueKind;

/* Strings and arrays are borrowed from the record that they were read from. */
typedef struct
{
  ThrValueKind kind;
  gboolean is_json; /* of a string: it spells a sound JSON value, such as true or an object */
  union
  {
    gint64 as_signed;
    guint64 as_unsigned;
    double as_real;
    ThrText as_string;
    struct
    {
      const guint8 *data;
      guint32 length; /* in elements, which are integers */
      guint8 element_size;
      guint8 is_signed;
      guint8 big_endian;
    } as_array;
  };
} ThrValue;

static inline gboolean
thr_value_is_integer (const ThrValue *self)
{
  return self->kind == THR_VALUE_SIGNED || self->kind == THR_VALUE_UNSIGNED;
}

/* A whole decimal or 0x number as an integer, "-1.5" as a real, anything else as a string. */
ThrValue thr_value_parse (ThrText text);

ThrValue thr_value_get_element (const ThrValue *array, guint32 index);

/* As plain text, not made printable; an array as {1,2,3}, and no value as nothing. */
void thr_value_append (const ThrValue *self, GString *string);
